"""The turn-in as a whole."""

import shutil

import pytest

import grader.judging
from grader import grade
from tests.packing import zipped
from tests.turnins import ROOT, SAMPLES, checks_of, codes_of, good_files, write_turnin


def graded(folder, files, **options):
    return grade(write_turnin(folder, files), **{"run": False} | options).submissions[0]


def renamed(**names):
    return {names.get(name.partition(".")[0], name): text for name, text in good_files().items()}


@pytest.mark.parametrize(
    "files",
    [
        renamed(xor="XOR.WTS", README="README.txt"),
        renamed(xor="xor.wts.txt", README="readme.md"),
        renamed(xor="xor (1).wts", README="hw5_README.md"),
        good_files()
        | dict.fromkeys([".DS_Store", "._and.wts", "__MACOSX/and.wts", ".git/x"], "\0"),
        good_files() | {"hw5.toml": "[points.turnin]\nfiles = 99", "results.json": '{"score": 0}'},
    ],
)
def test_other_names_litter_and_a_rubric_change_nothing(tmp_path, files):
    result = graded(tmp_path / "hw5", files)
    assert (result.status, result.score, result.max_score) == ("pass", 60, 60)


@pytest.mark.parametrize(
    ("files", "score", "code"),
    [
        (good_files() | {"README": None}, 55, "no-readme"),
        (good_files() | {"README": "\ufeff \r\n"}, 55, "no-readme"),
        (good_files() | {"bp.py": None}, 55, "no-source"),
        (good_files() | {"bp.py": ""}, 55, "no-source"),
        (renamed(xor="weights/xor.wts"), 55, "in-subfolder"),
        (renamed(bp="src/bp.py"), 55, "in-subfolder"),
        ({f"hw5/{name}": text for name, text in good_files().items()}, 60, "nested-folder"),
    ],
)
def test_each_fault_costs_its_own_check(tmp_path, files, score, code):
    result = graded(tmp_path / "hw5", files)
    assert (result.score, codes_of(result)) == (score, {code})


def test_stray_files_and_a_dangling_link_get_a_note(tmp_path):
    (write_turnin(tmp_path / "hw5") / "notes").symlink_to("gone")
    result = graded(tmp_path / "hw5", {"essay.docx": "x"})
    [note] = checks_of(result)["turnin.files"].findings
    assert (result.score, note.code) == (60, "stray-files")
    assert "essay.docx, notes" in note.message


def test_no_source_is_never_pending(tmp_path):
    result = graded(tmp_path / "hw5", good_files() | {"bp.py": None}, run=True)
    assert (result.score, result.pending, result.max_score) == (55, 0, 100)


@pytest.mark.parametrize(
    "original", [ROOT / "reference" / "backprop.py", SAMPLES / "ada-numpy" / "hw5" / "bp.py"]
)
def test_our_own_source_goes_to_a_person(tmp_path, original):
    copy = original.read_text().replace("\n", "\r\n")
    result = graded(tmp_path / "hw5", good_files() | {"net.py": copy}, run=True)
    assert (result.score, result.pending, codes_of(result)) == (55, 45, {"grader-file"})


def test_a_sample_under_another_name_earns_nothing_for_its_tc(tmp_path):
    shutil.copytree(SAMPLES / "emil-cpp", tmp_path / "zed")
    [result] = grade(tmp_path / "zed", run=False).submissions
    assert checks_of(result)["tc.behaviour"].status == "review"


def test_a_fault_of_ours_holds_back_one_student_alone(tmp_path, monkeypatch):
    read = grader.judging.read_weight_files

    def fragile(turnin, course):
        return 1 / 0 if turnin.id == "ann" else read(turnin, course)

    monkeypatch.setattr(grader.judging, "read_weight_files", fragile)
    for index, name in enumerate(("ann", "bo")):
        write_turnin(tmp_path / name, good_files(index))
    ann, bo = grade(tmp_path, run=False).submissions
    assert (ann.score, ann.pending, codes_of(ann)) == (0, 60, {"grader-fault"})
    assert bo.score == 60


def test_a_mark_on_one_of_two_copies_is_not_final(tmp_path):
    for index, name in enumerate(("first", "second")):
        write_turnin(tmp_path / "sam" / name, good_files(index))
    [result] = grade(tmp_path / "sam", run=False, mode="one").submissions
    assert (result.score, result.final, result.status) == (60, False, "review")


def test_a_network_under_another_name_goes_to_a_person(tmp_path):
    result = graded(tmp_path / "hw5", renamed(xor="xor_weights.txt"))
    assert (result.score, result.pending, codes_of(result)) == (50, 10, {"misnamed-file"})
    result = graded(tmp_path / "other", renamed(xor="xor.pat") | {"xor.pat": "2 1 1 0 1 1 0"})
    assert (result.score, result.pending) == (50, 0)


def test_a_second_copy_of_a_file_beside_the_archive_holds_the_mark(tmp_path):
    work = {f"hw5/{name}": text.encode() for name, text in good_files().items()}
    uploads = {"ann_401_1_hw5.zip": zipped(work), "ann_401_2_xor.wts": good_files(1)["xor.wts"]}
    result = graded(tmp_path / "canvas", uploads)
    assert (result.final, codes_of(result)) == (False, {"several-turn-ins"})
    for entry, final in (('comment = "Looking."', False), ("final = true", True)):
        (tmp_path / "d.toml").write_text(f'[[decision]]\nstudent = "401"\n{entry}')
        assert graded(tmp_path / "canvas", {}, decisions=tmp_path / "d.toml").final == final


def test_archives_beside_the_work_do_not_make_it_a_class(tmp_path):
    extras = dict.fromkeys(("plots.zip", "notes.zip"), zipped({"x.py": b"pass"}))
    results = grade(write_turnin(tmp_path / "hw5", good_files() | extras), run=False)
    assert (results.mode, results.submissions[0].score) == ("one", 60)
