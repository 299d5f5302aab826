"""Chooses the strongest sandbox that starts on this machine."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

import msgspec

from grader.sandbox.jail import Jail
from grader.sandbox.limits import Limits
from grader.sandbox.outcome import SandboxError
from grader.sandbox.scratch import Scratch
from grader.sandbox.supervisor import supervise
from grader.sandbox.toolchain import locate
from grader.sandbox.view import view


class Isolation(msgspec.Struct, frozen=True):
    """A way to confine programs, and what it keeps from them."""

    name: Literal["bubblewrap", "landlock", "none"]
    hidden: tuple[Path, ...] = ()
    switches_user: bool = False
    abi: int = 0  # the newest version of Landlock to use

    def jail(self, scratch: Scratch, limits: Limits, tools: tuple[Path, ...] = ()) -> Jail:
        """A jail for one command, in which `tools` can be used."""
        if self.name == "none":
            return Jail(scratch, limits)
        readable = view(self.hidden, tools)
        if self.name == "bubblewrap":
            from grader.sandbox.bubblewrap import Bubblewrap

            return Bubblewrap(scratch, limits, readable, self.switches_user)
        from grader.sandbox.landlock import Landlock

        return Landlock(scratch, limits, readable, self.switches_user, self.abi)


UNCONFINED = Isolation("none")


def choose(hidden: Sequence[Path]) -> Isolation | None:
    """Bubblewrap where it starts, otherwise Landlock, otherwise None."""
    return next(filter(starts, candidates(hidden)), None)


def candidates(hidden: Sequence[Path]) -> Iterator[Isolation]:
    """The sandboxes that this machine might have, best first."""
    if sys.platform != "linux":
        return
    from grader.sandbox import account, landlock, seccomp

    if not seccomp.is_supported():
        return
    paths = tuple(path.resolve() for path in hidden)
    for switches_user in (True, False) if account.can_switch_user() else (False,):
        # Bubblewrap shares the machine's own device files, whose owner could change their modes.
        if locate("bwrap") and (switches_user or os.stat(os.devnull).st_uid != os.geteuid()):
            yield Isolation("bubblewrap", paths, switches_user)
        if abi := landlock.kernel_abi():
            yield Isolation("landlock", paths, switches_user, abi)


def starts(isolation: Isolation) -> bool:
    """Whether a trivial command runs under the real settings."""
    with suppress(SandboxError, OSError), ExitStack() as stack:
        scratch = Scratch(until=stack)
        jail = isolation.jail(scratch, Limits())
        return supervise(jail, ["/bin/sh", "-c", ":"], scratch.work, {}).status == 0
    return False
