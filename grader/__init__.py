"""Grades backpropagation homework. docs/grading.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.errors import GraderError
    from grader.grading import grade
    from grader.results import Results

__all__ = ["GraderError", "Results", "grade"]

_HOMES = {"GraderError": "errors", "Results": "results", "grade": "grading"}


def __getattr__(name: str) -> object:
    # Lazy, so that the command can set NumPy up before anything imports it.
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
