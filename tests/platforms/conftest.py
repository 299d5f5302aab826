"""A stand-in for a hosted runner, which installs nothing on this machine and needs no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OURS = ("grader", "reference", "backprop_grader", "_backprop_grader", "_editable", "pip")


class Machine:
    """Its pip finds the grader's dependencies in place. Its apt-get only notes what was asked."""

    def __init__(self, home):
        self.home = home
        self.bin, libraries = home / "bin", home / "libraries"
        for folder in (self.bin, libraries):
            folder.mkdir()
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if path.name.startswith("numpy"):  # programs use it, and the sandbox follows no link
                shutil.copytree(path, libraries / path.name, ignore=shutil.ignore_patterns("tests"))
            elif not path.name.startswith(OURS):
                (libraries / path.name).symlink_to(path)
        self.program("python3", f'exec "{sys.executable}" "$@"')
        self.program("sudo", 'exec "$@"')
        self.program("apt-get", f'echo "$@" >> "{home}/apt.log"')
        self.environment = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "RUNNER_TEMP": str(home),
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
            "PYTHONPATH": str(libraries),
            "PIP_NO_INDEX": "1",
            "PIP_NO_DEPS": "1",
            "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the other way round
        }

    def program(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, script, cwd, **variables):
        return subprocess.run(
            [shutil.which("bash"), "-eo", "pipefail", "-c", script],
            cwd=cwd,
            env=self.environment | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
        )

    def must(self, script, cwd, **variables):
        done = self.run(script, cwd, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def commit(self, repository):
        who = "-c user.name=Quill -c user.email=mquill@example.edu"
        self.must(f"git init -q && git add -A && git {who} commit -qm Work", repository)


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the platforms run Linux")
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    return Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [built] = folder.iterdir()
    return built
