import json
import re

import pytest

from grader.__main__ import run
from grader.plugins import module_names
from grader.psych209.form import read_sheet
from tests.psych209.sheets import PATTERNS, RIGHT, filled
from tests.reference.running import bp

HOSTILE = "<script>alert(1)</script> \x1b[2J [bold]x[/]\n::error::forged"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def grade(capsys):
    def output(words, status=0):
        capsys.readouterr()
        assert run(words.split()) == status
        return capsys.readouterr().out

    return output


@pytest.fixture
def _class(tmp_path):
    (tmp_path / "class" / "noor").mkdir(parents=True)
    (tmp_path / "class" / "noor" / "answers.txt").write_text(filled())
    wrong = {"Q1.1 dE/dnet of hidden 1": "-0.018", "Q1.2 tss": "\x1b[2J<b>"}
    (tmp_path / "class" / "otto.txt").write_text(filled(wrong, prose=HOSTILE))


def test_init_keeps_the_key_apart_from_the_blank_sheet(grade, tmp_path):
    grade("init --assignment psych209 course")
    [blank] = (tmp_path / "course" / "students").iterdir()
    assert {entry.text for [entry] in read_sheet(blank.read_bytes()).entries.values()} == {""}
    assert set(re.findall(r"(?<![Q\d])\d\.\d+", blank.read_text())) == {
        *("0.0042", "0.004", "0.3", "0.014")  # The instructions' examples.
    }
    words = "course/key.txt --assignment course/psych209.toml --format json"
    [key] = json.loads(grade(words, status=3))["submissions"]
    assert (key["score"], key["pending"]) == (40, 60)


@pytest.mark.usefixtures("_class")
def test_a_class_of_loose_sheets_and_folders(grade):
    results = json.loads(grade("class --assignment psych209 --format json"))
    marks = [(each["id"], each["score"], each["pending"]) for each in results["submissions"]]
    assert marks == [("noor", 40, 60), ("otto", 36, 62)]


@pytest.mark.usefixtures("_class")
@pytest.mark.parametrize("format", module_names("grader.reports.formats"))
def test_every_format_reports_a_sheet(grade, format):
    report = grade(f"class/otto.txt --assignment psych209 --format {format}", 1)
    assert "q1_1" in report.replace("\\", "")
    assert "\x1b" not in report
    assert not re.search(r"(?m)^\s*::error::forged", report)


@pytest.mark.usefixtures("_class")
def test_the_pages_show_the_prose_as_text(grade, tmp_path, page):
    grade("class --assignment psych209 --out out")
    shown = {}
    for path in (tmp_path / "out").rglob("*.html"):
        page.goto(path.as_uri())
        shown[path] = page.text_content("body")
    [own] = [text for path, text in shown.items() if "otto" in str(path.relative_to(tmp_path))]
    assert "<script>alert(1)</script>" in own
    assert "p11 0.01816" in own


def test_every_number_can_be_read_off_the_viewer(grade, tmp_path, page):
    bp("--preset", "psych209", "--view", "xor.html")
    page.goto((tmp_path / "xor.html").as_uri())

    def read(epoch, pattern, block, place=0):
        page.fill("#epoch", str(epoch // 30))
        page.select_option("#pattern", pattern)
        page.locator(f"#{block} button").nth(place).click()
        return page.inner_text("#readout").rpartition(" = ")[2]

    answers = {"Q1.2 tss": page.inner_text("#epoch-value").rpartition(" = ")[2]}
    for label, epoch, *tile in [
        ("Q1.2 output", 0, "output-a"),
        ("Q1.2 squared error", 0, "output-error"),
        ("Q1.3a output", 30, "output-a"),
        ("Q1.3b dE/dnet of hidden 2", 30, "hidden-de_dnet", 1),
        ("Q1.3c activation of hidden 2", 30, "hidden-a", 1),
        ("Q1.3c dE/dnet of the output", 30, "output-de_dnet"),
    ]:
        answers |= {f"{label} for {name}": read(epoch, name, *tile) for name in PATTERNS}
    weight, summed = read(30, "p00", "output-w", 1), read(30, "p00", "output-sum_w", 1)
    answers |= {
        "Q1.1 dE/dnet of hidden 1": read(0, "p11", "hidden-de_dnet"),
        "Q1.1 dE/dnet of hidden 2": read(0, "p11", "hidden-de_dnet", 1),
        "Q1.3c summed gradient": summed,
        "Q1.3c new weight": str(float(weight) - 0.25 * float(summed)),
        "Q1.7 dE/dnet of hidden 2": read(270, "p11", "hidden-de_dnet", 1),
        "Q1.7 dE/dnet of the output": read(270, "p11", "output-de_dnet"),
    }
    assert answers.keys() == RIGHT.keys()
    (tmp_path / "pia.txt").write_text(filled(answers))
    report = grade("pia.txt --assignment psych209 --format json", status=3)
    assert json.loads(report)["submissions"][0]["score"] == 40
