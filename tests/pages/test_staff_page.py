from grader.diagnosis.readings import COLUMN_MAJOR
from grader.reports.gradebook import LeftOut
from grader.results import Similar
from tests.pages.looking import words
from tests.pages.made import HOSTILE, HOSTILE_SHOWN, check, finding, results, student

COLUMNS = check("xor.format", "fail", 1, COLUMN_MAJOR("By columns."))
WAITING = check("program.runs", "review", 40, finding("no-toolchain", "There is no Octave."))
CLASS = results(
    student("s10", 100, name="Zoë Quill", aliases=("00123",), checks=[check("xor.format")]),
    student("s2", "9.5", checks=[COLUMNS]),
    student("s3", 59, pending=40, status="fail", checks=[COLUMNS, WAITING]),
    student("s4", "9.25", checks=[check("xor.format", "fail", 1, finding("column-major-too"))]),
    student("s5", 0, name="Theo Vance", absent=True),
    notes=("Programs ran under Landlock.",),
    similar=(Similar(("s2", "last-year/s9"), ("tc.wts",), "They agree to 3 decimals."),),
    unclaimed=("stray.pdf",),
    not_covered=("Training until convergence.",),
)


def listed(page):
    return page.locator("#students tbody th:visible").all_inner_texts()


def test_the_table_sorts_by_keyboard(staff):
    page = staff(CLASS)
    score = page.get_by_role("button", name="Score")
    score.press("Enter")
    assert listed(page) == ["s5", "s4", "s2", "s3", "s10"]
    score.press("Space")
    assert listed(page) == ["s10", "s3", "s2", "s4", "s5"]
    assert page.locator("[aria-sort=descending]").inner_text() == "Score"
    page.get_by_role("button", name="Id").press("Enter")
    assert listed(page) == ["s2", "s3", "s4", "s5", "s10"]


def test_the_table_is_searched_and_filtered(staff):
    page = staff(CLASS)
    for query, found in {"quill ZOE": ["s10"], "00123": ["s10"], "[(": []}.items():
        page.get_by_label("Search").fill(query)
        assert listed(page) == found
    page.locator("#mistakes").get_by_role("link", name="column-major", exact=True).press("Enter")
    assert listed(page) == ["s2", "s3"]
    page.get_by_label("Show").select_option("not final")
    assert listed(page) == ["s3"]
    assert page.get_by_role("status").inner_text() == "Showing 1 of 5."


def test_the_figures_leave_out_absent_students(staff):
    page = staff(CLASS)
    assert "Lowest 9.25, median 34.25, mean 44.4, highest 100." in words(page.locator("#spread"))
    assert page.locator(".histogram b").all_inner_texts() == list("2000010001")
    assert words(page.locator("#checks tbody tr").first) == "xor.format 3 (75%)"
    commonest = words(page.locator("#mistakes tbody tr").first)
    assert commonest == f"column-major {COLUMN_MAJOR.meaning} 2"


def test_everything_for_a_person_is_listed(staff):
    page = staff(CLASS, left_out=[LeftOut("40300", "Okafor, Bayo", "excused in Canvas")])
    for section, text in {
        "main": "Programs ran under Landlock.",
        "#review": "s3 program.runs: There is no Octave.",
        "#similar": "s2, last-year/s9 · tc.wts They agree to 3 decimals.",
        "#left-out": "40300 (Okafor, Bayo): excused in Canvas",
        "#absent": "s5 (Theo Vance)",
        "#unclaimed": "stray.pdf",
        "#not-covered": "Training until convergence.",
    }.items():
        assert text in words(page.locator(section))
    assert page.locator("#similar a, #left-out a").all_inner_texts() == ["s2"]


def test_a_mark_that_is_not_final_is_listed_though_nothing_is_pending(staff):
    stale = finding("stale-decision", "The files have changed.", "warning")
    page = staff(results(student("ada", final=False, findings=(stale,))))
    assert "ada: The files have changed." in words(page.locator("#review"))


def test_a_class_where_nobody_handed_in(staff):
    page = staff(results(student("ada", 0, absent=True)))
    assert listed(page) == ["ada"]
    assert page.locator("#spread").count() == 0


def test_a_students_text_stays_text_and_fits_a_phone(staff):
    waiting = check("program.runs", "review", 40, finding(message=HOSTILE))
    page = staff(
        results(
            student(HOSTILE, pending=40, name=HOSTILE, aliases=(HOSTILE,), checks=[waiting]),
            source=HOSTILE,
            similar=(Similar((HOSTILE,), (HOSTILE,), HOSTILE),),
            unclaimed=(HOSTILE, "w" * 300),
        ),
        left_out=[LeftOut(HOSTILE, HOSTILE, HOSTILE)],
    )
    assert page.locator("body").inner_text().count(HOSTILE_SHOWN) == 12
    assert page.locator("script, img").count() == 1
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_print_shows_the_whole_of_a_long_table(staff):
    page = staff(results(*(student(f"s{number}") for number in range(100))))
    clipped = "box => box.scrollHeight > box.clientHeight"
    assert page.locator(".scroll").evaluate(clipped)
    page.emulate_media(media="print")
    assert not page.locator(".scroll").evaluate(clipped)
