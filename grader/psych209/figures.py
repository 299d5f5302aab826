"""The figures of the handout's XOR run, computed by the reference."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from reference import psych209
from reference.network import Array
from reference.signals import signals_at
from reference.training import Training, train

PATTERNS = psych209.patterns().names
P00, P11 = 0, 3
ALL_PATTERNS = range(len(PATTERNS))

INPUT_WEIGHTS = ("weight from input 1 to hidden", "weight from input 2 to hidden")
HIDDEN_BIAS = "bias of hidden"
HIDDEN = "activation of hidden"
HIDDEN_SLOPE = "a(1 - a) of hidden"
HIDDEN_DE_DA = "dE/da of hidden"
HIDDEN_DE_DNET = "dE/dnet of hidden"
WEIGHT = "weight to the output from hidden"
OUTPUT_BIAS = "bias of the output"
OUTPUT = "output"
TARGET = "target"
SQUARE = "squared error"
TSS = "tss"
OUTPUT_DE_DA = "dE/da of the output"
OUTPUT_DE_DNET = "dE/dnet of the output"
DE_DW = "dE/dw to the output from hidden"
SUMMED = "summed dE/dw to the output from hidden"
NEW_WEIGHT = "next weight, without momentum, to the output from hidden"

_GRADIENTS = (HIDDEN_DE_DA, HIDDEN_DE_DNET, OUTPUT_DE_DA, OUTPUT_DE_DNET, DE_DW, SUMMED)


class Figure(NamedTuple):
    """One number of the run. `pattern` and `unit` are 0 where the quantity has only one."""

    quantity: str
    epoch: int
    pattern: int = 0
    unit: int = 0

    def value(self, gradient_scale: float = 1.0) -> float:
        """The number or, with another scale, what it is when every derivative is off by that."""
        table = quantities(self.epoch, gradient_scale)[self.quantity]
        return float(table[self.pattern, self.unit])


@cache
def run() -> Training:
    return train(psych209.patterns(), psych209.SETTINGS, psych209.start())


@cache
def quantities(epoch: int, gradient_scale: float = 1.0) -> dict[str, Array]:
    """Each quantity as (patterns, units), with a length of 1 where it does not vary."""
    signals = signals_at(run(), epoch)
    network, hidden, output = signals.network, signals.hidden, signals.output
    tables = {
        **dict(zip(INPUT_WEIGHTS, network.w1.T[:, None], strict=True)),
        HIDDEN_BIAS: network.hidden_bias,
        HIDDEN: hidden.a,
        HIDDEN_SLOPE: run().rule.slope(hidden.a),
        HIDDEN_DE_DA: hidden.de_da,
        HIDDEN_DE_DNET: hidden.de_dnet,
        WEIGHT: network.w2,
        OUTPUT_BIAS: network.output_bias,
        OUTPUT: output.a,
        TARGET: signals.teacher,
        SQUARE: signals.error,
        TSS: np.array([[signals.total_error]]),
        OUTPUT_DE_DA: output.de_da,
        OUTPUT_DE_DNET: output.de_dnet,
        DE_DW: signals.gradient.w2[:, 0],
        SUMMED: signals.summed.w2,
    }
    tables |= {name: gradient_scale * tables[name] for name in _GRADIENTS}
    return tables | {NEW_WEIGHT: descend(network.w2, tables[SUMMED])}


def descend(weight: Any, gradient: Any) -> Any:
    return weight - psych209.SETTINGS.eta * gradient


def describe(quantity: str, epoch: int) -> list[str]:
    """The quantity at that epoch: one line, or one for each unit if it varies with the pattern."""
    table = quantities(epoch)[quantity]
    name = f"epoch {epoch}, {quantity}"
    if len(table) == 1:
        units = " 1 and 2" * (table.size > 1)
        return [f"{name}{units}: {', '.join(f'{value:.5g}' for value in table[0])}"]
    units_named = [f"{name} 1", f"{name} 2"] if table.shape[1] > 1 else [name]
    return [
        f"{unit}: {', '.join(map('{} {:.4g}'.format, PATTERNS, column))}"
        for unit, column in zip(units_named, table.T, strict=True)
    ]
