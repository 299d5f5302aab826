"""Every sandbox, used by whoever runs the tests and, if that is root, by an ordinary user too."""

import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.sandbox.languages import BUILT_IN, find_entries
from grader.sandbox.limits import Limits
from grader.sandbox.toolchain import missing_tools
from tests.sandbox import driver

NOBODY = 65534
IS_ROOT = os.name == "posix" and os.geteuid() == 0
KINDS = ["bubblewrap", "landlock", "landlock-abi1"]
BOXES = [f"{user}:{kind}" for user in (["root", "nobody"] if IS_ROOT else ["me"]) for kind in KINDS]
BOXES += ["root:landlock-unswitched"] * IS_ROOT


class Box:
    """One sandbox as one user."""

    def __init__(self, call, kind, owner=None):
        self.call, self.kind, self.owner = call, kind, owner
        self.isolation = call("isolation", kind)
        if self.isolation is None:
            pytest.skip(f"{kind} does not start here")

    def attempt(self, files, runs, hidden=(), entry=None, **limits):
        files = {
            name: textwrap.dedent(text).encode() if isinstance(text, str) else text
            for name, text in files.items()
        }
        entry = entry or find_entries(files, BUILT_IN)[0]
        if missing := missing_tools(entry):
            pytest.skip(f"needs {', '.join(missing)}")
        isolation = replace(self.isolation, hidden=tuple(hidden))
        return self.call("attempt", isolation, entry, files, Limits(**limits), runs)

    def run(self, files, *arguments, collect=None, **options):
        """The outcome of one run, or of the build if that failed."""
        return self.attempt(files, [(list(map(str, arguments)), {}, collect)], **options)[-1]

    def python(self, code, *arguments, **options):
        prelude = "import os, signal, socket, subprocess, sys, time\n"
        return self.run({"bp.py": prelude + textwrap.dedent(code)}, *arguments, **options)

    def allowed(self, attempts, *arguments, **options):
        """Those of some Python statements that the sandbox lets succeed."""
        code = f"""
            for attempt in {list(attempts)!r}:
                try:
                    exec(attempt)
                    print(attempt)
                except (OSError, ImportError):
                    pass
            """
        outcome = self.python(code, *arguments, **options)
        assert outcome.status == 0, outcome.stderr
        return outcome.stdout.splitlines()

    def own(self, *paths):
        """Give files to the grading user, so that only the sandbox protects them."""
        for path in paths if self.owner else ():
            os.chown(path, self.owner, self.owner)


def call_here(function, *arguments):
    return getattr(driver, function)(*arguments)


def install_for_everyone(folder):
    """Copy this Python, which may be under /root, and install the grader into a venv of it."""
    base, python = Path(sys.base_prefix), Path(sys._base_executable).resolve()
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "SECRET": "1"}
    if not all(parent.stat().st_mode & 1 for parent in python.parents):
        unwanted = shutil.ignore_patterns("site-packages", "test", "idlelib", "config-*", "*.a")
        shutil.copytree(base / "lib", folder / "python/lib", symlinks=True, ignore=unwanted)
        (folder / "python/bin").mkdir()
        python = shutil.copy(python, folder / "python/bin")
        environment["LD_LIBRARY_PATH"] = str(folder / "python/lib")
    venv = folder / "venv"
    subprocess.run([python, "-m", "venv", "--without-pip", venv], env=environment, check=True)
    packages = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": str(venv)}))
    for name in ("grader", "reference", "msgspec", "numpy", "webencodings"):
        source = Path(find_spec(name).origin).parent
        for each in filter(Path.exists, (source, source.with_suffix(".libs"))):
            shutil.copytree(each, packages / each.name, ignore=shutil.ignore_patterns("tests"))
    shutil.copy(driver.__file__, folder)
    subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
    return [venv / "bin/python", folder / "driver.py"], environment


@pytest.fixture(scope="session")
def call_as_nobody():
    with tempfile.TemporaryDirectory() as folder:
        command, environment = install_for_everyone(Path(folder))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        with subprocess.Popen(command, env=environment, cwd=folder, **pipes, **account) as server:

            def call(function, *arguments):
                pickle.dump((function, arguments), server.stdin)
                server.stdin.flush()
                answer = pickle.load(server.stdout)
                if isinstance(answer, Exception):
                    raise answer
                return answer

            yield call


@pytest.fixture(scope="session")
def make_box(request):
    def make(name):
        user, _, kind = name.partition(":")
        if user == "nobody":
            return Box(request.getfixturevalue("call_as_nobody"), kind, NOBODY)
        return Box(call_here, kind)

    return make


@pytest.fixture(scope="session", params=BOXES)
def box(request, make_box):
    """Each sandbox as each user."""
    return make_box(request.param)


@pytest.fixture(scope="session", params=[*(b for b in BOXES if "-" not in b), "me:none"])
def capped(request, make_box):
    """Each way to run under the caps, with no sandbox too."""
    return make_box(request.param)


@pytest.fixture(scope="session")
def strictest(make_box):
    """The sandbox in which a right program is likeliest to miss something that it needs."""
    return make_box("me:landlock-abi1")


@pytest.fixture
def outside(box):
    """A folder of the grading user's, with a file in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "secret").write_text("answers")
        box.own(folder, folder / "secret")
        yield folder
