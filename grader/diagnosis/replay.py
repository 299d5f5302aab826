"""Replay: an exact check of a program's arithmetic, although it shuffles with its own generator.

From each candidate state, the next epoch is run in every order at once. The candidates whose error
is the one that was printed survive.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from grader.diagnosis.mistakes import Check, Program
from grader.diagnosis.probe import Observation
from grader.diagnosis.readings import AS_WRITTEN, Reading
from reference.activations import SIGMOID
from reference.backprop import Run
from reference.network import Array, Indices, Network, Patterns

_MOST_RUNS = 6000  # in one epoch; the nearest candidates are kept


class Hypothesis(NamedTuple):
    """What a program might be doing. A rate that is set is used whatever the options say."""

    reading: Reading = AS_WRITTEN
    mistakes: tuple[type[Program], ...] = ()
    eta: float | None = None
    alpha: float | None = None

    def plus(self, *mistakes: type[Program]) -> Hypothesis:
        return self._replace(mistakes=self.mistakes + mistakes)

    def failing(self, check: Check) -> list[type[Program]]:
        return [mistake for mistake in self.mistakes if mistake.check == check]

    def without(self, check: Check) -> Hypothesis:
        return self._replace(mistakes=tuple(m for m in self.mistakes if m.check != check))

    @property
    def is_wild(self) -> bool:
        return self.reading.activation is not SIGMOID or any(m.is_wild for m in self.mistakes)

    def program(self, eta: float | Array, alpha: float | Array) -> Program:
        if self.mistakes not in _COMBINED:
            _COMBINED[self.mistakes] = type("Hypothesis", (*self.mistakes, Program), {})
        return _COMBINED[self.mistakes](eta, alpha, self.reading.activation)


_COMBINED: dict[tuple[type[Program], ...], type[Program]] = {}


class Divergence(NamedTuple):
    """The first epoch that no order explains, and the errors that were possible in it."""

    epoch: int
    low: float
    high: float
    nearest: float


class Match(NamedTuple):
    """How far a hypothesis explains a run. After `capped`, a mismatch proves nothing.

    If the weights match, `orders` are those that were used in the printed epochs.
    """

    divergence: Divergence | None
    weights: bool = False
    capped: bool = False
    orders: tuple[tuple[int, ...], ...] = ()

    @property
    def trace(self) -> bool:
        return self.divergence is None


class Replay:
    """Tries hypotheses on one run. `rates` are those of a run that was given none."""

    def __init__(self, seen: Observation, rates: tuple[float, float] | None = None) -> None:
        self.seen = seen
        eta, alpha = rates or (seen.probe.eta, seen.probe.alpha)
        assert eta is not None
        assert alpha is not None
        self._rates = eta, alpha
        self._first_epochs: dict[Hypothesis, tuple[Run, Array]] = {}
        self._starts: dict[Reading, tuple[Network, Patterns]] = {}

    def program(self, hypothesis: Hypothesis) -> Program:
        eta = self._rates[0] if hypothesis.eta is None else hypothesis.eta
        alpha = self._rates[1] if hypothesis.alpha is None else hypothesis.alpha
        return hypothesis.program(eta, alpha)

    def start(self, reading: Reading, runs: int = 1) -> tuple[Run, Patterns]:
        if reading not in self._starts:
            probe = self.seen.probe
            assert probe.start
            self._starts[reading] = (
                reading.network(probe.start),
                reading.training_set(probe.patterns),
            )
        network, patterns = self._starts[reading]
        return Run(Network(network.sizes, np.tile(network.values, (runs, 1)))), patterns

    def follow(self, hypothesis: Hypothesis) -> Match:
        """Follow the printed trace, then compare the survivors with the saved weights."""
        program, seen = self.program(hypothesis), self.seen
        run, tss = self._first_epoch(hypothesis)
        patterns = self._starts[hypothesis.reading][1]
        orders, capped = program.orders(len(patterns)), False
        ancestry: list[Indices] = []  # by epoch, where each survivor stood among the branches
        for epoch in range(len(seen.trace)):
            if epoch:
                run, tss = _every_order(program, run, patterns)
            possible = program.rmse(tss, patterns)
            misses = seen.trace_misses(possible, epoch)
            kept = (misses <= 1).nonzero()[0]
            if not len(kept):
                nearest = possible[misses.argmin()]
                return Match(
                    Divergence(epoch + 1, possible.min(), possible.max(), nearest), False, capped
                )
            most = _MOST_RUNS // len(orders)
            if len(kept) > most and epoch + 1 < len(seen.trace):
                kept, capped = kept[misses[kept].argsort()[:most]], True
            run = _select(run, kept)
            ancestry.append(kept)
        misses = self._saved_misses(hypothesis, run)
        if misses.min() > 1 and len(seen.trace) == seen.probe.epochs - 1 and len(misses) <= most:
            unprinted = _every_order(program, run, patterns)[0]
            misses = self._saved_misses(hypothesis, unprinted).reshape(len(misses), -1).min(axis=1)
        survivor, used = int(misses.argmin()), []
        for kept in reversed(ancestry):
            survivor, order = divmod(int(kept[survivor]), len(orders))
            used.append(tuple(orders[order].tolist()))
        return Match(None, bool(misses.min() <= 1), capped, tuple(reversed(used)))

    def nearest(self, hypothesis: Hypothesis) -> tuple[float, Network]:
        """Of all the ends of a short run, the nearest to the saved weights. 1 or less matches."""
        program, run = self.program(hypothesis), self._first_epoch(hypothesis)[0]
        for _ in range(self.seen.probe.epochs - 1):
            run = _every_order(program, run, self._starts[hypothesis.reading][1])[0]
        misses = self._saved_misses(hypothesis, run)
        return float(misses.min()), Network(run.network.sizes, run.network.values[misses.argmin()])

    def fixed_order(self, hypothesis: Hypothesis, *, by_weights: bool) -> list[int] | None:
        """The order that explains the run if it is used in every epoch, where there is one."""
        program, seen = self.program(hypothesis), self.seen
        orders = program.orders(len(seen.probe.patterns))
        run, patterns = self.start(hypothesis.reading, len(orders))
        misses = np.full(len(orders), np.inf if by_weights else 0.0)
        for epoch in range(seen.probe.epochs if by_weights else len(seen.trace)):
            possible = program.rmse(program.epoch(run, patterns, orders), patterns)
            if not by_weights:
                misses = np.maximum(misses, seen.trace_misses(possible, epoch))
            elif epoch + 1 in (len(seen.trace), seen.probe.epochs) and epoch > 3:
                misses = np.minimum(misses, self._saved_misses(hypothesis, run))
        order: list[int] = orders[misses.argmin()].tolist()
        return order if misses.min() <= 1 else None

    def _first_epoch(self, hypothesis: Hypothesis) -> tuple[Run, Array]:
        """Most hypotheses end here, and those that differ only in a formula share the work."""
        steps = tuple(mistake for mistake in hypothesis.mistakes if not mistake.is_formula())
        key = hypothesis._replace(mistakes=steps)
        if key not in self._first_epochs:
            self._first_epochs[key] = _every_order(self.program(key), *self.start(key.reading))
        return self._first_epochs[key]

    def _saved_misses(self, hypothesis: Hypothesis, run: Run) -> Array:
        if not self.seen.saved:
            return np.full(len(run.step), np.inf)
        compared = self.program(hypothesis).compared
        saved = compared(hypothesis.reading.network(self.seen.saved))
        misses: Array = self.seen.misses(compared(run.network), saved).max(axis=-1)
        return misses


def _select(run: Run, index: Indices) -> Run:
    return Run(Network(run.network.sizes, run.network.values[index]), run.step[index])


def _every_order(program: Program, run: Run, patterns: Patterns) -> tuple[Run, Array]:
    orders, states = program.orders(len(patterns)), len(run.step)
    branches = _select(run, np.arange(states).repeat(len(orders)))
    return branches, program.epoch(branches, patterns, np.tile(orders, (states, 1)))
