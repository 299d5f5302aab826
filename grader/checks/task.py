"""The checks of each task's weight file."""

import re
from functools import cached_property
from itertools import islice

from grader.assignment import Course
from grader.checks.format_codes import finding_of
from grader.checks.own_files import OWN_FILE, is_own_file
from grader.checks.verdict import (
    ALL,
    HALF,
    NOTHING,
    Group,
    Verdict,
    blocked,
    failed,
    passed,
    review,
)
from grader.diagnosis.bands import Retraining, curve
from grader.diagnosis.behaviour import Behaviour, behave, is_our_tc, tc_variants
from grader.diagnosis.digits import is_rounded
from grader.diagnosis.epochs import epoch_lines, finite_trace
from grader.diagnosis.readings import AS_WRITTEN, EXTRA_CREDIT
from grader.diagnosis.similarity import looks_typed
from grader.diagnosis.weight_files import WeightFile
from grader.findings import Code, Finding
from grader.results import Curve
from grader.turnin import TurnIn
from reference.network import Array, Network
from reference.stream import decode
from reference.tc import tc_patterns

_TOO_SHORT_TO_TELL = 6
# On a truth table this long, no network passes under another reading by luck.
_ROWS_BEYOND_LUCK = 16
_WRONG_ROWS_SHOWN = 64
_NAMES_TRIED = 5


class TaskEvidence:
    """One task's file, among the rest of the turn-in."""

    def __init__(
        self,
        file: WeightFile,
        files: list[WeightFile],
        turnin: TurnIn,
        course: Course,
        retraining: Retraining,
    ) -> None:
        self.file = file
        self.files = files
        self.turnin = turnin
        self.course = course
        self.retraining = retraining
        self.log = turnin.find(f"{file.task.name}.log")

    def blocked(self) -> Verdict:
        """The verdict of a check that needs a network which fits the task."""
        check = dimensions if self.file.network else format
        return blocked(f"{self.file.task.name}.{check.__name__}", check(self))

    @cached_property
    def logged(self) -> tuple[list[int], list[float]]:
        return finite_trace(epoch_lines(decode(self.turnin.contents.get(self.log or "", b""))))

    def curves(self) -> tuple[Curve, ...]:
        return (curve(self.log, *self.logged),) if self.log and self.logged[0] else ()


CHECKS: Group[TaskEvidence] = Group()

MISSING = Code(
    "missing-file",
    "error",
    "A weight file that the handout asks for is not in the turn-in.",
    "Train the network, save its weights under this name, and hand the file in.",
)
MISNAMED = Code(
    "misnamed-file",
    "warning",
    "A weight file is missing, and another file with the task's name in its own holds a network.",
    "Give the file the name that the handout asks for. Staff: rename it, or record the points.",
)
NOT_A_FILE = Code(
    "not-a-file",
    "error",
    "The name belongs to a folder, a device, or a link that leaves the turn-in. It is not opened.",
    "Hand in the file itself.",
)
BIASES_MISSING = Code(
    "biases-missing",
    "error",
    "The file has just enough numbers for the two matrices, and none for the biases.",
    "Every hidden and output unit has a bias. Save them right after the three sizes.",
)


@CHECKS.check
def format(evidence: TaskEvidence) -> Verdict:
    file, name = evidence.file, evidence.file.name
    if name is None:
        if other := _misnamed(evidence):
            return review(MISNAMED(f"There is no {file.task.file}. Is this it?", file=other))
        return failed(MISSING(f"There is no {file.task.file}.", file=file.task.file))
    if name in evidence.turnin.unusable:
        return failed(NOT_A_FILE(f"It is {evidence.turnin.unusable[name]}.", file=name))
    problems = (file.problem, *(file.stream.flaws if file.stream else ()))
    findings = [finding_of(problem, name) for problem in problems if problem]
    if file.lacks_biases:
        findings.append(
            BIASES_MISSING("Unless it was cut short, it holds W1 and W2 alone.", file=name)
        )
    if file.behaviour and (layout := file.behaviour.reading.layout):
        message = f"It works only in another layout, as the other files do. {layout.meaning}"
        findings.append(layout(message, file=name))
    return failed(*findings) if findings else passed()


def _misnamed(evidence: TaskEvidence) -> str | None:
    """A file such as xor_weights.txt, if it holds a network that fits the task."""
    file, taken = evidence.file, {other.name for other in evidence.files}
    word = re.compile(rf"(?i)(?<![a-z]){re.escape(file.task.name)}(?![a-z])")
    named = (name for name in evidence.turnin.contents if word.search(name) and name not in taken)
    for name in islice(named, _NAMES_TRIED):
        candidate = WeightFile(evidence.course, file.task, name)
        candidate.read(evidence.turnin.contents[name])
        if candidate.behaviour:
            return name
    return None


