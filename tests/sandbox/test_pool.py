import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from grader.sandbox.outcome import SandboxError
from grader.sandbox.pool import in_parallel
from tests.sandbox import driver


def pid_and_square(number):
    return os.getpid(), number**2


def test_results_keep_their_indexes():
    results = dict(in_parallel(pid_and_square, range(20), jobs=3))
    assert [results[index][1] for index in range(20)] == [n * n for n in range(20)]
    assert len({pid for pid, _ in results.values()} - {os.getpid()}) == 3


@pytest.mark.parametrize(("count", "jobs"), [(0, 4), (1, 4), (3, 1)])
def test_one_item_or_one_job_stays_in_this_process(count, jobs):
    results = list(in_parallel(pid_and_square, range(count), jobs))
    assert results == [(n, (os.getpid(), n * n)) for n in range(count)]


def test_items_are_taken_only_a_little_ahead():
    items = itertools.count()
    with closing(in_parallel(abs, items, jobs=2)) as results:
        next(results)
    assert next(items) == 3
    assert multiprocessing.active_children() == []


def test_a_failure_in_a_worker_is_raised():
    with pytest.raises(ValueError, match="one"):
        list(in_parallel(int, ["1", "one"], jobs=2))


def square_or_die(number):
    return number**2 if number % 2 else os._exit(1)


def test_a_worker_that_dies_loses_its_own_item_alone():
    results = dict(in_parallel(square_or_die, range(6), jobs=2))
    assert [results[index] for index in (1, 3, 5)] == [1, 9, 25]
    assert {type(results[index]) for index in (0, 2, 4)} == {SandboxError}


GRADER = """
import signal, sys
from grader.sandbox.languages import BUILT_IN, find_entries
from grader.sandbox.limits import Limits
from grader.sandbox.pool import in_parallel
from tests.sandbox import driver

signal.signal(signal.SIGINT, signal.default_int_handler)
files = {"bp.py": b"import os, time; os.fork(); open('started', 'w'); time.sleep(30)"}
job = driver.isolation(sys.argv[1]), find_entries(files, BUILT_IN)[0], files, Limits()
for _ in in_parallel(lambda _: driver.attempt(*job, [([], {}, None)]), "abc", int(sys.argv[2])):
    pass
"""


def processes_using(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.fsencode(folder) in (process / "environ").read_bytes():
                found.append(process.name)
    return found


def eventually(condition):
    return any(condition() or time.sleep(0.02) for _ in range(1000))


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock", "none"])
@pytest.mark.parametrize(
    ("send", "number", "jobs"),
    [
        (os.killpg, signal.SIGINT, 1),
        (os.killpg, signal.SIGINT, 2),
        (os.kill, signal.SIGTERM, 1),
        (os.kill, signal.SIGTERM, 2),
        (os.killpg, signal.SIGKILL, 2),
    ],
)
def test_stopping_the_grader_leaves_nothing(tmp_path, kind, send, number, jobs):
    if not driver.isolation(kind):
        pytest.skip(f"{kind} does not start here")
    with subprocess.Popen(
        [sys.executable, "-c", GRADER, kind, str(jobs)],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as grader:
        assert eventually(lambda: len(list(tmp_path.glob("*/work/started"))) == jobs)
        assert len(processes_using(tmp_path)) > 2 * jobs
        send(grader.pid, number)
        assert b"Process" not in grader.communicate()[1]  # no worker's traceback
    assert grader.returncode in (-number, 128 + number)
    if number == signal.SIGKILL:  # nothing could tidy up, but the kernel ends the programs
        assert eventually(lambda: not processes_using(tmp_path))
    else:
        assert (processes_using(tmp_path), list(tmp_path.iterdir())) == ([], [])
