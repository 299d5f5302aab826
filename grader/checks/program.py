"""The checks of a student's program. Each owns one cause, and fails for no other."""

from collections.abc import Iterator

import numpy as np

from grader.checks.format_codes import FORMAT_CODES
from grader.checks.outcomes import excerpt, missing_library, trouble
from grader.checks.task import LOW_PRECISION
from grader.checks.verdict import Group, Verdict, blocked, failed, passed, review
from grader.diagnosis.digits import is_rounded
from grader.diagnosis.examination import CORRECT, GENTLE_ETA, Diagnosis, Examination
from grader.diagnosis.probe import Observation, Probe
from grader.diagnosis.rates import fit_rates
from grader.diagnosis.readings import LAYOUTS, Reading
from grader.diagnosis.replay import Hypothesis, Replay
from grader.findings import Code, Finding
from reference.network import Network, Patterns

CHECKS: Group[Examination] = Group()


def judge(exam: Examination) -> dict[str, Verdict]:
    """Every check's verdict. A program that does not run blocks the rest."""
    first = runs(exam)
    if first.status != "pass" and not exam.diagnosis:
        return all_waiting(first)
    return {name: check(exam) for name, check in CHECKS.items()}


def all_waiting(first: Verdict) -> dict[str, Verdict]:
    return {name: first if name == "runs" else blocked("program.runs", first) for name in CHECKS}


def _report(code: Code, message: str, seen: Observation, *details: str) -> Finding:
    return code(message, details=details, reproduction=seen.reproduction())


def _trouble(exam: Examination, seen: Observation) -> Finding | None:
    return trouble(seen.outcome, exam.assignment.program.limits, reproduction=seen.reproduction())


def _unproven(exam: Examination) -> Verdict:
    """The verdict of a check that needs to know how the program learns."""
    if _ignores_start(exam):
        return blocked("program.weights", failed())
    return blocked("program.algorithm", failed())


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


@CHECKS.check
def runs(exam: Examination) -> Verdict:
    seen = exam.over_limit or exam.main.seen
    if not exam.diagnosis and (library := missing_library(seen.outcome)):
        return review(library)
    cause = _trouble(exam, seen)
    notes = [LEFT_CHILD("A process outlived the program.")] * seen.outcome.left_children
    published = exam.assignment.published
    if not exam.diagnosis and not exam.returned():
        message = "It neither gave loaded weights back, nor trained from them in a known way."
        if not cause and _ignores_start(exam):
            if published:
                return passed(*notes)
            cause = _start_ignored(exam)
        printed = excerpt(seen.outcome.stdout + seen.outcome.stderr)
        cause = cause or _report(NO_CONTRACT, f"`{seen.outcome.command}`", seen, *printed)
        return no_contract(published, message, cause, *notes)
    if not cause:
        return passed(*notes)
    outcome = seen.outcome
    if exam.diagnosis and 0 < outcome.status < 126 and not outcome.stderr.strip():
        return passed(EXIT_STATUS(f"It ended with status {outcome.status}."), *notes)
    return failed(cause, *notes)


UNKNOWN = Code(
    "wrong-arithmetic",
    "error",
    "No order of the patterns makes the handout's algorithm give what the program printed and"
    " saved, and no known mistake does either.",
    "Work through one pattern by hand, or compare with `bp` on the same files, part by part.",
)


@CHECKS.check
def algorithm(exam: Examination) -> Verdict:
    found = exam.diagnosis
    if not found:
        return _unproven(exam) if _ignores_start(exam) else failed(_unexplained(exam))
    reading = found.hypothesis.reading
    notes = [code(code.meaning) for code in reading.codes if code is not reading.layout]
    for mistake in found.hypothesis.failing("algorithm"):
        right = found.hypothesis.without("algorithm")
        evidence = (_proof(found), *(_first_difference(exam.main, right) if found.trace else ()))
        return failed(_report(mistake.code, mistake.code.meaning, found.seen, *evidence), *notes)
    return passed(*notes)


def _proof(found: Diagnosis) -> str:
    parts = [f"{len(found.seen.trace)} printed epochs"] * found.trace
    parts += ["saved weights"] * found.weights
    return f"Your {' and '.join(parts)} match that exactly."


