"""The zip's own two scripts, in a tree laid out as Gradescope lays out /autograder."""

import json
import shutil
import zipfile

import pytest

from grader.assignment import FIXTURES
from grader.commands.gradescope import command
from tests.turnins import write_turnin

LATE = "\n[late]\ndeadline = 2027-12-07T23:59:59-08:00\npercent_per_day = 2.5\n"
ON_TIME = "2027-12-07T14:22:32.365935-08:00"


@pytest.fixture(scope="module")
def root(tmp_path_factory, machine, wheel):
    course = shutil.copytree(FIXTURES, tmp_path_factory.mktemp("staff") / "course")
    with (course / "hw5.toml").open("a") as file:
        file.write(LATE)
    options = ["--assignment", course / "hw5.toml", "--published", "--install", wheel]
    command.main(list(map(str, [course / "auto.zip", *options])), standalone_mode=False)

    root = tmp_path_factory.mktemp("autograder")
    with zipfile.ZipFile(course / "auto.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    machine.must("bash source/setup.sh", root, AUTOGRADER_ROOT=root)
    return root


@pytest.fixture
def submission(root):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    return root / "submission"


@pytest.fixture
def hand_in(root, machine):
    def run(time=ON_TIME):
        (root / "submission_metadata.json").write_text(json.dumps({"created_at": time}))
        print(machine.must("./run_autograder", root, AUTOGRADER_ROOT=root))
        return json.loads((root / "results" / "results.json").read_text())

    return run


@pytest.mark.parametrize("where", [".", "hw5"])
def test_correct_work_gets_every_point(submission, hand_in, where):
    write_turnin(submission / where)
    results = hand_in()
    assert (results["score"], results["extra_data"]["final"]) == (100, True)
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert sum(test["max_score"] for test in results["tests"]) == 100


def test_the_time_of_hand_in_decides_lateness(submission, hand_in):
    write_turnin(submission)
    assert hand_in("2027-12-08T00:30:00.000000-08:00")["score"] == 97.5


def test_a_program_reaches_neither_the_source_nor_the_results(root, submission, hand_in):
    write_turnin(submission)
    program = submission / "bp.py"
    paths = {f"{root}/source/hw5.toml": "r", f"{root}/results/results.json": "a"}
    program.write_text(
        f"for path, mode in {paths}.items():\n"
        "    try:\n        open(path, mode)\n"
        "    except OSError:\n        continue\n"
        "    raise SystemExit('reached ' + path)\n" + program.read_text()
    )
    assert hand_in()["score"] == 100


def test_an_empty_submission_earns_nothing(submission, hand_in):
    assert hand_in()["score"] == 0


def test_a_grader_that_dies_while_writing_leaves_a_valid_file(root, submission, hand_in):
    grade = root / "venv" / "bin" / "grade"
    real = grade.read_bytes()
    grade.write_text("#!/bin/sh\necho '{\"score\": 1' > results/graded.json\nexit 1\n")
    try:
        results = hand_in()
    finally:
        grade.write_bytes(real)
    assert (results["score"], results["extra_data"]["final"]) == (0, False)
    assert "not your mark" in results["output"]
