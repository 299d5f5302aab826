"""The one way in which a report reaches the disk."""

import os
import stat
from pathlib import Path

from grader.errors import GraderError


def write_atomically(path: Path, data: bytes) -> None:
    """Whoever reads `path`, even after an interruption, finds all of the old bytes or the new.

    Missing folders are made. A link keeps pointing at the file, which keeps its permissions.
    """
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device, such as /dev/stdout, cannot be replaced.
        else:
            _replace(Path(os.path.realpath(path)) if path.is_symlink() else path, data)
    except OSError as error:
        raise GraderError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(path: Path, data: bytes) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".grade-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            stream.write(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
