"""The files that a run writes, and what it takes over from the last run into the same folder."""

from io import StringIO
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.assignment import Course
from grader.checks.verdict import NOTHING
from grader.errors import GraderError
from grader.grading import Options
from grader.plugins import load
from grader.reports.atomic import write_atomically
from grader.reports.folder import check_folder, write_folder
from grader.reports.gradebook import fill, read_gradebook
from grader.reports.text import printable
from grader.results import Results
from grader.rubric import rubric_of, without_program

_UPLOAD = "upload.csv"


class _LastStudent(msgspec.Struct):
    decided_for: dict[str, str] = {}


class _LastRun(msgspec.Struct):
    """The part of results.json that a regrade needs."""

    decisions_file: str | None = None
    submissions: list[_LastStudent] = []


class Delivery:
    """Made before grading, so that a wrong call is refused before the long work."""

    def __init__(
        self,
        course: Course,
        options: Options,
        out: Path | None,
        targets: dict[Path, str],
        gradebook: Path | None,
        column: str | None,
        scale: bool,
    ) -> None:
        self._out, self._targets, self._gradebook = out, targets, None
        inputs = (course.path, options.roster, options.decisions, gradebook)
        for target in targets:
            if any(each and each.resolve() == target.resolve() for each in inputs):
                raise GraderError(f"--write would overwrite {target}, which this run reads.")
        if out:
            check_folder(out, [_UPLOAD] * bool(gradebook))
            options = _continuing(options, out)
        if gradebook:
            rubric = rubric_of(course) if options.run else without_program(rubric_of(course))
            names = filter(None, (course.assignment.name, course.assignment.title))
            most = sum(rubric.values(), NOTHING)
            self._gradebook = read_gradebook(gradebook, column, names, most, scale)
        self.options = options

    def write(self, results: Results) -> list[str]:
        """Returns lines that say what was written, and who was left out of the gradebook."""
        for target, name in self._targets.items():
            stream = StringIO()
            load("grader.reports.formats", name).write(results, stream)
            write_atomically(target, stream.getvalue().encode(errors="backslashreplace"))
        if not self._out:
            return []
        around = {self._out.resolve(), *self._out.resolve().parents}
        for submission in results.submissions:
            if submission.folder and Path(submission.folder).resolve() in around:
                raise GraderError(f"--out {self._out} is inside a turn-in. Give another folder.")
        lines = [f"Wrote {self._out / 'index.html'}, with the grades and a page for each student."]
        if not self._gradebook:
            write_folder(results, self._out)
        else:
            filled = fill(self._gradebook, results)
            write_folder(results, self._out, {_UPLOAD: filled.data}, filled.left_out)
            lines += [f"Wrote {self._out / _UPLOAD}.", *filled.notes]
            lines += [
                f"Left out: {f'{id} {name}'.strip()}: {why}" for id, name, why in filled.left_out
            ]
        return [printable(line) for line in lines]


def _continuing(options: Options, out: Path) -> Options:
    """A regrade keeps the last run's decisions, even if `--decisions` is forgotten."""
    last = _LastRun()
    if (out / "results.json").exists():  # check_folder has seen that it is as we wrote it
        last = msgspec.json.decode((out / "results.json").read_bytes(), type=_LastRun)
    decisions = options.decisions
    if not decisions and (out / "decisions.toml").exists():
        decisions = out / "decisions.toml"
    elif not decisions and last.decisions_file:
        decisions = Path(last.decisions_file)
        if not decisions.exists():
            raise GraderError(
                f"The results in {out} used the decisions in {decisions}, which is gone."
                " Give --decisions its new place, or an empty file to drop them."
            )
    decided_for = {key: files for s in last.submissions for key, files in s.decided_for.items()}
    return replace(options, decisions=decisions, decided_for=decided_for)
