import json

import pytest

from reference import FormatError, Settings, job, read_log, read_patterns, train
from tests.reference.running import TC, XOR, bp

RUNS = [
    ("-p", XOR, "-H", 2),
    ("-p", TC, "-H", 3, "--pca", "--normalise", "--funny-tanh", "--fan-in", "-l", 0.01),
    ("--preset", "psych209", "--permute", "--batch-size", 2, "--loss", "cross-entropy"),
]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("run", RUNS)
def test_any_checkpoint_resumes_exactly(tmp_path, run):
    exact = ("--digits", 17)
    run = (*run, "--seed", 3, "--test-interval", 10, *exact)
    whole = bp(*run, "-e", 90, "-o", "whole.wts", "--log", "whole").stdout
    bp(*run, "-e", 37, "--log", "part")
    for options in ("part", "-e", 53), ("whole", "--from-epoch", 30):
        rest = bp("--resume", *options, "-o", "rest.wts", *exact).stdout
        assert rest.splitlines() == whole.splitlines()[-6:]
        assert (tmp_path / "rest.wts").read_text() == (tmp_path / "whole.wts").read_text()


def test_a_log_gives_the_same_viewer_as_its_run(tmp_path):
    bp(*RUNS[1], "-e", 9, "--log", "log", "--view", "a.html")
    assert bp("--load", "log", "--view", "b.html").stdout == ""
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_a_folder_gets_a_new_log_for_each_run():
    for epochs in 4, 7:
        bp(*RUNS[0], "-e", epochs, "--log", ".")
    assert [read_log(f"bp-log-{number}.json").epoch for number in (1, 2)] == [4, 7]


def test_a_long_run_saves_its_log_on_the_way(monkeypatch):
    saved = []
    monkeypatch.setattr(job, "LOG_SECONDS", -1.0)
    monkeypatch.setattr(job, "write_log", lambda path, training: saved.append(training.epoch))
    bp(*RUNS[0], "-e", 5, "--log", "log")
    assert (saved[0], saved[-1]) == (1, 5)


def test_checkpoints_thin_out_evenly(monkeypatch):
    monkeypatch.setattr("reference.training.MOST_CHECKPOINTS", 5)
    training = train(read_patterns(XOR), Settings(2, epochs=100, test_interval=3))
    assert list(training.history()) == [0, 24, 48, 72, 96, 100]


def test_a_finished_run_or_a_missing_checkpoint_is_explained():
    bp("--preset", "psych209", "--log", "log")
    assert "lower --ecrit" in bp("--resume", "log").stderr
    assert "nearest is 30" in bp("--resume", "log", "--from-epoch", 31, status=1).stderr


@pytest.mark.parametrize(
    "damage",
    [
        {"bp_log": 2},
        {"errors": [1.0]},
        {"checkpoints": {}},
        {"inputs": [[0], [0, 1], [1, 0], [1, 1]]},
        {"teacher": [[0]]},
        {"settings": {"hidden": 3}},
        {"settings": {"hidden": 2, "test_interval": 0}},
        {"projection": [[0, 0, 0], [1, 1, 1], None, None]},
    ],
    ids=str,
)
def test_a_damaged_log_is_refused(tmp_path, damage):
    bp(*RUNS[0], "-e", 3, "--log", log := tmp_path / "log")
    log.write_text(json.dumps(json.loads(log.read_text()) | damage))
    with pytest.raises(FormatError, match="damaged"):
        read_log(log)
