"""What can be wrong with a file of numbers, and where."""

from typing import NamedTuple


class Problem(NamedTuple):
    """A fault in a file. `line` and `column` count from 1, and `excerpt` is from that line."""

    code: str
    message: str
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None

    @classmethod
    def at(cls, text: str, offset: int, code: str, message: str) -> "Problem":
        start = text.rfind("\n", 0, offset) + 1
        first = start if offset - start < 60 else offset - 30
        excerpt = ("..." if first > start else "") + text[first : first + 100].partition("\n")[0]
        return cls(code, message, text.count("\n", 0, offset) + 1, offset - start + 1, excerpt)

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.message


class FormatError(ValueError):
    """A pattern or weight file that cannot be read."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = problem.line
        self.column = problem.column
