import errno
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

import reference
from reference import Backprop, job, read_log, read_patterns, read_weights, train_seeds
from tests.reference.running import TC, XOR, bp, table_outputs, trace

pytestmark = pytest.mark.filterwarnings("error")
XOR2 = ("-p", XOR, "-H", 2)
PRESET = ("--preset", "psych209")
COMMAND = [sys.executable, "-c", "from reference.cli import main; main()", *map(str, XOR2)]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_number_of_epochs_is_run_in_full():
    result = bp(*XOR2, "-e", 400, "-l", 1, "--seed", 1)
    errors = trace(result)
    assert list(errors) == list(range(1, 401))
    assert errors[399] < 0.01
    assert result.stderr == ""


def test_zero_epochs_load_and_save(tmp_path):
    text = "2 2 1\n1e-07 -2.5 3\n0.123457 5\n6 7\n8 9\n"
    (tmp_path / "a.wts").write_text(text)
    assert bp(*XOR2, "-e", 0, "-i", "a.wts", "-o", "b.wts").output == ""
    assert (tmp_path / "b.wts").read_text() == text


def test_training_stops_at_convergence():
    *earlier, last = trace(bp(*XOR2, "-l", 1, "--seed", 1)).values()
    assert last < 0.01 <= min(earlier)


def test_training_that_never_converges_has_a_ceiling(monkeypatch):
    monkeypatch.setattr("reference.settings.MOST_EPOCHS", 50)
    result = bp("-p", XOR, "-H", 1)
    assert len(trace(result)) == 50
    assert "limit of 50 epochs" in result.stderr


@pytest.mark.parametrize(("path", "epochs"), [(XOR, 300), (TC, 20)])
def test_a_seed_gives_that_run_of_train_seeds(path, epochs):
    networks, rmse = train_seeds(Backprop(), read_patterns(path), 3, range(6), epochs, (-1, 0.7))
    options = ("--seed", 5, "--weight-range", -1, 0.7, "--digits", 17, "-o", "end.wts")
    errors = trace(bp("-p", path, "-H", 3, "-e", epochs, *options))
    assert list(errors.values()) == pytest.approx(rmse[5], abs=1e-11)
    assert read_weights("end.wts").values == pytest.approx(networks.values[5], abs=1e-11)


def test_without_a_seed_runs_differ():
    assert trace(bp(*XOR2, "-e", 3)) != trace(bp(*XOR2, "-e", 3))


def test_the_table_shows_a_saved_network(tmp_path):
    (tmp_path / "a.wts").write_text("2 2 1  0 0 0  1 0  0 0  2 -2")
    result = bp(*XOR2, "-i", "a.wts", "--table")
    high = 1 / (1 + np.exp(1 - 2 / (1 + np.exp(-1))))
    assert "epoch" not in result.stdout
    assert table_outputs(result) == pytest.approx([0.5, 0.5, high, high], abs=1e-6)


def test_constant_targets_get_tss(tmp_path):
    (tmp_path / "flat.pat").write_text("3 1 1  0 0.1  1 0.1  2 0.1")
    result = bp("-p", "flat.pat", "-H", 1, "-e", 2)
    assert len(trace(result, "tss")) == 2
    assert "RMSE is undefined" in result.stderr


def test_the_preset_is_the_cse150_rule_at_twice_the_rate():
    bp(*PRESET, "-e", 0, "-o", "start.wts")
    bp(*PRESET, "-e", 40, "--batch-size", 2, "-l", 0.4, "-m", 0.5, "-o", "a.wts")
    same = ("-e", 40, "--batch-size", 2, "-l", 0.8, "-m", 0.5, "--in-order", "-i", "start.wts")
    bp(*XOR2, *same, "-o", "b.wts")
    assert read_weights("a.wts").values.tolist() == read_weights("b.wts").values.tolist()


@pytest.mark.parametrize(
    "change",
    [
        "-H 3",
        "--random-start",
        "--weight-range 0 2",
        "--fan-in",
        "--batch-size 1",
        "--ecrit 0.5",
        "--test-interval 7",
        "--funny-tanh",
        "--normalise",
    ],
)
def test_a_setting_changes_the_preset(change):
    assert trace(bp(*PRESET, *change.split()), "tss") != trace(bp(*PRESET), "tss")


def test_permuting_changes_small_batches():
    online = (*PRESET, "--batch-size", 1, "-e", 30, "--seed", 1)
    assert trace(bp(*online, "--permute"), "tss") != trace(bp(*online), "tss")


