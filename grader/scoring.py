"""Verdicts become points. Staff decisions and lateness are applied here, and nowhere else."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.assignment import Late
from grader.checks.verdict import NOTHING, Verdict
from grader.findings import Code
from grader.results import Adjustment, CheckResult, Status, SubmissionResult, figure
from grader.rubric import Rubric
from grader.submission import Submission

if TYPE_CHECKING:
    from grader.decisions import Decision

STALE_DECISION = Code(
    "stale-decision",
    "warning",
    "A staff decision was made for files that have since changed. It still applies.",
    "Staff: look at the turn-in again, then set the decision's `files` to the new fingerprint.",
)
MARKED_LATE = Code(
    "marked-late",
    "warning",
    "The LMS marks the turn-in as late. With no deadline set, that costs nothing.",
    "Staff: for a penalty, give --deadline, or a `[late]` table in the assignment file.",
)
LATE_UNKNOWN = Code(
    "late-time-unknown",
    "warning",
    "The LMS marks the turn-in as late but gives no time, so the penalty cannot be worked out. The"
    " mark is not final.",
    "Staff: give the time in the roster, or `handed_in` or an `extension` in the decisions file.",
)


def score(
    submission: Submission,
    verdicts: Mapping[str, Verdict],
    rubric: Rubric,
    late: Late | None,
    decisions: Sequence[Decision],
    fingerprint: str,
) -> SubmissionResult:
    checks = {id: _scored(id, verdicts[id], worth) for id, worth in rubric.items()}
    findings, adjustments, comments = list(submission.findings), [], []
    handed_in, extension, decided_for = submission.handed_in, None, {}
    for decision in decisions:
        for id, points in decision.scores(rubric).items():
            if id in checks:  # The program's checks are not, under --no-run.
                checks[id] = _decided(checks[id], points, decision.reason)
        if decision.extra_credit:
            adjustments.append(Adjustment("extra-credit", decision.extra_credit, decision.reason))
        comments += _comments(decision)
        handed_in, extension = decision.handed_in or handed_in, decision.extension or extension
        if decision.is_about_files:
            made_for = decided_for[decision.key] = decision.files or fingerprint
            if made_for != fingerprint:
                message = f"A decision was made for files {made_for}. They are now {fingerprint}."
                findings.append(STALE_DECISION(message))

    earned = sum([check.score for check in checks.values()], NOTHING)
    pending = sum([check.pending for check in checks.values()], NOTHING)
    is_held = any(Code.declared[finding.code].holds_mark for finding in findings)
    is_held = is_held and not any(decision.final for decision in decisions)
    final = not pending and not is_held
    if late and handed_in:
        adjustments += _late_penalty(late, extension or late.deadline, handed_in, earned)
    elif late and submission.marked_late and not extension:
        findings.append(LATE_UNKNOWN("It was handed in late, at a time that is not known."))
        final = False
    elif submission.marked_late and not extension:
        findings.append(MARKED_LATE("The LMS marks it as late. No deadline is set, so no penalty."))

    status: Status = "pass" if final else "review"
    if any(c.status == "fail" or (c.status == "skip" and c.max_score) for c in checks.values()):
        status = "fail"
    return SubmissionResult(
        id=submission.id,
        name=submission.name,
        status=status,
        score=_plain(earned + sum(adjustment.points for adjustment in adjustments)),
        pending=_plain(pending),
        max_score=_plain(sum(rubric.values(), NOTHING)),
        final=final,
        absent=submission.state == "absent" and not any(c.decided for c in checks.values()),
        aliases=submission.aliases,
        teammates=submission.teammates,
        folder=submission.folder,
        fingerprint=fingerprint,
        decided_for=decided_for,
        handed_in=handed_in,
        checks=tuple(checks.values()),
        findings=tuple(findings),
        adjustments=tuple(adjustments),
        comments=tuple(comments),
    )


def _plain(points: Decimal) -> Decimal:
    """So that JSON has the same figure as every other report."""
    return Decimal(figure(points))


def _scored(id: str, verdict: Verdict, worth: Decimal) -> CheckResult:
    status = verdict.status
    earned = worth if status == "pass" else _plain(worth * verdict.credit)
    pending = worth if status == "review" else NOTHING
    return CheckResult(id, status, earned, pending, worth, verdict.findings, verdict.blocked_by)


def _decided(check: CheckResult, points: Decimal, reason: str) -> CheckResult:
    status = "pass" if points == check.max_score else "fail"
    changes = {"score": _plain(points), "pending": NOTHING, "blocked_by": None, "decided": reason}
    # What asked for a review, or explained a loss that is undone, no longer holds.
    findings = () if check.status == "review" or status == "pass" else check.findings
    return replace(check, status=status, findings=findings, **changes)


def _comments(decision: Decision) -> list[str]:
    """What the student should read of a decision that sets no points."""
    why = f" ({decision.reason})" if decision.reason else ""
    comments = [decision.comment] if decision.comment else []
    if decision.extension:
        comments.append(f"Extension until {_when(decision.extension)}{why}.")
    if decision.handed_in:
        comments.append(f"Counted as handed in at {_when(decision.handed_in)}{why}.")
    if decision.command:
        comments.append(f"The program was run as `{decision.command}`{why}.")
    return comments


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %z}"


def _late_penalty(
    late: Late, deadline: datetime, handed_in: datetime, earned: Decimal
) -> list[Adjustment]:
    overdue = handed_in - deadline
    if overdue <= timedelta(minutes=late.grace_minutes):
        return []
    days = -(-overdue // timedelta(days=1))
    percent = min(days * late.percent_per_day, Decimal(100))
    reason = (
        f"{figure(percent)}% for {days:,} day{'s' * (days > 1)} begun after the deadline of"
        f" {_when(deadline)}; handed in {_when(handed_in)}"
    )
    return [Adjustment("late", _plain(0 - earned * percent / 100), reason)]
