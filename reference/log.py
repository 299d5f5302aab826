"""The saved log of a run: its settings, patterns, errors and checkpoints, as exact JSON."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from reference.errors import FormatError, Problem
from reference.network import Array, Patterns
from reference.preprocess import Projection
from reference.saving import replace_file
from reference.settings import Settings, require
from reference.stream import decode
from reference.training import Checkpoint, Training

LARGEST_LOG = 2**30

_Vector = Annotated[list[float], msgspec.Meta(min_length=1)]
_Matrix = Annotated[list[_Vector], msgspec.Meta(min_length=1)]


class _Log(msgspec.Struct):
    bp_log: Literal[1]
    settings: Settings
    names: list[str]
    inputs: _Matrix
    teacher: _Matrix
    # Stored, since equal eigenvalues let another machine choose other components.
    projection: tuple[_Vector, _Vector, _Matrix | None, _Vector | None] | None
    errors: _Vector
    checkpoints: dict[int, tuple[_Vector, _Vector]]


def write_log(path: str | os.PathLike[str], training: Training) -> None:
    source = training.source
    log = {
        "bp_log": 1,
        "settings": training.settings,
        "names": source.names,
        "inputs": source.inputs,
        "teacher": source.teacher,
        "projection": training.projection,
        "errors": training.errors,
        "checkpoints": training.history(),
    }
    replace_file(Path(path), msgspec.json.encode(log, enc_hook=lambda array: array.tolist()))


def read_log(path: str | os.PathLike[str]) -> Training:
    """The run as it stood when it was saved. Training it further gives exactly the same run."""
    try:
        require(os.path.getsize(path) <= LARGEST_LOG, "it is over the limit of 1 GB")
        return _restored(msgspec.json.decode(decode(Path(path).read_bytes()), type=_Log))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        message = f"This is not a log that `bp --log` wrote, or it is damaged: {error}"
        raise FormatError(Problem("bad-log", message)) from None


def _restored(log: _Log) -> Training:
    source = Patterns(np.array(log.inputs), np.array(log.teacher), log.names)
    require(len(source) == len(log.teacher) == len(log.names), "its patterns are incomplete")
    projection = None
    if log.projection:
        mean, scale, axes, eigenvalues = log.projection
        projection = Projection(np.array(mean), np.array(scale), _array(axes), _array(eigenvalues))
    training = Training(source, log.settings, projection=projection)
    epochs = sorted(log.checkpoints)
    lengths = {len(part) for parts in log.checkpoints.values() for part in parts}
    require(lengths == {training.run.network.sizes.total}, "its weights do not fit its sizes")
    require((epochs[0], epochs[-1]) == (0, len(log.errors) - 1), "its epochs do not agree")
    kept = {epoch: Checkpoint(*map(np.array, log.checkpoints[epoch])) for epoch in epochs}
    training.restore(log.errors, kept)
    return training


def _array(numbers: list[float] | list[list[float]] | None) -> Array | None:
    return None if numbers is None else np.array(numbers)
