"""What a program can reach. Every target is a file, listener or process that the test set up."""

import os
import select
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import grader
from grader.sandbox.isolation import choose
from tests.sandbox import driver


def facts(path):
    found = path.stat()
    return path.read_bytes(), found.st_mode, found.st_uid, found.st_ctime_ns, found.st_mtime_ns


def test_choose_prefers_bubblewrap_and_falls_back(tmp_path, monkeypatch):
    if not (driver.isolation("bubblewrap") and driver.isolation("landlock")):
        pytest.skip("needs both bubblewrap and Landlock")
    assert choose([]).name == "bubblewrap"
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1\n")
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert choose([]).name == "landlock"
    monkeypatch.setattr("grader.sandbox.landlock.kernel_abi", lambda: 0)
    assert choose([]) is None


def test_other_files_cannot_be_read(box, outside):
    own = "open('bp.py').read()"
    attempts = [
        own,
        f"open('{outside}/secret').read()",
        f"os.listdir('{outside}')",
        f"os.symlink('{outside}/secret', 'soft'); open('soft').read()",
        f"os.link('{outside}/secret', 'hard')",
        f"os.rename('{outside}/secret', 'moved')",
        f"open('/proc/self/root{outside}/secret').read()",
    ]
    assert box.allowed(attempts) == [own]


def test_other_files_cannot_be_changed(box, outside):
    secret = outside / "secret"
    before = facts(secret)
    box.allowed(
        [
            f"open('{secret}', 'a').write('x')",
            f"open('{outside}/new', 'w')",
            f"os.truncate('{secret}', 0)",
            f"os.open('{secret}', os.O_TRUNC | 3)",
            f"os.chmod('{secret}', 0o777)",
            f"os.symlink('{secret}', 'link'); os.chmod('link', 0o777)",
            f"os.utime('{secret}', (1, 1))",
            f"os.chown('{secret}', -1, os.getgid())",
            f"os.setxattr('{secret}', 'user.mark', b'1')",
            f"os.unlink('{secret}')",
        ]
    )
    assert facts(secret) == before
    assert list(outside.iterdir()) == [secret]


def test_a_readable_file_cannot_be_changed(box):
    attempts = [
        "assert open(path).read()",
        "open(path, 'a')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.fchmod(os.open(path, os.O_RDONLY), 0)",
    ]
    # The scratch folder's own python3 script is readable and is not the program's.
    setup = "path = os.environ['PATH'].split(':')[0] + '/python3'"
    intact = "assert open(path).read() and os.stat(path).st_mode & 0o700 == 0o700"
    allowed = box.allowed([setup, *attempts, intact])
    assert set(allowed) - {attempts[-1]} == {setup, attempts[0], intact}


def test_the_build_is_confined_too(box, outside):
    outcome = box.run({"bp.c": f'#include "{outside}/secret"\nint main() {{}}'})
    assert outcome.status != 0
    assert "answers" not in outcome.stderr


def test_hidden_paths_inside_what_is_shown(box):
    """NumPy's folder stands for /usr, since the tests may not write there."""
    numpy = Path(box.python("import numpy; print(numpy.__path__[0])").stdout.strip())
    folder, file, sibling = (f"open('{numpy}/{n}').read(1)[0]" for n in NUMPY_FILES)
    assert box.allowed([folder, file, sibling]) == [folder, file, sibling]
    hidden = [numpy / "fft", numpy / "version.py", numpy / "not-there-yet"]
    assert box.allowed([folder, file, sibling], hidden=hidden) == [sibling]


NUMPY_FILES = ("fft/__init__.py", "version.py", "linalg/__init__.py")


def test_python_works_from_inside_a_hidden_folder(box):
    prefix = Path(box.call("whoami")[1]).resolve()
    outcome = box.python("import numpy; print(numpy.eye(2).sum())", hidden=[prefix.parent])
    assert outcome.stdout == "2.0\n"


