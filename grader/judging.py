"""Takes one turn-in through every check that needs no program to be run."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.assignment import Course
from grader.checks import task, turnin
from grader.checks.faults import our_fault
from grader.checks.own_files import OWN_FILE
from grader.checks.verdict import Verdict, blocked, failed, passed, review
from grader.diagnosis.bands import Retraining
from grader.diagnosis.behaviour import Behaviour, is_our_tc
from grader.diagnosis.weight_files import networks_of, read_weight_files
from grader.results import Curve, NetworkResult, Truth
from grader.submission import Submission
from grader.turnin import TurnIn
from reference.network import Network, Patterns

if TYPE_CHECKING:
    from grader.programs import ProgramResult

_FINGERPRINT_LENGTH = 12


class Judged(Struct):
    """What is known of a student before scoring.

    `networks` holds every readable weight file, for the search for copies. `no_program` is the
    verdict on a program that there is no reason to run.
    """

    submission: Submission
    verdicts: dict[str, Verdict]
    digest: str = ""
    results: list[NetworkResult] = []
    networks: dict[str, Network] = {}
    curves: dict[str, tuple[Curve, ...]] = {}
    no_program: Verdict | None = None

    @property
    def fingerprint(self) -> str:
        return self.digest[:_FINGERPRINT_LENGTH]

    def add_program(self, program: "ProgramResult", course: Course) -> None:
        self.verdicts |= {f"program.{name}": verdict for name, verdict in program.verdicts.items()}
        if program.trace and (name := course.assignment.program.trace_task):
            curve, note = program.trace
            self.curves[name] = (*self.curves.get(name, ()), curve)
            self.verdicts[f"{name}.trace"] = passed(*self.verdicts[f"{name}.trace"].findings, note)


def judge(
    submission: Submission,
    course: Course,
    check_ids: Iterable[str],
    retrainings: Mapping[str, Retraining],
) -> Judged:
    if submission.state == "present":
        try:
            return _judge_files(submission, course, retrainings)
        except Exception as error:  # One student's files must not cost the others their marks.
            verdict = review(our_fault(error))
    else:
        verdict = failed() if submission.state == "absent" else review()
    first, *rest = check_ids
    return Judged(submission, {first: verdict} | dict.fromkeys(rest, blocked(first, verdict)))


def _judge_files(
    submission: Submission, course: Course, retrainings: Mapping[str, Retraining]
) -> Judged:
    handed_in = TurnIn(submission)
    if sheet := course.assignment.sheet:
        from grader.checks.sheet import sheet_verdicts

        return Judged(submission, sheet_verdicts(handed_in, sheet.file), handed_in.fingerprint)
    contents = turnin.Contents(handed_in, course.assignment)
    verdicts = {f"turnin.{name}": check(contents) for name, check in turnin.CHECKS.items()}
    judged = Judged(submission, verdicts, handed_in.fingerprint)
    if not contents.sources:
        judged.no_program = failed(turnin.NO_SOURCE("There is no program to run."))
    elif own := contents.own_sources:
        judged.no_program = review(OWN_FILE("The program was not run.", file=own[0]))

    files = read_weight_files(handed_in, course)
    for file in files:
        name = file.task.name
        evidence = task.TaskEvidence(file, files, handed_in, course, retrainings[name])
        for check_name, check in task.CHECKS.items():
            verdicts[f"{name}.{check_name}"] = check(evidence)
        if evidence.log:
            judged.curves[name] = evidence.curves()
        if file.behaviour:
            judged.results.append(_result(name, file.behaviour, course, retrainings[name]))
    judged.networks = networks_of(files)
    return judged


def truth_of(patterns: Patterns, task_patterns: Patterns) -> Truth:
    side = round(patterns.inputs.shape[1] ** 0.5) if is_our_tc(task_patterns) else None
    return Truth(patterns.inputs.tolist(), patterns.teacher.tolist(), side)


def _result(name: str, seen: Behaviour, course: Course, retraining: Retraining) -> NetworkResult:
    own = course.patterns[name]
    return NetworkResult(
        name,
        (*seen.network.sizes,),
        seen.network.values.tolist(),
        seen.reading.name,
        seen.rmse,
        seen.outputs.tolist(),
        seen.wrong,
        retraining.reached_at(seen.rmse),
        None if seen.patterns is own else truth_of(seen.patterns, own),
    )
