"""Builds, runs and judges students' programs, in parallel, and remembers the verdicts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec.structs import replace

import reference
from grader import cache
from grader.assignment import Course
from grader.checks.building import no_sandbox, sandbox_fault, unbuilt, unequipped
from grader.checks.faults import our_fault
from grader.checks.program import all_waiting, judge
from grader.checks.program.runs import no_contract
from grader.checks.task import TRACE
from grader.checks.verdict import Verdict, review
from grader.diagnosis.bands import Retraining, curve
from grader.diagnosis.epochs import finite_trace
from grader.diagnosis.examination import Examination
from grader.diagnosis.probe import Probe
from grader.findings import Finding
from grader.results import Curve
from grader.sandbox.languages import BUILT_IN, Entry, Language, find_entries
from grader.sandbox.outcome import SandboxError
from grader.sandbox.toolchain import fingerprint, missing_tools
from grader.submission import Submission
from grader.turnin import TurnIn, digest
from reference.network import Network

if TYPE_CHECKING:
    from grader.sandbox.isolation import Isolation


class Job(msgspec.Struct, frozen=True):
    """A program to judge. `language` is the command that staff gave for it."""

    submission: Submission
    fingerprint: str
    language: Language | None = None


class ProgramResult(msgspec.Struct, frozen=True):
    """The verdicts by check, and the program's run on the task that is drawn against the band."""

    verdicts: dict[str, Verdict]
    trace: tuple[Curve, Finding] | None = None


def waiting(first: Verdict) -> ProgramResult:
    return ProgramResult(all_waiting(first))


class Programs:
    """Judges programs under one assignment, seed and sandbox."""

    def __init__(
        self,
        course: Course,
        retrainings: Mapping[str, Retraining],
        seed: int,
        isolation: Isolation | None,
    ) -> None:
        self._course = course
        self._retrainings = retrainings
        self._seed = seed
        self._isolation = isolation
        self._toolchains: dict[tuple[Language, ...], bytes] = {}

    def judge_all(self, jobs: Sequence[Job], workers: int) -> Iterator[tuple[Job, ProgramResult]]:
        """Yields results as they come, running only the programs whose recipe has changed."""
        decoder = msgspec.json.Decoder(ProgramResult)
        fresh: list[tuple[Job, cache.Entry]] = []
        for job in jobs:
            place = cache.Entry("program", self._recipe(job))
            if stored := place.read():
                yield job, decoder.decode(stored)
            else:
                fresh.append((job, place))
        if not fresh:
            return
        from grader.sandbox.pool import in_parallel

        with closing(in_parallel(self.judge, [job for job, _ in fresh], workers)) as results:
            for index, result in results:
                job, place = fresh[index]
                if isinstance(result, SandboxError):
                    result = waiting(sandbox_fault(result))
                if _is_lasting(result):
                    place.write(msgspec.json.encode(result))
                yield job, result

    @cached_property
    def _shared_recipe(self) -> bytes:
        packages = (Path(__file__).parent, Path(reference.__file__).parent)
        code = cache.source_digest(path for package in packages for path in package.rglob("*.py"))
        assignment = self._course.assignment
        settings = (assignment.published, assignment.program, assignment.tasks, assignment.seeds)
        sandbox = self._isolation and self._isolation.name
        patterns = (
            p.inputs.tobytes() + p.teacher.tobytes() for p in self._course.patterns.values()
        )
        return digest(
            (code, msgspec.json.encode((settings, self._seed, sandbox)), *patterns)
        ).encode()

    def _recipe(self, job: Job) -> Iterator[bytes]:
        yield self._shared_recipe
        yield msgspec.json.encode((job.fingerprint, job.language))
        yield from (self._toolchain(entry) for entry in self._entries(job))

    def _toolchain(self, entry: Entry) -> bytes:
        if entry.languages not in self._toolchains:
            self._toolchains[entry.languages] = fingerprint(entry).encode()
        return self._toolchains[entry.languages]

    def _entries(self, job: Job) -> list[Entry]:
        if job.language:
            return [Entry(job.language, "bp")]
        names = [name for name, file in job.submission.files.items() if not file.unusable]
        return find_entries(names, (*self._course.assignment.program.languages, *BUILT_IN))

    def judge(self, job: Job) -> ProgramResult:
        try:
            with np.errstate(all="ignore"):
                return self._build_and_judge(job)
        except SandboxError as error:
            return waiting(sandbox_fault(error))
        except Exception as error:  # One student's program must not cost the others their marks.
            return waiting(review(our_fault(error)))

    def _build_and_judge(self, job: Job) -> ProgramResult:
        from grader.sandbox.workspace import Workspace

        assignment, entries = self._course.assignment, self._entries(job)
        if not entries:
            languages = (*assignment.program.languages, *BUILT_IN)
            names = ", ".join(language.entries[0] for language in languages if language.entries)
            return waiting(no_contract(assignment.published, f"There is none of: {names}."))
        if not self._isolation:
            return waiting(no_sandbox())
        turnin, failures = TurnIn(job.submission), []
        for entry in entries[:3]:
            if missing := missing_tools(entry):
                failures.append(unequipped(entry, missing))
                continue
            with Workspace(self._isolation, entry, turnin.contents, assignment.program.limits) as w:
                built = w.build()
                if not built.status and not built.exceeded:
                    # Storing the answer to a probe changes the files, and so the probe.
                    seed = int(digest((str(self._seed).encode(), turnin.fingerprint.encode())), 16)
                    exam = Examination(w.run, assignment, np.random.default_rng(seed))
                    return self._examine(exam, None if job.language else entry.file)
                failures.append(unbuilt(built, entry, assignment))
        # A doubt about one way to build outweighs a failure of another.
        return waiting(min(failures, key=lambda verdict: verdict.status != "review"))

    def _examine(self, exam: Examination, source: str | None) -> ProgramResult:
        verdicts = {name: _about(source, verdict) for name, verdict in judge(exam).items()}
        program = exam.assignment.program
        task = next((t for t in exam.assignment.tasks if t.name == program.trace_task), None)
        if not task or verdicts["runs"].status != "pass":
            return ProgramResult(verdicts)
        retraining, patterns = self._retrainings[task.name], self._course.patterns[task.name]
        rng = np.random.default_rng(retraining.typical_seed)
        start = Network.random(patterns.sizes(retraining.hidden), rng, *task.retrain.start_range)
        settings = (task.retrain.epochs, program.eta, program.alpha)
        trace = finite_trace(exam.run(Probe(patterns, retraining.hidden, *settings, start)).lines)
        if not trace[0]:
            return ProgramResult(verdicts)
        note = TRACE(f"from a reference start, your program {retraining.compare(*trace)}")
        return ProgramResult(verdicts, (curve("your program", *trace), note))


def _about(source: str | None, verdict: Verdict) -> Verdict:
    """Ties a program's findings to its entry file, for a CI service to annotate."""
    return replace(verdict, findings=tuple(replace(f, file=source) for f in verdict.findings))


def _is_lasting(result: ProgramResult) -> bool:
    """False if the machine, and not the program, may have been the cause."""
    codes = {finding.code for verdict in result.verdicts.values() for finding in verdict.findings}
    return not codes & {"grader-fault", "sandbox-fault", "missing-library", "no-sandbox"}
