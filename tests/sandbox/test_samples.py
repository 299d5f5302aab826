"""The sample class's programs, in each sandbox."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ONE_OF_EACH_LANGUAGE = ("ada-numpy", "basil-octave", "cleo-make", "emil-cpp", "fern-java")


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock"])
@pytest.mark.parametrize("student", ONE_OF_EACH_LANGUAGE)
def test_a_sample_trains_and_saves(make_box, kind, student):
    files = {p.name: p.read_bytes() for p in (ROOT / "submissions" / student / "hw5").iterdir()}
    inputs = {"task.pat": (ROOT / "fixtures/xor.pat").read_bytes()}
    arguments = ["-p", "task.pat", "-H", "3", "-e", "5", "-o", "end.wts"]
    outcome = make_box(f"me:{kind}").attempt(files, [(arguments, inputs, "end.wts")])[-1]
    assert outcome.status == 0, outcome.stderr
    assert outcome.stdout.count("RMSE") == 5
    assert len(outcome.saved.split()) >= 3 * 3 + 4
