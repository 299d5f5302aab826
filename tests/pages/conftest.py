import pytest

from grader.reports.folder import write_folder


@pytest.fixture
def staff(page, tmp_path):
    """Writes results, and opens the staff's page."""

    def opened(results, **options):
        write_folder(results, tmp_path, **options)
        page.goto((tmp_path / "index.html").as_uri())
        return page

    return opened


@pytest.fixture
def feedback(staff):
    """Writes results, and follows the staff page's link to the first student."""

    def opened(results):
        page = staff(results)
        page.locator("#students tbody a").first.click()
        page.wait_for_url("**/feedback/*")
        return page

    return opened
