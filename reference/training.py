"""One network's training from start to stop, with the history that a log and the viewer show."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from reference.backprop import Run
from reference.network import Array, Indices, Network, Patterns
from reference.preprocess import Projection, bipolar, normalisation, pca
from reference.seeded import orders_from
from reference.settings import Settings, TrainingError, require

MOST_WEIGHTS = 5_000_000
MOST_ACTIVATIONS = 50_000_000
MOST_CHECKPOINTS = 1_000
_CHECKPOINT_WEIGHTS = 500_000


class Checkpoint(NamedTuple):
    """The weights after an epoch, and their last step: all that training needs to go on."""

    values: Array
    step: Array


class Training:
    """Iterate over it to train, an epoch at a time, or call `finish`.

    `start` and `network` take the inputs as they are in `source`. `run` and `patterns` are the
    same two after any normalising and PCA.
    """

    def __init__(
        self,
        source: Patterns,
        settings: Settings,
        start: Network | None = None,
        projection: Projection | None = None,
    ) -> None:
        _check(source, settings, start)
        seed = int.from_bytes(os.urandom(4), "big") if settings.seed is None else settings.seed
        self.source = source
        self.settings = settings.replace(seed=seed)
        self.rule = settings.rule(len(source))
        with np.errstate(all="ignore"):
            self.projection = projection or _projection(source.inputs, settings)
            self.patterns = Patterns(
                self.projection(source.inputs) if self.projection else source.inputs,
                bipolar(source.teacher) if settings.funny_tanh else source.teacher,
                source.names,
            )
            self.run = Run(self._start(start))
        self.epoch = 0
        self.errors = [self.test()]  # By epoch. The first is of the start weights.
        require(math.isfinite(self.errors[0]), "The patterns or the weights are too large to use.")
        self.checkpoints: dict[int, Checkpoint] = {}
        self._keep_checkpoint()

    def _start(self, given: Network | None) -> Network:
        if given and self.projection:
            return self.projection.unfold(given)
        if given:
            return Network(given.sizes, given.values.astype(np.float64))
        sizes = self.patterns.sizes(self.settings.hidden)
        rng = np.random.default_rng(self.settings.seed)
        if self.settings.fan_in:
            return Network.by_fan_in(sizes, rng)
        return Network.random(sizes, rng, *self.settings.start_range)

    @property
    def measure(self) -> str:
        """The name of the error. Constant targets leave the RMSE undefined, so they get tss."""
        if self.settings.loss == "cross-entropy":
            return "tce"
        return "tss" if self.settings.tss or not self.patterns.spread else "RMSE"

    @property
    def network(self) -> Network:
        """A copy of the weights, with any normalising and PCA folded in."""
        network = Network(self.run.network.sizes, self.run.network.values.copy())
        return self.projection.fold(network) if self.projection else network

    @property
    def converged(self) -> bool:
        measured = self.epoch > 0 or self.settings.convention == "psych209"
        return measured and self.errors[-1] < self.settings.criterion

    @property
    def finished(self) -> bool:
        return self.converged or self.epoch >= self.settings.last_epoch

    def outputs(self) -> Array:
        """The network's outputs as it stands, (patterns, outputs)."""
        with np.errstate(all="ignore"):
            return self.rule.forward(self.run.network, self.patterns.inputs)[1]

    def test(self) -> float:
        """The error of the network as it stands."""
        with np.errstate(all="ignore"):
            return self._measured(self.rule.error(self.patterns.teacher, self.outputs()).sum())

    def _measured(self, total: Array) -> float:
        return float(self.rule.rmse(total, self.patterns) if self.measure == "RMSE" else total)

    def __iter__(self) -> Iterator[tuple[int, float]]:
        """Yields each epoch's number and error.

        If the weights overflow, goes back to the last checkpoint and raises TrainingError.
        """
        orders = self._orders()
        while not self.finished:
            with np.errstate(all="ignore"):
                error = self._measured(self.rule.epoch(self.run, self.patterns, next(orders)))
            if self.settings.convention == "psych209":
                error = self.test()
            if not (math.isfinite(error) and np.isfinite(self.run.network.values).all()):
                diverged = self.epoch + 1
                self.restore(self.errors, self.checkpoints)
                raise TrainingError(
                    f"Training diverged in epoch {diverged}."
                    " Lower the learning rate or the momentum, or normalise the inputs."
                )
            self.epoch += 1
            self.errors.append(error)
            self._keep_checkpoint()
            yield self.epoch, error

    def finish(self) -> Training:
        """Train to the end."""
        for _ in self:
            pass
        return self

    def _orders(self) -> Iterator[Indices]:
        count, weights = len(self.patterns), self.run.network.sizes.total
        if self.settings.permute:
            return orders_from(self.settings.seed, weights, count, self.epoch)
        return repeat(np.arange(count))

    def _keep_checkpoint(self) -> None:
        """Keep one at each test. A long run keeps every 2nd, then 4th, which bounds the memory."""
        room = min(MOST_CHECKPOINTS, max(2, _CHECKPOINT_WEIGHTS // self.run.network.values.size))
        interval = self.settings.test_interval
        stride = interval << (self.epoch // (interval * room)).bit_length()
        if self.epoch % stride == 0:
            if len(self.checkpoints) >= room:
                kept = self.checkpoints.items()
                self.checkpoints = {at: old for at, old in kept if at % stride == 0}
            self.checkpoints[self.epoch] = self._checkpoint()

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.run.network.values.copy(), self.run.step.copy())

    def history(self) -> dict[int, Checkpoint]:
        """The checkpoints by epoch, with the present epoch as the last."""
        return self.checkpoints | {self.epoch: self._checkpoint()}

    def rewind(self, epoch: int) -> None:
        """Go back to one of the epochs in `history`, and forget all that followed it."""
        history = self.history()
        nearest = min(history, key=lambda kept: abs(kept - epoch))
        require(nearest == epoch, f"Epoch {epoch} has no checkpoint. The nearest is {nearest}.")
        self.restore(self.errors, {at: kept for at, kept in history.items() if at <= epoch})

    def restore(self, errors: list[float], history: dict[int, Checkpoint]) -> None:
        """Take on a past, and stand at the last of its checkpoints."""
        self.epoch = max(history)
        values, step = history[self.epoch]
        self.run = Run(Network(self.run.network.sizes, values.copy()), step.copy())
        self.errors = errors[: self.epoch + 1]
        self.checkpoints = history


def train(patterns: Patterns, settings: Settings, start: Network | None = None) -> Training:
    """Train one network to the end."""
    return Training(patterns, settings, start).finish()


def _projection(inputs: Array, settings: Settings) -> Projection | None:
    if not (settings.normalise or settings.pca or settings.components):
        return None
    require(np.isfinite(inputs.var(axis=0)).all(), "The inputs are too large to square.")
    if settings.pca or settings.components:
        return pca(inputs, settings.components, normalised=settings.normalise)
    return normalisation(inputs)


def _check(patterns: Patterns, settings: Settings, start: Network | None) -> None:
    count, sizes = len(patterns), patterns.sizes(settings.hidden)
    if start:
        require(
            start.sizes == sizes,
            f"The weights are those of a {start.sizes} network,"
            f" and the patterns and the hidden size ask for {sizes}.",
        )
    require(
        sizes.total <= MOST_WEIGHTS,
        f"A {sizes} network has {sizes.total:,} weights, and the limit is {MOST_WEIGHTS:,}.",
    )
    require(
        count * sizes.biases <= MOST_ACTIVATIONS,
        f"{count:,} patterns times {sizes.biases:,} units is over the limit of"
        f" {MOST_ACTIVATIONS:,} activations.",
    )
    require(
        count % (settings.batch_size or count) == 0,
        f"The batch size {settings.batch_size} does not divide the {count} patterns.",
    )
    require(
        (settings.components or 0) <= min(count, sizes.inputs),
        f"{count} patterns of {sizes.inputs} inputs have no more than"
        f" {min(count, sizes.inputs)} principal components.",
    )
    if settings.loss == "cross-entropy":
        in_range = (patterns.teacher >= 0) & (patterns.teacher <= 1)
        require(in_range.all(), "Cross-entropy needs targets from 0 to 1.")
