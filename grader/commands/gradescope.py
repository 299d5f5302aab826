"""`grade gradescope`: an autograder to upload."""

from pathlib import Path

import click

from grader.assignment import load_assignment
from grader.handout.autograder import autograder_zip
from grader.handout.files import write_new


@click.command("gradescope")
@click.argument(
    "file",
    metavar="[ZIP]",
    default="autograder.zip",
    type=click.Path(dir_okay=False, path_type=Path),
)
@click.option(
    "--assignment",
    default="hw5",
    show_default=True,
    metavar="NAME|FILE",
    help="The assignment to grade by.",
)
@click.option(
    "--published", is_flag=True, help="Students were shown the patterns and the program contract."
)
@click.option(
    "--install",
    required=True,
    metavar="WHEEL|URL",
    help="The grader's wheel, which `pip wheel --no-deps -w dist .` builds, or its git URL.",
)
def command(file: Path, assignment: str, published: bool, install: str) -> None:
    """Build a Gradescope autograder.

    ZIP is autograder.zip unless you name another. It is never overwritten.
    """
    course = load_assignment(assignment, published=published)
    write_new(file.parent, {file.name: autograder_zip(course, install)})
    click.echo(f"Wrote {file}. Upload it under Configure Autograder.")
    if not (course.assignment.published or course.assignment.sheet):
        click.echo(
            "The assignment is not marked as published, so work that misses its TC patterns or "
            "its program contract will await review."
        )
