"""How often replay passes right programs, fails wrong ones, and names the mistake.

    python -m benchmarks.replay_accuracy [SEEDS]

The programs are tests/student.py, which shares no code with the reference.
"""

import random
import sys
from collections import Counter
from multiprocessing import Pool

import numpy as np

from grader.checks.program import CHECKS, verdict_of
from tests import student
from tests.examine import codes, examination, not_passed

NUMBERS = [
    {"float32": float32, "error_format": error_format}
    for float32 in (False, True)
    for error_format in ("%g", "%.4f")
]
ORDER = ["never-shuffles", "shuffles-once", "samples-with-replacement"]
PRINTING = [code for code in (*student.LISTED, *student.VARIANTS) if code.startswith("rmse")]
PARTS = ["rmse", "defaults", "shuffles"]
START = ["same-start-weights", "start-weights-ignored"]
LEARNING = [code for code in student.LISTED if code not in (*ORDER, *PRINTING, *START)]


def verdicts(seed, mistakes, names):
    """Each seed takes the next kind of arithmetic and of printing."""
    exam = examination(seed, mistakes=mistakes, **NUMBERS[seed % len(NUMBERS)])
    with np.errstate(all="ignore"):
        return {name: verdict_of(name, exam) for name in ["runs", *names]}


def outcome(seed, mistakes):
    # `learns` takes most of the time, and owns only one mistake.
    names = [n for n in CHECKS if n != "learns" or mistakes in ([], ["same-start-weights"])]
    seen = verdicts(seed, mistakes, names)
    wanted = {code.partition(":")[0] for code in mistakes}
    if wanted <= {"rmse-root"}:
        return "passed" if not not_passed(seen) and codes(seen) == wanted else "FALSE FAIL"
    if not not_passed(seen):
        return "FALSE PASS"
    if not wanted <= set(student.LISTED):
        return "failed with no guess" if codes(seen) == {"wrong-arithmetic"} else "WRONG NAME"
    if codes(seen) == wanted:
        return "named"
    return "WRONG NAME" if (codes(seen) - wanted) & set(student.LISTED) else "not named exactly"


def pair(seed):
    rng = random.Random(seed)
    learning = rng.choice(LEARNING)
    # An update once an epoch leaves no sign of the order, or of when the error was measured.
    hidden = ("never-shuffles", "shuffles-once", "rmse-after-update") * (learning == "batch-update")
    return [learning, rng.choice([code for code in ORDER + PRINTING if code not in hidden])]


def beside_unlisted(seed, second):
    """Whether the three checks that an unlisted mistake leaves alone get their due."""
    mistakes = [student.UNLISTED[seed % len(student.UNLISTED)], *second]
    lost = set(not_passed(verdicts(seed, mistakes, PARTS))) & set(PARTS)
    owner = {"shuffles" if code in ORDER else "rmse" for code in second}
    if not owner <= lost:
        return "FALSE PASS"
    return "a right part skipped" if lost - owner else "passed"


GROUPS = {
    "correct": lambda seed: [[]],
    "listed": lambda seed: [[code] for code in (*student.LISTED, *student.VARIANTS)],
    "two at once": lambda seed: [pair(seed)],
    "unlisted": lambda seed: [[code] for code in student.UNLISTED[:10]],
    "invented trace": lambda seed: [["stored-trace"], ["made-up-trace"]],
}


def main(seeds):
    for name, programs in GROUPS.items():
        cases = [(seed, mistakes) for seed in range(seeds) for mistakes in programs(seed)]
        with Pool() as pool:
            results = pool.starmap(outcome, cases, chunksize=50)
        odd = [
            f"{'+'.join(mistakes)} (seed {seed}): {result}"
            for (seed, mistakes), result in zip(cases, results, strict=True)
            if result not in ("passed", "named", "failed with no guess")
        ]
        print(f"{name}: {dict(Counter(results))}", *odd[:40], sep="\n  ", flush=True)
    faults = [code for code in ORDER + PRINTING if code != "rmse-root"]
    for name, second in (
        ("the parts beside an unlisted mistake", lambda seed: []),
        ("with a second fault", lambda seed: [random.Random(seed).choice(faults)]),
    ):
        with Pool() as pool:
            results = pool.starmap(beside_unlisted, [(seed, second(seed)) for seed in range(seeds)])
        print(f"{name}: {dict(Counter(results))}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
