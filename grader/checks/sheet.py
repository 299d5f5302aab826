"""The checks of a Psych 209 answer sheet: each number is judged, and prose goes to a person."""

from decimal import Decimal
from functools import cached_property, partial

from grader.checks.verdict import Group, Verdict, blocked, failed, passed, review
from grader.findings import Code, Finding
from grader.psych209.figures import Figure
from grader.psych209.form import Entry, Line, Sheet, UnreadableSheet, read_sheet
from grader.psych209.marking import accepted, slip_of
from grader.psych209.questions import QUESTIONS, Number, Question, key_figures, numbers_of
from grader.psych209.typed import LONGEST, Typed, Unclear, agree, answer_in, numbers_in
from grader.turnin import TurnIn

LEAST_DIGITS = 2
_SHOWN_LINES, _SHOWN_CHARACTERS = 100, 10_000
_FILE_CHECK = "sheet.file"

NO_SHEET = Code(
    "no-sheet",
    "error",
    "The turn-in holds no answer sheet, or an empty one.",
    "Fill in the blank sheet that you were given, and hand it in.",
)
UNREADABLE_SHEET = Code(
    "unreadable-sheet",
    "warning",
    "The answers are not on the blank sheet, or it was not saved as plain text. Nothing is lost.",
    "Staff: mark it by hand against the key, or copy the answers on to a blank sheet.",
)
NO_ANSWER = Code(
    "no-answer",
    "error",
    "A number or an explanation on the answer sheet was left blank.",
    "Type each number after its = sign, and each explanation below its prompt.",
)
UNCLEAR_ANSWER = Code(
    "unclear-answer",
    "warning",
    "A line of the answer sheet does not state one number, so a person must read it.",
    "Staff: compare it with the key. Students: end each answer with = and one number.",
)
TOO_FEW_DIGITS = Code(
    "too-few-digits",
    "error",
    "A number on the answer sheet has one significant digit, which is too few to judge.",
    "Give at least two digits after any leading zeros: 0.0042, not 0.004.",
)
WRONG_NUMBER = Code(
    "wrong-number",
    "error",
    "A number on the answer sheet is wrong in the digits given, and matches no usual slip.",
    "Set the viewer to the question's epoch and pattern, and click the tiles for their values.",
)
_SLIPS = {
    code.name: code
    for code in (
        Code(
            "wrong-sign",
            "error",
            "A number on the answer sheet, or the derivative behind it, has the wrong sign.",
            "dE/dnet has the sign of (a - t), the opposite of the handbook's delta. A weight moves"
            " against its dE/dw.",
        ),
        Code(
            "missing-factor-2",
            "error",
            "A number on the answer sheet comes from a derivative of half the true size.",
            "E is (t - a) squared, so dE/da is -2(t - a).",
        ),
        Code(
            "wrong-pattern",
            "error",
            "A number on the answer sheet is that of another pattern.",
            "Choose the question's pattern in the viewer's menu.",
        ),
        Code(
            "wrong-epoch",
            "error",
            "A number on the answer sheet is that of another epoch.",
            "Move the viewer's epoch slider to the epoch that the sheet names.",
        ),
        Code(
            "wrong-quantity",
            "error",
            "A number on the answer sheet is that of the other unit, or of a related quantity.",
            "Click the tile: the bar at the bottom of the viewer names its quantity and its unit.",
        ),
    )
}
EXPLANATION = Code(
    "explanation",
    "note",
    "An explanation waits for a person. The key's figures are shown beside it.",
    "Staff: read it, and record the points in the decisions file.",
)


