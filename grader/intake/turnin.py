"""One student's folder becomes a Submission: archives are opened and wrappers taken off."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.findings import Code, Finding
from grader.intake import limits
from grader.intake.files import collect
from grader.intake.layout import Expected, is_readme, marks_in, survey, way_down
from grader.intake.limits import Refused
from grader.intake.names import archive_stem, listed, unused
from grader.intake.scratch import Scratch
from grader.intake.tree import Folder
from grader.submission import Submission

NESTED_FOLDER = Code(
    "nested-folder",
    "warning",
    "The work is not directly in the folder that the handout names. It was graded where it is.",
    "Hand in one folder, named exactly as the handout says, with the files directly inside.",
)
SEVERAL_TURN_INS = Code(
    "several-turn-ins",
    "warning",
    "The work, or a file of it, was handed in more than once. One copy was graded, and the mark is"
    " not final.",
    "Staff: remove the copy that does not count, or accept this one with `final = true` in the"
    " decisions file.",
    holds_mark=True,
)
OUTSIDE_TURN_IN = Code(
    "outside-turn-in",
    "warning",
    "A file that the handout asks for lies outside the folder that was graded, and was not read.",
    "Move it into the folder that you hand in.",
)
UNREADABLE_ARCHIVE = Code(
    "unreadable-archive",
    "error",
    "An archive is damaged, encrypted, past a limit or of a kind that the grader does not open.",
    "Hand in a plain tar, tar.gz or zip file. Staff: put a sound archive in its place.",
)
UNREADABLE_TURN_IN = Code(
    "unreadable-turn-in",
    "error",
    "The turn-in is past a limit on size, count or nesting, or its files cannot be read.",
    "Hand in only what the handout asks for, without data sets or build output.",
)
NOTHING_HANDED_IN = Code(
    "nothing-handed-in",
    "error",
    "The student's folder is empty, or they are on the roster and have no turn-in.",
    "If work was handed in, look for it under another id or among the files that belong to nobody.",
)


class Claim(NamedTuple):
    """A student, and the folder that is theirs. `name` is its own name, if the student chose it.

    `team` holds the others who share the turn-in, for their ids.
    """

    student: Submission
    folder: Folder
    name: str = ""
    team: tuple[Submission, ...] = ()


def take(claim: Claim, expected: Expected, scratch: Scratch) -> tuple[Submission, str | None]:
    """The Submission, and the path of the folder that was graded if it is on disk."""
    student = claim.student
    if student.state != "present":
        return student, None
    search = _Search(claim, expected, scratch)
    try:
        folder = search.run()
        files = collect(folder, expected)
    except Refused as refusal:
        code = UNREADABLE_ARCHIVE if refusal.archive else UNREADABLE_TURN_IN
        findings = (*student.findings, code(str(refusal), file=refusal.archive))
        return replace(student, state="unreadable", findings=findings), None
    finally:
        scratch.release(search.archives)
    if not files:
        search.findings.append(NOTHING_HANDED_IN("The turn-in holds no files."))
    return replace(
        student, files=files, findings=(*student.findings, *search.findings)
    ), folder.path


class _Search:
    """The walk from a student's folder down to the one that holds their work."""

    def __init__(self, claim: Claim, expected: Expected, scratch: Scratch) -> None:
        self.claim = claim
        self.expected = expected
        self.scratch = scratch
        self.findings: list[Finding] = []
        self.archives: dict[Folder, str] = {}  # those that are open, with their names
        self.tried = 0

    def run(self) -> Folder:
        expected, folder = self.expected, self.claim.folder
        trail = [self.claim.name] if expected.is_folder(self.claim.name) else []
        carried = Folder()
        outside: list[str] = []
        nesting = 0
        for _ in range(limits.FOLDER_DEPTH):
            if folder.read().fault:
                raise Refused(folder.fault)
            self._open_archives(folder, nesting)
            way = way_down(folder, expected)
            if not way:
                break
            name = way[0]
            child = folder.folders[name]
            if len(way) > 1:
                graded, *others = (self.archives.get(folder.folders[n], n) for n in way)
                message = f"{graded} was graded, and not {listed(others)}."
                self.findings.append(SEVERAL_TURN_INS(message))
            if len(folder.files) + len(folder.folders) > 1:
                # What lies around the named folder, such as a repository's README, is not work.
                within = child.packed or any(map(expected.is_folder, trail))
                if not within and (expected.is_folder(name) or survey(child, expected).named):
                    outside += folder.files
                else:
                    carried.files |= folder.files
                    parts = filter(expected.is_part, folder.folders.keys() - way)
                    carried.folders |= {part: folder.folders[part] for part in parts}
            if child.packed:
                nesting += 1
                trail = []
            elif trail or name != self.claim.student.id or expected.is_folder(name):
                trail.append(name)
            folder = child
        else:
            raise Refused(f"Folders are nested more than {limits.FOLDER_DEPTH} deep.")

        inner = marks_in(folder, expected)
        if twice := [name for name in carried.files if name.lower() in inner]:
            message = f"{listed(twice)} is both in the work and beside it. The first was graded."
            self.findings.append(SEVERAL_TURN_INS(message))
        folder.files = carried.files | folder.files
        folder.folders = carried.folders | folder.folders
        self._name_sheet(folder)
        if trail and trail != [expected.folder]:
            message = f"The work is in {'/'.join(trail)}/, and not in {expected.folder}/."
            self.findings.append(NESTED_FOLDER(message))
        if outside:
            self._report_outside(outside, folder)
        return folder

    def _open_archives(self, folder: Folder, nesting: int) -> None:
        """Archives become subfolders, unless they only repeat work that is there unpacked."""
        names = sorted(filter(archive_stem, folder.files))
        if not names:
            return
        if self._has_work(folder):
            names = [name for name in names if self.expected.is_part(archive_stem(name) or "")]
        refusals = []
        for name in names:
            self.tried += 1
            if self.tried > limits.ARCHIVES:
                raise Refused(f"The turn-in has more than {limits.ARCHIVES} archives.")
            if nesting == limits.ARCHIVE_DEPTH:
                raise Refused(f"Archives are nested more than {limits.ARCHIVE_DEPTH} deep.", name)
            try:
                inside = self.scratch.open(name, folder.files[name])
            except Refused as refusal:
                refusals.append(refusal)
                continue
            self.archives[inside] = name
            del folder.files[name]
            stem = unused(archive_stem(name) or name, folder.files, folder.folders)
            folder.folders[stem] = inside
        # A mark on what is left would be a low mark for work that nobody has seen.
        if refusals and not self._has_work(folder):
            raise refusals[0]
        self.findings += (UNREADABLE_ARCHIVE(str(why), file=why.archive) for why in refusals)

    def _has_work(self, folder: Folder) -> bool:
        """More than a program and its Makefile."""
        return len(survey(folder, self.expected).marks) >= min(3, len(self.expected.files))

    def _name_sheet(self, folder: Folder) -> None:
        """A lone answer sheet is the expected one, whatever it is called."""
        if len(self.expected.files) == 1:
            sheets = list(filter(self.expected.sheet_stem, folder.files))
            if len(sheets) == 1:
                folder.files[min(self.expected.files)] = folder.files.pop(sheets[0])

    def _report_outside(self, outside: list[str], folder: Folder) -> None:
        seen = survey(folder, self.expected)
        wanted = self.expected.files - seen.marks
        needs_readme = not seen.readme and len(self.expected.files) > 1
        missed = [
            name for name in outside if name.lower() in wanted or (needs_readme and is_readme(name))
        ]
        if missed:
            message = f"Outside {self.expected.folder}/, and so not graded: {listed(missed)}."
            self.findings.append(OUTSIDE_TURN_IN(message))
