"""Running `bp` in this process, and reading what it prints."""

import re
from pathlib import Path

from click.testing import CliRunner

from reference.cli import main

XOR = Path(__file__).parents[2] / "fixtures" / "xor.pat"
TC = XOR.with_name("tc.pat")


def bp(*words, status=0):
    result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def trace(result, measure="RMSE"):
    """The errors by epoch. Every line of standard output must be an epoch line."""
    lines = (
        re.fullmatch(rf"epoch (\d+) : {measure} = (\S+)", line)
        for line in result.stdout.splitlines()
    )
    return {int(line[1]): float(line[2]) for line in lines}


def table_outputs(result):
    rows = result.stdout[result.stdout.index("pattern  ") :].splitlines()[1:-1]
    return [float(row.split()[-1]) for row in rows]
