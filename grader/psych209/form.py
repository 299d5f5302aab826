"""The sheet as a text file: the blank form, the key, and the reading of a filled-in one."""

import re
import textwrap
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from grader.psych209.questions import QUESTIONS, key_figures, numbers_of
from reference.stream import decode

LARGEST_SHEET = 2**20

_INSTRUCTIONS = """\
# Psych 209 homework 3: answer sheet
#
# The handout has the full questions. Save this file as plain text.
# Leave the words before each = and : as they are.
#
# Type each number after its = sign, with at least two significant digits
# (0.0042 has two, and 0.004 has one). You may show a calculation first,
# as in: 0.3 * 0.014 = 0.0042
#
# Write each explanation below its prompt, on as many lines as you like.
# Hidden 1 is the first hidden unit, and hidden 2 is the second.
"""
_WORD = re.compile(r"[^\W_]+")
_CALCULATES_ON = ("=", "+", "*", "\u2248")


class Line(NamedTuple):
    number: int
    text: str


class Entry(NamedTuple):
    """What was typed after one label. `line` is the label's own, and `below` are the others."""

    line: Line
    text: str
    below: list[Line]


class Sheet(NamedTuple):
    """`entries` has a list for each label that was found. `prose` is all else, by question."""

    entries: dict[str, list[Entry]]
    prose: dict[str, list[Line]]


class UnreadableSheet(ValueError):
    """The file is not the form. The message says what it is."""


def form(*, key: bool = False) -> str:
    """The blank form or, as the key, the form with every figure filled in."""
    lines = ["# THE KEY. For staff only." if key else _INSTRUCTIONS.rstrip()]
    for question in QUESTIONS:
        lines += ["", "", f"---------- {question.title} ----------"]
        lines += _comment(question.numbers_prompt)
        for number in numbers_of(question):
            lines.append(f"{number.label} = {f'{number.figure.value():.6g}' if key else ''}")
        lines += ["", f"{question.explanation_label}:", *_comment(question.explanation_prompt)]
        lines += key_figures(question) if key else [""]
    return "\n".join([*lines, ""])


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 76, initial_indent="# ", subsequent_indent="# ")


def _letters(text: str) -> str:
    """Lines are known by their letters and digits, whatever an editor did to the rest."""
    return "".join(_WORD.findall(text)).lower()


@cache
def _landmarks() -> tuple[dict[str, str], dict[str, tuple[str, str]], set[str]]:
    """Each heading's question, each label's question and spelling, and the form's comments."""
    headings = {_letters(question.title): question.id for question in QUESTIONS}
    labels = {
        _letters(label): (question.id, label)
        for question in QUESTIONS
        for label in (question.explanation_label, *(each.label for each in numbers_of(question)))
    }
    return headings, labels, {_letters(line) for line in form().split("\n") if line[:1] == "#"}


def read_sheet(data: bytes) -> Sheet:
    if len(data) > LARGEST_SHEET:
        raise UnreadableSheet(f"It is over the limit of {LARGEST_SHEET // 2**20} MB.")
    text = decode(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise UnreadableSheet("It is not plain text: it may be a Word, RTF or PDF document.")
    explanations = {question.explanation_label for question in QUESTIONS}
    entries: dict[str, list[Entry]] = defaultdict(list)
    prose: dict[str, list[Line]] = defaultdict(list)
    for question, label, (first, *below) in _blocks(text):
        if label:
            typed = _split(first.text)[1]
            if label in explanations:
                below.insert(0, first._replace(text=typed))
            else:
                typed, below = _continued(typed, below)
            entries[label].append(Entry(first, typed, below))
        prose[question] += (line for line in below if _letters(line.text))
    if not entries:
        raise UnreadableSheet("It has none of the lines of the blank form.")
    return Sheet(dict(entries), dict(prose))


def _split(line: str) -> tuple[str, str]:
    label, *typed = re.split("[=:\u2248\uff1d\uff1a]", line, maxsplit=1)
    return _letters(label), "".join(typed).strip(" _")


def _blocks(text: str) -> list[tuple[str, str, list[Line]]]:
    """Each heading or label, as its question, its label if any, and its lines up to the next."""
    headings, labels, comments = _landmarks()
    blocks: list[tuple[str, str, list[Line]]] = []
    for number, raw in enumerate(text.replace("\u2028", "\n").split("\n"), 1):
        line, letters = Line(number, raw.strip()), _letters(raw)
        if letters in headings:
            blocks.append((headings[letters], "", [line]))
        elif found := labels.get(_split(raw)[0]):
            blocks.append((*found, [line]))
        elif blocks and letters not in comments:
            blocks[-1][2].append(line)
    return blocks


def _continued(typed: str, below: list[Line]) -> tuple[str, list[Line]]:
    """An answer with the lines that carry it on, and the lines that are left."""
    parts = [typed]
    for line in below:
        unfinished = not parts[-1] or parts[-1].endswith(_CALCULATES_ON)
        starts_as_number = re.match(r"\W*[0-9]", line.text)
        if not (line.text.startswith(_CALCULATES_ON) or (unfinished and starts_as_number)):
            break
        parts.append(line.text)
    return " ".join(parts).strip(), below[len(parts) - 1 :]
