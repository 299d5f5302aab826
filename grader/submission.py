"""What intake hands to the checks: one student's files, whatever they came in."""

from datetime import datetime
from io import BytesIO, FileIO
from typing import Literal

from msgspec import Struct

from grader.findings import Finding


class File(Struct, frozen=True):
    """A file of a turn-in, readable unless `unusable` says what it is instead.

    `source` is its path, or its content. `unusable` completes "It is ...": a folder, a FIFO, a
    link that leaves the turn-in.
    """

    source: str | bytes
    size: int
    unusable: str | None = None

    def open(self) -> BytesIO | FileIO:
        return BytesIO(self.source) if isinstance(self.source, bytes) else FileIO(self.source)


class Submission(Struct, frozen=True, kw_only=True):
    """A turn-in, with wrapper folders and desktop litter already taken away.

    `files` is keyed by relative POSIX path. Names and ids are valid Unicode but otherwise
    untrusted. `state` is `absent` for a student on the roster who handed in nothing, and
    `unreadable` for an archive that was refused; `findings` then say why. `marked_late` is the
    LMS's own flag. The other fields mean what they do in SubmissionResult.
    """

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    teammates: tuple[str, ...] = ()
    state: Literal["present", "absent", "unreadable"] = "present"
    files: dict[str, File] = {}
    findings: tuple[Finding, ...] = ()
    folder: str | None = None
    handed_in: datetime | None = None
    marked_late: bool = False
