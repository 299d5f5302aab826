import numpy as np
import pytest

from reference import (
    FUNNY_TANH,
    Network,
    Patterns,
    Settings,
    Sizes,
    Training,
    normalise,
    pca,
    read_patterns,
    read_weights,
    write_patterns,
)
from tests.reference.running import TC, XOR, bp, table_outputs

pytestmark = pytest.mark.filterwarnings("error")


def test_funny_tanh_keeps_one_and_minus_one():
    assert FUNNY_TANH(np.array([-1.0, 1.0])) == pytest.approx([-1, 1], abs=1e-5)


def test_funny_tanh_learns_targets_of_minus_one_and_one():
    result = bp("-p", XOR, "-H", 4, "--funny-tanh", "--fan-in", "-l", 0.01, "--seed", 1, "--table")
    assert table_outputs(result) == pytest.approx([-1, 1, 1, -1], abs=0.2)


def test_other_targets_are_left_alone():
    patterns = Patterns(np.eye(3), np.array([[0.0], [0.5], [1.0]]))
    teacher = Training(patterns, Settings(1, funny_tanh=True)).patterns.teacher
    assert teacher.ravel().tolist() == [0, 0.5, 1]


def test_fan_in_sets_each_layers_deviation():
    network = Network.by_fan_in(Sizes(400, 100, 200), np.random.default_rng(0))
    assert (network.w1.std(), network.w2.std()) == pytest.approx((1 / 20, 1 / 10), rel=0.02)


def test_normalising_is_by_input_and_spares_a_constant():
    inputs = np.array([[1.0, 0.1], [2, 0.1], [3, 0.1]])
    root = 1.5**0.5
    assert normalise(inputs) == pytest.approx(np.array([[-root, 0], [0, 0], [root, 0]]), abs=1e-15)


def test_pca_keeps_the_top_half_of_the_covariances_eigenvalues():
    inputs = np.random.default_rng(0).normal(size=(50, 5)) @ np.triu(np.ones((5, 5))) + 7
    eigenvalues = np.linalg.eigvalsh(np.cov(inputs.T, ddof=0))[::-1]
    projection = pca(inputs)
    assert projection.eigenvalues == pytest.approx(eigenvalues)
    assert np.cov(projection(inputs).T, ddof=0) == pytest.approx(np.diag(eigenvalues[:3]), abs=1e-9)


def test_the_eigenvalues_are_shown():
    rows = bp("-p", TC, "-H", 2, "-e", 0, "--pca").stderr.splitlines()[1:]
    assert [row.endswith("yes") for row in rows] == [True] * 8 + [False] * 8
    variance = read_patterns(TC).inputs.var(axis=0).sum()
    assert sum(float(row.split()[1]) for row in rows) == pytest.approx(variance, rel=1e-5)


@pytest.mark.parametrize("tanh", [[], ["--funny-tanh"]], ids=["sigmoid", "tanh"])
@pytest.mark.parametrize("trick", ["--normalise", "--pca", "--normalise --components 1"])
def test_a_saved_file_gives_the_same_outputs_on_the_raw_inputs(tmp_path, trick, tanh):
    rng = np.random.default_rng(0)
    inputs = np.c_[rng.normal([1000, -5, 0], [0.01, 1, 30], (12, 3)), np.full(12, 0.1)]
    patterns, first, second = (tmp_path / name for name in ("far.pat", "a.wts", "b.wts"))
    write_patterns(patterns, Patterns(inputs, rng.integers(0, 2, (12, 1)) * 1.0), 12)
    common = ("-p", patterns, "-H", 3, "--table", *tanh)
    trained = table_outputs(bp(*common, "-e", 20, "-l", 0.01, "-o", first, *trick.split()))
    assert read_weights(first).sizes == (4, 3, 1)
    assert table_outputs(bp(*common, "-i", first)) == pytest.approx(trained, abs=2e-5)
    bp(*common, "-i", first, "-o", second, *trick.split())
    assert read_weights(second).values == pytest.approx(read_weights(first).values, rel=1e-6)
