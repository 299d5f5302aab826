"""The folder that `grade init` writes for a programming assignment."""

import math

import numpy as np

from grader.assignment import Course, Flags
from grader.handout.files import Files, inside, render
from grader.handout.kit import assignment_files, kit, languages, pattern_files
from reference.network import Patterns
from reference.tc import tc_patterns

STARTERS = {"python": "bp.py", "c": "bp.c", "c++": "bp.cpp", "java": "Bp.java", "matlab": "bp.m"}
KIT_FOLDER = ".grader"  # as a dot-folder, it is no part of the turn-in


def course_folder(course: Course, language: str, install: str | None) -> Files:
    assignment = course.assignment
    values = {
        "assignment": assignment,
        "program": assignment.program,
        "flags": assignment.program.flags,
        "usage": _usage(assignment.program.flags),
        "kit": KIT_FOLDER,
    }
    grids = {name: side for name, each in course.patterns.items() if (side := _tc_side(each))}
    addendum = render(
        "addendum.md", **values, patterns=course.patterns, tc=grids, languages=languages(assignment)
    )
    starter = {
        STARTERS[language]: render(STARTERS[language], **values),
        ".github/workflows/grade.yml": render("github.yml", **values),
        ".gitlab-ci.yml": render("gitlab.yml", **values),
        ".gitignore": render("gitignore"),
        **pattern_files(course),
        **inside(KIT_FOLDER, kit(course, install)),
    }
    return assignment_files(course) | {"addendum.md": addendum} | inside("starter", starter)


def _usage(flags: Flags) -> str:
    return (
        f"bp {flags.patterns} PATTERNS {flags.hidden} HIDDEN [{flags.epochs} EPOCHS] "
        f"[{flags.eta} ETA] [{flags.alpha} ALPHA] [{flags.load} START.wts] [{flags.save} END.wts]"
    )


def _tc_side(patterns: Patterns) -> int | None:
    """The side of the grid, if these are our TC patterns."""
    count, inputs = patterns.inputs.shape
    side = math.isqrt(inputs)
    if side < 3 or count != 8 * (side - 2) ** 2:
        return None
    ours = tc_patterns(side)
    same = np.array_equal(ours.inputs, patterns.inputs)
    return side if same and np.array_equal(ours.teacher, patterns.teacher) else None
