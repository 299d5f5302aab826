"""The result of grading. Every report is a view of it, and `--format json` prints it as it is."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from grader.findings import Finding

Status = Literal["pass", "fail", "skip", "review"]
Rows = list[list[float]]


def figure(points: Decimal) -> str:
    """Points as every report writes them: exact, with no trailing zeros and no exponent."""
    return format(points.normalize(), "f")


class CheckResult(Struct, frozen=True):
    """A `skip` earns nothing. A `review` is worth `pending`, neither given nor taken.

    `blocked_by` names the check that a skip or a review waits on. `decided` is the reason that
    staff gave for setting the score themselves.
    """

    id: str
    status: Status
    score: Decimal
    pending: Decimal
    max_score: Decimal
    findings: tuple[Finding, ...]
    blocked_by: str | None = None
    decided: str | None = None


class Curve(Struct, frozen=True):
    """An RMSE trace, thinned for drawing. `source` says where it came from."""

    source: str
    epochs: list[int]
    rmse: list[float]


class Band(Struct, frozen=True):
    """The 10th, 50th and 90th percentile of the reference runs' RMSE, thinned for drawing."""

    runs: int
    epochs: list[int]
    low: list[float]
    median: list[float]
    high: list[float]


class Truth(Struct, frozen=True):
    """A task's patterns, a row each. `grid` is the side of the square that the inputs picture."""

    inputs: Rows
    teacher: Rows
    grid: int | None = None


class TaskResult(Struct, frozen=True):
    """What all students share about a task."""

    name: str
    truth: Truth
    band: Band


class NetworkResult(Struct, frozen=True):
    """How one student's network did on one task.

    `weights` are in the handout's order, and `reading` names how they were run. `outputs` has a
    row a pattern, on the scale of the targets, and `wrong` holds the indices of the wrong rows.
    `truth` is set when the patterns were not the task's own. `reached_at` is the epoch at which
    the median reference run gets down to `rmse`, if it does.
    """

    task: str
    sizes: tuple[int, int, int]
    weights: list[float]
    reading: str
    rmse: float
    outputs: Rows
    wrong: list[int]
    reached_at: int | None
    truth: Truth | None = None


class Adjustment(Struct, frozen=True):
    """Points added to the checks' total or, if negative, taken from it."""

    kind: Literal["extra-credit", "late"]
    points: Decimal
    reason: str


class SubmissionResult(Struct, frozen=True, kw_only=True):
    """One student's mark: `score` is the checks' total plus the adjustments.

    `status` is `fail` if any check failed, or else `review` if anything awaits a person. A mark is
    `final` when nothing does; only a final mark belongs in a gradebook. `aliases` are other ids
    of the same student, and `teammates` the ids of others who share the mark. `folder` is where
    the turn-in lies, relative to the working folder, unless it came in an archive. `findings` are
    about the turn-in as a whole. `fingerprint` changes when the files do, and `decided_for` holds
    the one for which each staff decision was made.
    """

    id: str
    name: str = ""
    status: Status
    score: Decimal
    pending: Decimal
    max_score: Decimal
    final: bool = True
    absent: bool = False
    aliases: tuple[str, ...] = ()
    teammates: tuple[str, ...] = ()
    folder: str | None = None
    fingerprint: str = ""
    decided_for: dict[str, str] = {}
    handed_in: datetime | None = None
    checks: tuple[CheckResult, ...]
    findings: tuple[Finding, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    comments: tuple[str, ...] = ()
    networks: tuple[NetworkResult, ...] = ()
    curves: dict[str, tuple[Curve, ...]] = {}

    def all_findings(self) -> list[Finding]:
        return [*self.findings, *(finding for check in self.checks for finding in check.findings)]


class Similar(Struct, frozen=True):
    """Students whose weight files are one network. It is for staff only, and costs no points."""

    ids: tuple[str, ...]
    files: tuple[str, ...]
    evidence: str


class Results(Struct, frozen=True, kw_only=True):
    """One run of the grader.

    `source` says in words what the path was taken for. `sandbox` is the one in force: `none`
    under --no-sandbox, and null if no program could be run. `notes` apply to every student and
    name none. `unclaimed` lists files that belong to nobody, and `not_covered` what the handout
    asks for that no check judges.
    """

    schema: int = 1
    assignment: str
    title: str = ""
    mode: Literal["one", "class"]
    source: str = ""
    published: bool = False
    seed: int = 0
    sandbox: str | None = None
    decisions_file: str | None = None
    notes: tuple[str, ...] = ()
    submissions: tuple[SubmissionResult, ...]
    similar: tuple[Similar, ...] = ()
    unclaimed: tuple[str, ...] = ()
    not_covered: tuple[str, ...] = ()
    tasks: tuple[TaskResult, ...] = ()
