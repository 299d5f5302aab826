"""The Linux calls that Python's standard library lacks."""

import ctypes
import os
from contextlib import ExitStack

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long

_SET_CHILD_SUBREAPER = 36
_SET_NO_NEW_PRIVS = 38


def syscall(number: int, *arguments: int | bytes | None) -> int:
    return _call("syscall", number, *arguments)


def forbid_new_privileges() -> None:
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def adopt_orphans(until: ExitStack) -> None:
    """Become the parent of orphaned descendants, so as to be able to wait for them."""
    _call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    until.callback(_call, "prctl", _SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
