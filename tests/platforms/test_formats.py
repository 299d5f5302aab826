"""Each format, read back as its platform would read it."""

import csv
import importlib
import io
import json
import re
from decimal import Decimal
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from junitparser import Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt
from msgspec.structs import replace

from grader.errors import GraderError
from grader.findings import Finding, Reproduction
from grader.results import Adjustment, CheckResult, Results, Similar, SubmissionResult

FOR_A_CLASS = ("github", "junit", "markdown", "csv")
FOR_ONE = ("gradescope", "classroom50")


@pytest.fixture(autouse=True)
def no_job_summary(monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


def check(name, status, score, most, *findings, pending=0, **fields):
    amounts = Decimal(score), Decimal(pending), Decimal(most)
    return CheckResult(name, status, *amounts, findings, **fields)


def student(*checks, id="mquill", folder="hw5", adjustments=(), **fields):
    statuses = {each.status for each in checks}
    score = sum(each.score for each in checks) + sum(each.points for each in adjustments)
    return SubmissionResult(
        id=id,
        status=next((status for status in ("fail", "review") if status in statuses), "pass"),
        score=score,
        pending=sum(each.pending for each in checks),
        max_score=sum(each.max_score for each in checks),
        folder=folder,
        checks=checks,
        adjustments=adjustments,
        **{"final": "review" not in statuses, **fields},
    )


def render(name, *students, **fields):
    mode = "one" if len(students) == 1 else "class"
    stream = io.StringIO()
    results = Results(assignment="hw5", mode=mode, submissions=students, **fields)
    importlib.import_module(f"grader.reports.formats.{name}").write(results, stream)
    return stream.getvalue()


def commands(log):
    """(name, properties, message) of each line that GitHub's runner would obey."""
    found = []
    for line in re.split(r"[\r\n]", log):
        if match := re.fullmatch(r"::([\w-]+) ?(.*?)::(.*)", line.lstrip()):
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            found.append((match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
        elif "##[" in line:
            found.append(("legacy", {}, line))
    return found


SHORT = Finding("too-few-numbers", "error", "8 of 9, 100%", "Add one.", "a,b:c.wts", 4, 7)
NO_TOOL = Finding("no-toolchain", "warning", "octave is missing", "Install it.")
PASSED = check("turnin.readme", "pass", "10.0", 10)
MIXED = student(
    PASSED,
    check("xor.format", "fail", 0, 1, SHORT),
    check("xor.behaviour", "skip", 0, 7, blocked_by="xor.format"),
    check("or.behaviour", "fail", "3.50", 7),
    check("program.runs", "review", 0, 4, NO_TOOL, pending=4),
)
PERFECT = student(PASSED, id="tvance")


def test_github_annotates_the_file_and_line():
    [notice, warning, error] = commands(render("github", MIXED))
    assert "13.5/29, 4 pending" in notice[2]
    assert warning[:2] == ("warning", {"title": "no-toolchain in program.runs (0/4, 4 pending)"})
    title = "too-few-numbers in xor.format (0/1)"
    assert error[:2] == (
        "error",
        {"file": "hw5/a,b:c.wts", "line": "4", "col": "7", "title": title},
    )
    assert error[2].endswith("8 of 9, 100%\nhint: Add one.")


@pytest.mark.parametrize(("folder", "file"), [(".", SHORT.file), ("", SHORT.file), (None, None)])
def test_github_path_at_the_root_and_in_an_archive(folder, file):
    assert commands(render("github", replace(MIXED, folder=folder)))[-1][1].get("file") == file


def test_github_spends_its_ten_errors_on_the_dearest_and_logs_the_rest():
    checks = [check(f"c.{n}", "fail", 0, n, replace(SHORT, code=f"code-{n}")) for n in range(1, 14)]
    log = render("github", student(*checks))
    titles = [properties["title"] for name, properties, _ in commands(log) if name == "error"]
    assert [title.split()[0] for title in titles] == [f"code-{n}" for n in range(13, 3, -1)]
    assert all(f"code-{n} in" in log for n in (1, 2, 3))


def test_github_keeps_within_its_sizes(tmp_path, monkeypatch):
    summary = tmp_path / "summary.md"
    summary.write_bytes(b"earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    long = replace(SHORT, details=("\U0001f600" * 100,) * 3000)
    log = render("github", student(check("xor.format", "fail", 0, 1, long)))
    assert 4000 < len(commands(log)[-1][2].encode("utf-16-le")) // 2 <= 4096
    assert 2**20 - 1000 < summary.stat().st_size <= 2**20
    text = summary.read_text("utf-8")
    assert text.startswith("earlier\n## `mquill`: 0/1\n")
    assert "past GitHub's limit" in text.splitlines()[-1]


def test_junit_tells_pending_from_failed_and_passed():
    xml = JUnitXml.fromstring(render("junit", MIXED, PERFECT).encode())
    assert (xml.tests, xml.failures, xml.errors, xml.skipped) == (7, 2, 0, 3)
    mixed, perfect = xml
    assert {case.name: [(type(r), r.message) for r in case.result] for case in mixed} == {
        "turnin.readme": [],
        "xor.format": [(Failure, "fail: 0/1, too-few-numbers")],
        "xor.behaviour": [(Skipped, "skip: 0/7")],
        "or.behaviour": [(Failure, "fail: 3.5/7")],
        "program.runs": [(Skipped, "review: 0/4, 4 pending, no-toolchain")],
        "the mark is final": [(Skipped, list(mixed)[-1].result[0].message)],
    }
    assert {each.name: each.value for each in perfect.properties()} == {
        "score": "10",
        "pending": "0",
        "max_score": "10",
        "final": "true",
    }


def test_markdown_has_a_row_for_each_student_and_check():
    html = MarkdownIt().enable("table").render(render("markdown", MIXED, PERFECT))
    rows = [
        re.sub(r"<.*?>", "", row).split("\n")[1:-1]
        for row in re.findall(r"(?s)<tr>(.*?)</tr>", html)
    ]
    assert ["mquill", "fail", "13.5/29, 4 pending", "too-few-numbers no-toolchain"] in rows
    assert ["program.runs", "review", "0/4, 4 pending"] in rows
    assert "earns nothing until xor.format passes" in html


def test_csv_gives_a_score_only_when_it_is_final():
    late = student(PASSED, id="late", adjustments=(Adjustment("late", Decimal("-1.50"), "1 day"),))
    mixed, late = csv.DictReader(io.StringIO(render("csv", MIXED, late)))
    columns = ("final", "score", "earned_so_far", "pending", "program.runs", "or.behaviour", "late")
    assert [mixed[name] for name in columns] == ["no", "", "13.5", "4", "4 pending", "3.5", "0"]
    assert [late[name] for name in columns] == ["yes", "8.5", "8.5", "0", "", "", "-1.5"]


def test_gradescope_shows_a_review_as_neither_passed_nor_failed():
    document = json.loads(render("gradescope", MIXED))
    assert document["score"] == 13.5
    assert "4 pending" in document["output"]
    assert document["output_format"] == "text"
    assert [(test.get("status"), test.get("score")) for test in document["tests"]] == [
        ("passed", 10),
        ("failed", 0),
        ("failed", 0),
        ("failed", 3.5),
        (None, None),
    ]
    assert "4 pending" in document["tests"][-1]["name"]


def test_classroom50_takes_its_identity_from_the_runner(monkeypatch):
    names = ("CLASSROOM", "ASSIGNMENT", "ASSIGNMENT_TYPE", "OWNER", "SUBMISSION_TAG")
    for name in (*names, "COMMIT_URL", "RELEASE_URL"):
        monkeypatch.setenv(name, name.lower())
    monkeypatch.setenv("REVIEW_URL", "")
    document = json.loads(render("classroom50", PERFECT))
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", document.pop("datetime"))
    assert [test["passed"] for test in document.pop("tests")] == [True, True]
    assert document == {
        "schema": "classroom50/result/v1",
        "classroom": "classroom",
        "assignment": "assignment",
        "assignment_type": "assignment_type",
        "owner": "owner",
        "submission": "submission_tag",
        "commit": "commit_url",
        "release": "release_url",
        "review": "commit_url",
        "score": 10,
        "max-score": 10,
    }


def test_classroom50_scales_a_fraction_rather_than_round_it():
    document = json.loads(render("classroom50", MIXED), parse_float=pytest.fail)
    assert (document["score"], document["max-score"]) == (135, 290)
    assert sum(test["score"] for test in document["tests"]) == 135
    assert re.search("13.5/29, 4 pending.*multiplied by 10", document["tests"][0]["test-name"])


def test_classroom50_says_when_extra_credit_does_not_fit():
    keen = student(PASSED, adjustments=(Adjustment("extra-credit", Decimal(2), "tanh"),))
    document = json.loads(render("classroom50", keen))
    assert (document["score"], document["max-score"]) == (10, 10)
    assert re.search("12/10.*cannot record more", document["tests"][0]["test-name"])


@pytest.mark.parametrize("name", FOR_ONE)
def test_an_autograder_format_refuses_a_class(name):
    with pytest.raises(GraderError, match="holds one turn-in, and there are 2"):
        render(name, MIXED, PERFECT)


@pytest.mark.parametrize("name", [name for name in FOR_A_CLASS + FOR_ONE if name != "csv"])
def test_full_points_that_await_a_person_say_so(name):
    assert "not final" in render(name, replace(PERFECT, final=False))
    assert "not final" not in render(name, PERFECT)


@pytest.mark.parametrize("name", FOR_A_CLASS + FOR_ONE)
def test_similarity_is_never_shown(name):
    similar = (Similar(("mquill", "tvance"), ("and.wts",), "one network"),)
    assert not re.search("tvance|one network", render(name, MIXED, similar=similar))


PIECES = (
    *("::error::x", "::add-mask::x", "##[error]x", "#", "[", "[[ATTACHMENT|a]]", "%0A", "]]>"),
    *("<img src=x>", "[a](b)", "`", "```", "|", "\\", "*", "&", '"', ",", ";", " "),
    *("=1+1", "@a", "-", "\uff1d", "\n", "\r", "\t", "\0", "\x1b", "\x85", "\u2028", "\uffff"),
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join))
def test_students_text_stays_text(text):
    def pair(text):
        repeat = Reproduction(text, {text: text})
        finding = Finding("a-code", "error", text, "", text, 1, 1, text, (text,), repeat)
        failed = check("xor.format", "fail", 0, 1, *[finding] * 11, decided=text)
        return student(failed, id=text, name=text, folder=text, comments=(text,)), PERFECT

    def markup(document):
        html = MarkdownIt().enable("table").render(document)
        return re.findall("<.*?>", html)

    outputs = {name: render(name, *pair(text)) for name in FOR_A_CLASS}
    outputs |= {name: render(name, pair(text)[0]) for name in FOR_ONE}
    ours = ["notice", *["error"] * 10, "notice"]
    for name, output in outputs.items():
        assert [found[0] for found in commands(output)] == (ours if name == "github" else [])
    assert markup(outputs["markdown"]) == markup(render("markdown", *pair("plain")))
    assert JUnitXml.fromstring(outputs["junit"].encode()).tests == 2
    assert "[[" not in outputs["junit"]
    assert all(json.loads(outputs[name])["score"] == 0 for name in FOR_ONE)
    for separator in ",;":
        rows = list(csv.reader(io.StringIO(outputs["csv"]), delimiter=separator))
        assert not [cell for row in rows for cell in row if re.match(r"\s*[-=+@\uff1d]", cell)]
