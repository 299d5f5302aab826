"""Which checks an assignment has, and what each is worth."""

from collections.abc import Collection, Mapping
from decimal import Decimal

from grader.assignment import Course
from grader.checks import program, task, turnin
from grader.errors import GraderError
from grader.results import figure

_MOST_POINTS = 100_000
_FINEST = Decimal("0.0001")

Rubric = dict[str, Decimal]  # by check id, in the order of the reports


def is_points(value: Decimal, most: Decimal | int = _MOST_POINTS) -> bool:
    return value.is_finite() and 0 <= value <= most and value == value.quantize(_FINEST)


def rubric_of(course: Course) -> Rubric:
    """Raises GraderError for a key that names no check."""
    assignment = course.assignment

    def worth(key: str, table: Mapping[str, Decimal], checks: Collection[str]) -> Rubric:
        for name, points in table.items():
            if name not in checks:
                known = ", ".join(checks)
                raise GraderError(f"{course.path}: unknown key `{name}` in `{key}`. Use: {known}.")
            if not is_points(points):
                raise GraderError(
                    f"{course.path}: `{key}.{name}` must be from 0 to {_MOST_POINTS:,},"
                    " with at most 4 decimals."
                )
        listed_first = (*table, *checks)
        return {name: Decimal(figure(table.get(name, Decimal(0)))) for name in listed_first}

    tables = dict(assignment.points)
    if assignment.sheet:
        from grader.checks.sheet import GROUPS

        groups = {g: worth(f"points.{g}", tables.pop(g, {}), GROUPS[g]) for g in GROUPS}
    else:
        groups = {"turnin": worth("points.turnin", tables.pop("turnin", {}), turnin.CHECKS)}
        shared = worth("points.task", tables.pop("task", {}), task.CHECKS)
        for each in assignment.tasks:
            groups[each.name] = worth("task.points", shared | each.points, task.CHECKS)
        if "program" in tables:
            groups["program"] = worth("points.program", tables.pop("program"), program.CHECKS)
    for name in tables:
        known = ", ".join(groups) if assignment.sheet else "turnin, task, program"
        raise GraderError(f"{course.path}: unknown key `{name}` in `points`. Use: {known}.")
    rubric = {f"{g}.{name}": value for g, table in groups.items() for name, value in table.items()}
    if not any(rubric.values()):
        raise GraderError(f"{course.path}: no check is worth any points. Add a `[points.*]` table.")
    return rubric


def without_program(rubric: Rubric) -> Rubric:
    return {id: points for id, points in rubric.items() if not id.startswith("program.")}
