"""Gradescope's "Export Submissions": a folder a submission, and one YAML file that says whose."""

from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.classes import Division
from grader.intake.limits import Refused
from grader.intake.names import as_text
from grader.intake.times import parse_time
from grader.intake.tree import Folder, Member
from grader.intake.turnin import UNREADABLE_TURN_IN, Claim
from grader.submission import File, Submission

_NULLS = ("", "~", "null")


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    """The keys are Ruby symbols."""

    name: str = ""
    sid: str = ""
    email: str = ""


class _Record(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] | str = ""
    created_at: str = ""


def divide(top: Folder, metadata: str) -> Division:
    records = _read(top, metadata)
    claims = []
    for key in sorted({*records, *top.folders}):
        record = records.get(key, _Record())
        submitters = [] if isinstance(record.submitters, str) else record.submitters
        first, *team = [_student(who, key) for who in submitters or [_Submitter()]]
        when = parse_time(record.created_at)
        student = replace(first, teammates=tuple(mate.id for mate in team), handed_in=when)
        if key in top.folders:
            folder = top.folders[key]
        elif key in top.files:
            folder = Folder({key: top.files[key]})
        else:
            finding = UNREADABLE_TURN_IN(f"The export lists {key}, but does not hold it.")
            student, folder = replace(student, state="unreadable", findings=(finding,)), Folder()
        claims.append(Claim(student, folder, team=tuple(team)))
    return Division(claims, sorted({*top.files} - {metadata, *records}), "a Gradescope export")


def _read(top: Folder, name: str) -> dict[str, _Record]:
    leaf = top.files[name]
    # The base loader keeps every scalar a string, so that the id 00123 is not read as octal.
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        if isinstance(leaf, Member):
            leaf = leaf.unpack()
        if not isinstance(leaf, File) or leaf.unusable:
            raise Refused("It is not a regular file.")
        with leaf.open() as file:
            return msgspec.convert(yaml.load(file, loader), dict[str, _Record])
    except (Refused, yaml.YAMLError, msgspec.ValidationError) as error:
        raise GraderError(f"Cannot read {name}, which says whose work is whose: {error}") from None


def _student(who: _Submitter, key: str) -> Submission:
    name, sid, email = (
        "" if text in _NULLS else as_text(text.strip()) for text in (who.name, who.sid, who.email)
    )
    aliases = (email,) if sid and email else ()
    return Submission(id=sid or email or name or key, name=name, aliases=aliases)
