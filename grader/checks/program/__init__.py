"""The checks of a student's program: a module each, named as the check is, with `check(exam)`.

Each owns one cause, and fails for no other. They are imported only when a program is run.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from grader.checks.verdict import Verdict, blocked
from grader.plugins import load, module_names

if TYPE_CHECKING:
    from grader.diagnosis.examination import Examination

CHECKS = module_names(__name__)


def verdict_of(name: str, exam: Examination) -> Verdict:
    verdict: Verdict = load(__name__, name).check(exam)
    return verdict


def judge(exam: Examination) -> dict[str, Verdict]:
    """Every check's verdict. A program that does not run blocks the rest."""
    first = verdict_of("runs", exam)
    if first.status != "pass" and not exam.diagnosis:
        return all_waiting(first)
    return {name: verdict_of(name, exam) for name in CHECKS}


def all_waiting(first: Verdict) -> dict[str, Verdict]:
    return dict.fromkeys(CHECKS, blocked("program.runs", first)) | {"runs": first}
