"""Dimensions, precision and behaviour, on networks that were set by hand or trained by a program
that shares no code with the grader."""

import io
import shutil
from decimal import Decimal
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import grade
from grader.assignment import FIXTURES
from grader.diagnosis.digits import is_rounded
from reference.backprop import Backprop
from reference.files import format_weights, parse_weights, write_patterns
from reference.network import Network, Patterns, Sizes
from reference.seeded import train_seeds
from reference.tc import tc_patterns
from tests import student
from tests.turnins import TASKS, checks_of, codes_of, disguised, good_files, trained, write_turnin


@pytest.fixture
def graded(tmp_path):
    def run(changes, published=True):
        folder = write_turnin(tmp_path / "hw5", good_files() | changes)
        return grade(folder, run=False, published=published).submissions[0]

    return run


def saved(task, number_format="%g", layout=None):
    """A trained network, as the independent student's program writes it."""
    network = trained(task)[0]
    weights = student.Weights(tuple(network.sizes))
    weights.load(format_weights(network, 17), None, float)
    return weights.text(layout, number_format)


def learned(patterns, hidden, epochs=150):
    networks, rmse = train_seeds(Backprop(0.3), patterns, hidden, range(6), epochs, (-1, 1))
    return format_weights(Network(networks.sizes, networks.values[rmse[:, -1].argmin()]))


def test_a_wrong_row_is_shown(graded):
    # OR, in place of XOR, but for the last digits.
    result = graded({"xor.wts": "2 2 1 -5.00001 -9 -5.00001 10.00001 10 0.1 0.1 10 0.1"})
    check = checks_of(result)["xor.behaviour"]
    assert [finding.code for finding in check.findings] == ["not-learned", "wrong-task"]
    assert check.findings[0].details == ("1 1 -> 0.993, teacher 0",)
    assert result.score == 53


@pytest.mark.parametrize(
    ("gain", "points", "codes"),
    [(6.00001, 7, set()), (1.20001, 3.5, {"undertrained"}), (0.00201, 0, {"not-learned"})],
)
def test_behaviour_by_how_far_the_outputs_are_from_a_half(graded, gain, points, codes):
    # The outputs are s(gain / 2) and s(-gain / 2), so the RMSE is 4 s(-gain / 2)^2.
    result = graded({"not.wts": f"1 1 1 20.00001 {-gain / 2} -40.00001 {gain}"})
    assert checks_of(result)["not.behaviour"].score == Decimal(str(points))
    assert codes_of(result) == codes
    rmse = next(network.rmse for network in result.networks if network.task == "not")
    assert rmse == pytest.approx(4 / (1 + np.exp(gain / 2)) ** 2, rel=1e-5)


def test_weights_that_overflow_earn_nothing(graded):
    result = graded({"xor.wts": "2 2 1" + " 1.23456e308 -1.23456e308" * 4 + " 1e308"})
    assert checks_of(result)["xor.behaviour"].score == 0


def test_a_wrong_hidden_size_costs_dimensions_and_half_of_behaviour(graded):
    xor = Patterns(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]]))
    result = graded({"xor.wts": learned(xor, 4, 600)})
    assert (result.score, codes_of(result)) == (Decimal("55.5"), {"wrong-hidden-size"})
    assert checks_of(result)["xor.behaviour"].findings[0].code == "works-with-allowance"


def test_sizes_that_do_not_fit_block_behaviour(graded):
    result = graded({"xor.wts": saved("not")})
    assert (result.score, codes_of(result)) == (52, {"wrong-sizes", "wrong-task"})
    assert checks_of(result)["xor.behaviour"].blocked_by == "xor.dimensions"


def test_a_missing_file_costs_its_task_alone(graded):
    result = graded({"or.wts": None})
    assert (result.score, codes_of(result)) == (50, {"missing-file"})


@pytest.mark.parametrize(
    ("number_format", "lost"),
    [
        ("%g", 0),
        ("%f", 0),
        ("%.5f", 0),
        ("%r", 0),
        ("%e", 0),
        ("%.4f", 5),
        ("%.5g", 5),
        ("%.2e", 5),
    ],
)
def test_precision(graded, number_format, lost):
    result = graded({f"{task}.wts": saved(task, number_format) for task in TASKS})
    assert (result.score, codes_of(result)) == (60 - lost, {"low-precision"} if lost else set())


