"""Recognises a class: by which system's names it has, and through any wrappers around it."""

from collections.abc import Container

from grader.intake import limits
from grader.intake.classes import Division, by_name
from grader.intake.layout import Expected, holds_class, marks_in
from grader.intake.limits import Refused
from grader.intake.names import archive_stem
from grader.intake.scratch import Scratch
from grader.intake.tree import Folder

_GRADESCOPE_METADATA = "submission_metadata.yml"


def find_class(
    top: Folder, expected: Expected, known: Container[str], scratch: Scratch
) -> Division | None:
    """A download, or else a class of two or more, in `top` or in its only folder or archive."""
    folder, prefix = top, ""
    around: list[str] = []
    opened: list[Folder] = []
    for _ in range(limits.FOLDER_DEPTH):
        division = _download(folder.read(), expected, known)
        if division is None and holds_class(folder, expected):
            division = by_name(folder, expected, known)
        if division and (division.source or len(division.claims) > 1):
            unclaimed = [*around, *(prefix + name for name in division.unclaimed)]
            return division._replace(unclaimed=unclaimed)
        inner = [*folder.folders, *filter(archive_stem, folder.files)]
        if len(inner) != 1 or marks_in(folder, expected) or len(opened) == limits.ARCHIVE_DEPTH:
            break
        [name] = inner
        around += (prefix + other for other in folder.files if other != name)
        prefix += f"{name}/"
        if name in folder.folders:
            folder = folder.folders[name]
            continue
        try:
            folder = scratch.open(name, folder.files[name], whole_class=not opened)
        except Refused:
            break  # it is opened again as a student's, whose row then gives the cause
        opened.append(folder)
    scratch.release(opened)
    return None


def _download(top: Folder, expected: Expected, known: Container[str]) -> Division | None:
    """Each reader is imported only when a name hints at its system."""
    if _GRADESCOPE_METADATA in top.files and not marks_in(top, expected):
        from grader.intake import gradescope

        return gradescope.divide(top, _GRADESCOPE_METADATA)
    division = None
    if any("_assignsubmission_" in name for name in (*top.folders, *top.files)):
        from grader.intake import moodle

        division = moodle.divide(top)
    elif any(name.count("_") > 2 for name in top.files):
        from grader.intake import canvas

        division = canvas.divide(top, expected, known)
    if division is None:
        return None
    # A stray file from a download does not make one of a plain class, or of a turn-in.
    others = [
        name
        for name in division.unclaimed
        if name in top.folders or archive_stem(name) or name.lower() in expected.files
    ]
    uploads = len(top.files) + len(top.folders) - len(division.unclaimed)
    return division if uploads >= max(1, len(others)) else None
