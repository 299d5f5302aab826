"""A class: one row a student, then the spread of marks and the commonest findings."""

from collections import Counter

from grader.reports.summary import commonest_findings, faults, spread
from grader.reports.terminal.screen import BOLD, COLOURS, DIM, Cell, Screen, shortened
from grader.reports.text import plural, printable
from grader.results import Results, SubmissionResult, figure

_COMMONEST, _BAR = 10, 40


def show_class(screen: Screen, results: Results) -> None:
    students = results.submissions
    screen.line()
    rows = (_row(student, screen.width * 3 // 8) for student in students)
    screen.table(("Student", "Result", "Score", "Pending", "Findings"), rows, right="  rr")

    marks, statuses = spread(students), Counter(student.status for student in students)
    screen.line()
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in ("pass", "fail", "review"))
    screen.prose(f"{plural(len(students), 'student')}: {counts}", BOLD)
    lowest, median, highest, mean = map(figure, marks[:4])
    screen.prose(f"Points earned: lowest {lowest}, median {median}, mean {mean}, highest {highest}")
    if waiting := sum(not student.final for student in students):
        screen.prose(f"Not final: {plural(waiting, 'mark')}. Pending points are not counted here.")
    lowest_tenth = next(tenth for tenth, count in enumerate(marks.tenths) if count)
    for tenth in range(9, lowest_tenth - 1, -1):
        count = marks.tenths[tenth]
        bar = "█" * -(-count * min(_BAR, max(marks.tenths)) // max(marks.tenths))
        label = f"{10 * tenth}-{10 * tenth + 9 + (tenth == 9)}%"
        screen.line(f"{label:>8} {count:>{len(str(len(students))) + 1}} {bar}".rstrip())

    if commonest := commonest_findings(students)[:_COMMONEST]:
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
    screen.prose("For details, grade one turn-in or add --out DIR. See also: grade explain", DIM)


def _row(student: SubmissionResult, widest: int) -> list[Cell]:
    # An id is shown whole, since staff must be able to type it. A name may be cut.
    id = printable(student.id)
    name = printable(student.name) if student.name != student.id else ""
    codes = faults(student) + [adjustment.kind for adjustment in student.adjustments]
    codes += [finding.code for finding in student.findings if finding.severity == "note"]
    return [
        shortened(f"{id} {name}".rstrip(), max(widest, len(id) * 2 if not name else len(id) + 2)),
        (student.status, COLOURS[student.status]),
        f"{figure(student.score)}/{figure(student.max_score)}",
        figure(student.pending) if student.pending else "",
        ", ".join(codes),
    ]