WRONG_SIZES = Code(
    "wrong-sizes",
    "error",
    "The network's inputs or outputs do not fit the task's patterns.",
    "The header is input_size hidden_size output_size, in that order.",
)
WRONG_HIDDEN = Code(
    "wrong-hidden-size",
    "error",
    "The network does not have the number of hidden units that the handout asks for. This also"
    " costs half of the points for behaviour.",
    "Train again with the hidden size that the handout gives for this task.",
)
OTHER_TC = Code(
    "other-tc-patterns",
    "warning",
    "The handout does not define the TC patterns, and this network does not learn ours. It may"
    " have learned the student's own. With --published, this fails.",
    "Staff: run it on the student's patterns, and record the points in the decisions file.",
)
REDUCED_INPUTS = Code(
    "reduced-inputs",
    "warning",
    "The network has fewer inputs than the patterns, as it would after PCA, which is extra credit."
    " A weight file does not record the projection.",
    "Staff: run it with the student's PCA, and record the points in the decisions file.",
)


@CHECKS.check
def dimensions(evidence: TaskEvidence) -> Verdict:
    file = evidence.file
    if not file.network:
        return evidence.blocked()
    sizes, hidden = file.network.sizes, file.task.hidden
    if file.behaviour:
        if hidden in (None, sizes.hidden):
            return passed()
        message = f"It has {sizes.hidden} hidden units, and the handout asks for {hidden}."
        return failed(WRONG_HIDDEN(message, file=file.name))

    wanted = file.patterns.sizes(sizes.hidden)
    message = f"It is a {sizes} network, and the patterns need {wanted}."
    other_task = _other_task(evidence, file.network)
    may_be_reduced = (
        file.task.allow_pca
        and sizes.inputs < wanted.inputs
        and sizes.outputs == wanted.outputs
        and not other_task
        and not _learned_another_grid(file, file.network)
    )
    if may_be_reduced:
        return review(REDUCED_INPUTS(f"{message} Is that PCA, or another grid?", file=file.name))
    if file.is_undefined:
        return review(OTHER_TC(message, file=file.name), *other_task)
    return failed(WRONG_SIZES(message, file=file.name), *other_task)


def _learned_another_grid(file: WeightFile, network: Network) -> bool:
    grids = tc_variants(network.sizes, tc_patterns())
    return any(behave(network, AS_WRITTEN, file.task, patterns).learned for patterns in grids)


LOW_PRECISION = Code(
    "low-precision",
    "error",
    "Weights are saved with fewer digits than C's %g keeps, so the network changes when it is"
    " loaded again.",
    "Print each weight with %g, or with more digits.",
)
TYPED = Code(
    "typed-weights",
    "warning",
    "Every weight is a round number, as when a person types them. Training does not end on such"
    " values, though heavy rounding can. This costs no points in itself.",
    "Hand in the weights that your program learned.",
)


@CHECKS.check
def precision(evidence: TaskEvidence) -> Verdict:
    file = evidence.file
    if not file.network or not file.stream:
        return evidence.blocked()
    words, notes = file.stream.words, []
    sample = " ".join(word[:20] for word in words[:4])
    if looks_typed(file.network):
        notes.append(TYPED(f"The weights look typed, not trained: {sample} ...", file=file.name))
    message = f"No number has both 6 significant digits and 5 decimals: {sample} ..."
    if len(words) < _TOO_SHORT_TO_TELL:
        words = [word for other in evidence.files if other.stream for word in other.stream.words]
        message = f"Like the other files, it is saved with too few digits: {sample}"
    if is_rounded(words):
        return failed(LOW_PRECISION(message, file=file.name), *notes)
    return passed(*notes)


NOT_LEARNED = Code(
    "not-learned",
    "error",
    "The network has not learned the task: that takes every row on the right side of 0.5, and an"
    " RMSE of 0.25 or less, unless the assignment says otherwise.",
    "Train for longer. If the error stays flat, that is a local minimum: start from new weights.",
)
UNDERTRAINED = Code(
    "undertrained",
    "error",
    "The network is on its way to the task, and earns half of the points for behaviour.",
    "Train for more epochs before you save.",
)
WRONG_TASK = Code(
    "wrong-task",
    "error",
    "The file holds a network for another of the tasks.",
    "Check which pattern file was trained, and under which name it was saved.",
)
HALF_MARKS = Code(
    "works-with-allowance",
    "note",
    "The network works only in another layout or at another hidden size. Each of those halves the"
    " points for behaviour.",
    "",
)
LONE_EXTRA_CREDIT = Code(
    "possible-extra-credit",
    "warning",
    "This file works only with the funny tanh or normalised inputs, and too few of the other files"
    " do for that to be taken as proven.",
    "Staff: see whether the README says so, and record the points in the decisions file.",
)


