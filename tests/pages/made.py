"""Results built by hand, so that a page can be compared with figures known beforehand."""

from decimal import Decimal

import numpy as np

from grader.findings import Finding, Reproduction
from grader.results import (
    Band,
    CheckResult,
    NetworkResult,
    Results,
    SubmissionResult,
    TaskResult,
    Truth,
)

HOSTILE = "=1+1 <script>alert(1)</script><img src=x onerror=alert(1)> \"'[red]{{7*7}}\x1b[31m\u202e"
HOSTILE_SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")
BAND = Band(32, [1, 500, 1000], [1, 0.01, 0.001], [1, 0.1, 0.01], [1, 1, 0.1])
BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND = TaskResult("and", Truth(BITS, [[0], [0], [0], [1]]), BAND)
PROBE = Reproduction("bp -p probe.pat -H 4", {"probe.pat": "2 1\n0 1\t1\n", "start.wts": "3 4 2\n"})


def finding(code="updated-w2", message="W2 changes first.", severity="error", **fields):
    return Finding(code, severity, message, fields.pop("hint", "Compute deltas first."), **fields)


def check(name, status="pass", worth=10, *findings, **fields):
    worth = Decimal(worth)
    score = Decimal(fields.pop("score", worth if status == "pass" else 0))
    pending = worth if status == "review" else Decimal(0)
    return CheckResult(name, status, score, pending, worth, findings, **fields)


def student(identifier, score=100, *, pending=0, checks=(), **fields):
    status = "review" if pending else "pass" if score == 100 else "fail"
    defaults = {"status": status, "final": not pending, "max_score": Decimal(100)}
    return SubmissionResult(
        id=identifier,
        score=Decimal(score),
        pending=Decimal(pending),
        checks=tuple(checks),
        **defaults | fields,
    )


def results(*students, **fields):
    return Results(submissions=students, **{"assignment": "hw5", "mode": "class"} | fields)


def network(task, sizes, weights, **fields):
    """A graded network, run here by the handout's equations."""
    inputs, hidden, outputs = sizes
    b1, b2, w1, w2 = np.split(np.array(weights), np.cumsum([hidden, outputs, hidden * inputs]))
    units = 1 / (1 + np.exp(-(np.array(task.truth.inputs) @ w1.reshape(hidden, -1).T + b1)))
    got = 1 / (1 + np.exp(-(units @ w2.reshape(outputs, -1).T + b2)))
    wrong = np.flatnonzero(((got > 0.5) != (np.array(task.truth.teacher) > 0.5)).any(axis=1))
    known = {"reading": "as written", "rmse": 0.1, "reached_at": 500} | fields
    return NetworkResult(
        task.name,
        sizes,
        list(map(float, weights)),
        outputs=got.tolist(),
        wrong=wrong.tolist(),
        **known,
    )


def first_input(task=AND):
    """A network that copies its first input: as an AND gate, it gets the row `1 0` wrong."""
    return network(task, (2, 1, 1), [-10, -5, 20, 0, 10])
