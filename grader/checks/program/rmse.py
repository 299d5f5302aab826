"""The error that the program prints is the handout's."""

from grader.checks.outcomes import excerpt
from grader.checks.program._evidence import first_difference, report, unproven
from grader.checks.verdict import Verdict, failed, passed
from grader.diagnosis.examination import Examination
from grader.diagnosis.replay import Replay
from grader.findings import Code, Finding

WRONG_RMSE = Code(
    "rmse-wrong",
    "error",
    "The saved weights show how the program learns, and the error that it prints does not go with"
    " them by any formula that we know.",
    "Print the squared error from before each update over the targets' squared deviation.",
)
NO_EPOCH_LINES = Code(
    "no-epoch-lines",
    "error",
    "The program does not print the error after each epoch, from the first.",
    "After every epoch, print a line such as `epoch 1 : RMSE = 1.07067`.",
)
EPOCH_COUNT = Code(
    "epoch-count",
    "warning",
    "The program printed fewer epochs than it was asked for, or one more. It is judged on those.",
    "Run and print exactly the number of epochs that was asked for.",
)


def check(exam: Examination) -> Verdict:
    found, seen = exam.diagnosis, exam.main.seen
    if not found:
        if not (printing := exam.contrasts.printing):
            return unproven(exam)
        still = exam.contrasts.still
        return _verdict([report(m.code, m.code.meaning, still) for m in printing.mistakes])
    if not seen.trace:
        printed = excerpt(seen.outcome.stdout)
        return failed(report(NO_EPOCH_LINES, "There is no line for epoch 1.", seen, *printed))
    difference = []
    if not found.trace or found.hypothesis.failing("rmse"):
        difference = first_difference(Replay(found.seen), found.hypothesis.without("rmse"))
    if not found.trace:
        message = "The saved weights are explained, but the printed error is not theirs."
        return failed(report(WRONG_RMSE, message, found.seen, *difference))
    findings = [
        report(mistake.code, mistake.code.meaning, found.seen, *difference)
        for mistake in found.hypothesis.failing("rmse")
    ]
    if len(seen.trace) != exam.probe.epochs:
        message = f"Asked for {exam.probe.epochs} epochs, it printed {len(seen.trace)}."
        findings.append(EPOCH_COUNT(message))
    return _verdict(findings)


def _verdict(findings: list[Finding]) -> Verdict:
    is_wrong = any(finding.severity == "error" for finding in findings)
    return failed(*findings) if is_wrong else passed(*findings)