def test_a_short_file_takes_the_verdict_of_the_others(graded):
    assert graded({"not.wts": saved("not", "%.2f")}).score == 60


def test_small_fixed_point_numbers_are_not_rounded():
    assert not is_rounded(["0.01234"] * 9)
    assert is_rounded(["0.0123"] * 9)


@pytest.mark.parametrize("layout", student.LAYOUTS)
def test_another_layout_is_named_and_half_paid(graded, layout):
    result = graded({f"{task}.wts": saved(task, layout=layout) for task in TASKS})
    assert codes_of(result) == {layout}
    checks = checks_of(result)
    marks = {(checks[f"{t}.format"].score, checks[f"{t}.behaviour"].score) for t in TASKS}
    assert marks - {(1, 7)} == {(0, Decimal("3.5"))}


def test_one_file_in_another_layout_is_not_paid(graded):
    result = graded({"xor.wts": saved("xor", layout="biases-negated")})
    assert (result.score, codes_of(result)) == (53, {"not-learned"})


def test_networks_that_work_without_biases_are_half_paid(graded):
    files = {
        "and.wts": "2 2 1 -9.00001 -9 -0.5 -0.5 0 0",
        "or.wts": "2 2 1 9.00001 9 -9 -9 9 -19",
        "xor.wts": "2 2 1 9.00001 9 0.900001 0.9 60 -77",
        "not.wts": "1 1 1 -9.00001 9",
    }
    assert checks_of(graded(files))["or.behaviour"].score == 0  # Two that work prove nothing.
    files["and.wts"] = "2 2 1 -0.900001 -0.9 9.00001 9 -77 16.5"
    checks = checks_of(graded(files))
    assert [checks[f"{task}.behaviour"].score for task in ("and", "or", "xor")] == [3.5] * 3


@cache
def extra_credit(task, funny_tanh, normalise):
    hidden, epochs = {"not": (1, 100), "tc": (8, 60)}.get(task, (2, 300))
    rate = ("0.01" if task == "tc" else "0.02") if funny_tanh else "0.5"
    for seed in range(60):
        files, out = {"p": (FIXTURES / f"{task}.pat").read_text()}, io.StringIO()
        flags = ["-p", "p", "-H", str(hidden), "-e", str(epochs), "-l", rate, "-o", "w"]
        student.main(
            flags, files=files, out=out, seed=seed, funny_tanh=funny_tanh, normalise=normalise
        )
        if float(out.getvalue().split()[-1]) < 0.05:
            return files["w"]
    raise AssertionError(f"the student's program did not learn {task}")


@pytest.mark.parametrize(
    ("tanh", "normalise", "code"),
    [(False, True, "normalised-inputs"), (True, True, "funny-tanh")],
)
def test_extra_credit_gets_full_marks(graded, tanh, normalise, code):
    # The sample juno-tanh has the funny tanh alone, which is slow to train on TC.
    result = graded({f"{task}.wts": extra_credit(task, tanh, normalise) for task in TASKS})
    assert (result.status, result.score) == ("pass", 60)
    assert code in {finding.code for finding in result.all_findings()}


def test_extra_credit_on_tc_alone_goes_to_a_person(graded):
    result = graded({"tc.wts": extra_credit("tc", True, True)})
    assert (result.score, result.pending, codes_of(result)) == (53, 7, {"possible-extra-credit"})


def test_tc_normalised_as_the_handout_words_it_goes_to_a_person(graded):
    ours = tc_patterns()
    inputs = (ours.inputs - 5 / 16) / ours.inputs[0].std()  # Every shape has five cells.
    result = graded({"tc.wts": learned(Patterns(inputs, ours.teacher), 8)})
    assert (result.score, result.pending, codes_of(result)) == (53, 7, {"possible-extra-credit"})


def test_tc_is_as_the_design_draws_it():
    patterns = tc_patterns(3)
    shapes = {
        "".join(".#"[int(x)] for x in row): t
        for row, [t] in zip(patterns.inputs, patterns.teacher, strict=True)
    }
    ts = ["###.#..#.", "#..####..", ".#..#.###", "..####..#"]
    cs = [".##.#..##", "#.####...", "##..#.##.", "...####.#"]
    assert shapes == dict.fromkeys(ts, 1) | dict.fromkeys(cs, 0)
    assert [len(tc_patterns(side)) for side in (4, 9)] == [32, 392]


