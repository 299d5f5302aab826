"""The reference, retrained on each task from the assignment's seeds."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

import reference
from grader import cache
from grader.assignment import Course, Task
from grader.results import Band, Curve
from reference.backprop import Backprop
from reference.network import Array

_POINTS_DRAWN = 100
_CODE = ("activations", "backprop", "network", "seeded")


def _thinned(count: int) -> list[int]:
    return [*range(0, count - 1, -(-count // _POINTS_DRAWN)), count - 1]


def curve(source: str, epochs: Sequence[int], rmse: Sequence[float]) -> Curve:
    kept = _thinned(len(epochs))
    return Curve(source, [epochs[i] for i in kept], [rmse[i] for i in kept])


class Retraining:
    """Percentiles of the runs' RMSE by epoch, and the seed of a run that ends mid-field."""

    def __init__(self, course: Course, task: Task) -> None:
        self.hidden = task.retrained_hidden
        self._seeds = course.assignment.seeds
        program, patterns = course.assignment.program, course.patterns[task.name]
        settings = (program.eta, program.alpha, self.hidden, self._seeds, task.retrain)
        folder = Path(reference.__file__).parent
        entry = cache.Entry(
            "band",
            (
                cache.source_digest([Path(__file__), *(folder / f"{name}.py" for name in _CODE)]),
                msgspec.json.encode((np.__version__, *settings, patterns.inputs.shape)),
                patterns.inputs.tobytes(),
                patterns.teacher.tobytes(),
            ),
        )
        if (stored := entry.read()) is None:
            entry.write(stored := self._train(course, task).tobytes())
        numbers = np.frombuffer(stored)
        self.typical_seed = self._seeds[int(numbers[0])]
        self.low, self.median, self.high = numbers[1:].reshape(3, -1)

    def _train(self, course: Course, task: Task) -> Array:
        from reference.seeded import train_seeds  # np.random is slow to import.

        rule = Backprop(course.assignment.program.eta, course.assignment.program.alpha)
        patterns, retrain = course.patterns[task.name], task.retrain
        _, traces = train_seeds(
            rule, patterns, self.hidden, self._seeds, retrain.epochs, retrain.start_range
        )
        typical = traces[:, -1].argsort()[(len(traces) - 1) // 2]
        return np.append(typical, np.percentile(traces, (10, 50, 90), axis=0))

    def reached_at(self, rmse: float) -> int | None:
        """The first epoch at which the median is this low."""
        epoch = int((self.median <= rmse).argmax())
        return epoch + 1 if self.median[epoch] <= rmse else None

    def compare(self, epochs: Sequence[int], rmse: Sequence[float]) -> str:
        """Says how a trace lies against the band."""
        text = f"reaches RMSE {rmse[-1]:.3g} at epoch {epochs[-1]:,}"
        index = np.array(epochs) - 1
        shared = (index >= 0) & (index < len(self.median))
        if not shared.any():
            return text
        values, index = np.array(rmse)[shared], index[shared]
        below, above = (values < self.low[index]).mean(), (values > self.high[index]).mean()
        shares = {"inside": 1 - below - above, "below": below, "above": above}
        where = max(shares, key=shares.__getitem__)
        return f"{text}, and is {where} the band in {shares[where]:.0%} of epochs"

    def band(self) -> Band:
        kept = _thinned(len(self.median))
        rows = (row[kept].tolist() for row in (self.low, self.median, self.high))
        return Band(len(self._seeds), [index + 1 for index in kept], *rows)
