"""Wording that reports share, and the one way in which students' text is made safe to print."""

from grader.findings import Finding
from grader.results import SubmissionResult, figure


def printable(text: str) -> str:
    """One line of text that neither a terminal nor a CI runner will act on.

    Control characters become visible escapes. `##[` is a workflow command anywhere in a line, and
    `::` at the start of one: whoever wraps this text must `defuse` the new lines.
    """
    if not text.isprintable():
        text = "".join(
            character if character.isprintable() else ascii(character)[1:-1]
            for character in text.replace("\t", " ").replace("\xa0", " ")
        )
    return defuse(text.replace("##[", "## ["))


def defuse(line: str) -> str:
    """Keeps a finished line of output from starting a workflow command."""
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mark(submission: SubmissionResult) -> str:
    """As in `51/100, 40 pending`."""
    text = f"{figure(submission.score)}/{figure(submission.max_score)}"
    if submission.pending:
        return f"{text}, {figure(submission.pending)} pending"
    return text if submission.final else f"{text}, not final"


def place(finding: Finding) -> str:
    """As in `xor.wts:4:7`, or empty."""
    parts = (finding.file, finding.line, finding.column)
    return printable(":".join(str(part) for part in parts if part is not None))


def describe(finding: Finding) -> list[str]:
    """A finding as printable lines: what was seen, the evidence, and the hint."""
    where = place(finding)
    lines = [f"{where}: {finding.message}" if where else finding.message]
    if finding.excerpt is not None:
        lines.append(f"{finding.line or ''} | {finding.excerpt}")
    lines += finding.details
    if finding.hint:
        lines.append(f"hint: {finding.hint}")
    return [printable(line) for line in lines]
