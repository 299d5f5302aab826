"""System call filters, compiled to the kernel's classic BPF."""

import errno
import os
import struct
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from grader.sandbox.syscalls import ARCHITECTURES, NUMBERS

_ALLOW = 0x7FFF0000
_ASK = 0x7FC00000  # the grader answers
_PRETEND = 0x00050000  # returns an error number, here 0: success, with nothing done
_DENY = _PRETEND | errno.EPERM
_ABSENT = _PRETEND | errno.ENOSYS

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data

# Calls from 424 up (io_uring, clone3, openat2 and all yet to come) are absent, as on a kernel
# before 5.1, which every runtime supports. close_range and faccessat2 are harmless.
_FIRST_NEW_CALL = 424
_NEW_CALLS_ALLOWED = (436, 439)


class _Rule(NamedTuple):
    """`action` applies to `calls`; with `argument`, only if its masked value is in `values`."""

    calls: str
    action: int
    argument: int | None = None
    values: tuple[int, ...] = ()
    mask: int = 0xFFFFFFFF


_EVERYWHERE = (
    # A run stays one process group, so that it can be measured and killed as a whole.
    _Rule("setsid setpgid", _PRETEND),
    # A datagram pair could still send to any named socket; a stream pair is only a pipe.
    _Rule("socketpair", _ALLOW, argument=1, values=(1,), mask=0xF),
    _Rule("socket socketpair connect bind", _DENY),
    _Rule("clone", _DENY, argument=0, values=(0x10000000,), mask=0x10000000),  # CLONE_NEWUSER
    _Rule("unshare setns mount umount2 pivot_root", _DENY),
    _Rule("ptrace process_vm_readv process_vm_writev", _DENY),
    _Rule("keyctl add_key request_key bpf perf_event_open userfaultfd syslog", _DENY),
    # Memory and disk that the caps would not see, some of which would outlive the run.
    _Rule("shmget shmat shmctl semget semop semctl semtimedop", _ABSENT),
    _Rule("msgget msgsnd msgrcv msgctl mq_open mq_unlink memfd_create", _ABSENT),
    _Rule("fallocate", _PRETEND | errno.EOPNOTSUPP),
)

SIGNAL_CALLS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
_NO_WRITE_ACCESS = (0o1000, 0o3, 0o1003)  # O_TRUNC while reading; neither reading nor writing
_SCHEDULING = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"

# What namespaces and read-only mounts would stop, and Landlock's first ABI does not.
_WITHOUT_NAMESPACES = (
    _Rule(f"{SIGNAL_CALLS} chmod fchmod fchmodat", _ASK),
    _Rule("chown fchown lchown fchownat utime utimes futimesat utimensat", _PRETEND),
    _Rule("setxattr lsetxattr fsetxattr", _PRETEND | errno.EOPNOTSUPP),
    _Rule("removexattr lremovexattr fremovexattr", _PRETEND | errno.EOPNOTSUPP),
    _Rule("truncate inotify_add_watch fanotify_init", _DENY),
    _Rule("open", _DENY, argument=1, values=_NO_WRITE_ACCESS, mask=0o1003),
    _Rule("openat", _DENY, argument=2, values=_NO_WRITE_ACCESS, mask=0o1003),
    _Rule("fcntl", _DENY, argument=1, values=(8, 15, 1024)),  # F_SETOWN, F_SETOWN_EX, F_SETLEASE
    # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    _Rule("ioctl", _ALLOW, argument=1, values=(0x541B, 0x5421, 0x5450, 0x5451)),
    _Rule("ioctl", _PRETEND | errno.ENOTTY),
    _Rule(_SCHEDULING, _ALLOW, argument=0, values=(0,)),  # 0 is the caller itself
    _Rule(_SCHEDULING, _DENY),
    _Rule("setpriority ioprio_set", _PRETEND),
)


def is_supported() -> bool:
    return os.uname().machine in ARCHITECTURES


def numbers(calls: str) -> list[int]:
    """This processor's numbers for those of `calls` that it has."""
    column = list(ARCHITECTURES).index(os.uname().machine)
    return [number for call in calls.split() if (number := NUMBERS[call][column]) is not None]


@cache
def program(*, has_namespaces: bool) -> bytes:
    """The filter for a sandbox. The first rule that matches decides."""
    code = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, ARCHITECTURES[os.uname().machine], skip_if_so=1),
        _instruction(_RETURN, _ABSENT),
    ]
    for rule in _EVERYWHERE if has_namespaces else _EVERYWHERE + _WITHOUT_NAMESPACES:
        body = [_instruction(_RETURN, rule.action)]
        if rule.argument is not None:
            load = _instruction(_LOAD, _ARGUMENTS + 8 * rule.argument)
            body = [load, _instruction(_AND, rule.mask), *_if_among(rule.values, body)]
        code += [_instruction(_LOAD, _NUMBER), *_if_among(numbers(rule.calls), body)]
    code += [
        _instruction(_LOAD, _NUMBER),
        *_if_among(_NEW_CALLS_ALLOWED, [_instruction(_RETURN, _ALLOW)]),
        _instruction(_IF_AT_LEAST, _FIRST_NEW_CALL, skip_if_not=1),
        _instruction(_RETURN, _ABSENT),
        _instruction(_RETURN, _ALLOW),
    ]
    return b"".join(code)


def _if_among(values: Iterable[int], body: list[bytes]) -> list[bytes]:
    """Run `body` if the loaded word is one of `values`, and otherwise go on after it."""
    tests = [
        _instruction(_IF_EQUAL, value, skip_if_so=later, skip_if_not=0 if later else len(body))
        for later, value in enumerate(values)
    ]
    return [*reversed(tests), *body] if tests else []


def _instruction(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