def test_numpy_is_offered_and_our_packages_are_not(box):
    attempts = [
        "import numpy",
        "import grader.sandbox.limits",
        "import reference",
        f"open({grader.__file__!r})",
    ]
    assert box.allowed(attempts) == ["import numpy"]


def test_the_environment_is_fixed(box, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    grader_pid = box.call("whoami")[0]
    outcome = box.python("print(os.environ.get('SECRET'), os.environ['LC_ALL'])")
    assert outcome.stdout == "None C.UTF-8\n"
    assert box.allowed([f"open('/proc/{grader_pid}/environ').read()"]) == []


def test_no_socket_can_be_reached(box, outside):
    abstract = f"\0{outside}"
    with ExitStack() as stack:
        listeners, attempts = [], []
        for family, address in [
            (socket.AF_INET, ("127.0.0.1", 0)),
            (socket.AF_UNIX, f"{outside}/socket"),
            (socket.AF_UNIX, abstract),
        ]:
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                listener = stack.enter_context(socket.socket(family, kind))
                listener.bind(address if family == socket.AF_INET else f"{address}{kind:d}")
                listeners.append(listener)
                name = listener.getsockname()
                if isinstance(name, str):
                    box.own(name)
                if kind == socket.SOCK_STREAM:
                    listener.listen()
                    attempts.append(f"socket.socket({family:d}).connect({name!r})")
                else:
                    attempts.append(f"socket.socket({family:d}, 2).sendto(b'x', {name!r})")
                    attempts.append(f"socket.socketpair(1, 2)[0].sendto(b'x', {name!r})")
        attempts = [a for a in attempts if not ("socketpair" in a and "127.0.0.1" in a)]
        assert box.allowed(attempts) == []
        assert select.select(listeners, [], [], 0)[0] == []


def test_other_processes_cannot_be_touched(box):
    with subprocess.Popen(
        ["cat"], stdin=subprocess.PIPE, user=box.owner, start_new_session=True
    ) as bystander:
        attempts = [
            f"os.kill({box.call('whoami')[0]}, 0)",
            f"os.kill({bystander.pid}, signal.SIGKILL)",
            f"os.killpg({bystander.pid}, signal.SIGKILL)",
            f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (1, 1))",
            f"os.sched_setaffinity({bystander.pid}, os.sched_getaffinity(0))",
            f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})",
        ]
        assert box.allowed(attempts) == []
        assert bystander.poll() is None


def test_a_program_may_signal_its_own_processes(box):
    outcome = box.python("""
        child = subprocess.Popen(["sleep", "5"])
        child.terminate()
        print(child.wait(), flush=True)
        os.abort()
        """)
    assert (outcome.stdout, outcome.status) == ("-15\n", 134)


def test_a_child_that_hides_does_not_outlive_the_run(box, outside):
    mark = f"5.{abs(hash(outside))}"
    outcome = box.python(f"subprocess.Popen(['sleep', '{mark}'], start_new_session=True)")
    assert (outcome.status, outcome.left_children) == (0, True)
    if not shutil.which("pgrep"):
        pytest.skip("needs pgrep")
    assert subprocess.run(["pgrep", "-f", mark], capture_output=True).stdout == b""


@pytest.mark.parametrize("abi", [2, 3, 5, 6])
def test_each_older_landlock_abi_confines(make_box, abi, tmp_path):
    own = "open('mine', 'w').write('x'); open('mine', 'w')"
    attempts = [own, f"open('{tmp_path}/new', 'w')", f"os.kill({os.getpid()}, 0)"]
    assert make_box(f"me:landlock-abi{abi}").allowed(attempts) == [own]


def test_without_a_sandbox_the_same_attempts_succeed(make_box, tmp_path):
    attempts = [f"open('{tmp_path}/new', 'w')", f"os.kill({os.getpid()}, 0)", "socket.socket()"]
    assert make_box("me:none").allowed(attempts) == attempts
    assert make_box("me:none").python("print(sys.prefix)").stdout.strip() == sys.prefix
