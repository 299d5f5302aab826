"""What a path is, one turn-in or a class, and the Submissions in it."""

import os
import stat
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.classes import Division, by_name
from grader.intake.identity import enrol, place_in_zone, separate
from grader.intake.layout import Expected, holds_class, looks_like_work, loose_stem
from grader.intake.limits import Refused
from grader.intake.names import archive_stem, as_text, listed
from grader.intake.scratch import Scratch
from grader.intake.sources import find_class
from grader.intake.tree import Folder, leaf
from grader.intake.turnin import Claim, take
from grader.submission import Submission

__all__ = ["Expected", "Intake", "discover"]

Mode = Literal["one", "class"]


class Intake(NamedTuple):
    """`description` says what the path was taken for, and `notes` apply to every student."""

    mode: Mode
    description: str
    submissions: list[Submission]
    unclaimed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    lacks_zone: bool = False  # a time of hand-in was left out for want of one


@contextmanager
def discover(
    path: Path,
    expected: Expected,
    mode: Mode | None = None,
    roster: Path | None = None,
    ignore: Sequence[Path] = (),
    zone: str | None = None,
) -> Iterator[Intake]:
    """The turn-ins at `path`, sorted by id. Their files are readable until the block ends.

    `ignore` holds staff's own files and folders, which may lie inside `path`. `zone` is the IANA
    name of the time zone for times of hand-in that come without one.
    """
    enrolled = None
    if roster is not None:
        from grader.intake.roster import read_roster

        enrolled, ignore = read_roster(roster), [*ignore, roster]
    with ExitStack() as stack:
        scratch = Scratch(stack)
        source = _Source(path, expected, ignore, scratch)
        division = None if mode == "one" else source.as_class(enrolled or (), mode == "class")
        claims = division.claims if division else [source.as_one()]
        description = source.describe(division)
        notes = []
        if enrolled:
            count = len(claims)
            claims, absent = enrol(claims, enrolled, expected)
            if division:
                claims += absent
            if count > 1 and len(absent) == len(enrolled.students):
                notes.append("No turn-in has an id that is on the roster. Is it the right roster?")
        students = []
        for claim in separate(claims):
            student, folder = take(claim, expected, scratch)
            students.append(replace(student, folder=source.shown(folder)) if folder else student)
        students, dropped = place_in_zone(sorted(students, key=lambda student: student.id), zone)
        if dropped:
            notes.append(f"Times of hand-in that name no time zone were not used ({dropped}).")
        unclaimed = tuple(sorted(division.unclaimed)) if division else ()
        mode = "class" if division else "one"
        yield Intake(mode, description, students, unclaimed, (*notes,), bool(dropped))


class _Source:
    """The path that staff gave. A file is held in `top` as if it were alone in a folder."""

    def __init__(
        self, path: Path, expected: Expected, ignore: Sequence[Path], scratch: Scratch
    ) -> None:
        self.expected = expected
        self.scratch = scratch
        self.given = as_text(str(path))
        self.real = self.relative = os.path.realpath(path)
        with suppress(ValueError):  # on Windows, another drive
            self.relative = os.path.relpath(self.real)
        try:
            status = os.stat(self.real)
        except OSError as error:
            raise GraderError(f"Cannot read {self.given}: {error.strerror}.") from None
        self.is_file = not stat.S_ISDIR(status.st_mode)
        self.name = as_text(path.name if self.is_file else os.path.basename(self.real))
        if not self.is_file:
            self.top = Folder(None, self.real, frozenset(map(os.path.realpath, ignore))).read()
        elif loose_stem(self.name, expected):
            self.top = Folder({self.name: leaf(self.real, status)})
        else:
            raise self._nothing("It is neither a folder nor a tar or zip file.")

    def as_class(self, known: Container[str], forced: bool) -> Division | None:
        """None if it is one turn-in."""
        top, expected = self.top, self.expected
        if archive_stem(self.name) and self.is_file:
            try:
                top = self.scratch.open(self.name, top.files[self.name], whole_class=True)
            except Refused as refusal:
                if forced:
                    raise GraderError(str(refusal)) from None
                return None
        if top.fault:
            raise GraderError(f"Cannot read {self.given}. {top.fault}")
        if division := find_class(top, expected, known, self.scratch):
            return division
        if forced:
            while self.is_file and len(top.folders) == 1:
                [inner] = top.folders.values()
                if not holds_class(inner, expected):
                    break
                top = inner
        elif not looks_like_work(archive_stem(self.name) or self.name, top, expected):
            raise self._nothing(
                f"Nothing in it is called {expected.folder}, or {listed(expected.files)}."
            )
        elif self.is_file or not holds_class(top, expected):
            return None
        division = by_name(top, expected, known)
        if not division.claims:
            raise self._nothing("A class has a folder or an archive for each student.")
        return division

    def as_one(self) -> Claim:
        """A name that every student's turn-in has, such as hw5.tar, gives way to its parent's."""
        expected = self.expected
        own = loose_stem(self.name, expected) if self.is_file else self.name
        names = [own or "", *map(as_text, reversed(Path(self.real).parts[1:-1]))]
        if self.name.lower() in expected.files:
            del names[0]
        id = next((name for name in names if name and not expected.is_folder(name)), self.name)
        return Claim(Submission(id=id), self.top, "" if self.is_file else self.name)

    def describe(self, division: Division | None) -> str:
        if division is None:
            return "one turn-in"
        count = len(division.claims)
        kind = division.source or ("an archive" if self.is_file else "a folder")
        return f"{kind} of {count:,} turn-in{'s' * (count != 1)}"

    def shown(self, folder: str) -> str:
        """A folder at or below the path, from the working folder."""
        below = folder[len(self.real) :]
        relative = below[1:] if below and self.relative == "." else self.relative + below
        return as_text(relative).replace(os.sep, "/")

    def _nothing(self, why: str) -> GraderError:
        return GraderError(f"No turn-in found in {self.given}. {why}")
