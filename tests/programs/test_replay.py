"""The program's checks, on tests/student.py, which shares no code with the reference."""

import re

import pytest
from msgspec.structs import replace

from benchmarks.replay_accuracy import outcome, pair
from grader.diagnosis.epochs import epoch_lines
from tests import student
from tests.examine import codes, examine, not_passed


def printing(change):
    return lambda outcome, _: replace(outcome, stdout=change(outcome.stdout))


def scaled(factor):
    return printing(lambda out: re.sub(r"= (\S+)", lambda m: f"= {float(m[1]) * factor:g}", out))


def finding(verdicts, check):
    return verdicts[check].findings[0]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"float32": True, "error_format": "%.4f", "weight_format": "%f"},
        {"error_format": "%.2f"},
        {"error_format": "%r", "weight_format": "%.17e"},
        {"mistakes": ["chatty", "epoch-zero"]},
        {"edit": printing(lambda out: re.sub(r"h (\d+)", lambda m: f"h {int(m[1]) - 1}", out))},
        {"edit": lambda outcome, _: replace(outcome, stdout="", stderr=outcome.stdout)},
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_correct_program_passes(seed, settings):
    verdicts = examine(seed, **settings)
    assert (not_passed(verdicts), codes(verdicts)) == ({}, set())


@pytest.mark.parametrize("code", [*student.LISTED, *student.VARIANTS])
def test_each_listed_mistake_is_named(code):
    wanted = "passed" if code == "rmse-root" else "named"
    assert [outcome(seed, [code]) for seed in range(4)] == [wanted] * 4


@pytest.mark.parametrize("seed", range(40))
def test_two_mistakes_are_named_at_once(seed):
    assert outcome(seed, pair(seed)) == "named"


@pytest.mark.parametrize("code", [*student.UNLISTED, "stored-trace", "made-up-trace"])
def test_an_unknown_mistake_fails_with_no_guess(code):
    assert outcome(0, [code]) == "failed with no guess"


def test_a_program_that_runs_away_is_not_paid_for_an_order_that_cannot_be_seen():
    def overflowing(outcome, words):
        return (
            replace(outcome, stdout="epoch 1 : RMSE = nan", saved=None)
            if "0.002" in words
            else outcome
        )

    verdicts = examine(edit=overflowing, mistakes=["slope-of-net"])
    assert (codes(verdicts), verdicts["shuffles"].status) == ({"slope-of-net"}, "skip")


def test_the_order_is_judged_although_the_funny_tanh_saturates():
    verdicts = examine(15, funny_tanh=True, float32=True, mistakes=["shuffles-once"])
    assert not_passed(verdicts) == {"shuffles": "fail"}


@pytest.mark.parametrize(
    ("seed", "numbers"), [(142, {"float32": True}), (209, {"error_format": "%.4f"})]
)
def test_a_saturated_funny_tanh_is_taken_for_no_mistake(seed, numbers):
    assert not_passed(examine(seed, funny_tanh=True, **numbers)) == {}


def test_the_evidence_for_an_unknown_mistake():
    verdicts = examine(mistakes=["hidden-biases-frozen"])
    assert not_passed(verdicts) == {"algorithm": "fail"}
    unknown = finding(verdicts, "algorithm")
    assert unknown.code == "wrong-arithmetic"
    assert re.match(r"epoch 1: you printed [\d.]+, .* from [\d.]+ to [\d.]+", unknown.details[0])
    assert "the hidden biases by" in unknown.details[1]
    assert set(unknown.reproduction.files) < set(unknown.reproduction.command.split())


def test_two_right_epochs_do_not_excuse_a_wrong_third(monkeypatch):
    epoch = student.Network.epoch

    def tiring(network, patterns, order):
        network.count = getattr(network, "count", 0) + 1
        network.eta *= 0.5 if network.count == 3 else 1
        return epoch(network, patterns, order)

    monkeypatch.setattr(student.Network, "epoch", tiring)
    assert not_passed(examine()) == {"algorithm": "fail"}


@pytest.mark.parametrize(
    ("settings", "check", "code"),
    [
        ({"edit": scaled(1.3)}, "rmse", "rmse-wrong"),
        ({"edit": printing(lambda out: "")}, "rmse", "no-epoch-lines"),
        ({"error_format": "%.0f"}, "rmse", "rmse-wrong"),
        ({"mistakes": ["no-save"]}, "weights", "weights-not-saved"),
        ({"mistakes": ["saves-start-weights"]}, "weights", "wrong-weights-saved"),
        ({"mistakes": ["saves-3-decimals"]}, "weights", "low-precision"),
        ({"mistakes": ["accepts-misfit"]}, "weights", "accepts-misfit"),
        ({"mistakes": ["ignores-eta-flag"]}, "defaults", "option-ignored"),
        ({"default_alpha": 0.5}, "defaults", "wrong-defaults"),
        ({"mistakes": ["same-start-weights"]}, "learns", "same-start-weights"),
        *(({"layout": layout}, "weights", layout) for layout in student.LAYOUTS),
    ],
)
def test_a_fault_costs_the_one_check_that_owns_it(settings, check, code):
    verdicts = examine(**settings)
    assert (not_passed(verdicts), codes(verdicts)) == ({check: "fail"}, {code})


@pytest.mark.parametrize("other", [{"mistakes": ["no-save"]}, {"edit": scaled(1.3)}])
def test_the_order_is_judged_from_the_trace_or_the_weights_alone(other):
    settings = other | {"mistakes": [*other.get("mistakes", []), "never-shuffles"]}
    assert finding(examine(**settings), "shuffles").code == "never-shuffles"


