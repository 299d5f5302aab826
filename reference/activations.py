"""Activation functions, each beside its derivative."""

import numpy as np

from reference.network import Array

# NumPy converts a Python number at every use, which on arrays this small doubles the cost.
_ONE: Array = np.array(1.0)


class Activation:
    """The logistic sigmoid. Subclasses are other activation functions."""

    name = "sigmoid"

    def __call__(self, net: Array) -> Array:
        return _ONE / (_ONE + np.exp(-net))

    def slope(self, activation: Array) -> Array:
        """The derivative by the net input, in terms of the activation."""
        return activation * (_ONE - activation)


class FunnyTanh(Activation):
    """LeCun's 1.7159 tanh(2x/3), which maps 1 to 1 and -1 to -1."""

    name = "funny-tanh"
    height = 1.7159
    steepness = 2 / 3

    def __call__(self, net: Array) -> Array:
        return self.height * np.tanh(self.steepness * net)

    def slope(self, activation: Array) -> Array:
        return self.steepness * (self.height - activation * activation / self.height)


SIGMOID = Activation()
FUNNY_TANH = FunnyTanh()
