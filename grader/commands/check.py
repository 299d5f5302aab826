"""`grade check FILE...`: validate weight and pattern files alone."""

import sys
from pathlib import Path

import click

from grader.checks.lone_file import check_file
from grader.reports.terminal.screen import COLOURS, Screen
from grader.reports.text import printable


@click.command("check")
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
def command(paths: tuple[Path, ...]) -> int:
    """Check that each file keeps the handout's format. The exit status is 1 if one does not.

    A name with .wts or .pat in it says which format. Any other file may be in either.
    """
    screen, status = Screen(sys.stdout), 0
    for path in paths:
        summary, findings = check_file(path)
        if any(finding.severity == "error" for finding in findings):
            status = 1
        else:
            screen.line(("PASS  ", COLOURS["pass"]), printable(f"{path}: {summary}"))
        for finding in findings:
            screen.finding(finding, "fail" if finding.severity == "error" else finding.severity, "")
    screen.show()
    return status
