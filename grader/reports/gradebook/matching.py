"""Finds a student's row by their ids. A name can cast doubt on a match, and never makes one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from grader.reports.gradebook.book import Entry, Gradebook


class Unmatched(Exception):
    """Its message says why there is no one row."""


class Index:
    def __init__(self, gradebook: Gradebook) -> None:
        self._gradebook = gradebook
        self._exact = self._by(str.casefold)
        self._logins = self._by(lambda key: key.casefold().rpartition("@")[0])
        self._unpadded = self._by(lambda key: key.lstrip("0"))

    def row(self, ids: Sequence[str], name: str) -> int:
        """The one entry that has any of `ids`, or else has one before the @ of its address."""
        entries = self._gradebook.entries
        keys = [key.strip().casefold() for key in ids]
        rows = _find(self._exact, keys) or _find(self._logins, keys)
        if len(rows) > 1:
            raise Unmatched(f"fits more than one row: {_listed(entries[row] for row in rows)}")
        if not rows:
            # 00123 may be one student's SIS id and 123 another's Canvas id, so this is no match.
            near = _find(self._unpadded, [key.lstrip("0") for key in keys])
            hint = f"; but for leading zeros it fits {_listed(entries[row] for row in near)}"
            raise Unmatched("not in the gradebook" + hint * bool(near))
        if self._gradebook.system == "Moodle" and _someone_else(entries[rows[0]], keys, name):
            raise Unmatched(f"the worksheet gives this number to {entries[rows[0]].name}")
        return rows[0]

    def _by(self, form: Callable[[str], str]) -> dict[str, set[int]]:
        rows: dict[str, set[int]] = {}
        for row, entry in enumerate(self._gradebook.entries):
            for key in filter(None, map(form, entry.ids)):
                rows.setdefault(key, set()).add(row)
        return rows


def _find(index: dict[str, set[int]], keys: Iterable[str]) -> list[int]:
    return sorted({row for key in keys for row in index.get(key, ())})


def _listed(entries: Iterable[Entry]) -> str:
    return " and ".join(f"{entry.name} ({entry.ids[0]})" for entry in entries)


def _someone_else(entry: Entry, keys: Sequence[str], name: str) -> bool:
    """Moodle's download numbers teams as it does participants, so the two can collide."""
    if entry.ids[0] not in keys or not entry.name or not _words(name):
        return False
    # Under blind marking a turn-in is named as its identifier is: "Participant".
    return not _words(name) & _words(f"{entry.name} {entry.cells[0]}")


def _words(name: str) -> set[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return set(re.findall(r"[^\W\d_]+", "".join(letters).casefold()))
