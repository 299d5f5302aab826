"""Training from seeds: each seed fixes a run's start weights and its orders of presentation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from reference.backprop import Backprop, Run
from reference.network import Array, Indices, Network, Patterns

_EPOCHS_AT_ONCE = 256


def shuffled(rng: np.random.Generator, patterns: int, epochs: int) -> Indices:
    """A fresh order for each epoch, (epochs, patterns). Drawing in parts gives the same orders."""
    return rng.random((epochs, patterns)).argsort(axis=1)


def orders_from(seed: int | None, weights: int, patterns: int, epoch: int) -> Iterator[Indices]:
    """The orders that `train_seeds` gives this seed once `epoch` epochs are done."""
    # Each start weight and each place in an order takes one draw, so the seed is all the state.
    rng = np.random.Generator(np.random.PCG64(seed).advance(weights + epoch * patterns))
    while True:
        yield from shuffled(rng, patterns, 1 + _EPOCHS_AT_ONCE // patterns)


def train_seeds(
    rule: Backprop,
    patterns: Patterns,
    hidden: int,
    seeds: Sequence[int],
    epochs: int,
    start_range: tuple[float, float] = (-0.5, 0.5),
) -> tuple[Network, Array]:
    """Train one network a seed, all at once. Returns them, and their RMSE as (seeds, epochs)."""
    sizes = patterns.sizes(hidden)
    rngs = [np.random.default_rng(seed) for seed in seeds]
    starts = [Network.random(sizes, rng, *start_range).values for rng in rngs]
    run = Run(Network(sizes, np.array(starts)))
    tss = np.empty((len(seeds), epochs))
    with np.errstate(all="ignore"):
        for first in range(0, epochs, _EPOCHS_AT_ONCE):
            count = min(_EPOCHS_AT_ONCE, epochs - first)
            orders = np.stack([shuffled(rng, len(patterns), count) for rng in rngs], axis=1)
            for epoch, order in enumerate(orders, first):
                tss[:, epoch] = rule.epoch(run, patterns, order)
    return run.network, rule.rmse(tss, patterns)
