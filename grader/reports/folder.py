"""The folder that `--out` names.

A manifest holds a digest of each file that the grader wrote there. Only a file that still has its
digest is ever replaced or removed.
"""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from io import StringIO
from pathlib import Path, PurePosixPath
from typing import Annotated, TextIO

import msgspec
from msgspec import Meta, Struct

from grader.errors import GraderError
from grader.reports.atomic import write_atomically
from grader.reports.formats import csv, json
from grader.reports.gradebook import LeftOut
from grader.reports.pages.names import file_name, page_path
from grader.reports.text import plural
from grader.results import Results, SubmissionResult

MANIFEST = ".grade-manifest.json"
_ALWAYS = ("results.json", "grades.csv", "index.html")
_SHOWN = 5

# A path that cannot leave the folder: no part of it starts with a dot, or is a drive.
_Inside = Annotated[str, Meta(pattern=r"^[^./\\:][^/\\:]*(/[^./\\:][^/\\:]*)*$")]


class _Manifest(Struct, frozen=True):
    """While a run is being written, a file has both its old digest and its new one."""

    assignment: str
    students: list[str]
    files: dict[_Inside, list[str]]


def check_folder(out: Path, extra: Iterable[str] = ()) -> None:
    """Refuses, before any grading, a folder where the reports or `extra` would destroy a file."""
    _survey(out, _read_manifest(out), [*_ALWAYS, *extra])


def write_folder(
    results: Results,
    out: Path,
    extra: Mapping[str, bytes] = {},
    left_out: Sequence[LeftOut] | None = None,
) -> None:
    """Makes `out` hold this run and no earlier one. A refusal comes before any change.

    `left_out` is for the staff page, when a gradebook was filled.
    """
    earlier = _read_manifest(out)
    students = [submission.id for submission in results.submissions if not submission.absent]
    _protect_class(out, earlier, results, students)
    files = {**dict(_reports(results, left_out)), **extra}
    digests = {name: _digest(data) for name, data in files.items()}
    present = _survey(out, earlier, files)

    def record(*states: Mapping[str, str]) -> None:
        owned: dict[str, list[str]] = {}
        for state in states:
            for name, digest in state.items():
                owned.setdefault(name, []).append(digest)
        manifest = _Manifest(results.assignment, students, owned)
        write_atomically(out / MANIFEST, msgspec.json.encode(manifest))

    record(present, digests)
    for name in present.keys() - files.keys():
        _remove(out, name)
    for name, data in files.items():
        if present.get(name) != digests[name]:
            write_atomically(out / name, data)
    record(digests)


def _reports(results: Results, left_out: Sequence[LeftOut] | None) -> Iterator[tuple[str, bytes]]:
    from grader.reports.pages.staff import staff_page
    from grader.reports.pages.student import student_pages

    for identifier, count in Counter(s.id for s in results.submissions).items():
        if count > 1:
            raise GraderError(f"{count} turn-ins have the id {identifier}, and would share a page.")
    for submission, page in zip(results.submissions, student_pages(results), strict=True):
        yield page_path(submission.id), page.encode()
        yield from _reproductions(submission)
    yield "results.json", _rendered(json.write, results)
    yield "grades.csv", _rendered(csv.write, results)
    yield "index.html", staff_page(results, left_out).encode()


def _rendered(write: Callable[[Results, TextIO], None], results: Results) -> bytes:
    stream = StringIO()
    write(results, stream)
    return stream.getvalue().encode(errors="backslashreplace")


def _reproductions(submission: SubmissionResult) -> Iterator[tuple[str, bytes]]:
    seen: Counter[str] = Counter()
    for finding in submission.all_findings():
        if finding.reproduction:
            seen[finding.code] += 1
            case = finding.code + (f"-{seen[finding.code]}" if seen[finding.code] > 1 else "")
            folder = f"reproductions/{file_name(submission.id)}/{file_name(case)}"
            command = {"command.txt": f"{finding.reproduction.command}\n"}
            for name, text in (finding.reproduction.files | command).items():
                yield f"{folder}/{name}", text.encode(errors="backslashreplace")


def _protect_class(out: Path, earlier: _Manifest, results: Results, students: list[str]) -> None:
    """A regrade may lose a few students. A run that loses most of them is no regrade."""
    if len(earlier.students) < 2:
        return
    kept = len(set(earlier.students).intersection(students))
    if earlier.assignment != results.assignment:
        cause = f"this run is of {results.assignment}"
    elif results.mode == "one":
        cause = "this run is of one turn-in"
    elif 2 * kept < len(earlier.students):
        cause = f"this run has {kept} of them"
    else:
        return
    if any(os.path.lexists(out / name) for name in earlier.files):
        raise GraderError(
            f"{out} holds the {earlier.assignment} results of {len(earlier.students):,} students,"
            f" and {cause}. Writing it there would remove the class's results."
            " Grade the whole class again, or give --out another folder."
        )


def _read_manifest(out: Path) -> _Manifest:
    path = out / MANIFEST
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not os.path.isdir(nearest):
        raise GraderError(f"--out needs a folder, and {nearest} is not one.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise GraderError(f"Cannot write in {nearest}: permission denied.")
    if not os.path.lexists(path):
        return _Manifest("", [], {})
    if path.is_file() and not path.is_symlink():
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode(path.read_bytes(), type=_Manifest)
    raise GraderError(
        f"{path} is damaged, so the grader cannot tell which files there are its own."
        " Give --out another folder."
    )


def _survey(out: Path, earlier: _Manifest, wanted: Iterable[str]) -> dict[str, str]:
    """The digests of the grader's files that are there. Anything else in the way is refused."""
    names = sorted({*wanted, *earlier.files})
    folders = {str(folder) for name in names for folder in PurePosixPath(name).parents} - {"."}
    present, obstacles = {}, []
    for name in sorted(folders) + names:
        try:
            mode = os.lstat(os.path.join(out, name)).st_mode
            ours = name in earlier.files and stat.S_ISREG(mode)
            digest = _digest((out / name).read_bytes()) if ours else None
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise GraderError(f"Cannot read {out / name}: {error.strerror}.") from error
        if digest and digest in earlier.files[name]:
            present[name] = digest
        elif digest:
            obstacles.append(f"{name} has been edited since the grader wrote it")
        elif stat.S_ISLNK(mode):
            obstacles.append(f"{name} is a link")
        elif not (name in folders and stat.S_ISDIR(mode)):
            obstacles.append(f"{name} was not written by the grader")
    if obstacles:
        more = len(obstacles) - _SHOWN
        causes = obstacles[:_SHOWN] + [f"and {plural(more, 'more file')}"] * (more > 0)
        raise GraderError(
            f"Nothing was written to {out}: {'; '.join(causes)}."
            " Move or rename what is in the way, or give --out another folder."
        )
    return present


def _remove(out: Path, name: str) -> None:
    """Removes a file, and each folder that this leaves empty."""
    try:
        (out / name).unlink(missing_ok=True)
    except OSError as error:
        raise GraderError(f"Cannot remove {out / name}: {error.strerror}.") from error
    with suppress(OSError):
        for folder in PurePosixPath(name).parents[:-1]:
            (out / folder).rmdir()


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
