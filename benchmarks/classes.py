"""Invented classes, for the benchmarks."""

import numpy as np

from grader.assignment import load_assignment
from reference.backprop import Backprop, Run
from reference.files import format_weights
from reference.network import Network
from tests.turnins import program, write_turnin

PATTERNS = load_assignment().patterns
HIDDEN = {"and": 2, "or": 2, "not": 1, "xor": 2, "tc": 8}


def trained_until(task, count, seed, rmse=0.1, rule=None, patterns=None):
    """Networks from their own random starts, each stopped at the first epoch at which every row
    is right and the RMSE is this low. A run that gets stuck is dropped, as a student would."""
    rng, rule = np.random.default_rng(seed), rule or Backprop()
    patterns = patterns or PATTERNS[task]
    sizes, done = patterns.sizes(HIDDEN[task]), []
    middle = (patterns.teacher.min() + patterns.teacher.max()) / 2
    while len(done) < count:
        runs = (count - len(done)) * 3 // 2 + 8
        run = Run(Network(sizes, rng.uniform(-1, 1, (runs, sizes.total))))
        for _ in range(1500):
            rule.epoch(run, patterns, rng.random((len(run.step), len(patterns))).argsort())
            output = rule.forward(run.network, patterns.inputs)[1]
            right = ((output > middle) == (patterns.teacher > middle)).all(axis=(1, 2))
            error = rule.error(patterns.teacher, output).sum(axis=(1, 2)) / patterns.spread
            stop = right & (error <= rmse)
            done += [Network(sizes, values) for values in run.network.values[stop]]
            run = Run(Network(sizes, run.network.values[~stop]), run.step[~stop])
            if len(done) >= count or stop.all():
                break
    return [done[index] for index in rng.permutation(count)]


def honest(count, seed, rmse=0.1):
    """For each student, a network by task."""
    columns = [trained_until(task, count, [seed, i], rmse) for i, task in enumerate(HIDDEN)]
    return [dict(zip(HIDDEN, row, strict=True)) for row in zip(*columns, strict=True)]


def random_networks(count, seed, scale):
    rng = np.random.default_rng(seed)
    sizes = {task: PATTERNS[task].sizes(hidden) for task, hidden in HIDDEN.items()}
    return [
        {task: Network.random(size, rng, -scale, scale) for task, size in sizes.items()}
        for _ in range(count)
    ]


def write_class(folder, students, source=None):
    source = source or {"bp.py": program()}
    for number, networks in enumerate(students):
        files = {
            f"{task}.wts": network if isinstance(network, str) else format_weights(network)
            for task, network in networks.items()
        }
        readme = {"README": f"Invented student {number}.\n"}
        write_turnin(folder / f"s{number:04}" / "hw5", readme | source | files)
    return folder
