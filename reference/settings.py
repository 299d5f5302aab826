"""Everything that decides how a network is trained."""

import math
from typing import Any, Literal, get_args

import msgspec

from reference.activations import FUNNY_TANH, SIGMOID
from reference.backprop import Backprop
from reference.cross_entropy import CrossEntropy

CONVERGED = 0.01
MOST_EPOCHS = 10_000

Loss = Literal["squared", "cross-entropy"]
Convention = Literal["cse150", "psych209"]


class TrainingError(ValueError):
    """Settings, patterns and weights that cannot be trained together, or a run that diverged."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise TrainingError(message)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the CSE 150 handout's. docs/simulator.md describes each field."""

    hidden: int
    epochs: int | None = None
    ecrit: float | None = None
    eta: float = 0.1
    alpha: float = 0.9
    batch_size: int | None = 1  # None is the full set.
    permute: bool = True
    seed: int | None = None
    start_range: tuple[float, float] = (-0.5, 0.5)
    loss: Loss = "squared"
    tss: bool = False
    test_interval: int = 1
    # Under "psych209", eta multiplies the true gradient, and the error of epoch n is that of the
    # weights after n epochs. Under "cse150", it is gathered during epoch n.
    convention: Convention = "cse150"
    funny_tanh: bool = False
    fan_in: bool = False
    normalise: bool = False
    pca: bool = False
    components: int | None = None

    def __post_init__(self) -> None:
        counts = ("hidden", "batch_size", "test_interval", "components")
        for name in (*counts, "epochs", "seed", "ecrit", "eta", "alpha"):
            value, least = getattr(self, name), int(name in counts)
            require(
                value is None or least <= value < 2**63,
                f"{name.replace('_', ' ')} is {value}: it must be {least} or more, and under 2^63.",
            )
        low, high = self.start_range
        require(
            low <= high and math.isfinite(high - low),
            f"The weight range {low:g} to {high:g} must be finite, with its low end first.",
        )
        for value, kind in (self.loss, Loss), (self.convention, Convention):
            require(value in get_args(kind), f"{value!r} is not one of {get_args(kind)}.")
        require(
            not (self.funny_tanh and self.loss == "cross-entropy"),
            "Cross-entropy needs outputs from 0 to 1, which funny tanh does not give.",
        )

    def replace(self, **changes: Any) -> "Settings":
        """A copy with some fields changed."""
        return Settings(**(msgspec.structs.asdict(self) | changes))

    @property
    def last_epoch(self) -> int:
        return MOST_EPOCHS if self.epochs is None else self.epochs

    @property
    def criterion(self) -> float:
        """Training stops at an error under this. A number of epochs alone is run in full."""
        if self.ecrit is not None:
            return self.ecrit
        return CONVERGED if self.epochs is None else 0.0

    def rule(self, patterns: int) -> Backprop:
        """The training step, for a set of so many patterns."""
        kind = CrossEntropy if self.loss == "cross-entropy" else Backprop
        eta = self.eta * (-kind.gradient_factor if self.convention == "psych209" else 1)
        activation = FUNNY_TANH if self.funny_tanh else SIGMOID
        return kind(eta, self.alpha, activation, self.batch_size or patterns)
