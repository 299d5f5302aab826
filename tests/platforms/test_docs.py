"""The commands and examples that the docs show, run as they stand."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.packing import PACKINGS, read_class
from tests.turnins import ROOT, SAMPLES, good_files, write_turnin

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROJECT = ("README.md", "pyproject.toml", "examples", "fixtures", "grader", "reference")
STUDENTS = ("gus-updated-w2", "juno-tanh", "kit-messy")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def examples(page):
    """Each command with the lines of output that are shown. CI itself runs the `make` commands."""
    commands = [(line, []) for block in blocks(page, "sh") for line in block.splitlines()]
    commands += [
        (line, []) for line in re.findall(r"\| `(\w+ .*?)` \| \[", page.read_text("utf-8"))
    ]
    for block in blocks(page, "console"):
        for command, *shown in (part.splitlines() for part in block.split("$ ")[1:]):
            commands.append((command, [line for line in shown if line != "..."]))
    return [example for example in commands if example[0].startswith(("grade ", "bp ", "pip "))]


def clone(folder):
    for name in PROJECT:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    return folder


@pytest.fixture
def desk(tmp_path):
    """A clone, with the files that the docs speak of."""
    for name in STUDENTS:
        shutil.copytree(SAMPLES / name, tmp_path / "submissions" / name)
    (tmp_path / "packed").mkdir()
    path, _ = PACKINGS["folders-zipped"](read_class(tmp_path / "submissions"), tmp_path / "packed")
    path.rename(tmp_path / "submissions.zip")
    rows = [f"{name},{number},{name},A," for number, name in enumerate(STUDENTS, 401)]
    export = ["Student,ID,SIS Login ID,Section,HW5 (7)", "Points Possible,,,,100", *rows]
    write_turnin(
        tmp_path, {"canvas-export.csv": "\n".join(export), "sheets/ivy.txt": "Q1.2 tss = 1"}
    )
    for name in ("hw5", "lab3", "clones/ann"):
        write_turnin(tmp_path / name, good_files())
    return clone(tmp_path)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, desk):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(desk / "home"),
        "COLUMNS": "80",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the other way round
    }
    for command, shown in examples(page):
        done = subprocess.run(
            command, shell=True, cwd=desk, env=environment, capture_output=True, text=True
        )
        output = done.stdout + done.stderr
        # Status 1 is also that of a turn-in with a fault.
        assert done.returncode == 0 or (done.returncode == 1 and "\nFAIL " in output), output
        if "no program was run" in " ".join(output.split()):
            pytest.skip("neither bubblewrap nor Landlock works here")
        assert [line for line in shown if line not in output.splitlines()] == []


def test_the_decisions_and_the_python_of_the_grading_page(desk, monkeypatch, capsys):
    page = ROOT / "docs" / "grading.md"
    monkeypatch.chdir(desk)
    names = {}
    exec(blocks(page, "python")[0], names)
    assert capsys.readouterr().out == "gus-updated-w2 pass 60 60\njuno-tanh pass 60 60\n"
    Path("decisions.toml").write_text(blocks(page, "toml")[0])
    results = names["grade"]("submissions", run=False, decisions=Path("decisions.toml"))
    assert [student.score for student in results.submissions] == [60, 63, 45.5]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        assert anchor in ("", *anchors), f"{target}#{anchor}"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_grades_from_outside_the_clone(tmp_path, machine, wheel, source):
    if source == "git":
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        (tmp_path / "clone").mkdir()
        commit = "git -c user.name=T -c user.email=t@example.edu commit -qm all"
        machine.must(f"git init -q . && git add . && {commit}", clone(tmp_path / "clone"))
    what = wheel if source == "wheel" else f"git+{(tmp_path / 'clone').as_uri()}"
    write_turnin(tmp_path / "hw5")
    script = f"python3 -m venv v && v/bin/pip install -q '{what}' && v/bin/grade hw5 --no-run"
    assert "PASS  60/60" in machine.must(script, tmp_path).stdout
    assert not list(tmp_path.glob("v/lib/*/site-packages/fixtures"))
