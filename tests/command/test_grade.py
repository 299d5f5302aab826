"""The `grade` command, as people and scripts see it."""

import json
import os
import re
import shutil
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from grader.assignment import FIXTURES
from grader.plugins import module_names
from tests.command.running import run, run_json
from tests.packing import PACKINGS, read_class
from tests.turnins import SAMPLES, good_files, write_turnin

# Classroom 50 needs its platform's variables, which tests/platforms sets.
FORMATS = [name for name in module_names("grader.reports.formats") if name != "classroom50"]
UNLEARNED_TC = "16 1 1" + " 0.123456" * 19


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


def assignment(tmp_path, old, new):
    path = shutil.copytree(FIXTURES, tmp_path / "course") / "hw5.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path


@pytest.mark.parametrize(
    ("changes", "status"),
    [({}, 0), ({"or.wts": None}, 1), ({"tc.wts": UNLEARNED_TC}, 3)],
)
def test_the_exit_status(tmp_path, changes, status):
    folder = write_turnin(tmp_path / "class" / "sam" / "hw5", good_files() | changes)
    assert run(folder, "--no-run").status == status
    assert run("class", "--no-run", "--class").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "nowhere"),
        (["."], "No turn-in found"),
        ([], "PATH"),
        ([".", "--assignment", "hw6"], "hw5, psych209"),
        ([".", "--write", "report.xml"], "FORMAT=FILE"),
        ([SAMPLES, "--gradebook", FIXTURES / "and.pat"], "needs --out"),
        ([SAMPLES, "--gradebook", FIXTURES / "and.pat", "--out=o", "--scale", "--no-run"], "never"),
        (["explain", "updated-w3"], "Did you mean updated-w2"),
    ],
)
def test_a_wrong_call(arguments, words):
    ran = run(*arguments)
    assert (ran.status, ran.stdout) == (2, "")
    assert words in ran.stderr


def test_results_are_never_written_into_a_turn_in(tmp_path):
    folder = write_turnin(tmp_path / "hw5")
    assert run(folder, "--no-run", "--out", folder / "out").status == 2
    assert {path.name for path in folder.iterdir()} == set(good_files())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hidden = 2", "hiden = 2", "`hiden`"),
        ("behaviour = 7\n", "behavior = 7\n", "`behavior`"),
        ("learns = 5", "lerns = 5", "`lerns`"),
        ("[points.turnin]", "[points.turn_in]", "`turn_in`"),
        ("files = 5", "files = -5", "`points.turnin.files`"),
        ("hidden = 2", 'hidden = "two"', "task[0].hidden"),
        ('name = "or"', 'name = "and"', "`and` is already taken"),
        ('"and.pat"', '"nand.pat"', "nand.pat"),
        ('"and.pat"', '"hw5.toml"', "hw5.toml"),
        ('trace_task = "xor"', 'trace_task = "xnor"', "`xnor`"),
        ("format = 1\nname", "format = 2\nname", "`format`"),
    ],
)
def test_a_fault_in_the_assignment_is_named(tmp_path, old, new, words):
    ran = run(SAMPLES, "--no-run", "--assignment", assignment(tmp_path, old, new))
    assert ran.status == 2
    assert words in ran.stderr


def test_the_json_has_the_public_names(tmp_path):
    write_turnin(tmp_path / "mquill" / "hw5", good_files() | {"xor.wts": "2 2 1\n1 2 3\n4 5\n6"})
    results = run_json("mquill/hw5", "--no-run")
    [student] = results["submissions"]
    assert (results["schema"], results["assignment"], results["similar"]) == (1, "hw5", [])
    wanted = {"id": "mquill", "status": "fail", "score": 50, "pending": 0, "max_score": 60}
    assert wanted.items() <= student.items()
    [check] = [check for check in student["checks"] if check["status"] == "fail"]
    assert {"id": "xor.format", "score": 0, "max_score": 1}.items() <= check.items()
    wanted = {"code": "too-few-numbers", "severity": "error", "file": "xor.wts", "line": 4}
    assert wanted.items() <= check["findings"][0].items()


@pytest.mark.parametrize("name", FORMATS)
def test_every_report_has_the_same_exact_figure(tmp_path, name):
    course = assignment(tmp_path, "files = 5\nreadme = 5", "files = 0.1\nreadme = 0.2")
    ran = run(write_turnin(tmp_path / "hw5"), "--no-run", "--assignment", course, "--format", name)
    assert re.search(r"50\.3\b", ran.stdout)


def test_the_table_of_one_turn_in(tmp_path):
    write_turnin(tmp_path / "sam" / "hw5", good_files() | {"or.wts": "2 2 1\n0.5 x 1\n"})
    text = run("sam/hw5", "--no-run").stdout
    assert "Taken for one turn-in. --no-run" in text
    assert "or    fail 0/1  skip 0/1    skip 0/1   skip 0/7\n" in text
    assert re.search(r"^xor  [▁-█]{20}  ", text, re.M)
    assert (
        "FAIL  or.format  0/1  not-a-number\n"
        "      or.wts:2:5: 'x' is not a number.\n"
        "      2 | 0.5 x 1\n"
        "      hint: Write only numbers"
    ) in text
    assert "\nFAIL  50/60\n" in text


@pytest.mark.parametrize("columns", [80, 120])
@pytest.mark.parametrize("path", [SAMPLES, SAMPLES / "kit-messy"])
def test_tables_fit_the_terminal(monkeypatch, columns, path):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = run(path, "--no-run").stdout
    assert max(map(cell_len, text.splitlines())) <= columns
    assert "\x1b" not in text


