"""Handles the signals that ask the grader to stop, so that it always tidies up first."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def _handling_stops(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Use `handler` for Ctrl-C, SIGTERM and SIGHUP, unless they are ignored (as by nohup)."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in _STOPS if is_main and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, previous in before.items():
            if signal.getsignal(number) is handler:
                signal.signal(number, previous)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a request to stop until the block has finished."""
    received: list[int] = []
    try:
        with _handling_stops(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextmanager
def unwinding() -> Iterator[None]:
    """Stop by raising, so that every `with` block is left properly."""
    raised_at = -math.inf

    def unwind(number: int, _frame: FrameType | None) -> None:
        nonlocal raised_at
        # A worker gets Ctrl-C and then its parent's SIGTERM, which must not cut the tidying short.
        if time.monotonic() - raised_at > 5:
            raised_at = time.monotonic()
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    with _handling_stops(unwind):
        yield
