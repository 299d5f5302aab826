import gzip
import os
import tarfile
import tempfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.intake import limits
from grader.intake.discover import discover
from tests.intake.support import HW5, WORK, look
from tests.packing import tar, under, write, zipped

FILES = under("hw5/", WORK)
TAR, TGZ, ZIP = tar(FILES), tar(FILES, "gz"), zipped(FILES)


def encrypted():
    data = bytearray(ZIP)
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"hw5.zip": nested(depth - 1)}) if depth > 1 else ZIP


def huge_header():
    info = tarfile.TarInfo("././@LongLink")
    info.type, info.size = tarfile.GNUTYPE_LONGNAME, 2**32
    return info.tobuf(tarfile.GNU_FORMAT) + TAR


BROKEN = {
    "empty": (b"", "empty file"),
    "text": (b"<html>Please log in</html>", "not a tar or zip"),
    "cut zip": (ZIP[:-30], "cut short"),
    "cut tar.gz": (TGZ[:-30], "cut short"),
    "tar cut in a file": (TAR[:1540], "cut short"),
    "tar cut between files": (TAR[:2048], "cut short"),
    "bad checksum": (zipped(FILES, zipfile.ZIP_STORED).replace(b"print", b"PRINT"), "damaged"),
    "encrypted": (encrypted(), "encrypted"),
    "bzip2 in zip": (zipped(FILES, zipfile.ZIP_BZIP2), "compression method"),
    "lzw": (b"\x1f\x9d\x90hw5", "gzip -d"),
    "rar": (b"Rar!\x1a\7\0", "RAR"),
    "nested": (nested(limits.ARCHIVE_DEPTH + 1), "nested more than 3"),
    "huge header": (huge_header(), "ann.zip"),  # the cause varies with the version of tarfile
}


@pytest.mark.parametrize("kind", BROKEN)
def test_an_unreadable_archive_is_a_row_with_its_cause(kind, tmp_path):
    data, cause = BROKEN[kind]
    write(tmp_path, {"all.zip": zipped({"ann.zip": data, "bo.zip": nested(limits.ARCHIVE_DEPTH)})})
    seen = look(tmp_path / "all.zip")
    assert seen.files == {"ann": {}, "bo": WORK}
    assert (seen.students["ann"].state, seen.codes["ann"]) == ("unreadable", ["unreadable-archive"])
    assert cause in seen.students["ann"].findings[0].message


def test_an_unreadable_archive_alone(tmp_path):
    path = write(tmp_path, {"sam.zip": ZIP[:-30]}) / "sam.zip"
    assert look(path).codes == {"sam": ["unreadable-archive"]}
    with pytest.raises(GraderError, match="cut short"):
        look(path, mode="class")


def test_bombs_are_refused_or_left_packed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 2 * limits.MB)
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "ENTRIES", 100)
    archives = {
        "ann.tgz": gzip.compress(bytes(3 * limits.MB)),
        "bo.zip": zipped(WORK | {"log": bytes(3 * limits.MB)}),
        "cy.zip": zipped({f".git/{n}": b"" for n in range(101)}),
        "di.zip": zipped({f"{n}.zip": ZIP for n in range(limits.ARCHIVES)}),
        "ed.zip": zipped(WORK | {"a/" * 5000 + "x": b""}),
    }
    seen = look(write(tmp_path, archives))
    assert seen.files.pop("bo") == WORK | {"log": "larger than the limit of 1 MB"}
    assert {id: seen.students[id].findings[0].message for id in seen.files} == {
        "ann": "ann.tgz unpacks to more than the limit of 2 MB.",
        "cy": "cy.zip has more than 100 entries.",
        "di": "The turn-in has more than 8 archives.",
        "ed": "Folders are nested more than 20 deep.",
    }


