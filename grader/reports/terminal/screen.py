"""Styled lines for a rich console. Text is never parsed as markup, and always made printable."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from grader.findings import Finding
from grader.reports.text import defuse, place, printable

BOLD, DIM = Style(bold=True), Style(dim=True)
COLOURS = {
    "pass": Style(color="green"),
    "fail": Style(color="red", bold=True),
    "error": Style(color="red", bold=True),
    "skip": DIM,
    "note": DIM,
    "review": Style(color="yellow"),
    "warning": Style(color="yellow"),
}
_INDENT = " " * 6
_WIDEST_PROSE = 110

Cell = str | tuple[str, Style | None]


class Screen:
    """Gathers a report, to print it at once."""

    def __init__(self, stream: TextIO) -> None:
        self._console = Console(file=stream)
        self.width = max(self._console.width, 40)
        self._segments: list[Segment] = []

    def line(self, *cells: Cell) -> None:
        """One line, as it is. Its cells must be printable already."""
        for index, cell in enumerate(cells):
            text, style = (cell, None) if isinstance(cell, str) else cell
            self._segments.append(Segment(text if index else defuse(text), style))
        self._segments.append(Segment.line())

    def prose(
        self, text: str, style: Style | None = None, indent: str = "", hang: str = ""
    ) -> None:
        text, width = printable(text), min(self.width, _WIDEST_PROSE)
        lines = [indent + text]
        if len(lines[0]) > width:
            indents = {"initial_indent": indent, "subsequent_indent": hang or indent}
            lines = wrap(text, width, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
        for line in lines:
            self.line((line, style))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[Cell]], right: str = "") -> None:
        """Columns of printable cells; `right` has an `r` for each that is aligned right.

        The last column is cut to fit. rich's own Table takes a second for a thousand rows.
        """
        cells = [[(title, BOLD) for title in header]] + [
            [(cell, None) if isinstance(cell, str) else cell for cell in row] for row in rows
        ]
        widths = [max(cell_len(row[i][0]) for row in cells) for i in range(len(header))]
        sides = right.ljust(len(header))
        room = max(self.width - sum(widths[:-1]) - 2 * len(widths[:-1]), 12)
        rule = ("─" * min(self.width, sum(widths) + 2 * len(widths[:-1])), DIM)
        for row in cells:
            used = max(index for index, (text, _) in enumerate(row) if text) + 1
            padded = []
            for (text, style), width, side in zip(row[:used], widths, sides, strict=False):
                gap = " " * (width - cell_len(text))
                padded.append((f"{gap}{text}  " if side == "r" else f"{text}{gap}  ", style))
            last, style = padded.pop()
            last = last.rstrip() if used < len(row) else shortened(last.rstrip(), room)
            self.line(*padded, (last, style))
            if row is cells[0]:
                self.line(rule)

    def finding(self, finding: Finding, label: str, subject: str) -> None:
        """A heading, then what was seen, the offending line and the hint."""
        title = printable("  ".join(filter(None, (subject, finding.code))))
        self.line((f"{label.upper():<5} ", COLOURS[label]), (title, BOLD))
        where = place(finding)
        self.prose(f"{where}: {finding.message}" if where else finding.message, None, _INDENT)
        if finding.excerpt is not None:
            quoted = printable(f"{finding.line} | {finding.excerpt}")
            self.line(_INDENT + shortened(quoted, self.width - len(_INDENT)))
        for detail in finding.details:
            self.prose(detail, None, _INDENT, _INDENT + "  ")
        if finding.hint:
            self.prose(f"hint: {finding.hint}", DIM, _INDENT)

    def show(self) -> None:
        self._console.print(Segments(self._segments), crop=False)


def shortened(text: str, width: int) -> str:
    """A list is cut between its items, so that what is left can be copied."""
    if cell_len(text) <= width:
        return text
    cut = set_cell_size(text, width - 1)
    return (cut[: cut.rfind(", ") + 2] if ", " in cut else cut) + "…"
