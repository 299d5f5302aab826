"""Runs experiments on a built program until it is known what the program does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grader.assignment import Assignment
from grader.diagnosis.contrasts import Contrasts
from grader.diagnosis.mistakes import MISTAKES, Check, Program
from grader.diagnosis.probe import END_FILE, Observation, Probe
from grader.diagnosis.readings import AS_WRITTEN, READINGS, Reading
from grader.diagnosis.replay import Hypothesis, Match, Replay
from reference.activations import SIGMOID

if TYPE_CHECKING:
    from grader.sandbox.outcome import Outcome

Runner = Callable[[Sequence[str], Mapping[str, bytes], str], "Outcome"]

CORRECT = Hypothesis()
GENTLE_ETA = 0.02
# A trace of fewer epochs than this proves nothing without the weights.
_TELLING_EPOCHS = 3
# At most. Among weights drawn afresh, some would be further than this from the probe's.
_ONE_EPOCH_MOVES = 0.5


class Diagnosis(NamedTuple):
    """The hypothesis that explains a program, and which of its two outputs bear that out."""

    hypothesis: Hypothesis
    trace: bool
    weights: bool
    seen: Observation
    orders: tuple[tuple[int, ...], ...] = ()


class Examination:
    """One program under test. Each experiment is run when it is first needed, and only once."""

    def __init__(self, runner: Runner, assignment: Assignment, rng: np.random.Generator) -> None:
        self.assignment = assignment
        self.rng = rng
        self.probe = Probe.draw(rng)
        self._runner = runner

    def _outcome(self, probe: Probe) -> Outcome:
        files = {name: text.encode() for name, text in probe.files().items()}
        return self._runner(probe.arguments(self.assignment.program.flags), files, END_FILE)

    @cached_property
    def round_trip(self) -> Observation:
        probe = self.probe._replace(epochs=0)
        return Observation(probe, self._outcome(probe))

    @cached_property
    def trains_at_zero(self) -> bool:
        """Whether `-e 0` ran one epoch from the given weights, as an off-by-one loop does."""
        seen, start = self.round_trip, self.probe.start
        if len(seen.lines) != 1 or not seen.saved or not start or self.returned():
            return False
        return bool(np.abs(seen.saved.values - start.values).max() < _ONE_EPOCH_MOVES)

    def run(self, probe: Probe) -> Observation:
        zero = 0 in self.round_trip.lines and not self.trains_at_zero
        seen = Observation(probe, self._outcome(probe), prints_epoch_zero=zero)
        if self.trains_at_zero and len(seen.lines) == probe.epochs + 1:
            return Observation(probe._replace(epochs=probe.epochs + 1), seen.outcome)
        return seen

    @cached_property
    def main(self) -> Replay:
        return Replay(self.run(self.probe))

    @cached_property
    def short(self) -> Replay:
        """Two epochs have few enough orders for the saved weights to decide alone."""
        return Replay(self.run(self.probe._replace(epochs=2)))

    @cached_property
    def over_limit(self) -> Observation | None:
        """One of the first two runs, if it was stopped. The program is then not run again."""
        if self.round_trip.outcome.exceeded:
            return self.round_trip
        return self.main.seen if self.main.seen.outcome.exceeded else None

    def returned(self, reading: Reading = AS_WRITTEN) -> bool:
        """Whether `-e 0` gave the weights back, in this layout."""
        seen, start = self.round_trip, self.probe.start
        if not seen.saved or not start:
            return False
        saved = reading.network(seen.saved).values
        return seen.saved_unit < 1 and bool(
            seen.misses(start.values, saved, however_rounded=True).max() <= 1
        )

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        if self.over_limit or not (self.main.seen.trace or self.main.seen.saved):
            return None
        by_trace: list[Hypothesis] = []
        # Once the funny tanh saturates, a correct run also fits many a mistake.
        safe = (h for h in self._hypotheses() if h.reading.activation is SIGMOID or not h.mistakes)
        for hypothesis, match in _matches(self.main, safe):
            if match.weights:
                return Diagnosis(hypothesis, True, True, self.main.seen, match.orders)
            by_trace.append(hypothesis)
        return self._by_weights() or self._by_trace(by_trace) or self._gently()

    @cached_property
    def contrasts(self) -> Contrasts:
        """The experiments for a program that has no diagnosis."""
        program = self.assignment.program
        return Contrasts(self.run, self.probe, (program.eta, program.alpha))

    def _rules(self) -> list[Hypothesis]:
        """The ways of learning that differ from the correct one in at most one thing."""
        eta, alpha = self.assignment.program.eta, self.assignment.program.alpha
        return [
            CORRECT,
            *(CORRECT.plus(mistake) for mistake in _failing("algorithm")),
            *(Hypothesis(reading) for reading in READINGS[1:]),
            *(Hypothesis(eta=eta), Hypothesis(alpha=alpha), Hypothesis(eta=eta, alpha=alpha)),
        ]

    def _hypotheses(self) -> Iterator[Hypothesis]:
        """The simplest come first."""
        rules = self._rules()
        yield from rules
        printing, ordering = _failing("rmse"), _failing("shuffles")
        likely = [rule for rule in rules if rule.reading.is_likely]
        yield from (rule.plus(second) for rule, second in product(likely, printing + ordering))
        yield from (CORRECT.plus(*two) for two in product(printing, ordering))
        readings = (Hypothesis(reading) for reading in READINGS[1:] if reading.is_likely)
        yield from (rule.plus(m) for rule, m in product(readings, _failing("algorithm")))

    def _by_weights(self) -> Diagnosis | None:
        found = _nearest(self.short, self._rules()) if self.main.seen.saved else None
        if found and found.trace and not found.hypothesis.is_wild and self.main.seen.trace_is_fine:
            # Two right epochs do not excuse a later one that is wrong.
            longer = self.main.follow(found.hypothesis)
            if not longer.trace and not longer.capped:
                return None
        return found

    def _by_trace(self, hypotheses: list[Hypothesis]) -> Diagnosis | None:
        """With no weights to bear it out, a trace must also match on a second probe."""
        if not hypotheses or len(self.main.seen.trace) < _TELLING_EPOCHS:
            return None
        second = Replay(self.run(Probe.draw(self.rng)))
        for hypothesis in hypotheses if len(second.seen.trace) >= _TELLING_EPOCHS else ():
            match = second.follow(hypothesis)
            if match.trace or match.capped:
                return Diagnosis(hypothesis, True, match.weights, self.main.seen)
        return None

    def _gently(self) -> Diagnosis | None:
        """A low rate tames what overflows. It also hides small mistakes, so it tries no others."""
        gentle = Replay(self.run(self.probe._replace(epochs=2, eta=GENTLE_ETA)))
        wild = (hypothesis for hypothesis in self._hypotheses() if hypothesis.is_wild)
        for hypothesis, match in _matches(gentle, wild):
            if match.weights:
                return Diagnosis(hypothesis, True, True, gentle.seen)
        return _nearest(gentle, [rule for rule in self._rules() if rule.is_wild])


def _failing(check: Check) -> list[type[Program]]:
    return [mistake for mistake in MISTAKES if mistake.check == check]


def _matches(
    replay: Replay, hypotheses: Iterable[Hypothesis]
) -> Iterator[tuple[Hypothesis, Match]]:
    """The hypotheses that explain the printed trace."""
    for hypothesis in hypotheses if replay.seen.trace_is_fine else ():
        if (match := replay.follow(hypothesis)).trace:
            yield hypothesis, match


def _nearest(replay: Replay, rules: list[Hypothesis]) -> Diagnosis | None:
    """The rule that the saved weights prove, with the error formula that the trace then shows."""
    rule = next((rule for rule in rules if replay.nearest(rule)[0] <= 1), None)
    if rule is None:
        return None
    # One decimal cannot tell one formula from another.
    if replay.seen.trace and max(replay.seen.trace_units) < 0.1:
        for hypothesis in (rule, *(rule.plus(mistake) for mistake in _failing("rmse"))):
            if replay.follow(hypothesis).weights:
                return Diagnosis(hypothesis, True, True, replay.seen)
    return Diagnosis(rule, False, True, replay.seen)
