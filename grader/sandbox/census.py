"""Measures a process group through Linux's /proc. Elsewhere the group seems empty."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Member(NamedTuple):
    pid: int
    threads: int
    cpu_seconds: float  # with that of the children it has waited for
    resident: int  # bytes, shared pages included


def members(group: int) -> Iterator[Member]:
    if sys.platform != "linux":
        return
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if os.getpgid(pid) == group:
                fields = _stat(f"/proc/{pid}")
                cpu = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
                yield Member(pid, int(fields[17]), cpu, int(fields[21]) * os.sysconf("SC_PAGESIZE"))


def is_active(member: Member) -> bool:
    """Whether any of its threads is running, or waiting for a core or for the disk."""
    return not {b"R", b"D"}.isdisjoint(_states(member))


def is_stray(member: Member) -> bool:
    """Whether it is alive, and is not bubblewrap's own first process."""
    with suppress(OSError):
        status = Path(f"/proc/{member.pid}/status").read_bytes()
        own_pid = status.partition(b"\nNSpid:")[2].partition(b"\n")[0].split()[-1:]
        return own_pid != [b"1"] and not {b"Z", b"X"}.issuperset(_states(member))
    return False


def fair_share(member: Member) -> int:
    """Its memory in bytes, with each page divided among the processes that share it."""
    try:
        summary = Path(f"/proc/{member.pid}/smaps_rollup").read_bytes()
        return int(summary.split(b"\nPss:")[1].split()[0]) * 1024
    except ProcessLookupError:
        return 0
    except (OSError, IndexError):
        return member.resident


def deleted_files(member: Member) -> Iterator[tuple[int, int]]:
    """The inode and size of each file that it holds open and no folder lists."""
    with suppress(OSError):
        for name in os.listdir(f"/proc/{member.pid}/fd"):
            with suppress(OSError):
                found = os.stat(f"/proc/{member.pid}/fd/{name}")
                if found.st_nlink == 0:
                    yield found.st_ino, found.st_size


def _states(member: Member) -> Iterator[bytes]:
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{member.pid}/task"):
            with suppress(OSError):
                yield _stat(f"/proc/{member.pid}/task/{thread}")[0]


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the third on; the second is a name of its choosing."""
    with open(f"{folder}/stat", "rb", buffering=0) as file:
        return file.read().rpartition(b")")[2].split()
