"""Another course's assignment is graded from its TOML file, and the manual describes that file."""

import io
import json
import random
import re
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import msgspec
import pytest

from grader.assignment import Assignment
from tests import student
from tests.turnins import program, write_turnin

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "parity"
FLAGS = {
    "-p": "--data",
    "-H": "--units",
    "-e": "--epochs",
    "-l": "--rate",
    "-m": "--momentum",
    "-i": "--load",
    "-o": "--save",
}


def lab_program(**settings):
    text = program(**{"default_eta": 0.25, "default_alpha": 0.8} | settings)
    return re.sub(r'"(-\w)"', lambda flag: f'"{FLAGS[flag[1]]}"', text)


@cache
def trained(task, hidden):
    """By the independent student program. From small weights, parity takes it too long."""
    patterns = (EXAMPLE / f"{task}.pat").read_text()
    _, inputs, outputs = map(int, patterns.split()[:3])
    start = student.Weights((inputs, hidden, outputs), partial(random.Random(0).uniform, -2, 2))
    files = {"in": patterns, "start": start.text(None, "%g")}
    words = ["-p", "in", "-H", str(hidden), "-l", "0.2", "-i", "start", "-o", "out"]
    student.main(words, seed=0, files=files, out=io.StringIO())
    return files["out"]


@pytest.mark.parametrize(
    ("hidden", "source", "score", "failed"),
    [
        pytest.param(2, lab_program(), 50, [], id="right"),
        pytest.param(3, lab_program(), 46, ["encoder.dimensions", "encoder.behaviour"], id="4-3-4"),
        pytest.param(2, lab_program(mistakes=["updated-w2"]), 35, ["program.algorithm"], id="w2"),
        pytest.param(2, lab_program(default_eta=0.1), 49, ["program.defaults"], id="hw5's eta"),
        pytest.param(2, program(), 24.5, ["program.runs"], id="hw5's flags"),
    ],
)
def test_parity_and_the_encoder(tmp_path, hidden, source, score, failed):
    weights = {"parity.wts": trained("parity", 8), "encoder.wts": trained("encoder", hidden)}
    write_turnin(tmp_path / "lab3", {"README": "Lists and loops.", "bp.py": source} | weights)
    options = ["--assignment", EXAMPLE / "parity.toml", "--format", "json"]
    grade = [sys.executable, "-m", "grader", tmp_path / "lab3", *options]
    done = subprocess.run(grade, capture_output=True, text=True)
    assert done.returncode == bool(failed), done.stdout + done.stderr
    [mark] = json.loads(done.stdout)["submissions"]
    assert [check["id"] for check in mark["checks"] if check["status"] == "fail"] == failed
    assert (mark["score"], mark["pending"], mark["max_score"]) == (score, 0, 50)


def test_the_manual_shows_the_example_and_every_key():
    manual = (ROOT / "docs" / "assignment.md").read_text("utf-8")
    assert (EXAMPLE / "parity.toml").read_text("utf-8") in manual
    records = msgspec.json.schema(Assignment)["$defs"].values()
    keys = {key for record in records for key in record["properties"]}
    assert keys - set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", manual)))) == set()
