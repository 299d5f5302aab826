"""What one build or one run of a student's program may use."""

from typing import Annotated, Literal

import msgspec

Cap = Literal["time", "memory", "processes", "output", "disk"]

MB = 2**20

# The upper bounds keep out TOML's `inf`, and figures too large for the kernel's own limits.
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]
_Amount = Annotated[int, msgspec.Meta(gt=0, le=1_000_000)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each cap covers a program together with everything that it starts."""

    seconds: _Seconds = 20  # CPU time and time asleep; waiting for a core is free
    build_seconds: _Seconds = 60
    memory_mb: _Amount = 1024
    processes: _Amount = 128  # threads count too
    output_mb: _Amount = 8
    disk_mb: _Amount = 64
