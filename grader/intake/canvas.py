"""Canvas's "Download Submissions": `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import re
from collections import Counter
from collections.abc import Container
from functools import partial

from grader.findings import Code, Finding
from grader.intake.classes import NEWEST_ATTEMPT, Division
from grader.intake.layout import Expected, is_readme, loose_stem
from grader.intake.names import archive_stem, listed, unused
from grader.intake.tree import Folder
from grader.intake.uploads import Upload, Uploads, by_upload

RENAMED_FILE = Code(
    "renamed-file",
    "note",
    "Canvas adds -1, -2, ... to a file name that it has seen before. The grader took that off.",
    "Nothing to mend. If the number was part of the real name, hand in one archive instead.",
)

_REST = r"_(?:(?P<number>[0-9]{1,20})_(?P<file>.+)|(?:text|link)\.html)$"
_ANONYMOUS = re.compile(r"(?P<late>LATE_|late_)?(?P<id>anon_[A-Za-z0-9]+)" + _REST)
# A lookahead, so that every place where the ids could start is found.
_NAMED = re.compile(r"(?=(?P<late>_LATE|_late)?_(?P<id>[0-9]+)" + _REST + ")")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_CLASH = re.compile(rf"(?<=.)(?:-(?:{_UUID}|[1-9][0-9]?)){{1,3}}(?=(?:\.\w+){{0,2}}$)")


def divide(top: Folder, expected: Expected, known: Container[str]) -> Division | None:
    """None unless some upload looks like work, since `net_2_2_1.wts` fits the pattern too."""
    parse = partial(_parse, known=known)
    uploads = filter(None, map(parse, top.files))
    if not any(_is_work(_CLASH.sub("", upload.file or ""), expected) for upload in uploads):
        return None
    return by_upload(top, "a Canvas download", parse, partial(_arrange, expected=expected))


def _parse(name: str, known: Container[str]) -> Upload | None:
    match = _ANONYMOUS.match(name)
    if not match:
        # In `team_3_40117_9930021_bp.py`, the roster or else the length tells which is the id.
        matches = _NAMED.finditer(name)
        match = min(matches, key=lambda m: (m["id"] not in known, len(m["id"]) < 3), default=None)
    if not match:
        return None
    number = int(match["number"] or 0)
    return Upload(match["id"], name[: match.start()], match["file"], number, bool(match["late"]))


def _is_work(name: str, expected: Expected) -> bool:
    return name.lower() in expected.files or bool(loose_stem(name, expected))


def _arrange(uploads: Uploads, expected: Expected) -> tuple[Folder, list[Finding]]:
    folder = Folder()
    bare = Counter(_CLASH.sub("", upload.file or "") for upload, _ in uploads)
    taken: dict[str, str] = {}  # the name as uploaded, by the name in the folder
    earlier = []
    for upload, entry in uploads:
        given = upload.file or ""
        if isinstance(entry, Folder):  # staff have unpacked an archive where it lay
            entry.packed = True
            folder.folders[unused(given, folder.folders)] = entry
            continue
        name = _CLASH.sub("", given)
        if bare[name] > 1 and not (_is_work(name, expected) or is_readme(name)):
            name = given  # part-1.py and part-2.py are two files
        if name in taken:
            earlier.append(taken[name])
        taken[name], folder.files[name] = given, entry
    findings = []
    if earlier:
        message = f"The newest upload of each file was graded, and not {listed(earlier)}."
        findings.append(NEWEST_ATTEMPT(message))
    renamed = [
        f"{given} as {name}"
        for name, given in taken.items()
        if given != name and not archive_stem(name)
    ]
    if renamed:
        findings.append(RENAMED_FILE(f"Read {listed(renamed)}."))
    return folder, findings
