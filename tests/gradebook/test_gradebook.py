import csv
import io
from decimal import Decimal

import pytest

from grader.errors import GraderError
from grader.reports.gradebook import fill, read_gradebook
from tests.pages.made import results, student

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,HW4 (77309),HW5 Backprop (77310),Final Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,20.00,100.00,(read only)
"Quill, Märta",40117,00123,mquill,A01,sits in front,18.00,,90
"Okafor, Bayo",40252,00456,bokafor@example.edu,A01,,EX,,85
"Vance, Theo",40300,00789,tvance,A02,,11.50,EX,70
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 5512,Märta Quill,mquill@example.edu,Submitted,,100.00,Yes,-,"- one
- two"
Participant 5513,Bayo Okafor,bokafor@example.edu,Submitted,,100.00,Yes,-,
Participant 5514,Theo Vance,tvance@example.edu,Submitted,,100.00,No,-,
"""
GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)
Teilnehmer/in5512,Märta Quill,mquill@example.edu,Abgegeben,,"100,00",-
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text, column=None, encoding="utf-8", **options):
        (tmp_path / "export.csv").write_bytes(text.encode(encoding))
        return read_gradebook(tmp_path / "export.csv", column, ["hw5", "Backprop lab"], **options)

    return from_text


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def uploaded(gradebook, *students):
    """The marks by the system's id, and the reasons by the id of who was left out."""
    filled = fill(gradebook, results(*students))
    table = csv.DictReader(io.StringIO(filled.data.decode(), newline=""))
    marks = {row.get("ID", row.get("Identifier")): row[gradebook.title] for row in table}
    marks.pop("", None)
    return marks, {each.id: each.reason for each in filled.left_out}


def test_a_canvas_upload_touches_only_this_assignment_and_the_students_marked(read):
    filled = fill(read(CANVAS), results(student("40117", "87.50"), student("40300")))
    assert filled.data.decode() == (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW5 Backprop (77310)\r\n"
        "Points Possible,,,,,100.00\r\n"
        '"Quill, Märta",40117,00123,mquill,A01,87.5\r\n'
    )
    assert filled.left_out == [
        ("40252", "Okafor, Bayo", "in the gradebook, but no turn-in has their id"),
        ("40300", "Vance, Theo", "excused in Canvas"),
    ]


def test_a_moodle_upload_keeps_every_other_cell(read):
    filled = fill(read(MOODLE), results(student("5512", "7.25"), student("5514")))
    header, marta, *_ = rows(MOODLE)
    marta[4] = "7.25"
    assert rows(filled.data.decode()) == [header, marta]
    assert filled.left_out[1] == ("5514", "Theo Vance", "the grade is locked in Moodle")


@pytest.mark.parametrize("text", [CANVAS, MOODLE])
@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"pending": 40}, "awaits review, with 40 pending"),
        ({"final": False}, "awaits review"),
        ({"absent": True}, "handed in nothing"),
    ],
)
def test_a_mark_that_could_be_too_low_is_left_out(read, text, fields, reason):
    marks, reasons = uploaded(read(text), student("mquill", 0, **fields), student("bokafor", 0))
    assert list(marks.values()) == ["0"]
    assert reasons["mquill"] == reason


@pytest.mark.parametrize("known_as", ["40117", "00123", "MQuill"])
def test_any_id_finds_the_row(read, known_as):
    assert uploaded(read(CANVAS), student(known_as))[0] == {"40117": "100"}
    assert uploaded(read(CANVAS), student("repo", aliases=(known_as,)))[0] == {"40117": "100"}


def test_neither_a_name_nor_a_near_id_finds_a_row(read):
    marks, reasons = uploaded(
        read(CANVAS), student("Quill, Märta", name="Quill, Märta"), student("456")
    )
    assert marks == {}
    assert reasons["Quill, Märta"] == "not in the gradebook"
    assert "but for leading zeros it fits Okafor, Bayo (40252)" in reasons["456"]


def test_teammates_share_the_mark_even_if_the_roster_has_them_absent(read):
    team = student("mquill", 91, teammates=("00456", "stranger"))
    marks, reasons = uploaded(read(CANVAS), student("40252", 0, absent=True), team)
    assert marks == {"40117": "91", "40252": "91"}
    assert reasons == {"stranger": "not in the gradebook", "40300": "excused in Canvas"}


@pytest.mark.parametrize(
    "other",
    [student("00123", 20), student("mquill", pending=5), student("x", teammates=("00123",))],
)
def test_two_turn_ins_for_one_row_are_both_left_out(read, other):
    marks, reasons = uploaded(read(CANVAS), student("40117"), other)
    assert marks == {}
    assert reasons["40117"] == f"more than one turn-in fits the row: 40117, {other.id}"


def test_an_id_that_two_students_have_is_left_out(read):
    marks, reasons = uploaded(read(CANVAS.replace("00456", "40117")), student("40117"))
    assert marks == {}
    assert "Quill, Märta (40117) and Okafor, Bayo (40252)" in reasons["40117"]


def test_a_moodle_teams_number_is_not_taken_for_a_participants(read):
    marks, reasons = uploaded(
        read(MOODLE), student("5512", name="QUILL Marta"), student("5513", name="Team Red")
    )
    assert marks == {"Participant 5512": "100"}
    assert reasons["5513"] == "the worksheet gives this number to Bayo Okafor"


