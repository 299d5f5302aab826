"""Real mistakes, each a small class that overrides one piece of the reference's training step.

A class's docstring is what the student reads. One that subclasses a mistake is a variant of it.
"""

from collections.abc import Callable
from functools import cache
from inspect import cleandoc
from itertools import permutations, product
from typing import ClassVar, Literal

import numpy as np

from grader.findings import Code, Severity
from reference.backprop import Backprop, Run
from reference.network import Array, Indices, Network, Patterns

Check = Literal["algorithm", "rmse", "shuffles"]


@cache
def _permutations(count: int) -> Indices:
    return np.array(list(permutations(range(count))))


class Program(Backprop):
    """A student's program as replay models it. With no override, it is a correct one."""

    code: ClassVar[Code]
    check: ClassVar[Check]  # the one that the mistake fails
    is_wild: ClassVar[bool] = False  # at the probe's rate, rounding errors can take over

    @classmethod
    def is_formula(cls) -> bool:
        """Whether the mistake is only in how the summed error becomes the printed one."""
        return "rmse" in vars(cls)

    def orders(self, count: int) -> Indices:
        """Every order in which an epoch could present the patterns, a row each."""
        return _permutations(count)

    def errors(self, network: Network, patterns: Patterns) -> Array:
        """Each output's error on each pattern, with no learning."""
        return self.error(patterns.teacher, self.forward(network, patterns.inputs)[1])

    def compared(self, network: Network) -> Array:
        """The values that the saved file must agree with."""
        return network.values


MISTAKES: list[type[Program]] = []


def mistake(
    name: str, hint: str, check: Check = "algorithm", severity: Severity = "error"
) -> Callable[[type[Program]], type[Program]]:
    def declare(cls: type[Program]) -> type[Program]:
        cls.code = Code(name, severity, " ".join(cleandoc(cls.__doc__ or "").split()), hint)
        cls.check = check
        return variant(cls)

    return declare


def variant(cls: type[Program]) -> type[Program]:
    MISTAKES.append(cls)
    return cls


_SLOPE = "The slope is activation * (1 - activation)."
_OUTPUT_DELTA = "The output delta is (teacher - activation) * activation * (1 - activation)."
_HIDDEN_DELTA = "A hidden delta is the sum of W2[i][j] * delta[i], times the hidden unit's slope."
_STEP = "Set w_delta = eta * delta * z + alpha * w_delta, then add w_delta to the weight."
_BIAS = "A bias is a weight from a unit that is always 1. It is added, and it learns with momentum."
_RMSE = "Divide the summed squared error by the targets' squared deviation from each output's mean."


@mistake("updated-w2", "Compute every delta first, then change the weights.")
class UpdatedW2(Program):
    """W2 is changed before the hidden deltas are computed, so they use the new W2."""

    def deltas(self, run: Run, teacher: Array, hidden: Array, output: Array) -> tuple[Array, Array]:
        output_delta = self.output_delta(teacher, output)
        previous = Network(run.network.sizes, run.step).w2
        gradient = (output_delta.mT @ hidden).reshape(len(previous), -1)
        step = self.step(gradient, previous.reshape(gradient.shape)).reshape(previous.shape)
        return self.hidden_delta(run.network.w2 + step, output_delta, hidden), output_delta


@mistake("sigmoid-twice", _SLOPE)
class SigmoidTwice(Program):
    """The slope is taken as s(a)(1 - s(a)): the activation goes through the sigmoid again."""

    def slope(self, activation: Array) -> Array:
        return super().slope(self.activate(activation))


@mistake("biases-not-learned", _BIAS)
class BiasesNotLearned(Program):
    """The biases are added to the net input, but never changed."""

    def update(self, run: Run, gradient: Network) -> None:
        gradient.values[..., : gradient.sizes.biases] = 0
        super().update(run, gradient)


@mistake("no-output-slope", _OUTPUT_DELTA)
class NoOutputSlope(Program):
    """The output delta is teacher - activation, without the slope."""

    def output_delta(self, teacher: Array, output: Array) -> Array:
        return teacher - output


