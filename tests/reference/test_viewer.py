import numpy as np
import pytest

from reference import Patterns, Settings, train, write_viewer
from tests.reference.running import TC, bp


@pytest.fixture
def xor(page, tmp_path):
    bp("--preset", "psych209", "--view", path := tmp_path / "xor.html")
    page.goto(path.as_uri())
    return page


def clicked(page, block, place=0):
    page.locator(f"#{block} button").nth(place).click()
    return float(page.inner_text("#readout").rpartition(" = ")[2])


def background(page, block, place):
    return page.locator(f"#{block} button").nth(place).evaluate("tile => tile.style.background")


def test_the_handouts_first_screen(xor):
    xor.select_option("#pattern", "p11")
    # The handout's equations, worked for p11 from the start weights.
    expected = {
        ("hidden-senders", 1): 1,
        ("hidden-w", 2): -0.038413,
        ("hidden-b", 1): -0.4025,
        ("hidden-net", 0): 0.432171 + 0.448781 - 0.27659,
        ("hidden-a", 0): 0.64665,
        ("hidden-de_da", 0): 0.2921 * 0.27208,
        ("hidden-de_dnet", 0): 0.01816,
        ("hidden-de_dnet", 1): 0.00573,
        ("hidden-de_dw", 3): 0.00573,
        ("output-a", 0): 0.6196,
        ("output-target", 0): 0,
        ("output-error", 0): 0.6196**2,
        ("output-de_da", 0): 1.2392,
        ("output-de_dnet", 0): 0.2921,
        ("output-de_dw", 0): 0.2921 * 0.64665,
        ("output-de_db", 0): 0.2921,
    }
    assert {tile: clicked(xor, *tile) for tile in expected} == pytest.approx(expected, rel=1e-3)
    assert xor.inner_text("#curve-value") == "epoch 0: tss = 1.05065"


def test_the_summed_gradient_is_the_sum_over_the_menu(xor):
    xor.fill("#epoch", "1")
    terms = []
    for name in "p00", "p01", "p10", "p11":
        xor.select_option("#pattern", name)
        terms.append(clicked(xor, "output-de_dw", 1))
    assert clicked(xor, "output-sum_w", 1) == pytest.approx(sum(terms), abs=1e-6)
    assert xor.inner_text("#readout").startswith("epoch 30: summed dE/dw from hidden 2 to output 1")


def test_colours_run_from_blue_through_grey_to_red(xor):
    xor.fill("#epoch", "12")
    assert xor.inner_text("#epoch-value").startswith("epoch 359:")
    assert background(xor, "output-w", 0) == "rgb(255, 0, 0)"
    assert background(xor, "output-w", 1) == "rgb(0, 0, 255)"
    assert background(xor, "output-target", 0) == "rgb(208, 208, 208)"
    xor.select_option("#pattern", "p01")
    assert background(xor, "output-target", 0) == "rgb(220, 156, 156)"


def test_the_tiles_follow_the_curve(xor):
    for epoch, checkpoint in ((30, 30), (89, 60)):
        xor.fill("#curve-epoch", str(epoch))
        assert xor.inner_text("#epoch-value").startswith(f"epoch {checkpoint}:")


def test_it_works_by_keyboard(xor):
    def press(keys):
        for key in keys.split():
            xor.keyboard.press(key)

    press("Tab ArrowRight")
    assert xor.inner_text("#curve-value") == "epoch 1: tss = 1.03527"
    press("Tab End Tab ArrowRight ArrowLeft Tab")
    assert xor.inner_text("#readout") == "pattern p11, epoch 0: activation of input 1 = 1"
    press("Tab ArrowDown ArrowRight ArrowRight")
    assert xor.inner_text("#readout") == "epoch 0: weight from input 2 to hidden 2 = 0.036489"
    press("Tab")
    assert xor.inner_text("#readout") == "epoch 0: bias of hidden 1 = -0.27659"


def test_a_narrow_screen_does_not_scroll_sideways(xor):
    xor.set_viewport_size({"width": 360, "height": 700})
    assert xor.evaluate("document.documentElement.scrollWidth") <= 360


def test_names_stay_text(page, tmp_path):
    names = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)> $data"]
    patterns = Patterns(np.eye(2), np.eye(2), names)
    write_viewer(path := tmp_path / "page.html", train(patterns, Settings(1, epochs=0)))
    page.goto(path.as_uri())
    assert page.locator("option").all_text_contents() == names


def test_a_large_run_is_sampled_and_says_so(page, tmp_path, monkeypatch):
    monkeypatch.setattr("reference.viewer.MOST_NUMBERS", 10_000)
    bp("-p", TC, "-H", 4, "-e", 30, "--view", path := tmp_path / "tc.html")
    page.goto(path.as_uri())
    assert f"{page.locator('option').count()} of the 32 patterns" in page.inner_text("#notes")
    page.locator("#epoch").press("End")
    assert page.inner_text("#epoch-value").startswith("epoch 30:")
    assert page.locator("#hidden-w button").count() == 64
