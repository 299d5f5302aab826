"""Reads epoch lines as programs really print them."""

import re

import numpy as np

_VALUE = (
    r"rmse[ \t:=\[(]{0,40}(?:np\.float\d\d\()?"
    r"([-+]?(?:(?:\d{1,320}(?:\.\d{0,99})?|\.\d{1,99})(?:e[-+]?\d{1,4})?|nan|inf))"
)
_EPOCH = r"epoch[ \t:=#\[]{0,40}(\d{1,9})(?!\d)"
# Prose can mention an epoch and an RMSE too, so it counts only where few lines are plain.
_PLAIN = rf"(?im)^[^\w\n]{{0,40}}{_EPOCH}[^\w\n]{{0,40}}{_VALUE}"
_WORDY = rf"(?i){_EPOCH}[^\n]{{0,80}}?{_VALUE}"


def epoch_lines(output: str) -> dict[int, str]:
    """Each epoch's RMSE as it was written. Where an epoch is printed twice, the first counts."""
    text = re.sub(r"\x1b\[[0-9;]{0,20}[A-Za-z]", "", output.replace("\r", "\n"))
    found = re.findall(_PLAIN, text, re.ASCII)
    if text.lower().count("rmse") > 2 * len(found):
        wordy = re.findall(_WORDY, text, re.ASCII)
        found = wordy if len(wordy) > 2 * len(found) else found
    return {int(epoch): word for epoch, word in reversed(found)}


def finite_trace(lines: dict[int, str]) -> tuple[list[int], list[float]]:
    """The epochs, in order, whose RMSE can be drawn, and their values."""
    epochs = sorted(lines)
    values = np.array([lines[epoch] for epoch in epochs], dtype=float)
    kept = np.isfinite(values) & (values >= 0)
    return np.array(epochs, dtype=int)[kept].tolist(), values[kept].tolist()