def _first_difference(replay: Replay, right: Hypothesis) -> list[str]:
    if not replay.seen.trace_is_fine and len(replay.seen.trace) > 2:
        return []
    miss = replay.follow(right).divergence if replay.seen.trace else None
    if not miss:
        return []
    return [
        f"epoch {miss.epoch}: you printed {replay.seen.words[miss.epoch - 1][:20]}, which no order"
        f" of the patterns gives. Correct values run from {miss.low:g} to {miss.high:g}, and the"
        f" nearest is {miss.nearest:g}."
    ]


def _unexplained(exam: Examination) -> Finding:
    seen = exam.main.seen
    details = _first_difference(exam.main, CORRECT)
    if not seen.trace:
        details.append("It printed no epoch lines.")
    elif not details:
        details.append(f"It printed: {', '.join(word[:20] for word in seen.words)}.")
    if seen.saved and (saved := exam.short.seen.saved):
        miss, nearest = exam.short.nearest(CORRECT)
        gap = Network(saved.sizes, np.abs(saved.values - nearest.values))
        parts = {
            "W1": gap.w1,
            "W2": gap.w2,
            "the hidden biases": gap.hidden_bias,
            "the output biases": gap.output_bias,
        }
        wrong = [f"{name} by {part.max():.2g}" for name, part in parts.items() if part.max() > 5e-5]
        off = f"are off: {', '.join(wrong)}" if miss > 1 and wrong else "are still right"
        details.append(f"After 2 epochs, against the nearest correct run, the weights {off}.")
    else:
        details.append("It saved no weights that could be compared.")
    message = "The arithmetic is not the handout's, and it matches no mistake that we know."
    return _report(UNKNOWN, message, seen, *details)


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
SHORT_TRACE = Code(
    "short-trace",
    "warning",
    "The program printed fewer epochs than it was asked for. It is judged on those.",
    "Run and print exactly the number of epochs that was asked for.",
)


@CHECKS.check
def rmse(exam: Examination) -> Verdict:
    found, seen = exam.diagnosis, exam.main.seen
    if not found:
        return _unproven(exam)
    if not seen.trace:
        printed = excerpt(seen.outcome.stdout)
        return failed(_report(NO_EPOCH_LINES, "There is no line for epoch 1.", seen, *printed))
    difference = []
    if not found.trace or found.hypothesis.failing("rmse"):
        difference = _first_difference(Replay(found.seen), found.hypothesis.without("rmse"))
    if not found.trace:
        message = "The saved weights are explained, but the printed error is not theirs."
        return failed(_report(WRONG_RMSE, message, found.seen, *difference))
    findings = [
        _report(mistake.code, mistake.code.meaning, found.seen, *difference)
        for mistake in found.hypothesis.failing("rmse")
    ]
    if len(seen.trace) < seen.probe.epochs:
        findings.append(SHORT_TRACE(f"It printed {len(seen.trace)} of {seen.probe.epochs} epochs."))
    is_wrong = any(finding.severity == "error" for finding in findings)
    return failed(*findings) if is_wrong else passed(*findings)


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


@CHECKS.check
def defaults(exam: Examination) -> Verdict:
    found, program = exam.diagnosis, exam.assignment.program
    if not found:
        return _unproven(exam)
    rule = found.hypothesis
    options = ((program.flags.eta, rule.eta), (program.flags.alpha, rule.alpha))
    if ignored := [f"{flag} (it used {value:g})" for flag, value in options if value is not None]:
        finding = _report(OPTION_IGNORED, f"It ignores {' and '.join(ignored)}.", found.seen)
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
    if not seen.trace and not seen.saved and (cause := _trouble(exam, seen)):
        return failed(_report(WRONG_DEFAULTS, "It does not run without the options.", seen), cause)

    used = fit_rates(rule, exam.run(probe._replace(epochs=1))) if found.weights else None
    wanted = f"eta {program.eta:g} and alpha {program.alpha:g}"
    if used and used not in ((program.eta, program.alpha), (program.eta, None)):
        alpha = "" if used[1] is None else f" and alpha {used[1]:g}"
        message = f"By default it uses eta {used[0]:g}{alpha}, not {wanted}."
        return failed(_report(WRONG_DEFAULTS, message, seen))
    if used and rule.is_wild:  # One epoch was right, and rounding took over in the second.
        return passed()
    if rule.failing("algorithm") and rule.is_wild:
        return _unproven(exam)
    return failed(_report(WRONG_DEFAULTS, f"By default it does not train as {wanted} do.", seen))


