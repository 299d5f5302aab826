"""The program builds, answers the contract, and ends well."""

from grader.checks.outcomes import excerpt, missing_library
from grader.checks.program._evidence import ignores_start, report, start_ignored, trouble_in
from grader.checks.verdict import Verdict, failed, passed, review
from grader.diagnosis.examination import Examination
from grader.findings import Code, Finding

NO_CONTRACT = Code(
    "no-contract",
    "error",
    "The program does not answer the command line that the grader uses:"
    " bp -p PATTERNS -H HIDDEN [-e EPOCHS] [-l ETA] [-m ALPHA] [-i START.wts] [-o END.wts],"
    " unless the assignment names other flags.",
    "Take the options that the assignment lists, and print `epoch 1 : RMSE = 1.07067` each epoch.",
)
UNPUBLISHED = Code(
    "contract-not-published",
    "warning",
    "The handout gives no command line, and the program does not answer ours. A student who was"
    " never shown ours loses nothing by it. With --published, this fails.",
    "Staff: run it as its README says, and record the points or its command in the decisions file.",
)
EXIT_STATUS = Code(
    "exit-status",
    "warning",
    "The program did its work, then ended with a status that signals an error.",
    "Return 0 from main.",
)
LEFT_CHILD = Code(
    "left-child-process",
    "warning",
    "The program ended while a process that it had started was still running. That was stopped.",
    "Wait for every process that you start.",
)


def no_contract(published: bool, message: str, *causes: Finding) -> Verdict:
    if published:
        return failed(*causes or (NO_CONTRACT(message),))
    return review(UNPUBLISHED(message), *causes)


def check(exam: Examination) -> Verdict:
    seen = exam.over_limit or exam.main.seen
    if library := missing_library(seen.outcome):
        # A plot at the end of a run fails only here, once all that we judge has been done.
        return passed(library) if exam.diagnosis else review(library)
    cause = trouble_in(exam, seen)
    notes = [LEFT_CHILD("A process outlived the program.")] * seen.outcome.left_children
    published = exam.assignment.published
    if not exam.diagnosis and not exam.returned():
        message = "It neither gave loaded weights back, nor trained from them in a known way."
        if not cause and ignores_start(exam):
            if published:
                return passed(*notes)
            cause = start_ignored(exam)
        printed = excerpt(seen.outcome.stdout + seen.outcome.stderr)
        cause = cause or report(NO_CONTRACT, f"`{seen.outcome.command}`", seen, *printed)
        return no_contract(published, message, cause, *notes)
    if not cause:
        return passed(*notes)
    outcome = seen.outcome
    if exam.diagnosis and 0 < outcome.status < 126 and not outcome.stderr.strip():
        return passed(EXIT_STATUS(f"It ended with status {outcome.status}."), *notes)
    return failed(cause, *notes)
