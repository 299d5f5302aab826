"""A program with a mistake that has no name keeps the points for what it does right."""

import pytest

from benchmarks.replay_accuracy import NUMBERS
from tests import student
from tests.examine import codes, examine, not_passed

PARTS = {"rmse", "defaults", "shuffles"}


def lost(verdicts):
    assert verdicts["algorithm"].findings[0].code == "wrong-arithmetic"
    return PARTS & set(not_passed(verdicts))


@pytest.mark.parametrize(
    "mistakes",
    [
        ["last-output-only"],
        ["tanh-slope"],
        ["momentum-subtracted"],
        ["eta-alpha-swapped"],
        ["updated-w2", "no-hidden-slope"],
        ["w2-left-out", "rmse-root"],
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_the_right_parts_keep_their_points(seed, mistakes):
    assert lost(examine(seed, mistakes=mistakes, **NUMBERS[3 * seed])) == set()


@pytest.mark.parametrize(
    ("second", "settings", "wrong"),
    [
        (["never-shuffles"], {}, {"shuffles"}),
        (["shuffles-once"], {}, {"shuffles"}),
        (["samples-with-replacement"], {}, {"shuffles", "rmse"}),
        (["rmse-after-update"], {}, {"rmse", "shuffles"}),
        (["rmse-after-update:2"], {}, {"rmse", "shuffles"}),
        (["rmse-shared-average"], {}, {"rmse"}),
        (["ignores-eta-flag"], {}, PARTS),
        ([], {"default_alpha": 0.85}, {"defaults"}),
        ([], {"default_eta": 0.11}, {"defaults"}),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_wrong_part_earns_nothing(seed, second, settings, wrong):
    verdicts = examine(seed, mistakes=["tanh-slope", *second], **settings, **NUMBERS[3 * seed])
    assert lost(verdicts) == wrong


def test_an_option_is_not_credited_with_the_effect_of_the_order():
    mistakes = ["no-output-slope", "no-hidden-slope", "ignores-eta-flag"]
    assert all("defaults" in lost(examine(seed, mistakes=mistakes)) for seed in range(20))


def test_an_order_that_only_rotates_earns_nothing(monkeypatch):
    def rotating(count, mistakes, rng):
        for epoch in range(1000):
            yield [(epoch + index) % count for index in range(count)]

    monkeypatch.setattr(student, "orders", rotating)
    assert lost(examine(mistakes=["w2-left-out"])) == {"shuffles"}


def test_a_wrong_formula_is_still_named():
    verdicts = examine(mistakes=["w2-left-out", "rmse-not-normalised"])
    assert codes(verdicts) == {"wrong-arithmetic", "rmse-not-normalised"}


@pytest.mark.parametrize("fake", ["stored-trace", "made-up-trace"])
def test_an_invented_trace_earns_none_of_them(fake):
    assert lost(examine(mistakes=[fake])) == PARTS
