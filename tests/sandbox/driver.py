"""Builds and runs turn-ins for the tests: in their process, or as a server for another user."""

import os
import pickle
import sys

from msgspec.structs import replace

from grader.sandbox.isolation import UNCONFINED, candidates, starts
from grader.sandbox.workspace import Workspace


def isolation(kind, hidden=()):
    """The isolation that a name such as `landlock-abi1` stands for, or None."""
    name, _, variant = kind.partition("-")
    if name == "none":
        return UNCONFINED
    found = next((c for c in candidates(hidden) if c.name == name and starts(c)), None)
    if found and variant.startswith("abi"):
        return replace(found, abi=min(found.abi, int(variant[3:])))
    if found and variant == "unswitched":
        return replace(found, switches_user=False)
    return found


def attempt(chosen, entry, files, limits, runs):
    """The outcome of the build, then of each run if it succeeded."""
    with Workspace(chosen, entry, files, limits) as workspace:
        built = workspace.build()
        return [built, *(workspace.run(*run) for run in runs if built.status == 0)]


def whoami():
    return os.getpid(), sys.prefix


if __name__ == "__main__":
    while sys.stdin.buffer.peek():
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = globals()[function](*arguments)
        except Exception as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
