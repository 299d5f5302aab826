"""What the formats for CI and autograders say about a mark and its checks, as printable lines."""

from pathlib import PurePath

from grader.errors import GraderError
from grader.findings import Finding
from grader.reports.text import describe, mark, printable
from grader.results import CheckResult, Results, SubmissionResult, figure


def only_submission(results: Results, format_name: str) -> SubmissionResult:
    if len(results.submissions) != 1:
        raise GraderError(
            f"The {format_name} format holds one turn-in, and there are "
            f"{len(results.submissions)}. Grade them one at a time, or use csv."
        )
    return results.submissions[0]


def repository_path(submission: SubmissionResult, finding: Finding) -> str | None:
    """The finding's file as a CI service knows it. A file in an archive has no such path."""
    if finding.file is None or submission.folder is None:
        return None
    return printable(PurePath(submission.folder, finding.file).as_posix())


def dearest_first(submission: SubmissionResult) -> list[CheckResult]:
    """The checks by the points not earned, so that a limit on length cuts the least."""
    return sorted(submission.checks, key=lambda check: check.score - check.max_score)


def points(check: CheckResult) -> str:
    """As in `3.5/7` or `0/16, 16 pending`."""
    text = f"{figure(check.score)}/{figure(check.max_score)}"
    return f"{text}, {figure(check.pending)} pending" if check.pending else text


def label(check: CheckResult) -> str:
    """A check's name on a platform that knows only passed and failed."""
    return f"{check.id}: awaits review ({points(check)})" if check.status == "review" else check.id


def finding_lines(finding: Finding) -> list[str]:
    first, *rest = describe(finding)
    lines = [f"{finding.code}: {first}", *rest]
    if reproduction := finding.reproduction:
        lines.append(f"to see it yourself: {reproduction.command}")
        for name, text in reproduction.files.items():
            lines += [f"with this as {name}:", *(f"  {line}" for line in text.splitlines())]
    return [printable(line) for line in lines]


def check_lines(check: CheckResult) -> list[str]:
    """Why a check came out as it did. A plain pass has nothing to say."""
    lines = [line for finding in check.findings for line in finding_lines(finding)]
    if check.blocked_by and check.status == "skip":
        lines.append(f"This earns nothing until {check.blocked_by} passes.")
    elif check.blocked_by:
        lines.append(f"This waits on {check.blocked_by}.")
    if check.decided:
        lines.append(printable(f"Set by staff: {check.decided}"))
    return lines


def standing(submission: SubmissionResult) -> str:
    """The mark as a sentence or two."""
    text = f"Mark: {mark(submission)}."
    if submission.pending:
        return f"{text} Pending points are neither earned nor lost: a person must decide them."
    return text if submission.final else f"{text} A person must look at this turn-in."


def remarks(submission: SubmissionResult) -> list[str]:
    """What is said about the turn-in as a whole, its findings aside."""
    lines = [
        f"{each.kind} {'+' * (each.points > 0)}{figure(each.points)}: {each.reason}"
        for each in submission.adjustments
    ]
    lines += [f"Comment: {comment}" for comment in submission.comments]
    return [printable(line) for line in lines]


def overview(results: Results, submission: SubmissionResult) -> list[str]:
    """Everything about a mark that belongs to no one check."""
    findings = [line for finding in submission.findings for line in finding_lines(finding)]
    return [standing(submission), *findings, *remarks(submission), *map(printable, results.notes)]