def test_start_weights_that_are_far_too_large_do_not_learn(monkeypatch):
    monkeypatch.setattr(student.random.Random, "uniform", lambda rng, *_: 900 * rng.random())
    verdicts = examine()
    assert (not_passed(verdicts), codes(verdicts)) == ({"learns": "fail"}, {"does-not-learn"})


@pytest.mark.parametrize(("eta", "alpha"), [(0.25, 0.9), (0.1, 0), (0.01, 0.5), (1, 0.95)])
def test_wrong_defaults_are_recovered(eta, alpha):
    verdicts = examine(default_eta=eta, default_alpha=alpha, float32=True)
    assert f"uses eta {eta} and alpha {alpha}," in finding(verdicts, "defaults").message


@pytest.mark.parametrize("float32", [False, True])
@pytest.mark.parametrize(("tanh", "normalise"), [(True, False), (False, True), (True, True)])
def test_extra_credit_costs_nothing(tanh, normalise, float32):
    verdicts = examine(funny_tanh=tanh, normalise=normalise, float32=float32)
    assert not_passed(verdicts) == {}
    assert codes(verdicts) == {*["funny-tanh"] * tanh, *["normalised-inputs"] * normalise}


@pytest.mark.parametrize("settings", [{"funny_tanh": True}, {"layout": "column-major"}])
def test_a_mistake_is_named_under_another_reading(settings):
    assert finding(examine(mistakes=["updated-w2"], **settings), "algorithm").code == "updated-w2"


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"mistakes": ["one-epoch-short"]}, "epoch-count"),
        ({"edit": lambda outcome, _: replace(outcome, status=outcome.status or 10)}, "exit-status"),
    ],
)
def test_a_small_slip_is_a_warning(settings, code):
    verdicts = examine(**settings)
    assert (not_passed(verdicts), codes(verdicts)) == ({}, {code})


def silent(outcome, _):
    return replace(outcome, stdout="", saved=None)


def test_a_program_that_says_nothing_earns_nothing():
    verdicts = examine(edit=silent)
    assert (codes(verdicts), verdicts["runs"].status) == ({"no-contract"}, "fail")
    assert not any(verdict.credit for verdict in verdicts.values())


@pytest.mark.parametrize("settings", [{"edit": silent}, {"mistakes": ["start-weights-ignored"]}])
def test_an_unpublished_contract_costs_nothing(settings):
    verdicts = examine(published=False, **settings)
    assert {verdict.status for verdict in verdicts.values()} == {"review"}
    assert "contract-not-published" in codes(verdicts)


@pytest.mark.parametrize(
    "edit",
    [
        lambda outcome, words: replace(outcome, saved=None) if "0" in words else outcome,
        lambda outcome, _: replace(outcome, status=0),
    ],
)
def test_what_only_the_contract_asks_counts_once_it_is_published(edit):
    assert not_passed(examine(published=False, edit=edit)) == {}
    assert not_passed(examine(published=True, edit=edit)) == {"weights": "fail"}


@pytest.mark.parametrize(
    "line",
    [
        "epoch 12 : RMSE = 1.07067",
        "Epoch   12:\trmse=1.07067",
        "EPOCH 12/100, RMSE: 1.07067 (0.2 s)",
        "\x1b[32mepoch 12\x1b[0m : RMSE = [1.07067]\r",
        "[INFO] epoch=12 loss=3 RMSE=np.float64(1.07067)",
        "stop at epoch 12 or RMSE 0.01\nepoch 12 : RMSE = 1.07067\nepoch 12 : RMSE = 9",
    ],
)
def test_epoch_lines_as_programs_print_them(line):
    assert epoch_lines(f"loading\n{line}\ndone\n") == {12: "1.07067"}


def test_another_option_for_saving_is_review_until_ours_is_published():
    assert not_passed(examine(published=False, mistakes=["no-save"])) == {"weights": "review"}


@pytest.mark.parametrize("first", [0, 1])
def test_one_epoch_too_many_is_a_warning(monkeypatch, first):
    trace = student.trace

    def longer(network, patterns, epochs, rng):
        return ((n - 1 + first, error) for n, error in trace(network, patterns, epochs + 1, rng))

    monkeypatch.setattr(student, "trace", longer)
    verdicts = examine()
    assert (not_passed(verdicts), codes(verdicts)) == ({}, {"epoch-count"})


@pytest.mark.parametrize("change", [lambda order: order[1:] + order[:1], lambda order: order[::-1]])
def test_an_order_that_changes_by_a_rule_is_no_shuffle(monkeypatch, change):
    def orders(count, *_):
        order = list(range(count))
        while True:
            yield (order := change(order))

    monkeypatch.setattr(student, "orders", orders)
    verdicts = examine()
    assert (not_passed(verdicts), codes(verdicts)) == ({"shuffles": "fail"}, {"order-not-random"})


@pytest.mark.parametrize(("keeps_file", "unsettled"), [(True, {}), (False, {"weights": "review"})])
def test_a_plot_that_fails_on_the_grading_machine_costs_nothing(keeps_file, unsettled):
    def plotting(outcome, _):
        stderr, saved = "error: no graphics toolkits are available!", outcome.saved
        return replace(outcome, status=1, stderr=stderr, saved=saved if keeps_file else None)

    assert not_passed(examine(edit=plotting)) == unsettled


def test_a_crash_at_zero_epochs_is_shown():
    def fragile(outcome, words):
        return (
            replace(outcome, status=1, stderr="NameError", saved=None) if "0" in words else outcome
        )

    assert examine(edit=fragile)["weights"].findings[1].details == ("NameError",)


def test_a_progress_indicator_hides_no_epoch_line():
    output = "".join(f"epoch {n} : RMSE = 0.{n}\n\r... {n}0%" for n in range(1, 9))
    assert sorted(epoch_lines(output)) == list(range(1, 9))
