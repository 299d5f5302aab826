"""PDPyFlow's CSV pattern files: a row is a name, an input vector and a target vector.

A vector has spaces within it (`p01, 0 1, 1,`) or bare commas (`p01, 0,1, 1`).
"""

import csv
import math
import os
import re
from typing import NamedTuple

import numpy as np

from reference.errors import FormatError, Problem
from reference.files import parse_patterns, read_bytes
from reference.network import Patterns
from reference.stream import decode

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_STARTS_AS_NUMBER = re.compile(r"\s*[-+\u2212]?\.?[0-9]")
_ROW = re.compile(r"""^[^,;\t\n]+[,;\t][ "']*[-+\u2212]?\.?[0-9]""", re.MULTILINE)
_SIZES = re.compile(r"[\s#%]*[0-9]+(?:[ \t,;]+[0-9]+){2}[ \t,;]*")
_LETTER = re.compile(r"[^\W\d_]")


class _Row(NamedTuple):
    name: str
    inputs: list[float]
    teacher: list[float]


def read_patterns(path: str | os.PathLike[str]) -> Patterns:
    """A pattern file in the CSE 150 handout's format or in either of PDPyFlow's."""
    data = read_bytes(path)
    try:
        return parse_patterns(data)
    except FormatError as error:
        text = decode(data)
        if error.problem.code == "not-text" or not _is_csv(text):
            raise
    return parse_csv(text)


def _is_csv(text: str) -> bool:
    """Whether the first row of cells has a name or a header, and no three sizes above it."""
    row = _ROW.search(text)
    if row is None:
        return False
    above = text[: row.start()].splitlines()
    return bool(_LETTER.search(text, 0, row.end())) and not any(map(_SIZES.fullmatch, above))


def parse_csv(text: str) -> Patterns:
    rows: list[_Row] = []
    for number, line in enumerate(text.replace("\u2212", "-").split("\n"), 1):
        try:
            cells = _cells(line)
            # Blank lines and comments are skipped anywhere; a title or header only at the top.
            if not cells or cells[0].lstrip().startswith("#"):
                continue
            if rows or any(map(_STARTS_AS_NUMBER.match, cells[1:])):
                rows.append(_row(cells, rows[0] if rows else None))
        except (ValueError, csv.Error) as error:
            raise FormatError(
                Problem("bad-pattern-row", str(error), number, 1, line[:100])
            ) from None
    if not rows:
        raise FormatError(Problem("empty-file", "The file holds no patterns."))
    names, inputs, teacher = zip(*rows, strict=True)
    return Patterns(np.array(inputs), np.array(teacher), names)


def _cells(line: str) -> list[str]:
    """The row's cells. A cell keeps its leading space, which is what marks a new vector."""
    delimiter = next((mark for mark in line if mark in ",;\t"), ",")
    cells = next(csv.reader([line], delimiter=delimiter), [])
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _row(cells: list[str], first: _Row | None) -> _Row:
    name, *vectors = cells
    if len(vectors) > 2:
        vectors = re.split(r",\s+", ",".join(vectors).strip())
        words = [vector.split(",") for vector in vectors]
    else:
        words = [vector.strip().strip('"').split() for vector in vectors]
    if len(words) != 2 or not all(words):
        raise ValueError(
            "The row does not show where its inputs end and its targets begin."
            " Write it as `p01, 0 1, 1` or as `p01, 0,1, 1`."
        )
    row = _Row(name.strip(), [*map(_number, words[0])], [*map(_number, words[1])])
    if first and (len(row.inputs), len(row.teacher)) != (len(first.inputs), len(first.teacher)):
        raise ValueError(
            f"The row has {len(row.inputs)} inputs and {len(row.teacher)} targets, and the first"
            f" has {len(first.inputs)} and {len(first.teacher)}."
        )
    return row


def _number(word: str) -> float:
    if not (_NUMBER.fullmatch(word.strip()) and math.isfinite(float(word))):
        raise ValueError(f"{word[:40]!r} is not a number.")
    return float(word)
