import os
import tarfile

import pytest

from grader.intake import limits
from tests.intake.support import WORK, look
from tests.packing import tar, under, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and FIFOs")

LINKS = {
    "inside": "and.wts",
    "chain": "inside",
    "data/up": "../or.wts",
    "shortcut": "nets",
    "dangling": "nowhere",
    "loop": "loop",
    "out": "../../secret",
    "outfolder": "../..",
}


@pytest.mark.parametrize("packed", [False, True])
def test_a_link_works_only_inside_the_turn_in(packed, tmp_path):
    write(tmp_path, {"secret": b"staff"})
    files = WORK | {"nets/a": b"a", "data/b": b"b"}
    links = LINKS | {"absolute": str(tmp_path / "secret")}
    if packed:
        members = {name: {"type": tarfile.SYMTYPE, "linkname": to} for name, to in links.items()}
        write(tmp_path / "sam", {"hw5.tar": tar(under("hw5/", files | members))})
    else:
        folder = write(tmp_path / "sam/hw5", files)
        for name, target in links.items():
            (folder / name).symlink_to(target)
    assert look(tmp_path / "sam").files["sam"] == files | {
        "inside": WORK["and.wts"],
        "chain": WORK["and.wts"],
        "data/up": WORK["or.wts"],
        "shortcut/a": b"a",
        "dangling": "a link to no file of the turn-in",
        "loop": "a link in a loop",
        **dict.fromkeys(["out", "outfolder", "absolute"], "a link that leaves the turn-in"),
    }


def test_what_is_not_a_plain_file_is_named_and_not_opened(tmp_path):
    folder = write(tmp_path / "sam", {"and.wts/x": b"", "empty/": b"", "xor.wts": b""})
    os.mkfifo(folder / "or.wts")
    os.truncate(folder / "xor.wts", limits.FILE_BYTES + 1)
    assert look(folder).files["sam"] == {
        "and.wts": "a folder",
        "or.wts": "a FIFO",
        "xor.wts": "larger than the limit of 20 MB",
    }


def test_a_fifo_named_as_an_archive_is_not_waited_on(tmp_path):
    os.mkfifo(write(tmp_path, under("ann/", WORK)) / "bo.tar")
    assert look(tmp_path).students["bo"].findings[0].message == "bo.tar is a FIFO."


def many(folder):
    write(folder, {f"data/{n}": b"" for n in range(limits.TURN_IN_FILES)})


def large(folder):
    for n in range(6):
        os.truncate(write(folder, {f"{n}.log": b""}) / f"{n}.log", limits.FILE_BYTES)


def deep(folder):
    write(folder, {"a/" * (limits.FOLDER_DEPTH + 1): b""})


@pytest.mark.parametrize(
    ("spoil", "cause"), [(many, "2,000 files"), (large, "100 MB"), (deep, "20 deep")]
)
def test_a_limit_refuses_that_student_alone(spoil, cause, tmp_path):
    write(tmp_path, under("ann/hw5/", WORK) | under("bo/hw5/", WORK))
    spoil(tmp_path / "ann/hw5")
    spoil(tmp_path / "bo/hw5/.git")
    spoil(tmp_path / "bo/hw4")
    seen = look(tmp_path)
    assert seen.files == {"ann": {}, "bo": WORK}
    assert (seen.students["ann"].state, seen.codes["ann"]) == ("unreadable", ["unreadable-turn-in"])
    assert cause in seen.students["ann"].findings[0].message
