"""Figures about a whole class."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from grader.results import Status, SubmissionResult


class Spread(NamedTuple):
    """The points earned so far. `tenths` counts the students in each tenth of the maximum."""

    lowest: Decimal
    median: Decimal
    highest: Decimal
    mean: Decimal
    tenths: list[int]


def spread(submissions: Sequence[SubmissionResult]) -> Spread:
    scores = sorted(submission.score for submission in submissions)
    tenths = [0] * 10
    for submission in submissions:
        tenth = int(10 * submission.score / submission.max_score) if submission.max_score else 0
        tenths[min(tenth, 9)] += 1
    median = (scores[(len(scores) - 1) // 2] + scores[len(scores) // 2]) / 2
    mean = round(sum(scores) / Decimal(len(scores)), 1)
    return Spread(scores[0], median, scores[-1], mean, tenths)


def faults(submission: SubmissionResult) -> list[str]:
    """The distinct codes of a student's findings, notes aside, in the order of the checks."""
    return list(dict.fromkeys(f.code for f in submission.all_findings() if f.severity != "note"))


def commonest_findings(submissions: Sequence[SubmissionResult]) -> list[tuple[str, int]]:
    """Each code, with the number of students who have it, commonest first."""
    counts = Counter(code for submission in submissions for code in faults(submission))
    return sorted(counts.items(), key=lambda count: (-count[1], count[0]))


def statuses_by_check(submissions: Sequence[SubmissionResult]) -> dict[str, Counter[Status]]:
    counts: dict[str, Counter[Status]] = {}
    for submission in submissions:
        for check in submission.checks:
            counts.setdefault(check.id, Counter())[check.status] += 1
    return counts
