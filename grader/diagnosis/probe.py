"""An experiment on a student's program, and what the program did with it."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grader.assignment import Flags
from grader.diagnosis.digits import last_places
from grader.diagnosis.epochs import epoch_lines
from grader.diagnosis.weight_files import read_weight_stream
from grader.findings import Reproduction
from reference.errors import FormatError, Problem
from reference.files import format_patterns, format_weights, parse_patterns, parse_weights
from reference.network import Array, Network, Patterns, Sizes
from reference.stream import Stream

if TYPE_CHECKING:
    from grader.sandbox.outcome import Outcome

PATTERN_FILE, START_FILE, END_FILE = "probe.pat", "probe-start.wts", "probe-end.wts"

# Rounder choices than these make different mistakes look alike.
_TEACHER = ((0.95, 0.1), (0.05, 0.2), (0.9, 0.85), (0.8, 0.05))
_SIZES = Sizes(3, 4, 2)
_ETA, _ALPHA, _EPOCHS = 0.4, 0.7, 8

# Four decimals. Coarser numbers are too easily matched by the wrong arithmetic.
_FINE = 1.0001e-4
_FLOAT32_SLACK = 5e-6


class Probe(NamedTuple):
    """What a program is asked to do. An option that is None is not given."""

    patterns: Patterns
    hidden: int
    epochs: int
    eta: float | None
    alpha: float | None
    start: Network | None

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Probe:
        patterns = Patterns(rng.uniform(-1.5, 1.5, (4, _SIZES.inputs)), np.array(_TEACHER))
        start = Network.random(_SIZES, rng, -1, 1)
        # Replay starts from the numbers that the program reads, not from those that were drawn.
        patterns = parse_patterns(format_patterns(patterns).encode())
        start = parse_weights(format_weights(start).encode())
        return cls(patterns, _SIZES.hidden, _EPOCHS, _ETA, _ALPHA, start)

    def files(self) -> dict[str, str]:
        start = {START_FILE: format_weights(self.start)} if self.start else {}
        return {PATTERN_FILE: format_patterns(self.patterns), **start}

    def arguments(self, flags: Flags) -> list[str]:
        options = (
            (flags.patterns, PATTERN_FILE),
            (flags.hidden, self.hidden),
            (flags.epochs, self.epochs),
            (flags.eta, self.eta),
            (flags.alpha, self.alpha),
            (flags.load, self.start and START_FILE),
            (flags.save, END_FILE),
        )
        return [word for flag, value in options if value is not None for word in (flag, str(value))]


class Observation:
    """A run's printed trace and saved weights, each with the slack that its rounding needs.

    `prints_epoch_zero` says that an epoch 0 is the error before training. Otherwise a trace that
    starts at 0 and stops short of the last epoch is counting from 0.
    """

    def __init__(self, probe: Probe, outcome: Outcome, *, prints_epoch_zero: bool = False) -> None:
        self.probe = probe
        self.outcome = outcome
        self._prints_epoch_zero = prints_epoch_zero
        self.stream: Stream | None = None
        self.problem: Problem | None = None
        self.saved: Network | None = None
        try:
            self.stream = None if outcome.saved is None else read_weight_stream(outcome.saved)
        except FormatError as error:
            self.problem = error.problem
        if self.stream and self.stream.header == probe.patterns.sizes(probe.hidden):
            self.saved = Network(Sizes(*self.stream.header), self.stream.values)

    @cached_property
    def lines(self) -> dict[int, str]:
        return epoch_lines(self.outcome.stdout) or epoch_lines(self.outcome.stderr)

    @cached_property
    def words(self) -> list[str]:
        """The RMSE of each epoch as it was printed, from the first up to any that is missing."""
        lines, epochs = self.lines, self.probe.epochs
        first = int(0 not in lines or epochs in lines or self._prints_epoch_zero)
        return [lines[n] for n in takewhile(lines.__contains__, range(first, first + epochs))]

    @cached_property
    def trace(self) -> list[float]:
        return [float(word) for word in self.words]

    @cached_property
    def trace_units(self) -> list[float]:
        return last_places(self.words)

    @cached_property
    def trace_is_fine(self) -> bool:
        pairs = zip(self.trace_units, self.trace, strict=True)
        return bool(self.trace) and all(unit <= _FINE * max(1, abs(value)) for unit, value in pairs)

    def trace_misses(self, possible: Array, epoch: int) -> Array:
        """Each error's distance from the one printed. 1 or less matches. Epochs count from 0."""
        printed = self.trace[epoch]
        slack = self.trace_units[epoch] / 2 + _FLOAT32_SLACK * max(1, abs(printed))
        misses: Array = np.fmin(np.abs(possible - printed) / slack, np.inf)  # NaN matches nothing.
        return misses

    @cached_property
    def saved_unit(self) -> float:
        """The unit to which a weight of about 1 was rounded."""
        assert self.stream
        units = np.array(last_places(self.stream.words))
        return float((units / np.maximum(1, np.abs(self.stream.values))).max())

    def misses(self, expected: Array, saved: Array, *, however_rounded: bool = False) -> Array:
        """Each weight's difference, in multiples of what float32 and rounding can explain."""
        unit = self.saved_unit if however_rounded or self.saved_unit <= _FINE else 0
        misses: Array = np.abs(expected - saved) / ((2e-5 + unit / 2) * np.maximum(1, abs(saved)))
        return np.nan_to_num(misses, nan=np.inf)

    def reproduction(self) -> Reproduction:
        return Reproduction(self.outcome.command, self.probe.files())
