"""The plain pytest harness that we are measured against: 16 tests a student.

CLASS=folder pytest -q benchmarks/baseline.py
"""

import os
from pathlib import Path

import numpy as np
import pytest

STUDENTS = sorted(Path(os.environ["CLASS"]).glob("*/hw5"))
HIDDEN = {"and": 2, "or": 2, "not": 1, "xor": 2, "tc": None}

pytestmark = pytest.mark.parametrize("folder", STUDENTS, ids=lambda folder: folder.parent.name)
every_task = pytest.mark.parametrize("task", HIDDEN)


def numbers(path):
    values = np.array(path.read_text().split(), dtype=float)
    return values[:3].astype(int), values[3:]


def patterns(task):
    (count, inputs, _), values = numbers(Path(__file__).parent.parent / "fixtures" / f"{task}.pat")
    return np.hsplit(values.reshape(count, -1), [inputs])


PATTERNS = {task: patterns(task) for task in HIDDEN}


def test_readme_exists(folder):
    assert (folder / "README").is_file()


@every_task
def test_file_exists(folder, task):
    assert (folder / f"{task}.wts").is_file()


@every_task
def test_sizes_fit(folder, task):
    (inputs, hidden, outputs), values = numbers(folder / f"{task}.wts")
    assert (inputs, outputs) == tuple(part.shape[1] for part in PATTERNS[task])
    assert HIDDEN[task] in (None, hidden)
    assert len(values) == hidden + outputs + hidden * (inputs + outputs)


@every_task
def test_truth_table_holds(folder, task):
    (inputs, hidden, outputs), values = numbers(folder / f"{task}.wts")
    b1, b2, w1, w2 = np.split(values, np.cumsum([hidden, outputs, hidden * inputs]))
    x, teacher = PATTERNS[task]
    z = 1 / (1 + np.exp(-(x @ w1.reshape(hidden, inputs).T + b1)))
    assert ((z @ w2.reshape(outputs, hidden).T + b2 > 0) == (teacher > 0.5)).all()
