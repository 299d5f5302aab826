"""Answers the system calls that a seccomp filter cannot judge from their arguments alone."""

import ctypes
import errno
import fcntl
import os
import select
import stat
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.sandbox import seccomp
from grader.sandbox.scratch import Scratch

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST = struct.Struct("QIIiIQ6Q")  # id, pid, flags, call, architecture, address, arguments
_RESPONSE = struct.Struct("QqiI")  # id, value, error, flags
_GO_AHEAD = 1


@contextmanager
def refereeing(listener: int, group: int, scratch: Scratch) -> Iterator[None]:
    """Answer the filter's questions about process group `group` until the block ends."""
    finished, finish = os.pipe()
    thread = threading.Thread(target=_serve, args=(listener, finished, group, scratch), daemon=True)
    thread.start()
    try:
        yield
    finally:
        os.close(finish)
        thread.join()
        os.close(finished)


def _serve(listener: int, finished: int, group: int, scratch: Scratch) -> None:
    signal_calls = seccomp.numbers(seccomp.SIGNAL_CALLS)
    events = select.poll()
    events.register(listener, select.POLLIN)
    events.register(finished, select.POLLIN)
    while events.poll() == [(listener, select.POLLIN)]:
        with suppress(OSError):  # the caller has died meanwhile
            request = bytearray(_REQUEST.size)
            fcntl.ioctl(listener, _RECEIVE, request)
            ticket, _, _, call, _, _, target, *_ = _REQUEST.unpack(request)
            if call not in signal_calls:
                _make_executable(scratch)
                answer = (0, 0)
            elif _is_within(ctypes.c_int(target).value, group):
                answer = (0, _GO_AHEAD)
            else:
                answer = (-errno.ESRCH, 0)
            fcntl.ioctl(listener, _SEND, _RESPONSE.pack(ticket, 0, *answer))


def _is_within(target: int, group: int) -> bool:
    with suppress(OSError):
        return target in (0, -group) or (target > 0 and os.getpgid(target) == group)
    return False


def _make_executable(scratch: Scratch) -> None:
    """Stands in for chmod, which Landlock would allow on any of the user's files.

    A build needs it only to make a file executable, so every scratch file is made so.
    """
    with suppress(OSError):
        for path, found in scratch.entries():
            if stat.S_ISREG(found.st_mode) and not found.st_mode & stat.S_IXUSR:
                with suppress(OSError):
                    _chmod_if_inside(path, scratch.root)


def _chmod_if_inside(path: str, root: Path) -> None:
    # The program is still running and may swap in a link, so pin the file before judging it.
    handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    try:
        pinned = Path(f"/proc/self/fd/{handle}")
        if stat.S_ISREG(os.fstat(handle).st_mode) and pinned.readlink().is_relative_to(root):
            pinned.chmod(0o755)
    finally:
        os.close(handle)
