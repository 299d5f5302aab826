"""`grade init`: an editable assignment, and what to hand out with it."""

from pathlib import Path

import click

from grader.assignment import Course, load_assignment
from grader.errors import GraderError
from grader.handout.files import write_new
from grader.handout.kit import assignment_files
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
    and starter/. For psych209 it gets the assignment file, the key, and the blank answer sheet
    in students/. Nothing is overwritten.
    """
    course = load_assignment(assignment, published=True)
    if course.assignment.sheet is None:
        click.echo(_programming(folder, course, language, install))
    elif install:
        raise GraderError("--install is for a starter repository, and an answer sheet has none.")
    else:
        click.echo(_answer_sheet(folder, course, course.assignment.sheet.file))


def _answer_sheet(folder: Path, course: Course, name: str) -> str:
    """Writes the folder, and returns what to do next."""
    from grader.psych209.form import form

    sheets = {f"students/{name}": form().encode(), "key.txt": form(key=True).encode()}
    write_new(folder, assignment_files(course) | sheets)
    file, students = folder / f"{course.assignment.name}.toml", folder / "students"
    return (
        f"Wrote {file}. Grade with: grade PATH --assignment {file}\n"
        f"Hand out {students / name}, and keep {folder / 'key.txt'} for staff.\n"
        f"To hand out the viewer too: bp --preset psych209 --view {students / 'xor.html'}"
    )


def _programming(folder: Path, course: Course, language: str, install: str | None) -> str:
    """Writes the folder, and returns what to do next."""
    write_new(folder, course_folder(course, language, install))
    file, starter = folder / f"{course.assignment.name}.toml", folder / "starter"
    lines = [
        f"Wrote {file} and its patterns. Grade with: grade PATH --assignment {file}",
        "It says published = true. If students were never shown the addendum, set that to false.",
        f"Hand out {folder / 'addendum.md'}, and make {starter} your template repository.",
        "Students' CI is advice, not the mark, and it puts the reference's source in their reach.",
    ]
    if not install:
        lines.append(
            f"That CI cannot run yet: copy the grader's wheel into {starter / KIT_FOLDER}. "
            "In a clone of the grader, `pip wheel --no-deps -w dist .` builds it."
        )
    return "\n".join(lines)
