"""The staff's page: the whole class, and what is left for a person to do."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.findings import Code, Finding
from grader.reports import summary
from grader.reports.gradebook import LeftOut
from grader.reports.pages.engine import render
from grader.results import Results, SubmissionResult


class Mistake(NamedTuple):
    code: str
    students: int
    meaning: str


class Case(NamedTuple):
    """A finding that staff should read. `check` is empty if it is about the whole turn-in."""

    student: SubmissionResult
    check: str
    finding: Finding


def staff_page(results: Results, left_out: Sequence[LeftOut] | None = None) -> str:
    present = [submission for submission in results.submissions if not submission.absent]
    waiting = [submission for submission in present if not submission.final]
    return render(
        "staff.html",
        title=results.title or results.assignment,
        results=results,
        rows=[(submission, summary.faults(submission)) for submission in results.submissions],
        graded={submission.id for submission in results.submissions},
        present=present,
        absent=[submission for submission in results.submissions if submission.absent],
        waiting=waiting,
        reviews=_reviews(waiting),
        spread=summary.spread(present) if present else None,
        checks=summary.statuses_by_check(present),
        mistakes=_mistakes(present),
        remarks=_remarks(present),
        left_out=left_out,
    )


def _mistakes(submissions: Sequence[SubmissionResult]) -> list[Mistake]:
    return [
        Mistake(code, students, Code.declared[code].meaning if code in Code.declared else "")
        for code, students in summary.commonest_findings(submissions)
    ]


def _reviews(waiting: Sequence[SubmissionResult]) -> dict[str, list[Case]]:
    """The findings of the checks in review or, if there are none, those of the turn-in."""
    cases = []
    for student in waiting:
        in_review = [check for check in student.checks if check.status == "review"]
        own = [Case(student, c.id, finding) for c in in_review for finding in c.findings]
        cases += own or [Case(student, "", finding) for finding in student.findings]
    return _by_code(cases)


def _remarks(submissions: Sequence[SubmissionResult]) -> dict[str, list[Case]]:
    """Findings on whole turn-ins, and notes such as extra credit. The rarest tell the most."""
    cases = [Case(student, "", finding) for student in submissions for finding in student.findings]
    cases += [
        Case(student, check.id, finding)
        for student in submissions
        for check in student.checks
        for finding in check.findings
        if finding.severity == "note"
    ]
    return dict(sorted(_by_code(cases).items(), key=lambda group: len(group[1])))


def _by_code(cases: Sequence[Case]) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.finding.code, []).append(case)
    return groups
