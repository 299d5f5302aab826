"""Everything that a network computes on its patterns, in Psych 209's terms of dE/dx."""

from typing import NamedTuple

import numpy as np

from reference.backprop import Run
from reference.network import Array, Indices, Network
from reference.settings import require
from reference.training import Training


class Layer(NamedTuple):
    """One layer's units. Each array is (patterns, units)."""

    net: Array
    a: Array
    de_da: Array
    de_dnet: Array


class Signals(NamedTuple):
    """A network at one epoch, and what it does with each pattern."""

    network: Network
    inputs: Array
    teacher: Array
    hidden: Layer
    output: Layer
    error: Array  # (patterns, outputs)
    gradient: Network  # dE/dw and dE/db, with an axis of patterns in front.
    summed: Network  # The same, summed over the whole set.
    total_error: float


def signals_at(training: Training, epoch: int, rows: Indices | slice = slice(None)) -> Signals:
    """The signals at a checkpoint, for some `rows` of the patterns. Sums cover all of them."""
    history = training.history()
    require(epoch in history, f"Epoch {epoch} has no checkpoint.")
    rule, sizes = training.rule, training.run.network.sizes
    network = Network(sizes, history[epoch].values)
    inputs, teacher = training.patterns.inputs, training.patterns.teacher

    def gradient(weights: Network, *signals: Array) -> Network:
        downhill = rule.gradient(Run(weights), signals[0], signals[1], (signals[2], signals[3]))
        return Network(sizes, rule.gradient_factor * downhill.values)

    with np.errstate(all="ignore"):
        hidden, output = rule.forward(network, inputs)
        deltas = rule.deltas(Run(network), teacher, hidden, output)
        hidden_de_dnet, output_de_dnet = (rule.gradient_factor * delta for delta in deltas)
        layers = (
            (
                rule.net_input(network.w1, network.hidden_bias, inputs),
                hidden,
                output_de_dnet @ network.w2,
                hidden_de_dnet,
            ),
            (
                rule.net_input(network.w2, network.output_bias, hidden),
                output,
                rule.error_slope(teacher, output),
                output_de_dnet,
            ),
        )
        error = rule.error(teacher, output)
        # Each pattern is a run of its own, with a batch of one, so nothing is summed.
        apart = [signal[rows][:, None] for signal in (inputs, hidden, *deltas)]
        copies = Network(sizes, np.tile(network.values, (len(apart[0]), 1)))
        hidden_layer, output_layer = (Layer(*(part[rows] for part in layer)) for layer in layers)
        return Signals(
            network,
            inputs[rows],
            teacher[rows],
            hidden_layer,
            output_layer,
            error[rows],
            gradient(copies, *apart),
            gradient(network, inputs, hidden, *deltas),
            float(error.sum()),
        )
