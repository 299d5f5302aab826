"""Inputs, saved files, and telling the machine's faults from the student's."""

import os
import shutil

import pytest

from grader.sandbox.languages import Entry, Language
from grader.sandbox.toolchain import fingerprint, missing_tools
from grader.sandbox.workspace import SandboxError


def test_inputs_go_in_and_the_saved_file_comes_back(capped):
    code = "import sys\nif sys.argv[1:]: open('out', 'w').write(open('in').read() * 2)"
    runs = [(["a b"], {"in": b"1"}, "out"), ([], {}, "out"), (["x"], {"in": b"2"}, "out")]
    _, *outcomes = capped.attempt({"src/bp.py": code, "src/out": "stale", "src/in/x": ""}, runs)
    assert [outcome.saved for outcome in outcomes] == [b"11", None, b"22"]
    assert outcomes[0].command == "python3 bp.py 'a b'"


@pytest.mark.parametrize(
    "code", ["os.symlink(sys.argv[1], 'f')", "os.mkfifo('f')", "os.mkdir('f')"]
)
def test_only_a_regular_file_is_collected(box, outside, code):
    outcome = box.python(code, outside / "secret", collect="f")
    assert (outcome.status, outcome.saved) == (0, None)


def test_a_huge_saved_file_is_not_collected(strictest):
    outcome = strictest.python("open('f', 'w').write('x' * (2 << 20))", collect="f", output_mb=1)
    assert (outcome.saved, outcome.exceeded) == (None, "output")


def test_links_left_behind_do_not_lead_the_grader_outside(box, outside):
    code = f"import os\nos.remove('in'); os.symlink('{outside}/secret', 'in')"
    outcomes = box.attempt({"bp.py": code}, [([], {"in": b"probe"}, None)] * 2)
    assert [outcome.status for outcome in outcomes] == [0, 0, 0]

    code = f"import os\nos.chdir('..'); os.rename('src', 'x'); os.symlink('{outside}', 'src')"
    _, first, second = box.attempt({"src/bp.py": code}, [([], {"in": b"probe"}, "secret")] * 2)
    assert (first.status, first.saved, second.status) == (0, None, 1)
    assert [path.read_text() for path in outside.iterdir()] == ["answers"]


def test_names_cannot_leave_the_scratch_folder(strictest, tmp_path):
    names = [
        f"{tmp_path}/a",
        f"../../../../../../..{tmp_path}/b",
        "nul\0",
        "",
        "bp.py/x",
        "n" * 300,
    ]
    files = {"bp.py": "print('ran')", **dict.fromkeys(names, "x")}
    assert strictest.run(files).stdout == "ran\n"
    assert list(tmp_path.iterdir()) == []


def test_messages_do_not_name_the_scratch_folder(capped):
    assert 'File "bp.py", line 2' in capped.python("1 / 0").stderr


def install(folder, script):
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    (folder / "bin/toy").write_text(script)
    (folder / "bin/toy").chmod(0o755)


TOY = Entry(Language(name="Toy", entries=("bp.toy",), run="toy {file}"), "bp.toy")


@pytest.fixture(params=["bubblewrap", "landlock"])
def with_toy(request, make_box, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    return make_box(f"me:{request.param}")


def test_a_toolchain_outside_usr_works_and_its_neighbours_stay_private(with_toy, tmp_path):
    install(tmp_path, f"#!/bin/sh\ncat {tmp_path}/lib/runtime {tmp_path}/credentials $1")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/runtime").write_text("runtime ")
    (tmp_path / "credentials").write_text("token ")
    assert with_toy.run({"bp.toy": "code"}, entry=TOY).stdout == "runtime code"


def test_a_toolchain_that_cannot_start_is_not_the_students_fault(with_toy, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    shutil.copy(shutil.which("true"), tmp_path / "elsewhere")
    install(tmp_path, f"#!/bin/sh\nexec {tmp_path}/elsewhere/true")
    with pytest.raises(SandboxError, match="toy --version"):
        with_toy.run({"bp.toy": ""}, entry=TOY)


def test_a_sandbox_that_fails_is_not_the_students_fault(make_box, tmp_path, monkeypatch):
    box = make_box("me:bubblewrap")
    install(tmp_path, "#!/bin/sh\ncat <&$2 >/dev/null; echo 'no namespaces left' >&2; exit 1")
    (tmp_path / "bin/toy").rename(tmp_path / "bin/bwrap")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    with pytest.raises(SandboxError, match="did not start"):
        box.python("pass")


def test_a_program_cannot_pose_as_a_failure_of_the_sandbox(box):
    outcome = box.python("sys.exit('bwrap: setting up uid map: Permission denied')")
    assert outcome.status == 1


def test_a_tool_among_the_users_files_counts_as_missing(tmp_path, monkeypatch):
    install(tmp_path, "#!/bin/sh\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin")
    assert missing_tools(TOY) == ["toy"]


def test_the_fingerprint_follows_the_tools(tmp_path, monkeypatch):
    absent = fingerprint(TOY)
    install(tmp_path, "#!/bin/sh\n")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin")
    first = fingerprint(TOY)
    assert fingerprint(TOY) == first
    install(tmp_path, "#!/bin/sh\n# version 2\n")
    assert len({absent, first, fingerprint(TOY)}) == 3