def test_cross_entropy_is_reported_as_tce():
    outputs = np.array(table_outputs(bp(*PRESET, "-e", 0, "--table")))
    errors = trace(bp(*PRESET, "--loss", "cross-entropy"), "tce")
    assert errors[0] == pytest.approx(-np.log(abs([1, 0, 0, 1] - outputs)).sum(), abs=2e-5)
    assert errors[max(errors)] < 0.05


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("-p xor.pat", 2, "Missing option '-H'"),
        ("-H 2", 2, "Missing option '-p'"),
        ("-p xor.pat -H 0", 2, "hidden is 0"),
        ("-p xor.pat -H 2 -e -1", 2, "epochs is -1"),
        ("-p xor.pat -H 2 -l nan", 2, "eta is nan"),
        ("-p xor.pat -H 2 --seed -1", 2, "seed is -1"),
        ("-p xor.pat -H 2 --weight-range 1 -1", 2, "low end first"),
        ("-p xor.pat -H 2 --fan-in -i wide.wts", 2, "one start"),
        ("-p xor.pat -H 2 --funny-tanh --loss cross-entropy", 2, "Cross-entropy needs outputs"),
        ("-p xor.pat -H 2 -o xor.pat", 2, "both the weight file and the pattern file"),
        ("-p xor.pat -H 2 --from-epoch 3", 2, "needs a log"),
        ("-p xor.pat -H 2000000000", 1, "the limit is"),
        ("-p xor.pat -H 5000 --view a.html", 1, "the viewer shows"),
        ("-p xor.pat -H 2 --batch-size 3", 1, "does not divide"),
        ("-p xor.pat -H 2 --components 3", 1, "no more than 2"),
        ("-p xor.pat -H 1 -i wide.wts -e 0", 1, "3-1-1 network"),
        ("-p xor.pat -H 2 -o no/folder.wts", 1, "no/folder.wts"),
        ("-p xor.pat -H 2 -o .", 1, "directory"),
        ("-p missing.pat -H 2", 1, "missing.pat"),
        ("-p bad.pat -H 2", 1, "bad.pat: line 2, column 3"),
        ("-p huge.pat -H 2", 1, "too large"),
        ("-p huge.pat -H 2 --pca", 1, "too large"),
        ("-p huge.pat -H 2 --loss cross-entropy", 1, "targets from 0 to 1"),
        ("--resume xor.pat", 1, "not a log"),
        ("--resume xor.pat -l 2", 2, "only -e and --ecrit"),
    ],
)
def test_bad_input_is_refused_before_training(tmp_path, options, status, cause):
    files = {
        "xor.pat": XOR.read_text(),
        "wide.wts": "3 1 1  0 0  1 1 1  1",
        "bad.pat": "1 1 1\n0 1\x1b[2J",
        "huge.pat": "2 1 1  1e300 1e300  -1e300 0",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = bp(*options.split(), status=status)
    assert cause in result.stderr
    assert "\x1b" not in result.stderr
    assert result.stdout == ""
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_divergence_keeps_the_old_weights_and_a_usable_log(tmp_path):
    (tmp_path / "end.wts").write_text("earlier")
    result = bp(*XOR2, "-m", 9, "-e", 999, "-o", "end.wts", "--log", "log", "--view", "v", status=1)
    assert f"diverged in epoch {len(trace(result)) + 1}" in result.stderr
    assert (tmp_path / "end.wts").read_text() == "earlier"
    assert np.isfinite(read_log("log").network.values).all()


def test_a_save_that_fails_after_training_leaves_a_log(monkeypatch):
    def full_disk(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(job, "replace_file", full_disk)
    assert "No space left" in bp(*XOR2, "-e", 5, "-o", "end.wts", status=1).stderr
    assert read_log("bp-log-1.json").epoch == 5


def started(*options, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*COMMAND, *options], text=True, **streams)


def test_ctrl_c_saves_a_run_that_goes_on_exactly():
    with started("-e", "100000000", "--seed", "1", "-o", "end.wts") as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        done = len((first + process.stdout.read()).splitlines())
        assert "--resume bp-log-1.json --log bp-log-1.json -o end.wts" in process.stderr.read()
    assert process.returncode == 130
    assert read_weights("end.wts").sizes == (2, 2, 1)
    resumed = trace(bp("--resume", "bp-log-1.json", "-e", 1, "--digits", 17))
    whole = trace(bp(*XOR2, "-e", done + 1, "--seed", 1, "--digits", 17))
    assert resumed == {done + 1: whole[done + 1]}


@pytest.mark.parametrize(("options", "status"), [("-e 100000000", 141), ("-e 3000 --log log", 0)])
def test_a_closed_pipe_ends_the_run_unless_there_is_something_to_save(options, status):
    with started(*options.split()) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == status
    assert status or read_log("log").epoch == 3000


def test_progress_goes_to_the_terminal_and_not_among_the_epoch_lines(tmp_path):
    terminal, other_end = os.openpty()
    with (
        open(tmp_path / "out", "w") as out,
        started("-e", "100000000", stdout=out, stderr=other_end) as process,
    ):
        os.close(other_end)
        shown = b""
        while b"left" not in shown:
            shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
    os.close(terminal)
    assert b"/100,000,000" in shown
    assert re.fullmatch(r"(epoch \d+ : RMSE = \S+\n)+", (tmp_path / "out").read_text())


def test_the_package_imports_nothing_until_it_is_asked():
    script = "import sys, reference; print([m for m in sys.modules if 'reference.' in m])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize("name", reference.__all__)
def test_each_export_exists_and_is_documented(name):
    assert getattr(reference, name) is not None
    assert f"`{name}" in (XOR.parents[1] / "docs" / "simulator.md").read_text("utf-8")


def test_the_documented_example_runs(capsys):
    page = (XOR.parents[1] / "docs" / "simulator.md").read_text("utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print.*# (.*)", example)
