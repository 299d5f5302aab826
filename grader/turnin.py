"""One turn-in's files, read into memory once for all the checks."""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property

from grader.submission import Submission

_COPY_NUMBER = re.compile(r" ?\(\d+\)")


def digest(parts: Iterable[bytes]) -> str:
    """A hash of the parts, in which their boundaries count."""
    hasher = hashlib.blake2b(digest_size=16)
    for part in parts:
        hasher.update(len(part).to_bytes(8, "big"))
        hasher.update(part)
    return hasher.hexdigest()


class TurnIn:
    """`contents` holds the readable files, and `unusable` says what each of the others is."""

    def __init__(self, submission: Submission) -> None:
        self.id = submission.id
        self.contents: dict[str, bytes] = {}
        self.unusable: dict[str, str] = {}
        for name, file in sorted(submission.files.items()):
            if file.unusable:
                self.unusable[name] = file.unusable
                continue
            with file.open() as stream:
                self.contents[name] = stream.read()
        self._by_basename: dict[str, list[str]] = {}
        for name in submission.files:
            base = name.rpartition("/")[2].lower().removesuffix(".txt")
            self._by_basename.setdefault(_COPY_NUMBER.sub("", base), []).append(name)

    def find(self, name: str) -> str | None:
        """The file that stands for `name`: the shallowest, in any letter case, and also with the
        `.txt` that Notepad adds or the ` (1)` that a browser does."""
        found = self._by_basename.get(name.lower().removesuffix(".txt"), [])
        if len(found) < 2:
            return found[0] if found else None
        found.sort(key=lambda path: (path.count("/"), path != name, len(path), path))
        return found[0]

    @cached_property
    def fingerprint(self) -> str:
        return digest(p for name, data in self.contents.items() for p in (name.encode(), data))