@pytest.mark.parametrize(("side", "swapped"), [(3, False), (3, True), (4, True)])
def test_another_tc_passes_until_ours_is_published(graded, side, swapped):
    ours = tc_patterns(side)
    files = {"tc.wts": learned(Patterns(ours.inputs, abs(swapped - ours.teacher)), 8, 250)}
    assert graded(files, published=False).score == 60
    result = graded(files, published=True)
    assert (checks_of(result)["tc.behaviour"].score, result.pending) == (0, 0)


@pytest.mark.parametrize(
    ("inputs", "published", "score", "pending", "code"),
    [
        (16, False, 53, 7, "other-tc-patterns"),
        (16, True, 53, 0, "not-learned"),
        (20, False, 52, 8, "other-tc-patterns"),
        (20, True, 52, 0, "wrong-sizes"),
        (8, True, 52, 8, "reduced-inputs"),
    ],
)
def test_a_tc_network_that_misses_our_patterns(graded, inputs, published, score, pending, code):
    network = Network.random(Sizes(inputs, 3, 1), np.random.default_rng(0), -1, 1)
    result = graded({"tc.wts": format_weights(network)}, published)
    assert (result.score, result.pending, codes_of(result)) == (score, pending, {code})


def test_our_tc_is_not_taken_for_pca_in_a_course_with_a_larger_grid(tmp_path):
    course = shutil.copytree(FIXTURES, tmp_path / "course")
    write_patterns(course / "tc.pat", Patterns(np.eye(25), np.arange(25.0)[:, None] % 2))
    [result] = grade(write_turnin(tmp_path / "hw5"), course / "hw5.toml", run=False).submissions
    assert (result.score, result.pending, codes_of(result)) == (52, 0, {"wrong-sizes"})


def test_typed_weights_are_pointed_out_and_still_work(graded):
    result = graded({"xor.wts": "2 2 1 -10 -30 -10 20 20 20 20 20 -40"})
    assert (result.score, codes_of(result)) == (59, {"typed-weights", "low-precision"})


def test_the_place_on_the_band_is_where_the_median_run_gets(graded):
    result = graded({})
    patterns = Patterns(np.array([[0.0], [1]]), np.array([[1.0], [0]]))
    median = np.median(train_seeds(Backprop(), patterns, 1, range(32), 1000)[1], axis=0)
    network = next(network for network in result.networks if network.task == "not")
    assert median[network.reached_at - 1] <= network.rmse < median[network.reached_at - 2]
    [finding] = checks_of(result)["not.trace"].findings
    assert finding.code == "place-on-band"
    assert finding.message.endswith(f"epoch {network.reached_at:,}")


def test_a_log_is_compared_with_the_band_and_the_weights(graded):
    files, out = {"p": (FIXTURES / "and.pat").read_text()}, io.StringIO()
    student.main(["-p", "p", "-H", "2", "-e", "800", "-o", "w"], files=files, out=out, seed=1)
    result = graded({"and.wts": files["w"], "and.log": out.getvalue()})
    note = checks_of(result)["and.trace"].findings[1]
    assert (note.code, codes_of(result)) == ("trace-on-band", set())
    assert "at epoch 800" in note.message
    assert result.curves["and"][0].epochs[-1] == 800
    for log in ("epoch 1 : RMSE = 0.9", "nothing"):
        result = graded({"and.log": log})
        assert (result.score, result.status, codes_of(result)) == (60, "pass", {"log-mismatch"})


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 9), st.integers(), st.sampled_from([" ", "\r\n", "\t\t"]), st.floats(0.05, 1))
def test_marks_survive_reordering_and_reformatting(tmp_path_factory, index, seed, space, shrink):
    files = good_files(index)
    networks = {name: parse_weights(files[name].encode()) for name in files if ".wts" in name}
    networks = {name: Network(n.sizes, n.values * shrink) for name, n in networks.items()}
    plain = {name: format_weights(network, 12) for name, network in networks.items()}
    mixed = {name: disguised(n, seed, 12).replace("\n", space) for name, n in networks.items()}
    marks = []
    for version in (plain, mixed):
        folder = write_turnin(tmp_path_factory.mktemp("hw5"), files | version)
        [result] = grade(folder, run=False, published=True).submissions
        marks.append([check.score for check in result.checks if "precision" not in check.id])
    assert marks[0] == marks[1]
