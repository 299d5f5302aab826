"""One run of `bp`: train, print, and save what was asked for however the training ends."""

import contextlib
import shlex
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from reference.console import Console
from reference.files import format_weights
from reference.log import write_log
from reference.saving import next_log, replace_file
from reference.settings import TrainingError
from reference.training import Training
from reference.viewer import write_viewer

LOG_SECONDS = 10.0

FAILED = 1
INTERRUPTED = 128 + signal.SIGINT
PIPE_CLOSED = 128 + 13


class Outputs(NamedTuple):
    weights: Path | None
    log: Path | None
    page: Path | None


def run(
    training: Training, outputs: Outputs, console: Console, digits: int, *, table: bool, train: bool
) -> int:
    """Returns the exit status. `digits` are those of the saved weights."""
    status, first_epoch = 0, training.epoch
    with _stop_requests() as stops:
        try:
            if train:
                _train(training, outputs, console, stops)
        except TrainingError as error:
            console.note(f"Error: {error} No weights were saved.")
            status, outputs, table = FAILED, outputs._replace(weights=None), False
        interrupted = bool(stops) and not training.finished
        if interrupted:
            status = 128 + stops[0]
            console.note(f"Interrupted after epoch {training.epoch:,}.")
        elif training.finished and training.epoch > first_epoch and training.settings.criterion:
            console.note(_ending(training))
        if table:
            console.table(training)
        console.flush()
        unsaved = _save(training, outputs, console, digits)
        if interrupted or (unsaved and training.epoch > first_epoch):
            _rescue(training, outputs, None if outputs.log in unsaved else outputs.log, console)
    if console.fault and not isinstance(console.fault, BrokenPipeError):
        console.note(f"Error: cannot write to standard output: {console.fault.strerror}.")
        return FAILED
    if console.fault and not any(outputs):
        return PIPE_CLOSED
    return status or (FAILED if unsaved else 0)


@contextlib.contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Ctrl-C waits for the epoch to end, so that the run can go on exactly. A second does not."""
    stops: list[int] = []

    def request(number: int, _frame: object) -> None:
        if stops:
            raise KeyboardInterrupt
        stops.append(number)

    with contextlib.ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for number in signal.SIGINT, signal.SIGTERM:
                handlers.callback(signal.signal, number, signal.signal(number, request))
        yield stops


def _train(training: Training, outputs: Outputs, console: Console, stops: list[int]) -> None:
    settings = training.settings
    if training.epoch == 0 and settings.convention == "psych209":
        console.error_line(training)
    next_save = time.monotonic() + LOG_SECONDS
    for epoch, _ in training:
        if epoch % settings.test_interval == 0 or training.finished:
            console.error_line(training)
        console.tick(training)
        if stops or (console.fault and not any(outputs)):
            return
        if outputs.log and (now := time.monotonic()) > next_save:
            with contextlib.suppress(OSError):  # The last save reports a fault that persists.
                write_log(outputs.log, training)
            next_save = now + max(LOG_SECONDS, 20 * (time.monotonic() - now))


def _ending(training: Training) -> str:
    goal = f"{training.measure} under {training.settings.criterion:g}"
    if training.converged:
        return f"Reached {goal} at epoch {training.epoch:,}."
    return f"Stopped at the limit of {training.epoch:,} epochs (-e), without reaching {goal}."


def _save(training: Training, outputs: Outputs, console: Console, digits: int) -> list[Path]:
    """Write each file that was asked for. Returns those that could not be written."""

    def write_weights(path: Path, training: Training) -> None:
        replace_file(path, format_weights(training.network, digits).encode("ascii"))

    writers: tuple[Callable[[Path, Training], None], ...] = (write_weights, write_log, write_viewer)
    unsaved = []
    for path, write in zip(outputs, writers, strict=True):
        if path is None:
            continue
        try:
            write(path, training)
        except OSError as error:
            console.note(f"Error: cannot write {path}: {error.strerror}.")
            unsaved.append(path)
    return unsaved


def _rescue(training: Training, outputs: Outputs, log: Path | None, console: Console) -> None:
    """Say where the run's log is, and write one if there is none."""
    import tempfile

    for folder in Path(), Path(tempfile.gettempdir()):
        with contextlib.suppress(OSError):
            if log is None:
                write_log(path := next_log(folder), training)
                log = path
    if log:
        options = {"--resume": log, "--log": log, "-o": outputs.weights, "--view": outputs.page}
        words = (f"{option} {shlex.quote(str(path))}" for option, path in options.items() if path)
        console.note(f"The run is saved. To go on: bp {' '.join(words)}")
