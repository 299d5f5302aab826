"""Puts final marks into a gradebook, and accounts for everyone who gets none."""

import csv
from decimal import ROUND_HALF_UP, Decimal
from io import StringIO
from typing import NamedTuple

from grader.reports.gradebook.book import Gradebook, number
from grader.reports.gradebook.matching import Index, Unmatched
from grader.reports.text import plural
from grader.results import Results, SubmissionResult, figure

_CENT = Decimal("0.01")


class LeftOut(NamedTuple):
    id: str
    name: str
    reason: str


class Filled(NamedTuple):
    """`data` is the CSV to upload. `notes` say where the marks went, and what was done to them."""

    data: bytes
    left_out: list[LeftOut]
    notes: list[str]


class _Claim(NamedTuple):
    """Someone who earns a turn-in's mark: its student, or a teammate."""

    id: str
    name: str
    submission: SubmissionResult


def fill(gradebook: Gradebook, results: Results) -> Filled:
    """A student who is left out has no row at all, since an empty cell can erase a score."""
    claims, left_out = _claims(gradebook, results)
    unmatched = {each.id for each in left_out}
    rows, rounded, replaced = [], [], []
    for entry, claimants in zip(gradebook.entries, claims, strict=True):
        if not claimants:
            if entry.ids[0] not in unmatched:
                reason = entry.closed or "in the gradebook, but no turn-in has their id"
                left_out.append(LeftOut(entry.ids[0], entry.name, reason))
            continue
        if obstacle := entry.closed or _obstacle(gradebook, claimants):
            left_out += [LeftOut(c.id, c.name or entry.name, obstacle) for c in claimants]
            continue
        claim = claimants[0]
        exact = _converted(gradebook, claim.submission)
        mark = exact.quantize(_CENT, ROUND_HALF_UP)
        cells = entry.cells.copy()
        # Both systems read a decimal point in any language. Moodle reads a comma only in some.
        before, cells[gradebook.column] = cells[gradebook.column].strip(), figure(mark)
        rows.append(cells)
        if mark != exact:
            rounded.append(claim.id)
        if before not in ("", "-") and number(before) != mark:
            replaced.append(f"{claim.id} ({before} becomes {figure(mark)})")

    notes = [f"{plural(len(rows), 'mark')} for the {gradebook.system} column {gradebook.title}."]
    if gradebook.maximum is None:
        notes.append("The export has no Points Possible. Check the maximum before you upload.")
    elif rows and any(s.max_score != gradebook.maximum for s in results.submissions):
        notes.append(f"Marks are scaled to a maximum of {figure(gradebook.maximum)}.")
    if rounded:
        notes.append(f"Rounded to two decimals: {', '.join(rounded)}.")
    if replaced:
        notes.append(f"The upload changes marks already entered: {', '.join(replaced)}.")
    stream = StringIO()
    csv.writer(stream).writerows(gradebook.heading + rows)
    return Filled(stream.getvalue().encode(), left_out, notes)


def _claims(gradebook: Gradebook, results: Results) -> tuple[list[list[_Claim]], list[LeftOut]]:
    """For each entry, the turn-ins that fit it; and the people who fit no one entry."""
    index = Index(gradebook)
    by_row: list[dict[str, _Claim]] = [{} for _ in gradebook.entries]
    unmatched = []
    for submission in results.submissions:
        people = [((submission.id, *submission.aliases), submission.name)]
        people += [((teammate,), "") for teammate in submission.teammates]
        for ids, name in people:
            try:
                claim = _Claim(ids[0], name, submission)
                by_row[index.row(ids, name)].setdefault(submission.id, claim)
            except Unmatched as why:
                unmatched.append(LeftOut(ids[0], name, str(why)))
    # Someone with no turn-in of their own may still be on a team.
    claims = [
        [claim for claim in row.values() if not claim.submission.absent] or [*row.values()][:1]
        for row in by_row
    ]
    return claims, unmatched


def _obstacle(gradebook: Gradebook, claims: list[_Claim]) -> str | None:
    if len(claims) > 1:
        return f"more than one turn-in fits the row: {', '.join(c.submission.id for c in claims)}"
    submission = claims[0].submission
    if submission.absent:
        return "handed in nothing"
    if submission.pending:
        return f"awaits review, with {figure(submission.pending)} pending"
    if not submission.final:
        return ", ".join(["awaits review", *(finding.code for finding in submission.findings)])
    if misfit := gradebook.misfit(submission.max_score):
        return misfit
    mark = _converted(gradebook, submission)
    if gradebook.system == "Moodle" and not 0 <= mark <= (gradebook.maximum or 0):
        return f"Moodle would skip {figure(round(mark, 2))}, which is outside its range of grades"
    return None


def _converted(gradebook: Gradebook, submission: SubmissionResult) -> Decimal:
    if gradebook.maximum is None or gradebook.maximum == submission.max_score:
        return submission.score
    return submission.score * gradebook.maximum / submission.max_score
