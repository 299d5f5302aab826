"""What a path is, one turn-in or a class, and the Submissions in it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.classes import divide
from grader.intake.layout import Expected, holds_class, looks_like_work
from grader.intake.names import as_text
from grader.intake.scratch import Scratch
from grader.intake.tree import Folder
from grader.intake.turnin import Claim, take
from grader.submission import Submission

__all__ = ["Expected", "Intake", "discover"]

Mode = Literal["one", "class"]


class Intake(NamedTuple):
    mode: Mode
    description: str
    submissions: list[Submission]
    unclaimed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@contextmanager
def discover(
    path: Path,
    expected: Expected,
    mode: Mode | None = None,
    roster: Path | None = None,
    ignore: Sequence[Path] = (),
    zone: str | None = None,
) -> Iterator[Intake]:
    real = os.path.realpath(path)
    top = Folder(None, real, frozenset(map(os.path.realpath, ignore))).read()
    name = as_text(os.path.basename(real))
    if top.fault or (mode is None and not looks_like_work(name, top, expected)):
        raise GraderError(f"No turn-in found in {as_text(str(path))}.")
    mode = mode or ("class" if holds_class(top, expected) else "one")
    unclaimed: list[str] = []
    if mode == "class":
        claims, unclaimed, _ = divide(top, expected)
    else:
        owner = next(p for p in reversed(Path(real).parts) if not expected.is_folder(p))
        claims = [Claim(Submission(id=as_text(owner)), top, name)]
    with ExitStack() as stack:
        scratch = Scratch(stack)
        taken = [take(claim, expected, scratch) for claim in claims]
        found = [replace(s, folder=at and as_text(os.path.relpath(at))) for s, at in taken]
        what = "one turn-in" if mode == "one" else f"a folder of {len(found)} turn-ins"
        yield Intake(mode, what, sorted(found, key=lambda s: s.id), tuple(unclaimed))
