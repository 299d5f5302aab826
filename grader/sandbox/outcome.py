"""How a build or a run ended."""

import msgspec

from grader.sandbox.limits import Cap


class SandboxError(Exception):
    """The grading machine failed, which says nothing about the student's program."""


class Outcome(msgspec.Struct, frozen=True):
    """What was observed. All of its text comes from the student."""

    command: str  # as a student would type it
    status: int = 0  # 128 + N after signal N, as in a shell; never 0 when a cap was exceeded
    stdout: str = ""
    stderr: str = ""
    saved: bytes | None = None
    exceeded: Cap | None = None
    waited_for_input: bool = False
    left_children: bool = False
    seconds: float = 0.0  # by the clock
    made_no_program: bool = False  # the build had no error, but built something else
    not_found: str | None = None  # a command that a Makefile or script wanted and is not installed
