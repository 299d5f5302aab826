"""A Canvas gradebook export.

Canvas applies every column of an upload, so only those that name the student and this
assignment's are kept. It finds the former by position, so they are put in its order.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from grader.errors import GraderError
from grader.reports.formats.csv import as_text
from grader.reports.gradebook.book import Entry, Gradebook, number
from grader.sheets import Sheet, title_key

_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
TITLES = ("Student", "LastName", "FirstName", *_IDS, "Root Account", "Section")
_NUMBERED = re.compile(r"(.*) \((\d+)\)")
_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_CLOSED = {
    "ex": "excused in Canvas",
    "excused": "excused in Canvas",
    "n/a": "not assigned in Canvas",
}


def recognises(sheet: Sheet) -> bool:
    return sheet.column("ID") is not None and sheet.column("Student", "LastName") is not None


def read(path: Path, sheet: Sheet, column: str | None, names: Iterable[str]) -> Gradebook:
    at = {title: index for title in TITLES if (index := sheet.column(title)) is not None}
    mark = _assignment(path, sheet.header, set(at.values()), column, names)
    naming = ["Student"] if "Student" in at else ["LastName", "FirstName"]
    # Canvas rejects an SIS User ID that has no SIS Login ID after it.
    sis = [title for title in _IDS[1:3] if title in at and "SIS Login ID" in at]
    leading = [*naming, "ID", *sis, "Section"]
    heading = [[*leading, sheet.header[mark].strip()]]
    entries, maximum = [], None
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        cell = {title: row[at[title]].strip() if title in at else "" for title in TITLES}
        cell["ID"] = cell["ID"].removesuffix(".0")  # as pandas saves a column that has blanks
        ids = [cell[title] for title in _IDS if cell[title]]
        if title_key(cell[naming[0]]) == "pointspossible":
            maximum = number(row[mark])
            if maximum is not None:
                heading.append(["Points Possible", *[""] * (len(leading) - 1), str(maximum)])
            elif row[mark].strip():
                raise GraderError(f"{path}, line {line}: {row[mark]!r} is not a number of points.")
        elif ids:
            # Given any other ID, Canvas would fall back on the name.
            damaged = not re.fullmatch("[0-9]+", cell["ID"])
            closed = (
                f"line {line} of the export has no Canvas user id under ID" if damaged else None
            )
            cells = [cell[title] if title in _IDS else as_text(cell[title]) for title in leading]
            name = ", ".join(cell[title] for title in naming)
            closed = _CLOSED.get(row[mark].strip().casefold(), closed)
            entries.append(Entry(ids, name, [*cells, row[mark]], closed))
    return Gradebook("Canvas", heading, entries, len(leading), maximum)


def _assignment(
    path: Path, header: list[str], taken: set[int], column: str | None, names: Iterable[str]
) -> int:
    """The index of the one column that `column` names or, without it, that has one of `names`."""
    others = {
        index: title.strip() for index, title in enumerate(header) if index not in taken and title
    }
    # An export numbers its assignments. Its other columns hold notes and totals.
    candidates = {i: title for i, title in others.items() if _NUMBERED.fullmatch(title)} or {
        i: title for i, title in others.items() if not _TOTAL.search(title)
    }
    if not candidates:
        raise GraderError(f"{path} has no assignment column. Publish the assignment, and export.")
    if column is None:
        wanted = [_words(name) for name in names if _words(name).strip()]
        found = [i for i, t in candidates.items() if any(w in _words(_forms(t)[1]) for w in wanted)]
        cause = "it is not evident which column is this assignment's"
    else:
        asked = column.strip().casefold()
        found = [i for i, title in candidates.items() if asked in _forms(title.casefold())]
        cause = f"{'more than one' if found else 'no'} assignment column is called {column!r}"
    if len(found) != 1:
        listed = ", ".join(repr(candidates[index]) for index in found or candidates)
        raise GraderError(f"{path}: {cause}. Give --column one of: {listed}.")
    return found[0]


def _forms(title: str) -> tuple[str, ...]:
    """`HW5 (77310)`, then `HW5`, then `77310`."""
    numbered = _NUMBERED.fullmatch(title)
    return (title, *numbered.groups()) if numbered else (title, title)


def _words(title: str) -> str:
    """` hw 5 ` for `HW05` and `Homework #5`. Spaces at the ends keep it from matching ` hw 50 `."""
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", title.casefold().replace("homework", "hw"))
    return f" {' '.join(word.lstrip('0') or '0' for word in words)} "
