"""Staff decisions: one file that people edit, kept outside the turn-ins."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from grader.errors import GraderError
from grader.rubric import Rubric, is_points
from grader.sandbox.languages import Language
from grader.submission import Submission
from grader.toml_file import read_toml
from grader.turnin import digest

Moment = Annotated[datetime, Meta(tz=True)]


class Decision(Struct, frozen=True, forbid_unknown_fields=True):
    """`points` is by check id, and overrides `full_marks`, which names checks, groups or `all`.

    `files` is the fingerprint of the turn-in that was looked at.
    """

    student: str | int
    reason: str = ""
    points: dict[str, Decimal | dict[str, Decimal]] = {}
    full_marks: tuple[str, ...] = ()
    final: bool = False
    extra_credit: Decimal | None = None
    comment: str = ""
    extension: Moment | None = None
    handed_in: Moment | None = None
    command: str = ""
    build: str = ""
    files: str = ""

    def scores(self, rubric: Rubric) -> dict[str, Decimal]:
        flat = {id: rubric[id] for name in self.full_marks for id in _checks_in(name, rubric)}
        # TOML reads `tc.behaviour = 7` as a table in a table, unless the key is quoted.
        for key, value in self.points.items():
            if isinstance(value, dict):
                flat.update({f"{key}.{name}": points for name, points in value.items()})
            else:
                flat[key] = value
        return flat

    def language(self) -> Language | None:
        if not self.command:
            return None
        return Language("staff's command", (), self.command, (self.build,) * bool(self.build))

    @property
    def key(self) -> str:
        """Stays the same from run to run, until what was decided is edited."""
        decided = (self.student, self.points, self.full_marks, self.extra_credit, self.command)
        return digest([msgspec.json.encode(decided, order="sorted")])

    @property
    def is_about_files(self) -> bool:
        return any(
            (self.points, self.full_marks, self.final, self.extra_credit, self.command, self.files)
        )


def _checks_in(name: str, rubric: Rubric) -> list[str]:
    return [id for id in rubric if name in ("all", id, id.partition(".")[0])]


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    decisions: tuple[Decision, ...] = field(default=(), name="decision")


def read_decisions(
    path: Path, rubric: Rubric, submissions: Sequence[Submission], decided_for: Mapping[str, str]
) -> dict[str, list[Decision]]:
    """Each student's decisions, by the id of their turn-in.

    One that does not say which files it was made for takes them from `decided_for`, by its key.
    """
    by_alias: dict[str, list[str]] = {}
    for submission in submissions:
        for alias in {*submission.aliases, *submission.teammates}:
            by_alias.setdefault(alias, []).append(submission.id)
    by_alias |= {submission.id: [submission.id] for submission in submissions}

    decided: dict[str, list[Decision]] = {}
    for number, decision in enumerate(read_toml(path, _File).decisions, 1):
        ids = by_alias.get(str(decision.student).strip(), [])
        earlier = decided.setdefault(ids[0], []) if len(ids) == 1 else None
        if earlier is None:
            fault = f"that names {' and '.join(ids)}" if ids else "there is no such student"
        else:
            fault = _fault(decision, earlier, rubric)
            files = decision.files or decided_for.get(decision.key, "")
            earlier.append(replace(decision, files=files))
        if fault:
            raise GraderError(f"{path}: decision {number}, for `{decision.student}`: {fault}.")
    return decided


def _fault(decision: Decision, earlier: list[Decision], rubric: Rubric) -> str:
    for name in decision.full_marks:
        if not _checks_in(name, rubric):
            return f"`full_marks` names `{name}`, which is no check, group of checks or `all`"
    for check, points in decision.scores(rubric).items():
        if check not in rubric and _checks_in(check, rubric):
            return f'`{check}` is a group. Give each check, or `full_marks = ["{check}"]`'
        if check not in rubric:
            return f"there is no check `{check}`"
        if not is_points(points, rubric[check]):
            return f"`{check}` is worth from 0 to {rubric[check]}, with at most 4 decimals"
        if any(check in other.scores(rubric) for other in earlier):
            return f"an earlier decision also sets `{check}`"
    if decision.extra_credit is not None and not is_points(decision.extra_credit):
        return "`extra_credit` must be a number of points, 0 or more"
    if (decision.scores(rubric) or decision.extra_credit) and not decision.reason.strip():
        return "points need a `reason`"
    for key in ("extension", "handed_in", "command"):
        if getattr(decision, key) and any(getattr(other, key) for other in earlier):
            return f"an earlier decision also sets `{key}`"
    if decision.build and not decision.command:
        return "`build` needs a `command`"
    try:
        decision.language()
    except ValueError as error:
        return f"its command cannot be read: {error}"
    return ""
