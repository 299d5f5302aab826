"""`grade PATH`: grade one turn-in or a class."""

import sys
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from grader.assignment import Late, load_assignment
from grader.grading import Options, grade_course
from grader.plugins import load, module_names
from grader.reports.progress import track

_FORMATS = module_names("grader.reports.formats")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_EXIT_STATUS = {"pass": 0, "fail": 1, "review": 3}


def _targets(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[Path, str]:
    targets = {}
    for value in values:
        name, _equals, file = value.partition("=")
        if name not in _FORMATS or not file:
            raise click.BadParameter(f"give FORMAT=FILE, with one of {', '.join(_FORMATS)}.")
        targets[Path(file)] = name
    return targets


def _deadline(_: click.Context, __: click.Parameter, value: str | None) -> Late | None:
    try:
        return msgspec.convert({"deadline": value}, Late) if value else None
    except msgspec.ValidationError:
        raise click.BadParameter("give a time with its zone: 2027-12-07T23:59:59-08:00") from None


@click.command(
    "grade",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\nOther commands, each with its own --help:\n"
    "  grade check FILE...    Validate .wts and .pat files alone.\n"
    "  grade explain [CODE]   Say what a finding means, and how to mend it.\n"
    "  grade init DIR         Write an assignment and a starter repository.\n"
    "  grade unpack PATH DIR  Write a folder for each student of a download.\n"
    "  grade gradescope       Build a Gradescope autograder.",
)
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--assignment", default="hw5", metavar="NAME|FILE", help="hw5, psych209 or a file.")
@click.option("--one", "mode", flag_value="one", default=None, help="PATH is one turn-in.")
@click.option("--class", "mode", flag_value="class", default=None, help="PATH holds a class.")
@click.option("--published", is_flag=True, help="Students were shown our TC and command line.")
@click.option(
    "--deadline",
    callback=_deadline,
    metavar="TIME",
    help="As 2027-12-07T23:59:59-08:00. Each day late costs 10%, or as the assignment says.",
)
@click.option("--seed", default=0, help="Varies the probes that programs are run on.")
@click.option("--no-run", is_flag=True, help="Leave the program's checks out of the rubric.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with no sandbox.")
@click.option("--jobs", type=click.IntRange(1, 512), help="Programs at once. Default: cores + 1.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS),
    default="table",
    metavar="FORMAT",
    help=f"What to print: {', '.join(_FORMATS)}. Default: table.",
)
@click.option(
    "--write",
    "targets",
    multiple=True,
    callback=_targets,
    metavar="FORMAT=FILE",
    help="Also write a format to a file. Repeatable.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write results, grades, feedback pages and a staff page here.",
)
@click.option("--roster", type=_FILE, help="A CSV of the class, for names, times and absentees.")
@click.option("--zone", metavar="NAME", help="The roster's time zone, as America/Los_Angeles.")
@click.option("--decisions", type=_FILE, help="Staff decisions. Default: decisions.toml in --out.")
@click.option("--gradebook", type=_FILE, help="A Canvas export or Moodle worksheet to fill in.")
@click.option("--column", metavar="TITLE", help="The gradebook's column, if it is not evident.")
@click.option("--scale", is_flag=True, help="Scale marks to the gradebook's maximum.")
@click.option(
    "--earlier",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="An earlier class, to search for copied weights. Repeatable.",
)
def command(
    path: Path,
    assignment: str,
    published: bool,
    deadline: Late | None,
    no_run: bool,
    no_sandbox: bool,
    format_name: str,
    targets: dict[Path, str],
    out: Path | None,
    gradebook: Path | None,
    column: str | None,
    scale: bool,
    **settings: Any,
) -> int:
    """Grade PATH: one turn-in (a folder or an archive), or a folder or archive of many.

    For one turn-in the exit status is 0 if all passed, 1 if something failed, and 3 if nothing
    failed but points are pending. For a class it is 0. A wrong call is 2.
    """
    course = load_assignment(assignment, published=published)
    if deadline:
        late = replace(course.assignment.late or deadline, deadline=deadline.deadline)
        course = replace(course, assignment=replace(course.assignment, late=late))
    if gradebook and not out:
        raise click.UsageError("--gradebook needs --out, where upload.csv is written.")
    if (column or scale) and not gradebook:
        raise click.UsageError("--column and --scale need --gradebook.")
    if scale and no_run:
        raise click.UsageError("--scale with --no-run would give points for programs never run.")
    outputs = [*targets, *filter(None, (out, gradebook))]
    options = Options(
        run=not no_run, sandbox=not no_sandbox, outputs=outputs, progress=track, **settings
    )
    delivery = None
    if out or targets:
        from grader.delivery import Delivery

        delivery = Delivery(course, options, out, targets, gradebook, column, scale)
        options = delivery.options

    results = grade_course(path, course, options)
    remarks = delivery.write(results) if delivery else []
    load("grader.reports.formats", format_name).write(results, sys.stdout)
    sys.stdout.flush()
    for remark in remarks:
        click.echo(remark, err=True)
    return _EXIT_STATUS[results.submissions[0].status] if results.mode == "one" else 0
