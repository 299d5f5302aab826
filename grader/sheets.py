"""Reads a roster or a gradebook, as spreadsheets and course systems save them."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from grader.errors import GraderError

MAX_BYTES = 20 * 2**20
_MOST_ROWS, _MOST_CELLS = 50_000, 10_000_000  # blank rows do not count
_HEADER_ROWS = 30  # how far down the header may be
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Sheet(NamedTuple):
    """Cells are as written. Blank rows are gone, and every row is as long as the header.

    `above` holds the title rows, and `lines` the line of the file on which each row starts.
    """

    header: list[str]
    rows: list[list[str]]
    above: list[list[str]]
    delimiter: str
    lines: list[int]

    def column(self, *titles: str) -> int | None:
        """The index of the first of `titles` that the header has."""
        keys = list(map(title_key, self.header))
        return next((keys.index(key) for key in map(title_key, titles) if key in keys), None)


def title_key(title: str) -> str:
    """What `Handed in`, `handed-in` and ` HANDED_IN` have in common."""
    return "".join(filter(str.isalnum, title.casefold()))


def read_sheet(path: Path, header_words: Iterable[str]) -> Sheet:
    """The header is the first row with the most of `header_words` among its cells."""
    words = list(header_words)
    keys = set(map(title_key, words))
    text = _read_text(path)
    delimiters = ",;\t"
    first = io.StringIO(text, newline="").readline().rstrip("\r\n")
    if (hint := first.strip('"')).lower().startswith("sep=") and len(hint) > 4:
        delimiters, text = hint[4], text[len(first) :]

    most, header_line, delimiter = 0, 0, delimiters[0]
    for candidate in delimiters:
        with suppress(GraderError):  # the quotes make sense under the right delimiter only
            for line, row in islice(_rows(path, text, candidate, strict=False), _HEADER_ROWS):
                found = len(keys.intersection(map(title_key, row)))
                if found > most:
                    most, header_line, delimiter = found, line, candidate
    if not most:
        raise GraderError(
            f"{path} has no header row. Expected a column titled one of: {', '.join(words[:8])}."
        )

    sheet = Sheet([], [], [], delimiter, [])
    for line, row in _rows(path, text, delimiter, strict=True):
        width = len(sheet.header)
        if line < header_line:
            sheet.above.append(row)
        elif line == header_line:
            sheet.header.extend(row)
        elif "".join(row[width:]).strip():
            raise GraderError(
                f"{path}, line {line}: {len(row)} cells under a header of {width}. "
                f"Put double quotes round a cell that holds {delimiter!r}."
            )
        elif len(sheet.rows) >= min(_MOST_ROWS, _MOST_CELLS // width):
            raise GraderError(
                f"{path} is over the limit of {_MOST_ROWS:,} rows or {_MOST_CELLS:,} cells."
            )
        else:
            sheet.rows.append(row[:width] + [""] * (width - len(row)))
            sheet.lines.append(line)
    return sheet


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise GraderError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    if data.startswith(_WORKBOOKS):
        raise GraderError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    # A list of names looks messy beside prose, so no reading is rejected for that.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    # Almost any bytes are valid Windows-1252, and almost none are valid Unicode by chance.
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise GraderError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV.")
    return str(match)


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    line = 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise GraderError(f"{path}, line {line}: check the double quotes ({error}).") from None
