"""A scratch copy of one turn-in, in which its program is built and run."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import PurePath, PurePosixPath

from msgspec.structs import replace

from grader.sandbox.environment import furnish
from grader.sandbox.isolation import Isolation
from grader.sandbox.languages import Entry
from grader.sandbox.limits import MB, Limits
from grader.sandbox.outcome import Outcome, SandboxError
from grader.sandbox.scratch import Scratch, read, remove, write
from grader.sandbox.sources import Sources
from grader.sandbox.supervisor import as_typed, supervise
from grader.sandbox.toolchain import locate, needed_tools

__all__ = ["Outcome", "SandboxError", "Workspace"]

_STAGED_AT = 1_600_000_000  # one time for every file, so that make finds none out of date
# Such as `a/b` beside a file `a`. The student's own build cannot have needed it.
_IMPOSSIBLE_NAME = (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)
# Words with which a working tool succeeds. Any other tool is given --version.
_TRIALS = {
    "java": ["-version"],
    "javac": ["-version"],
    "octave-cli": ["--norc", "--no-history", "--eval", "mean(1);"],
    sys.executable: ["-c", "import numpy"],
}

# The toolchains that this process has seen at work, so that a failure is the student's.
_proven: set[tuple[object, ...]] = set()


class Workspace:
    """Use it in a `with` block, from one thread. Every method may raise SandboxError."""

    def __init__(
        self, isolation: Isolation, entry: Entry, files: Mapping[str, bytes], limits: Limits
    ) -> None:
        self._isolation = isolation
        self._entry = entry
        self._limits = limits
        self._sources = Sources(entry, files)
        self._tools = {name: path for name in needed_tools(entry) if (path := locate(name))}
        first = self._sources.expand(entry.language.run)[0]
        self._product = first.removeprefix("./") if first.startswith("./") else None

    def __enter__(self) -> "Workspace":
        with _as_our_fault(), ExitStack() as stack:
            self._scratch = Scratch(until=stack)
            self._environment = furnish(self._scratch, self._tools, self._limits)
            self._stage()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def build(self) -> Outcome:
        """The first of the language's builds that yields a program, or else the first failure."""
        limits = replace(self._limits, seconds=self._limits.build_seconds)
        failures: dict[tuple[str, ...], Outcome] = {}
        with _as_our_fault():
            for command in self._entry.language.build:
                words = tuple(self._sources.expand(command))
                if words in failures:
                    continue
                outcome = self._execute("build", words, limits)
                if outcome.status == 0 and self._has_product():
                    return outcome
                failures[words] = outcome
                if outcome.exceeded:
                    break
        if not failures:
            return Outcome(command="")
        first = next(iter(failures.values()))
        message = f"{first.stderr}The build finished, but left no program named {self._product}.\n"
        # An error says more than a build that quietly made something else.
        errors = (o for o in failures.values() if o.status and "No rule to make" not in o.stderr)
        nothing = replace(first, status=1, stderr=message, made_no_program=True)
        return first if first.status else next(errors, nothing)

    def run(
        self, arguments: Sequence[str], inputs: Mapping[str, bytes], collect: str | None
    ) -> Outcome:
        """Run the program with `inputs` beside it, and read back the file named `collect`."""
        words = self._sources.expand(self._entry.language.run, arguments)
        with _as_our_fault():
            if self._reclaim_folder():
                for name in filter(None, (*inputs, collect)):
                    remove(self._folder / name)
                for name, data in inputs.items():
                    write(self._folder / name, data)
            outcome = self._execute("run", words, self._limits)
            if collect is None or not self._reclaim_folder():
                return outcome
        most = self._limits.output_mb * MB
        saved = read(self._folder / collect, most + 1)
        if saved and len(saved) > most:
            exceeded = outcome.exceeded or "output"
            return replace(outcome, status=outcome.status or 1, exceeded=exceeded)
        return replace(outcome, saved=saved)

    def _stage(self) -> None:
        if not _stays_inside(self._sources.entry):
            raise SandboxError(f"{self._entry.file!r} is not a name inside the turn-in")
        self._folder = self._scratch.work / self._sources.entry.parent
        for name in sorted(filter(_stays_inside, self._sources.files)):
            path = self._scratch.work / name
            # A program that came with the turn-in is made again, if there is a rule for it.
            staged_at = _STAGED_AT - 60 * (name.name == self._product)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write(path, self._sources.files[name])
                os.utime(path, (staged_at, staged_at))
            except OSError as error:
                if error.errno not in _IMPOSSIBLE_NAME:
                    raise

    def _reclaim_folder(self) -> bool:
        """Unlock the program's folder. False if it is gone, or a link has taken its place."""
        folder = self._scratch.root
        for part in self._folder.relative_to(folder).parts:
            folder /= part
            if folder.is_symlink() or not folder.is_dir():
                return False
            folder.chmod(0o755)
        return True

    def _has_product(self) -> bool:
        if self._product is None:
            return True
        if not self._reclaim_folder():
            return False
        path = self._folder / self._product
        if path.is_symlink():  # following it is left to the sandbox
            return True
        if path.is_file():
            path.chmod(0o755)
        return path.is_file() or shutil.which(path.name, path=path.parent) is not None

    def _execute(self, step: str, words: Sequence[str], limits: Limits) -> Outcome:
        if not self._reclaim_folder():
            return Outcome(as_typed(words), status=1, stderr="The program removed its own folder.")
        tools = tuple(self._tools.values())
        jail = self._isolation.jail(self._scratch, limits, tools)
        outcome = supervise(jail, words, self._folder, self._environment)
        toolchain = (step, self._isolation, self._entry.languages, tools)
        if outcome.status and not outcome.exceeded and toolchain not in _proven:
            self._prove_tools()
        if not outcome.exceeded:
            _proven.add(toolchain)
        return outcome

    def _prove_tools(self) -> None:
        """Raise SandboxError if a tool fails even without the student's code."""
        names = list(self._tools)
        if any("{python}" in language.run for language in self._entry.languages):
            names.append(sys.executable)
        with ExitStack() as stack:
            scratch = Scratch(until=stack)
            environment = furnish(scratch, self._tools, Limits())
            for name in names:
                words = [name, *_TRIALS.get(name, ["--version"])]
                jail = self._isolation.jail(scratch, Limits(), tuple(self._tools.values()))
                trial = supervise(jail, words, scratch.work, environment)
                # A tool may have no --version; from 126 up, it did not even start.
                if trial.status >= (1 if name in _TRIALS else 126):
                    raise SandboxError(
                        f"`{trial.command}` fails in the sandbox: {trial.stderr.strip()}"
                    )


def _stays_inside(name: PurePosixPath) -> bool:
    native = PurePath(name)
    return not (native.anchor or ".." in native.parts or "\0" in str(name))


@contextmanager
def _as_our_fault() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SandboxError(f"the scratch folder could not be used: {error}") from error
