"""Reads numbers that are dressed in commas, brackets or labels, or says why a file has none.

Each way of undressing the text overwrites characters in place, so an offset in the result is
also an offset in the file. A reading is taken only if no other reading fits the header too.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, NoReturn

from reference.errors import FormatError, Problem
from reference.stream import (
    LARGEST_SIZE,
    CountError,
    Header,
    Shape,
    Stream,
    fitting,
    is_size,
    stream_of,
)

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# A sign right after a digit starts the next number, as it does for `fscanf`.
_WORD = re.compile(r"\S+?(?:(?<=[0-9])(?=[-+][0-9.])|(?!\S))")
_DIVERGED = re.compile(
    r"(?<![\w.])[-+]?(?:(?:nan|inf|infinity)\b|1\.#(?:ind|inf|qnan|snan)|\u221e)", re.IGNORECASE
)
_LETTER = r"[^\W\d_]"


class _Dress(NamedTuple):
    """Something that is not part of the format, and the character that overwrites it."""

    code: str
    what: str
    pattern: re.Pattern[str]
    filler: str

    def overwrite(self, found: re.Match[str]) -> str:
        return self.filler * len(found[0])


def _dress(code: str, what: str, pattern: str, filler: str = " ") -> _Dress:
    return _Dress(code, what, re.compile(pattern, re.MULTILINE), filler)


_COMMENT = _dress("text-in-file", "a comment", r"(?:(?<![0-9]\.)#|%|//).*")
_COMMENT_MARK = _dress("text-in-file", "a comment mark before numbers", r"^[#%](?=[ 0-9,]+$)")
_LABEL = _dress("text-in-file", "a label", rf"^[^\w\n]*{_LETTER}[^:=\n]*[:=]")
_TITLE = _dress("text-in-file", "a line of text", rf"^[^\w\n]*{_LETTER}.*")
_NAMES = _dress("text-in-file", "a label", rf"(?<![^\s,;]){_LETTER}[^\s,;:=]*(?: ?[:=])?")
_RULE = _dress("text-in-file", "a ruled line", r"^[ \t]*[-=*_]{3,}[ \t]*$")
_DECIMAL_COMMA = _dress("decimal-comma", "a decimal comma", r"(?<=[0-9]),(?=[0-9])", ".")
_SEPARATOR = _dress("separators", "a separator between numbers", r"[,;]+")
_ALWAYS = (
    _dress("unicode-minus", "a typographic minus sign", r"[\u2212\u2013]", "-"),
    _dress("separators", "an invisible character", r"[^\S \t\n\f\v]|[\u200b\ufeff\x1a]"),
    _dress(
        "brackets",
        "a bracket, quote or type name from printing a list",
        r"\b(?:np\.|numpy\.)?(?:float[0-9]{2}|int[0-9]{2}|array|matrix|tensor)\("
        r"|dtype=[\w.]+|[\[\](){}\"']+",
    ),
)
# Numbers in a line of text may be part of the text, or values that the text introduces.
_TEXT_READINGS = (
    (_COMMENT, _RULE, _LABEL, _TITLE),
    (_COMMENT, _RULE, _TITLE),
    (_COMMENT, _RULE, _NAMES),
    (_COMMENT_MARK, _COMMENT, _RULE, _LABEL, _TITLE),
)


class _Reading(NamedTuple):
    text: str
    removed: tuple[tuple[_Dress, int], ...] = ()  # Each with the offset where it first stood.

    def without(self, *dresses: _Dress) -> "_Reading":
        text, removed = self
        for dress in dresses:
            if first := dress.pattern.search(text):
                removed += ((dress, first.start()),)
                text = dress.pattern.sub(dress.overwrite, text)
        return _Reading(text, removed)

    def flaws(self, original: str) -> tuple[Problem, ...]:
        firsts = {
            dress.code: (dress, at) for dress, at in sorted(self.removed, key=lambda r: -r[1])
        }
        return tuple(
            Problem.at(original, at, dress.code, f"There is {dress.what}, where fscanf would stop.")
            for dress, at in sorted(firsts.values(), key=lambda removal: removal[1])
        )


def read_untidy(text: str, shape: Shape) -> Stream:
    base = _Reading(text).without(*_ALWAYS)
    if found := _DIVERGED.search(base.without(_COMMENT).text):
        message = f"{found[0]!r} is not a finite number: training diverged."
        raise FormatError(Problem.at(text, found.start(), "diverged", message))

    readings = list(_readings(base))
    fits: dict[tuple[Header, bytes], Stream] = {}
    for reading in readings:
        words = _WORD.findall(reading.text)
        if (stream := fitting(words, shape)) and all(map(_NUMBER.fullmatch, words)):
            numbers = (stream.header, stream.values.tobytes())
            fits.setdefault(numbers, stream._replace(flaws=reading.flaws(text)))
    if not fits:
        _refuse(text, readings[0], shape)
    stream, *others = fits.values()
    # `0,432171` in a file that is cut short must not become the two numbers 0 and 432171.
    split_fraction = any(dress is _DECIMAL_COMMA for dress, _ in readings[0].removed) and (
        all(flaw.code != "decimal-comma" for flaw in stream.flaws)
        and re.search(r"[0-9],[0-9]{4}", readings[0].text.replace(".", ","))
    )
    if others or split_fraction:
        doubt = "which numbers belong to the text" if others else "what the commas mean"
        message = f"The file can be read in two ways, depending on {doubt}. Neither is taken."
        raise FormatError(stream.flaws[0]._replace(code="ambiguous-file", message=message))
    return stream


def _readings(base: _Reading) -> Iterator[_Reading]:
    """Every distinct way to undress the text, the likeliest first."""
    seen = set()
    for dresses in _TEXT_READINGS:
        reading = base.without(*dresses)
        if reading.text in seen:
            continue
        seen.add(reading.text)
        if "," in reading.text and not re.search(r"\.|,[0-9]+,[0-9]", reading.text):
            yield reading.without(_DECIMAL_COMMA, _SEPARATOR)
        yield reading.without(_SEPARATOR)


def _refuse(text: str, reading: _Reading, shape: Shape) -> NoReturn:
    """Raise the first fault of the likeliest reading."""

    def problem(index: int, code: str, message: str) -> Problem:
        word = next(islice(_WORD.finditer(reading.text), index, None))
        return Problem.at(text, word.start(), code, message)

    def not_a_number(offset: int) -> FormatError:
        offset = len(text) - len(text[offset:].lstrip())
        offset -= text[offset - 1 : offset] == "["  # as Java prints an array
        word = text[offset : offset + 40].split()[0]
        return FormatError(Problem.at(text, offset, "not-a-number", f"{word!r} is not a number."))

    words = _WORD.findall(reading.text)
    first_word = len(reading.text) - len(reading.text.lstrip())
    # Text above the numbers is a title. Among them, in a file that does not fit, it is the fault.
    for line in _TITLE.pattern.finditer(_Reading(text).without(*_ALWAYS, _COMMENT, _LABEL).text):
        if line.start() > first_word or not words:
            raise not_a_number(line.start())
    for found in _WORD.finditer(reading.text):
        if not _NUMBER.fullmatch(found[0]):
            raise not_a_number(found.start())
        if not math.isfinite(float(found[0])):
            message = f"{found[0][:40]!r} is too large for a double: training diverged."
            raise FormatError(Problem.at(text, found.start(), "diverged", message))

    numbers = [float(word) for word in words[:3]]
    for index, size in enumerate(numbers):
        if not is_size(size):
            message = (
                f"The header is wrong: {words[index][:40]} is not a size."
                f" A size is a whole number from 1 to {LARGEST_SIZE:,}."
            )
            raise FormatError(problem(index, "bad-header", message))
    if len(numbers) < 3:
        message = f"The header needs three sizes, and the file holds {len(numbers)} numbers."
        raise FormatError(Problem.at(text, 0, "bad-header", message))

    header = (int(numbers[0]), int(numbers[1]), int(numbers[2]))
    wanted, present = shape.values(header), len(words) - 3
    message = (
        f"The header {' '.join(map(str, header))} asks for {wanted:,} numbers after it,"
        f" and there are {present:,}. {shape.suggest(header, present)}"
    )
    code = "too-few-numbers" if present < wanted else "too-many-numbers"
    stream = stream_of(header, words[3:])._replace(flaws=reading.flaws(text))
    raise CountError(problem(min(present + 2, wanted + 3), code, message), stream)
