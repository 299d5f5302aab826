"""What a check returns, and how checks are gathered into the groups of a rubric."""

from collections.abc import Callable
from decimal import Decimal
from typing import Generic, TypeVar

from msgspec import Struct

from grader.findings import Finding
from grader.results import Status

NOTHING, HALF, ALL = Decimal(0), Decimal("0.5"), Decimal(1)

Evidence = TypeVar("Evidence")


class Verdict(Struct, frozen=True):
    """`credit` is the share of the check's points that was earned."""

    status: Status
    findings: tuple[Finding, ...] = ()
    credit: Decimal = NOTHING
    blocked_by: str | None = None


def passed(*findings: Finding) -> Verdict:
    return Verdict("pass", findings, ALL)


def failed(*findings: Finding, credit: Decimal = NOTHING) -> Verdict:
    return Verdict("fail", findings, credit)


def review(*findings: Finding) -> Verdict:
    return Verdict("review", findings)


def blocked(check_id: str, by: Verdict) -> Verdict:
    """The verdict of a check that cannot be made until another is settled."""
    return Verdict("review" if by.status == "review" else "skip", (), NOTHING, check_id)


class Group(dict[str, Callable[[Evidence], Verdict]], Generic[Evidence]):
    """The checks of one `[points.*]` table, by name, in the order in which they are reported."""

    def check(self, function: Callable[[Evidence], Verdict]) -> Callable[[Evidence], Verdict]:
        self[function.__name__] = function
        return function
