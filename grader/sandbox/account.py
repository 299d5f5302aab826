"""When the grader is root, programs run as another user: the kernel caps no process of root's."""

import os
from contextlib import suppress
from pathlib import Path

from grader.sandbox.scratch import Scratch
from grader.sandbox.toolchain import locate

# Capabilities, with their bits: those that setpriv needs, and those that the grader then needs.
SWITCHING_POWERS = {"DAC_OVERRIDE": 1, "SETGID": 6, "SETUID": 7, "SETPCAP": 8}
_SUPERVISING_POWERS = {"CHOWN": 0, "FOWNER": 3, "KILL": 5}
_FIRST_UNUSED_ID = 2**30


def can_switch_user() -> bool:
    if os.geteuid() != 0 or not locate("setpriv"):
        return False
    held = int(Path("/proc/self/status").read_bytes().split(b"CapEff:")[1].split()[0], 16)
    return all(held >> bit & 1 for bit in (SWITCHING_POWERS | _SUPERVISING_POWERS).values())


def stranger() -> int:
    """A user that no other grading process shares."""
    return _FIRST_UNUSED_ID + os.getpid()


def as_stranger(words: list[str], scratch: Scratch) -> list[str]:
    """Give `scratch` to the stranger, and return the command that runs `words` as that user.

    That user may pass file modes, since Python may live under /root. The sandbox, and not the
    modes, decides what it can reach.
    """
    user = stranger()
    with suppress(OSError):
        for path, found in scratch.entries():
            if found.st_uid != user:
                os.lchown(path, user, user)
    return [
        str(Path(locate("setpriv") or "setpriv").resolve()),
        f"--reuid={user}",
        f"--regid={user}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
        "--inh-caps=+dac_override",
        "--ambient-caps=+dac_override",
        "--",
        *words,
    ]
