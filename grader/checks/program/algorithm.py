"""The program's weight changes are the handout's."""

import numpy as np

from grader.checks.program._evidence import first_difference, ignores_start, proof, report, unproven
from grader.checks.verdict import Verdict, failed, passed
from grader.diagnosis.examination import CORRECT, Examination
from grader.findings import Code, Finding
from reference.network import Network

UNKNOWN = Code(
    "wrong-arithmetic",
    "error",
    "No order of the patterns makes the handout's algorithm give what the program printed and"
    " saved, and no known mistake does either.",
    "Work through one pattern by hand with the handout's equations, and print each of your values.",
)


def check(exam: Examination) -> Verdict:
    found = exam.diagnosis
    if not found:
        return unproven(exam) if ignores_start(exam) else failed(_unexplained(exam))
    reading = found.hypothesis.reading
    notes = [code(code.meaning) for code in reading.codes if code is not reading.layout]
    for mistake in found.hypothesis.failing("algorithm"):
        right = found.hypothesis.without("algorithm")
        evidence = (proof(found), *(first_difference(exam.main, right) if found.trace else ()))
        return failed(report(mistake.code, mistake.code.meaning, found.seen, *evidence), *notes)
    return passed(*notes)


def _unexplained(exam: Examination) -> Finding:
    seen = exam.main.seen
    details = first_difference(exam.main, CORRECT)
    if not seen.trace:
        details.append("It printed no epoch lines.")
    elif not details:
        details.append(f"It printed: {', '.join(word[:20] for word in seen.words)}.")
    if seen.saved and (saved := exam.short.seen.saved):
        miss, nearest = exam.short.nearest(CORRECT)
        gap = Network(saved.sizes, np.abs(saved.values - nearest.values))
        parts = {
            "W1": gap.w1,
            "W2": gap.w2,
            "the hidden biases": gap.hidden_bias,
            "the output biases": gap.output_bias,
        }
        wrong = [f"{name} by {part.max():.2g}" for name, part in parts.items() if part.max() > 5e-5]
        off = f"are off: {', '.join(wrong)}" if miss > 1 and wrong else "are still right"
        details.append(f"After 2 epochs, against the nearest correct run, the weights {off}.")
    else:
        details.append("It saved no weights that could be compared.")
    message = "The arithmetic is not the handout's, and it matches no mistake that we know."
    return report(UNKNOWN, message, seen, *details)
