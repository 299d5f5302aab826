"""GitHub-flavoured Markdown.

Text that we did not write stands only in code, where nothing is a tag, a link or a mention.
"""

from collections.abc import Iterable, Iterator
from typing import TextIO

from grader.reports.feedback import check_lines, dearest_first, overview, points
from grader.reports.summary import faults
from grader.reports.text import mark, printable
from grader.results import Results, SubmissionResult


def write(results: Results, stream: TextIO) -> None:
    stream.writelines(f"{line}\n" for line in lines(results))


def lines(results: Results) -> Iterator[str]:
    """The marks come first, and the document may be cut after any line."""
    if results.mode == "class":
        yield from (f"# {_code(results.assignment)}", "")
        rows = (
            (_code(each.id), each.status, mark(each), " ".join(map(_code, faults(each))))
            for each in results.submissions
        )
        yield from _table(("Student", "Status", "Mark", "Findings"), rows)
    for submission in results.submissions:
        yield from _submission(results, submission)


def _submission(results: Results, submission: SubmissionResult) -> Iterator[str]:
    yield from (f"## {_code(submission.id)}: {mark(submission)}", "")
    yield from _block(overview(results, submission))
    rows = ((_code(check.id), check.status, points(check)) for check in submission.checks)
    yield from _table(("Check", "Status", "Points"), rows)
    for check in dearest_first(submission):
        if said := check_lines(check):
            yield from (f"### {_code(check.id)}: {check.status}, {points(check)}", "")
            yield from _block(said)


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for cells in (header, ("---",) * len(header), *rows):
        yield f"| {' | '.join(cells)} |"
    yield ""


def _block(text: Iterable[str]) -> Iterator[str]:
    """Unlike a fence, an indent cannot be ended by what it holds."""
    yield from (f"    {line}" for line in text)
    yield ""


def _code(text: str) -> str:
    """A backtick would end the span, and a bar the cell."""
    return "`" + printable(text).replace("`", r"\x60").replace("|", r"\x7c") + "`"
