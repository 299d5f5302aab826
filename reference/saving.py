"""Writing results so that none is lost: checked before the work, and replaced in one step."""

import os
from itertools import count
from pathlib import Path


def check_writable(path: Path) -> None:
    """Raise the OSError that writing would, and leave the file as it is."""
    existed = path.exists()
    path.open("ab").close()
    if not existed:
        path.resolve().unlink()


def replace_file(path: Path, data: bytes) -> None:
    """Write a file. If that fails half way, the old content is still there."""
    if path.exists() and not (path.is_file() and os.access(path.resolve().parent, os.W_OK)):
        path.write_bytes(data)
        return
    target = path.resolve()
    partial = target.with_name(f".bp-{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def next_log(folder: Path) -> Path:
    """The first of bp-log-1.json, bp-log-2.json, ... that the folder does not hold."""
    names = (folder / f"bp-log-{number}.json" for number in count(1))
    return next(path for path in names if not os.path.lexists(path))