def test_the_table_of_a_class():
    text = run(SAMPLES, "--no-run").stdout
    assert re.search(r"^mona-borrowed +fail +58/60 +low-precision, typed-weights$", text, re.M)
    assert "13 students: 10 pass, 3 fail\n" in text
    assert "Look-alike weights: ada-numpy, mona-borrowed" in text


def test_students_text_stays_text(tmp_path):
    names = ["Lee [late] (2)", "[bold]x", "::error::a", "##[group]b", "c\x1b[2J", "caf\udce9"]
    bad = {"or.wts": b"2 2 1\n1 \x1b[31m\xe9 ::warning::x ##[error]y", "\x1b]0;x\x07": "x"}
    for name in names:
        write_turnin(tmp_path / "class" / name, good_files() | bad)
    texts = [run(path, "--no-run").stdout for path in ["class", *(f"class/{n}" for n in names)]]
    assert "Lee [late] (2)  fail" in texts[0]
    assert "\n[bold]x " in texts[0]
    as_json = run("class", "--no-run", "--format", "json").stdout
    assert len(json.loads(as_json.encode())["submissions"]) == len(names)
    ElementTree.fromstring(run("class", "--no-run", "--format", "junit").stdout.encode())
    for text in (*texts, as_json):
        assert not re.search(r"\x1b|\x07|##\[|^\s*::", text, re.M)


@pytest.mark.parametrize("packing", PACKINGS)
def test_one_class_gets_the_same_marks_however_it_is_packed(tmp_path, packing):
    students = {"ann": {}, "bo": {"or.wts": None}, "cy": {"README": ""}}
    for index, (name, changes) in enumerate(students.items()):
        write_turnin(tmp_path / "plain" / name / "hw5", good_files(index) | changes)
    (tmp_path / "packed").mkdir()
    path, ids = PACKINGS[packing](read_class(tmp_path / "plain"), tmp_path / "packed")
    marks = {s["id"]: s["score"] for s in run_json(path, "--no-run")["submissions"]}
    assert marks == {ids["ann"]: 60, ids["bo"]: 50, ids["cy"]: Decimal(55)}


@pytest.mark.parametrize("harm", ["missing", "cut", "flipped", "swapped", "unwritable"])
def test_the_cache_changes_no_result(tmp_path, monkeypatch, harm):
    course = assignment(tmp_path, "format = 1\nname", "format = 1\nname")
    course.write_text(re.sub(r"epochs = \d+", "epochs = 30", course.read_text()))
    arguments = (write_turnin(tmp_path / "hw5"), "--no-run", "--assignment", course)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    cold = run_json(*arguments)
    entries = sorted((tmp_path / "cache").glob("*/*"))
    contents = [entry.read_bytes() for entry in entries]
    assert len(entries) == 5
    for index, (entry, data) in enumerate(zip(entries, contents, strict=True)):
        entry.unlink()
        if harm == "unwritable":
            entry.mkdir()
        elif harm != "missing":
            harmed = {"cut": data[:-8], "flipped": data[:-1] + b"!", "swapped": contents[index - 1]}
            entry.write_bytes(harmed[harm])
    assert run_json(*arguments) == cold


def test_check_validates_files_alone(tmp_path):
    files = {"flat.pat": "2 1 1 0 2 1 2", "bad.wts": "2 2 1\n0,5", "xor.data": "2 1 1 0 1 1 0"}
    write_turnin(tmp_path, good_files() | files)
    ran = run("check", "tc.wts", FIXTURES / "tc.pat", "flat.pat", "xor.data")
    assert ran.status == 0
    for words in ("16-8-1 network", "32 patterns", "constant-targets", "unreachable-targets"):
        assert words in ran.stdout
    os.mkfifo("pipe.wts")
    for name, code in (("bad.wts", "too-few-numbers"), ("pipe.wts", "not-a-file")):
        ran = run("check", "tc.wts", name)
        assert (ran.status, code in ran.stdout) == (1, True)


def test_unpack_writes_a_plain_folder_for_each_student(tmp_path):
    students = read_class(SAMPLES)
    path, ids = PACKINGS["canvas-zipped"](students, tmp_path)
    assert run("unpack", path, "plain").status == 0
    copy = tmp_path / "plain" / ids["cleo-make"] / "net.c"
    assert copy.read_bytes() == (SAMPLES / "cleo-make/hw5/net.c").read_bytes()
    copy.write_text("notes of mine")
    assert (run("unpack", path, "plain").status, copy.read_text()) == (1, "notes of mine")


def test_an_enormous_network_still_gets_its_page(tmp_path):
    write_turnin(tmp_path / "hw5", good_files() | {"xor.wts": "2 50000 1" + " 1" * 200_001})
    assert run("hw5", "--no-run", "--out", "out").status == 1
    [page] = (tmp_path / "out" / "feedback").iterdir()
    assert "2-50000-1" in page.read_text()


def test_explain():
    assert "Compute every delta first" in run("explain", "updated-w2").stdout
    assert "\nbiases-last " in run("explain").stdout


names = st.sampled_from(["README", "and.wts", "tc.wts", "xor.log", "bp.py", "a.zip", "x/or.wts"])
numbers = st.lists(st.floats().map(str) | st.sampled_from("12"), max_size=10).map(" ".join)
contents = st.binary(max_size=40) | st.text(max_size=40) | numbers.map("2 2 1 {}".format)


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(names, contents), st.sampled_from(FORMATS))
def test_no_turn_in_ends_in_a_traceback(tmp_path_factory, files, name):
    folder = write_turnin(tmp_path_factory.mktemp("hw5"), files)
    ran = run(folder, "--one", "--no-run", "--format", name)
    assert ran.status in (1, 3)
    assert "grader-fault" not in ran.stdout
