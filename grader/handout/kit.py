"""What another machine needs to grade: the assignment, its patterns, the grader, an installer."""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import tomlkit

from grader.assignment import Assignment, Course
from grader.errors import GraderError
from grader.handout.files import Files, render
from grader.rubric import rubric_of
from grader.sandbox.languages import BUILT_IN, Language
from reference.stream import decode

_APT = re.compile(r"(?:sudo )?apt(?:-get)? install(?: -y)?((?: [a-z0-9][a-z0-9+.-]+)+)")
_WHEEL_NAME = re.compile(r"backprop_grader-[^-]+-py3-none-any\.whl")
_BUILD_ONE = "In a clone of the grader, `pip wheel --no-deps -w dist .` builds one."


class _Toolchain(NamedTuple):
    """`command` is for when apt has no `packages`. `marks` match the files that need it."""

    language: Language
    packages: str
    command: str
    marks: list[str]


def assignment_files(course: Course) -> Files:
    """The assignment file with its comments, and its patterns beside it."""
    document = tomlkit.parse(decode(course.path.read_bytes()))
    document["published"] = course.assignment.published
    for table, task in zip(document.get("task", ()), course.assignment.tasks, strict=True):
        table["patterns"] = f"{task.name}.pat"
    return {f"{course.assignment.name}.toml": document.as_string().encode()} | pattern_files(course)


def pattern_files(course: Course) -> Files:
    return {
        f"{task.name}.pat": (course.path.parent / task.patterns).read_bytes()
        for task in course.assignment.tasks
    }


def kit(course: Course, install: str | None) -> Files:
    """With no URL in `install`, install.sh takes the wheel that lies beside it."""
    url = _url(install) if install and re.match(r"[\w+]+://|git@", install) else None
    wheel = _wheel(Path(install)) if install and not url else {}
    runs_programs = "program.runs" in rubric_of(course)  # also refuses a misspelt check now
    toolchains = [
        _toolchain(language)
        for language in languages(course.assignment)
        if runs_programs and language.tools and language.install
    ]
    script = render("install.sh", url=url, toolchains=toolchains)
    return assignment_files(course) | wheel | {"install.sh": script}


def languages(assignment: Assignment) -> tuple[Language, ...]:
    return (*assignment.program.languages, *BUILT_IN)


def _toolchain(language: Language) -> _Toolchain:
    apt = _APT.fullmatch(language.install)
    marks = [f"*{suffix}" for suffix in language.suffixes] or list(language.entries)
    command = language.install.removeprefix("sudo ")
    return _Toolchain(language, apt[1].strip() if apt else "", command, marks)


def _url(given: str) -> str:
    """As pip takes it."""
    if given.startswith("git@") or re.match(r"(git\+)?ssh:|[\w+]+://[^/]*@", given):
        raise GraderError(
            "--install: CI has no SSH key, and a login in the URL would be handed out with it. "
            "Give a public https:// URL, or a wheel."
        )
    is_wheel = given.partition("#")[0].endswith(".whl")
    return given if is_wheel or given.startswith("git+") else f"git+{given}"


def _wheel(path: Path) -> Files:
    if not path.is_file():
        raise GraderError(f"--install: {path} is neither a wheel file nor a URL. {_BUILD_ONE}")
    if not _WHEEL_NAME.fullmatch(path.name) or not zipfile.is_zipfile(path):
        raise GraderError(
            f"--install: {path} is not the grader's wheel under its own name, "
            f"backprop_grader-VERSION-py3-none-any.whl. {_BUILD_ONE}"
        )
    return {path.name: path.read_bytes()}
