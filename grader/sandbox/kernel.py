"""The Linux calls that Python's standard library lacks."""

import ctypes
import os
from contextlib import ExitStack

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long

_GET_SECUREBITS, _SET_SECUREBITS, _KEEP_CAPABILITIES = 27, 28, 4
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


def open_files_as(user: int, until: ExitStack) -> None:
    """Have this thread open files as `user` and its group, without losing any capability."""
    bits = _call("prctl", _GET_SECUREBITS, 0, 0, 0, 0)
    until.callback(_call, "prctl", _SET_SECUREBITS, bits, 0, 0, 0)
    _call("prctl", _SET_SECUREBITS, bits | _KEEP_CAPABILITIES, 0, 0, 0)
    for function in ("setfsgid", "setfsuid"):
        until.callback(_call, function, _call(function, user))


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
