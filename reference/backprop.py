"""The one forward pass and the one training step, written as the CSE 150 handout's equations.

Activations and deltas have shape (batch, units). Every array may carry one more axis in front,
of independent runs. A far-out net input overflows `exp` to a harmless infinity, so callers work
under `np.errstate`.
"""

import numpy as np

from reference.activations import SIGMOID, Activation
from reference.network import Array, Indices, Network, Patterns


def _product(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right`. For a single run, `dot` does that in half the time."""
    single = left.ndim == right.ndim == 2 and (out is None or out.ndim == 2)
    product: Array = left.dot(right, out) if single else np.matmul(left, right, out)
    return product


def _sum_batch(delta: Array, out: Array) -> None:
    if delta.shape[-2] == 1:
        out[...] = delta  # Several times faster than a sum of one term.
    else:
        np.add.reduce(delta, axis=-2, keepdims=True, out=out)


class Run:
    """A network in training: its weights, and the last step that each of them took."""

    __slots__ = ("gradient", "network", "step")

    def __init__(self, network: Network, step: Array | None = None) -> None:
        self.network = network
        self.step = np.zeros_like(network.values) if step is None else step
        # Room for delta * z, laid out like the weights and refilled at every step.
        self.gradient = Network(network.sizes, np.empty_like(network.values))


class Backprop:
    """Backpropagation with momentum. `eta` and `alpha` are numbers, or (runs, 1) arrays."""

    # dE/dnet over delta: the handout's delta points downhill, and drops the 2 of the square.
    gradient_factor = -2.0

    def __init__(
        self,
        eta: float | Array = 0.1,
        alpha: float | Array = 0.9,
        activation: Activation = SIGMOID,
        batch_size: int = 1,
    ) -> None:
        self.eta = np.asarray(eta, dtype=np.float64)
        self.alpha = np.asarray(alpha, dtype=np.float64)
        self.activation = activation
        self.batch_size = batch_size

    def net_input(self, weights: Array, bias: Array, z: Array) -> Array:
        return _product(z, weights.mT) + bias

    def activate(self, net: Array) -> Array:
        return self.activation(net)

    def slope(self, activation: Array) -> Array:
        return self.activation.slope(activation)

    def forward(self, network: Network, inputs: Array) -> tuple[Array, Array]:
        """The activations of the hidden units and of the output units."""
        hidden = self.activate(self.net_input(network.w1, network.hidden_bias, inputs))
        output = self.activate(self.net_input(network.w2, network.output_bias, hidden))
        return hidden, output

    def output_delta(self, teacher: Array, output: Array) -> Array:
        return (teacher - output) * self.slope(output)

    def hidden_delta(self, w2: Array, output_delta: Array, hidden: Array) -> Array:
        return _product(output_delta, w2) * self.slope(hidden)

    def deltas(self, run: Run, teacher: Array, hidden: Array, output: Array) -> tuple[Array, Array]:
        """The deltas of the hidden units and of the output units."""
        output_delta = self.output_delta(teacher, output)
        return self.hidden_delta(run.network.w2, output_delta, hidden), output_delta

    def gradient(
        self, run: Run, inputs: Array, hidden: Array, deltas: tuple[Array, Array]
    ) -> Network:
        """delta * z for every weight and bias, summed over the batch. It points downhill."""
        hidden_delta, output_delta = deltas
        gradient = run.gradient
        _product(hidden_delta.mT, inputs, out=gradient.w1)
        _product(output_delta.mT, hidden, out=gradient.w2)
        _sum_batch(hidden_delta, out=gradient.hidden_bias)
        _sum_batch(output_delta, out=gradient.output_bias)
        return gradient

    def step(self, gradient: Array, previous_step: Array) -> Array:
        return self.eta * gradient + self.alpha * previous_step

    def update(self, run: Run, gradient: Network) -> None:
        run.step = self.step(gradient.values, run.step)
        run.network.values += run.step

    def learn(self, run: Run, inputs: Array, teacher: Array) -> Array:
        """Train on one batch, and return its outputs from before the weights changed."""
        hidden, output = self.forward(run.network, inputs)
        deltas = self.deltas(run, teacher, hidden, output)
        self.update(run, self.gradient(run, inputs, hidden, deltas))
        return output

    def error(self, teacher: Array, output: Array) -> Array:
        """Each output's share of the error."""
        return np.square(teacher - output)

    def error_slope(self, teacher: Array, output: Array) -> Array:
        """dE/da of each output."""
        return 2 * (output - teacher)

    def epoch(self, run: Run, patterns: Patterns, order: Indices) -> Array:
        """Present the patterns in `order`, which is (patterns,) or (runs, patterns).

        Returns each run's total error, gathered before each update.
        """
        batches = order.reshape(*order.shape[:-1], -1, self.batch_size).swapaxes(0, -2)
        inputs, teacher = patterns.inputs[batches], patterns.teacher[batches]
        outputs = [self.learn(run, *batch) for batch in zip(inputs, teacher, strict=True)]
        total: Array = np.add.reduce(self.error(teacher, np.array(outputs)), axis=(0, -2, -1))
        return total

    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        """The handout's "RMSE", which has no root: squared error over the targets' spread."""
        return tss / patterns.spread