def test_a_huge_index_is_refused_before_it_is_read(tmp_path):
    data = zipped({f"{n}{'x' * 60_000}": b"" for n in range(limits.INDEX_BYTES // 60_000 + 1)})
    seen = look(write(tmp_path, {"sam.zip": data}) / "sam.zip")
    assert "index larger" in seen.students["sam"].findings[0].message


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = write(tmp_path / "one/two/scratch", {})
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("pack", [tar, zipped])
def test_members_land_only_in_scratch_under_our_names(pack, tmp_path, scratch):
    large = dict.fromkeys(["../../escaped", str(tmp_path / "absolute")], bytes(limits.MB))
    path = write(tmp_path, {"sam.zip": pack(WORK | large)}) / "sam.zip"
    with discover(path, HW5) as intake:
        made = {file for file in tmp_path.rglob("*") if file.is_file()} - {path}
        assert len(made) == len(large)  # The small ones stay in memory.
        assert all(file.parent.parent == scratch and file.name.isdigit() for file in made)
        assert "escaped" in intake.submissions[0].files
    assert not os.listdir(scratch)


def test_many_small_members_spill_from_memory_to_scratch(tmp_path, scratch):
    files = WORK | {f"part{n}": bytes([n]) * 200_000 for n in range(250)}
    path = write(tmp_path, {"sam.zip": zipped(files)}) / "sam.zip"
    with discover(path, HW5):
        on_disk = sum(file.stat().st_size for file in scratch.glob("*/*"))
    assert 250 * 200_000 - 32 * limits.MB <= on_disk < 250 * 200_000
    assert look(path).files["sam"] == files


def test_the_limit_of_a_class_counts_the_archives_inside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CLASS_BYTES", 5 * limits.MB)
    large = zipped(WORK | {"data": bytes(2 * limits.MB)})
    students = {"al.zip": large, "bo.zip": large, "cy.zip": large, "di.zip": ZIP}
    seen = look(write(tmp_path, {"all.zip": zipped(students)}) / "all.zip")
    assert [id for id, files in seen.files.items() if files] == ["al", "bo", "di"]
    assert "past the limit of 5 MB" in seen.students["cy"].findings[0].message


def test_scratch_is_removed_after_ctrl_c(tmp_path, scratch):
    path = write(tmp_path, {"sam.tgz": tar(WORK | {"data": bytes(limits.MB)}, "gz")}) / "sam.tgz"
    with suppress(KeyboardInterrupt), discover(path, HW5):
        assert os.listdir(scratch)
        raise KeyboardInterrupt
    assert not os.listdir(scratch)


def test_special_members_of_a_tar(tmp_path):
    members = {
        "hard": {"type": tarfile.LNKTYPE, "linkname": "and.wts"},
        "pipe": {"type": tarfile.FIFOTYPE},
        "disk": {"type": tarfile.BLKTYPE},
        "caf\udce9": b"e",
        "./README": b"appended later",
    }
    seen = look(write(tmp_path, {"sam.tar": tar(WORK | members)}) / "sam.tar")
    assert seen.files["sam"] == WORK | {
        "hard": WORK["and.wts"],
        "pipe": "a FIFO",
        "disk": "a device",
        "caf%E9": b"e",
        "README": b"appended later",
    }


def test_names_in_a_zip_from_windows_or_macos(tmp_path):
    data = zipped(under("hw5\\", WORK | {"zoe__": b"z"})).replace(b"zoe__", "zoe\u0308".encode())
    seen = look(write(tmp_path, {"sam.zip": data}) / "sam.zip")
    assert seen.files["sam"] == WORK | {"zo\xeb": b"z"}


def test_turnin_keeps_the_newest_attempt_under_the_bare_name(tmp_path):
    old = tar({"bp.py": b"old"}, "gz")
    files = {"sam.tar.Z": TGZ, "sam-1.tar.Z": old, "sam-2.tar.Z": old, "#sam.tar.Z": b""}
    files |= {"group-1.tar": TAR, "group-2.tar": TAR, "al.zip": ZIP, "al-1.zip": ZIP, "LOCK": b""}
    seen = look(write(tmp_path, files))
    assert seen.files == dict.fromkeys(["al", "al-1", "group-1", "group-2", "sam"], WORK)
    assert seen.codes["sam"] == ["newest-attempt"]
    assert "sam-1.tar.Z, sam-2.tar.Z" in seen.students["sam"].findings[0].message
    assert seen.unclaimed == ("#sam.tar.Z", "LOCK")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([TAR[:6144], TGZ, ZIP]), st.data())
def test_a_damaged_archive_never_stops_the_class(tmp_path_factory, archive, data):
    damaged = bytearray(archive)
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(archive) - 1))] = data.draw(st.integers(0, 255))
    seen = look(write(tmp_path_factory.mktemp("class"), {"ann.zip": damaged, "bo.zip": ZIP}))
    assert seen.files["bo"] == WORK
    assert seen.files["ann"] or seen.codes["ann"]
