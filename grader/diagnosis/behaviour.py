"""How a network does against a task's truth table."""

import math
from functools import cache

import numpy as np
from msgspec import Struct

from grader.assignment import Task
from grader.diagnosis.readings import Reading
from reference.network import Array, Network, Patterns, Sizes
from reference.tc import tc_patterns

_GRID_SIDES = range(3, 10)


class Behaviour(Struct, frozen=True):
    """`level` is 2 for a task that was learned, 1 for one that nearly was, and otherwise 0."""

    reading: Reading
    network: Network
    patterns: Patterns
    outputs: Array
    wrong: list[int]
    rmse: float
    level: int

    @property
    def learned(self) -> bool:
        return self.level == 2


def behave(file: Network, reading: Reading, task: Task, patterns: Patterns) -> Behaviour:
    network = reading.network(file)
    outputs = reading.outputs(network, patterns.inputs, patterns.inputs)
    error = (patterns.teacher - outputs).ravel()
    tss = float(error @ error)
    if math.isnan(tss):  # Huge weights can overflow to inf - inf, which decides nothing.
        outputs = np.nan_to_num(outputs, nan=0.5)
        tss = float(np.square(patterns.teacher - outputs).sum())
    side = _side(patterns)
    missed = ((outputs - 0.5) * side <= 0) & (side != 0)
    wrong = list(dict.fromkeys(missed.nonzero()[0].tolist()))
    rmse = tss / patterns.spread
    if not wrong and rmse <= task.learned_rmse:
        level = 2
    else:
        right = 1 - len(wrong) / len(patterns)
        level = int(rmse < task.partial_rmse and right >= task.partial_rows - 1e-9)
    return Behaviour(reading, network, patterns, outputs, wrong, rmse, level)


@cache
def _side(patterns: Patterns) -> Array:
    side: Array = np.sign(patterns.teacher - 0.5)
    return side


@cache
def is_our_tc(patterns: Patterns) -> bool:
    """Whether these are the TC patterns that we supply because the handout defines none."""
    ours = tc_patterns()
    return np.array_equal(patterns.inputs, ours.inputs) and np.array_equal(
        patterns.teacher, ours.teacher
    )


@cache
def _relabelled(patterns: Patterns) -> Patterns:
    return Patterns(patterns.inputs, 1 - patterns.teacher)


def tc_variants(sizes: Sizes, ours: Patterns) -> tuple[Patterns, ...]:
    """TC as a student with a network of these sizes may have defined it: on the grid that their
    inputs make, with either letter as 1."""
    side = math.isqrt(sizes.inputs)
    if side * side != sizes.inputs or side not in _GRID_SIDES or sizes.outputs != 1:
        return ()
    patterns = ours if ours.fit(sizes) else tc_patterns(side)
    return patterns, _relabelled(patterns)
