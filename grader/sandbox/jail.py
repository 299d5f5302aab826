"""Starts one command, with the caps that the kernel can enforce itself."""

import math
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.sandbox.limits import MB, Limits
from grader.sandbox.scratch import Scratch

if sys.platform != "win32":
    import fcntl
    import resource
    import signal

# Printed from inside just before the student's command starts. Without it, the fault is ours.
STARTED = b"+" if os.name == "posix" else b""
_SHELL = ("/bin/sh", "-c", 'printf +; exec "$@"', "sh")


class Jail(ExitStack):
    """No confinement. A sandbox overrides `wrap` and `confine`. Leaving it frees what it holds."""

    def __init__(self, scratch: Scratch, limits: Limits) -> None:
        super().__init__()
        self.scratch = scratch
        self.limits = limits
        self.inherited: list[int] = []

    def wrap(self, words: list[str], folder: Path) -> list[str]:
        """The command that runs `words` inside."""
        return words

    def confine(self) -> None:
        """Called in the new process, just before it runs the wrapped command."""

    def start(
        self, words: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int
    ) -> "subprocess.Popen[bytes]":
        """Start `words` as the leader of a new process group, away from the terminal."""
        if sys.platform == "win32":  # which would look for ./bp in the grader's own folder
            program = str(folder / words[0]) if "/" in words[0] else words[0]
            command = [shutil.which(program) or program, *words[1:]]
        else:
            command = self.wrap([*_SHELL, *words], folder)
        if sys.platform == "linux":
            from grader.sandbox import kernel

            kernel.adopt_orphans(until=self)
            lifeline = self.pipe()
        process = subprocess.Popen(
            command,
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=self.inherited,
            start_new_session=True,
            preexec_fn=None if sys.platform == "win32" else self._prepare,
        )
        if sys.platform == "linux":
            # If the grader is killed outright, this pipe closes and the kernel kills the group.
            for end in lifeline:
                fcntl.fcntl(end, fcntl.F_SETOWN, -process.pid)
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
                self.callback(fcntl.fcntl, end, fcntl.F_SETFL, 0)
        return process

    def pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        for end in ends:
            self.callback(os.close, end)
        return ends

    def pipe_holding(self, data: bytes) -> int:
        """The end from which `data`, then end-of-file, can be read."""
        reading, writing = os.pipe()
        self.callback(os.close, reading)
        with open(writing, "wb") as file:
            file.write(data)
        return reading

    def _prepare(self) -> None:
        _lower(resource.RLIMIT_CORE, 0)
        # These lie beyond the caps, which are sampled. They hold if sampling falls behind.
        _lower(resource.RLIMIT_FSIZE, 2 * self.limits.disk_mb * MB)
        _lower(resource.RLIMIT_CPU, math.ceil(2 * self.limits.seconds) + 1)
        if sys.platform == "linux":
            with suppress(OSError):
                # The kernel counts the whole account, so leave room for all else that runs.
                running = int(Path("/proc/loadavg").read_bytes().split()[3].split(b"/")[1])
                room = max(self.limits.processes, 64) * ((os.cpu_count() or 1) + 2)
                _lower(resource.RLIMIT_NPROC, running + room)
                # A machine that is out of memory kills the program, and not the grader.
                Path("/proc/self/oom_score_adj").write_bytes(b"1000")
        self.confine()


def _lower(limit: int, value: int) -> None:
    hard = resource.getrlimit(limit)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(limit, (value, value))
