import os
import sys
from pathlib import Path

import pytest

from grader.errors import GraderError
from tests.intake.support import SHEET, WEIGHTS, WORK, look
from tests.packing import LITTER, tar, under, write, zipped

HW5_TAR = tar(under("hw5/", WORK))
REPOSITORY = {"README.md": b"# Course\n", "hw4/Makefile": b"", "hw4/README": b"4", **LITTER}
IN_PARTS = {"README": b"Hi", "src/bp.py": b"", **under("weights/", WEIGHTS)}
IN_ODD_PARTS = {"README": b"Hi", "python/bp.py": b"", **under("trained/", WEIGHTS)}
WITH_RUNS = WORK | under("run1/", WEIGHTS) | under("run2/", WEIGHTS) | under("old/", WORK)
TWO = under("ann/hw5/", WORK) | under("bo/", WORK)
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")


@pytest.mark.parametrize(
    ("files", "path", "expected", "codes"),
    [
        (under("hw5/", WORK), "hw5", WORK, []),
        (under("hw5/", WORK), ".", WORK, []),
        (WORK | LITTER, ".", WORK, []),
        (under("hw5/hw5/", WORK), ".", WORK, ["nested-folder"]),
        (under("hw5/hw5/", WORK), "hw5", WORK, ["nested-folder"]),
        (under("hw5/hw5/", WORK), "hw5/hw5", WORK, []),
        (under("hw5/hw5/", WEIGHTS) | {"hw5/README": b"Hi"}, ".", WEIGHTS | {"README": b"Hi"},
         ["nested-folder"]),
        (under("HW5/", WORK), ".", WORK, ["nested-folder"]),
        (under("HW5/", WORK), "HW5", WORK, ["nested-folder"]),
        (REPOSITORY | under("hw5/", WORK), ".", WORK, []),
        (REPOSITORY | under("hw3/", WORK) | under("hw5/", WORK), ".", WORK, []),
        ({"Makefile": b""} | under("hw5/", WORK), ".", WORK, ["outside-turn-in"]),
        ({"README": b"Hi"} | under("hw5/", WEIGHTS), ".", WEIGHTS, ["outside-turn-in"]),
        (under("hw5/", WORK) | under("hw5 copy/", WORK), ".", WORK, ["several-turn-ins"]),
        (WORK | {"hw5/bp.py": b""}, ".", WORK | {"hw5/bp.py": b""}, []),
        (IN_PARTS, ".", IN_PARTS, []),
        (under("hw5/", IN_PARTS), "hw5", IN_PARTS, []),
        (under("hw5/", IN_ODD_PARTS), "hw5", IN_ODD_PARTS, []),
        (under("hw5/weights/", WEIGHTS), "hw5", under("weights/", WEIGHTS), []),
        (under("hw5/", WITH_RUNS), "hw5", WITH_RUNS, []),
        ({"hw5/net.py": b""}, "hw5", {"net.py": b""}, []),
        ({"XOR.WTS": b"1"}, ".", {"XOR.WTS": b"1"}, []),
        ({"hw5.tar": HW5_TAR}, ".", WORK, []),
        ({"hw5.tar": HW5_TAR}, "hw5.tar", WORK, []),
        ({"hw5.tar": b"stale"} | under("hw5/", WORK), ".", WORK, []),
        (WORK | {"data.zip": b"x"}, ".", WORK | {"data.zip": b"x"}, ["unreadable-archive"]),
        ({"Makefile": b"", "src/bp.py": b"", "weights.zip": zipped(WEIGHTS)}, ".",
         {"Makefile": b"", "src/bp.py": b""} | WEIGHTS, []),
        (WEIGHTS | {"src.zip": zipped({"bp.py": b""})}, ".", WEIGHTS | {"src/bp.py": b""}, []),
        ({"sam.zip": zipped(WORK)}, "sam.zip", WORK, []),
        ({"sam.zip": zipped(under("sam/hw5/", WORK))}, "sam.zip", WORK, []),
        ({"sam.zip": zipped(under("work/", WORK))}, "sam.zip", WORK, ["nested-folder"]),
        ({"sam.zip": zipped({"hw5.tar": HW5_TAR})}, "sam.zip", WORK, []),
    ],
)  # fmt: skip
def test_one_turn_in(files, path, expected, codes, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "sam", files))
    seen = look(Path(path))
    assert (seen.mode, seen.files, seen.codes) == ("one", {"sam": expected}, {"sam": codes})


@pytest.mark.parametrize("name", ["class", "hw5"])
@pytest.mark.parametrize(
    ("files", "ids", "unclaimed"),
    [
        (TWO, ["ann", "bo"], []),
        (TWO | {"README.md": b"", "scores.csv": b""}, ["ann", "bo"], ["README.md", "scores.csv"]),
        (TWO | {"Makefile": b""}, ["ann", "bo"], ["Makefile"]),
        (TWO | WORK, ["ann", "bo"], sorted(WORK)),
        (TWO | {"cy/": b"", "data/hw5/README": b""}, ["ann", "bo", "cy", "data"], []),
        (TWO | LITTER, ["ann", "bo"], []),
        (under("ann/hw5/", WORK), ["ann"], []),
        (under("ann/", WORK) | {"README.md": b""}, ["ann"], ["README.md"]),
        ({"ann.tar": HW5_TAR}, ["ann"], []),
        ({"ann/hw5.tar": HW5_TAR}, ["ann"], []),
        ({"ann/bp.py": b"", "bo/and.wts": b""}, ["ann", "bo"], []),
        (under("ann/", WEIGHTS) | under("bo/", WEIGHTS) | {"README": b""}, ["ann", "bo"],
         ["README"]),
        ({"ann.tar": HW5_TAR, "bo.tar": HW5_TAR} | under("hw5/", WORK), ["ann", "bo", "hw5"], []),
        (under("2026/fall/", TWO | {"x.txt": b""}), ["ann", "bo"], ["2026/fall/x.txt"]),
        ({"all.zip": zipped(TWO), "notes.txt": b""}, ["ann", "bo"], ["notes.txt"]),
    ],
)  # fmt: skip
def test_a_class(name, files, ids, unclaimed, tmp_path):
    seen = look(write(tmp_path / name, files))
    assert (seen.mode, list(seen.students), list(seen.unclaimed)) == ("class", ids, unclaimed)


