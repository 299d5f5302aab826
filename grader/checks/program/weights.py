"""The program loads and saves weights, and refuses those that do not fit."""

from collections.abc import Iterator

from grader.checks.format_codes import FORMAT_CODES
from grader.checks.outcomes import missing_library
from grader.checks.program._evidence import (
    ignores_start,
    report,
    start_ignored,
    trouble_in,
)
from grader.checks.program.runs import UNPUBLISHED
from grader.checks.task import LOW_PRECISION
from grader.checks.verdict import Verdict, failed, passed, review
from grader.diagnosis.digits import is_rounded
from grader.diagnosis.examination import Examination
from grader.diagnosis.readings import LAYOUTS, Reading
from grader.findings import Code, Finding
from reference.network import Network

NOT_SAVED = Code(
    "weights-not-saved",
    "error",
    "The program did not write a weight file of the network's sizes where it was told to.",
    "Save the weights when the run ends, even after 0 epochs.",
)
SAVED_WRONG = Code(
    "wrong-weights-saved",
    "error",
    "The saved file does not hold the weights that the network ended with.",
    "Save after training: the sizes, the hidden and output biases, then W1 and W2 by rows.",
)
ACCEPTS_MISFIT = Code(
    "accepts-misfit",
    "error",
    "The program was given weights whose sizes do not fit the patterns, and did not refuse them.",
    "Compare the sizes in the weight file with the patterns', and exit with a non-zero status.",
)


def check(exam: Examination) -> Verdict:
    if ignores_start(exam):
        return failed(start_ignored(exam))
    seen = exam.main.seen
    if not seen.saved and (library := missing_library(seen.outcome)):
        return review(library)
    has_other_flags = seen.outcome.saved is None or max(seen.lines, default=0) > seen.probe.epochs
    if has_other_flags and not exam.assignment.published:
        message = "It trains from our weights, but has other options for epochs or for saving."
        return review(report(UNPUBLISHED, message, seen))
    faults = [*_saving_faults(exam), *_misfit_faults(exam)]
    return failed(*faults) if faults else passed()


def _saving_faults(exam: Examination) -> Iterator[Finding]:
    found, seen = exam.diagnosis, exam.round_trip
    is_proven = bool(found and found.weights)
    # The trained weights are proof enough, unless the contract says what 0 epochs must do. One
    # epoch too many is a warning of its own.
    is_bound = exam.assignment.published and not exam.trains_at_zero
    excused = is_proven and not is_bound and not exam.returned()
    if excused:
        seen = exam.main.seen
    problems = (seen.problem, *(seen.stream.flaws if seen.stream else ()))
    for problem in filter(None, problems):
        message = f"In the file that it saved, {problem}"
        yield report(FORMAT_CODES[problem.code], message, seen, *filter(None, [problem.excerpt]))
    if not seen.stream or not seen.saved:
        held = f"a header of {seen.stream.header}" if seen.stream else "no readable file"
        yield report(NOT_SAVED, f"`{seen.outcome.command}` left {held}.", seen)
        yield from filter(None, [trouble_in(exam, seen)])
        return
    rounded = is_rounded(seen.stream.words)
    if rounded:
        yield report(LOW_PRECISION, f"It saves {seen.stream.words[0][:20]} and the like.", seen)

    layout = found.hypothesis.reading.layout if found else None
    if not excused and not exam.returned():
        layout = layout or next((code for code in LAYOUTS if exam.returned(Reading(code))), None)
        if not layout and not rounded:
            yield report(SAVED_WRONG, "After 0 epochs it does not give the weights back.", seen)
    elif found and not is_proven and not rounded and not layout:
        message = "Its trace shows how it learned, but it saved other weights."
        yield report(SAVED_WRONG, message, exam.main.seen)
    if layout:
        yield report(layout, f"It uses another file layout. {layout.meaning}", seen)


def _misfit_faults(exam: Examination) -> Iterator[Finding]:
    sizes = exam.probe.patterns.sizes(exam.probe.hidden)
    misfit = Network.random(sizes._replace(inputs=sizes.inputs + 2), exam.rng, -1, 1)
    seen = exam.run(exam.probe._replace(start=misfit, epochs=1))
    # Only the contract says how a refusal is signalled.
    if seen.trace or (exam.assignment.published and not seen.outcome.status):
        did = "trained" if seen.trace else f"ended with status {seen.outcome.status}"
        message = f"Given {misfit.sizes} weights for a {sizes} network, it {did}."
        yield report(ACCEPTS_MISFIT, message, seen)
