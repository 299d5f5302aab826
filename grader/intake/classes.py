"""Whose is what in a folder that holds a class, with each student's work named after them."""

from collections.abc import Container
from typing import NamedTuple

from grader.findings import Code
from grader.intake.layout import Expected, loose_stem
from grader.intake.names import listed
from grader.intake.tree import Folder
from grader.intake.turnin import Claim
from grader.submission import Submission

_TURNIN_SUFFIXES = (".tar.z", ".tar.gz", ".tar", ".tgz", ".z")

NEWEST_ATTEMPT = Code(
    "newest-attempt",
    "note",
    "Work was handed in more than once, and the newest attempt was graded.",
    "To grade an earlier attempt, or one that is another student's, give it a name of its own.",
)


class Division(NamedTuple):
    """`source` is what the class came as, such as "a Canvas download", if not a plain folder."""

    claims: list[Claim]
    unclaimed: list[str]
    source: str = ""


def by_name(top: Folder, expected: Expected, known: Container[str]) -> Division:
    """A folder, an archive or an answer sheet a student. `known` has the roster's ids."""
    claims = [
        Claim(Submission(id=name), folder, name)
        for name, folder in sorted(top.folders.items())
        if not folder.is_environment()
    ]
    unclaimed = []
    stems = {}
    for name in sorted(top.files):
        stem = loose_stem(name, expected)
        # `turnin` marks a failed attempt with a #.
        if stem and name.lower() not in expected.files and not name.startswith("#"):
            stems[name] = stem
        else:
            unclaimed.append(name)
    earlier = {name: _earlier(name, stem, stems, known) for name, stem in stems.items()}
    superseded = {name for names in earlier.values() for name in names}
    for name, stem in stems.items():
        if name not in superseded:
            message = f"{name} was graded. Taken for earlier attempts: {listed(earlier[name])}."
            findings = (NEWEST_ATTEMPT(message),) if earlier[name] else ()
            claims.append(
                Claim(Submission(id=stem, findings=findings), Folder({name: top.files[name]}))
            )
    return Division(claims, unclaimed)


def _earlier(name: str, stem: str, names: Container[str], known: Container[str]) -> list[str]:
    """`turnin` keeps the newest attempt as sam.tar.Z, and the others as sam-1.tar.Z and onwards."""
    suffix = name[len(stem) :]
    attempts: list[str] = []
    while suffix.lower() in _TURNIN_SUFFIXES:
        other = f"{stem}-{len(attempts) + 1}"
        if other + suffix not in names or other in known:
            break
        attempts.append(other + suffix)
    return attempts
