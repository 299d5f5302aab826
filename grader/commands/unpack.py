"""`grade unpack PATH DIR`: a download as plain folders, for people and for other tools."""

from pathlib import Path

import click

from grader.assignment import load_assignment
from grader.errors import GraderError
from grader.grading import expected_by
from grader.handout.files import write_new
from grader.intake.discover import discover
from grader.reports.pages.names import file_name
from grader.reports.text import plural, printable
from grader.turnin import TurnIn


@click.command("unpack")
@click.argument("path", type=click.Path(path_type=Path))
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--assignment", default="hw5", metavar="NAME|FILE", help="hw5, psych209 or a file.")
def command(path: Path, folder: Path, assignment: str) -> int:
    """Write the files that `grade PATH` would judge to DIR/ID/. Nothing is overwritten.

    The copy is for reading. It has no late flags or times, so grade the download itself.
    """
    if folder.resolve().is_relative_to(path.resolve()):
        raise GraderError(f"{folder} is inside {path}. Name a folder outside it.")
    written, status = 0, 0
    with discover(path, expected_by(load_assignment(assignment))) as intake:
        for submission in intake.submissions:
            files = TurnIn(submission).contents
            try:
                if not files:
                    raise GraderError(" ".join(finding.message for finding in submission.findings))
                write_new(folder / file_name(submission.id), files)
                written += 1
            except GraderError as error:
                click.echo(printable(f"Left out {submission.id}: {error}"), err=True)
                status = 1
    click.echo(printable(f"Wrote {plural(written, 'turn-in')} to {folder}."))
    return status
