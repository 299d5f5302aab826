import subprocess
import sys
from pathlib import Path

import pytest

from tests.intake.support import HW5, WORK, look
from tests.packing import PACKINGS, read_class, under, write

SAMPLES = read_class(Path(__file__).parents[2] / "submissions")
CLASS = SAMPLES | {"Lee [late] (2)": WORK | {"src/net.py": b"pass\n"}, "zoë": WORK}


@pytest.mark.parametrize("packing", PACKINGS)
def test_one_class_gives_the_same_files_however_it_is_packed(packing, tmp_path):
    path, ids = PACKINGS[packing](CLASS, tmp_path)
    seen = look(path)
    assert seen.mode == "class"
    assert f"of {len(CLASS)} turn-ins" in seen.description
    assert seen.files == {ids[student]: files for student, files in CLASS.items()}
    assert list(seen.files) == sorted(ids.values())
    assert not any(seen.codes.values())
    assert seen.unclaimed == ()


def test_a_plain_folder_needs_no_archive_or_roster_library(tmp_path):
    write(tmp_path, under("hw5/", WORK | {"next_rand_index.m": b""}))
    program = f"""
import sys, pathlib, msgspec
before = set(sys.modules)
from grader.intake.discover import Expected, discover
with discover(pathlib.Path(sys.argv[1]), {HW5!r}) as intake:
    assert intake.submissions[0].files
print(*set(sys.modules) - before)
"""
    run = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, check=True)
    imported = set(run.stdout.decode().split())
    assert "grader.intake.discover" in imported
    slow = {"tarfile", "zipfile", "tempfile", "shutil", "yaml", "csv", "charset_normalizer"}
    assert not imported & slow
