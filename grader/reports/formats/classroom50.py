"""Classroom 50's result.json, for one turn-in.

It takes only whole numbers. Rather than round, a result with fractions is counted in tenths or
hundredths of a point, the maximum too. The first row always gives the mark itself.
"""

import json
import os
from datetime import datetime, timezone
from decimal import Decimal
from typing import TextIO

from grader.reports.feedback import check_lines, label, only_submission, overview, standing
from grader.results import CheckResult, Results, figure

# The runner's variables. Of two, the first that is set is used.
_IDENTITY = {
    "classroom": ("CLASSROOM",),
    "assignment": ("ASSIGNMENT",),
    "assignment_type": ("ASSIGNMENT_TYPE",),
    "owner": ("OWNER",),
    "submission": ("SUBMISSION_TAG",),
    "commit": ("COMMIT_URL",),
    "release": ("RELEASE_URL",),
    "review": ("REVIEW_URL", "COMMIT_URL"),
}


def write(results: Results, stream: TextIO) -> None:
    submission = only_submission(results, "classroom50")
    amounts = [amount for check in submission.checks for amount in (check.score, check.max_score)]
    scale = max(map(_scale, (submission.score, submission.max_score, *amounts)))
    headline = standing(submission)
    if scale > 1:
        headline += f" Scores here are multiplied by {scale}, to be whole numbers."
    if submission.score > submission.max_score:
        headline += " Classroom 50 cannot record more than the maximum."
    first = _row(headline, submission.final, 0, 0, overview(results, submission))
    document = {
        "schema": "classroom50/result/v1",
        **_identity(),
        "datetime": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",  # the runner restamps it
        "score": int(scale * min(submission.score, submission.max_score)),
        "max-score": int(scale * submission.max_score),
        "tests": [first, *(_test(check, scale) for check in submission.checks)],
    }
    stream.write(json.dumps(document, indent=2) + "\n")


def _identity() -> dict[str, str]:
    return {
        key: value
        for key, names in _IDENTITY.items()
        if (value := next(filter(None, map(os.environ.get, names)), None))
    }


def _scale(amount: Decimal) -> int:
    """The least power of ten that makes `amount` whole."""
    return int(10 ** len(figure(amount).partition(".")[2]))


def _test(check: CheckResult, scale: int) -> dict[str, object]:
    score, most = int(scale * check.score), int(scale * check.max_score)
    return _row(label(check), check.status == "pass", score, most, check_lines(check))


def _row(name: str, passed: bool, score: int, most: int, lines: list[str]) -> dict[str, object]:
    output = "\n".join(lines)
    return {
        "test-name": name,
        "passed": passed,
        "score": score,
        "max-score": most,
        "output": output,
    }
