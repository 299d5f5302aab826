"""Where the work is: whether a folder is one turn-in or a class, and which subfolder to grade."""

from typing import NamedTuple

from grader.intake import limits
from grader.intake.names import archive_stem
from grader.intake.tree import Folder

# What students call the pieces of one turn-in, and their spare copies of it.
_PARTS = frozenset(
    {"src", "source", "code", "lib", "bin", "build", "weights", "wts", "nets", "networks"}
    | {"models", "data", "patterns", "out", "output", "outputs", "results", "logs", "test", "tests"}
)
_SPARES = frozenset({"old", "backup", "backups", "bak", "copy", "tmp", "temp", "starter"})
_DIGITS = "0123456789"


class Expected(NamedTuple):
    """The folder that students hand in, and the lower-case file names that mark a turn-in."""

    folder: str
    files: frozenset[str]

    def is_folder(self, name: str) -> bool:
        return name.lower() == self.folder.lower()

    def sheet_stem(self, name: str) -> str | None:
        """`sam` for `sam.toml`, where the whole turn-in is one file such as `answers.toml`."""
        if len(self.files) != 1:
            return None
        stem, _, suffix = name.rpartition(".")
        return stem if stem and min(self.files).endswith(f".{suffix.lower()}") else None

    def is_part(self, name: str) -> bool:
        """`src` or `weights`, or a folder named after a file, as in `xor/xor.wts`."""
        name = name.lower()
        return name in _PARTS or any(file.partition(".")[0] == name for file in self.files)

    def is_aside(self, name: str) -> bool:
        """A spare copy, or another homework of the same course."""
        name, folder = name.lower(), self.folder.lower()
        series = folder.rstrip(_DIGITS)
        if series not in ("", folder) and name.rstrip(_DIGITS) == series:
            return name[len(series) :].lstrip("0") not in ("", folder[len(series) :].lstrip("0"))
        return name in _SPARES


class Survey(NamedTuple):
    """What a folder holds at any depth: expected files, the expected folder, and so on."""

    marks: frozenset[str]
    named: bool
    readme: bool
    archive: bool


def marks_in(folder: Folder, expected: Expected) -> frozenset[str]:
    return expected.files.intersection(map(str.lower, folder.read().files))


def is_readme(name: str) -> bool:
    return name.lower().startswith("readme")


def survey(top: Folder, expected: Expected) -> Survey:
    """It gives up where a turn-in would be refused, so any folder takes a bounded time."""
    names: list[str] = []
    named = False
    queue = [(top, 0)]
    for folder, depth in queue:
        if len(names) + len(queue) > 2 * limits.TURN_IN_FILES and depth > 1:
            break
        if depth <= limits.FOLDER_DEPTH and not folder.is_environment():
            names += map(str.lower, folder.files)
            named = named or any(map(expected.is_folder, folder.folders))
            queue += ((child, depth + 1) for child in folder.folders.values())
    marks = expected.files.intersection(names)
    return Survey(marks, named, any(map(is_readme, names)), any(map(archive_stem, names)))


def _own_marks(folder: Folder, expected: Expected) -> frozenset[str]:
    """The expected files of a folder and of its parts."""
    marks = marks_in(folder, expected)
    for name, child in folder.folders.items():
        if not child.packed and not expected.is_folder(name) and expected.is_part(name):
            marks |= survey(child, expected).marks
    return marks


def _candidates(folder: Folder, expected: Expected) -> dict[str, Survey]:
    """The subfolders that may each be a turn-in."""
    surveys = (
        (name, survey(child, expected))
        for name, child in sorted(folder.folders.items())
        if child.packed or not (expected.is_part(name) or expected.is_aside(name))
    )
    return {name: seen for name, seen in surveys if seen.marks or seen.named or seen.archive}


def _stands_alone(seen: Survey, expected: Expected) -> bool:
    return seen.named or seen.readme or seen.marks == expected.files or not seen.marks


def _overlap(surveys: list[Survey]) -> bool:
    """The pieces of one turn-in hold different files; two turn-ins hold the same ones."""
    marks = [mark for seen in surveys for mark in seen.marks]
    return len(marks) > len(set(marks))


def loose_stem(name: str, expected: Expected) -> str | None:
    """The student that a file in a class folder is named after, if it can be a turn-in."""
    return archive_stem(name) or expected.sheet_stem(name)


def holds_class(folder: Folder, expected: Expected) -> bool:
    """Whether the folders and archives in `folder` outweigh what it holds as a turn-in itself."""
    own = _own_marks(folder, expected)
    named = [child for name, child in folder.folders.items() if expected.is_folder(name)]
    own = own.union(*(survey(child, expected).marks for child in named))
    packed = 0
    for name in folder.files:
        stem = loose_stem(name, expected)
        if stem and not (expected.is_part(stem) or expected.is_aside(stem)):
            packed += not expected.is_folder(stem)

    if len(marks_in(folder, expected)) >= max(3, packed):
        packed = 0  # A few archives beside most of a turn-in are that student's own.

    rivals: list[Survey] = []
    equals = packed  # rivals that may be as complete as the folder's own files
    for name, child in folder.folders.items():
        if equals > 1:
            break
        if expected.is_folder(name) or expected.is_part(name) or expected.is_aside(name):
            continue
        seen = survey(child, expected)
        if seen.marks or seen.named or seen.archive:
            rivals.append(seen)
            if _stands_alone(seen, expected):
                if len(seen.marks) > len(own):
                    return True
                equals += len(seen.marks) == len(own) or not seen.marks
    if equals > 1:
        return True
    if own or named:
        return _overlap([seen for seen in rivals if len(seen.marks) > len(own)])
    if equals or _overlap(rivals):
        return True
    return bool(rivals) and not any(map(is_readme, folder.files))


def looks_like_work(name: str, folder: Folder, expected: Expected) -> bool:
    seen = survey(folder, expected)
    return (
        bool(seen.marks or seen.named or seen.archive)
        or (expected.is_folder(name) and bool(folder.files))
        or any(map(expected.sheet_stem, folder.files))
    )


def way_down(folder: Folder, expected: Expected) -> list[str]:
    """The subfolder that holds the turn-in, then any that might as well; none if this is it."""
    if not folder.folders:
        return []
    if len(folder.folders) == 1 and not folder.files:
        [(name, child)] = folder.folders.items()
        wraps = expected.is_folder(name) or child.packed
        return [name] if wraps or not (expected.is_part(name) or expected.is_aside(name)) else []

    own = _own_marks(folder, expected)
    candidates = _candidates(folder, expected)
    for name in sorted(filter(expected.is_folder, folder.folders), reverse=True):
        marks = survey(folder.folders[name], expected).marks
        if len(marks) >= len(own) and (marks or not candidates):
            candidates.pop(name, None)
            shared = {other: len(seen.marks & marks) for other, seen in candidates.items()}
            return [name, *(other for other in shared if 2 * shared[other] > len(marks))]
    ranked = sorted(
        (name for name, seen in candidates.items() if len(seen.marks) > len(own) or not own),
        key=lambda name: (-len(candidates[name].marks), not candidates[name].named),
    )
    if not ranked:
        return []
    best, others = candidates[ranked[0]], ranked[1:]
    rivals = [name for name in others if candidates[name].marks & best.marks]
    pieces = [name for name in others if candidates[name].marks and name not in rivals]
    if best.named or rivals:
        return [ranked[0], *rivals]
    whole = folder.folders[ranked[0]].packed or _stands_alone(best, expected)
    wrapped = not own and not any(map(is_readme, folder.files))
    return ranked[:1] if (whole or wrapped) and not pieces else []
