"""The `bp` command: turns its options into a Training, and hands that to `job.run`."""

import sys
from collections.abc import Callable
from os.path import realpath
from pathlib import Path
from typing import Any, TypeVar

import click

from reference import job, psych209
from reference.activations import FunnyTanh
from reference.console import Console, plain
from reference.errors import FormatError
from reference.files import read_weights
from reference.log import read_log
from reference.pdpyflow import read_patterns
from reference.saving import check_writable, next_log
from reference.settings import CONVERGED, MOST_EPOCHS, Settings, TrainingError
from reference.training import Training
from reference.viewer import check_viewable

_T = TypeVar("_T")
_PATH = click.Path(path_type=Path, readable=False)
_EXACT_DIGITS = 17
_EXAMPLES = """\b
Examples:
  bp -p xor.pat -H 2 -o xor.wts
  bp -p xor.pat -H 2 -i xor.wts --table
  bp --preset psych209 --view xor.html
"""


def _option(*names: str, text: str, **kind: Any) -> Callable[[Any], Any]:
    """An option that is None unless given, so that a preset or a log can supply it."""
    return click.option(*names, default=None, help=text, **kind)


def _flag(*names: str, text: str) -> Callable[[Any], Any]:
    return _option(*names, text=text, is_flag=True)


@click.command(context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EXAMPLES)
@_option("-p", "--patterns", type=_PATH, text="The pattern file, or a PDPyFlow CSV file.")
@_option("-H", "--hidden", type=int, text="The number of hidden units. Required.")
@_option(
    "-e",
    "--epochs",
    type=int,
    text=f"Run this many epochs. Default: until convergence, and at most {MOST_EPOCHS:,}.",
)
@_option("-l", "--eta", "--lrate", type=float, text="The learning rate. Default: 0.1.")
@_option("-m", "--alpha", "--momentum", type=float, text="The momentum. Default: 0.9.")
@_option("-i", "--start", type=_PATH, text="Start from this weight file.")
@_option("-o", "--out", type=_PATH, text="Save the weights to this file.")
@_option("--ecrit", type=float, text=f"Stop under this error. Default without -e: {CONVERGED}.")
@_option("--seed", type=int, text="Fix the random start and the orders.")
@_option("--permute/--in-order", text="A fresh order each epoch (the default), or the file's.")
@_option(
    "--digits",
    type=click.IntRange(1, _EXACT_DIGITS),
    text="Significant digits, printed and saved. Default: 6, as %g.",
)
@_flag("--table", text="Print the outputs for each pattern. With -i and no -e, do not train.")
@_flag(
    "--funny-tanh", text="Use 1.7159 tanh(2x/3), and targets of -1 and 1. Give it again with -i."
)
@_flag("--fan-in", text="Start with a standard deviation of 1/sqrt(fan-in).")
@_flag("--normalise", "--normalize", text="Give each input mean 0 and standard deviation 1.")
@_flag("--pca", text="Train on the top half of the principal components.")
@_option("--components", type=int, text="Train on this many principal components.")
@_option("--preset", type=click.Choice(["psych209"]), text="That handout's conventions and run.")
@_option("--batch-size", type=int, text="Patterns to each update. It must divide the set.")
@_option("--loss", type=click.Choice(["squared", "cross-entropy"]), text="Default: squared.")
@_option("--tss/--rmse", text="How to report squared error. Default: RMSE.")
@_option(
    "--weight-range",
    "--wrange",
    "start_range",
    type=(float, float),
    metavar="LOW HIGH",
    text="Start from random weights in this range. Default: -0.5 0.5.",
)
@_flag("--random-start", text="Do not use the preset's start weights.")
@_option("--test-interval", type=int, text="Epochs between printed errors and checkpoints.")
@_option("--log", type=_PATH, text="Save the run and its checkpoints to this file or folder.")
@_option("--resume", type=_PATH, text="Go on with a saved log. -e counts further epochs.")
@_option("--load", type=_PATH, text="Open a saved log for --view, --table or -o. Do not train.")
@_option("--from-epoch", type=int, text="The log's checkpoint to use. Default: its last.")
@_option("--view", type=_PATH, text="Write the viewer, one HTML page, to this file.")
def main(
    out: Path | None,
    log: Path | None,
    view: Path | None,
    digits: int | None,
    table: bool | None,
    **options: Any,
) -> None:
    """Train a two-layer network by backpropagation, and print its error after each epoch."""
    given = {name: value for name, value in options.items() if value is not None}
    if table and "start" in given and "ecrit" not in given:
        given.setdefault("epochs", 0)
    console = Console(digits or 6)
    try:
        outputs = job.Outputs(out, next_log(log) if log and log.is_dir() else log, view)
        _check_outputs(outputs, given)
        saved = given.keys() & {"resume", "load"}
        training = _saved_run(console, **given) if saved else _new_run(console, **given)
        if view:
            check_viewable(training)
        _describe(training, console)
        # A folded bias is the small difference of large terms, which six digits would spoil.
        saved_digits = digits or (_EXACT_DIGITS if training.projection else 6)
        status = job.run(
            training, outputs, console, saved_digits, table=bool(table), train="load" not in given
        )
    except TrainingError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(plain(f"{error.filename}: {error.strerror}.")) from None
    except MemoryError:
        raise click.ClickException("There is not enough memory for this network.") from None
    except KeyboardInterrupt:
        status = job.INTERRUPTED
    if status:
        sys.exit(status)


