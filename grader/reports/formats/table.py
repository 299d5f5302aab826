"""The default: a report for a person at a terminal."""

from typing import TextIO

from grader.reports.terminal.screen import BOLD, DIM, Screen
from grader.results import Results


def write(results: Results, stream: TextIO) -> None:
    screen = Screen(stream)
    title = results.title or results.assignment
    if results.mode == "one":
        from grader.reports.terminal.one import show_one

        student = results.submissions[0]
        screen.prose(f"{title}: {student.id} {student.name}".rstrip(), BOLD)
    else:
        from grader.reports.terminal.many import show_class

        screen.prose(title, BOLD)
    screen.prose(" ".join((f"Taken for {results.source}.", *results.notes)), DIM)
    if results.mode == "one":
        show_one(screen, results, student)
    else:
        show_class(screen, results)
    screen.show()
