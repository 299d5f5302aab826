"""The finding for a fault of the grader's own."""

from grader.findings import Code, Finding

GRADER_FAULT = Code(
    "grader-fault",
    "warning",
    "The grader could not finish with this turn-in. The student loses nothing by it.",
    "Staff: grade this turn-in by hand, and report the message to the grader's maintainers.",
)


def our_fault(error: Exception) -> Finding:
    cause = error.strerror if isinstance(error, OSError) and error.strerror else error
    return GRADER_FAULT(f"The grader failed here: {type(error).__name__}: {cause}"[:500])
