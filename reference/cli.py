"""The `bp` command."""

import click

from reference.errors import FormatError
from reference.files import read_patterns, read_weights, write_weights
from reference.settings import Settings, TrainingError
from reference.training import Training


@click.command()
@click.option("-p", "patterns", required=True)
@click.option("-H", "hidden", type=int, required=True)
@click.option("-e", "epochs", type=int)
@click.option("-l", "eta", default=0.1)
@click.option("-m", "alpha", default=0.9)
@click.option("-i", "start")
@click.option("-o", "end")
@click.option("--seed", type=int)
@click.option("--in-order", "permute", flag_value=False, default=True, type=bool)
@click.option("--digits", default=6)
def main(patterns: str, start: str | None, end: str | None, digits: int, **given: object) -> None:
    """Train a two-layer network by backpropagation."""
    try:
        network = read_weights(start) if start else None
        training = Training(read_patterns(patterns), Settings(1).replace(**given), network)
        for epoch, error in training:
            print(f"epoch {epoch} : {training.measure} = {error:.{digits}g}")
        if end:
            write_weights(end, training.network, digits)
    except (FormatError, TrainingError, OSError) as fault:
        raise click.ClickException(str(fault)) from None
