"""Slow results, stored by recipe. Missing, stale, damaged or read-only, it changes no result."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader.turnin import digest


def cache_folder() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(root, "backprop-grader")


def source_digest(files: Iterable[Path]) -> bytes:
    """Stands for code in a recipe, so that changing the code retires what it computed."""
    return digest(path.read_bytes() for path in sorted(files)).encode()


class Entry:
    """The place for the result of one recipe."""

    def __init__(self, kind: str, recipe: Iterable[bytes]) -> None:
        self._key = digest(recipe)
        self._path = cache_folder() / f"{kind}-{self._key}"

    def _seal(self, value: bytes) -> bytes:
        return digest((self._key.encode(), value)).encode()

    def read(self) -> bytes | None:
        try:
            seal, _, value = self._path.read_bytes().partition(b"\n")
        except OSError:
            return None
        return value if seal == self._seal(value) else None

    def write(self, value: bytes) -> None:
        """A write that is cut short, or crosses another, only breaks the seal."""
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.write_bytes(self._seal(value) + b"\n" + value)
