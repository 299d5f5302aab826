"""Confinement by namespaces: what a program may not read does not exist for it."""

from pathlib import Path

from grader.sandbox import seccomp
from grader.sandbox.account import SWITCHING_POWERS, as_stranger
from grader.sandbox.jail import Jail
from grader.sandbox.limits import Limits
from grader.sandbox.scratch import Scratch
from grader.sandbox.toolchain import locate
from grader.sandbox.view import View


class Bubblewrap(Jail):
    """Uses only the flags of bubblewrap 0.4.

    `Jail` gives the run a session and ends it with the grader. Bubblewrap's own flags for those
    would split the process group, and kill stray children before they were noticed.
    """

    def __init__(self, scratch: Scratch, limits: Limits, view: View, switches_user: bool) -> None:
        super().__init__(scratch, limits)
        self._view = view
        self._switches_user = switches_user

    def wrap(self, words: list[str], folder: Path) -> list[str]:
        flags: list[object] = [locate("bwrap"), "--cap-drop", "ALL"]
        if self._switches_user:  # a user namespace would have no second user to switch to
            flags += ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts"]
            for power in SWITCHING_POWERS:
                flags += ["--cap-add", f"CAP_{power}"]
            # The files are root's, so chmod needs FOWNER. The mounts confine it.
            words = as_stranger(words, "+dac_override,+fowner")
        else:
            flags += ["--unshare-all"]

        read_only: list[object] = ["/proc", "/dev", "/"]
        flags += ["--proc", "/proc", "--dev", "/dev"]
        for path in sorted((*self._view.shown, *self._view.hidden, self.scratch.bin)):
            if path not in self._view.hidden:
                flags += ["--ro-bind", path, path]
            elif path.is_dir():
                flags += ["--tmpfs", path]
                read_only.append(path)
            elif path.exists():
                flags += ["--ro-bind", "/dev/null", path]
        for link in self._view.links:
            flags += ["--symlink", link.readlink(), link]
        for path in self.scratch.writable:
            flags += ["--bind", path, path]
        for mount in read_only:
            flags += ["--remount-ro", mount]

        rules = self.pipe_holding(seccomp.program(has_namespaces=True))
        self.inherited.append(rules)
        return [*map(str, flags), "--seccomp", str(rules), "--chdir", str(folder), "--", *words]
