"""The viewer: one self-contained page of a run. Python computes every number that it shows."""

import os
from pathlib import Path
from string import Template
from typing import Any

import msgspec
import numpy as np

from reference.network import Array, Indices
from reference.saving import replace_file
from reference.settings import require
from reference.signals import Signals, signals_at
from reference.training import Training

MOST_WEIGHTS = 10_000
MOST_NUMBERS = 1_000_000
MOST_ERRORS = 100_000
_FEWEST_EPOCHS = 8


def check_viewable(training: Training) -> None:
    sizes = training.run.network.sizes
    require(
        sizes.total <= MOST_WEIGHTS,
        f"A {sizes} network has {sizes.total:,} weights, and the viewer shows {MOST_WEIGHTS:,}.",
    )


def write_viewer(path: str | os.PathLike[str], training: Training) -> None:
    check_viewable(training)
    template, style, script = (
        Path(__file__).with_name(name).read_text("utf-8")
        for name in ("page.html", "viewer.css", "viewer.js")
    )
    # With no "<" in it, no pattern's name can end the element that holds the data.
    data = msgspec.json.encode(_data(training)).decode().replace("<", "\\u003c")
    page = Template(template).substitute(style=style, script=script, data=data)
    replace_file(Path(path), page.encode())


def _data(training: Training) -> dict[str, Any]:
    sizes, names = training.run.network.sizes, training.patterns.names
    kept = list(training.history())
    room = MOST_NUMBERS // (sizes.total + sizes.inputs + 6 * sizes.biases)
    rows = _spread(len(names), max(2, room // min(len(kept), _FEWEST_EPOCHS) - 2))
    epochs = [kept[place] for place in _spread(len(kept), max(2, room // (len(rows) + 2)))]
    curve = np.union1d(_spread(len(training.errors), MOST_ERRORS), epochs)
    counts = (
        (len(rows), len(names), "patterns"),
        (len(epochs), len(kept), "checkpoints"),
        (len(curve), len(training.errors), "errors on the curve"),
    )
    return {
        "summary": _summary(training),
        "notes": _notes(training)
        + [
            f"To stay small, this page holds {shown:,} of the {total:,} {what}, evenly spread."
            for shown, total, what in counts
            if shown < total
        ],
        "measure": training.measure,
        "loss": "tce" if training.measure == "tce" else "tss",
        "curve": {"epochs": curve.tolist(), "errors": _shown(np.array(training.errors)[curve])},
        "names": [names[row] for row in rows],
        "frames": [_frame(epoch, signals_at(training, epoch, rows)) for epoch in epochs],
    }


def _spread(total: int, most: int) -> Indices:
    """At most `most` places out of `total`, the first and the last among them."""
    return np.linspace(0, total - 1, min(total, most)).round().astype(np.intp)


def _shown(values: Array) -> Any:
    """Nested lists of the values to six significant digits. Adding 0 turns -0 into 0."""
    rounded = [float(f"{value:.6g}") + 0.0 for value in values.ravel().tolist()]
    return np.reshape(rounded, values.shape).tolist()


def _frame(epoch: int, signals: Signals) -> dict[str, Any]:
    """Each quantity is a matrix with a row for each unit, or a list of those by pattern."""
    frame: dict[str, Any] = {"epoch": epoch, "total": _shown(np.array(signals.total_error))}
    layers = (
        ("hidden", signals.hidden, signals.inputs, "w1", "hidden_bias"),
        ("output", signals.output, signals.hidden.a, "w2", "output_bias"),
    )
    for name, layer, senders, weights, bias in layers:
        columns = layer._asdict()
        if name == "output":
            columns |= {"target": signals.teacher, "error": signals.error}
        matrices = {key: column[..., None] for key, column in columns.items()}
        matrices["senders"] = senders[:, None]
        for key, network in (
            ("", signals.network),
            ("de_d", signals.gradient),
            ("sum_", signals.summed),
        ):
            matrices[key + "w"] = getattr(network, weights)
            matrices[key + "b"] = getattr(network, bias).mT
        frame[name] = {key: _shown(matrix) for key, matrix in matrices.items()}
    return frame


def _summary(training: Training) -> str:
    settings, rule = training.settings, training.rule
    loss = "squared error" if settings.loss == "squared" else settings.loss
    return (
        f"A {training.run.network.sizes} {rule.activation.name} network, {loss},"
        f" learning rate {settings.eta:g}, momentum {settings.alpha:g}, batches of"
        f" {rule.batch_size} {'permuted' if settings.permute else 'in order'},"
        f" {training.epoch:,} epochs."
    )


def _notes(training: Training) -> list[str]:
    notes = []
    if training.settings.convention == "cse150":
        notes.append(
            "The curve is the error gathered during each epoch. The tiles show the network after"
            f" it. The CSE 150 delta is dE/dnet divided by {training.rule.gradient_factor:g}."
        )
    if training.projection:
        notes.append("The inputs and their weights are those after normalising or PCA.")
    return notes
