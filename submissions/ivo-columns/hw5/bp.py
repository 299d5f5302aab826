"""Backprop with row vectors: A[i, j] is the weight from input i to hidden unit j."""

import sys
from pathlib import Path

import numpy as np


def logistic(v):
    return 1.0 / (1.0 + np.exp(-v))


def parse(name):
    a, b, c, *rest = Path(name).read_text().split()
    return (int(a), int(b), int(c)), np.array([float(r) for r in rest])


def unpack(theta, ni, nh, no):
    """Views into the one long parameter vector."""
    start = nh + no
    A = theta[start : start + ni * nh].reshape(ni, nh)
    B = theta[start + ni * nh :].reshape(nh, no)
    return theta[:nh], theta[nh:start], A, B


def run(flags):
    (count, ni, no), table = parse(flags["-p"])
    table = table.reshape(count, -1)
    scale = np.square(table[:, ni:] - table[:, ni:].mean(0)).sum()
    nh = int(flags["-H"])
    rng = np.random.default_rng()

    theta = rng.normal(scale=0.5, size=nh + no + ni * nh + nh * no)
    if "-i" in flags:
        dims, theta = parse(flags["-i"])
        if dims != (ni, nh, no):
            raise SystemExit(f"expected {(ni, nh, no)} weights, got {dims}")
    a, b, A, B = unpack(theta, ni, nh, no)
    step = np.zeros_like(theta)

    for n in range(int(flags["-e"])):
        loss = 0.0
        for row in rng.permutation(table):
            x, t = row[:ni], row[ni:]
            h = logistic(x @ A + a)
            o = logistic(h @ B + b)
            loss += (t - o) @ (t - o)
            do = (t - o) * o * (1 - o)
            dh = (B @ do) * h * (1 - h)
            slope = np.concatenate([dh, do, np.outer(x, dh), np.outer(h, do)], axis=None)
            step = float(flags["-l"]) * slope + float(flags["-m"]) * step
            theta += step
        print("epoch", n + 1, ": RMSE =", format(loss / scale, "g"))

    if "-o" in flags:
        rows = [(ni, nh, no), theta[: nh + no], *A, *B]
        Path(flags["-o"]).write_text("".join(" ".join(f"{v:g}" for v in r) + "\n" for r in rows))


given = dict(zip(sys.argv[1::2], sys.argv[2::2], strict=True))
run({"-e": "3000", "-l": "0.1", "-m": "0.9"} | given)
