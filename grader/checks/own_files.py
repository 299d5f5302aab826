"""Recognises the grader's own reference and sample files in a turn-in."""

from functools import cache
from pathlib import Path

import reference
from grader.assignment import FIXTURES
from grader.findings import Code
from grader.turnin import TurnIn, digest

# The wheel holds no sample, only this list of their marks.
SAMPLE_MARKS = FIXTURES / "samples.txt"
# Anything shorter, such as a small network or a Makefile, two honest people could both write.
SHORTEST = 400

OWN_FILE = Code(
    "grader-file",
    "warning",
    "The turn-in contains a file of the grader's own reference or samples, apart from white space.",
    "Staff: decide what is the student's own work, and record the points in the decisions file.",
)


def mark_of(data: bytes) -> str:
    return digest([data.removeprefix(b"\xef\xbb\xbf").translate(None, b" \t\r\n")])


@cache
def _owners() -> dict[str, str | None]:
    """By mark, the sample student whose file it is, or None for the reference's."""
    words = SAMPLE_MARKS.read_text(encoding="ascii").split()
    sources = Path(reference.__file__).parent.rglob("*.py")
    return {
        **dict(zip(words[::2], words[1::2], strict=True)),
        **{mark_of(path.read_bytes()): None for path in sources},
    }


def is_own_file(turnin: TurnIn, name: str) -> bool:
    data = turnin.contents[name]
    return len(data) >= SHORTEST and _owners().get(mark_of(data), turnin.id) != turnin.id
