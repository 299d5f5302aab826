"""The extra credit's changes to the patterns: targets of ±1, normalised inputs and PCA."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reference.network import Array, Network, Sizes


class Projection(NamedTuple):
    """A linear change of the inputs: take away `mean`, divide by `scale`, project on `axes`."""

    mean: Array
    scale: Array
    axes: Array | None = None  # (components, inputs), orthonormal.
    eigenvalues: Array | None = None  # Of every component, kept or not, the largest first.

    def __call__(self, inputs: Array) -> Array:
        centred = (inputs - self.mean) / self.scale
        return centred if self.axes is None else centred @ self.axes.T

    def fold(self, network: Network) -> Network:
        """The network that does on raw inputs what this one does on projected inputs."""
        w1 = (network.w1 if self.axes is None else network.w1 @ self.axes) / self.scale
        return _with_first_layer(network, w1, network.hidden_bias - w1 @ self.mean)

    def unfold(self, network: Network) -> Network:
        """The inverse of `fold`. Whatever W1 does along dropped components is lost."""
        w1 = network.w1 * self.scale
        bias = network.hidden_bias + network.w1 @ self.mean
        return _with_first_layer(network, w1 if self.axes is None else w1 @ self.axes.T, bias)


def _with_first_layer(network: Network, w1: Array, hidden_bias: Array) -> Network:
    parts = (hidden_bias, network.output_bias, w1, network.w2)
    sizes = Sizes(w1.shape[1], *network.sizes[1:])
    return Network(sizes, np.concatenate([part.ravel() for part in parts]))


def normalisation(inputs: Array) -> Projection:
    """Gives each input mean 0 and standard deviation 1 across the patterns."""
    deviation = inputs.std(axis=0)
    # The mean of equal numbers can be off by a rounding error, which must not be scaled up.
    constant = (inputs == inputs[0]).all(axis=0)
    mean = np.where(constant, inputs[0], inputs.mean(axis=0))
    return Projection(mean, np.where(constant | (deviation == 0), 1.0, deviation))


def normalise(inputs: Array) -> Array:
    """The (patterns, inputs) array with each input normalised. A constant input becomes 0."""
    return normalisation(inputs)(inputs)


def pca(inputs: Array, components: int | None = None, *, normalised: bool = False) -> Projection:
    """Projects on the top principal components: by default half as many as there are inputs."""
    mean, scale, *_ = normalisation(inputs)
    centre = Projection(mean, scale if normalised else np.ones_like(scale))
    _, lengths, axes = np.linalg.svd(centre(inputs), full_matrices=False)
    kept = axes[: components or (inputs.shape[1] + 1) // 2]
    return centre._replace(axes=kept, eigenvalues=lengths**2 / len(inputs))


def bipolar(teacher: Array) -> Array:
    """Targets of 0 and 1 as -1 and 1. Any other targets stay as they are."""
    return 2 * teacher - 1 if ((teacher == 0) | (teacher == 1)).all() else teacher
