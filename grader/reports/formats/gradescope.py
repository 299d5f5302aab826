"""Gradescope's results.json, for one turn-in."""

from decimal import Decimal
from typing import TextIO

import msgspec

from grader.reports.feedback import check_lines, label, only_submission, overview
from grader.results import CheckResult, Results, figure


def write(results: Results, stream: TextIO) -> None:
    submission = only_submission(results, "gradescope")
    document = {
        "score": Decimal(figure(submission.score)),
        "output": "\n".join(overview(results, submission)),
        "output_format": "text",  # the default renders HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": {"final": submission.final, "pending": Decimal(figure(submission.pending))},
        "tests": [_test(check) for check in submission.checks],
    }
    stream.write(msgspec.json.Encoder(decimal_format="number").encode(document).decode() + "\n")


def _test(check: CheckResult) -> dict[str, object]:
    output = "\n".join(check_lines(check))
    if check.status == "review":  # given a score or a status, it would show as passed or failed
        return {"name": label(check), "output": output}
    return {
        "name": check.id,
        "status": "passed" if check.status == "pass" else "failed",
        "score": Decimal(figure(check.score)),
        "max_score": Decimal(figure(check.max_score)),
        "output": output,
    }
