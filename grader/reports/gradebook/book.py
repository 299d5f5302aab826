"""A gradebook cut down to what may be uploaded, whichever system it came from."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from grader.results import figure


class Entry(NamedTuple):
    """A student's row. `ids` opens with the system's own. `closed` says why it takes no mark."""

    ids: list[str]
    name: str
    cells: list[str]
    closed: str | None


class Gradebook(NamedTuple):
    """`heading` holds the rows above the students, and `column` is the index of the mark.

    With `scale`, marks are converted to this maximum from another.
    """

    system: Literal["Canvas", "Moodle"]
    heading: list[list[str]]
    entries: list[Entry]
    column: int
    maximum: Decimal | None
    scale: bool = False

    @property
    def title(self) -> str:
        return self.heading[0][self.column]

    def misfit(self, max_score: Decimal) -> str | None:
        """Why marks out of `max_score` cannot go in, if they cannot."""
        convertible = self.maximum and max_score
        if self.maximum in (None, max_score) or (self.scale and convertible):
            return None
        return (
            f"{self.title} is out of {figure(self.maximum or Decimal(0))} in {self.system}, and the"
            f" marks are out of {figure(max_score)}. Make the two agree"
            + (", or give --scale to convert the marks" if convertible else "")
        )


def number(cell: str) -> Decimal | None:
    """As Canvas reads one: the last point or comma is the decimal mark."""
    cell = "".join(cell.split())
    if not re.fullmatch(r"-?[0-9]+([.,][0-9]+)*", cell):
        return None
    return Decimal(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", "."))
