"""Makes turn-ins for tests."""

import random
from functools import cache
from pathlib import Path

import numpy as np

from grader.assignment import load_assignment
from reference.backprop import Backprop
from reference.files import format_weights
from reference.network import Network
from reference.seeded import train_seeds

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "submissions"
TASKS = ("and", "or", "not", "xor", "tc")
_RUNS = 24


def program(**settings):
    """The text of a bp.py: tests/student.py with these switches."""
    text = (ROOT / "tests" / "student.py").read_text()
    return text.replace("SETTINGS = {}", f"SETTINGS = {settings!r}")


@cache
def trained(task):
    """Networks that have learned a task of hw5, each from its own seed."""
    patterns = load_assignment().patterns[task]
    hidden, epochs = {"not": (1, 200), "xor": (2, 500), "tc": (8, 250)}.get(task, (2, 200))
    seeds = range(1000, 1000 + _RUNS)
    networks, rmse = train_seeds(Backprop(0.3), patterns, hidden, seeds, epochs, (-1, 1))
    return [Network(networks.sizes, values) for values in networks.values[rmse[:, -1] < 0.03]]


def good_files(index=0, **settings):
    """A whole correct turn-in, by file name. The first ten indices share no weights."""
    files = {f"{task}.wts": format_weights(trained(task)[index]) for task in TASKS}
    return {
        "README": "Backpropagation, with lists and loops.\n",
        "bp.py": program(**settings),
    } | files


def write_turnin(folder, files=None):
    """Writes `files` (a correct turn-in by default); a value of None leaves that file out."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (good_files() if files is None else files).items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def disguised(network, seed, decimals=3):
    """The text of the same network with its hidden units reordered and flipped, then rounded."""
    rng = random.Random(seed)
    inputs, hidden, outputs = network.sizes
    order = rng.sample(range(hidden), hidden)
    signs = np.array([rng.choice((1, -1)) for _ in order])
    w2 = network.w2[:, order]
    parts = (
        network.hidden_bias[0, order] * signs,
        network.output_bias[0] + w2[:, signs < 0].sum(axis=1),  # s(-x) = 1 - s(x)
        network.w1[order] * signs[:, None],
        w2 * signs,
    )
    numbers = (f"{value:.{decimals}f}" for part in parts for value in part.ravel())
    return f"{inputs} {hidden} {outputs}\n" + "\n".join(numbers)


def checks_of(submission):
    return {check.id: check for check in submission.checks}


def codes_of(submission):
    """The codes that cost or hold back something, or warn."""
    return {finding.code for finding in submission.all_findings() if finding.severity != "note"}
