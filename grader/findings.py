"""Findings, and the codes that name them. A code is declared beside the check that reports it."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from msgspec import Struct

Severity = Literal["error", "warning", "note"]


class Reproduction(Struct, frozen=True):
    """A command, and the files that it needs beside the program, by name."""

    command: str
    files: dict[str, str]


class Finding(Struct, frozen=True):
    """One thing observed. Any text here may quote a student, so reports must keep it as text.

    `file` is relative to the turn-in, `excerpt` is from the faulty line, and `details` are further
    lines of evidence, such as wrong rows or a compiler's output.
    """

    code: str
    severity: Severity
    message: str
    hint: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None
    details: tuple[str, ...] = ()
    reproduction: Reproduction | None = None


class Code:
    """A kind of finding. Its one text feeds `grade explain` and the docs; call it to report one.

    With `holds_mark`, a turn-in's mark is not final until a staff decision says so.
    """

    declared: ClassVar[dict[str, Code]] = {}

    def __init__(
        self, name: str, severity: Severity, meaning: str, hint: str, *, holds_mark: bool = False
    ) -> None:
        self.holds_mark = holds_mark
        self.name = name
        self.severity = severity
        self.meaning = meaning
        self.hint = hint
        Code.declared[name] = self

    def __call__(self, message: str, **fields: Any) -> Finding:
        return Finding(self.name, self.severity, message, self.hint, **fields)
