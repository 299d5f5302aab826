"""Finds the number in an answer as a person types it, or says why there is no single one."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

LONGEST = 2_000

_SUPERSCRIPT = re.compile("[\u207b\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+")
_SYMBOLS = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-")
    | dict.fromkeys("\u00d7\u00b7\u22c5\u2219\u2217", "*")
    | dict.fromkeys("\u200b\ufeff", "")
    | {"\u2248": "=", "\u00f7": "/"}
)
_MINUS_WORD = re.compile(r"\b(?:minus|negative) (?=[.,]?[0-9])")
_POWER_OF_TEN = re.compile(r"(?<=[0-9]) ?[x*] ?10 ?(?:\^|\*\*|(?=-)) ?[({]?([-+]?[0-9]+)[)}]?")
_NUMBER = re.compile(
    r"(?:[-+] ?)?(?<![\w.,])(?:[0-9]+(?:[.,][0-9]+)?|[.,][0-9]+)"
    r"(?:e[-+]?[0-9]{1,2})?(?!\w|[.,][0-9])"
)
_REMARK = re.compile(r"(?:#|//).*|(?<=[0-9.]) \([^()]{3,}\)[ .]*$")
_SIGN_IN_WORDS = re.compile(r"(?:^|= ?)[0-9.,]+[ (]+(?:but )?(?:negative|minus)\W*$")
_OPERATOR = r"[*/^%<>\u00b1]|\b(?:x|times|plus|over|squared|half|twice)\b"
_BEFORE = re.compile(rf"(?:{_OPERATOR}|[-+)]|(?<![a-z0-9])[0-9]+|\w\()[ (]*$")
_AFTER = re.compile(rf"[ )]*(?:{_OPERATOR}|[-+] ?(?:[0-9.(]|$)|\.? ?[0-9]|e ?[-+]|\( ?-?[0-9.])")


class Unclear(ValueError):
    """The text does not state one number. The message completes "The answer ..."."""


class Typed(NamedTuple):
    """A number as written. `unit` is the worth of its last digit."""

    value: float
    unit: float
    digits: int

    def states(self, truth: float) -> bool:
        """Whether this is `truth`, rounded or cut off at the last digit given."""
        # PDPyFlow works in single precision, so its sixth digit can differ from ours.
        slack = min(2e-6, 1e-4 * abs(truth))
        short_by = abs(truth) - abs(self.value)
        rounded = abs(short_by) <= self.unit / 2 + slack
        cut_off = 0 <= round(short_by / self.unit, 6) < 1 if self.unit else False
        return self.value * truth > 0 and (rounded or cut_off)


def _typed(found: re.Match[str]) -> Typed:
    number = Decimal(found[0].replace(",", ".").replace(" ", ""))
    _, digits, exponent = number.as_tuple()
    return Typed(float(number), float(f"1e{exponent}"), len(digits))


def _plain(text: str) -> str:
    # Left to NFKC, a raised 2 would become one more digit.
    text = _SUPERSCRIPT.sub(lambda raised: "^" + raised[0], text)
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower().split())
    return _POWER_OF_TEN.sub(r"e\1", _MINUS_WORD.sub("-", text))


def numbers_in(text: str) -> list[Typed]:
    return [_typed(found) for found in _NUMBER.finditer(_plain(text))]


def answer_in(text: str) -> Typed:
    """The one number that is stated, or the result of a calculation that ends in `= value`."""
    if len(text) > LONGEST:
        raise Unclear(f"is over {LONGEST:,} characters long")
    text = _plain(text)
    if _SIGN_IN_WORDS.search(text):
        raise Unclear("has no minus sign, but is called negative")
    sides = re.split(r"=>?|->|\u2192", _REMARK.sub("", text))
    first, last = _stated(sides[0]), _stated(sides[-1])
    if isinstance(first, Typed) and isinstance(last, Typed) and not agree(first, last):
        raise Unclear("starts with one number and ends with another")
    if isinstance(last, Typed):
        return last
    if isinstance(first, Typed):
        return first
    raise Unclear(last)


def agree(one: Typed, other: Typed) -> bool:
    return one == other or one.states(other.value) or other.states(one.value)


def _stated(side: str) -> Typed | str:
    """The number on one side of an equals sign, or else why there is none."""
    side = side.strip(" *_`")
    numbers = list(_NUMBER.finditer(side))
    # A whole number beside a fraction is part of a remark, as in "0.61 at epoch 0".
    numbers = [found for found in numbers if re.search("[.,e]", found[0])] or numbers
    if not numbers:
        return "holds no number that can be read"
    before, after = side[: numbers[0].start()], side[numbers[0].end() :]
    if before.rstrip().endswith("\ufffd"):
        return "has a sign that cannot be read, because the sheet was not saved as UTF-8"
    if _BEFORE.search(before) or _AFTER.match(after):
        return "is a calculation, a range or a percentage, and does not end in = and a number"
    return _typed(numbers[0]) if len(numbers) == 1 else "holds more than one number"
