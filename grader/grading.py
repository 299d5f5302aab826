"""Grades a path: intake, then the checks, then scoring."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.assignment import Course, load_assignment
from grader.cache import cache_folder
from grader.diagnosis.bands import Retraining
from grader.diagnosis.similarity import Networks, find_similar
from grader.diagnosis.weight_files import networks_of, read_weight_files
from grader.errors import GraderError
from grader.intake.discover import Expected, Intake, discover
from grader.judging import Judged, judge, truth_of
from grader.results import Results, TaskResult
from grader.rubric import Rubric, rubric_of, without_program
from grader.sandbox.languages import BUILT_IN
from grader.scoring import score
from grader.turnin import TurnIn

if TYPE_CHECKING:
    from grader.decisions import Decision

# Wraps a piece of long work: its items, what it is, and how many there are.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]


class Options(Struct, frozen=True, kw_only=True):
    """The settings of `grade`. `outputs` are where results go: never a student's, nor readable by
    one. `decided_for` gathers that field from an earlier run's submissions."""

    mode: Literal["one", "class"] | None = None
    seed: int = 0
    run: bool = True
    sandbox: bool = True
    jobs: int | None = None
    roster: Path | None = None
    zone: str | None = None
    decisions: Path | None = None
    earlier: Sequence[Path] = ()
    outputs: Sequence[Path] = ()
    decided_for: Mapping[str, str] = {}
    progress: Progress | None = None

    def track(self, items: Iterable[Any], what: str, total: int) -> Iterable[Any]:
        return self.progress(items, what, total) if self.progress else items


def grade(
    path: str | Path, assignment: str | Path = "hw5", *, published: bool = False, **options: Any
) -> Results:
    """Grade one turn-in or a class. The other keywords are the fields of `Options`."""
    return grade_course(
        Path(path), load_assignment(assignment, published=published), Options(**options)
    )


def grade_course(path: Path, course: Course, options: Options) -> Results:
    assignment, whole_rubric = course.assignment, rubric_of(course)
    has_program = "program.runs" in whole_rubric
    rubric = whole_rubric if options.run else without_program(whole_rubric)
    staff_files = [course.path, *options.outputs, *options.earlier]
    staff_files += filter(None, (options.roster, options.decisions))

    found = discover(
        path, expected_by(course), options.mode, options.roster, staff_files, options.zone
    )
    with found as intake, np.errstate(all="ignore"):
        if assignment.late and intake.lacks_zone:
            raise GraderError(
                "The times of hand-in name no time zone, so lateness cannot be judged."
                " Give it with --zone, as in --zone America/Los_Angeles."
            )
        decisions = _decisions(options, whole_rubric, intake)
        tasks = options.track(assignment.tasks, "Training the reference", len(assignment.tasks))
        retrainings = {task.name: Retraining(course, task) for task in tasks}
        submissions = options.track(intake.submissions, "Checking files", len(intake.submissions))
        students = [judge(submission, course, rubric, retrainings) for submission in submissions]
        sandbox = None
        if has_program and options.run:
            hidden = [path, course.path.parent, cache_folder(), *staff_files]
            sandbox = _judge_programs(students, course, retrainings, decisions, options, hidden)
        earlier = _earlier_networks(course, options)
        similar = find_similar({s.submission.id: s.networks for s in students}, earlier)

    results = []
    for student in students:
        own = decisions.get(student.submission.id, [])
        result = score(
            student.submission, student.verdicts, rubric, assignment.late, own, student.fingerprint
        )
        results.append(replace(result, networks=tuple(student.results), curves=student.curves))
    return Results(
        assignment=assignment.name,
        title=assignment.title,
        mode=intake.mode,
        source=intake.description,
        published=assignment.published,
        seed=options.seed,
        sandbox=sandbox,
        decisions_file=os.path.abspath(options.decisions) if options.decisions else None,
        notes=(*intake.notes, *_notes(course, options, has_program, sandbox, students)),
        submissions=tuple(results),
        similar=tuple(similar),
        unclaimed=intake.unclaimed,
        not_covered=assignment.not_covered,
        tasks=tuple(
            TaskResult(name, truth_of(patterns, patterns), retrainings[name].band())
            for name, patterns in course.patterns.items()
        ),
    )


def expected_by(course: Course) -> Expected:
    assignment = course.assignment
    languages = (*assignment.program.languages, *BUILT_IN)
    names = [task.file for task in assignment.tasks]
    names += (entry for language in languages for entry in language.entries)
    if assignment.sheet:
        names = [assignment.sheet.file]
    return Expected(assignment.folder or assignment.name, frozenset(map(str.lower, names)))


def _decisions(options: Options, rubric: Rubric, intake: Intake) -> dict[str, list[Decision]]:
    if not options.decisions:
        return {}
    from grader.decisions import read_decisions

    return read_decisions(options.decisions, rubric, intake.submissions, options.decided_for)


def _judge_programs(
    students: list[Judged],
    course: Course,
    retrainings: Mapping[str, Retraining],
    decisions: Mapping[str, list[Decision]],
    options: Options,
    hidden: list[Path],
) -> str | None:
    """Adds the programs' verdicts to the students'. Returns the name of the sandbox in force."""
    from grader.programs import Job, Programs, waiting
    from grader.sandbox.isolation import UNCONFINED, choose

    isolation = choose(hidden) if options.sandbox else UNCONFINED
    by_id, jobs = {student.submission.id: student for student in students}, []
    for id, student in by_id.items():
        language = next(filter(None, (d.language() for d in decisions.get(id, ()))), None)
        if student.no_program and not language:
            student.add_program(waiting(student.no_program), course)
        elif "program.runs" not in student.verdicts:
            jobs.append(Job(student.submission, student.digest, language))
    programs = Programs(course, retrainings, options.seed, isolation)
    # The spare worker fills the time in which the others wait for the kernel to set up a sandbox.
    results = programs.judge_all(jobs, options.jobs or _cores() + 1)
    for job, result in options.track(results, "Running programs", len(jobs)):
        by_id[job.submission.id].add_program(result, course)
    return isolation.name if isolation else None


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _earlier_networks(course: Course, options: Options) -> dict[str, Networks]:
    networks: dict[str, Networks] = {}
    for path in options.earlier:
        with discover(path, expected_by(course)) as intake:
            for submission in intake.submissions:
                files = read_weight_files(TurnIn(submission), course)
                networks[f"{path.absolute().name}/{submission.id}"] = networks_of(files)
    return networks


def _notes(
    course: Course, options: Options, has_program: bool, sandbox: str | None, students: list[Judged]
) -> list[str]:
    notes = []
    if course.assignment.published and course.assignment.tasks:
        notes.append("Published: the assignment's own patterns and command line are required.")
    if has_program and not options.run:
        notes.append("--no-run: the program's checks are left out of the rubric.")
    elif has_program and sandbox == "none":
        notes.append("--no-sandbox: programs ran with no sandbox.")
    elif has_program:
        notes.append(f"Sandbox: {sandbox or 'none works here, so no program was run'}.")
    present = [s.submission for s in students if s.submission.state != "absent"]
    if course.assignment.late and any(not s.handed_in and not s.marked_late for s in present):
        notes.append("A turn-in with no time of hand-in, and no late mark, counts as on time.")
    return notes
