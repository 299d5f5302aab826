"""Every finding that the grader can report."""

import pkgutil
from importlib import import_module

import grader.checks
import grader.intake
from grader.findings import Code


def all_codes() -> dict[str, Code]:
    """By name. A code is declared when the module that reports it is imported."""
    for package in (grader.checks, grader.intake):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    import_module("grader.scoring")
    return dict(sorted(Code.declared.items()))