class Answers:
    """A turn-in's sheet. `verdict` says whether there is one that can be read."""

    def __init__(self, turnin: TurnIn, name: str) -> None:
        self.file = turnin.find(name)
        self.sheet = Sheet({}, {})
        self.others = [
            other for other in (*turnin.contents, *turnin.unusable) if other != self.file
        ]
        self.verdict = self._read(turnin.contents.get(self.file or "", b""), name)
        self._reported: dict[Figure, float] = {}

    def _read(self, data: bytes, name: str) -> Verdict:
        if data.strip():
            try:
                self.sheet = read_sheet(data)
            except UnreadableSheet as cause:
                return review(UNREADABLE_SHEET(str(cause), file=self.file))
            return passed()
        message = f"{name} is {'empty or unreadable' if self.file else 'missing'}."
        if self.others:
            return review(UNREADABLE_SHEET(f"{message} The answers may be in {self.others[0]}."))
        return failed(NO_SHEET(message))

    @cached_property
    def findings(self) -> dict[str, Finding | None]:
        """By label, what is wrong with each number. In sheet order, as one builds on another."""
        return {
            number.label: self._judge(question, number)
            for question in QUESTIONS
            for number in numbers_of(question)
        }

    def _judge(self, question: Question, number: Number) -> Finding | None:
        entries = self.sheet.entries.get(number.label, [])
        filled = [entry for entry in entries if entry.text]
        line = (filled or entries)[0].line if entries else None
        try:
            if not entries:
                raise Unclear("cannot be found, because its line was removed or reworded")
            typed = _one_answer(filled)
            if typed and (value := self._accepted(number, [typed])) is not None:
                self._reported[number.figure] = value
                return None
            nearby = (filled[0].line, *filled[0].below) if filled else self.sheet.prose[question.id]
            text = " ; ".join(other.text for other in nearby)[:LONGEST]
            if self._accepted(number, numbers_in(text)) is not None:
                raise Unclear("is blank or wrong, but a right number stands near it")
        except Unclear as cause:
            key = f"The key has {number.figure.value():.6g}."
            return self.report(UNCLEAR_ANSWER, f"{number.label}: the answer {cause}. {key}", line)
        code, what = _fault(number, typed)
        return self.report(code, f"{number.label}: {what}.", line)

    def _accepted(self, number: Number, typed: list[Typed]) -> float | None:
        precise = {each for each in typed if each.digits >= LEAST_DIGITS}
        return accepted(number, precise, self._reported) if precise else None

    def report(self, code: Code, message: str, line: Line | None) -> Finding:
        place = {"line": line.number, "excerpt": line.text[:200]} if line else {}
        return code(message, file=self.file, **place)


def _one_answer(filled: list[Entry]) -> Typed | None:
    answers = [answer_in(entry.text) for entry in filled]
    if not all(agree(answers[0], other) for other in answers):
        raise Unclear("is given more than once, with different numbers")
    return answers[0] if answers else None


def _fault(number: Number, typed: Typed | None) -> tuple[Code, str]:
    """Names the fault, and never the key's value: the student reads this."""
    if typed is None:
        return NO_ANSWER, "it is blank"
    if typed.digits < LEAST_DIGITS:
        return TOO_FEW_DIGITS, f"{typed.value:g} has fewer than two significant digits"
    if slip := slip_of(number, typed):
        return _SLIPS[slip.kind], f"{typed.value:.12g} matches {slip.what}"
    return WRONG_NUMBER, f"{typed.value:.12g} is not the right value, to {typed.digits} digits"


def _numbers(numbers: tuple[Number, ...], answers: Answers) -> Verdict:
    findings = [found for number in numbers if (found := answers.findings[number.label])]
    if any(finding.code == UNCLEAR_ANSWER.name for finding in findings):
        return review(*findings)
    if findings:
        return failed(*findings, credit=Decimal(len(numbers) - len(findings)) / len(numbers))
    return passed()


def _explanation(question: Question, answers: Answers) -> Verdict:
    entries = answers.sheet.entries.get(question.explanation_label)
    lines = answers.sheet.prose.get(question.id, [])
    if lines:
        message = f"{question.title}: the explanation is for a person to mark."
    elif answers.others:
        message = f"{question.title}: the explanation may be in {answers.others[0]}."
    elif not entries:
        message = f"{question.title}: the explanation's line was removed or reworded."
    else:
        message = f"{question.explanation_label}: it is blank."
        return failed(answers.report(NO_ANSWER, message, entries[0].line))
    details = (*_quoted(lines), *(f"key: {figure}" for figure in key_figures(question)))
    line = lines[0].number if lines else None
    return review(EXPLANATION(message, file=answers.file, line=line, details=details))


def _quoted(lines: list[Line]) -> list[str]:
    whole = "\n".join(line.text for line in lines)
    shown = whole[:_SHOWN_CHARACTERS].split("\n")[:_SHOWN_LINES] if lines else []
    cut = len("\n".join(shown)) < len(whole)
    return [f"> {text}" for text in shown] + ["The rest is in the sheet."] * cut


def _group(question: Question) -> Group[Answers]:
    group: Group[Answers] = Group()
    group |= {name: partial(_numbers, numbers) for name, numbers in question.numbers.items()}
    group["explanation"] = partial(_explanation, question)
    return group


# By the name of its `[points.*]` table.
GROUPS: dict[str, Group[Answers]] = {
    "sheet": Group(file=lambda answers: answers.verdict),
    **{question.id: _group(question) for question in QUESTIONS},
}


def sheet_verdicts(turnin: TurnIn, name: str) -> dict[str, Verdict]:
    answers = Answers(turnin, name)
    checks = {f"{id}.{key}": check for id, group in GROUPS.items() for key, check in group.items()}
    if answers.verdict.status == "pass":
        return {id: check(answers) for id, check in checks.items()}
    waiting = dict.fromkeys(checks, blocked(_FILE_CHECK, answers.verdict))
    return waiting | {_FILE_CHECK: answers.verdict}
