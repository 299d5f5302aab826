"""`grade init`: an editable assignment, and what to hand out with it."""

from pathlib import Path

import click

from grader.assignment import load_assignment
from grader.handout.files import write_new
from grader.handout.programming import KIT_FOLDER, STARTERS, course_folder


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--assignment",
    default="hw5",
    show_default=True,
    metavar="NAME|FILE",
    help="The assignment to start from.",
)
@click.option(
    "--language",
    type=click.Choice(list(STARTERS), case_sensitive=False),
    default="python",
    show_default=True,
    help="The language of the starter. Students may still use any.",
)
@click.option(
    "--install",
    metavar="WHEEL|URL",
    help="The grader that students' CI installs: its wheel (recommended) or a git URL.",
)
def command(folder: Path, assignment: str, language: str, install: str | None) -> None:
    """Write an editable assignment and a starter repository.

    DIR gets the assignment file, marked as published, its patterns, an addendum for students,
    and starter/. Nothing is overwritten.
    """
    click.echo(_programming(folder, assignment, language, install))


def _programming(folder: Path, assignment: str, language: str, install: str | None) -> str:
    """Writes the folder, and returns what to do next."""
    course = load_assignment(assignment, published=True)
    write_new(folder, course_folder(course, language, install))
    file, starter = folder / f"{course.assignment.name}.toml", folder / "starter"
    lines = [
        f"Wrote {file} and its patterns. Grade with: grade PATH --assignment {file}",
        f"Hand out {folder / 'addendum.md'}, and make {starter} your template repository.",
        "Students' CI is advice, not the mark, and it puts the reference's source in their reach.",
    ]
    if not install:
        lines.append(
            f"That CI cannot run yet: copy the grader's wheel into {starter / KIT_FOLDER}. "
            "In a clone of the grader, `pip wheel --no-deps -w dist .` builds it."
        )
    return "\n".join(lines)
