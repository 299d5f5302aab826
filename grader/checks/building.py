"""The verdict on a program that never got to run."""

import re

from grader.assignment import Assignment
from grader.checks.outcomes import excerpt, missing_library, trouble
from grader.checks.program.runs import no_contract
from grader.checks.verdict import Verdict, failed, review
from grader.findings import Code
from grader.sandbox.languages import Entry
from grader.sandbox.outcome import Outcome, SandboxError

COMPILE_ERROR = Code(
    "compile-error",
    "error",
    "The program does not build.",
    "Build it in a fresh copy of the folder that you hand in, and mend the first error.",
)
NO_TOOLCHAIN = Code(
    "missing-toolchain",
    "warning",
    "The grading machine lacks the compiler or interpreter that the program needs.",
    "Staff: install it, and grade again.",
)
NO_SANDBOX = Code(
    "no-sandbox",
    "warning",
    "Neither bubblewrap nor Landlock works on this machine, so no program was run.",
    "Staff: grade on Linux, or pass --no-sandbox if you trust the code.",
)
SANDBOX_FAULT = Code(
    "sandbox-fault",
    "warning",
    "The sandbox or a toolchain failed for a reason that is not the student's.",
    "Staff: mend what the message names, and grade again.",
)


def no_sandbox() -> Verdict:
    return review(NO_SANDBOX("There is no sandbox here, so the program was not run."))


def sandbox_fault(error: SandboxError) -> Verdict:
    return review(SANDBOX_FAULT(f"The program could not be run: {error}"))


def unequipped(entry: Entry, missing: list[str]) -> Verdict:
    installs = [
        language.install
        for language in entry.languages
        if language.install and set(language.tools) & set(missing)
    ]
    message = f"This needs {', '.join(missing)}, which is not installed."
    return review(NO_TOOLCHAIN(message, file=entry.file, details=tuple(installs)))


def unbuilt(outcome: Outcome, entry: Entry, assignment: Assignment) -> Verdict:
    if library := missing_library(outcome):
        return review(library)
    if outcome.exceeded and (cause := trouble(outcome, assignment.program.limits)):
        return failed(cause)
    if outcome.made_no_program:
        return no_contract(assignment.published, f"{entry.file} builds no program named bp.")
    output = outcome.stderr or outcome.stdout
    message = f"`{outcome.command}` failed."
    # As gcc, g++ and javac put it.
    place = re.search(
        r"^([\w./-]{1,200}):(\d{1,9}):(?:\d+:)? (?:fatal )?error", output, re.MULTILINE
    )
    if not place or place[1].startswith("/"):
        return failed(COMPILE_ERROR(message, file=entry.file, details=excerpt(output, head=True)))
    file = entry.file[: entry.file.rfind("/") + 1] + place[1].removeprefix("./")
    details = excerpt(output[place.start() :], head=True)
    return failed(COMPILE_ERROR(message, file=file, line=int(place[2]), details=details))
