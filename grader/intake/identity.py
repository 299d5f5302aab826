"""Gives each turn-in an id of its own, and what the roster and the time zone add to it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.errors import GraderError
from grader.findings import Code, Finding
from grader.intake.layout import Expected
from grader.intake.names import unused
from grader.intake.tree import Folder
from grader.intake.turnin import NOTHING_HANDED_IN, Claim
from grader.submission import Submission

if TYPE_CHECKING:
    from grader.intake.roster import Roster, Student

DUPLICATE_ID = Code(
    "duplicate-id",
    "warning",
    "Several turn-ins have one student's id. Each was graded by itself and has its own row.",
    "Staff decide which one counts, and remove or rename the others.",
    holds_mark=True,
)
NOT_ON_ROSTER = Code(
    "not-on-roster",
    "warning",
    "No id on the roster is this turn-in's. It was graded all the same.",
    "Add the student to the roster, or rename the turn-in to one of their ids.",
)


def _warned(student: Submission, finding: Finding) -> Submission:
    return replace(student, findings=(*student.findings, finding))


def separate(claims: list[Claim]) -> list[Claim]:
    """A second `sam` becomes `sam (2)`, and every turn-in that shares a student says so."""
    people = [{who.id, *who.aliases, *who.teammates} for who, *_ in claims]
    uses = Counter(id for ids in people for id in ids)
    if uses.total() == len(uses):
        return claims
    own_ids = {claim.student.id for claim in claims}
    given: set[str] = set()
    separated = []
    for claim, ids in zip(claims, people, strict=True):
        student = claim.student
        if shared := sorted(id for id in ids if uses[id] > 1):
            message = f"{uses[shared[0]]} turn-ins have the id {shared[0]}."
            student = _warned(student, DUPLICATE_ID(message))
            id = unused(student.id, given, uses) if student.id in given else student.id
            aliases = tuple(a for a in student.aliases if a not in given and a not in own_ids)
            student = replace(student, id=id, aliases=aliases)
        given.update((student.id, *student.aliases))
        separated.append(claim._replace(student=student))
    return separated


def enrol(
    claims: list[Claim], roster: Roster, expected: Expected
) -> tuple[list[Claim], list[Claim]]:
    """The claims with what the roster knows of them, and one for each student who has none."""

    def find(student: Submission) -> Student | None:
        # A classroom's repositories are called <course>-hw5-<login>.
        login = student.id.lower().partition(f"{expected.folder.lower()}-")[2]
        return roster.find(student.id, *student.aliases, login)

    seen: set[Student | None] = set()
    enrolled = []
    for claim in claims:
        student = claim.student
        if row := find(student):
            ids = dict.fromkeys((*student.aliases, *row.ids))
            student = replace(
                student,
                name=row.name or student.name,
                aliases=tuple(id for id in ids if id != student.id),
                handed_in=row.handed_in or student.handed_in,
            )
        else:
            student = _warned(student, NOT_ON_ROSTER(f"{student.id} is not on the roster."))
        mates = [(mate.id, find(mate)) for mate in claim.team]
        teammates = tuple(id if not mate or id in mate.ids else mate.ids[0] for id, mate in mates)
        seen.update((row, *(mate for _, mate in mates)))
        enrolled.append(claim._replace(student=replace(student, teammates=teammates)))
    return enrolled, [_absent(row) for row in roster.students if row not in seen]


def _absent(row: Student) -> Claim:
    finding = NOTHING_HANDED_IN("On the roster, but no turn-in was found.")
    student = Submission(id=row.ids[0], name=row.name, aliases=row.ids[1:], state="absent")
    return Claim(_warned(student, finding), Folder())


def place_in_zone(students: list[Submission], zone: str | None) -> tuple[list[Submission], int]:
    """Times with no zone get `zone`, or are dropped. Also returns how many were dropped."""
    tzinfo = None
    if zone is not None:
        from zoneinfo import ZoneInfo

        try:
            tzinfo = ZoneInfo(zone)
        except (KeyError, ValueError, OSError):
            raise GraderError(f"{zone!r} is not a time zone such as America/Chicago.") from None
    placed, dropped = [], 0
    for student in students:
        if student.handed_in and student.handed_in.tzinfo is None:
            dropped += tzinfo is None
            student = replace(
                student, handed_in=tzinfo and student.handed_in.replace(tzinfo=tzinfo)
            )
        placed.append(student)
    return placed, dropped