def test_an_id_saved_as_a_float_is_the_same_id(read):
    assert uploaded(read(CANVAS.replace("40117", "40117.0")), student("40117"))[0] == {
        "40117": "100"
    }


def test_a_row_with_no_canvas_id_is_not_left_for_canvas_to_match_by_name(read):
    marks, reasons = uploaded(read(CANVAS.replace("40117", "4.01E+04")), student("mquill"))
    assert marks == {}
    assert "line 4" in reasons["mquill"]


@pytest.mark.parametrize("text", [CANVAS, MOODLE])
def test_another_maximum_needs_scale(read, text):
    text = text.replace("100.00", "15.00")
    with pytest.raises(GraderError, match=r"out of 15 .* out of 100.* --scale"):
        read(text, max_score=Decimal(100))
    marta = student("mquill", "87.5")
    marks, reasons = uploaded(read(text), marta)
    assert marks == {}
    assert "--scale" in reasons["mquill"]

    scaled = read(text, max_score=Decimal(100), scale=True)
    assert list(uploaded(scaled, marta)[0].values()) == ["13.13"]
    assert fill(scaled, results(marta)).notes[1:] == [
        "Marks are scaled to a maximum of 15.",
        "Rounded to two decimals: mquill.",
    ]


def test_marks_are_not_scaled_to_nothing(read):
    with pytest.raises(GraderError, match="out of 0 in Canvas"):
        read(CANVAS.replace("100.00", "0.00"), max_score=Decimal(100), scale=True)


def test_extra_credit_goes_to_canvas_and_is_listed_for_moodle(read):
    assert uploaded(read(CANVAS), student("mquill", 105))[0] == {"40117": "105"}
    marks, reasons = uploaded(read(MOODLE), student("mquill", 105))
    assert marks == {}
    assert reasons["mquill"].startswith("Moodle would skip 105")


def test_a_changed_mark_and_an_unknown_maximum_are_pointed_out(read):
    text = 'Student,ID,Section,HW5\nQuill,1,A,"90,50"\nVance,2,A,80\n'
    filled = fill(read(text), results(student("1", "90.5"), student("2", 70)))
    assert "no Points Possible" in filled.notes[1]
    assert filled.notes[2] == "The upload changes marks already entered: 2 (80 becomes 70)."


@pytest.mark.parametrize("title", ["hw 5 (1)", "Homework #05: nets (1)", "Backprop Lab (1)"])
def test_the_assignment_is_found_by_its_name(read, title):
    text = f"Student,ID,Section,HW50 (2),HW5.1 (3),{title},HW5 Current Score\nQuill,1,A,,,,\n"
    assert read(text).title == title


@pytest.mark.parametrize("column", ["HW4 (77309)", "hw4", "77309"])
def test_column_names_the_assignment(read, column):
    assert read(CANVAS, column).title == "HW4 (77309)"


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CANVAS.replace("HW5", "A"), None, r"one of: 'HW4 \(77309\)', 'A Backprop \(77310\)'\.$"),
        (CANVAS.replace("HW4", "Homework 5 quiz"), None, "not evident"),
        (CANVAS, "Notes", "no assignment column is called 'Notes'"),
        (CANVAS.replace("100.00", "ten"), None, "line 3: 'ten' is not a number"),
        (CANVAS.splitlines()[0], None, "lists no students"),
        ("Student,ID,Section,Final Score\nQuill,1,A,\n", None, "no assignment column"),
        (MOODLE.replace("Last modified (grade)", "When"), None, "no column 'Last modified"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "not by a scale"),
        (MOODLE.replace("Participant 5513", "5513"), None, "line 4: '5513' is not like"),
        (MOODLE.replace("100.00,No", "50,No"), None, "line 5: the maximum grade, '50'"),
        (MOODLE, "Status", "from 'Grade' only"),
        (GERMAN, None, "another language"),
        ("id,name\n1,Quill\n", None, "neither a Canvas export"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused(read, text, column, cause):
    with pytest.raises(GraderError, match=cause):
        read(text, column)


def test_a_translated_worksheet(read):
    marks, _ = uploaded(read(GERMAN, "Bewertung", max_score=Decimal(100)), student("5512", "7.25"))
    assert marks == {"Teilnehmer/in5512": "7.25"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_european_spreadsheets_copy_gives_the_same_upload(read, encoding):
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(rows(CANVAS.replace("100.00", '"100,00"')))
    run = results(student("00123", "7.25"))
    assert fill(read(saved.getvalue(), encoding=encoding), run) == fill(read(CANVAS), run)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("ID,Student,SIS User ID,HW5", "Student,ID,Section,HW5"),
        ("ID,LastName,FirstName,HW5", "LastName,FirstName,ID,Section,HW5"),
        ("ID,Student,SIS Login ID,HW5", "Student,ID,SIS Login ID,Section,HW5"),
    ],
)
def test_the_leading_columns_are_ones_that_canvas_accepts(read, header, expected):
    filled = fill(read(f"{header}\n1,Quill,x,\n"), results(student("1")))
    assert filled.data.decode().splitlines()[0] == expected


@pytest.mark.parametrize(("text", "name"), [(CANVAS, "Quill, Märta"), (MOODLE, "Märta Quill")])
def test_a_name_is_not_a_formula(read, text, name):
    filled = fill(read(text.replace(name, "=1+1")), results(student("mquill")))
    assert "'=1+1" in rows(filled.data.decode())[-1]
