import re
from decimal import Decimal

import numpy as np
import pytest

from grader.errors import GraderError
from grader.grading import grade
from grader.psych209.form import form
from tests.psych209.sheets import PATTERNS, RIGHT, filled, four

H1, H2 = "Q1.1 dE/dnet of hidden 1", "Q1.1 dE/dnet of hidden 2"
SUMMED, WEIGHT = "Q1.3c summed gradient", "Q1.3c new weight"


@pytest.fixture
def mark(tmp_path):
    def graded(sheet, name="answers.txt", **others):
        (tmp_path / name).write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
        for other, text in others.items():
            (tmp_path / other).write_text(text)
        return grade(tmp_path, "psych209", mode="one").submissions[0]

    return graded


def faults(result):
    return [finding for finding in result.all_findings() if finding.severity != "note"]


def points(result):
    return result.score, result.pending


def check(result, id):
    return next(each for each in result.checks if each.id == id)


def by_hand(real):
    """Every answer, from the handout's equations in plain Python."""
    start = (0.432171, 0.448781, -0.27659), (-0.038413, 0.036489, -0.4025)
    w = [list(map(real, row)) for row in (*start, (0.272080, 0.081714, 0.2793))]
    steps, seen = [[0.0] * 3 for _ in w], {}

    def unit(weights, senders):
        return 1 / (1 + np.exp(-sum(a * b for a, b in zip(weights, senders, strict=True))))

    for epoch in range(271):
        summed = [[0.0] * 3 for _ in w]
        for name in PATTERNS:
            x = [int(name[1]), int(name[2]), 1]
            h = [unit(w[0], x), unit(w[1], x), 1]
            a = unit(w[2], h)
            error = a - (x[0] ^ x[1])
            top = 2 * error * a * (1 - a)
            de_dnet = [h[j] * (1 - h[j]) * w[2][j] * top for j in (0, 1)] + [top]
            seen[epoch, name] = (a, error**2, h[1], *de_dnet)
            for row, slope, senders in zip(summed, de_dnet, (x, x, h), strict=True):
                row[:] = [old + slope * sender for old, sender in zip(row, senders, strict=True)]
        if epoch == 30:
            answers = {SUMMED: summed[2][1], WEIGHT: w[2][1] - 0.25 * summed[2][1]}
        for j in range(3):
            for i in range(3):
                steps[j][i] = 0.9 * steps[j][i] - 0.25 * summed[j][i]
                w[j][i] += steps[j][i]
    for label, epoch, place in [
        ("Q1.2 output", 0, 0),
        ("Q1.2 squared error", 0, 1),
        ("Q1.3a output", 30, 0),
        ("Q1.3b dE/dnet of hidden 2", 30, 4),
        ("Q1.3c activation of hidden 2", 30, 2),
        ("Q1.3c dE/dnet of the output", 30, 5),
    ]:
        answers |= {f"{label} for {name}": seen[epoch, name][place] for name in PATTERNS}
    return answers | {
        H1: seen[0, "p11"][3],
        H2: seen[0, "p11"][4],
        "Q1.2 tss": sum(seen[0, name][1] for name in PATTERNS),
        "Q1.7 dE/dnet of hidden 2": seen[270, "p11"][4],
        "Q1.7 dE/dnet of the output": seen[270, "p11"][5],
    }


# PDPyFlow works in single precision.
BY_HAND = [by_hand(np.float64), by_hand(np.float32)]


def test_the_sample_answers_are_right(mark):
    assert {label: float(text) for label, text in RIGHT.items()} == pytest.approx(
        BY_HAND[0], rel=5e-4
    )
    result = mark(filled())
    assert (points(result), result.status, faults(result)) == ((40, 60), "review", [])


@pytest.mark.parametrize("answers", BY_HAND)
@pytest.mark.parametrize("digits", [2, 3, 4, 5, 6, 10])
def test_right_numbers_pass_at_any_precision(mark, answers, digits):
    typed = {label: f"{value:#.{digits}g}" for label, value in answers.items()}
    assert faults(mark(filled(typed))) == []


