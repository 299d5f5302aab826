"""What the handout asks: the numbers, how each can be worked out, and the explanations."""

from collections.abc import Callable
from typing import NamedTuple

from grader.psych209 import figures as f
from grader.psych209.figures import ALL_PATTERNS, P11, PATTERNS, Figure


class Working(NamedTuple):
    """A way to calculate a number: the sum of `formula` over the figures of each term."""

    formula: Callable[..., float]
    terms: tuple[tuple[Figure, ...], ...]


class Number(NamedTuple):
    """A line of the sheet. With no `workings`, it is read off the viewer."""

    label: str
    figure: Figure
    workings: tuple[Working, ...] = ()


class Question(NamedTuple):
    """`numbers` are keyed by their check. `shown` are the (quantity, epoch) pairs for a marker."""

    id: str
    title: str
    numbers_prompt: str
    numbers: dict[str, tuple[Number, ...]]
    explanation_prompt: str
    shown: tuple[tuple[str, int], ...]

    @property
    def explanation_label(self) -> str:
        return f"{self.title} explanation"


def _by_pattern(label: str, quantity: str, epoch: int, unit: int = 0) -> tuple[Number, ...]:
    return tuple(
        Number(f"{label} for {name}", Figure(quantity, epoch, pattern, unit))
        for pattern, name in enumerate(PATTERNS)
    )


def _at(epoch: int, *quantities: str) -> tuple[tuple[str, int], ...]:
    return tuple((quantity, epoch) for quantity in quantities)


def _hidden_de_dnet(unit: int) -> Number:
    figure = Figure(f.HIDDEN_DE_DNET, 0, P11, unit)
    a, slope, de_da = (
        figure._replace(quantity=quantity)
        for quantity in (f.HIDDEN, f.HIDDEN_SLOPE, f.HIDDEN_DE_DA)
    )
    above = (Figure(f.WEIGHT, 0, unit=unit), Figure(f.OUTPUT_DE_DNET, 0, P11))
    workings = (
        Working(lambda a, w, de_dnet: a * (1 - a) * w * de_dnet, ((a, *above),)),
        Working(lambda slope, w, de_dnet: slope * w * de_dnet, ((slope, *above),)),
        Working(lambda slope, de_da: slope * de_da, ((slope, de_da),)),
    )
    return Number(f"Q1.1 dE/dnet of hidden {unit + 1}", figure, workings)


def _square(output: float, target: float) -> float:
    return (target - output) ** 2


_ERRORS = tuple((Figure(f.OUTPUT, 0, at), Figure(f.TARGET, 0, at)) for at in ALL_PATTERNS)
_SQUARES = tuple(
    number._replace(workings=(Working(_square, (term,)),))
    for number, term in zip(_by_pattern("Q1.2 squared error", f.SQUARE, 0), _ERRORS, strict=True)
)
_TSS = Number(
    "Q1.2 tss",
    Figure(f.TSS, 0),
    (Working(_square, _ERRORS), Working(float, tuple((square.figure,) for square in _SQUARES))),
)
_PAIRS = tuple(
    (Figure(f.HIDDEN, 30, at, 1), Figure(f.OUTPUT_DE_DNET, 30, at)) for at in ALL_PATTERNS
)
_SUMMED = Number(
    "Q1.3c summed gradient",
    Figure(f.SUMMED, 30, unit=1),
    (Working(lambda a, de_dnet: a * de_dnet, _PAIRS),),
)
_NEW_WEIGHT = Number(
    "Q1.3c new weight",
    Figure(f.NEW_WEIGHT, 30, unit=1),
    (Working(f.descend, ((Figure(f.WEIGHT, 30, unit=1), _SUMMED.figure),)),),
)
_WEIGHTS = (*f.INPUT_WEIGHTS, f.HIDDEN_BIAS, f.WEIGHT, f.OUTPUT_BIAS)
_LAST = f.run().epoch

