"""The `grade` command: picks the subcommand, and turns errors into messages."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress


def run(arguments: Sequence[str]) -> int:
    """Runs `grade` in this process, and returns its exit status."""
    import click

    from grader.errors import GraderError
    from grader.plugins import load, module_names
    from grader.reports.text import printable

    name, program = "grade", "grade"
    if arguments and arguments[0] != name and arguments[0] in module_names("grader.commands"):
        name, *arguments = arguments
        program += f" {name}"
    command: click.Command = load("grader.commands", name).command
    try:
        status = command.main(list(arguments), program, standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return 2
    except (GraderError, OSError) as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        return 2
    except click.Abort:
        return 130
    return int(status or 0)


def main() -> None:
    # Our matrices are tiny: BLAS threads would only cost time to start, and fight the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)  # We make many objects that last, and hardly any cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # a closed pipe, as after `| head`
            stream.flush()
    os._exit(status)  # Every file is closed by now, and freeing each object takes a while.


if __name__ == "__main__":
    main()
