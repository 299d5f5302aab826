"""Tells which system a gradebook is from, and refuses one that could not be filled."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from grader.errors import GraderError
from grader.reports.gradebook.book import Gradebook


def read_gradebook(
    path: Path,
    column: str | None,
    names: Iterable[str],
    max_score: Decimal | None = None,
    scale: bool = False,
) -> Gradebook:
    """`names` are what the assignment is called, and `max_score` is what it is marked out of."""
    from grader.reports.gradebook import canvas, moodle
    from grader.sheets import read_sheet

    titles = ["Student", "ID", *moodle.TITLES, *canvas.TITLES]
    sheet = read_sheet(path, [*titles, column] if column else titles)
    if canvas.recognises(sheet):
        gradebook = canvas.read(path, sheet, column, names)
    elif moodle.recognises(sheet, column):
        gradebook = moodle.read(path, sheet, column)
    else:
        raise GraderError(
            f"{path} is neither a Canvas export (Student, ID, ...) nor a Moodle grading worksheet"
            " (Identifier, ...). For a worksheet in another language, give --column the title of"
            " its grade column."
        )
    if not gradebook.entries:
        raise GraderError(f"{path} lists no students.")
    gradebook = gradebook._replace(scale=scale)
    if max_score is not None and (misfit := gradebook.misfit(max_score)):
        raise GraderError(f"{path}: {misfit}.")
    return gradebook
