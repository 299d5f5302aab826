"""Confinement by namespaces: what a program may not read does not exist for it."""

import os
from collections.abc import Callable
from pathlib import Path

from grader.sandbox import seccomp
from grader.sandbox.account import SWITCHING_POWERS, as_stranger
from grader.sandbox.environment import ABSENT
from grader.sandbox.jail import Jail, Process
from grader.sandbox.limits import Limits
from grader.sandbox.scratch import Scratch
from grader.sandbox.toolchain import locate
from grader.sandbox.view import OUR_PACKAGES, View


class Bubblewrap(Jail):
    """Uses only the flags of bubblewrap 0.4.

    `Jail` gives the run a session and ends it with the grader. Bubblewrap's own flags for those
    would split the process group, and kill stray children before they were noticed.
    """

    def __init__(self, scratch: Scratch, limits: Limits, view: View, switches_user: bool) -> None:
        super().__init__(scratch, limits, switches_user)
        self._view = view

    def spawn(self, popen: Callable[..., Process], words: list[str], folder: Path) -> Process:
        if self.switches_user:
            words = as_stranger(words, self.scratch)
        rules = self.pipe_holding(seccomp.program(has_namespaces=True))
        flags = [*self._namespaces(), *self._mounts(), "--seccomp", rules, "--chdir", folder]
        # Bubblewrap does nothing until it has read its flags, which leaves time to restrain it.
        # Doing that in the child would need a copy of the whole grader, which is slow.
        reading, writing = os.pipe()
        with open(writing, "wb", buffering=0) as pipe:
            with open(reading, "rb"):
                command = [locate("bwrap"), "--args", str(reading), "--", *words]
                process = popen(command, pass_fds=(reading, rules))
            try:
                self.restrain(process.pid)
                pipe.write(b"".join(os.fsencode(f"{flag}\0") for flag in flags))
            except OSError:
                with process:
                    process.kill()
                raise
        return process

    def _namespaces(self) -> list[str]:
        if not self.switches_user:
            return ["--unshare-all", "--cap-drop", "ALL"]
        # A user namespace would have no second user to switch to.
        flags = [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts")]
        flags += ["--cap-drop", "ALL"]
        for power in SWITCHING_POWERS:
            flags += ["--cap-add", f"CAP_{power}"]
        return flags

    def _mounts(self) -> list[object]:
        read_only: list[object] = ["/proc", "/dev", "/"]
        flags: list[object] = ["--proc", "/proc", "--dev", "/dev"]
        for path in sorted((*self._view.shown, *self._view.hidden, self.scratch.bin)):
            if path not in self._view.hidden:
                flags += ["--ro-bind", path, path]
            elif path.is_dir():
                flags += ["--tmpfs", path]
                read_only.append(path)
                if path.name in OUR_PACKAGES:  # Python would import an empty folder.
                    flags += ["--symlink", self.scratch.bin / ABSENT, path / "__init__.py"]
            elif path.exists():
                flags += ["--ro-bind", "/dev/null", path]
        for link in self._view.links:
            flags += ["--symlink", link.readlink(), link]
        for path in self.scratch.writable:
            flags += ["--bind", path, path]
        for mount in read_only:
            flags += ["--remount-ro", mount]
        return flags
