"""The folder that a student's program may write in. Nothing found there is trusted."""

import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.sandbox.signals import uninterrupted

_BLOCK = 4096  # the least that a file counts for, so that empty files are not free


class Scratch:
    """A new temporary folder. Only `entries` and `size` may be used while a program runs."""

    def __init__(self, until: ExitStack) -> None:
        with uninterrupted():
            self.root = Path(tempfile.mkdtemp(prefix="grade-")).resolve()
            until.callback(self._discard)
        self.work = self.root / "work"  # the copy of the turn-in
        self.temp = self.root / "tmp"
        self.bin = self.root / "bin"  # first on the program's PATH, and read-only to it
        self.writable = (self.work, self.temp)
        for folder in (*self.writable, self.bin):
            folder.mkdir()

    def _discard(self) -> None:
        with uninterrupted():
            remove(self.root)

    def entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """Everything in the writable folders, without following links."""
        folders = list(map(str, self.writable))
        while folders:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as scan:
                for entry in scan:
                    with suppress(FileNotFoundError):
                        found = entry.stat(follow_symlinks=False)
                        yield entry.path, found
                        if stat.S_ISDIR(found.st_mode):
                            folders.append(entry.path)

    def size(self, most: float = float("inf")) -> float:
        """Bytes in use, counted until they pass `most`; infinite if a folder cannot be read."""
        total = 0
        try:
            for _, found in self.entries():
                total += max(found.st_size, _BLOCK)
                if total > most:
                    break
        except OSError:
            return float("inf")
        return total


def remove(path: Path) -> None:
    """Delete whatever is at `path`."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        if os.name == "posix":  # these two cope with locked folders and any depth
            subprocess.run(["chmod", "-R", "u+rwx", path], capture_output=True, check=False)
            subprocess.run(["rm", "-rf", path], capture_output=True, check=False)


def write(path: Path, data: bytes) -> None:
    """Create a file, executable since archives often lose a script's mode."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o755)) as file:
        file.write(data)


def read(path: Path, most: int) -> bytes | None:
    """Up to `most` bytes of a regular file; None for a link, a FIFO or anything else."""
    with suppress(OSError):
        found = path.lstat()
        if stat.S_ISREG(found.st_mode):
            with path.open("rb") as file:
                return file.read(min(most, found.st_size))
    return None
