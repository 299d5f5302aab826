"""What can still be shown of a program whose learning no hypothesis explains.

Each experiment here has an answer that holds for any learning rule, so a student with a mistake
that we cannot name keeps the points for the parts that are right. A doubt proves nothing.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from grader.diagnosis.mistakes import MISTAKES, Program
from grader.diagnosis.probe import Observation, Probe
from grader.diagnosis.replay import Hypothesis
from reference.files import format_patterns, parse_patterns
from reference.network import Patterns

_STILL = 1e-9  # Not 0, which some programs take for "no value given".
_FORMULAS = (
    Hypothesis(),
    *(Hypothesis().plus(mistake) for mistake in MISTAKES if mistake.is_formula()),
)
# So small that the twins' order hardly matters, yet the RMSE's denominator is not 0.
_TWINS_DIFFER = 0.001
# Of the change that one epoch of the twins makes to their error, a program that measures before
# each update prints at most a third, and one that measures afterwards at least a half.
_BEFORE_UPDATE = 0.4
# Of the difference that halving eta, or moving alpha by 0.5, makes to the weights.
_SAME_RATES = 0.03
_CONFLICT_EPOCHS = 160


class Contrasts:
    """`rates` are the defaults that the assignment asks for."""

    def __init__(
        self, run: Callable[[Probe], Observation], probe: Probe, rates: tuple[float, float]
    ) -> None:
        assert probe.start
        self._run = run
        self._probe = probe
        self._start = probe.start
        self._rates = rates

    @cached_property
    def still(self) -> Observation:
        """A run in which no weight moves, so that every epoch prints the start's error."""
        return self._run(self._probe._replace(eta=_STILL, alpha=_STILL))

    @cached_property
    def printing(self) -> Hypothesis | None:
        """The formula of the printed error, if that is measured before each update."""
        seen, patterns = self.still, self._probe.patterns
        if len(seen.trace) != seen.probe.epochs or not seen.trace_is_fine:
            return None
        tss = Program().errors(self._start, patterns).sum()
        for formula in _FORMULAS:
            error = formula.program(0, 0).rmse(tss, patterns)
            if all(seen.trace_misses(error, epoch) <= 1 for epoch in range(len(seen.trace))):
                return formula if self._measures_before_update(formula) else None
        return None

    def keeps_defaults(self) -> bool:
        """Whether both options have an effect, and leaving them out equals giving the defaults."""
        eta, alpha = self._rates
        given = self._on_twins(eta, alpha)
        if not given.saved:
            return False
        others = (self._on_twins(None, None), self._on_twins(eta / 2, alpha), self._other_alpha)
        omitted, *changed = (
            np.abs(seen.saved.values - given.saved.values).max() if seen.saved else np.nan
            for seen in others
        )
        least, most = np.min(changed), np.max(changed)
        return bool(least > _SAME_RATES * most and omitted + given.saved_unit < _SAME_RATES * least)

    def shuffles(self) -> bool:
        """Whether each epoch presents every pattern once, in an order that keeps changing.

        When the patterns contradict each other, a fixed order lets the error settle, and fresh
        orders keep it jumping up and down.
        """
        if not self.printing:  # Its constant error is what shows that no pattern is left out.
            return False
        patterns = self._probe.patterns
        conflict = Patterns(patterns.inputs[[0] * len(patterns)], patterns.teacher)
        seen = self._run(
            Probe(conflict, self._probe.hidden, _CONFLICT_EPOCHS, 0.1, 0.5, self._start)
        )
        # An order that rotates, or takes turns with another, is the same in every fourth epoch.
        trace = np.array(seen.trace[32::4])
        steps = np.diff(trace)
        signs = np.sign(steps[np.abs(steps) > 1e-4 * trace[1:]])
        # Fresh orders turn about 20 times.
        return bool(np.count_nonzero(np.diff(signs)) >= 8)

    def _measures_before_update(self, formula: Hypothesis) -> bool:
        seen = self._other_alpha
        if not seen.saved or not seen.trace:
            return False
        program, twins = formula.program(0, 0), self._twins
        before, after = (
            program.rmse(program.errors(network, twins).sum(), twins)
            for network in (self._start, seen.saved)
        )
        miss = abs(seen.trace[0] - before) + seen.trace_units[0]
        return bool(miss < _BEFORE_UPDATE * abs(after - before))

    @cached_property
    def _other_alpha(self) -> Observation:
        eta, alpha = self._rates
        return self._on_twins(eta, round((alpha + 0.5) % 1, 6))

    def _on_twins(self, eta: float | None, alpha: float | None) -> Observation:
        return self._run(self._probe._replace(patterns=self._twins, epochs=1, eta=eta, alpha=alpha))

    @cached_property
    def _twins(self) -> Patterns:
        """The pattern with most to learn, and a near copy of it."""
        patterns = self._probe.patterns
        rows = [Program().errors(self._start, patterns).sum(axis=-1).argmax()] * 2
        twins = Patterns(patterns.inputs[rows], patterns.teacher[rows] + [[0], [_TWINS_DIFFER]])
        return parse_patterns(format_patterns(twins).encode())
