from datetime import datetime, timezone

import pytest

from grader.errors import GraderError
from grader.intake.times import parse_time
from tests.intake.support import WORK, look
from tests.packing import tar, under, write

WHEN = datetime(2026, 10, 15, 6, 30, tzinfo=timezone.utc)  # 23:30 in California


@pytest.fixture
def enrolled(tmp_path):
    def run(roster, folders=("ann", "bo"), **options):
        for folder in folders:
            write(tmp_path, under(f"{folder}/", WORK))
        write(tmp_path, {"roster.csv": roster.encode()})
        return look(tmp_path, roster=tmp_path / "roster.csv", **options)

    return run


def test_a_plain_roster(enrolled):
    seen = enrolled(
        "ID,Name,E-mail,Username,Handed in\n"
        "00123,Ann Roe,ann@example.edu,Ann,2026-10-14 23:30 -07:00\n"
        "00124,Cy Poe,cy@example.edu,cy,\n"
        "00125,Di Low,,di-low,\n",
        folders=("ann", "bo", "cse150-hw5-di-low"),
    )
    ann, absent = seen.students["ann"], seen.students["00124"]
    assert (ann.name, ann.handed_in) == ("Ann Roe", WHEN)
    assert ann.aliases == ("00123", "Ann", "ann@example.edu")
    assert (absent.state, absent.name) == ("absent", "Cy Poe")
    assert seen.codes == {
        "00124": ["nothing-handed-in"],
        "ann": [],
        "bo": ["not-on-roster"],
        "cse150-hw5-di-low": [],
    }
    assert (seen.description, seen.unclaimed, seen.notes) == ("a folder of 3 turn-ins", (), ())


def test_a_canvas_export(enrolled):
    seen = enrolled(
        "Student,ID,SIS User ID,SIS Login ID,Section,HW5 (77310)\n"
        ",,,,,Manual Posting\n    Points Possible,,,,,100\n"
        '"Roe, Ann",40117,40118,ann,A,\n"Poe, Bo",40118,,bo,A,\n"Student, Test",9,,f3a,A,\n',
        folders=("ann", "40118"),
    )
    assert {id: (s.name, s.aliases) for id, s in seen.students.items()} == {
        "ann": ("Roe, Ann", ("40117",)),
        "40118": ("Poe, Bo", ("bo",)),
    }


MOODLE = (
    'Identifier,"Full name",Grade,"Last modified (submission)","Last modified (grade)"\n'
    '"Participant 5512","Ann Roe",,"Wednesday, 14 October 2026, 11:30 PM",-\n'
    '"Participant 5513","Bo Poe",,-,-\n'
)


def test_a_moodle_worksheet_needs_a_zone_for_its_times(enrolled):
    folders = ["Ann Roe_5512_assignsubmission_file"]
    without = enrolled(MOODLE, folders)
    assert [(s.id, s.state, s.handed_in) for s in without.submissions] == [
        ("5512", "present", None),
        ("5513", "absent", None),
    ]
    assert "time zone" in without.notes[0]
    placed = enrolled(MOODLE, folders, zone="America/Los_Angeles")
    assert (placed.students["5512"].handed_in, placed.notes) == (WHEN, ())
    with pytest.raises(GraderError, match="not a time zone"):
        enrolled(MOODLE, folders, zone="Pacific")


def test_two_turn_ins_of_one_student_both_say_so(enrolled):
    seen = enrolled("id,username\nann,bo\n")
    assert seen.codes == {"ann": ["duplicate-id"], "bo": ["duplicate-id"]}


def test_the_roster_tells_a_student_from_an_earlier_attempt(enrolled, tmp_path):
    write(tmp_path, {"sam.tar": tar(WORK), "sam-1.tar": tar(WORK)})
    assert enrolled("id\nsam\nsam-1\n", ()).files == {"sam": WORK, "sam-1": WORK}


def test_one_turn_in_makes_nobody_absent(enrolled, tmp_path):
    seen = enrolled(f"id,first name,last name\n{tmp_path.name},Ann,Roe\nbo,Bo,Poe\n", ["hw5"])
    assert [student.name for student in seen.submissions] == ["Ann Roe"]


def test_a_roster_that_matches_nobody_is_pointed_out(enrolled):
    assert "right roster" in enrolled("id\ncy\n").notes[0]


@pytest.mark.parametrize("dates", [("10/14/2026", "10/11/2026"), ("14/10/26", "11/10/26")])
def test_the_column_says_whether_the_day_comes_first(dates, enrolled):
    seen = enrolled("id,handed in\nann,{} 9:00Z\nbo,{} 9:00Z\n".format(*dates))
    assert seen.students["bo"].handed_in == datetime(2026, 10, 11, 9, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("name\nAnn\n", "no column of ids"),
        ("id,name\n", "no students"),
        ("id,name\nann,Ann\n\n,Bo\n", "line 4: this row has no id"),
        ("id,name\nann,Ann\nANN,Other\n", "lines 2 and 3"),
        ("id,handed in\nann,2026-10-14\n", "line 2: '2026-10-14' is not a date with a time"),
        ("id,handed in\nann,10/11/2026 9:00\n", "day or the month first"),
    ],
)
def test_a_bad_roster(roster, cause, enrolled):
    with pytest.raises(GraderError, match=cause):
        enrolled(roster)


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-15T06:30:00Z",
        "2026-10-14T23:30:00.000-07:00",
        "2026-10-14 23:30:00 -0700",
        "2026-10-15 06:30 UTC",
        "15.10.2026 08:30 +02",
        "Wednesday, October 14, 2026, 11:30\u202fPM -07:00",
        "Oct 15, 2026 at 12:30am GMT-06:00",
    ],
)
def test_ways_to_write_a_time(text):
    assert parse_time(text) == WHEN


@pytest.mark.parametrize("text", ["soon", "2026-10-14 23:30 PST", "2026-02-30 9:00", "46309.97"])
def test_what_is_no_time(text):
    assert parse_time(text) is None
