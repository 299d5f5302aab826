"""A Moodle offline grading worksheet. Moodle wants its titles back as it wrote them.

In a translated worksheet the user names the grade's column. The identifier and the name are then
the first two columns, and the maximum follows the grade.
"""

import re
from pathlib import Path

from grader.errors import GraderError
from grader.reports.formats.csv import as_text
from grader.reports.gradebook.book import Entry, Gradebook, number
from grader.sheets import Sheet

_MODIFIED = "Last modified (grade)"
TITLES = ("Identifier", "Full name", "Email address", "Status", "Grade", _MODIFIED)
_PARTICIPANT = re.compile(r"\s*[^\W\d]\D*([0-9]+)\s*")


def recognises(sheet: Sheet, column: str | None) -> bool:
    if sheet.column("Identifier") is not None:
        return True
    return column is not None and all(_PARTICIPANT.fullmatch(row[0]) for row in sheet.rows)


def read(path: Path, sheet: Sheet, column: str | None) -> Gradebook:
    english = sheet.column("Identifier") is not None

    def needed(title: str) -> int:
        index = sheet.column(title)
        if index is None:
            raise GraderError(f"{path} has no column {title!r}. Download the worksheet again.")
        return index

    grade = needed("Grade" if english or column is None else column)
    if english:
        needed(_MODIFIED)
        if column is not None and sheet.column(column) != grade:
            raise GraderError(f"{path}: Moodle reads marks from 'Grade' only. Leave out --column.")
    identifier = sheet.column("Identifier") or 0
    name = sheet.column("Full name") if english else 1
    limit = sheet.column("Maximum grade") if english else grade + 1
    if limit is None or limit == len(sheet.header):
        raise GraderError(
            f"{path} has no maximum grade. In Moodle, grade the assignment by points and not by a"
            " scale, and download the worksheet again."
        )
    changeable = sheet.column("Grade can be changed")
    known_as = [sheet.column("ID number"), sheet.column("Username")]
    # Moodle reads none of these back, so a guard against formulas changes nothing there.
    typed_by_students = {name, sheet.column("Online text"), sheet.column("Group")}

    entries, maxima = [], set()
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        participant = _PARTICIPANT.fullmatch(row[identifier])
        if not participant:
            raise GraderError(
                f"{path}, line {line}: {row[identifier]!r} is not like 'Participant 5512'."
            )
        cell: dict[int | None, str] = {index: text.strip() for index, text in enumerate(row)}
        emails = [text for text in cell.values() if re.fullmatch(r"[^\s@]+@[^\s@]+", text)]
        ids = [participant[1], *(cell[index] for index in known_as if cell.get(index)), *emails[:1]]
        cells = [as_text(text) if i in typed_by_students else text for i, text in enumerate(row)]
        cells[identifier] = cell[identifier]
        locked = cell.get(changeable, "").casefold() == "no"
        closed = "the grade is locked in Moodle" if locked else None
        entries.append(Entry(ids, cell.get(name, ""), cells, closed))
        maxima.add(number(cell[limit]))
        if None in maxima or len(maxima) > 1:
            raise GraderError(
                f"{path}, line {line}: the maximum grade, {cell[limit]!r}, must be a number and"
                " the same in every row."
            )
    heading = [[title.strip() for title in sheet.header]]
    return Gradebook("Moodle", heading, entries, grade, next(iter(maxima), None))
