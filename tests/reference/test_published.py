"""Figures from outside the project."""

import numpy as np
import pytest

from reference import Patterns, psych209, signals_at, train
from tests.reference.running import XOR, bp, trace

# The start weights of McClelland and Rumelhart's 1987 `bp` program, whose runs are below.
START = (
    "2 2 1\n-0.276589 -0.402498 0.279299\n0.432171 0.448781\n-0.038413 0.036489\n0.272080 0.081714"
)
ONLINE = {1: 1.0545166, 100: 1.0094512, 1000: 0.9944260, 1200: 0.7394160, 1516: 0.0398647}
BATCH = {1: 1.0506521, 100: 0.9998458, 200: 0.9508672, 250: 0.5445841, 289: 0.0397616}
# From the saved TensorFlow notebook in github.com/alex-ten/PDP.
NOTEBOOK = {
    0: 1.050652,
    30: 1.001790,
    60: 1.000007,
    120: 0.999662,
    180: 0.988751,
    210: 0.896726,
    240: 0.648826,
    270: 0.146813,
    300: 0.024760,
}


@pytest.mark.parametrize(
    ("options", "published"), [("--in-order", ONLINE), ("--batch-size 4 -l 0.5", BATCH)]
)
def test_the_1987_program(tmp_path, options, published):
    (start := tmp_path / "start.wts").write_text(START)
    errors = trace(bp("-p", XOR, "-H", 2, "-i", start, "--ecrit", 0.04, *options.split()))
    assert list(errors) == list(range(1, max(published) + 1))
    assert {epoch: errors[epoch] for epoch in published} == pytest.approx(published, abs=2e-5)


def test_the_psych209_run():
    errors = trace(bp("--preset", "psych209", "--digits", 9), "tss")
    assert list(errors) == [*range(0, 360, 30), 359]
    assert {epoch: errors[epoch] for epoch in NOTEBOOK} == pytest.approx(NOTEBOOK, abs=2e-6)


def test_the_psych209_worked_example():
    """The handout's figures. Those of the output are p00's, though it calls them p11's."""
    signals = signals_at(train(psych209.patterns(), psych209.SETTINGS, psych209.start()), 0)
    assert signals.hidden.net[3] == pytest.approx([0.60, -0.40], abs=5e-3)
    assert signals.hidden.a[3] == pytest.approx([0.65, 0.40], abs=5e-3)
    assert signals.output.a[0] == pytest.approx([0.6057], abs=5e-5)
    assert signals.output.de_da[0] == pytest.approx([1.2115], abs=5e-5)
    assert signals.output.de_dnet[0] == pytest.approx([0.289], abs=5e-4)


def test_the_cse150_denominator():
    teacher = np.array([[1.0, 1, 1, 1, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1, 0, 0]]).T
    assert Patterns(np.zeros((8, 1)), teacher).spread == 3.5
