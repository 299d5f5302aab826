"""The geometry of an RMSE chart: epochs across, and RMSE up on a logarithmic scale."""

from collections.abc import Sequence
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

from grader.reports.pages.pictures import Tick
from grader.results import Band, Curve, NetworkResult

WIDTH, HEIGHT = 300, 170
# The powers of ten between which RMSE is drawn. A value beyond them is drawn on the edge.
_LOWEST, _HIGHEST = -6, 2


class Scale(NamedTuple):
    epochs: int
    bottom: int
    top: float

    def x(self, epoch: float) -> int:
        return round(WIDTH * epoch / self.epochs)

    def y(self, rmse: float) -> float:
        return HEIGHT * (self.top - _power(rmse)) / (self.top - self.bottom)

    def points(self, epochs: Sequence[int], rmse: Sequence[float]) -> str:
        pairs = zip(epochs, rmse, strict=True)
        return " ".join([f"{self.x(e)},{self.y(r):.1f}" for e, r in pairs if isfinite(r)])


class Backdrop(NamedTuple):
    """The part of a chart that students share."""

    area: str
    median: str
    across: list[Tick]
    up: list[Tick]


class Chart(NamedTuple):
    """`level` is the height of the student's RMSE, and `meets` where the median reaches it."""

    backdrop: Backdrop
    runs: int
    curves: list[tuple[str, str]]
    level: float | None
    meets: int | None


class Charts:
    """Draws students on one task's band, working out the band once for each scale."""

    def __init__(self, band: Band) -> None:
        self._band = band
        self._extremes = [min(band.low, default=1), max(band.high, default=1)]
        self._backdrops: dict[Scale, Backdrop] = {}

    def chart(self, network: NetworkResult | None, curves: Sequence[Curve]) -> Chart | None:
        epochs = max([*self._band.epochs[-1:], *(e for c in curves for e in c.epochs[-1:]), 0])
        if not epochs:
            return None
        own = [network.rmse] if network and isfinite(network.rmse) else []
        values = [*self._extremes, *own, *(r for c in curves for r in c.rmse if isfinite(r))]
        bottom = min(floor(_power(min(values))), -1)
        scale = Scale(epochs, bottom, ceil(4 * max(_power(max(values)), 0) + 0.2) / 4)
        if scale not in self._backdrops:
            self._backdrops[scale] = self._backdrop(scale)
        return Chart(
            self._backdrops[scale],
            self._band.runs,
            [(curve.source, scale.points(curve.epochs, curve.rmse)) for curve in curves],
            round(scale.y(own[0]), 1) if own else None,
            scale.x(network.reached_at) if network and network.reached_at is not None else None,
        )

    def _backdrop(self, scale: Scale) -> Backdrop:
        band = self._band
        unit = 10 ** max(floor(log10(scale.epochs)) - 1, 0)
        step = next(n * unit for n in (1, 2, 5, 10, 20, 50) if 4 * n * unit >= scale.epochs)
        powers = range(scale.bottom, floor(scale.top) + 1)
        return Backdrop(
            scale.points(band.epochs + band.epochs[::-1], band.high + band.low[::-1]),
            scale.points(band.epochs, band.median),
            [Tick(scale.x(epoch), f"{epoch:,}") for epoch in range(0, scale.epochs + 1, step)],
            [Tick(round(scale.y(10.0**power), 1), f"{10.0**power:g}") for power in powers],
        )


def _power(rmse: float) -> float:
    return min(log10(max(rmse, 10.0**_LOWEST)), _HIGHEST)
