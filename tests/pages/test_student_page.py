import base64
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from grader.reports.pages.student import student_pages
from grader.results import Adjustment, Band, Curve, Similar, TaskResult, Truth
from tests.pages.looking import PIXELS, words
from tests.pages.made import (
    AND,
    BAND,
    BITS,
    HOSTILE,
    HOSTILE_SHOWN,
    PROBE,
    check,
    finding,
    first_input,
    network,
    results,
    student,
)


def test_a_page_is_the_same_whoever_else_is_in_the_class():
    ada = student("ada", 90, networks=(first_input(),), teammates=("zeb",), folder="class/ada")
    zeb = student("zeb", networks=(network(AND, (2, 1, 1), [1, 2, 3, 4, 5], rmse=1e-5),))
    crowd = results(
        zeb,
        ada,
        tasks=(AND,),
        source="a folder holding zeb",
        similar=(Similar(("ada", "zeb"), ("and.wts",), "One network."),),
        unclaimed=("zeb.txt",),
    )
    (alone,) = student_pages(results(ada, tasks=(AND,)))
    assert list(student_pages(crowd))[1] == alone
    assert "zeb" not in alone


def test_the_mark_is_explained(feedback):
    checks = [
        check("and.format", "pass", "0.1"),
        check("and.behaviour", "pass", "0.2", decided="Checked at the desk."),
        check("xor.format", "fail", 1, finding(file="xor.wts", line=4, column=2, excerpt="1 nan")),
        check("xor.behaviour", "skip", 7, blocked_by="xor.format"),
        check("program.runs", "review", 40, finding("no-toolchain", "There is no Octave.")),
    ]
    ada = student(
        "ada",
        "7.250",
        pending=40,
        checks=checks,
        adjustments=(
            Adjustment("extra-credit", Decimal("9"), "PCA."),
            Adjustment("late", Decimal("-2.05"), "One day late."),
        ),
        comments=("Clear README.\nThank you.",),
        handed_in=datetime(2027, 12, 7, 23, 30, tzinfo=timezone(timedelta(hours=-8))),
    )
    page = feedback(results(ada))
    assert words(page.locator("#mark")) == "7.25/100 40 pending"
    assert "2027-12-07 23:30 UTC-08:00" in words(page.locator("header"))
    totals = page.locator("#points td.number").all_inner_texts()
    assert totals == ["0.3/0.3", "0/8", "0/40", "+9", "-2.05", "7.25/100, 40 pending"]
    assert page.locator("#comments p").inner_text() == "Clear README.\nThank you."
    assert "Set by the staff: Checked at the desk." in words(page.locator("#findings"))

    page.locator("#points .skip a").press("Enter")
    cause = words(page.locator(":target"))
    for part in ("xor.wts:4:2", "4 | 1 nan", "Compute deltas first.", "xor.behaviour (skipped)"):
        assert part in cause


def test_a_reproduction_can_be_saved_from_the_page_alone(feedback):
    failed = check("program.algorithm", "fail", 16, finding(reproduction=PROBE))
    page = feedback(results(student("ada", 84, checks=[failed])))
    assert PROBE.command in page.locator("#findings").inner_text()
    page.locator("summary", has_text="probe.pat").press("Enter")
    with page.expect_download() as saved:
        page.get_by_text("Save probe.pat").press("Enter")
    assert saved.value.suggested_filename == "probe.pat"
    assert Path(saved.value.path()).read_text() == PROBE.files["probe.pat"]


def test_print_shows_what_is_folded_away(feedback):
    failed = check("program.algorithm", "fail", 16, finding(reproduction=PROBE))
    page = feedback(results(student("ada", 84, checks=[failed])))
    assert not page.get_by_text("3 4 2").is_visible()
    page.emulate_media(media="print")
    assert page.get_by_text("3 4 2").evaluate("text => text.checkVisibility()")


def test_the_truth_table_and_the_surface_show_the_wrong_row(feedback):
    page = feedback(results(student("ada", 93, networks=(first_input(),)), tasks=(AND,)))
    rows = [words(row) for row in page.locator(".truth tbody tr").all()]
    assert rows == ["1 0 0 0 0.007", "2 0 1 0 0.007", "3 1 0 0 0.993 wrong", "4 1 1 1 0.993"]

    picture = page.locator(".surface image")
    shot = "data:image/png;base64," + base64.b64encode(picture.screenshot()).decode()
    corners = page.evaluate(PIXELS, [shot, [(0.4, 0.3), (0.4, 0.7), (0.6, 0.3), (0.6, 0.7)]])
    assert [red > blue for red, _, blue, _ in corners] == [False, False, True, True]
    ring, dot = page.locator(".surface .ring"), page.locator(".surface .on")
    assert [ring.get_attribute(name) for name in ("cx", "cy")] == ["85.7", "85.7"]
    assert [dot.get_attribute(name) for name in ("cx", "cy")] == ["85.7", "14.3"]


