"""The zip that Gradescope builds an autograder from."""

import io
import stat
import zipfile

from grader.assignment import Course
from grader.handout.files import render
from grader.handout.kit import kit

_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(course: Course, install: str) -> bytes:
    """The same assignment and wheel give the same bytes."""
    scripts = {name: render(name, assignment=course.assignment) for name in _SCRIPTS}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in (scripts | kit(course, install)).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or unzip ignores the mode
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
