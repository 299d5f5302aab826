"""GitHub Actions: annotations on the stream, and Markdown in the job's summary if there is one."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from grader.errors import GraderError
from grader.findings import Finding
from grader.reports.feedback import (
    dearest_first,
    finding_lines,
    points,
    remarks,
    repository_path,
    standing,
)
from grader.reports.formats import markdown
from grader.reports.text import printable
from grader.results import Results, SubmissionResult

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
# GitHub drops a step's later annotations of a level, cuts a longer message, and drops a larger
# summary whole. It counts a message in UTF-16 units.
_MOST_OF_A_LEVEL = 10
_MESSAGE_UNITS = 4096
_SUMMARY_BYTES = 2**20
_CUT = b"\nThe rest is past GitHub's limit. `--format markdown` prints it all.\n"

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def write(results: Results, stream: TextIO) -> None:
    used: Counter[str] = Counter()

    def say(level: str, lines: list[str], title: str, **place: str | int | None) -> None:
        """An annotation while GitHub will show one, and after that plain lines in the log."""
        used[level] += 1
        if used[level] <= _MOST_OF_A_LEVEL:
            stream.write(_annotation(level, lines, {**place, "title": title}))
        else:
            stream.writelines(f"| {printable(line)}\n" for line in (f"{level}: {title}", *lines))

    for submission in results.submissions:
        who = f"{printable(submission.id)}: " if results.mode == "class" else ""
        lines = [standing(submission), *remarks(submission), *map(printable, results.notes)]
        say("notice", lines, f"{who}{results.assignment}")
        for subject, finding in _findings(submission):
            file = repository_path(submission, finding)
            line = finding.line if file else None
            column = finding.column if line else None
            title = f"{who}{finding.code} in {subject}"
            level = _LEVELS[finding.severity]
            say(level, finding_lines(finding), title, file=file, line=line, col=column)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append_summary(results, summary)


def _findings(submission: SubmissionResult) -> Iterator[tuple[str, Finding]]:
    """Each with its subject. Notes on a check that passed are left to the summary."""
    yield from (("the turn-in", finding) for finding in submission.findings)
    for check in dearest_first(submission):
        for finding in check.findings:
            if check.status != "pass" or finding.severity != "note":
                yield f"{check.id} ({points(check)})", finding


def _annotation(level: str, lines: list[str], properties: dict[str, str | int | None]) -> str:
    units = "\n".join(lines).encode("utf-16-le")[: 2 * _MESSAGE_UNITS]
    message = units.decode("utf-16-le", "ignore").translate(_MESSAGE_ESCAPES)
    listed = ",".join(
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
        if value is not None
    )
    return f"::{level} {listed}::{message}\n"


def _append_summary(results: Results, path: str) -> None:
    text = "".join(f"{line}\n" for line in markdown.lines(results)).encode()
    try:
        with open(path, "ab") as file:
            room = _SUMMARY_BYTES - file.tell()
            if len(text) <= room:
                file.write(text)
            elif room >= len(_CUT):
                file.write(text[: text.rfind(b"\n", 0, room - len(_CUT)) + 1] + _CUT)
    except OSError as error:
        raise GraderError(f"GITHUB_STEP_SUMMARY: {path}: {error.strerror}") from error
