"""A class: one row a student, then the spread of marks and the commonest findings."""

from collections import Counter

from grader.reports.summary import commonest_findings, faults, spread
from grader.reports.terminal.screen import BOLD, COLOURS, DIM, Cell, Screen, shortened
from grader.reports.text import plural, printable
from grader.results import Results, SubmissionResult, figure

_COMMONEST, _BAR = 10, 40
_STANDINGS = ("pass", "fail", "review", "absent")


def show_class(screen: Screen, results: Results) -> None:
    students = results.submissions
    screen.line()
    rows = (_row(student, screen.width // 4) for student in students)
    screen.table(("Student", "Result", "Score", "Pending", "Findings"), rows, right="  rr")

    present = [student for student in students if not student.absent]
    statuses = Counter(map(_standing, students))
    screen.line()
    counts = (f"{statuses[status]:,} {status}" for status in _STANDINGS if statuses[status])
    screen.prose(f"{plural(len(students), 'student')}: {', '.join(counts)}", BOLD)
    if statuses["review"]:
        screen.prose("A mark in review is not final, whatever else has failed.")
    if present:
        _show_spread(screen, present)

    if commonest := commonest_findings(present)[:_COMMONEST]:
        screen.line()
        screen.table(("Students", "Commonest findings"), [(str(n), c) for c, n in commonest], "r")
    for group in results.similar:
        screen.line()
        screen.prose(f"Look-alike weights: {', '.join(group.ids)}", COLOURS["warning"])
        screen.prose(group.evidence, None, "  ")
    if results.unclaimed:
        screen.line()
        screen.prose("Files that belong to nobody:", COLOURS["warning"])
        for name in results.unclaimed:
            screen.prose(name, None, "  ")
    screen.line()
    screen.prose("Details are in the pages of --out DIR. For a finding: grade explain CODE", DIM)


def _standing(student: SubmissionResult) -> str:
    """What staff must know first is whether a mark still waits on them."""
    return "absent" if student.absent else student.status if student.final else "review"


def _show_spread(screen: Screen, students: list[SubmissionResult]) -> None:
    marks = spread(students)
    lowest, median, highest, mean = map(figure, marks[:4])
    screen.prose(f"Earned so far: lowest {lowest}, median {median}, mean {mean}, highest {highest}")
    most = max(marks.tenths)
    lowest_tenth = next(tenth for tenth, count in enumerate(marks.tenths) if count)
    for tenth in range(9, lowest_tenth - 1, -1):
        count = marks.tenths[tenth]
        bar = "█" * -(-count * min(_BAR, most) // most)
        label = f"{10 * tenth}-{10 * tenth + 9 + (tenth == 9)}%"
        screen.line(f"{label:>8} {count:>{len(str(most)) + 1}} {bar}".rstrip())


def _row(student: SubmissionResult, widest: int) -> list[Cell]:
    # An id is shown whole, since staff must be able to type it. A name may be cut.
    id = printable(student.id)
    name = printable(student.name) if student.name != student.id else ""
    codes = faults(student) + [adjustment.kind for adjustment in student.adjustments]
    codes += [finding.code for finding in student.findings if finding.severity == "note"]
    return [
        shortened(f"{id} {name}".rstrip(), max(widest, len(id) * 2 if not name else len(id) + 2)),
        (_standing(student), COLOURS.get(_standing(student))),
        f"{figure(student.score)}/{figure(student.max_score)}",
        figure(student.pending) if student.pending else "",
        ", ".join(codes),
    ]
