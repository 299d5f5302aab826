import json
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.reports import folder
from grader.reports.atomic import write_atomically
from grader.reports.folder import MANIFEST, check_folder, write_folder
from grader.reports.pages.names import file_name
from tests.pages.made import PROBE, check, finding, results, student

FAILED = check("program.algorithm", "fail", 16, finding(reproduction=PROBE))
BEFORE = results(student("ada", 84, checks=[FAILED]), student("bo"), student("cy"))
AFTER = results(student("ada"), student("bo", 84, checks=[FAILED]), student("di"))
UPLOAD = {"upload.csv": b"Student,ID\r\n"}


def tree(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
    }


def refused(out, cause, run=AFTER, extra=UPLOAD):
    before = tree(out)
    with pytest.raises(GraderError, match=cause):
        write_folder(run, out, extra)
    assert tree(out) == before


def test_what_a_run_leaves(tmp_path):
    out = tmp_path / "term" / "out"
    check_folder(out)
    assert not out.parent.exists()
    write_folder(BEFORE, out, UPLOAD)
    files = {name: data for name, data in tree(out).items() if data}
    case = "reproductions/ada/updated-w2"
    assert set(files) == {
        *(MANIFEST, "index.html", "results.json", "grades.csv", "upload.csv"),
        *(f"feedback/{name}.html" for name in ("ada", "bo", "cy")),
        *(f"{case}/{name}" for name in ("command.txt", "probe.pat", "start.wts")),
    }
    assert files[f"{case}/command.txt"] == b"bp -p probe.pat -H 4\n"
    assert [s["score"] for s in json.loads(files["results.json"])["submissions"]] == [84, 100, 100]


def test_two_reproductions_of_one_code_are_both_kept(tmp_path):
    write_folder(results(student("ada", checks=[FAILED, FAILED])), tmp_path)
    assert sorted(os.listdir(tmp_path / "reproductions/ada")) == ["updated-w2", "updated-w2-2"]


def test_a_regrade_leaves_nothing_of_the_earlier_run(tmp_path):
    write_folder(BEFORE, tmp_path / "used", UPLOAD)
    write_folder(AFTER, tmp_path / "used")
    write_folder(AFTER, tmp_path / "fresh")
    assert tree(tmp_path / "used") == tree(tmp_path / "fresh")


def test_the_staffs_own_files_stay(tmp_path):
    write_folder(BEFORE, tmp_path)
    theirs = ["decisions.toml", "feedback/notes.txt", "reproductions/ada/updated-w2/end.wts"]
    for name in theirs:
        (tmp_path / name).write_text("mine")
    check_folder(tmp_path)
    write_folder(AFTER, tmp_path)
    assert [(tmp_path / name).read_text() for name in theirs] == ["mine"] * 3


@pytest.mark.parametrize("name", ["grades.csv", "feedback/cy.html", "upload.csv"])
def test_an_edited_file_is_neither_replaced_nor_removed(tmp_path, name):
    write_folder(BEFORE, tmp_path, UPLOAD)
    with (tmp_path / name).open("a") as file:
        file.write("ada,95")
    with pytest.raises(GraderError, match=f"{name} has been edited"):
        check_folder(tmp_path)
    refused(tmp_path, f"{name} has been edited", extra={})
    (tmp_path / name).rename(tmp_path / "mine")
    write_folder(AFTER, tmp_path)


@pytest.mark.parametrize("name", ["index.html", "upload.csv"])
def test_anothers_file_is_refused_before_grading(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(GraderError, match=f"{name} was not written by the grader"):
        check_folder(tmp_path, UPLOAD)


@pytest.mark.parametrize("name", ["feedback", "feedback/di.html", "grades.csv/mine", MANIFEST])
def test_anothers_file_in_the_way(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    refused(tmp_path, name.split("/")[0])


@pytest.mark.parametrize("name", ["grades.csv", "feedback", "reproductions/ada"])
def test_a_link_is_not_followed_or_replaced(tmp_path, name):
    out = tmp_path / "out"
    write_folder(BEFORE, out)
    (out / name).rename(tmp_path / "moved")
    (out / name).symlink_to(tmp_path / "moved")
    before = tree(tmp_path)
    refused(out, f"{name} is a link")
    assert tree(tmp_path) == before


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    write_folder(BEFORE, tmp_path / "out")
    manifest = tmp_path / "out" / MANIFEST
    manifest.write_text(manifest.read_text().replace("feedback/cy.html", "../cy.html"))
    (tmp_path / "out/feedback/cy.html").rename(tmp_path / "cy.html")
    refused(tmp_path / "out", "damaged")
    assert (tmp_path / "cy.html").exists()


@pytest.mark.parametrize("out", ["file", "file/out"])
def test_out_must_be_a_folder(tmp_path, out):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(GraderError, match="file is not one"):
        check_folder(tmp_path / out)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (results(student("ada"), mode="one"), "is of one turn-in"),
        (results(student("ada")), "has 1 of them"),
        (results(student("ada"), *(student(s, absent=True) for s in ("bo", "cy"))), "has 1 of"),
        (results(*BEFORE.submissions, assignment="hw6"), "is of hw6"),
    ],
)
def test_a_classs_results_are_not_replaced_by_something_else(tmp_path, run, cause):
    write_folder(BEFORE, tmp_path)
    refused(tmp_path, f"results of 3 students, and this run {cause}", run)


def test_two_turn_ins_never_share_a_page(tmp_path):
    refused(tmp_path, "2 turn-ins have the id ada", results(student("ada"), student("ada", 5)))


def test_a_run_cut_short_at_any_point_can_be_followed_by_another(tmp_path, monkeypatch):
    write_folder(BEFORE, tmp_path / "expected")
    for allowed in count():
        out, writes, finished = tmp_path / str(allowed), count(allowed, -1), False
        write_folder(BEFORE, out)

        def write(path, data, writes=writes):
            if not next(writes):
                raise KeyboardInterrupt
            write_atomically(path, data)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(folder, "write_atomically", write)
            write_folder(AFTER, out, UPLOAD)
            finished = True
        write_folder(BEFORE, out)
        assert tree(out) == tree(tmp_path / "expected")
        if finished:
            break
    assert allowed > 10


@settings(derandomize=True, deadline=None)
@given(st.sets(st.text("aAéÉ1-_./\\ :\0\udce9", max_size=4) | st.text(), min_size=2))
@example({"con", "CON", "nul", "..", "", "a" * 300, "a" * 301, "Ada", "ada", file_name("Ada")})
def test_file_names_are_safe_and_distinct_in_any_case(ids):
    names = {file_name(identifier) for identifier in ids}
    assert len(names) == len(ids)
    assert all(re.fullmatch("[a-z0-9][a-z0-9_-]{0,79}", name) for name in names)
    assert not names & {"con", "nul"}


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "report").write_text("old")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(GraderError, match="report: No space left"):
        write_atomically(tmp_path / "report", b"new")
    assert tree(tmp_path) == {"report": b"old"}


def test_a_write_keeps_links_and_permissions_and_spares_a_reader(tmp_path):
    report, link = tmp_path / "report", tmp_path / "link"
    report.write_text("old")
    report.chmod(0o600)
    link.symlink_to(report)
    with report.open() as reader:
        write_atomically(link, b"new")
        assert reader.read() == "old"
    assert link.is_symlink()
    assert (report.read_text(), report.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_pipe_is_written_to():
    reader, writer = os.pipe()
    write_atomically(Path(f"/dev/fd/{writer}"), b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
    os.close(writer)
