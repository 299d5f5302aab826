"""Real programs, built and run in the sandbox by the whole grader."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import grader.programs
import grader.sandbox.isolation
from grader import grade
from grader.assignment import FIXTURES
from grader.sandbox.outcome import SandboxError
from grader.sandbox.workspace import Workspace
from tests.turnins import ROOT, SAMPLES, checks_of, codes_of, good_files, program, write_turnin

EXPECTED = {
    "ada-numpy": (100, set(), None),
    "basil-octave": (100, set(), "octave-cli"),
    "cleo-make": (100, set(), "make"),
    "dora-float": (100, set(), "gcc"),
    "emil-cpp": (100, set(), "g++"),
    "fern-java": (100, set(), "javac"),
    "gus-updated-w2": (84, {"updated-w2"}, None),
    "hana-two-mistakes": (80, {"no-bias-momentum", "rmse-textbook"}, "g++"),
    "ivo-columns": (90.5, {"column-major"}, None),
    "juno-tanh": (100, set(), None),
    "lars-no-compile": (60, {"compile-error"}, "gcc"),
    "mona-borrowed": (98, {"low-precision", "typed-weights"}, None),
}


@pytest.fixture(autouse=True)
def _needs_a_sandbox():
    if not grader.sandbox.isolation.choose([]):
        pytest.skip("neither bubblewrap nor Landlock works here")


@pytest.fixture
def starts(monkeypatch):
    """The arguments of each run of a program in this process."""
    calls, run = [], Workspace.run
    monkeypatch.setattr(Workspace, "run", lambda w, *args: calls.append(args[0]) or run(w, *args))
    return calls


def one(tmp_path, changes, **options):
    folder = write_turnin(tmp_path / "sam" / "hw5", good_files() | changes)
    return grade(folder, **options).submissions[0]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample(name):
    score, codes, tool = EXPECTED[name]
    if tool and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    [result] = grade(SAMPLES / name, published=True).submissions
    assert (result.score, result.pending, codes_of(result)) == (score, 0, codes)


def test_a_correct_program_is_started_six_times_and_drawn_on_the_band(tmp_path, starts):
    result = one(tmp_path, {"README": str(tmp_path)})
    assert (result.score, len(starts)) == (100, 6)
    assert "is inside the band" in checks_of(result)["xor.trace"].findings[-1].message
    assert result.curves["xor"][0].epochs[-1] == 3000


def test_a_regrade_reruns_only_what_changed(tmp_path, starts, monkeypatch):
    def reruns(changes, **options):
        starts.clear()
        assert one(tmp_path, {"README": str(tmp_path)} | changes, **options).score == 100
        return bool(starts)

    assert [reruns({}), reruns({})] == [True, False]
    assert reruns({"bp.py": program() + "# tidied\n"})
    assert reruns({}, seed=1)
    assert reruns({}, published=True)
    monkeypatch.setattr(grader.programs, "fingerprint", lambda entry: "another toolchain")
    assert reruns({})


def test_a_compile_error_points_at_its_line(tmp_path):
    if not shutil.which("gcc"):
        pytest.skip("gcc is not installed")
    result = one(tmp_path, {"bp.py": None, "bp.c": "int main(void) {\n  return oops;\n}\n"})
    [finding] = checks_of(result)["program.runs"].findings
    assert (finding.code, finding.file, finding.line) == ("compile-error", "bp.c", 2)
    assert "oops" in finding.details[0]
    assert (result.score, result.pending) == (60, 0)


@pytest.mark.parametrize(
    "files",
    [
        {"bp.py": None, "backprop.py": program()},
        {"bp.py": "import sys\nprint(open(sys.argv[1]).read())"},
        {"bp.py": None, "net.py": program(), "Makefile": "all:\n\tcp net.py backprop\n"},
    ],
)
def test_another_command_line_is_review_until_ours_is_published(tmp_path, files):
    if "Makefile" in files and not shutil.which("make"):
        pytest.skip("make is not installed")
    assert [one(tmp_path, files, published=p).pending for p in (False, True)] == [40, 0]


def test_staff_can_give_a_students_command(tmp_path):
    decisions = tmp_path / "decisions.toml"
    decisions.write_text('[[decision]]\nstudent = "sam"\ncommand = "python3 backprop.py"')
    result = one(tmp_path, {"bp.py": None, "backprop.py": program()}, decisions=decisions)
    assert result.score == 100
    assert "python3 backprop.py" in result.comments[0]


def test_a_missing_toolchain_is_review_with_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = one(tmp_path, {"bp.py": None, "bp.m": "function bp(varargin)\nend"}, published=True)
    [finding] = checks_of(result)["program.runs"].findings
    assert (result.pending, finding.code) == (40, "missing-toolchain")
    assert finding.details == ("sudo apt install octave",)


def test_a_missing_library_is_review(tmp_path):
    result = one(tmp_path, {"bp.py": "import tensorflow\n" + program()}, published=True)
    assert (result.pending, codes_of(result)) == (40, {"missing-library"})


def test_with_no_sandbox_nothing_is_run_unless_asked(tmp_path, monkeypatch, starts):
    monkeypatch.setattr(grader.sandbox.isolation, "choose", lambda hidden: None)
    result = one(tmp_path, {})
    assert (result.pending, codes_of(result), starts) == (40, {"no-sandbox"}, [])
    results = grade(tmp_path / "sam", sandbox=False)
    assert (results.submissions[0].score, results.sandbox) == (100, "none")


def test_a_fault_of_the_sandbox_is_review_and_is_not_remembered(tmp_path, monkeypatch):
    def broken(_):
        raise SandboxError("no room")

    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "build", broken)
        result = one(tmp_path, {"README": str(tmp_path)})
    assert (result.pending, codes_of(result)) == (40, {"sandbox-fault"})
    assert one(tmp_path, {"README": str(tmp_path)}).score == 100


def test_in_one_class_each_misbehaving_program_gets_its_own_result(tmp_path):
    course = shutil.copytree(FIXTURES, tmp_path / "course") / "hw5.toml"
    limits = "seconds = 3\nmemory_mb = 200\nprocesses = 16\noutput_mb = 1\ndisk_mb = 4\n"
    course.write_text(f"{course.read_text()}\n[program.limits]\n{limits}")
    theirs = tmp_path / "class" / "right" / "bp.py"
    # Each stops by itself a little past its cap.
    openings = {
        "time-limit": "while time.process_time() < 5: pass",
        "memory-limit": "hoard = b'x' * 300 * 2**20; time.sleep(2)",
        "process-limit": "os.system('for i in $(seq 24); do sleep 2 & done; wait')",
        "output-limit": "print('x' * 2 * 2**20)",
        "disk-limit": "for i in range(6): open(str(i), 'wb').write(b'x' * 2**20)\ntime.sleep(2)",
        "waits-for-input": "float(input('eta? '))",
        "left-child-process": "if not os.fork(): os.setsid(); time.sleep(2); os._exit(0)",
        "crashed": f"exec(open({str(theirs)!r}).read())",
    }
    for name, opening in openings.items():
        source = f"import os, time\n{opening}\n{program()}"
        write_turnin(tmp_path / "class" / name, good_files() | {"bp.py": source})
    write_turnin(theirs.parent)
    results = grade(tmp_path / "class", course, published=True)
    seen = {s.id: (s.score, codes_of(s)) for s in results.submissions}
    wanted = {code: (60, {code}) for code in openings} | {"right": (100, set())}
    assert seen == wanted | {"left-child-process": (100, {"left-child-process"})}


def test_marks_do_not_depend_on_jobs_or_on_the_order_of_students(tmp_path, monkeypatch):
    mistakes = [[], ["no-momentum"], ["never-shuffles"]]
    marks = []
    for jobs, names in ((1, "abc"), (3, "cab")):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{jobs}"))
        for index, name in enumerate(names):
            write_turnin(tmp_path / names / name, good_files(index, mistakes=mistakes[index]))
        scores = {s.id: s.score for s in grade(tmp_path / names, jobs=jobs).submissions}
        marks.append([scores[name] for name in names])
    assert marks == [[100, 84, 97]] * 2


def test_ctrl_c_leaves_no_process_and_no_scratch_folder(tmp_path):
    if not shutil.which("pgrep"):
        pytest.skip("pgrep is not installed")
    marker = f"sleeper{os.getpid()}"
    words = ["sh", "-c", "sleep 15; true", marker]
    sleeper = f"import os\nos.execvp('sh', {words})"
    for name in "ab":
        write_turnin(tmp_path / "class" / name, good_files() | {"bp.py": sleeper})
    scratch = tmp_path / "scratch"
    scratch.mkdir()

    def sleepers():
        return subprocess.run(["pgrep", "-f", marker], capture_output=True, check=False).stdout

    grading = subprocess.Popen(
        [sys.executable, "-m", "grader", tmp_path / "class"],
        env=os.environ | {"TMPDIR": str(scratch)},
        cwd=ROOT,
        start_new_session=True,
        stderr=subprocess.PIPE,
    )
    while not sleepers() and grading.poll() is None:
        time.sleep(0.05)
    os.killpg(grading.pid, signal.SIGINT)
    assert b"Traceback" not in grading.communicate()[1]
    assert (grading.returncode, sleepers(), list(scratch.iterdir())) == (130, b"", [])