@mistake("sigmoid-sign", "The activation is 1 / (1 + exp(-net)).")
class SigmoidSign(Program):
    """The activation is 1 / (1 + exp(+net)): the minus sign is missing."""

    def activate(self, net: Array) -> Array:
        return super().activate(-net)


@mistake("raw-error-to-hidden", _HIDDEN_DELTA)
class RawErrorToHidden(Program):
    """teacher - activation is sent back through W2, in place of the output delta."""

    def deltas(self, run: Run, teacher: Array, hidden: Array, output: Array) -> tuple[Array, Array]:
        hidden_delta = self.hidden_delta(run.network.w2, teacher - output, hidden)
        return hidden_delta, self.output_delta(teacher, output)


@mistake("no-bias-momentum", "Keep a b_delta for each bias: eta * delta + alpha * b_delta.")
class NoBiasMomentum(Program):
    """The weights have momentum, but the biases move by eta * delta alone."""

    def update(self, run: Run, gradient: Network) -> None:
        run.step[..., : gradient.sizes.biases] = 0
        super().update(run, gradient)


@mistake("no-biases", _BIAS)
class NoBiases(Program):
    """The biases are left out of the net input."""

    def net_input(self, weights: Array, bias: Array, z: Array) -> Array:
        return super().net_input(weights, np.zeros_like(bias), z)

    def compared(self, network: Network) -> Array:
        return network.values[..., network.sizes.biases :]


@mistake("one-step-momentum", _STEP)
class OneStepMomentum(Program):
    """The momentum term is the previous gradient alone, and not the whole previous step."""

    def update(self, run: Run, gradient: Network) -> None:
        super().update(run, gradient)
        run.step = self.eta * gradient.values


@mistake("no-hidden-slope", _HIDDEN_DELTA)
class NoHiddenSlope(Program):
    """The hidden delta lacks the factor activation * (1 - activation)."""

    def hidden_delta(self, w2: Array, output_delta: Array, hidden: Array) -> Array:
        return output_delta @ w2


@mistake("uphill", "The delta has teacher - activation in it, and the step is added.")
class Uphill(Program):
    """Each step has the wrong sign, so the error grows."""

    def step(self, gradient: Array, previous_step: Array) -> Array:
        return super().step(-gradient, previous_step)


@mistake("averaged-momentum", _STEP)
class AveragedMomentum(Program):
    """The new gradient is scaled by 1 - alpha.

    The handout calls the step a weighted average, but its formula has no such factor.
    """

    def step(self, gradient: Array, previous_step: Array) -> Array:
        return super().step((1 - self.alpha) * gradient, previous_step)


@mistake("slope-of-net", _SLOPE)
class SlopeOfNet(Program):
    """The slope is taken as net * (1 - net), from the net input and not the activation."""

    is_wild = True

    def slope(self, activation: Array) -> Array:
        return super().slope(np.log(activation / (1 - activation)))


@mistake("rate-scales-momentum", _STEP)
class RateScalesMomentum(Program):
    """The step is eta * (delta * z + alpha * w_delta): eta scales the momentum term too."""

    def step(self, gradient: Array, previous_step: Array) -> Array:
        return super().step(gradient, self.eta * previous_step)


@mistake("late-step", _STEP)
class LateStep(Program):
    """The old w_delta is added to the weight before it is refreshed, so each step comes late."""

    def update(self, run: Run, gradient: Network) -> None:
        run.network.values += run.step
        run.step = self.step(gradient.values, run.step)


@mistake("bias-subtracted", _BIAS)
class BiasSubtracted(Program):
    """The bias is subtracted from the net input, but changed as if it were added."""

    def net_input(self, weights: Array, bias: Array, z: Array) -> Array:
        return super().net_input(weights, -bias, z)


@mistake("momentum-reset", "Set the weight deltas to zero once, at the start of training.")
class MomentumReset(Program):
    """The weight deltas are cleared at the start of every epoch."""

    def epoch(self, run: Run, patterns: Patterns, order: Indices) -> Array:
        run.step = np.zeros_like(run.step)
        return super().epoch(run, patterns, order)


