import numpy as np
import pytest

from reference import Backprop, Network, Patterns, Run, Settings, Sizes, Training, signals_at

SIZES = Sizes(3, 4, 2)
KINDS = {
    "sigmoid": {},
    "funny-tanh": {"funny_tanh": True},
    "cross-entropy": {"loss": "cross-entropy"},
}
RNG = np.random.default_rng(0)
PATTERNS = Patterns(RNG.uniform(-1.5, 1.5, (4, 3)), RNG.uniform(0, 1, (4, 2)))
START = Network.random(SIZES, RNG, -1, 1)


def squash(kind, net):
    return 1.7159 * np.tanh(2 * net / 3) if kind == "funny-tanh" else 1 / (1 + np.exp(-net))


def loss(kind, teacher, output):
    if kind == "cross-entropy":
        return -(teacher * np.log(output) + (1 - teacher) * np.log(1 - output)).sum()
    return ((teacher - output) ** 2).sum()


def total_error(kind, values, rows=slice(None)):
    """Written apart from the reference, from the order of a weight file."""
    b1, b2, w1, w2 = np.split(values, [4, 6, 18])
    hidden = squash(kind, PATTERNS.inputs[rows] @ w1.reshape(4, 3).T + b1)
    return loss(kind, PATTERNS.teacher[rows], squash(kind, hidden @ w2.reshape(2, 4).T + b2))


def differences(function, at):
    return [(function(at + step) - function(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]


def close(expected):
    return pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("convention", ["cse150", "psych209"])
def test_a_step_descends_the_gradient(kind, convention):
    settings = Settings(4, 1, eta=0.3, batch_size=None, convention=convention, **KINDS[kind])
    step = Training(PATTERNS, settings, START).finish().network.values - START.values
    gradient = np.array(differences(lambda values: total_error(kind, values), START.values))
    half = convention == "cse150" and kind != "cross-entropy"
    assert step == close(-0.3 * gradient / (2 if half else 1))


@pytest.mark.parametrize("kind", KINDS)
def test_every_signal_is_a_derivative(kind):
    signals = signals_at(Training(PATTERNS, Settings(4, **KINDS[kind]), START), 0)
    teacher, w2, b2 = PATTERNS.teacher[2], START.w2, START.output_bias[0]

    def from_output(output):
        return loss(kind, teacher, output)

    def from_hidden(hidden):
        return from_output(squash(kind, w2 @ hidden + b2))

    for layer, onward in (signals.output, from_output), (signals.hidden, from_hidden):
        assert layer.a[2] == close(squash(kind, layer.net[2]))
        assert layer.de_da[2] == close(differences(onward, layer.a[2]))
        by_net = differences(lambda net, onward=onward: onward(squash(kind, net)), layer.net[2])
        assert layer.de_dnet[2] == close(by_net)
    for found, rows in (signals.gradient.values[2], [2]), (signals.summed.values, slice(None)):
        assert found == close(differences(lambda v, r=rows: total_error(kind, v, r), START.values))
    assert signals.total_error == close(total_error(kind, START.values))


@pytest.mark.parametrize("batch_size", [1, 2, 4])
def test_runs_side_by_side_equal_runs_alone(batch_size):
    rng = np.random.default_rng(1)
    starts = rng.uniform(-1, 1, (3, SIZES.total))
    orders = rng.random((3, 4)).argsort()
    rule = Backprop(batch_size=batch_size)
    together = Run(Network(SIZES, starts.copy()))
    errors = rule.epoch(together, PATTERNS, orders)
    for at in range(3):
        alone = Run(Network(SIZES, starts[at].copy()))
        assert rule.epoch(alone, PATTERNS, orders[at]) == pytest.approx(errors[at], abs=1e-14)
        assert alone.network.values == pytest.approx(together.network.values[at], abs=1e-14)


def test_cross_entropy_stays_finite_when_outputs_saturate():
    start = Network(SIZES, 1000 * START.values)
    training = Training(PATTERNS, Settings(4, 3, loss="cross-entropy"), start).finish()
    assert training.epoch == 3
    assert np.isfinite(training.errors).all()
