"""Which values are right for a number, and which slip a wrong one comes from."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain, product
from math import isclose
from typing import NamedTuple

from grader.psych209 import figures as f
from grader.psych209.figures import P00, P11, PATTERNS, Figure
from grader.psych209.questions import Number, Working
from grader.psych209.typed import Typed

# The student's own right answers so far, which later ones may be calculated from.
Reported = Mapping[Figure, float]

_EXACT, _CLICKED, _ON_TILE = 17, 6, 4
_GRADIENT_SLIPS = 4  # the first of `_slips`
_DIGITS = (_EXACT, _CLICKED, _ON_TILE, 3, 2)
# The handout's worked example gives p00's values for these, and says that they are p11's.
_MISQUOTED = {Figure(name, 0, P11) for name in (f.OUTPUT, f.OUTPUT_DE_DA, f.OUTPUT_DE_DNET)}


class Slip(NamedTuple):
    """`kind` is a finding's code, and `what` completes "It matches ..."."""

    kind: str
    what: str


def accepted(number: Number, answers: Collection[Typed], reported: Reported) -> float | None:
    """A right answer's value, as later calculations would use it, or None if all are wrong."""
    # The handout's summed gradient is minus the sum of dE/dw. Its words and the viewer's are plus.
    signs = (1, -1) if number.figure.quantity == f.SUMMED else (1,)
    for value in _right_values(number, reported):
        for typed, sign in product(answers, signs):
            if typed.states(sign * value):
                return sign * typed.value
    return None


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _right_values(number: Number, reported: Reported) -> Iterator[float]:
    for misquoted in False, True:
        value = _value(number.figure, misquoted)
        yield from (value, _rounded(value, _ON_TILE))
        for working in number.workings:
            yield from _results(working, reported, misquoted)


def _value(figure: Figure, misquoted: bool) -> float:
    return (figure._replace(pattern=P00) if misquoted and figure in _MISQUOTED else figure).value()


def _results(working: Working, reported: Reported, misquoted: bool) -> Iterator[float]:
    """The result for each way to round: each operand alike in every term, and then the terms."""
    choices = []
    for operand in zip(*working.terms, strict=True):
        values = [_value(figure, misquoted) for figure in operand]
        own = tuple(map(reported.get, operand, values))
        choices.append({own, *(tuple(_rounded(v, digits) for v in values) for digits in _DIGITS)})
    for operands in product(*choices):
        terms = list(map(working.formula, *operands))
        for digits in _DIGITS if len(terms) > 1 else (_EXACT,):
            yield sum(_rounded(term, digits) for term in terms)


def slip_of(number: Number, typed: Typed) -> Slip | None:
    """The likeliest slip that gives this answer."""
    slips = list(_slips(number.figure))
    exact = (slip for slip, value in slips if typed.states(value))
    # A calculation from the tiles' four digits strays in its last ones.
    worked = (
        s for s, value in slips[:_GRADIENT_SLIPS] if isclose(typed.value, value, rel_tol=2e-3)
    )
    is_near = isclose(typed.value, number.figure.value(), rel_tol=2e-3)
    return next(chain(exact, () if is_near or not number.workings else worked), None)


def _slips(figure: Figure) -> Iterator[tuple[Slip, float]]:
    yield Slip("wrong-sign", "what comes of giving the derivative the other sign"), figure.value(-1)
    yield Slip("missing-factor-2", "what comes of leaving the 2 out of dE/da"), figure.value(0.5)
    both = "what comes of using (t - a) for dE/da, with the other sign and no 2"
    yield Slip("missing-factor-2", both), figure.value(-0.5)
    yield Slip("wrong-sign", "the right size, with the wrong sign"), -figure.value()

    patterns, units = f.quantities(figure.epoch)[figure.quantity].shape
    for pattern in range(patterns):
        slip = Slip("wrong-pattern", f"the value for {PATTERNS[pattern]}")
        yield slip, figure._replace(pattern=pattern).value()
    for unit in range(units):
        slip = Slip("wrong-quantity", f"the value for hidden {unit + 1}")
        yield slip, figure._replace(unit=unit).value()
    for epoch in sorted(f.run().history(), key=lambda epoch: abs(epoch - figure.epoch)):
        slip = Slip("wrong-epoch", f"the value at epoch {epoch}, not {figure.epoch}")
        yield slip, figure._replace(epoch=epoch).value()
    if other := _CONFUSED_WITH.get(figure.quantity):
        quantity, what = other
        yield Slip("wrong-quantity", what), figure._replace(quantity=quantity).value()


_CONFUSED_WITH = {
    f.HIDDEN_DE_DNET: (f.HIDDEN_DE_DA, "dE/da, which lacks the factor a(1 - a)"),
    f.OUTPUT_DE_DNET: (f.OUTPUT_DE_DA, "dE/da, which lacks the factor a(1 - a)"),
    f.NEW_WEIGHT: (f.WEIGHT, "the weight before the step"),
}
