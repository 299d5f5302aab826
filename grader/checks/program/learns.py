"""The program learns from start weights of its own."""

import numpy as np

from grader.checks.program._evidence import report, trouble_in, unproven
from grader.checks.verdict import Verdict, failed, passed
from grader.diagnosis.examination import CORRECT, Examination
from grader.diagnosis.probe import Probe
from grader.findings import Code
from reference.network import Patterns

DOES_NOT_LEARN = Code(
    "does-not-learn",
    "error",
    "From its own start weights, the program does not learn to copy two bits, which every correct"
    " program does.",
    "Start from small random weights, each drawn separately, within about -1 to 1.",
)
SAME_START = Code(
    "same-start-weights",
    "error",
    "All the weights start at one value, so the hidden units get the same deltas and stay alike.",
    "Draw each start weight separately, at random.",
)
_LEARNED = 0.25


def check(exam: Examination) -> Verdict:
    # XOR would be unfair: one correct run in eight is stuck in a local minimum.
    bits = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    seen = exam.run(Probe(Patterns(2 * bits - 1, bits), 6, 600, 0.1, 0.5, None))
    found = exam.diagnosis
    rule = found.hypothesis if found else CORRECT
    program, patterns = rule.program(0, 0), rule.reading.training_set(seen.probe.patterns)
    network = seen.saved and rule.reading.network(seen.saved)
    if found and not found.weights and seen.trace:
        error, limit = seen.trace[-1], program.rmse(np.array(_LEARNED * patterns.spread), patterns)
    elif network:
        error = float(program.errors(network, patterns).sum()) / patterns.spread
        limit = np.array(_LEARNED)
    elif cause := trouble_in(exam, seen):
        return failed(cause)
    else:
        error, limit = np.nan, np.array(_LEARNED)
    if error <= limit:
        return passed()
    if network and np.ptp(network.w1, axis=0).max() < 1e-4 and found:
        return failed(report(SAME_START, "All its hidden units ended with equal weights.", seen))
    if not found or rule.failing("algorithm"):
        return unproven(exam)
    epochs = len(seen.trace) or seen.probe.epochs
    message = (
        f"After {epochs} of {seen.probe.epochs} epochs its error is {error:.3g}."
        f" A pass needs {limit:.3g} or less."
    )
    return failed(report(DOES_NOT_LEARN, message, seen))
