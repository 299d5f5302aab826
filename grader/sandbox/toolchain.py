"""Finds the compilers and interpreters that a program needs."""

import hashlib
import os
import shlex
import shutil
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from grader.sandbox.languages import Entry

SYSTEM = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")))
PYTHON_NAMES = ("python", "python3")  # in the sandbox, both are the grader's own interpreter


def needed_tools(entry: Entry) -> list[str]:
    """The tools that the entry's languages declare, and those that start their commands."""
    tools = [tool for language in entry.languages for tool in language.tools]
    for command in (*entry.language.build, entry.language.run):
        first = shlex.split(command)[0]
        if "/" not in first and "{" not in first:
            tools.append(first)
    return [tool for tool in dict.fromkeys(tools) if tool not in PYTHON_NAMES]


def missing_tools(entry: Entry) -> list[str]:
    """The tools that are not installed, or not where a sandbox can offer them."""
    return [tool for tool in needed_tools(entry) if locate(tool) is None]


def fingerprint(entry: Entry) -> str:
    """Changes when a tool that the entry needs, Python or NumPy is replaced."""
    facts: list[object] = [(numpy_folder() / "version.py").read_bytes()]
    for path in (Path(sys.executable), *map(locate, needed_tools(entry))):
        found = path and path.stat()
        facts.append(found and (str(path), found.st_size, found.st_mtime_ns))
    return hashlib.sha256(repr(facts).encode()).hexdigest()


@cache
def numpy_folder() -> Path:
    spec = find_spec("numpy")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent


def locate(tool: str) -> Path | None:
    """The first usable `tool` on PATH."""
    return _locate(tool, os.environ.get("PATH", os.defpath))


@cache
def _locate(tool: str, search_path: str) -> Path | None:
    for folder in search_path.split(os.pathsep):
        found = shutil.which(tool, path=folder)
        # A program found relative to the current folder could be a student's.
        if found and os.path.isabs(found) and _can_be_shared(Path(found).resolve()):
            return Path(found)
    return None


def _can_be_shared(program: Path) -> bool:
    """False for a version manager's shim, a snap, and a program among the user's own files."""
    if program.name == "snap":
        return False
    if sys.platform != "linux" or any(map(program.is_relative_to, SYSTEM)):
        return True
    home, prefix = Path(os.path.realpath(os.path.expanduser("~"))), program.parent.parent
    return program.parent.name == "bin" and not (home / ".local").is_relative_to(prefix)
