"""Reads who is in the class: a plain sheet, a Canvas gradebook export or a Moodle worksheet."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.intake.names import as_text
from grader.intake.times import ORDERS, parse_time
from grader.sheets import Sheet, read_sheet

# In order of rank: the first that a row has is the student's id, and the others are aliases.
_IDS = (
    *("id", "identifier", "student id", "sid", "user id", "id number", "sis user id"),
    *("username", "login", "sis login id", "github username", "email", "email address"),
)
_NAMES = ("name", "full name", "student", "student name")
_NAME_PARTS = (("first name", "given name"), ("last name", "surname", "family name"))
_TIMES = ("handed in", "submitted at", "submission time", "last modified (submission)")
_CANVAS_NON_STUDENTS = ("Points Possible", "Student, Test", "Test Student")


class Student(NamedTuple):
    ids: tuple[str, ...]
    name: str
    handed_in: datetime | None


class Roster:
    """Students by any of their ids, in any letter case. No id leads to two of them."""

    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self._by_id = {id.casefold(): student for student in students for id in student.ids}

    def __contains__(self, id: object) -> bool:
        return str(id).casefold() in self._by_id

    def find(self, *ids: str) -> Student | None:
        return next((self._by_id[id.casefold()] for id in ids if id in self), None)


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, (*_IDS, *_NAMES, *_TIMES))
    columns = [_cells(sheet, title) for title in _IDS]
    if sheet.column("last modified (grade)", "maximum grade") is not None:
        # Moodle writes "Participant 5512", and names the downloaded folder with the number.
        rank = _IDS.index("identifier")
        columns[rank] = [cell[len(cell.rstrip("0123456789")) :] for cell in columns[rank]]
    if sheet.column(*_IDS) is None:
        raise GraderError(f"{path} has no column of ids. Title one `id`, `username` or `email`.")
    parts = zip(*(_cells(sheet, *titles) for titles in _NAME_PARTS), strict=True)
    names = [
        name or " ".join(part).strip()
        for name, part in zip(_cells(sheet, *_NAMES), parts, strict=True)
    ]
    canvas = sheet.column("student") == 0 and sheet.column("id") == 1

    rows: dict[str, tuple[int, Student]] = {}
    for line, name, when, *cells in zip(
        sheet.lines, names, _times(path, sheet), *columns, strict=True
    ):
        ids = tuple({cell.casefold(): cell for cell in reversed(cells) if cell}.values())
        student = Student(tuple(sorted(ids, key=cells.index)), name, when)
        if canvas and (name in _CANVAS_NON_STUDENTS or not (ids or name)):
            continue
        if not ids:
            raise GraderError(f"{path}, line {line}: this row has no id.")
        first, same = rows.setdefault(student.ids[0].casefold(), (line, student))
        if same != student:
            raise GraderError(f"{path}, lines {first} and {line}: both have the id {same.ids[0]}.")
    if not rows:
        raise GraderError(f"{path} lists no students.")
    return Roster(_without_shared_aliases([student for _, student in rows.values()]))


def _cells(sheet: Sheet, *titles: str) -> list[str]:
    index = sheet.column(*titles)
    cells = ("" if index is None else as_text(" ".join(row[index].split())) for row in sheet.rows)
    return ["" if cell == "-" else cell for cell in cells]


def _without_shared_aliases(students: list[Student]) -> list[Student]:
    uses = Counter(id.casefold() for student in students for id in student.ids)
    return [
        student._replace(
            ids=(student.ids[0], *(id for id in student.ids[1:] if uses[id.casefold()] == 1))
        )
        for student in students
    ]


def _times(path: Path, sheet: Sheet) -> list[datetime | None]:
    """Whether the day or the month comes first is settled by the column as a whole."""
    cells = _cells(sheet, *_TIMES)
    readings = [[parse_time(cell, order) for cell in cells] for order in ORDERS]
    best, other = sorted(readings, key=lambda times: times.count(None))
    tied = best.count(None) == other.count(None)
    for line, cell, time, otherwise in zip(sheet.lines, cells, best, other, strict=True):
        if cell and time is None:
            problem = "is not a date with a time of day"
        elif tied and time != otherwise:
            problem = "could have the day or the month first"
        else:
            continue
        raise GraderError(
            f"{path}, line {line}: {cell!r} {problem}. Write it as 2026-10-14 21:03 -07:00."
        )
    return best
