"""Decision surfaces and input shapes, as small grey images that the page enlarges."""

import struct
import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grader.diagnosis.readings import outputs_at
from grader.reports.pages.engine import data_url
from grader.results import NetworkResult, Truth
from reference.network import Array

MOST_SURFACES = 6
MOST_DOTS = 200
_MOST_HIDDEN = 1000
_SAMPLES = 56
_MARGIN = 0.2


class Dot(NamedTuple):
    """A pattern, placed in hundredths of the picture from its top left."""

    x: float
    y: float
    target: float
    wrong: bool


class Tick(NamedTuple):
    at: float
    label: str


class Surface(NamedTuple):
    """One output over the plane of two inputs. The brighter the image, the higher the output."""

    image: str
    dots: list[Dot]
    across: list[Tick]
    up: list[Tick]


class Shape(NamedTuple):
    image: str
    text: str


def surfaces(network: NetworkResult, truth: Truth) -> list[Surface]:
    """A surface for each output, if the network has two inputs and is not enormous."""
    if network.sizes[0] != 2 or network.sizes[1] > _MOST_HIDDEN:
        return []
    inputs = np.array(truth.inputs)
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    span = np.where(high > low, high - low, 1.0) * (1 + 2 * _MARGIN)
    corner = (low + high - span) / 2
    centres = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    plane = np.empty((_SAMPLES, _SAMPLES, 2))
    plane[..., 0] = corner[0] + centres * span[0]
    plane[..., 1] = corner[1] + centres[::-1, None] * span[1]
    outputs = outputs_at(network, truth, plane.reshape(-1, 2))

    def placed(points: Array) -> list[list[float]]:
        places: list[list[float]] = (
            np.abs([0, 100] - 100 * (points - corner) / span).round(1).tolist()
        )
        return places

    ends = placed(np.array([low, high]))
    across, up = (
        [Tick(ends[0][axis], f"{low[axis]:.3g}"), Tick(ends[1][axis], f"{high[axis]:.3g}")]
        for axis in (0, 1)
    )
    wrong = set(network.wrong)
    rows = list(enumerate(placed(inputs[:MOST_DOTS])))
    return [
        Surface(
            _png(outputs[:, unit].reshape(_SAMPLES, _SAMPLES)),
            [Dot(x, y, truth.teacher[row][unit], row in wrong) for row, (x, y) in rows],
            across,
            up,
        )
        for unit in range(min(network.sizes[2], MOST_SURFACES))
    ]


@lru_cache(maxsize=4096)
def shape(inputs: tuple[float, ...], side: int) -> Shape:
    """A pattern as the square that it pictures, dark where it is on, and as in `###/.#./.#.`."""
    cells = np.reshape(inputs, (side, side))
    low, high = min(cells.min(), 0), max(cells.max(), 1)
    ink = (cells - low) / (high - low)
    text = "/".join("".join(row) for row in np.where(ink > 0.5, "#", "."))
    return Shape(_png(1 - 0.85 * ink), text)


def _png(brightness: Array) -> str:
    """An image of (rows, columns) values from 0 to 1."""
    height, width = brightness.shape
    lines = np.zeros((height, 1 + width), np.uint8)  # Each line opens with its filter: none.
    lines[:, 1:] = np.where(np.isnan(brightness), 128, (256 * brightness.clip(0, 1)).clip(0, 255))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes(), 1),
        b"IEND",
    )
    body = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return data_url("image/png", b"\x89PNG\r\n\x1a\n" + body)
