"""What several of the program's checks say about a run."""

import numpy as np

from grader.checks.outcomes import trouble
from grader.checks.verdict import Verdict, blocked, failed
from grader.diagnosis.examination import Diagnosis, Examination
from grader.diagnosis.probe import Observation
from grader.diagnosis.replay import Hypothesis, Replay
from grader.findings import Code, Finding


def report(code: Code, message: str, seen: Observation, *details: str) -> Finding:
    return code(message, details=details, reproduction=seen.reproduction())


def trouble_in(exam: Examination, seen: Observation) -> Finding | None:
    return trouble(seen.outcome, exam.assignment.program.limits, reproduction=seen.reproduction())


def unproven(exam: Examination) -> Verdict:
    """The verdict of a check that needs to know how the program learns."""
    if ignores_start(exam):
        return blocked("program.weights", failed())
    return blocked("program.algorithm", failed())


def proof(found: Diagnosis) -> str:
    parts = [f"{len(found.seen.trace)} printed epochs"] * found.trace
    parts += ["saved weights"] * found.weights
    return f"Your {' and '.join(parts)} match that exactly."


def first_difference(replay: Replay, right: Hypothesis) -> list[str]:
    if not replay.seen.trace_is_fine and len(replay.seen.trace) > 2:
        return []
    miss = replay.follow(right).divergence if replay.seen.trace else None
    if not miss:
        return []
    return [
        f"epoch {miss.epoch}: you printed {replay.seen.words[miss.epoch - 1][:20]}, which no order"
        f" of the patterns gives. Correct values run from {miss.low:g} to {miss.high:g}, and the"
        f" nearest is {miss.nearest:g}."
    ]


START_IGNORED = Code(
    "start-weights-ignored",
    "error",
    "The program is given a weight file, and starts from other weights.",
    "Draw random weights only when no file is given, and do so before loading, not after.",
)


def ignores_start(exam: Examination) -> bool:
    seen, start = exam.round_trip, exam.probe.start
    has_trained = exam.trains_at_zero or seen.lines.keys() - {0}
    if exam.diagnosis or not seen.saved or not start or has_trained:
        return False
    # In any layout and at any rounding, loaded weights would leave their sizes in the file.
    gaps = np.abs(np.abs(seen.saved.values)[:, None] - np.abs(start.values)).min(axis=1)
    return bool(exam.main.seen.trace) and bool((gaps > 6e-4).mean() > 0.7)


def start_ignored(exam: Examination) -> Finding:
    message = "After 0 epochs it saved other weights than it had been given."
    return report(START_IGNORED, message, exam.round_trip)