def test_each_output_has_a_surface_with_the_second_input_upwards(feedback):
    copy = TaskResult("copy", Truth(BITS, BITS), BAND)
    both = network(copy, (2, 2, 2), [-10, -10, -5, -5, 20, 0, 0, 20, 10, 0, 0, 10])
    page = feedback(results(student("ada", networks=(both,)), tasks=(copy,)))
    bright = []
    for image in page.locator(".surface image").all():
        pixels = page.evaluate(PIXELS, [image.get_attribute("href"), [(0.1, 0.1), (0.9, 0.9)]])
        bright.append([pixel[0] > 128 for pixel in pixels])
    assert bright == [[False, True], [True, False]]


def test_the_student_is_placed_on_the_band(feedback):
    trace = Curve("xor.log", [1, 500, 1000, 2000], [1, float("nan"), 0.01, 0.001])
    ada = student("ada", networks=(first_input(),), curves={"and": (trace,)})
    page = feedback(results(ada, tasks=(AND,)))
    across = {t.text_content(): t.get_attribute("x") for t in page.locator(".chart text").all()}
    up = {t.text_content(): t.get_attribute("y") for t in page.locator(".chart .end").all()}
    meets = page.locator(".meets")
    assert (meets.get_attribute("cx"), meets.get_attribute("cy")) == (across["500"], up["0.1"])
    points = page.locator("polyline.curve").get_attribute("points").split()
    assert points[1:] == [f"{across['1,000']},{up['0.01']}", f"{across['2,000']},{up['0.001']}"]
    assert "xor.log" in page.locator(".chart figcaption").inner_text()


@pytest.mark.parametrize("rmse", [0.0, 1e300, float("inf"), float("nan")])
@pytest.mark.parametrize("band", [BAND, Band(0, [], [], [], [])])
def test_any_rmse_stays_on_the_chart(feedback, rmse, band):
    task = TaskResult("and", AND.truth, band)
    ada = student(
        "ada",
        networks=(network(task, (2, 1, 1), [0] * 5, rmse=rmse, reached_at=None),),
        curves={"and": (Curve("and.log", [1, 2], [1, rmse]),)},
    )
    page = feedback(results(ada, tasks=(task,)))
    points = page.locator("polyline.curve").get_attribute("points").split()
    assert all(0 <= float(point.split(",")[1]) <= 170 for point in points)


def test_only_the_wrong_shapes_are_drawn_from_the_students_own_patterns(feedback):
    t, c = [1, 1, 1, 0, 1, 0, 0, 1, 0], [0, 1, 1, 0, 1, 0, 0, 1, 1]
    theirs = TaskResult("tc", Truth([c, t], [[0], [1]], grid=3), BAND)
    ours = TaskResult("tc", Truth([[0] * 16], [[0]], grid=4), BAND)
    never = network(theirs, (9, 1, 1), [0, -2] + [0] * 10, truth=theirs.truth)
    page = feedback(results(student("ada", networks=(never,)), tasks=(ours,)))
    assert words(page.locator(".shapes li")) == "target 1 got 0.119"
    image = page.get_by_alt_text("Pattern 2: ###/.#./.#.")
    cells = [((x + 0.5) / 3, (y + 0.5) / 3) for y in range(3) for x in range(3)]
    pixels = page.evaluate(PIXELS, [image.get_attribute("src"), cells])
    assert [int(pixel[0] < 128) for pixel in pixels] == t


def test_a_long_table_shows_its_first_wrong_rows_and_says_so(feedback):
    inputs = np.random.default_rng(0).normal(size=(1000, 30)).tolist()
    task = TaskResult("wide", Truth(inputs, [[row % 2] for row in range(1000)]), BAND)
    never = network(task, (30, 1, 1), [0, -2] + [0] * 31)
    page = feedback(results(student("ada", networks=(never,)), tasks=(task,)))
    numbers = page.locator(".truth td:first-child").all_inner_texts()
    assert numbers == [str(number) for number in range(2, 101, 2)]
    assert words(page.locator(".truth figcaption")) == "The first 50 of the 500 wrong rows."


def test_an_answer_sheet_has_no_networks(feedback):
    page = feedback(results(student("ada", checks=[check("q1"), check("q2", "fail")])))
    assert page.locator("h2").all_inner_texts() == ["Points", "Findings"]


def test_a_students_text_stays_text_and_fits_a_phone(feedback):
    text = dict.fromkeys(("message", "hint", "file", "excerpt"), HOSTILE)
    said = finding(**text, details=(HOSTILE, "w" * 300))
    ada = student(
        HOSTILE,
        name="Zoë " + HOSTILE,
        checks=[check("and.format", "fail", 1, said, decided=HOSTILE)],
        comments=(HOSTILE,),
        adjustments=(Adjustment("extra-credit", Decimal(1), HOSTILE),),
        networks=(first_input(),),
        curves={"and": (Curve(HOSTILE, [1, 2], [1, 1]),)},
    )
    page = feedback(results(ada, tasks=(AND,)))
    assert page.locator("body").inner_text().count(HOSTILE_SHOWN) == 11
    assert page.locator("script, img").count() == 0
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
