"""Confinement by Landlock and seccomp, which need no privilege and no namespaces."""

import ctypes
import os
import socket
import stat
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from grader.sandbox import kernel, seccomp
from grader.sandbox.account import as_stranger
from grader.sandbox.jail import Jail, Process
from grader.sandbox.limits import Limits
from grader.sandbox.referee import refereeing
from grader.sandbox.scratch import Scratch
from grader.sandbox.view import View

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446

_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_FILE_RIGHTS = _EXECUTE | _WRITE | _READ | _TRUNCATE
_READ_ONLY = _EXECUTE | _READ | _LIST
_RIGHTS_KNOWN = {1: 13, 2: 14}  # by ABI; of the later rights, only truncating (the 15th) matters
_ABI_WITH_SCOPES, _SCOPES = 6, 0b11  # signals and abstract sockets

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")


def kernel_abi() -> int:
    """The version of Landlock in this kernel, or 0."""
    try:
        return kernel.syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class Landlock(Jail):
    """Landlock guards the contents of files, and the seccomp filter all else, under every ABI."""

    def __init__(
        self, scratch: Scratch, limits: Limits, view: View, switches_user: bool, abi: int
    ) -> None:
        super().__init__(scratch, limits, switches_user)
        self._view = view
        self._handled = (1 << _RIGHTS_KNOWN.get(abi, 15)) - 1
        self._scopes = _SCOPES if abi >= _ABI_WITH_SCOPES else 0

    def spawn(self, popen: Callable[..., Process], words: list[str], folder: Path) -> Process:
        if self.switches_user:
            words = as_stranger(words, self.scratch)
        self._filter = seccomp.program(has_namespaces=False)
        attributes = struct.pack("QQQ", self._handled, 0, self._scopes)
        self._ruleset = kernel.syscall(_CREATE_RULESET, attributes, len(attributes), 0)
        self.callback(os.close, self._ruleset)
        for path, rights in _grants(self._view):
            self._allow(path, rights)
        self._allow(str(self.scratch.bin), _READ_ONLY)
        for writable in self.scratch.writable:
            self._allow(str(writable), ~_MAKE_DEVICES)

        ours, self._theirs = map(self.enter_context, socket.socketpair())
        process = popen(words, preexec_fn=self._confine)
        (listener,) = socket.recv_fds(ours, 1, 1)[1]
        self.callback(os.close, listener)
        self.enter_context(refereeing(listener, process.pid, self.scratch))
        return process

    def _confine(self) -> None:
        """Runs in the new process, just before the command."""
        self.restrain()
        self._allow(f"/proc/{os.getpid()}", _READ | _LIST)
        kernel.forbid_new_privileges()
        if not self.switches_user:  # give up every capability
            header = struct.pack("Ii", 0x20080522, 0)
            kernel.syscall(*seccomp.numbers("capset"), header, bytes(24))
        kernel.syscall(_RESTRICT_SELF, self._ruleset, 0)

        code = ctypes.create_string_buffer(self._filter)
        program = struct.pack("HP", len(self._filter) // 8, ctypes.addressof(code))
        set_filter, with_listener = 1, 8
        (call,) = seccomp.numbers("seccomp")
        listener = kernel.syscall(call, set_filter, with_listener, program)
        socket.send_fds(self._theirs, [b"."], [listener])

    def _allow(self, path: str, rights: int) -> None:
        with suppress(FileNotFoundError, PermissionError):
            handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            try:
                if not stat.S_ISDIR(os.fstat(handle).st_mode):
                    rights &= _FILE_RIGHTS
                rule = struct.pack("=Qi", rights & self._handled, handle)
                kernel.syscall(_ADD_RULE, self._ruleset, 1, rule, 0)
            finally:
                os.close(handle)


@cache
def _grants(view: View) -> list[tuple[str, int]]:
    grants = [(str(path), rights) for top in view.shown for path, rights in _around(top, view)]
    grants += [(device, _READ | _WRITE | _TRUNCATE) for device in _DEVICES]
    return grants + [(fact, _READ | _LIST) for fact in _MACHINE_FACTS]


def _around(path: Path, view: View) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder that holds something hidden is allowed piecemeal."""
    inside = [hidden for hidden in view.hidden if hidden.is_relative_to(path)]
    if not inside:
        yield path, _READ_ONLY
    elif path not in inside:
        # Python lists the folders that it imports from. The right reaches every folder below.
        if path.name.endswith("-packages") or str(path) in map(os.path.realpath, sys.path):
            yield path, _LIST
        with suppress(OSError):
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from _around(child, view)
