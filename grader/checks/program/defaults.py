"""The program uses the assignment's rates unless it is given others."""

from grader.checks.program._evidence import report, trouble_in, unproven
from grader.checks.verdict import Verdict, failed, passed, review
from grader.diagnosis.examination import Diagnosis, Examination
from grader.diagnosis.rates import fit_rates
from grader.diagnosis.replay import Replay
from grader.findings import Code

WRONG_DEFAULTS = Code(
    "wrong-defaults",
    "error",
    "Given no learning rate or momentum, the program does not use the assignment's: 0.1 and 0.9 in"
    " the handout.",
    "Make both options optional, with the handout's values as their defaults.",
)
OPTION_IGNORED = Code(
    "option-ignored",
    "error",
    "The program keeps its default learning rate or momentum when it is given another.",
    "Pass the value from the command line on to the training code.",
)


def check(exam: Examination) -> Verdict:
    found, program = exam.diagnosis, exam.assignment.program
    if not found:
        return passed() if exam.contrasts.keeps_defaults() else unproven(exam)
    rule = found.hypothesis
    options = ((program.flags.eta, rule.eta), (program.flags.alpha, rule.alpha))
    if ignored := [f"{flag} (it used {value:g})" for flag, value in options if value is not None]:
        finding = report(OPTION_IGNORED, f"It ignores {' and '.join(ignored)}.", found.seen)
        # The handout itself names the momentum's flag, but not the learning rate's.
        return failed(finding) if exam.assignment.published or rule.alpha else review(finding)

    probe = exam.probe._replace(eta=None, alpha=None, epochs=2 if found.weights else 4)
    replay = Replay(exam.run(probe), (program.eta, program.alpha))
    seen = replay.seen
    if found.weights and not rule.failing("shuffles"):
        is_right = replay.nearest(rule)[0] <= 1 or (found.trace and _follows(replay, found))
    else:
        is_right = _follows(replay, found)
    if is_right:
        return passed()
    if not seen.trace and not seen.saved and (cause := trouble_in(exam, seen)):
        return failed(report(WRONG_DEFAULTS, "It does not run without the options.", seen), cause)

    used = fit_rates(rule, exam.run(probe._replace(epochs=1))) if found.weights else None
    wanted = f"eta {program.eta:g} and alpha {program.alpha:g}"
    if used and used not in ((program.eta, program.alpha), (program.eta, None)):
        alpha = "" if used[1] is None else f" and alpha {used[1]:g}"
        message = f"By default it uses eta {used[0]:g}{alpha}, not {wanted}."
        return failed(report(WRONG_DEFAULTS, message, seen))
    if used and rule.is_wild:  # One epoch was right, and rounding took over in the second.
        return passed()
    if rule.failing("algorithm") and rule.is_wild:
        return unproven(exam)
    return failed(report(WRONG_DEFAULTS, f"By default it does not train as {wanted} do.", seen))


def _follows(replay: Replay, found: Diagnosis) -> bool:
    if not replay.seen.trace:
        return False
    match = replay.follow(found.hypothesis)
    return match.capped or (match.weights if found.weights else match.trace)
