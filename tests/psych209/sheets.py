"""A sheet filled in by an invented student."""

import re

from grader.psych209.form import form

PATTERNS = ("p00", "p01", "p10", "p11")


def four(label, values):
    return {f"{label} for {at}": value for at, value in zip(PATTERNS, values.split(), strict=True)}


# test_sheet.py checks these against a plain Python run that shares no code with the reference.
RIGHT = {
    "Q1.1 dE/dnet of hidden 1": "0.01816",
    "Q1.1 dE/dnet of hidden 2": "0.00573",
    **four("Q1.2 output", "0.6057 0.6131 0.6125 0.6196"),
    **four("Q1.2 squared error", "0.3669 0.1497 0.1501 0.3839"),
    "Q1.2 tss": "1.0507",
    **four("Q1.3a output", "0.5177 0.5213 0.5212 0.5248"),
    **four("Q1.3b dE/dnet of hidden 2", "-0.001317 0.001218 0.001196 -0.00131"),
    **four("Q1.3c activation of hidden 2", "0.384 0.384 0.3671 0.367"),
    **four("Q1.3c dE/dnet of the output", "0.2585 -0.2389 -0.2389 0.2618"),
    "Q1.3c summed gradient": "0.0159",
    "Q1.3c new weight": "-0.02552",
    "Q1.7 dE/dnet of hidden 2": "-0.07734",
    "Q1.7 dE/dnet of the output": "0.08382",
}


def filled(changes=None, prose="The weights are small."):
    answers = RIGHT | (changes or {})
    text = re.sub(r"^(Q.*) = $", lambda line: line[0] + answers[line[1]], form(), flags=re.M)
    return re.sub(r"explanation:\n(#.*\n)+", lambda prompt: prompt[0] + prose, text)
