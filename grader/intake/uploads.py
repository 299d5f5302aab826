"""What Canvas and Moodle share: each name in the download says whose upload it is."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from grader.findings import Code, Finding
from grader.intake.classes import Division
from grader.intake.tree import Folder, Leaf
from grader.intake.turnin import Claim
from grader.submission import Submission

TEXT_ENTRY = Code(
    "text-entry",
    "warning",
    "Text or a link was typed into the course's system. The grader reads uploaded files only.",
    "Upload the files. Staff can read the entry in the course's system.",
)


class Upload(NamedTuple):
    """`file` is None for a text entry, and empty for a folder of all the student's files.

    A later upload has a higher `number`.
    """

    id: str
    name: str
    file: str | None
    number: int = 0
    late: bool = False


Uploads = list[tuple[Upload, Leaf | Folder]]


def by_upload(
    top: Folder,
    source: str,
    parse: Callable[[str], Upload | None],
    arrange: Callable[[Uploads], tuple[Folder, list[Finding]]],
) -> Division:
    """`arrange` makes a folder of one student's uploads, which it gets oldest first."""
    students: dict[tuple[str, str], Uploads] = {}
    unclaimed = []
    entries: dict[str, Leaf | Folder] = {**top.folders, **top.files}
    for name, entry in sorted(entries.items()):
        if upload := parse(name):
            # One number under two names is two students: a Moodle group can have a person's.
            students.setdefault((upload.id, upload.name), []).append((upload, entry))
        else:
            unclaimed.append(name)
    claims = []
    for (id, name), uploads in students.items():
        files = [pair for pair in uploads if pair[0].file is not None]
        folder, findings = arrange(sorted(files, key=lambda pair: pair[0].number))
        if len(files) < len(uploads):
            findings.append(TEXT_ENTRY("A text entry or a link was handed in, and was not read."))
        late = any(upload.late for upload, _ in uploads)
        student = Submission(id=id, name=name, marked_late=late, findings=tuple(findings))
        claims.append(Claim(student if files else replace(student, state="unreadable"), folder))
    return Division(claims, unclaimed, source)
