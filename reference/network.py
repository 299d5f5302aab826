"""The weights of a two-layer network, and the patterns that it learns from."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Indices: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.intp]]


class Sizes(NamedTuple):
    """The number of units in each layer."""

    inputs: int
    hidden: int
    outputs: int

    @property
    def biases(self) -> int:
        return self.hidden + self.outputs

    @property
    def total(self) -> int:
        """How many biases and weights there are."""
        return self.biases + self.hidden * (self.inputs + self.outputs)

    def __str__(self) -> str:
        return "-".join(map(str, self))


class Network:
    """Biases and weights, held as one vector in the order of a weight file.

    `values` has shape (total,), or (runs, total) for independent networks of the same sizes.
    The four parts are views of it, so changing one changes the other.
    """

    __slots__ = ("hidden_bias", "output_bias", "sizes", "values", "w1", "w2")

    def __init__(self, sizes: Sizes, values: Array) -> None:
        inputs, hidden, outputs = sizes
        runs = values.shape[:-1]
        w1_start = hidden + outputs
        w2_start = w1_start + hidden * inputs
        self.sizes = sizes
        self.values = values
        # Biases are rows, (..., 1, units), so that they add to every pattern of a batch.
        self.hidden_bias: Array = values[..., None, :hidden]
        self.output_bias: Array = values[..., None, hidden:w1_start]
        self.w1: Array = values[..., w1_start:w2_start].reshape(*runs, hidden, inputs)
        self.w2: Array = values[..., w2_start:].reshape(*runs, outputs, hidden)

    @classmethod
    def random(cls, sizes: Sizes, rng: np.random.Generator, low: float, high: float) -> Network:
        return cls(sizes, rng.uniform(low, high, sizes.total))

    @classmethod
    def by_fan_in(cls, sizes: Sizes, rng: np.random.Generator) -> Network:
        """Uniform weights and biases, with a standard deviation of 1/sqrt(fan-in) at each unit."""
        network = cls.random(sizes, rng, -(3**0.5), 3**0.5)
        for weights, bias in (network.w1, network.hidden_bias), (network.w2, network.output_bias):
            weights /= weights.shape[-1] ** 0.5
            bias /= weights.shape[-1] ** 0.5
        return network


class Patterns:
    """A training set: `inputs` is (patterns, inputs) and `teacher` is (patterns, outputs)."""

    def __init__(self, inputs: Array, teacher: Array, names: Sequence[str] = ()) -> None:
        self.inputs = inputs
        self.teacher = teacher
        self._names = tuple(names)

    @property
    def names(self) -> tuple[str, ...]:
        """The names that the patterns came with, or else their numbers from 1."""
        return self._names or tuple(str(number + 1) for number in range(len(self)))

    def __len__(self) -> int:
        return len(self.inputs)

    def sizes(self, hidden: int) -> Sizes:
        return Sizes(self.inputs.shape[1], hidden, self.teacher.shape[1])

    def fit(self, sizes: Sizes) -> bool:
        """Whether a network of these sizes can be shown these patterns."""
        return sizes == self.sizes(sizes.hidden)

    @cached_property
    def spread(self) -> float:
        """The RMSE's denominator. It is 0, and the RMSE undefined, for constant targets."""
        if (self.teacher == self.teacher[0]).all():
            return 0.0  # The mean of equal numbers can be off by a rounding error.
        with np.errstate(all="ignore"):
            return float(np.square(self.teacher - self.teacher.mean(axis=0)).sum())
