"""Recovers the learning rate and the momentum that a program used, from one epoch's weights."""

import numpy as np

from grader.diagnosis.probe import Observation
from grader.diagnosis.replay import Hypothesis, Replay

_ITERATIONS = 12
_NUDGE = 1e-6


def fit_rates(hypothesis: Hypothesis, seen: Observation) -> tuple[float, float | None] | None:
    """Gauss-Newton in every order at once. Alpha is None where it has no effect on the weights."""
    if not seen.saved:
        return None
    model = hypothesis.program(0, 0)
    orders = model.orders(len(seen.probe.patterns))
    saved = model.compared(hypothesis.reading.network(seen.saved))
    rates = np.tile([0.1, 0.5], (len(orders), 1))
    nudges = np.array([[0, 0], [_NUDGE, 0], [0, _NUDGE]])
    replay = Replay(seen, (0, 0))
    for _ in range(_ITERATIONS):
        trials = (rates + nudges[:, None]).reshape(-1, 2)
        run, patterns = replay.start(hypothesis.reading, len(trials))
        program = hypothesis.program(trials[:, :1], trials[:, 1:])
        program.epoch(run, patterns, np.tile(orders, (3, 1)))
        ends = np.nan_to_num(model.compared(run.network), posinf=0, neginf=0).clip(-1e6, 1e6)
        ends = ends.reshape(3, len(orders), -1)
        slopes = np.moveaxis((ends[1:] - ends[0]) / _NUDGE, 0, -1)  # (orders, weights, 2)
        correction = np.linalg.pinv(slopes, rcond=1e-6) @ (saved - ends[0])[..., None]
        rates = (rates + correction[..., 0]).clip(-1, 20)
    misses = seen.misses(ends[0], saved).max(axis=-1)
    best = misses.argmin()
    if misses[best] > 1:
        return None
    eta, alpha = rates[best].tolist()
    return float(f"{eta:.3g}"), (round(alpha, 2) + 0.0 if slopes[best, :, 1].any() else None)