def _follows(replay: Replay, found: Diagnosis) -> bool:
    if not replay.seen.trace:
        return False
    match = replay.follow(found.hypothesis)
    return match.capped or (match.weights if found.weights else match.trace)


_SHUFFLE = "Draw a new random permutation of the patterns at the start of every epoch."
NEVER_SHUFFLES = Code(
    "never-shuffles", "error", "The patterns come in the file's order in every epoch.", _SHUFFLE
)
SHUFFLES_ONCE = Code(
    "shuffles-once",
    "error",
    "The patterns are shuffled, but into the same order in every epoch.",
    f"{_SHUFFLE} Seed the generator only once.",
)


@CHECKS.check
def shuffles(exam: Examination) -> Verdict:
    found = exam.diagnosis
    if not found:
        return _unproven(exam)
    rule = found.hypothesis
    for mistake in rule.failing("shuffles"):
        return failed(_report(mistake.code, mistake.code.meaning, found.seen, _proof(found)))
    replay = exam.main
    if len(replay.program(rule).orders(len(exam.probe.patterns))) == 1:
        return _unproven(exam)  # The mistake in its learning hides the order.
    if rule.is_wild and found.seen is not replay.seen:
        replay = Replay(exam.run(exam.probe._replace(eta=GENTLE_ETA)))
    order = replay.fixed_order(rule, by_weights=found.weights)
    if order is None:
        return passed()
    if order != sorted(order):
        code = SHUFFLES_ONCE
    else:
        # One shuffle in 24 leaves four patterns as they were, so look once more.
        again = Replay(exam.run(Probe.draw(exam.rng)._replace(eta=replay.seen.probe.eta)))
        order = again.fixed_order(rule, by_weights=found.weights) or order
        code = NEVER_SHUFFLES if order == sorted(order) else SHUFFLES_ONCE
    listed = ", ".join(str(index + 1) for index in order)
    return failed(_report(code, f"Every epoch used the order {listed}.", replay.seen))


START_IGNORED = Code(
    "start-weights-ignored",
    "error",
    "The program is given a weight file, and starts from other weights.",
    "Draw random weights only when no file is given, and do so before loading, not after.",
)
NOT_SAVED = Code(
    "weights-not-saved",
    "error",
    "The program did not write a weight file of the network's sizes where it was told to.",
    "Save the weights when the run ends, even after 0 epochs.",
)
SAVED_WRONG = Code(
    "wrong-weights-saved",
    "error",
    "The saved file does not hold the weights that the network ended with.",
    "Save after training: the sizes, the hidden and output biases, then W1 and W2 by rows.",
)
ACCEPTS_MISFIT = Code(
    "accepts-misfit",
    "error",
    "The program was given weights whose sizes do not fit the patterns, and did not refuse them.",
    "Compare the sizes in the weight file with the patterns', and exit with a non-zero status.",
)


def _ignores_start(exam: Examination) -> bool:
    seen, start = exam.round_trip, exam.probe.start
    if exam.diagnosis or not seen.saved or not start or seen.lines.keys() - {0}:
        return False
    # In any layout and at any rounding, loaded weights would leave their sizes in the file.
    gaps = np.abs(np.abs(seen.saved.values)[:, None] - np.abs(start.values)).min(axis=1)
    return bool(exam.main.seen.trace) and bool((gaps > 6e-4).mean() > 0.7)


def _start_ignored(exam: Examination) -> Finding:
    message = "After 0 epochs it saved other weights than it had been given."
    return _report(START_IGNORED, message, exam.round_trip)


@CHECKS.check
def weights(exam: Examination) -> Verdict:
    if _ignores_start(exam):
        return failed(_start_ignored(exam))
    faults = [*_saving_faults(exam), *_misfit_faults(exam)]
    return failed(*faults) if faults else passed()


