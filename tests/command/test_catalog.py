"""Every finding is explained and is tested, and what is generated from the source is current."""

import re

import pytest

from grader.catalog import all_codes
from scripts.generate import GENERATED
from tests.turnins import ROOT


def test_every_code_is_explained():
    for code in all_codes().values():
        assert code.meaning.endswith("."), code.name
        assert code.hint or code.severity == "note", code.name


def test_every_code_is_named_by_a_test():
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("*.py"))
    assert [name for name in all_codes() if f'"{name}"' not in tests] == []


def test_the_catalog_misses_no_code():
    source = "".join(path.read_text() for path in (ROOT / "grader").rglob("*.py"))
    declared = re.findall(r'(?:Code|@mistake)\(\s*"([a-z0-9-]+)"', source)
    assert len(declared) == len(set(declared))
    assert set(declared) <= all_codes().keys()


@pytest.mark.parametrize("name", GENERATED)
def test_generated_files_are_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == GENERATED[name](), "run: make generated"
