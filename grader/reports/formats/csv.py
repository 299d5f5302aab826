"""A row for each student and a column for each check. `score` is empty until the mark is final."""

import csv
import re
from decimal import Decimal
from typing import TextIO

from grader.reports.summary import faults
from grader.reports.text import printable
from grader.results import CheckResult, Results, SubmissionResult, figure

_MARK = ("id", "name", "status", "final", "score", "earned_so_far", "pending", "max_score")
_ADJUSTMENTS = ("extra-credit", "late")
# A spreadsheet that expects another separator starts a new cell in the middle of ours.
_FORMULA = re.compile(r"""(^|[,;"])(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def write(results: Results, stream: TextIO) -> None:
    checks = dict.fromkeys(check.id for each in results.submissions for check in each.checks)
    columns = (*_MARK, *checks, *_ADJUSTMENTS, "findings")
    writer = csv.DictWriter(stream, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(map(_row, results.submissions))


def _row(submission: SubmissionResult) -> dict[str, str]:
    row = {
        "id": as_text(submission.id),
        "name": as_text(submission.name),
        "status": "absent" if submission.absent else submission.status,
        "final": "yes" if submission.final else "no",
        "score": figure(submission.score) if submission.final else "",
        "earned_so_far": figure(submission.score),
        "pending": figure(submission.pending),
        "max_score": figure(submission.max_score),
        "findings": " ".join(faults(submission)),
    }
    for kind in _ADJUSTMENTS:
        amounts = (each.points for each in submission.adjustments if each.kind == kind)
        row[kind] = figure(sum(amounts, Decimal(0)))
    return row | {check.id: _points(check) for check in submission.checks}


def _points(check: CheckResult) -> str:
    if not check.pending:
        return figure(check.score)
    earned = f"{figure(check.score)} and " if check.score else ""
    return f"{earned}{figure(check.pending)} pending"


def as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", printable(text))
