"""Sees one command through: starts it, holds it to its caps, and ends all that it started."""

import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from grader.sandbox import census
from grader.sandbox.jail import STARTED, Jail, Process
from grader.sandbox.limits import MB, Cap
from grader.sandbox.meter import Meter
from grader.sandbox.outcome import Outcome, SandboxError
from grader.sandbox.signals import uninterrupted

_SAMPLE_SECONDS = 0.02
_KILLED = 137
_OUT_OF_MEMORY = re.compile(  # as Python, Java, C++ and Octave die of it, not as source is quoted
    r"^(?:[\w.]*MemoryError\b|Exception in thread .*OutOfMemoryError"
    r"|  what\(\):  std::bad_alloc|error: out of memory)",
    re.M,
)
_NOTICES = re.compile(  # what Java says of our settings, and Python 3.15 of a hidden clone
    r"^(?:Picked up JAVA_TOOL_OPTIONS: .*|In /.{0,999}\.pth: .{0,999} skipping sys\.path append)\n",
    re.M,
)
_NOT_FOUND = re.compile(
    r"^(?:make(?:\[\d+\])?|\S{0,80}): (?:(?:line )?\d+: )?(?:exec: )?([\w.+-]+): "
    r"(?:(?:[Cc]ommand )?not found$|No such file or directory(?=\nmake.{0,200}Error 127))",
    re.M,
)


def supervise(
    jail: Jail, words: Sequence[str], folder: Path, environment: Mapping[str, str]
) -> Outcome:
    """Run `words` in `jail`, which is used up. No process of the run is left afterwards."""
    meter = Meter(jail.scratch, jail.limits)
    began = time.monotonic()
    with jail:
        # One empty line answers "press Enter", and its absence shows that input was read.
        stdin = jail.pipe_holding(b"\n")
        with uninterrupted():
            try:
                process = jail.start(words, folder, environment, stdin)
            except (OSError, subprocess.SubprocessError) as error:
                raise SandboxError(f"the sandbox did not start: {error}") from error
            run = _Run(process, jail.limits.output_mb * MB)
            jail.callback(run.end)

        exceeded: Cap | None = None
        finished = False
        members: list[census.Member] = []
        while not (exceeded or finished or run.flooded):
            finished = run.exited.wait(_SAMPLE_SECONDS)
            members = list(islice(census.members(process.pid), jail.limits.processes + 1))
            with jail.inspecting():
                exceeded = meter.sample(members)
        left_children = finished and any(map(census.is_stray, members))
        run.end()
        waited_for_input = not os.read(stdin, 1)

    stdout = _text(run.stdout[len(STARTED) :], jail, folder)
    stderr = _NOTICES.sub("", _text(run.stderr, jail, folder))
    if not run.stdout.startswith(STARTED):
        raise SandboxError(f"the sandbox did not start: {stderr.strip()}")

    status = process.returncode if process.returncode >= 0 else 128 - process.returncode
    exceeded = "output" if run.flooded else exceeded or meter.review(run.peak_kilobytes)
    if status and not exceeded and _OUT_OF_MEMORY.search(stderr):
        exceeded = "memory"
    not_found = _NOT_FOUND.search(stderr) if status else None
    return Outcome(
        command=as_typed(words),
        status=status or (_KILLED if exceeded else 0),
        stdout=stdout,
        stderr=stderr,
        exceeded=exceeded,
        waited_for_input=waited_for_input,
        left_children=left_children,
        seconds=time.monotonic() - began,
        not_found=not_found[1] if not_found else None,
    )


def as_typed(words: Sequence[str]) -> str:
    """A shell command, in double quotes where those spare escaping Octave's single ones."""

    def quote(word: str) -> str:
        if "'" in word and not set(word) & set('"$`\\!'):
            return f'"{word}"'
        return "python3" if word == sys.executable else shlex.quote(word)

    return " ".join(map(quote, words))


def _text(data: bytearray, jail: Jail, folder: Path) -> str:
    """Output without the scratch folder's name, which differs from one grading to the next."""
    text = data.decode(errors="replace")
    return text.replace(f"{folder}{os.sep}", "").replace(str(jail.scratch.root), "")


class _Run:
    """A started process, with threads that gather its output and wait for it."""

    def __init__(self, process: Process, most_output: int) -> None:
        self._process = process
        self._most_output = most_output + len(STARTED)
        self.stdout, self.stderr = bytearray(), bytearray()
        self.flooded = False
        self.peak_kilobytes = 0
        self.exited = threading.Event()
        self._threads = [
            threading.Thread(target=self._gather, args=(process.stdout, self.stdout), daemon=True),
            threading.Thread(target=self._gather, args=(process.stderr, self.stderr), daemon=True),
            threading.Thread(target=self._wait, daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def end(self) -> None:
        """Kill the whole group, and wait until it is gone."""
        with uninterrupted():
            if not self._threads:
                return
            if sys.platform == "win32":
                tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                if not self.exited.is_set():
                    subprocess.run(tree, capture_output=True, check=False)
                self.exited.wait()
            else:
                with suppress(ProcessLookupError, PermissionError):  # macOS, for an empty group
                    os.killpg(self._process.pid, signal.SIGKILL)
                self.exited.wait()
                with suppress(ChildProcessError):
                    while True:
                        self._reap(-self._process.pid)
            while self._threads:
                # Only an unconfined child, having left the group, can keep a pipe open.
                self._threads.pop().join(timeout=5)

    def _gather(self, pipe: IO[bytes], kept: bytearray) -> None:
        with pipe:
            while not self.flooded and (chunk := pipe.read(1 << 16)):
                room = max(self._most_output - len(self.stdout) - len(self.stderr), 0)
                kept += chunk[:room]
                self.flooded |= len(chunk) > room

    def _wait(self) -> None:
        try:
            if sys.platform != "win32":
                self._process.returncode = self._reap(self._process.pid)
        finally:
            self._process.wait()
            self.exited.set()

    def _reap(self, which: int) -> int:
        _, status, usage = os.wait4(which, 0)
        self.peak_kilobytes = max(self.peak_kilobytes, usage.ru_maxrss)
        return os.waitstatus_to_exitcode(status)
