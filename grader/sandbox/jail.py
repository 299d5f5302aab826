"""Starts one command, with the caps that the kernel can enforce itself."""

import math
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from grader.sandbox.limits import MB, Limits
from grader.sandbox.scratch import Scratch

if sys.platform != "win32":
    import fcntl
    import resource
    import signal

# Printed from inside just before the student's command starts. Without it, the fault is ours.
STARTED = b"+" if os.name == "posix" else b""
_SHELL = ("/bin/sh", "-c", 'printf +; exec "$@"', "sh")

Process = subprocess.Popen[bytes]


class Jail(ExitStack):
    """No confinement; a sandbox overrides `spawn`. Leaving it frees what it holds."""

    def __init__(self, scratch: Scratch, limits: Limits, switches_user: bool = False) -> None:
        super().__init__()
        self.scratch = scratch
        self.limits = limits
        self.switches_user = switches_user

    def start(
        self, words: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int
    ) -> Process:
        """Start `words` as the leader of a new process group, away from the terminal."""
        popen: Callable[..., Any] = partial(
            subprocess.Popen,
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        if sys.platform == "win32":  # which would look for ./bp in the grader's own folder
            program = str(folder / words[0]) if "/" in words[0] else words[0]
            return cast(Process, popen([shutil.which(program) or program, *words[1:]]))
        if sys.platform != "linux":
            return self.spawn(popen, [*_SHELL, *words], folder)

        from grader.sandbox import kernel

        kernel.adopt_orphans(until=self)
        lifeline = self.pipe()
        process = self.spawn(popen, [*_SHELL, *words], folder)
        # If the grader is killed outright, this pipe closes and the kernel kills the group.
        for end in lifeline:
            fcntl.fcntl(end, fcntl.F_SETOWN, -process.pid)
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
            self.callback(fcntl.fcntl, end, fcntl.F_SETFL, 0)
        return process

    def spawn(self, popen: Callable[..., Process], words: list[str], folder: Path) -> Process:
        """Call `popen` with the command that runs `words` confined and restrained."""
        return popen(words, preexec_fn=self.restrain)

    def inspecting(self) -> ExitStack:
        """A block in which /proc shows the program's details, which root in Docker is denied."""
        stack = ExitStack()
        if self.switches_user:
            from grader.sandbox import account, kernel

            kernel.open_files_as(account.stranger(), until=stack)
        return stack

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

    def restrain(self, pid: int = 0) -> None:
        """Set the kernel's limits on a process; 0 is the caller.

        They lie beyond the caps, which are sampled, and hold if sampling falls behind.
        """
        _lower(pid, resource.RLIMIT_CORE, 0)
        _lower(pid, resource.RLIMIT_FSIZE, 2 * self.limits.disk_mb * MB)
        _lower(pid, resource.RLIMIT_CPU, math.ceil(2 * self.limits.seconds) + 1)
        if sys.platform == "linux":
            with suppress(OSError):
                # The kernel counts the whole account, so leave room for all else that runs.
                running = int(Path("/proc/loadavg").read_bytes().split()[3].split(b"/")[1])
                room = max(self.limits.processes, 64) * ((os.cpu_count() or 1) + 2)
                _lower(pid, resource.RLIMIT_NPROC, running + room)
                # A machine that is out of memory kills the program, and not the grader.
                Path(f"/proc/{pid or 'self'}/oom_score_adj").write_bytes(b"1000")


def _lower(pid: int, limit: int, value: int) -> None:
    hard = resource.getrlimit(limit)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    if pid and sys.platform == "linux":
        resource.prlimit(pid, limit, (value, value))
    else:
        resource.setrlimit(limit, (value, value))