@pytest.mark.parametrize("factor", [0.8, 1.2])
def test_every_number_is_checked_and_no_feedback_gives_it_away(mark, factor):
    result = mark(filled({label: f"{v * factor:#.4g}" for label, v in BY_HAND[0].items()}))
    assert (result.score, len(faults(result))) == (0, len(RIGHT))
    for finding in faults(result):
        typed = float(finding.excerpt.rpartition("= ")[2])
        said = re.findall(r"-?\d+\.\d+", finding.message.partition(": ")[2] + finding.hint)
        assert set(map(float, said)) == {typed}


@pytest.mark.parametrize(
    "changes",
    [
        {H1: "0.6467 * (1 - 0.6467) * 0.2721 * 0.2921 = 0.01816"},
        {H1: "0.65 * 0.35 * 0.27 * 0.29 = 0.01781", H2: "0.4 * 0.6 * 0.082 * 0.29 = 0.005707"},
        {H1: "0.23 * 0.272 * 0.292 = 0.01827"},
        {H1: "0.2285 * 0.27208 * 0.289 = 0.017967", H2: "0.24 * 0.0817 * 0.289 = 0.00567"},
        {H1: "\n  0.2285 * 0.2721\n  * 0.2921\n  = 0.01816\nThat is small."},
        {"Q1.2 output for p11": "0.6057", "Q1.2 squared error for p11": "0.3669"}
        | {"Q1.2 tss": "1.0336"},
        four("Q1.2 output", "0.61 0.61 0.61 0.62")
        | four("Q1.2 squared error", "0.3721 0.1521 0.1521 0.3844")
        | {"Q1.2 tss": "1.0607"},
        four("Q1.2 output", "0.605 0.613 0.612 0.619")
        | four("Q1.2 squared error", "0.366 0.149 0.150 0.383")
        | {"Q1.2 tss": "1.048"},
        {SUMMED: "0.38*0.26 - 0.38*0.24 - 0.37*0.24 + 0.37*0.26 = 0.015", WEIGHT: "-0.025295"},
        {SUMMED: "0.0993 - 0.0917 - 0.0877 + 0.0961 = 0.0160", WEIGHT: "-0.0215 - 0.004 = -0.0255"},
        {SUMMED: "-0.0159"},
    ],
)
def test_right_work_from_rounded_figures_or_the_handouts_own(mark, changes):
    assert faults(mark(filled(changes))) == []


@pytest.mark.parametrize(
    ("label", "typed", "code", "said"),
    [
        (H1, "-0.018", "wrong-sign", "other sign"),
        (H1, "0.00908", "missing-factor-2", "leaving the 2 out"),
        (H1, "-0.0091", "missing-factor-2", "other sign and no 2"),
        (H1, "0.01931", "wrong-pattern", "p00"),
        (H1, "0.00573", "wrong-quantity", "hidden 2"),
        (H1, "0.0795", "wrong-quantity", "dE/da"),
        (H1, "0.0186", "wrong-number", "3 digits"),
        ("Q1.3c activation of hidden 2 for p00", "0.383", "wrong-number", "3 digits"),
        (H1, "0.02", "too-few-digits", "two significant"),
        (H1, "", "no-answer", "blank"),
        ("Q1.2 output for p01", "0.6196", "wrong-pattern", "p11"),
        ("Q1.3a output for p00", "0.6057", "wrong-epoch", "epoch 0"),
        ("Q1.7 dE/dnet of the output", "0.2863", "wrong-epoch", "epoch 240"),
        (SUMMED, "0.00795", "missing-factor-2", "2"),
        (WEIGHT, "-0.0176", "wrong-sign", "other sign"),
        (WEIGHT, "-0.02155 + 0.25*0.0159 = -0.017575", "wrong-sign", "other sign"),
        (WEIGHT, "-0.0235", "missing-factor-2", "2"),
        (WEIGHT, "-0.0215", "wrong-quantity", "before the step"),
    ],
)
def test_a_slip_is_named(mark, label, typed, code, said):
    sheet = filled({label: typed})
    [finding] = faults(result := mark(sheet))
    assert (finding.code, result.status) == (code, "fail")
    assert said in finding.message
    assert sheet.splitlines()[finding.line - 1].startswith(label)


def test_a_wrong_figure_does_not_make_what_is_built_on_it_right(mark):
    result = mark(filled({SUMMED: "0.10", WEIGHT: "-0.021545 - 0.25 * 0.10 = -0.046545"}))
    assert result.score == 34


