"""`grade init`: what it writes, what it refuses, and that each starter handles its arguments."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from grader.assignment import FIXTURES, load_assignment
from grader.commands.init import command
from grader.errors import GraderError

PARITY = Path(__file__).parents[2] / "examples" / "parity" / "parity.toml"


def init(*words):
    result = CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_assignment_is_the_built_in_one_with_its_comments_but_published(tmp_path):
    said = init(tmp_path)
    built_in = (FIXTURES / "hw5.toml").read_text("utf-8")
    published = built_in.replace("published = false", "published = true")
    assert (tmp_path / "hw5.toml").read_text("utf-8") == published != built_in
    assert load_assignment(tmp_path / "starter/.grader/hw5.toml").assignment.published
    assert "T = 1" in (tmp_path / "addendum.md").read_text("utf-8")
    assert "CI cannot run yet" in said


def test_an_instructors_own_file_is_published_and_its_patterns_are_gathered(tmp_path):
    shutil.copy(FIXTURES / "xor.pat", tmp_path / "their data.txt")
    (tmp_path / "own").mkdir()
    own = tmp_path / "own" / "Lab 1.toml"
    text = 'name = "lab"\r\npoints.task.format = 1\r\n'
    text += '[[task]]\r\nname = "odd"\r\npatterns = "../their data.txt" # mine\r\n'
    own.write_bytes(text.encode("utf-16"))
    init(tmp_path / "new", "--assignment", own)
    before, after = load_assignment(own), load_assignment(tmp_path / "new" / "lab.toml")
    tasks = (replace(before.assignment.tasks[0], patterns="odd.pat"),)
    assert after.assignment == replace(before.assignment, published=True, tasks=tasks)
    assert np.array_equal(after.patterns["odd"].teacher, [[0], [1], [1], [0]])
    assert "Your program" not in (tmp_path / "new" / "addendum.md").read_text("utf-8")


def test_the_addendum_follows_the_assignment(tmp_path):
    init(tmp_path, "--assignment", PARITY)
    addendum = (tmp_path / "addendum.md").read_text("utf-8")
    assert "bp --data PATTERNS --units HIDDEN [--epochs EPOCHS]" in addendum
    assert "the learning rate is 0.25" in addendum
    assert "| `encoder.wts` | `encoder.pat` | 4 | 2 | 4 | 0.25 |" in addendum
    assert not re.search("TC|hw5|-H", addendum)


def test_nothing_is_overwritten_and_an_edited_assignment_can_be_rendered_again(tmp_path):
    init(tmp_path)
    file = tmp_path / "hw5.toml"
    file.write_bytes(file.read_bytes().replace(b'"-H"', b'"--hidden"'))
    shutil.rmtree(tmp_path / "starter")
    before = contents(tmp_path)
    with pytest.raises(GraderError, match=r"would overwrite \S*addendum\.md\. "):
        init(tmp_path, "--assignment", file)
    assert contents(tmp_path) == before

    (tmp_path / "addendum.md").unlink()
    init(tmp_path, "--assignment", file)
    assert "--hidden" in (tmp_path / "starter" / "bp.py").read_text("utf-8")


def test_an_assignment_that_could_not_be_graded_is_refused(tmp_path):
    (tmp_path / "lab.toml").write_text('name = "lab"\npoints.turnin.read_me = 1\n')
    with pytest.raises(GraderError, match="unknown key `read_me`"):
        init(tmp_path / "new", "--assignment", tmp_path / "lab.toml")


@pytest.mark.parametrize(
    ("install", "cause"),
    [
        ("dist/*.whl", "neither a wheel file nor a URL"),
        (PARITY, "not the grader's wheel"),
        ("git@example.edu:course/grader.git", "no SSH key"),
        ("https://me:token@example.edu/grader.git", "would be handed out"),
    ],
)
def test_a_grader_that_ci_could_not_install_is_refused(tmp_path, install, cause):
    with pytest.raises(GraderError, match=cause):
        init(tmp_path, "--install", install)
    assert not contents(tmp_path)


def test_the_wheel_is_copied_and_holds_no_sample_solution(tmp_path, wheel):
    assert "cannot run yet" not in init(tmp_path, "--install", wheel)
    with zipfile.ZipFile(tmp_path / "starter" / ".grader" / wheel.name) as copy:
        names = copy.namelist()
    assert "grader/handout/templates/install.sh.j2" in names
    assert not [name for name in names if re.search(r"^(submissions|tests)/|\.wts$", name)]


# For each language: its file, how it is built and run, and a statement that prints the options.
LANGUAGES = {
    "python": (
        "bp.py",
        [],
        [sys.executable, "bp.py"],
        "print(patterns, hidden, epochs, eta, alpha, load, save)",
    ),
    "c": (
        "bp.c",
        ["gcc", "-Wall", "-Wextra", "-Werror", "-o", "bp", "bp.c"],
        ["./bp"],
        'printf("%s %d %d %g %g %s %s", @patterns, @hidden, @epochs, @eta, @alpha, @load, @save);',
    ),
    "c++": (
        "bp.cpp",
        ["g++", "-Wall", "-Wextra", "-Werror", "-o", "bp", "bp.cpp"],
        ["./bp"],
        "std::cout << @patterns << ' ' << @hidden << ' ' << @epochs << ' ' << @eta << ' ' << @alpha"
        " << ' ' << @load << ' ' << @save;",
    ),
    "java": (
        "Bp.java",
        ["javac", "Bp.java"],
        ["java", "Bp"],
        'System.out.print(patterns+" "+hidden+" "+epochs+" "+eta+" "+alpha+" "+load+" "+save);',
    ),
    "matlab": (
        "bp.m",
        [],
        ["octave-cli", "--norc", "--no-history", "--eval"],
        "fprintf('%s %d %d %g %g %s %s', @patterns, @hidden, @epochs, @eta, @alpha, @load, @save);",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_takes_the_assignments_flags_and_solves_nothing(tmp_path, language):
    name, build, start, show = LANGUAGES[language]
    if not shutil.which(tool := (build or start)[0]):
        pytest.skip(f"{tool} is not installed")
    init(tmp_path, "--assignment", PARITY, "--language", language)
    file = tmp_path / "starter" / name
    source = file.read_text("utf-8")
    assert not re.search(r"exp\(|sigmoid|delta", source)
    file.write_text(re.sub(r"\S+ TODO.*", lambda _: show.replace("@", "options."), source))
    if build:
        subprocess.run(build, cwd=file.parent, check=True)

    def run(line):
        words = line.split()
        if language == "matlab":
            words = [f"bp({', '.join(map(repr, words))})"]
        done = subprocess.run([*start, *words], cwd=file.parent, capture_output=True, text=True)
        assert done.returncode == 1
        return done.stdout.strip(), done.stderr

    shown, complaint = run("--save b --units 3 --momentum 0.5 --data a.pat --epochs 0 --load c")
    assert shown == "a.pat 3 0 0.25 0.5 c b"
    assert "not written yet" in complaint
    for wrong in ("--data a.pat", "--data a.pat --units two", "--data a --units 2 -H 2", "--data"):
        assert "usage: bp --data PATTERNS --units HIDDEN" in run(wrong)[1]
