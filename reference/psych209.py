"""The XOR run of Stanford's Psych 209 homework: its settings, patterns and start weights."""

import numpy as np

from reference.network import Network, Patterns, Sizes
from reference.settings import Settings

SETTINGS = Settings(
    hidden=2,
    epochs=500,
    ecrit=0.01,
    eta=0.25,
    batch_size=None,
    permute=False,
    tss=True,
    test_interval=30,
    convention="psych209",
)


def patterns() -> Patterns:
    rows = np.array([[0.0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
    return Patterns(rows[:, :2].copy(), rows[:, 2:].copy(), ("p00", "p01", "p10", "p11"))


def start() -> Network:
    """The weights that every student starts from, which are the PDP handbook's."""
    biases = [-0.27659, -0.40250, 0.27930]
    w1 = [0.432171, 0.448781, -0.038413, 0.036489]
    w2 = [0.272080, 0.081714]
    return Network(Sizes(2, 2, 1), np.array(biases + w1 + w2))