def test_a_check_shares_its_points_among_its_numbers(mark):
    assert check(mark(filled({"Q1.2 output for p10": "0.7"})), "q1_2.outputs").score == Decimal(3)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: (text + "caf\u00e9").encode("cp1252"),
        lambda text: re.sub(r"(?<== )-", "\u2212", text).replace("0.", "0,"),
        lambda text: text.upper().replace(" = ", ":\t").replace(" ", "\u00a0"),
        lambda text: re.sub(r"(?m)^[#-].*\n", "", text),
        lambda text: "Ivy Invented\n" + text.replace("\n", "  \n\n"),
        lambda text: text.replace(" = ", " =\n"),
        lambda text: re.sub(r":\n(#.*\n)+", ": ", text),
        lambda text: form() + text,
    ],
)
def test_a_sheet_as_editors_save_it(mark, save):
    result = mark(save(filled()), name="Ivy's homework.TXT")
    assert (points(result), faults(result)) == ((40, 60), [])


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (filled({H1: "0.018 or 0.019"}), "more than one number"),
        (filled({H1: f"0.018\n{H1} = 0.019"}), "more than once"),
        (filled().replace(H1, "First unit"), "removed or reworded"),
        (filled({H1: "0.23 * 0.27 = 0.062\nand times 0.29 gives 0.018"}), "stands near it"),
        (filled({H1: "0.23 * 0.079 = 0.018, small as w = 0.27"}), "stands near it"),
        (filled({H1: ""}, prose="I got 0.018 for it."), "stands near it"),
        (filled({H1: "\u20130.018"}).encode("cp1252"), "UTF-8"),
    ],
    ids=lambda value: "" if len(value) > 30 else value,
)
def test_a_doubtful_line_goes_to_a_person(mark, sheet, cause):
    [finding] = faults(result := mark(sheet))
    assert (finding.code, points(result)) == ("unclear-answer", (36, 64))
    assert cause in finding.message


def test_an_explanation_is_shown_beside_the_keys_figures(mark):
    prose = "# The slope is small,\nand so is w = 0.27."
    [finding] = check(mark(filled(prose=prose)), "q1_1.explanation").findings
    assert finding.code == "explanation"
    assert finding.details[:2] == ("> # The slope is small,", "> and so is w = 0.27.")
    assert "p11 0.01816" in "".join(finding.details[2:])


def test_a_long_explanation_is_cut_and_says_so(mark):
    [finding] = check(mark(filled(prose="word\n" * 500)), "ex2.explanation").findings
    assert finding.details[99:101] == ("> word", "The rest is in the sheet.")


def test_a_blank_sheet_earns_nothing(mark):
    assert points(mark(form())) == (0, 0)


def test_blank_explanations_may_be_in_another_file(mark):
    assert points(mark(filled(prose=""))) == (40, 0)
    assert points(mark(filled(prose=""), **{"essay.pdf": "%PDF"})) == (40, 60)


@pytest.mark.parametrize(
    ("name", "data", "code", "pending"),
    [
        ("answers.txt", b"\n", "no-sheet", 0),
        ("answers.docx", b"PK\3\4\0", "unreadable-sheet", 100),
        ("answers.txt", b"{\\rtf1\n" + filled().encode(), "unreadable-sheet", 100),
        ("answers.txt", b"For the first question I got 0.018.", "unreadable-sheet", 100),
        ("answers.txt", filled().encode() + b" " * 2**20, "unreadable-sheet", 100),
    ],
    ids=["empty", "word", "rtf", "essay", "huge"],
)
def test_no_sheet_that_can_be_read(mark, name, data, code, pending):
    result = mark(data, name)
    assert (check(result, "sheet.file").findings[0].code, points(result)) == (code, (0, pending))


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[points.q1_1]\ndednet = 1", "`dednet`"),
        ("[points.q9]\nexplanation = 1", "`q9`"),
        ('[[task]]\nname = "a"\npatterns = "a.pat"', "not both"),
    ],
)
def test_a_mistake_in_the_assignment_is_refused(tmp_path, toml, cause):
    (file := tmp_path / "own.toml").write_text(f'name = "own"\n[sheet]\n{toml}')
    with pytest.raises(GraderError, match=cause):
        grade(tmp_path, file)
