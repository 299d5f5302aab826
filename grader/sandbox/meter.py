"""Tells, from samples, which cap a running program has passed."""

import math
import sys
import time

from grader.sandbox import census
from grader.sandbox.limits import MB, Cap, Limits
from grader.sandbox.outcome import SandboxError
from grader.sandbox.scratch import Scratch

_LONGEST_GAP = 0.25  # a longer one means that the grader itself was held up or suspended
_PATIENCE = 30  # times the time limit, by the clock, on a machine that has no core to spare


class Meter:
    """Made just before a program starts. Disk use is counted from what was there already."""

    def __init__(self, scratch: Scratch, limits: Limits) -> None:
        self._scratch = scratch
        self._limits = limits
        before = scratch.size()
        self._most_disk = limits.disk_mb * MB + (before if math.isfinite(before) else 0)
        self._sampled = time.monotonic()
        self._watched = self._asleep = 0.0

    def sample(self, members: list[census.Member]) -> Cap | None:
        limits = self._limits
        if sum(member.threads for member in members) > limits.processes:
            return "processes"

        most = limits.memory_mb * MB
        # The second sum is exact but slow, and never exceeds the first.
        if sum(m.resident for m in members) > most and sum(map(census.fair_share, members)) > most:
            return "memory"

        deleted = dict(file for member in members for file in census.deleted_files(member))
        if self._scratch.size(self._most_disk) + sum(deleted.values()) > self._most_disk:
            return "disk"

        return "time" if self._seconds_used(members) > limits.seconds else None

    def _seconds_used(self, members: list[census.Member]) -> float:
        now = time.monotonic()
        gap, self._sampled = min(now - self._sampled, _LONGEST_GAP), now
        self._watched += gap
        if not any(map(census.is_active, members)):
            self._asleep += gap
        if self._watched > _PATIENCE * max(self._limits.seconds, 1):
            raise SandboxError("the machine is too busy to give the program its time")
        return self._asleep + sum(member.cpu_seconds for member in members)

    def review(self, peak_kilobytes: int) -> Cap | None:
        """Catch, from the kernel's own record, a peak of memory that fell between samples."""
        if sys.platform != "linux":
            return None
        import resource

        # A child's record starts at the size of the grader that it was forked from.
        floor = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 + 8 * MB
        return "memory" if peak_kilobytes * 1024 > max(self._limits.memory_mb * MB, floor) else None