def _saving_faults(exam: Examination) -> Iterator[Finding]:
    found, seen = exam.diagnosis, exam.round_trip
    is_proven = bool(found and found.weights)
    # Only the contract says what 0 epochs do. Without it, the trained weights are proof enough.
    excused = is_proven and not exam.assignment.published and not exam.returned()
    if excused:
        seen = exam.main.seen
    problems = (seen.problem, *(seen.stream.flaws if seen.stream else ()))
    for problem in filter(None, problems):
        message = f"In the file that it saved, {problem}"
        yield _report(FORMAT_CODES[problem.code], message, seen, *filter(None, [problem.excerpt]))
    if not seen.stream or not seen.saved:
        held = f"a header of {seen.stream.header}" if seen.stream else "no readable file"
        yield _report(NOT_SAVED, f"`{seen.outcome.command}` left {held}.", seen)
        return
    rounded = is_rounded(seen.stream.words)
    if rounded:
        yield _report(LOW_PRECISION, f"It saves {seen.stream.words[0][:20]} and the like.", seen)

    layout = found.hypothesis.reading.layout if found else None
    if not excused and not exam.returned():
        layout = layout or next((code for code in LAYOUTS if exam.returned(Reading(code))), None)
        if not layout and not rounded:
            yield _report(SAVED_WRONG, "After 0 epochs it does not give the weights back.", seen)
    elif found and not is_proven and not rounded and not layout:
        message = "Its trace shows how it learned, but it saved other weights."
        yield _report(SAVED_WRONG, message, exam.main.seen)
    if layout:
        yield _report(layout, f"It uses another file layout. {layout.meaning}", seen)


def _misfit_faults(exam: Examination) -> Iterator[Finding]:
    sizes = exam.probe.patterns.sizes(exam.probe.hidden)
    misfit = Network.random(sizes._replace(inputs=sizes.inputs + 2), exam.rng, -1, 1)
    seen = exam.run(exam.probe._replace(start=misfit, epochs=1))
    # Only the contract says how a refusal is signalled.
    if seen.trace or (exam.assignment.published and not seen.outcome.status):
        did = "trained" if seen.trace else f"ended with status {seen.outcome.status}"
        message = f"Given {misfit.sizes} weights for a {sizes} network, it {did}."
        yield _report(ACCEPTS_MISFIT, message, seen)


DOES_NOT_LEARN = Code(
    "does-not-learn",
    "error",
    "From its own start weights, the program does not learn to copy two bits, which every correct"
    " program does.",
    "Start from small random weights, each drawn separately, within about -1 to 1.",
)
SAME_START = Code(
    "same-start-weights",
    "error",
    "All the weights start at one value, so the hidden units get the same deltas and stay alike.",
    "Draw each start weight separately, at random.",
)
_LEARNED = 0.25


@CHECKS.check
def learns(exam: Examination) -> Verdict:
    # XOR would be unfair: one correct run in eight is stuck in a local minimum.
    bits = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    seen = exam.run(Probe(Patterns(2 * bits - 1, bits), 6, 600, 0.1, 0.5, None))
    found = exam.diagnosis
    rule = found.hypothesis if found else CORRECT
    program, patterns = rule.program(0, 0), rule.reading.training_set(seen.probe.patterns)
    network = seen.saved and rule.reading.network(seen.saved)
    if found and not found.weights and seen.trace:
        error, limit = seen.trace[-1], program.rmse(np.array(_LEARNED * patterns.spread), patterns)
    elif network:
        output = program.forward(network, patterns.inputs)[1]
        error = float(program.error(patterns.teacher, output).sum()) / patterns.spread
        limit = np.array(_LEARNED)
    elif cause := _trouble(exam, seen):
        return failed(cause)
    else:
        error, limit = np.nan, np.array(_LEARNED)
    if error <= limit:
        return passed()
    if network and np.ptp(network.w1, axis=0).max() < 1e-4 and found:
        return failed(_report(SAME_START, "All its hidden units ended with equal weights.", seen))
    if not found or rule.failing("algorithm"):
        return _unproven(exam)
    message = f"After 600 epochs its error is {error:.3g}. A pass needs {limit:.3g} or less."
    return failed(_report(DOES_NOT_LEARN, message, seen))