def _read(reader: Callable[[Path], _T], path: Path) -> _T:
    try:
        return reader(path)
    except FormatError as error:
        excerpt = f"\n  {plain(error.problem.excerpt)}" if error.problem.excerpt else ""
        raise click.ClickException(plain(f"{path}: {error}") + excerpt) from None


def _check_outputs(outputs: job.Outputs, given: dict[str, Any]) -> None:
    """Refuse a file that cannot be written, or that holds another kind of thing."""
    holders = {
        "weight file": (given.get("start"), outputs.weights),
        "log": (given.get("resume"), given.get("load"), outputs.log),
        "pattern file": (given.get("patterns"),),
        "viewer": (outputs.page,),
    }
    for output in filter(None, outputs):
        check_writable(output)
        kinds = [
            kind
            for kind, paths in holders.items()
            if any(path and realpath(path) == realpath(output) for path in paths)
        ]
        if len(kinds) > 1 and not output.is_char_device():
            raise click.UsageError(plain(f"{output} cannot be both the {' and the '.join(kinds)}."))


def _new_run(
    console: Console,
    patterns: Path | None = None,
    start: Path | None = None,
    preset: str | None = None,
    random_start: bool = False,
    **changes: Any,
) -> Training:
    if "from_epoch" in changes:
        raise click.UsageError("--from-epoch needs a log: give --resume or --load.")
    if not (preset or patterns):
        raise click.UsageError("Missing option '-p': the pattern file.")
    if not (preset or "hidden" in changes):
        raise click.UsageError("Missing option '-H': the number of hidden units.")
    draws = changes.keys() & {"start_range", "fan_in"}
    if len(draws) > 1 or (start and (draws or random_start)):
        raise click.UsageError("Give one start: -i, --weight-range, --fan-in or --random-start.")
    try:
        settings = psych209.SETTINGS.replace(**changes) if preset else Settings(**changes)
    except TrainingError as error:
        raise click.UsageError(str(error)) from None

    source = _read(read_patterns, patterns) if patterns else psych209.patterns()
    network = _read(read_weights, start) if start else None
    if preset and not (start or draws or random_start):
        network = psych209.start()
        if network.sizes != source.sizes(settings.hidden):
            console.note(f"The preset's weights are {network.sizes}, so this start is random.")
            network = None
        elif "seed" in changes and not settings.permute:
            console.note("The seed changes nothing here. For other weights, add --random-start.")
    return Training(source, settings, network)


def _saved_run(
    console: Console,
    resume: Path | None = None,
    load: Path | None = None,
    from_epoch: int | None = None,
    **changes: Any,
) -> Training:
    path = resume or load
    if path is None or (resume and load):
        raise click.UsageError("Give --resume or --load, not both.")
    if changes.keys() - ({"epochs", "ecrit"} if resume else set()):
        raise click.UsageError(
            "A log holds its own patterns and settings, and --resume can change only -e and"
            " --ecrit. To go on in another way, save its weights with -o and start from them."
        )
    training = _read(read_log, path)
    if from_epoch is not None:
        training.rewind(from_epoch)
    if "epochs" in changes:
        training.settings.replace(**changes)  # Refuses a negative count, which the sum would hide.
        changes["epochs"] += training.epoch
    training.settings = training.settings.replace(**changes)
    if resume and training.finished:
        hint = "a lower --ecrit" if training.converged else "-e"
        console.note(f"The run ended at epoch {training.epoch:,}. To train further, give {hint}.")
    return training


def _describe(training: Training, console: Console) -> None:
    settings, projection = training.settings, training.projection
    if projection and projection.eigenvalues is not None:
        console.eigenvalues(projection.eigenvalues, training.run.network.sizes.inputs)
    if training.measure == "tss" and not settings.tss:
        console.note("The targets are constant, so the RMSE is undefined. The error is tss.")
    height = FunnyTanh.height
    low, high = (-height, height) if settings.funny_tanh else (0, 1)
    teacher = training.patterns.teacher
    if teacher.min() < low or teacher.max() > high:
        hint = " Try --funny-tanh." if abs(teacher).max() < height else ""
        console.note(f"Some targets are outside the outputs' range of {low} to {high}.{hint}")
