import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.psych209.typed import Unclear, answer_in

MINUS, DASH, TIMES = "\u2212", "\u2013", "\u00d7"


@pytest.mark.parametrize(
    "text",
    [
        "-0.018",
        "-.018",
        "-0,018",
        f"{MINUS}0.018",
        f"{DASH} 0.018",
        "minus 0.018",
        "-1.8e-2",
        f"{MINUS}1,8E{MINUS}02",
        "-1.8 x 10^-2",
        "-1.8*10^(-2)",
        f"-1.8{TIMES}10\u207b\u00b2",
        "\uff0d\uff10.\uff10\uff11\uff18",
        "-0.018.",
        "**-0.018**",
        "about -0.018",
        "~-0.018",
        "\u2248 -0.018",
        "p11: -0.018",
        "-0.018 at epoch 30, for p11",
        "-0.018 - tiny!",
        "-0.018, which is negative",
        "-0.018 (as a = 0.65)",
        "-0.018 (0.23 * -0.27 * 0.29)",
        "-0.018  # w = 0.27",
        f"0.65(1 - 0.65) {TIMES} {MINUS}0.27 {TIMES} 0.29 = {MINUS}0.018",
        "a(1-a) w dE/dnet = 0.23 * -0.27 * 0.29 = -0.01811 \u2248 -0.018 (rounded)",
        "0.65 * 0.35 = 0.2275, times -0.079 = -0.018",
        "-0.018 = 0.23 * -0.27 * 0.29",
        "0.23 * -0.079 -> -0.018",
    ],
)
def test_ways_to_type_one_number(text):
    assert answer_in(text) == (-0.018, 0.001, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.018 or 0.019", "more than one"),
        ("0,61, 0,62", "more than one"),
        ("0.018, since a = 0.65", "starts with one number"),
        ("0.23 * 0.27 * 0.29", "calculation"),
        ("0.23 * 0.27 =", "no number"),
        ("0.6057\u00b2", "calculation"),
        ("0.6057 squared", "calculation"),
        ("2 * 0.009", "calculation"),
        ("2(0.009)", "calculation"),
        ("1 - 0.38", "calculation"),
        ("-(0.018)", "calculation"),
        ("0.018-", "calculation"),
        ("0.60-0.62", "range"),
        ("< 0.02", "range"),
        ("61%", "percentage"),
        ("0. 018", "calculation"),
        ("0.605 728", "calculation"),
        ("1.8 e-2", "calculation"),
        ("1.8e", "no number"),
        ("0.0.18", "no number"),
        ("O.018", "no number"),
        ("1e999", "no number"),
        ("see below", "no number"),
        ("0.018 (negative)", "called negative"),
        ("\ufffd0.018", "UTF-8"),
        ("1" * 3000, "characters long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_doubtful_answer_names_its_cause(text, cause):
    with pytest.raises(Unclear, match=cause):
        answer_in(text)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("0.61", True),
        ("0.60", True),
        ("0.606", True),
        ("0.6057", True),
        ("0.59", False),
        ("0.62", False),
        ("0.610", False),
        ("0.6058", False),
        ("0.60574", False),
        ("-0.61", False),
    ],
)
def test_a_number_is_held_to_the_digits_given(text, right):
    assert answer_in(text).states(0.605728) is right


@pytest.mark.parametrize("text", ["1" * 400, "0." + "0" * 400 + "61", "0.00e99", "0.00"])
def test_an_absurd_number_is_merely_wrong(text):
    assert not answer_in(text).states(0.605728)


@settings(derandomize=True, max_examples=300)
@given(st.floats(1e-4, 10), st.sampled_from([1, -1]), st.integers(2, 9), st.sampled_from("eg"))
def test_any_rounding_states_its_number(size, sign, digits, style):
    text = f"{sign * size:.{digits}{style}}"
    assert answer_in(text).value == float(text)
    assert answer_in(text.replace(".", ",")).states(sign * size)
