"""The handout's two file formats: patterns and weights."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from reference.errors import FormatError, Problem
from reference.network import Array, Network, Patterns, Sizes
from reference.stream import Header, Shape, Stream, read_stream

LARGEST_FILE = 64 * 2**20


def _weight_gap(header: Header, present: int) -> str:
    sizes = Sizes(*header)
    missing = sizes.total - present
    by_gap = {
        sizes.hidden * sizes.outputs: "That is the size of W2: was it left out?",
        sizes.outputs: "That is one short for each output: was its bias left out?",
        sizes.biases: "That is one short for each unit: were the biases left out?",
        -sizes.inputs: "That is one more for each input: inputs have no biases.",
        -sizes.biases: "That is one more for each unit: were the biases written twice?",
        -sizes.total: "That is twice as many: were the weight deltas saved too?",
        -sizes.total - 3: "That is a second network: was the file appended to?",
    }
    if missing in by_gap:
        return by_gap[missing]
    return "Was it cut short, or is a size wrong?" if missing > 0 else "Is a size too small?"


def _pattern_gap(header: Header, present: int) -> str:
    rows, rest = divmod(present, header[1] + header[2])
    if rest:
        return "That is no whole number of patterns: is a number missing, or a size wrong?"
    return f"That makes {rows:,} patterns: is the first number of the header wrong?"


WEIGHTS = Shape(lambda header: Sizes(*header).total, _weight_gap)
PATTERNS = Shape(lambda header: header[0] * (header[1] + header[2]), _pattern_gap)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's content, refused past LARGEST_FILE."""
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        message = f"The file is over the limit of {LARGEST_FILE // 2**20} MB."
        raise FormatError(Problem("file-too-large", message))
    return data


def parse_weights(data: bytes) -> Network:
    stream = read_stream(data, WEIGHTS)
    return Network(Sizes(*stream.header), stream.values)


def patterns_of(stream: Stream) -> Patterns:
    count, inputs, _ = stream.header
    rows = stream.values.reshape(count, -1)
    return Patterns(rows[:, :inputs].copy(), rows[:, inputs:].copy())


def parse_patterns(data: bytes) -> Patterns:
    return patterns_of(read_stream(data, PATTERNS))


def read_weights(path: str | os.PathLike[str]) -> Network:
    return parse_weights(read_bytes(path))


def read_patterns(path: str | os.PathLike[str]) -> Patterns:
    return parse_patterns(read_bytes(path))


def _format(header: Iterable[int], rows: Iterable[Array], digits: int) -> str:
    lines = (" ".join(f"{value:.{digits}g}" for value in row.tolist()) for row in rows)
    return "\n".join([" ".join(map(str, header)), *lines, ""])


def format_weights(network: Network, digits: int = 6) -> str:
    """The text of a weight file. Six digits is C's `%g`."""
    biases = network.values[: network.sizes.biases]
    return _format(network.sizes, [biases, *network.w1, *network.w2], digits)


def format_patterns(patterns: Patterns, digits: int = 6) -> str:
    header = (*patterns.inputs.shape, patterns.teacher.shape[1])
    return _format(header, np.hstack([patterns.inputs, patterns.teacher]), digits)


def write_weights(path: str | os.PathLike[str], network: Network, digits: int = 6) -> None:
    Path(path).write_text(format_weights(network, digits), encoding="ascii")


def write_patterns(path: str | os.PathLike[str], patterns: Patterns, digits: int = 6) -> None:
    Path(path).write_text(format_patterns(patterns, digits), encoding="ascii")
