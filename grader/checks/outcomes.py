"""The findings for a build or a run that did not end well."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from grader.findings import Code, Finding
from grader.sandbox.limits import Cap, Limits

if TYPE_CHECKING:
    from grader.sandbox.outcome import Outcome

_LINES_SHOWN, _LONGEST_LINE = 12, 300
_CAPS: dict[Cap, tuple[Code, str]] = {
    "time": (
        Code(
            "time-limit",
            "error",
            "The program was stopped at the limit on time. Waiting for a busy core does not count.",
            "Stop after the number of epochs that was asked for, and look for an endless loop.",
        ),
        "time ({0.seconds:g} s a run, {0.build_seconds:g} s a build)",
    ),
    "memory": (
        Code(
            "memory-limit",
            "error",
            "The program was stopped at the limit on memory.",
            "Look for an array that grows without end, or a size that was read wrongly.",
        ),
        "memory ({0.memory_mb:,} MB)",
    ),
    "processes": (
        Code(
            "process-limit",
            "error",
            "The program was stopped at the limit on processes and threads.",
            "One process is enough for this homework.",
        ),
        "processes ({0.processes:,})",
    ),
    "output": (
        Code(
            "output-limit",
            "error",
            "The program was stopped at the limit on output.",
            "Print one line an epoch, and take out debugging output.",
        ),
        "output ({0.output_mb:,} MB)",
    ),
    "disk": (
        Code(
            "disk-limit",
            "error",
            "The program was stopped at the limit on disk space.",
            "Write only the weight file that was asked for.",
        ),
        "disk space ({0.disk_mb:,} MB)",
    ),
}
CRASHED = Code(
    "crashed",
    "error",
    "The program ended with an error on a valid call. It can read no file outside its own folder.",
    "Run the command yourself, and read the message that it prints.",
)
WAITS = Code(
    "waits-for-input",
    "error",
    "The program read from standard input, where nobody answers.",
    "Take every setting from the command line.",
)
MISSING_LIBRARY = Code(
    "missing-library",
    "warning",
    "The program needs a tool, a well-known library or a screen that the grading machine lacks.",
    "Keep plots behind an option. Staff: install it and grade again, or run it yourself.",
)
_LIBRARY = (
    r"No module named '(matplotlib|pylab|scipy|pandas|sklearn|seaborn|torch|tensorflow|jax|numba"
    r"|tqdm|typer|docopt|tabulate|tkinter|_tkinter)\b"
    r"|belongs to the (\w+ package)|not yet\s+implemented\s+in\s+Octave"
    r"|no (graphics toolkit)s are available|No X11 (DISPLAY) variable"
    r"|fatal error: ((?:eigen3|Eigen|armadillo|boost|gsl|cblas|conio|windows)\b\S*): No such file"
)


def excerpt(output: str, *, head: bool = False) -> tuple[str, ...]:
    """The start or the end of what a tool printed."""
    part = output[:20_000] if head else output[-20_000:]
    lines = [line[:_LONGEST_LINE] for line in part.splitlines() if line.strip()]
    return tuple(lines[:_LINES_SHOWN] if head else lines[-_LINES_SHOWN:])


def missing_library(outcome: Outcome) -> Finding | None:
    if not outcome.status or outcome.exceeded:
        return None
    found = re.search(_LIBRARY, outcome.stderr[-20_000:])
    if name := outcome.not_found or (
        found and next(filter(None, found.groups()), "a part of MATLAB")
    ):
        message = f"It needs what the grading machine lacks: {name}."
        return MISSING_LIBRARY(message, details=excerpt(outcome.stderr))
    return None


def trouble(outcome: Outcome, limits: Limits, **fields: Any) -> Finding | None:
    """Why a command did not end well, if it did not."""
    if outcome.exceeded:
        code, limit = _CAPS[outcome.exceeded]
        message = f"`{outcome.command}` was stopped at the limit on {limit.format(limits)}."
        return code(message, **fields)
    details = excerpt(outcome.stderr or outcome.stdout)
    if outcome.waited_for_input and (outcome.status or outcome.saved is None):
        return WAITS(f"`{outcome.command}` asked for input.", details=details, **fields)
    if outcome.status:
        message = f"`{outcome.command}` ended with status {outcome.status}."
        return CRASHED(message, details=details, **fields)
    return None
