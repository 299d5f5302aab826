"""When the grader is root, programs run as another user: the kernel caps no process of root's."""

import os
from pathlib import Path

from grader.sandbox.toolchain import locate

SWITCHING_POWERS = {"DAC_OVERRIDE": 1, "FOWNER": 3, "SETGID": 6, "SETUID": 7, "SETPCAP": 8}
_KILL = 5
_FIRST_UNUSED_ID = 2**30


def can_switch_user() -> bool:
    if os.geteuid() != 0 or not locate("setpriv"):
        return False
    held = int(Path("/proc/self/status").read_bytes().split(b"CapEff:")[1].split()[0], 16)
    return all(held >> bit & 1 for bit in (*SWITCHING_POWERS.values(), _KILL))


def as_stranger(words: list[str], powers: str) -> list[str]:
    """Run `words` as a user that no other grading process shares.

    `powers` lets it past file modes, since Python may live under /root. The sandbox, and not
    the modes, decides what it can reach.
    """
    user = _FIRST_UNUSED_ID + os.getpid()
    return [
        str(Path(locate("setpriv") or "setpriv").resolve()),
        f"--reuid={user}",
        f"--regid={user}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
        f"--inh-caps={powers}",
        f"--ambient-caps={powers}",
        "--",
        *words,
    ]