@mistake("no-momentum", _STEP)
class NoMomentum(Program):
    """The step is eta * delta * z: alpha has no effect."""

    def step(self, gradient: Array, previous_step: Array) -> Array:
        return self.eta * gradient


@mistake("batch-update", "Change the weights after every pattern.")
class BatchUpdate(Program):
    """The weights change once an epoch, and not after each pattern."""

    def epoch(self, run: Run, patterns: Patterns, order: Indices) -> Array:
        self.batch_size = len(patterns)
        return super().epoch(run, patterns, order)

    def orders(self, count: int) -> Indices:
        orders = super().orders(count)
        ascending: Indices = orders[(np.diff(orders) >= 0).all(axis=1)]  # Order has no effect.
        return ascending


@variant
class BatchMean(BatchUpdate):
    def step(self, gradient: Array, previous_step: Array) -> Array:
        return super().step(gradient / self.batch_size, previous_step)


@mistake("doubled-gradient", _OUTPUT_DELTA)
class DoubledGradient(Program):
    """The output delta has a factor of 2, so every step is twice as long as the handout's."""

    def output_delta(self, teacher: Array, output: Array) -> Array:
        return 2 * super().output_delta(teacher, output)


@mistake("hidden-layer-frozen", "Change W1 and the hidden biases too, using the hidden deltas.")
class HiddenLayerFrozen(Program):
    """W1 and the hidden biases never change."""

    def hidden_delta(self, w2: Array, output_delta: Array, hidden: Array) -> Array:
        return np.zeros_like(hidden)


@mistake("samples-with-replacement", "Shuffle the patterns, and present each once.", "shuffles")
class SamplesWithReplacement(Program):
    """Patterns are drawn at random, so an epoch repeats some and misses others."""

    def orders(self, count: int) -> Indices:
        return np.array(list(product(range(count), repeat=count)))


@mistake("rmse-root", "The handout's formula has no square root.", "rmse", "note")
class RmseRoot(Program):
    """The printed error is the square root of the handout's ratio.

    The name invites that, so it costs nothing.
    """

    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return np.sqrt(super().rmse(tss, patterns))


@mistake("rmse-textbook", _RMSE, "rmse")
class MeanSquare(Program):
    """The printed error is the plain mean squared error, or its root, and not the handout's."""

    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return tss / patterns.teacher.size


@variant
class RootMeanSquare(MeanSquare):
    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return np.sqrt(super().rmse(tss, patterns))


@variant
class MeanSquareByPattern(MeanSquare):
    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return tss / len(patterns)


@variant
class RootMeanSquareByPattern(MeanSquare):
    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return np.sqrt(tss / len(patterns))


@mistake("rmse-not-normalised", _RMSE, "rmse")
class SumOfSquares(Program):
    """The printed error is the sum squared error, or half of it, with no denominator."""

    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return tss


@variant
class HalfSumOfSquares(SumOfSquares):
    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return tss / 2


@mistake("rmse-shared-average", _RMSE, "rmse")
class SharedAverage(Program):
    """The RMSE's denominator uses one average of all the targets, and not one for each output."""

    def rmse(self, tss: Array, patterns: Patterns) -> Array:
        return tss / float(np.square(patterns.teacher - patterns.teacher.mean()).sum())


@mistake("rmse-after-update", "Add up each pattern's error before its update.", "rmse")
class AfterUpdate(Program):
    """The error is measured after the weights have changed: after each update, or each epoch."""

    def learn(self, run: Run, inputs: Array, teacher: Array) -> Array:
        super().learn(run, inputs, teacher)
        return self.forward(run.network, inputs)[1]


@variant
class SecondPass(AfterUpdate):
    def epoch(self, run: Run, patterns: Patterns, order: Indices) -> Array:
        super().epoch(run, patterns, order)
        total: Array = self.errors(run.network, patterns).sum(axis=(-2, -1))
        return total
