"""A student's page. Its template is given that student's result, and none of the class's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.reports.pages import chart, pictures
from grader.reports.pages.engine import render
from grader.results import CheckResult, NetworkResult, Results, SubmissionResult, TaskResult, Truth

# A longer truth table shows only its wrong rows. The largest TC problem has 392 shapes.
WHOLE_TABLE = 16
MOST_ROWS = 50
MOST_SHAPES = 400


class Row(NamedTuple):
    number: int
    inputs: str
    target: str
    output: str
    wrong: bool
    shape: pictures.Shape | None


class Task(NamedTuple):
    name: str
    network: NetworkResult | None
    grid: int | None
    rows: list[Row]
    surfaces: list[pictures.Surface]
    chart: chart.Chart | None


class Remark(NamedTuple):
    """A check that there is something to say about, and the checks that only wait on it."""

    check: CheckResult
    waiting: list[CheckResult]

    @property
    def only_informs(self) -> bool:
        check = self.check
        plain = check.status == "pass" and check.decided is None and not self.waiting
        return plain and all(finding.severity == "note" for finding in check.findings)


def student_pages(results: Results) -> Iterator[str]:
    """A page for each submission, in their order."""
    charts = {task.name: chart.Charts(task.band) for task in results.tasks}
    for submission in results.submissions:
        remarks = _remarks(submission.checks)
        anchors = {c.id: r.check.id for r in remarks for c in (r.check, *r.waiting)}
        yield render(
            "student.html",
            title=results.title or results.assignment,
            notes=results.notes,
            student=submission,
            groups=_groups(submission.checks),
            remarks=[remark for remark in remarks if not remark.only_informs],
            asides=[remark.check for remark in remarks if remark.only_informs],
            anchors=anchors,
            tasks=list(_tasks(submission, results.tasks, charts)),
            width=chart.WIDTH,
            height=chart.HEIGHT,
            most_dots=pictures.MOST_DOTS,
        )


def _groups(checks: Sequence[CheckResult]) -> dict[str, list[tuple[str, CheckResult]]]:
    """`xor.format` is `format` in the group `xor`."""
    groups: dict[str, list[tuple[str, CheckResult]]] = {}
    for check in checks:
        group, _, name = check.id.rpartition(".")
        groups.setdefault(group, []).append((name, check))
    return groups


def _remarks(checks: Sequence[CheckResult]) -> list[Remark]:
    remarks: dict[str, Remark] = {}
    for check in checks:
        own_words = check.findings or check.decided is not None
        if not own_words and check.blocked_by in remarks:
            remarks[check.blocked_by].waiting.append(check)
        elif own_words or check.status != "pass":
            remarks[check.id] = Remark(check, [])
    order = ("fail", "review", "skip", "pass")
    return sorted(remarks.values(), key=lambda remark: order.index(remark.check.status))


def _tasks(
    submission: SubmissionResult, tasks: Sequence[TaskResult], charts: dict[str, chart.Charts]
) -> Iterator[Task]:
    networks = {network.task: network for network in submission.networks}
    for task in tasks:
        network, curves = networks.get(task.name), submission.curves.get(task.name, ())
        if network:
            truth = network.truth or task.truth
            rows, surfaces = _rows(network, truth), pictures.surfaces(network, truth)
            drawn = charts[task.name].chart(network, curves)
            yield Task(task.name, network, truth.grid, rows, surfaces, drawn)
        elif curves:
            yield Task(task.name, None, None, [], [], charts[task.name].chart(None, curves))


def _rows(network: NetworkResult, truth: Truth) -> list[Row]:
    shown: Sequence[int] = range(len(truth.inputs))
    if truth.grid or len(shown) > WHOLE_TABLE:
        shown = network.wrong[: MOST_SHAPES if truth.grid else MOST_ROWS]
    return [
        Row(
            row + 1,
            "" if truth.grid else _numbers(truth.inputs[row]),
            _numbers(truth.teacher[row]),
            " ".join(map(_output, network.outputs[row])),
            row in network.wrong,
            pictures.shape(tuple(truth.inputs[row]), truth.grid) if truth.grid else None,
        )
        for row in shown
    ]


def _numbers(values: Sequence[float]) -> str:
    return " ".join([f"{value:g}" for value in values])


def _output(value: float) -> str:
    """Three decimals, unless they would hide which side of 0.5 it is on."""
    text = f"{value:.3f}"
    return f"{value:.7g}" if text == "0.500" else text
