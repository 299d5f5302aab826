"""One shape for a folder on disk, a folder in an archive and a student's share of a download."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable

from msgspec import Struct

from grader.intake import limits
from grader.intake.names import as_text, is_litter, unused
from grader.submission import File


class Member(Struct, frozen=True):
    """A file that is still in its archive."""

    size: int
    unpack: Callable[[], File]


class Link(Struct, frozen=True):
    """A symbolic link. `target` is a POSIX path, from the folder that holds the link."""

    target: str


Leaf = File | Member | Link


class Folder:
    """Files and folders by name, without litter. One on disk is empty until it is `read`.

    `fault` says why it could not be listed. `packed` marks the top folder of an archive.
    """

    __slots__ = ("_ignore", "fault", "files", "folders", "packed", "path")

    def __init__(
        self,
        files: dict[str, Leaf] | None = None,
        path: str | None = None,
        ignore: frozenset[str] | None = None,
    ) -> None:
        self.files = files or {}
        self.folders: dict[str, Folder] = {}
        self.path = path
        self.fault: str | None = None
        self.packed = False
        self._ignore = ignore  # None once there is nothing left to read

    def read(self) -> Folder:
        if self._ignore is not None:
            ignore, self._ignore = self._ignore, None
            try:
                self._list(ignore)
            except OSError as error:
                self.fault = f"A folder cannot be read: {error.strerror}."
        return self

    def _list(self, ignore: frozenset[str]) -> None:
        files, folders = self.files, self.folders
        with os.scandir(self.path) as scan:
            for count, entry in enumerate(scan):
                if count == limits.ENTRIES:
                    self.fault = f"A folder has more than {limits.ENTRIES:,} entries."
                    break
                name, path = entry.name, entry.path
                if is_litter(name) or path in ignore:
                    continue
                if not name.isascii() or name in files or name in folders:
                    name = unused(as_text(name), files, folders)
                if entry.is_dir(follow_symlinks=False):
                    folders[name] = Folder(None, path, ignore)
                else:
                    files[name] = leaf(path, entry.stat(follow_symlinks=False))

    def is_environment(self) -> bool:
        """A Python or conda environment, which is litter under any name."""
        return "pyvenv.cfg" in self.read().files or "conda-meta" in self.folders


def leaf(path: str, status: os.stat_result) -> Leaf:
    """Whatever is at `path`, judged without opening it."""
    mode = status.st_mode
    if stat.S_ISREG(mode):
        if mode & 0o444 == 0o444 or os.access(path, os.R_OK):
            return File(path, status.st_size)
        return unusable("a file that the grader has no permission to read")
    if stat.S_ISLNK(mode):
        target = os.path.relpath(os.path.realpath(path), os.path.dirname(path))
        return Link(as_text(target).replace(os.sep, "/"))
    if stat.S_ISFIFO(mode):
        return unusable("a FIFO")
    return unusable("a socket" if stat.S_ISSOCK(mode) else "a device")


def unusable(what: str) -> File:
    """It has no source, so that nothing can open it by mistake."""
    return File("", 0, what)
