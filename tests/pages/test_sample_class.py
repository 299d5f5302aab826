from pathlib import Path

import pytest

from grader.grading import grade
from grader.reports.pages.names import page_path
from grader.reports.text import mark
from tests.pages.looking import PIXELS


@pytest.fixture(scope="module")
def graded():
    return grade(Path(__file__).parents[2] / "submissions", run=False)


def test_each_page_has_its_own_findings_and_names_nobody_else(graded, staff, tmp_path):
    page = staff(graded)
    assert "juno-tanh" in page.locator("#remarks details", has_text="funny-tanh").text_content()
    for student in graded.submissions:
        path = tmp_path / page_path(student.id)
        source = path.read_text(encoding="utf-8")
        assert [other.id for other in graded.submissions if other.id in source] == [student.id]
        page.goto(path.as_uri())
        assert page.locator(".total td").inner_text() == mark(student)
        shown = page.locator(".finding > :first-child > code:first-child").all_inner_texts()
        assert sorted(shown) == sorted(finding.code for finding in student.all_findings())


@pytest.mark.parametrize("name", ["ada-numpy", "ivo-columns", "juno-tanh"])
def test_the_surface_of_xor_is_xor_however_the_file_was_read(graded, staff, tmp_path, name):
    page = staff(graded)
    page.goto((tmp_path / page_path(name)).as_uri())
    image = page.locator("#task-xor .surface image").get_attribute("href")
    corners = [(x / 7, y / 7) for x in (1, 6) for y in (6, 1)]
    pixels = page.evaluate(PIXELS, [image, corners])
    assert [pixel[0] > 128 for pixel in pixels] == [False, True, True, False]
