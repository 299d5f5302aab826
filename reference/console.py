"""What `bp` prints: epoch lines and tables on standard output, and the rest on standard error."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Iterator

import click
import numpy as np

from reference.network import Array
from reference.training import Training

_FLUSH_SECONDS = 0.1
_QUIET_SECONDS = 1.0
_BAR = 20


def plain(text: str) -> str:
    """The text with its control characters written out, so that a terminal does not obey them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Console:
    """Prints lines in bunches, and keeps a progress line below them when there is a terminal."""

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self.fault: OSError | None = None  # Why standard output takes no more.
        self._lines: list[str] = []
        self._started = self._flushed = time.monotonic()
        self._epochs = 0
        self._progress_width = 0
        self._terminal = sys.stderr is not None and sys.stderr.isatty()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    def note(self, message: str) -> None:
        self.flush()
        _to_stderr(plain(message) + "\n")

    def error_line(self, training: Training) -> None:
        error = training.errors[-1]
        self._lines.append(f"epoch {training.epoch} : {training.measure} = {error:.{self.digits}g}")

    def tick(self, training: Training) -> None:
        """Call after each epoch."""
        self._epochs += 1
        now = time.monotonic()
        if now - self._flushed < _FLUSH_SECONDS:
            return
        self.flush()
        if self._terminal and now - self._started > _QUIET_SECONDS:
            last = training.settings.last_epoch
            left = (now - self._started) / self._epochs * (last - training.epoch)
            line = (
                f"[{'#' * (_BAR * training.epoch // last):{_BAR}}] {training.epoch:,}/{last:,},"
                f" {'at most ' if training.settings.criterion else ''}{left:,.0f} s left"
            )
            self._progress_width = len(line)
            _to_stderr(line + "\r")

    def flush(self) -> None:
        self._flushed = time.monotonic()
        if self._progress_width:
            _to_stderr("\r" + " " * self._progress_width + "\r")
            self._progress_width = 0
        lines, self._lines = self._lines, []
        if lines and not self.fault:
            try:
                click.echo("\n".join(lines))
            except OSError as error:
                self.fault = error
                _silence(sys.stdout.fileno())

    def table(self, training: Training) -> None:
        """The network's outputs on each pattern, and its error as it stands."""
        self._lines += _aligned([("pattern", "inputs", "teacher", "output"), *self._rows(training)])
        self._lines.append(
            f"{training.measure} of these outputs: {training.test():.{self.digits}g}"
        )

    def _rows(self, training: Training) -> Iterator[tuple[str, ...]]:
        source = training.source
        columns = (source.inputs, training.patterns.teacher, training.outputs())
        for name, *vectors in zip(source.names, *columns, strict=True):
            yield plain(name), *map(self._vector, vectors)

    def _vector(self, values: Array) -> str:
        return " ".join(f"{value:.{self.digits}g}" for value in values.tolist())

    def eigenvalues(self, eigenvalues: Array, kept: int) -> None:
        shares = np.cumsum(eigenvalues) / (eigenvalues.sum() or 1)
        rows = [
            (str(place + 1), f"{value:.{self.digits}g}", f"{share:.1%}", "yes" * (place < kept))
            for place, (value, share) in enumerate(zip(eigenvalues, shares, strict=True))
        ]
        for line in _aligned([("component", "eigenvalue", "variance so far", "kept"), *rows]):
            self.note(line)


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _to_stderr(text: str) -> None:
    try:
        click.echo(text, nl=False, err=True)
    except OSError:
        _silence(sys.stderr.fileno())


def _silence(descriptor: int) -> None:
    """Python flushes its streams at exit, and would complain of a dead one once more."""
    with contextlib.suppress(OSError), open(os.devnull, "wb") as sink:
        os.dup2(sink.fileno(), descriptor)
