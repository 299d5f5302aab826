"""The steps of each pipeline, run as they are written, in a clone of a student's repository."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

from grader.commands.init import command
from tests.turnins import good_files, write_turnin

ROOT = Path(__file__).parents[2]
WORKFLOW = ".github/workflows/grade.yml"


def init(folder, *options):
    command.main([str(folder), *map(str, options)], standalone_mode=False)
    return folder / "starter"


def steps(repository):
    workflow = yaml.safe_load((repository / WORKFLOW).read_text())
    return [step["run"] for step in workflow["jobs"]["grade"]["steps"] if "run" in step]


@pytest.fixture
def clone(tmp_path, machine, wheel):
    def make(where=None, changes=None, **settings):
        starter = init(tmp_path / "course", "--install", wheel)
        if where:
            write_turnin(starter / where, good_files(**settings) | (changes or {}))
        machine.commit(starter)
        machine.must("git clone -q course/starter mquill", tmp_path)
        return tmp_path / "mquill"

    return make


@pytest.fixture(scope="module")
def installed(tmp_path_factory, machine, wheel):
    """The workflow's first step is the same in every clone, and slow, so it is run once."""
    starter = init(tmp_path_factory.mktemp("course"), "--install", wheel)
    (starter / "venv.py").write_text("raise SystemExit('this is not the standard library')")
    machine.must(steps(starter)[0], starter)


@pytest.fixture
def push(machine, installed, tmp_path):
    def run(repository):
        [_, grade] = steps(repository)
        summary = tmp_path / "summary.md"
        done = machine.run(grade, repository, GITHUB_STEP_SUMMARY=summary)
        assert not done.stderr
        assert not machine.must("git status --porcelain --ignored", repository).stdout
        return done.returncode, done.stdout, summary.read_text()

    return run


@pytest.mark.parametrize("where", [".", "hw5"])
def test_a_correct_solution_passes(clone, push, where):
    status, log, summary = push(clone(where))
    assert status == 0, log
    assert not re.search("^::(error|warning)", log, re.M)
    assert summary.startswith("## `mquill`: 100/100\n")


@pytest.mark.parametrize("where", [".", "hw5"])
def test_a_mistake_is_named_in_an_annotation(clone, push, where):
    status, log, _ = push(clone(where, mistakes=["updated-w2"]))
    assert status == 1
    assert re.search("^::error .*title=updated-w2 in program.algorithm", log, re.M)


@pytest.mark.parametrize(("where", "file"), [(".", "not.wts"), ("hw5", "hw5/not.wts")])
def test_an_annotation_points_at_the_line_in_the_repository(clone, push, where, file):
    _, log, _ = push(clone(where, {"not.wts": "1 1 1\n0.123456 0.654321\nfive\n0.314159\n"}))
    assert f"\n::error file={file},line=3," in log


def test_the_untouched_starter_fails_and_says_what_is_missing(clone, push):
    status, log, _ = push(clone())
    assert status == 1
    errors = "\n".join(re.findall("^::error.*", log, re.M))
    for missing in ("simulate() is not written yet", "no README", "no xor.wts"):
        assert missing in errors
    assert "pending" not in log


def test_actionlint_accepts_the_workflow(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    subprocess.run(["actionlint", init(tmp_path) / WORKFLOW], check=True)


def test_without_a_wheel_the_first_step_says_so(tmp_path, machine):
    starter = init(tmp_path)
    done = machine.run(steps(starter)[0], starter)
    assert done.returncode == 2
    assert ".grader must hold the grader's wheel" in done.stderr


@pytest.mark.parametrize(
    ("turn_in", "packages"),
    [(".", "git octave"), ("", "git make octave default-jdk-headless gcc g++")],
)
def test_apt_is_asked_for_the_missing_tools_that_are_needed(tmp_path, machine, turn_in, packages):
    starter = init(tmp_path, "--language", "matlab", "--install", "https://example.edu/g.git@v1")
    bare = tmp_path / "bin"
    bare.mkdir()
    for tool in ("bash", "env", "find"):
        (bare / tool).symlink_to(shutil.which(tool))
    for tool in ("apt-get", "sudo"):
        shutil.copy(machine.bin / tool, bare)
    (bare / "python3").symlink_to(shutil.which("true"))
    (tmp_path / "venv" / "bin").mkdir(parents=True)
    (tmp_path / "venv" / "bin" / "pip").symlink_to(shutil.which("echo"))
    done = machine.must(f"bash .grader/install.sh ../venv {turn_in}", starter, PATH=bare)
    assert (machine.home / "apt.log").read_text().endswith(f" libc6-dev {packages}\n")
    assert done.stdout.endswith(" git+https://example.edu/g.git@v1\n")


def test_the_gitlab_job_leaves_its_report(clone, machine):
    repository = clone("hw5", mistakes=["updated-w2"])
    job = yaml.safe_load((repository / ".gitlab-ci.yml").read_text())["grade"]
    done = machine.run("\n".join(job["script"]), repository)
    assert done.returncode == 1, done.stderr
    [suite] = JUnitXml.fromfile(str(repository / job["artifacts"]["reports"]["junit"]))
    [failed] = [case for case in suite if case.is_failure]
    assert failed.name == "program.algorithm"
    assert "updated-w2" in failed.result[0].message


def test_the_documented_classroom50_script_leaves_a_result(clone, machine, tmp_path):
    repository = clone(".", mistakes=["never-shuffles"])
    bundle = shutil.copytree(repository / ".grader", tmp_path / "bundle")
    [script] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"))
    (bundle / "autograder.py").write_text(script)
    machine.must(f"python3 {bundle}/autograder.py", repository, CLASSROOM="cse150")
    result = json.loads((repository / "result.json").read_text())
    assert (result["classroom"], result["score"], result["max-score"]) == ("cse150", 97, 100)


def test_the_action_sets_its_outputs_although_the_work_fails(clone, machine, tmp_path):
    repository = clone("hw5", mistakes=["never-shuffles"])
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {
        f"${{{{ inputs.{name} }}}}": each["default"] for name, each in action["inputs"].items()
    }
    inputs["${{ inputs.packages }}"] = "octave\nmake"
    output = tmp_path / "output"
    runner = {"GITHUB_ACTION_PATH": ROOT, "GITHUB_OUTPUT": output, "RUNNER_TEMP": tmp_path}
    install, grade = (
        machine.run(
            step["run"], repository, **runner, **{k: inputs[v] for k, v in step["env"].items()}
        )
        for step in action["runs"]["steps"]
    )
    assert (install.returncode, grade.returncode) == (0, 1), install.stderr + grade.stderr
    assert (machine.home / "apt.log").read_text().endswith(" octave make\n")
    assert "title=never-shuffles" in grade.stdout
    outputs = dict(line.split("=") for line in output.read_text().splitlines())
    assert outputs.keys() == action["outputs"].keys()
    assert outputs == {
        "status": "fail",
        "final": "true",
        "score": "97",
        "pending": "0",
        "max-score": "100",
    }
