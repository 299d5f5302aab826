"""Fills in the teacher's own Canvas export or Moodle worksheet."""

from grader.reports.gradebook.book import Gradebook
from grader.reports.gradebook.filling import Filled, LeftOut, fill
from grader.reports.gradebook.reading import read_gradebook

__all__ = ["Filled", "Gradebook", "LeftOut", "fill", "read_gradebook"]
