"""`grade explain [CODE]`: what a finding means, and how to mend it."""

import sys
from difflib import get_close_matches

import click

from grader.catalog import all_codes
from grader.errors import GraderError
from grader.reports.terminal.screen import BOLD, COLOURS, Screen


@click.command("explain")
@click.argument("name", metavar="[CODE]", required=False)
def command(name: str | None) -> None:
    """Say what a finding means, and how to mend it. With no CODE, list them all."""
    codes, screen = all_codes(), Screen(sys.stdout)
    if name is None:
        screen.table(("Code", "Meaning"), [(code.name, code.meaning) for code in codes.values()])
    elif code := codes.get(name.lower()):
        screen.line((code.name, BOLD), (f"  {code.severity}", COLOURS[code.severity]))
        screen.prose(code.meaning)
        if code.hint:
            screen.prose(f"hint: {code.hint}")
    else:
        close = " or ".join(get_close_matches(name.lower(), codes))
        advice = f"Did you mean {close}?" if close else "`grade explain` lists them."
        raise GraderError(f"There is no finding called {name}. {advice}")
    screen.show()