@CHECKS.check
def behaviour(evidence: TaskEvidence) -> Verdict:
    file, seen = evidence.file, evidence.file.behaviour
    if not seen or not file.network or not file.name:
        return evidence.blocked()
    if is_own_file(evidence.turnin, file.name):
        return review(OWN_FILE("This is one of the grader's sample files.", file=file.name))
    reading = seen.reading
    extras = (code for code in reading.codes if code is not reading.layout)
    findings = [code(code.meaning, file=file.name) for code in extras]
    credit = (NOTHING, HALF, ALL)[seen.level]

    if not seen.learned:
        shortfall = _shortfall(file, seen)
        if lone := _lone_extra_credit(file, seen):
            return review(lone)
        if file.is_undefined:
            message = f"On our TC patterns, {shortfall.message}"
            return review(OTHER_TC(message, file=file.name, details=shortfall.details), *findings)
        findings += (shortfall, *_other_task(evidence, seen.network))
        if findings[-1].code == WRONG_TASK.name:
            credit = NOTHING

    for allowance, applies in (
        ("in another layout", reading.layout or file.lacks_biases),
        ("at another hidden size", file.task.hidden not in (None, seen.network.sizes.hidden)),
    ):
        if applies and credit:
            credit *= HALF
            findings.append(HALF_MARKS(f"It works {allowance}, for half marks.", file=file.name))
    return passed(*findings) if credit == ALL else failed(*findings, credit=credit)


def _shortfall(file: WeightFile, seen: Behaviour) -> Finding:
    rows = [
        f"{_row(seen.patterns.inputs[index], grid=is_our_tc(file.patterns))}"
        f" -> {_row(seen.outputs[index])}, teacher {_row(seen.patterns.teacher[index])}"
        for index in seen.wrong[:_WRONG_ROWS_SHOWN]
    ]
    if len(seen.wrong) > len(rows):
        rows.append(f"and {len(seen.wrong) - len(rows)} more")
    message = (
        f"{len(seen.patterns) - len(seen.wrong)} of {len(seen.patterns)} rows are right, and the"
        f" RMSE is {seen.rmse:.3g}. Full marks need every row, and {file.task.learned_rmse:g}"
        " or less."
    )
    code = UNDERTRAINED if seen.level else NOT_LEARNED
    return code(message, file=file.name, details=tuple(rows))


def _row(values: Array, *, grid: bool = False) -> str:
    if grid:
        lines = values.reshape(round(len(values) ** 0.5), -1).tolist()
        return "/".join("".join(".#"[int(cell)] for cell in line) for line in lines)
    return " ".join(f"{value:.3g}" for value in values.tolist())


def _lone_extra_credit(file: WeightFile, seen: Behaviour) -> Finding | None:
    if len(seen.patterns) >= _ROWS_BEYOND_LUCK:
        for reading in EXTRA_CREDIT:
            if file.learned(reading):
                message = f"It fails as written, and passes with: {reading.name}."
                return LONE_EXTRA_CREDIT(message, file=file.name)
    return None


def _other_task(evidence: TaskEvidence, network: Network) -> list[Finding]:
    """Names the task that this network has learned in place of its own, if there is one."""
    seen = evidence.file.behaviour
    reading = seen.reading._replace(layout=None) if seen else AS_WRITTEN
    return [
        WRONG_TASK(f"It has learned {other.task.name.upper()}.", file=evidence.file.name)
        for other in evidence.files
        if other is not evidence.file
        and other.patterns.fit(network.sizes)
        and behave(network, reading, other.task, other.patterns).learned
    ][:1]


PLACE = Code(
    "place-on-band",
    "note",
    "Where the network's RMSE stands on the traces of the reference, retrained from the"
    " assignment's seeds. It is unscored, since students choose their own settings.",
    "",
)
TRACE = Code(
    "trace-on-band",
    "note",
    "How a trace of the student's, from a .log file or from running their program, lies against"
    " the middle 80% of the reference's runs. It is unscored.",
    "",
)
LOG_MISMATCH = Code(
    "log-mismatch",
    "warning",
    "The task's .log file has no epoch lines, or ends far from the RMSE of the saved weights. It"
    " is unscored.",
    "Keep the log and the weights of the same run.",
)


@CHECKS.check
def trace(evidence: TaskEvidence) -> Verdict:
    seen, retraining = evidence.file.behaviour, evidence.retraining
    if not seen:
        return evidence.blocked()
    if epoch := retraining.reached_at(seen.rmse):
        place = f"the median reference run gets there at epoch {epoch:,}"
    else:
        place = "below where the median run ends"
    findings = [PLACE(f"RMSE {seen.rmse:.2g}: {place}")]
    if log := evidence.log:
        epochs, rmse = evidence.logged
        if not epochs:
            return passed(*findings, LOG_MISMATCH("It holds no epoch lines.", file=log))
        findings.append(TRACE(f"{log} {retraining.compare(epochs, rmse)}", file=log))
        # The log's error is gathered while the weights still move, so the two differ a little.
        if abs(rmse[-1] - seen.rmse) > 0.001 + 0.3 * max(rmse[-1], seen.rmse):
            message = f"It ends at RMSE {rmse[-1]:.3g}, but the weights give {seen.rmse:.3g}."
            findings.append(LOG_MISMATCH(message, file=log))
    return passed(*findings)
