from datetime import datetime, timezone

import pytest

from grader.errors import GraderError
from tests.intake.support import WEIGHTS, WORK, look
from tests.packing import tar, under, write, zipped

TGZ = tar(under("hw5/", WORK), "gz")
UUID = "0b5c7e1a-93d2-4f60-8a11-5e2d9c3b7f48"


@pytest.mark.parametrize(
    ("name", "id", "late"),
    [
        ("quillmarta_40117_9930021_hw5.tar.gz", "40117", False),
        ("quillmarta_LATE_40117_9930021_hw5-1.tar.gz", "40117", True),
        ("quillmarta_late_40117_9930021_hw5.tar-1.gz", "40117", True),
        (f"quillmarta_40117_9930021_hw5-{UUID}.tar.gz", "40117", False),
        ("quillmarta_40117_9930021_2026_10_final.tgz", "40117", False),
        ("team_3_40117_9930021_hw5.tgz", "40117", False),
        ("quillmarta_7_12_hw5.tgz", "7", False),
        ("LATE_anon_k3Zp9_9931002_hw5.tgz", "anon_k3Zp9", True),
    ],
)
def test_canvas_names(name, id, late, tmp_path):
    seen = look(write(tmp_path, {name: TGZ}))
    assert seen.description == "a Canvas download of 1 turn-in"
    assert (seen.files, seen.students[id].marked_late) == ({id: WORK}, late)


def test_canvas_suffixes_come_off_and_the_newest_upload_counts(tmp_path):
    uploads = {
        "999_xor.wts": b"old",
        "1001_xor-1.wts": b"new",
        "1002_README-2": b"r",
        f"1003_bp-{UUID}.m": b"b",
        "1004_next_rand_index-1.m": b"n",
        "1005_part-1.py": b"1",
        "1006_part-2.py": b"2",
    }
    seen = look(write(tmp_path, under("quillmarta_40117_", uploads)))
    assert seen.files["40117"] == {
        "xor.wts": b"new",
        "README": b"r",
        "bp.m": b"b",
        "next_rand_index.m": b"n",
        "part-1.py": b"1",
        "part-2.py": b"2",
    }
    assert seen.codes["40117"] == ["newest-attempt", "renamed-file"]


def test_canvas_drops_and_merges_nobody(tmp_path):
    files = {
        "leesam_401_9001_hw5.zip": zipped(under("hw5/", WEIGHTS)),
        "leesam_401_9002_README": b"beside",
        "leesam_402_9003_hw5.tgz": TGZ,
        "vancetheo_403_text.html": b"<p>",
        "roeann_LATE_404_link.html": b"<a>",
        "poebo_405_9004_essay.pdf": b"%PDF",
        "notes.txt": b"",
    }
    seen = look(write(tmp_path, files))
    assert seen.files == {
        "401": WEIGHTS | {"README": b"beside"},
        "402": WORK,
        "403": {},
        "404": {},
        "405": {"essay.pdf": b"%PDF"},
    }
    assert (seen.students["403"].state, seen.codes["403"]) == ("unreadable", ["text-entry"])
    assert seen.unclaimed == ("notes.txt",)


def test_numbered_files_of_a_turn_in_are_no_download(tmp_path):
    files = WORK | {"net_2_2_1.wts": b"", "run_100_200_xor.wts": b""}
    assert look(write(tmp_path / "sam", files)).files == {"sam": files}


def test_moodle_text_entries_and_teams(tmp_path):
    files = under("Marta Quill_5512_assignsubmission_file/", WORK | {"src/a.py": b""}) | {
        "Marta Quill_5512_assignsubmission_onlinetext/onlinetext.html": b"",
        "Theo Vance_5513_assignsubmission_onlinetext_onlinetext.html": b"",
        "Default team_assignsubmission_file/hw5.tgz": TGZ,
    }
    seen = look(write(tmp_path, files))
    assert seen.description == "a Moodle download of 3 turn-ins"
    assert seen.files == {"5512": WORK | {"src/a.py": b""}, "5513": {}, "Default team": WORK}
    assert seen.students["5512"].name == "Marta Quill"
    assert [student.state for student in seen.submissions] == ["present", "unreadable", "present"]


METADATA = b"""---
submission_1:
  :submitters:
  - :name: Marta Quill
    :sid: 00123
    :email: mquill@example.edu
  - :name: Theo Vance
    :sid:
    :email: tvance@example.edu
  :created_at: 2026-10-14 23:30:00.500000000 -07:00
  :score: 41.5
  :results:
    tests: []
submission_2:
  :submitters:
  :created_at: 2026-10-14 21:03:55.000000000 Z
submission_3:
  :submitters:
  - :name: Ann Roe
    :sid: '7'
"""


def test_gradescope_teams_times_and_gaps(tmp_path):
    files = {"submission_metadata.yml": METADATA, "notes.txt": b""}
    for number in (1, 2, 4):
        files |= under(f"submission_{number}/", WORK)
    seen = look(write(tmp_path / "export", files))
    assert seen.files == {"00123": WORK, "7": {}, "submission_2": WORK, "submission_4": WORK}
    team = seen.students["00123"]
    assert (team.aliases, team.teammates) == (("mquill@example.edu",), ("tvance@example.edu",))
    assert team.handed_in == datetime(2026, 10, 15, 6, 30, 0, 500000, timezone.utc)
    assert (seen.students["7"].state, seen.unclaimed) == ("unreadable", ("notes.txt",))

    write(tmp_path, {"r.csv": b"id,email\n00123,\ntheo,TVance@example.edu\n7,\n"})
    enrolled = look(tmp_path / "export", roster=tmp_path / "r.csv")
    assert list(enrolled.students) == list(seen.students)
    assert enrolled.students["00123"].teammates == ("theo",)


@pytest.mark.parametrize("metadata", [b"a: [", b"- a list", b"\xff\xff"])
def test_damaged_gradescope_metadata(metadata, tmp_path):
    write(tmp_path, under("submission_1/", WORK) | {"submission_metadata.yml": metadata})
    with pytest.raises(GraderError, match="whose work is whose"):
        look(tmp_path)
