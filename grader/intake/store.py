"""Holds what comes out of archives: in memory while it is small, or else in a temporary folder."""

import os
from contextlib import ExitStack, suppress
from itertools import count
from typing import IO

from grader.intake.limits import MB, Refused
from grader.submission import File

# Making, reading and removing a small file takes longer than judging it.
_SMALL_BYTES = MB // 4
_MEMORY_BYTES = 32 * MB


class Store:
    def __init__(self, until: ExitStack) -> None:
        self._until = until
        self._root = ""
        self._numbers = count()
        self._room = _MEMORY_BYTES

    def keep(self, reader: IO[bytes], most: int) -> File:
        """All that `reader` holds, which is refused if it is more than `most` bytes."""
        small = min(_SMALL_BYTES, self._room, most)
        chunk = reader.read(small + 1)
        if len(chunk) <= small:
            self._room -= len(chunk)
            return File(chunk, len(chunk))
        path = self._new_path()
        try:
            with open(path, "xb") as writer:
                while chunk:
                    if writer.tell() + len(chunk) > most:
                        raise Refused(f"unpacks to more than the limit of {most // MB} MB")
                    writer.write(chunk)
                    chunk = reader.read(MB)
                return File(path, writer.tell())
        except Exception:
            with suppress(OSError):
                os.remove(path)
            raise

    def discard(self, file: File) -> None:
        if isinstance(file.source, bytes):
            self._room += file.size
        else:
            os.remove(file.source)

    def _new_path(self) -> str:
        """A name of our own, so that no member's name ever reaches the file system."""
        if not self._root:
            import shutil
            import tempfile

            from grader.sandbox.signals import unwinding

            self._until.enter_context(unwinding())  # so that SIGTERM removes the folder too
            self._root = tempfile.mkdtemp(prefix="grade-intake-")
            self._until.callback(shutil.rmtree, self._root, ignore_errors=True)
        return f"{self._root}/{next(self._numbers)}"
