"""Runs `grade` in this process."""

import contextlib
import io
import json
from decimal import Decimal
from typing import NamedTuple

import grader.__main__


class Ran(NamedTuple):
    status: int
    stdout: str
    stderr: str


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = grader.__main__.run([str(argument) for argument in arguments])
    return Ran(status, out.getvalue(), err.getvalue())


def run_json(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout, parse_float=Decimal)
