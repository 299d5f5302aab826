"""Copied weights."""

import numpy as np

from benchmarks.classes import honest
from grader import grade
from grader.diagnosis.similarity import find_similar
from reference.files import parse_weights
from reference.network import Network, Sizes
from tests.turnins import TASKS, disguised, good_files, trained, write_turnin


def copied(*tasks, seed=0):
    return {f"{task}.wts": disguised(trained(task)[0], seed) for task in tasks}


def groups(folder, students, **options):
    for name, files in students.items():
        write_turnin(folder / name, files)
    results = grade(folder, run=False, **options)
    return results, {group.ids: set(group.files) for group in results.similar}


def test_disguised_copies_are_grouped_and_cost_nothing(tmp_path):
    students = {
        "ann": good_files(0),
        "bo": good_files(1) | copied("tc", seed=1),
        "cy": good_files(2) | {"tc.wts": disguised(trained("tc")[0], 2, decimals=6)},
        "di": good_files(3),
    }
    results, found = groups(tmp_path, students)
    assert found == {("ann", "bo", "cy"): {"tc.wts"}}
    assert "unseeded" in results.similar[0].evidence
    assert results.submissions[2].score == 60


def test_one_small_network_alone_is_no_evidence(tmp_path):
    assert groups(tmp_path, {"ann": good_files(0), "bo": good_files(1) | copied("xor")})[1] == {}


def test_all_the_small_networks_together_are(tmp_path):
    small = copied(*TASKS[:4])
    _, found = groups(tmp_path, {"ann": good_files(0), "bo": good_files(1) | small})
    assert found == {("ann", "bo"): set(small)}


def test_an_earlier_year_is_searched_but_not_reported_on(tmp_path):
    for name in ("old", "older"):
        write_turnin(tmp_path / "2025" / name, good_files(5))
    write_turnin(tmp_path / "2025" / "eve", good_files(0))
    students = {"bo": good_files(1) | copied("tc"), "di": good_files(3)}
    _, found = groups(tmp_path / "now", students, earlier=[tmp_path / "2025"])
    assert found == {("2025/eve", "bo"): {"tc.wts"}}


def test_honest_runs_are_not_flagged():
    assert find_similar(dict(zip(map(str, range(150)), honest(150, 7), strict=True)), {}) == []


def test_the_same_numbers_in_other_places_are_another_network():
    network = trained("tc")[0]
    scrambled = Network(network.sizes, network.values.copy())
    scrambled.w1[:] = np.roll(network.w1, 1, axis=1)
    assert find_similar({"a": {"tc": network}, "b": {"tc": scrambled}}, {}) == []


def test_textbook_weights_are_no_evidence():
    typed = parse_weights(b"2 2 1 -10 -30 -10 20 20 20 20 20 -40")
    files = dict.fromkeys("abc", typed) | {"d": Network(Sizes(9, 2, 1), np.zeros(23))}
    assert find_similar({"ann": files, "bo": files}, {}) == []
