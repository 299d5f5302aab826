"""Moodle's "Download all submissions": `<name>_<participant id>_assignsubmission_<kind>...`."""

import re

from grader.findings import Finding
from grader.intake.classes import Division
from grader.intake.names import unused
from grader.intake.tree import Folder
from grader.intake.uploads import Upload, Uploads, by_upload

# The default team has no number. After the kind comes a file's name, or nothing for a folder.
_ENTRY = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
)


def divide(top: Folder) -> Division:
    return by_upload(top, "a Moodle download", _parse, _arrange)


def _parse(name: str) -> Upload | None:
    match = _ENTRY.fullmatch(name)
    if not match:
        return None
    file = match["file"] if match["kind"] == "file" else None
    return Upload(match["id"] or match["name"], match["name"], file)


def _arrange(uploads: Uploads) -> tuple[Folder, list[Finding]]:
    folder = Folder()
    for upload, entry in uploads:
        name = unused(upload.file or "upload", folder.files, folder.folders)
        if not isinstance(entry, Folder):
            folder.files[name] = entry
        elif not upload.file and len(uploads) == 1:
            return entry, []
        else:
            folder.folders[name] = entry
    return folder, []