QUESTIONS = (
    Question(
        "q1_1",
        "Q1.1",
        "Epoch 0, pattern p11. Calculate dE/dnet for each hidden unit.",
        {"de_dnet": (_hidden_de_dnet(0), _hidden_de_dnet(1))},
        "Show both calculations. Which quantities make the results so small?",
        _at(0, f.HIDDEN, f.HIDDEN_SLOPE, f.WEIGHT, f.OUTPUT_DE_DNET, f.HIDDEN_DE_DNET),
    ),
    Question(
        "q1_2",
        "Q1.2",
        "Epoch 0. Give each pattern's output and squared error, and their total.",
        {"outputs": _by_pattern("Q1.2 output", f.OUTPUT, 0), "squares": _SQUARES, "tss": (_TSS,)},
        "Why are the four outputs nearly the same?",
        _at(0, *_WEIGHTS, f.HIDDEN, f.OUTPUT, f.TSS),
    ),
    Question(
        "q1_3a",
        "Q1.3a",
        "Epoch 30. Give each pattern's output.",
        {"outputs": _by_pattern("Q1.3a output", f.OUTPUT, 30)},
        "How have the weights and biases moved, and why is the tss now lower?",
        _at(0, *_WEIGHTS, f.TSS) + _at(30, *_WEIGHTS, f.OUTPUT, f.TSS),
    ),
    Question(
        "q1_3b",
        "Q1.3b",
        "Epoch 30. Give the second hidden unit's dE/dnet for each pattern.",
        {"de_dnet": _by_pattern("Q1.3b dE/dnet of hidden 2", f.HIDDEN_DE_DNET, 30, 1)},
        "Why are they small, and why will the input-to-hidden weights move slowly?",
        _at(30, f.WEIGHT, f.OUTPUT_DE_DNET, f.HIDDEN_DE_DNET),
    ),
    Question(
        "q1_3c",
        "Q1.3c",
        "Epoch 30. These are about the weight from the second hidden unit to the output. Give the"
        " four pairs, that weight's summed gradient, and its value after a step with no momentum.",
        {
            "activations": _by_pattern("Q1.3c activation of hidden 2", f.HIDDEN, 30, 1),
            "de_dnet": _by_pattern("Q1.3c dE/dnet of the output", f.OUTPUT_DE_DNET, 30),
            "gradient": (_SUMMED,),
            "weight": (_NEW_WEIGHT,),
        },
        "Show how you summed the gradient. Why will this weight move so slowly?",
        _at(30, f.HIDDEN, f.OUTPUT_DE_DNET, f.DE_DW, f.SUMMED, f.WEIGHT, f.NEW_WEIGHT),
    ),
    Question(
        "q1_4",
        "Q1.4",
        "",
        {},
        "Epoch 180. Why will the responsive hidden unit's input weights go on moving faster than"
        " the other's?",
        _at(180, f.HIDDEN, f.WEIGHT, f.HIDDEN_DE_DNET),
    ),
    Question(
        "q1_5",
        "Q1.5",
        "",
        {},
        "Epoch 210. How do its weights and bias make one hidden unit an OR unit? What does the"
        " other do?",
        _at(210, *f.INPUT_WEIGHTS, f.HIDDEN_BIAS, f.HIDDEN),
    ),
    Question(
        "q1_6",
        "Q1.6",
        "",
        {},
        "Epoch 240. What does the second hidden unit do, and why is the output then highest with"
        " exactly one input on?",
        _at(240, *_WEIGHTS, f.HIDDEN, f.OUTPUT),
    ),
    Question(
        "q1_7",
        "Q1.7",
        "Epoch 270, pattern p11.",
        {
            "de_dnet": (
                Number("Q1.7 dE/dnet of hidden 2", Figure(f.HIDDEN_DE_DNET, 270, P11, 1)),
                Number("Q1.7 dE/dnet of the output", Figure(f.OUTPUT_DE_DNET, 270, P11)),
            )
        },
        "Why has the tss fallen so fast? What balances to make these two about equal in size?",
        _at(240, f.HIDDEN, f.TSS)
        + _at(270, f.HIDDEN, f.TSS, f.HIDDEN_SLOPE, f.WEIGHT, f.OUTPUT_DE_DNET, f.HIDDEN_DE_DNET),
    ),
    Question(
        "q1_8",
        "Q1.8",
        "",
        {},
        "Sum up the roles that the hidden units took on, the part that the start weights played,"
        " and what might speed up learning.",
        _at(0, *_WEIGHTS) + _at(_LAST, *_WEIGHTS, f.HIDDEN, f.OUTPUT),
    ),
    Question(
        "ex2",
        "Exercise 2",
        "",
        {},
        "In a page at most: the two or three changes that you tried, and what you learned.",
        _at(0, f.TSS) + _at(_LAST, f.TSS),
    ),
)


def numbers_of(question: Question) -> list[Number]:
    return [number for numbers in question.numbers.values() for number in numbers]


def key_figures(question: Question) -> list[str]:
    return [line for shown in question.shown for line in f.describe(*shown)]
