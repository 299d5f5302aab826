"""A progress bar on the terminal, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_PATIENCE = 0.4  # seconds

T = TypeVar("T")


def track(items: Iterable[T], what: str, total: int) -> Iterator[T]:
    if not sys.stderr.isatty():
        yield from items
        return
    started, remaining, done = time.monotonic(), iter(items), 0
    for item in remaining:
        yield item
        done += 1
        if time.monotonic() - started > _PATIENCE:
            break
    if done >= total:
        yield from remaining
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refreshing thread: workers are forked while the bar is up.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task, drawn = bar.add_task(what, total=total, completed=done), 0.0
        for item in remaining:
            yield item
            bar.advance(task)
            if time.monotonic() - drawn > 0.1:
                bar.refresh()
                drawn = time.monotonic()
