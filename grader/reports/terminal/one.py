"""One turn-in: the checks with their points, a sparkline a task, then each finding."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from grader.findings import Finding
from grader.reports.terminal.screen import BOLD, COLOURS, DIM, Cell, Screen
from grader.reports.text import mark
from grader.results import Band, CheckResult, Results, SubmissionResult, figure

_BARS = "▁▂▃▄▅▆▇█"
_SPARK = 20
_ON_THE_BAND = ("place-on-band", "trace-on-band")


def show_one(screen: Screen, results: Results, submission: SubmissionResult) -> None:
    tasks = {task.name: task.band for task in results.tasks}
    by_task: dict[str, list[CheckResult]] = {name: [] for name in tasks}
    others: list[CheckResult] = []
    for check in submission.checks:
        by_task.get(check.id.partition(".")[0], others).append(check)
    if others:
        screen.line()
        rows = [(c.id, (c.status, COLOURS[c.status]), _points(c), _why(c)) for c in others]
        screen.table(("Check", "Result", "Points", ""), rows, right="  r")
    if by_task:
        _task_table(screen, by_task)
        _sparklines(screen, submission, tasks, by_task)
    _findings(screen, submission)

    screen.line()
    for each in submission.adjustments:
        screen.prose(f"{each.kind} {'+' * (each.points > 0)}{figure(each.points)}: {each.reason}")
    for comment in submission.comments:
        screen.prose(f"From the staff: {comment}")
    status = submission.status
    screen.line((status.upper(), COLOURS[status]), (f"  {mark(submission)}", BOLD))
    if submission.pending:
        screen.prose("Pending points are neither earned nor lost: a person decides them.", DIM)
    if status != "pass":
        screen.prose(f"More on a finding: grade explain CODE. Files: {submission.fingerprint}", DIM)


def _points(check: CheckResult) -> str:
    earned = "?" if check.status == "review" else figure(check.score)
    return f"{earned}/{figure(check.max_score)}"


def _why(check: CheckResult) -> Cell:
    if check.decided:
        return "set by staff"
    if check.blocked_by:
        return f"waits on {check.blocked_by}", DIM
    return ", ".join(dict.fromkeys(f.code for f in check.findings if f.severity != "note"))


def _task_table(screen: Screen, by_task: dict[str, list[CheckResult]]) -> None:
    shown = {
        name: [check for check in checks if not check.id.endswith(".trace") or check.max_score]
        for name, checks in by_task.items()
    }
    titles = [check.id.partition(".")[2] for check in next(iter(shown.values()))]
    rows: list[list[Cell]] = [
        [name, *((f"{c.status} {_points(c)}", COLOURS[c.status]) for c in checks[: len(titles)])]
        for name, checks in shown.items()
    ]
    screen.line()
    screen.table(["Task", *titles], rows)


def _sparkline(epochs: Sequence[int], rmse: Sequence[float], span: int) -> str:
    """RMSE from 1 down to 0.001 on a log scale, over `span` epochs or as far as the trace goes."""
    columns = (bisect_left(epochs, 1 + (span - 1) * i // (_SPARK - 1)) for i in range(_SPARK))
    heights = (1 + math.log10(max(rmse[i], 1e-3)) / 3 for i in columns if i < len(epochs))
    return "".join(_BARS[min(7, int(8 * height))] for height in heights)


def _sparklines(
    screen: Screen,
    submission: SubmissionResult,
    bands: dict[str, Band],
    by_task: dict[str, list[CheckResult]],
) -> None:
    screen.line()
    runs = next(iter(bands.values())).runs
    screen.prose(
        f"RMSE by epoch, unscored: the median of {runs} reference runs, and yours (^)", BOLD
    )
    reached = {network.task: network.reached_at for network in submission.networks}
    margin = max(map(len, bands)) + 2
    hang = " " * (margin + _SPARK + 2)

    def row(label: str, picture: str, text: str) -> None:
        screen.prose(text, None, f"{label:<{margin}}{picture:<{_SPARK + 2}}", hang)

    for name, band in bands.items():
        span = band.epochs[-1]
        ends = f"at epoch {span:,}, 80% of runs are in {band.low[-1]:.2g} to {band.high[-1]:.2g}"
        row(name, _sparkline(band.epochs, band.median, span), ends)
        curves = iter(submission.curves.get(name, ()))
        for finding in (finding for check in by_task[name] for finding in check.findings):
            if finding.code == "place-on-band":
                column = round((reached[name] or span) / span * (_SPARK - 1))
                row("", " " * column + "^", finding.message)
            elif finding.code == "trace-on-band":
                curve = next(curves)
                row("", _sparkline(curve.epochs, curve.rmse, span), finding.message)


def _findings(screen: Screen, submission: SubmissionResult) -> None:
    def show(finding: Finding, label: str, subject: str) -> None:
        screen.line()
        screen.finding(finding, label, subject)
        if finding.reproduction and finding.severity == "error":
            screen.prose("to see it yourself, with the files that --out DIR keeps:", DIM, " " * 6)
            screen.prose(finding.reproduction.command, DIM, " " * 6, " " * 8)

    for finding in submission.findings:
        show(finding, finding.severity, "")
    for check in submission.checks:
        for finding in check.findings:
            if finding.code not in _ON_THE_BAND:
                decisive = finding.severity != "note" and check.status in ("fail", "review")
                label = check.status if decisive else finding.severity
                show(finding, label, f"{check.id}  {_points(check)}")
        if check.decided:
            screen.line()
            screen.prose(f"{check.id} was set to {_points(check)} by staff: {check.decided}")
