"""Whose is what in a folder that holds a class."""

from typing import NamedTuple

from grader.intake.layout import Expected, loose_stem
from grader.intake.tree import Folder
from grader.intake.turnin import Claim
from grader.submission import Submission


class Division(NamedTuple):
    """`source` names the system that the class came from, if one did."""

    claims: list[Claim]
    unclaimed: list[str]
    source: str = ""


def divide(top: Folder, expected: Expected) -> Division:
    """A folder, an archive or an answer sheet a student, each named after them."""
    claims, unclaimed = [], []
    for name, folder in sorted(top.folders.items()):
        if not folder.is_environment():
            claims.append(Claim(Submission(id=name), folder, name))
    for name, leaf in sorted(top.files.items()):
        stem = loose_stem(name, expected)
        if stem and name.lower() not in expected.files:
            claims.append(Claim(Submission(id=stem), Folder({name: leaf})))
        else:
            unclaimed.append(name)
    return Division(claims, unclaimed)
