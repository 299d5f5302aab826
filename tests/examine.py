"""Runs tests/student.py through the program's checks in this process, with no sandbox."""

import contextlib
import io
from functools import cache

import numpy as np

from grader.assignment import load_assignment
from grader.checks.program import judge
from grader.diagnosis.examination import Examination
from grader.sandbox.outcome import Outcome
from tests import student

_assignment = cache(lambda published: load_assignment(published=published).assignment)


def examination(seed=0, published=True, edit=lambda outcome, arguments: outcome, **settings):
    """The student, ready to be examined. `edit` may tamper with each run's outcome."""
    starts = iter(range(1000 * seed, 1000 * seed + 1000))

    def runner(arguments, inputs, collect):
        files = {name: data.decode() for name, data in inputs.items()}
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stderr(err):
            status = student.main(arguments, files=files, out=out, seed=next(starts), **settings)
        saved = files[collect].encode() if collect in files else None
        outcome = Outcome(
            " ".join(["bp", *arguments]), status, out.getvalue(), err.getvalue(), saved
        )
        return edit(outcome, arguments)

    return Examination(runner, _assignment(published), np.random.default_rng(seed))


def examine(*arguments, **settings):
    """The verdicts by check."""
    with np.errstate(all="ignore"):
        return judge(examination(*arguments, **settings))


def codes(verdicts):
    return {finding.code for verdict in verdicts.values() for finding in verdict.findings}


def not_passed(verdicts):
    return {name: verdict.status for name, verdict in verdicts.items() if verdict.status != "pass"}
