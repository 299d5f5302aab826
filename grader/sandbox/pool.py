"""Spreads work over processes, each of which runs one student's program at a time."""

import multiprocessing
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

from grader.sandbox.outcome import SandboxError
from grader.sandbox.signals import uninterrupted, unwinding

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_TO_TIDY_UP = 30


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Generator[tuple[int, Result | SandboxError], None, None]:
    """Yield (index, function(item)) as each finishes. All three must be picklable.

    An exception in `function` is raised here. If a worker dies, its item's result is a SandboxError
    and the rest go on. While this runs, SIGTERM raises SystemExit.
    """
    numbered = enumerate(items)
    with unwinding():
        first = list(islice(numbered, 2 if jobs > 1 else 0))
        if len(first) < 2:
            yield from ((index, function(item)) for index, item in chain(first, numbered))
        else:
            yield from _on_workers(function, chain(first, numbered), jobs)


def _on_workers(
    function: Callable[[Item], Result], numbered: Iterator[tuple[int, Item]], jobs: int
) -> Iterator[tuple[int, Result | SandboxError]]:
    workers: dict[Connection, BaseProcess] = {}
    busy: dict[Connection, int] = {}
    idle: list[Connection] = []

    def next_result() -> tuple[int, Result | SandboxError]:
        connection = cast(Connection, wait(list(busy))[0])
        try:
            result, error = connection.recv()
        except (EOFError, OSError):
            lost = SandboxError("a grading process died; the machine may be out of memory")
            return busy.pop(connection), lost
        if error:
            raise result from RuntimeError(f"in a grading process:\n{error}")
        idle.append(connection)
        return busy.pop(connection), result

    try:
        for index, item in numbered:
            finished = next_result() if len(busy) == jobs else None
            connection = idle.pop() if idle else _start_worker(function, workers)
            connection.send(item)
            busy[connection] = index
            if finished:
                yield finished
        while busy:
            yield next_result()
    finally:
        with uninterrupted():
            for connection, worker in workers.items():
                connection.close()
                worker.terminate()
            for worker in workers.values():
                worker.join(_SECONDS_TO_TIDY_UP)
                worker.kill()


def _start_worker(
    function: Callable[[Any], object], workers: dict[Connection, BaseProcess]
) -> Connection:
    # A fork has NumPy loaded already, but is safe only on Linux.
    forks = sys.platform == "linux"
    context: Any = multiprocessing.get_context("fork" if forks else "spawn")
    ours, theirs = context.Pipe()
    inherited = [ours, *workers] if forks else []
    with uninterrupted(), theirs:
        worker = context.Process(target=_work, args=(function, theirs, inherited), daemon=True)
        worker.start()
        workers[ours] = worker
    return cast(Connection, ours)


def _work(
    function: Callable[[Any], object], connection: Connection, inherited: list[Connection]
) -> None:
    for other in inherited:  # or the workers would not notice that their parent has died
        other.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), unwinding():
        while True:
            item = connection.recv()
            try:
                connection.send((function(item), None))
            except Exception as error:
                connection.send((error, traceback.format_exc()))
