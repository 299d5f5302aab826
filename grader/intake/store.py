"""Holds what comes out of archives: in memory while it is small, or else in a temporary folder."""

import os
from contextlib import ExitStack, suppress
from itertools import count
from typing import IO

from grader.intake import limits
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
        self._in_memory = self._on_disk = 0

    def keep(self, reader: IO[bytes], most: int) -> File:
        """All that `reader` holds, which is refused if it is more than `most` bytes."""
        small = min(_SMALL_BYTES, _MEMORY_BYTES - self._in_memory, most)
        chunk = reader.read(small + 1)
        if len(chunk) <= small:
            self._in_memory += len(chunk)
            return File(chunk, len(chunk))
        path = self._new_path()
        try:
            with open(path, "xb") as writer:
                while chunk:
                    size = writer.tell() + len(chunk)
                    if size > most:
                        raise Refused(f"unpacks to more than the limit of {most // MB} MB")
                    if self._on_disk + size > limits.CLASS_BYTES:
                        limit = limits.CLASS_BYTES // MB
                        raise Refused(f"takes the unpacked class past the limit of {limit} MB")
                    writer.write(chunk)
                    chunk = reader.read(MB)
        except Exception:
            with suppress(OSError):
                os.remove(path)
            raise
        self._on_disk += size
        return File(path, size)

    def discard(self, file: File) -> None:
        if isinstance(file.source, bytes):
            self._in_memory -= file.size
        else:
            self._on_disk -= file.size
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
