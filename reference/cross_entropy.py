"""The cross-entropy loss, for sigmoid outputs and targets from 0 to 1."""

import numpy as np

from reference.backprop import Backprop
from reference.network import Array

# A saturated sigmoid rounds to exactly 0 or 1, where the logarithm is infinite.
_LEAST = float(np.finfo(np.float64).epsneg)


def _unsaturated(output: Array) -> Array:
    return np.clip(output, _LEAST, 1 - _LEAST)


class CrossEntropy(Backprop):
    """Descends -(t ln a + (1 - t) ln(1 - a)), whose derivative cancels the sigmoid's slope."""

    gradient_factor = -1.0

    def output_delta(self, teacher: Array, output: Array) -> Array:
        return teacher - output

    def error(self, teacher: Array, output: Array) -> Array:
        output = _unsaturated(output)
        return -(teacher * np.log(output) + (1 - teacher) * np.log1p(-output))

    def error_slope(self, teacher: Array, output: Array) -> Array:
        output = _unsaturated(output)
        return (output - teacher) / self.slope(output)