def test_an_empty_student_folder_is_a_row(tmp_path):
    seen = look(write(tmp_path, TWO | {"cy/.DS_Store": b""}))
    assert (seen.files["cy"], seen.codes["cy"]) == ({}, ["nothing-handed-in"])


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"hw5/": b""}, "hw5"),
        ({"photos/a.jpg": b"", "music/b.mp3": b"", "README": b""}, "."),
        ({"photos.zip": zipped({"a.jpg": b""})}, "photos.zip"),
        (WORK, "and.wts"),
    ],
)
def test_no_turn_in(files, path, tmp_path):
    with pytest.raises(GraderError, match="No turn-in found"):
        look(write(tmp_path, files) / path)


def test_a_missing_path(tmp_path):
    with pytest.raises(GraderError, match="Cannot read"):
        look(tmp_path / "hw5", mode="one")


def test_the_mode_settles_it(tmp_path):
    assert look(write(tmp_path / "sam", {}), mode="one").files == {"sam": {}}
    with pytest.raises(GraderError, match="No turn-in found"):
        look(tmp_path / "sam", mode="class")
    merged = look(write(tmp_path / "two", TWO), mode="one")
    assert merged.files == {"two": WORK}
    assert "several-turn-ins" in merged.codes["two"]
    essays = write(tmp_path / "essays", {"ann/a.txt": b"", "bo/b.txt": b""})
    assert list(look(essays, mode="class").students) == ["ann", "bo"]
    write(tmp_path, {"c.zip": zipped(under("c/ann/hw5/", WORK))})
    assert look(tmp_path / "c.zip", mode="class").files == {"ann": WORK}


def test_staff_files_are_never_students(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, TWO | {"out/index.html": b"", "decisions.toml": b""}))
    seen = look(Path(), ignore=[Path("out"), tmp_path / "decisions.toml"])
    assert {id: s.folder for id, s in seen.students.items()} == {"ann": "ann/hw5", "bo": "bo"}
    assert seen.unclaimed == ()


def test_two_turn_ins_with_one_id_are_both_graded(tmp_path):
    other = tar({"bp.py": b"other"})
    seen = look(write(tmp_path, TWO | {"bo.tar": other, "bo (2)/bp.py": b"third"}))
    assert (seen.files["bo"], seen.files["bo (3)"]) == (WORK, {"bp.py": b"other"})
    assert seen.codes == {
        "ann": [], "bo": ["duplicate-id"], "bo (2)": [], "bo (3)": ["duplicate-id"]
    }  # fmt: skip


@linux
def test_names_are_valid_composed_and_distinct(tmp_path):
    names = [os.fsdecode(b"ren\xe9"), os.fsdecode(b"ren\xe8"), "zoe\u0308", "zo\xeb", "[bold]x"]
    files = WORK | {os.fsdecode(b"caf\xe9"): b""}
    seen = look(write(tmp_path, {f"{n}/{f}": data for n in names for f, data in files.items()}))
    assert list(seen.students) == ["[bold]x", "ren%E8", "ren%E9", "zo\xeb", "zo\xeb (2)"]
    assert seen.files["ren%E9"] == WORK | {"caf%E9": b""}
    assert seen.students["ren%E9"].folder.endswith("/ren%E9")


@pytest.mark.parametrize(
    ("files", "path", "mode", "ids"),
    [
        ({"answers.toml": b"1"}, ".", "one", ["sam"]),
        ({"answers.toml": b"1"}, "answers.toml", "one", ["sam"]),
        ({"hw3/answers.toml": b"1"}, "hw3/answers.toml", "one", ["sam"]),
        ({"ann.toml": b"1"}, "ann.toml", "one", ["ann"]),
        ({"ann.toml": b"1", "bo.TOML": b"1", "notes.txt": b""}, ".", "class", ["ann", "bo"]),
        ({"ann/answers.toml": b"1", "bo/mine.toml": b"1"}, ".", "class", ["ann", "bo"]),
        ({"ann/answers.toml": b"1", "README.md": b""}, ".", "class", ["ann"]),
        ({"ann_401_991_answers-1.toml": b"1", "bo_402_992_bo.toml": b"1"}, ".", "class",
         ["401", "402"]),
    ],
)  # fmt: skip
def test_an_assignment_of_one_answer_sheet(files, path, mode, ids, tmp_path):
    seen = look(write(tmp_path / "sam", files) / path, SHEET)
    assert (seen.mode, seen.files) == (mode, {id: {"answers.toml": b"1"} for id in ids})
