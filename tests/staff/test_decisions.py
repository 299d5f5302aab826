"""Staff decisions and late penalties."""

import shutil
from decimal import Decimal

import pytest

from grader import GraderError, grade
from grader.assignment import FIXTURES
from tests.command.running import run, run_json
from tests.turnins import checks_of, codes_of, good_files, write_turnin

DEADLINE = "[late]\ndeadline = 2026-12-07T23:59:59-08:00\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """ann has everything right, and 00123 has no xor.wts."""
    monkeypatch.chdir(tmp_path)
    write_turnin(tmp_path / "class" / "ann")
    write_turnin(tmp_path / "class" / "00123", good_files(1) | {"xor.wts": None})
    path = shutil.copytree(FIXTURES, tmp_path / "course") / "hw5.toml"
    path.write_text(path.read_text() + DEADLINE)
    return path


def decide(course, *entries, encoding="utf-8"):
    path = course.parent / "decisions.toml"
    path.write_bytes("".join(f"[[decision]]\n{entry}\n" for entry in entries).encode(encoding))
    return path


def graded(course, *entries, handed_in=None, **options):
    if handed_in:
        options["roster"] = course.parent / "roster.csv"
        options["roster"].write_text(
            f"id,email,handed in\nann,a@example.edu,{handed_in}\n00123,,\n"
        )
    results = grade("class", course, run=False, decisions=decide(course, *entries), **options)
    return {submission.id: submission for submission in results.submissions}


@pytest.mark.parametrize("key", ["xor.behaviour", '"xor.behaviour"'])
def test_points_extra_credit_and_a_comment(course, key):
    entry = f'student = "00123"\nreason = "shown in office hours"\npoints = {{ {key} = 6.1 }}'
    result = graded(course, entry + '\nextra_credit = 0.2\ncomment = "Nice plots."')["00123"]
    assert (result.score, result.comments) == (Decimal("56.3"), ("Nice plots.",))
    check = checks_of(result)["xor.behaviour"]
    assert (check.score, check.decided) == (Decimal("6.1"), "shown in office hours")


def test_a_decision_settles_pending_points(course):
    (course.parent.parent / "class/ann/tc.wts").write_text("8 1 1" + " 0.123456" * 11)
    assert not graded(course)["ann"].final
    entry = 'student = "ann"\nreason = "PCA"\nfull_marks = ["tc", "program"]'
    result = graded(course, entry)["ann"]
    assert (result.status, result.score, result.pending, result.final) == ("pass", 60, 0, True)
    assert codes_of(result) == set()
    assert graded(course, entry + "\npoints = { tc.behaviour = 2 }")["ann"].score == 55


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_is_read_as_windows_saves_it(course, encoding):
    path = decide(course, 'student = "ann"\r\ncomment = "Très bien"\r', encoding=encoding)
    assert grade("class", course, run=False, decisions=path).submissions[1].comments == (
        "Très bien",
    )


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (['student = "bob"'], "`bob`: there is no such student"),
        (['student = "ann"\nreason = "r"\nfull_marks = ["nor"]'], "`nor`"),
        (['student = "ann"\nreason = "r"\npoints = { xor = 10 }'], "full_marks"),
        (["student = 123"], "no such student"),
        (['student = "ann"\nreason = "r"\npoints = { xor.behavior = 1 }'], "`xor.behavior`"),
        (['student = "ann"\nreason = "r"\npoints = { xor.format = 2 }'], "from 0 to 1"),
        (['student = "ann"\nreason = "r"\npoints = { xor.format = nan }'], "from 0 to 1"),
        (['student = "ann"\npoints = { xor.format = 1 }'], "need a `reason`"),
        (['student = "ann"\nreason = "r"\npoints = { xor.format = 1 }'] * 2, "earlier decision"),
        (['student = "ann"\nreason = "r"\nextra_credit = -1'], "`extra_credit`"),
        (['student = "ann"\nextension = 2026-12-09T10:00:00'], "timezone"),
        (['student = "ann"\ncoment = "x"'], "`coment`.*decision number 1"),
        (['student = "ann"\ncommand = "python3 \'x"'], "command cannot be read"),
        (["student = ann"], "line 2"),
    ],
)
def test_a_wrong_decision_is_refused(course, entries, words):
    with pytest.raises(GraderError, match=words):
        graded(course, *entries)


@pytest.mark.parametrize(
    ("handed_in", "score"),
    [
        ("2026-12-07 23:30 -0800", 60),
        ("2026-12-08T07:59:59Z", 60),
        ("2026-12-08T08:00:00Z", 54),
        ("2026-12-09T00:00:00-08:00", 48),
        ("2027-03-01T00:00:00-08:00", 0),
    ],
)
def test_each_day_begun_costs_a_tenth(course, handed_in, score):
    assert graded(course, handed_in=handed_in)["ann"].score == score


def test_an_extension_lifts_the_penalty_and_the_override_stays(course):
    override = 'student = "a@example.edu"\nreason = "r"\npoints = { turnin.readme = 0 }'
    late = "2026-12-08T12:00:00-08:00"
    assert graded(course, override, handed_in=late)["ann"].score == Decimal("49.5")
    extension = 'student = "ann"\nextension = 2026-12-09T00:00:00-08:00'
    result = graded(course, override, extension, handed_in=late)["ann"]
    assert (result.score, result.adjustments) == (55, ())


def test_a_time_of_hand_in_without_a_zone_is_never_guessed(course):
    with pytest.raises(GraderError, match="--zone"):
        graded(course, handed_in="2026-12-07 23:30")
    zones = ("America/Los_Angeles", "Pacific/Honolulu")
    marks = [graded(course, handed_in="2026-12-07 23:30", zone=z)["ann"].score for z in zones]
    assert marks == [60, 54]


def test_a_deadline_without_a_zone_is_refused(course):
    course.write_text(course.read_text().replace("59-08:00\n", "59\n"))
    with pytest.raises(GraderError, match=r"timezone.*late\.deadline"):
        graded(course)


def test_late_at_an_unknown_time_is_not_final(course, tmp_path):
    files = {
        f"quillmarta_LATE_401_9{i}_{name}": text
        for i, (name, text) in enumerate(good_files().items())
    }
    write_turnin(tmp_path / "canvas", files)
    [result] = grade("canvas", course, run=False).submissions
    assert (result.final, codes_of(result)) == (False, {"late-time-unknown"})
    [result] = grade("canvas", run=False).submissions
    assert (result.score, result.final, codes_of(result)) == (60, True, {"marked-late"})
    decisions = decide(course, "student = 401\nhanded_in = 2026-12-08T01:00:00-08:00")
    options = ("canvas", "--no-run", "--decisions", decisions, "--deadline")
    assert run_json(*options, "2026-12-06T23:59:59-08:00")["submissions"][0]["score"] == 48
    assert run(*options, "2026-12-06T23:59:59").status == 2
    [result] = grade("canvas", course, run=False, decisions=decisions).submissions
    assert (result.final, result.score) == (True, 54)


def test_a_decision_for_other_files_is_pointed_out(course):
    entry = 'student = "ann"\nreason = "r"\nextra_credit = 1\nfiles = "{}"'
    entry = entry.format(graded(course)["ann"].fingerprint)
    assert codes_of(graded(course, entry)["ann"]) == set()
    write_turnin(course.parent.parent / "class/ann", {"README": "Rewritten."})
    result = graded(course, entry)["ann"]
    assert (result.score, codes_of(result)) == (61, {"stale-decision"})


def test_a_regrade_remembers_the_decisions_and_their_files(course, tmp_path):
    path = decide(course, 'student = "ann"\nreason = "tanh"\nextra_credit = 3')
    common = ("class", "--no-run", "--out", "out")
    run(*common, "--decisions", path)
    write_turnin(tmp_path / "class/ann", {"README": "Rewritten."})
    for _ in range(2):
        ann = run_json(*common)["submissions"][1]
        assert (ann["score"], ann["findings"][0]["code"]) == (63, "stale-decision")
    assert "tanh" in (tmp_path / "out/feedback/ann.html").read_text()
    path.unlink()
    assert "is gone" in run(*common).stderr
