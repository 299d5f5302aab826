"""The ways to read a weight file: as the handout lays it out, in another layout, or with the
extra credit that the file cannot record."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from grader.findings import Code
from grader.results import NetworkResult, Truth
from reference.activations import FUNNY_TANH, SIGMOID, Activation
from reference.backprop import Backprop
from reference.network import Array, Network, Patterns, Sizes

_ORDER = "Write the sizes, the hidden biases, the output biases, then W1 and W2 a row at a time."
COLUMN_MAJOR = Code(
    "column-major",
    "error",
    "Each matrix is written by columns, as MATLAB's fprintf does. The format has it by rows, and"
    " row j holds the weights into unit j.",
    "Write each matrix a row at a time. In MATLAB, give fprintf the transpose.",
)
BIASES_LAST = Code("biases-last", "error", "The biases come after the matrices.", _ORDER)
OUTPUT_BIAS_FIRST = Code(
    "output-bias-first", "error", "The output biases come before the hidden ones.", _ORDER
)
BIASES_NEGATED = Code(
    "biases-negated",
    "error",
    "The file holds thresholds, which are biases with the other sign.",
    "The bias is added to a unit's net input. Save it with that sign.",
)
TANH = Code(
    "funny-tanh",
    "note",
    "The units use 1.7159 tanh(2x/3). That is extra credit, and costs nothing.",
    "",
)
NORMALISED = Code(
    "normalised-inputs",
    "note",
    "Each input is scaled to mean 0 and deviation 1. That is extra credit, and costs nothing.",
    "",
)


def _by_columns(file: Network) -> Array:
    inputs, hidden, outputs = file.sizes
    w1, w2 = file.w1.reshape(inputs, hidden).T, file.w2.reshape(hidden, outputs).T
    return np.concatenate([file.values[: file.sizes.biases], w1.ravel(), w2.ravel()])


def _output_bias_first(file: Network) -> Array:
    biases, weights = np.split(file.values, [file.sizes.biases])
    return np.concatenate([np.roll(biases, file.sizes.hidden), weights])


def _negated(file: Network) -> Array:
    return np.where(np.arange(file.sizes.total) < file.sizes.biases, -file.values, file.values)


# Each takes a file's numbers to the handout's order. It may only move them and change signs.
LAYOUTS: dict[Code, Callable[[Network], Array]] = {
    COLUMN_MAJOR: _by_columns,
    BIASES_LAST: lambda file: np.roll(file.values, file.sizes.biases),
    OUTPUT_BIAS_FIRST: _output_bias_first,
    BIASES_NEGATED: _negated,
}


class Reading(NamedTuple):
    """`targets` is how 0 and 1 were mapped for the funny tanh, if they were.

    `ddof` is None for plain inputs, 0 for NumPy's standard deviation and 1 for MATLAB's.
    `by_pattern` normalises each pattern, as the handout words it, and not each input.
    """

    layout: Code | None = None
    activation: Activation = SIGMOID
    targets: str = ""
    ddof: int | None = None
    by_pattern: bool = False

    @property
    def codes(self) -> tuple[Code, ...]:
        tanh = TANH if self.activation is FUNNY_TANH else None
        normalised = None if self.ddof is None else NORMALISED
        return tuple(code for code in (self.layout, tanh, normalised) if code)

    @property
    def name(self) -> str:
        words = [code.name for code in self.codes]
        words += [f"{self.targets} targets"] * bool(self.targets)
        words += ["sample deviation"] * bool(self.ddof)
        words += ["pattern by pattern"] * self.by_pattern
        return ", ".join(words) or "as written"

    @property
    def is_likely(self) -> bool:
        """Common enough to be worth trying together with each mistake."""
        return self.ddof is None and self.targets == ("scaled" if TANH in self.codes else "")

    def network(self, file: Network) -> Network:
        return Network(file.sizes, LAYOUTS[self.layout](file)) if self.layout else file

    def inputs(self, inputs: Array, patterns: Array) -> Array:
        """`inputs` as the network saw them, if it was trained on the inputs `patterns`."""
        if self.ddof is None:
            return inputs
        sample, axis = (inputs, 1) if self.by_pattern else (patterns, 0)
        deviation = sample.std(axis, ddof=self.ddof, keepdims=True)
        seen: Array = (inputs - sample.mean(axis, keepdims=True)) / np.where(
            deviation, deviation, 1
        )
        return seen

    def training_set(self, patterns: Patterns) -> Patterns:
        """The patterns as a program that works this way trains on them."""
        teacher = patterns.teacher
        if self.targets:
            teacher = 2 * (teacher.round() if self.targets == "sign" else teacher) - 1
        return Patterns(self.inputs(patterns.inputs, patterns.inputs), teacher)

    def outputs(self, network: Network, inputs: Array, patterns: Array) -> Array:
        """The outputs of a network in the handout's order, on the targets' scale of 0 to 1."""
        output = _rule(self.activation).forward(network, self.inputs(inputs, patterns))[1]
        return (output + 1) / 2 if self.targets else output


@cache
def _rule(activation: Activation) -> Backprop:
    return Backprop(activation=activation)


AS_WRITTEN = Reading()
_UNITS = ((SIGMOID, ""), (FUNNY_TANH, "scaled"), (FUNNY_TANH, ""), (FUNNY_TANH, "sign"))
READINGS = (
    AS_WRITTEN,
    *(Reading(layout) for layout in LAYOUTS),
    *[Reading(None, *units, ddof) for ddof, units in product((None, 0, 1), _UNITS)][1:],
)
# Normalising by pattern makes 00 and 11 alike, so it can serve only a large task on its own.
EXTRA_CREDIT = (
    *(reading for reading in READINGS[1:] if not reading.layout),
    *(Reading(None, *units, 0, by_pattern=True) for units in _UNITS[:3]),
)
_BY_NAME = {reading.name: reading for reading in READINGS}


def outputs_at(result: NetworkResult, truth: Truth, inputs: Array) -> Array:
    """What a graded network gives for other inputs, (points, inputs), as its surface needs."""
    network = Network(Sizes(*result.sizes), np.array(result.weights))
    with np.errstate(all="ignore"):
        return _BY_NAME[result.reading].outputs(network, inputs, np.array(truth.inputs))
