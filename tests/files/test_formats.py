"""Weight files as students' languages and editors really save them."""

import os
import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import grade
from reference.errors import FormatError
from reference.files import (
    format_patterns,
    format_weights,
    parse_patterns,
    parse_weights,
    read_weights,
)
from reference.network import Network, Patterns, Sizes
from tests.turnins import checks_of, good_files, write_turnin

# XOR by hand: an OR unit, an AND unit, and an output for "the first but not the second".
ROWS = [
    [-3.12345, -9.23456, -4.34567],
    [6.45678, 6.56789],
    [6.12389, 6.23498],
    [9.87654, -10.76543],
]
VALUES = [value for row in ROWS for value in row]
SEEDED = settings(derandomize=True, deadline=None, max_examples=150)


def text(number=str, between=" ", header="2 2 1", row="{}"):
    return "\n".join([header, *(row.format(between.join(map(number, r))) for r in ROWS)]) + "\n"


CLEAN = text()
SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": text(between="\t"),
    "blank lines and indents": "\n\n  " + CLEAN.replace("\n", "\n\n   "),
    "no last newline": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "one a line": "\n".join(CLEAN.split()),
    "one line": " ".join(CLEAN.split()),
    "save -ascii": text("{:.8e}".format, header=" 2.00000000e+00 2.00000000e+00 1.00000000e+00"),
    "%f": text("{:f}".format),
    "java": text(lambda v: f"{v:.6E}".replace("E+0", "E")),
    "msvc": text(lambda v: f"{v:.6e}".replace("e+", "e+0")),
    "bare point": text(lambda v: f"{v / 100:.7f}e2".replace("0.", ".", 1), header="2. 2. 1."),
    "plus": text("{:+}".format),
    "17 digits": text("{:.17g}".format),
    "glued": CLEAN.replace(" -", "-"),
}
READABLE = {
    "commas": (text(between=",", header="2,2,1"), "separators", 1, 2),
    "spreadsheet": (text(between=";", header="2;2;1", row="{};"), "separators", 1, 2),
    "no-break space": (text(between="\xa0"), "separators", 2, 9),
    "german": (CLEAN.replace(".", ","), "decimal-comma", 2, 3),
    "german csv": (text(between=";").replace(".", ","), "decimal-comma", 2, 3),
    "swedish": (CLEAN.replace(".", ",").replace("-", "\u2212"), "unicode-minus", 2, 1),
    "lists": (text(between=", ", row="[{}]"), "brackets", 2, 1),
    "arrays": (text(row="[[{}]]"), "brackets", 2, 1),
    "numpy 2": (text("np.float64({})".format), "brackets", 2, 1),
    "savetxt header": ("# XOR, 3000 epochs\n" + CLEAN, "text-in-file", 1, 1),
    "sizes as savetxt header": ("# " + CLEAN, "text-in-file", 1, 1),
    "title": ("Weights for XOR after 3000 epochs\n" + CLEAN, "text-in-file", 1, 1),
    "title with a colon": ("Epochs: 3000\n" + CLEAN, "text-in-file", 1, 1),
    "labels on their own": (text(row="W1:\n{}"), "text-in-file", 2, 1),
    "labels in front": (text(row="unit 1: {}"), "text-in-file", 2, 1),
    "bare labels": (text(row="W1 {}"), "text-in-file", 2, 1),
    "octave save": (text(row="# name: W\n# rows: 2\n {}"), "text-in-file", 2, 1),
    "remark at the end": (CLEAN + "final RMSE = 0.004\n", "text-in-file", 6, 1),
}
REFUSED = {
    **{
        word: (CLEAN.replace("6.56789", word), "diverged", "diverged")
        for word in ("nan", "-nan", "NaN", "inf", "Infinity", "-1.#IND", "1e999")
    },
    **{
        word: (CLEAN.replace("6.56789", word), "not-a-number", word)
        for word in ("1_0", "[D@5906ebcb", "...", "abc", "1.5.2", "0x10", "\u0663")
    },
    "word at a line's start": (CLEAN.replace("6.45678", "None"), "not-a-number", "None"),
    "cut short": (CLEAN[:-10], "too-few-numbers", "asks for 9 numbers after it, and there are 8"),
    "appended": (CLEAN * 2, "too-many-numbers", "appended"),
    "no biases": (CLEAN.replace(CLEAN.split("\n")[1], ""), "biases-missing", "W1 and W2"),
    **{
        header: (text(header=header), "bad-header", "header is wrong")
        for header in ("2.9 2 1", "0 2 1", "-2 2 1", "2 1000000000 1", "")
    },
    "empty": ("\n", "empty-file", "empty"),
    "mat": (b"MATLAB 5.0 MAT-file\0\1", "not-text", ".mat"),
    "npy": (b"\x93NUMPY\1\0", "not-text", ".npy"),
    "pickle": (pickle.dumps(VALUES), "not-text", "pickle"),
    "rtf": ("{\\rtf1\\ansi " + CLEAN + "}", "not-text", "RTF"),
    "lfs": ("version https://git-lfs.github.com/spec/v1\nsize 90\n", "not-text", "LFS"),
    "huge": (CLEAN + " " * 2**21, "file-too-large", "2 MB"),
}


def graded(tmp_path, content):
    files = good_files() | {"xor.wts": content}
    [result] = grade(write_turnin(tmp_path / "hw5", files), run=False).submissions
    return result, checks_of(result)


def read_as(result):
    return next(network.weights for network in result.networks if network.task == "xor")


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_the_same_result_as_a_clean_file(tmp_path, content):
    result, _ = graded(tmp_path, content)
    assert (result.status, result.score) == ("pass", 60)
    assert read_as(result) == pytest.approx(VALUES, abs=1e-9)


@pytest.mark.parametrize(("content", "code", "line", "column"), READABLE.values(), ids=READABLE)
def test_readable_but_not_the_format(tmp_path, content, code, line, column):
    result, checks = graded(tmp_path, content)
    finding = checks["xor.format"].findings[0]
    assert (finding.code, finding.line, finding.column) == (code, line, column)
    assert (checks["xor.format"].status, result.score) == ("fail", 59)
    assert read_as(result) == VALUES


@pytest.mark.parametrize(("content", "code", "words"), REFUSED.values(), ids=REFUSED)
def test_refused_with_the_cause(tmp_path, content, code, words):
    result, checks = graded(tmp_path, content)
    assert words in {f.code: f.message for f in checks["xor.format"].findings}[code]
    assert (result.score, result.pending) == (50, 0)
    assert checks["xor.behaviour"].blocked_by == "xor.format"


@pytest.mark.parametrize(
    "content",
    [
        "Run: 1 2 1\n1 1 1\n4 5 6 7",  # the first line is a title, or holds the header
        "1 1 1\n0,432171 1,254312",  # two decimals, or four whole numbers
    ],
)
def test_where_two_readings_fit_neither_is_taken(content):
    with pytest.raises(FormatError) as caught:
        parse_weights(content.encode())
    assert caught.value.problem.code == "ambiguous-file"


@pytest.mark.parametrize("kind", ["folder", "FIFO", "link"])
def test_what_is_not_a_file_is_never_opened(tmp_path, kind):
    path = write_turnin(tmp_path / "hw5", good_files() | {"xor.wts": None}) / "xor.wts"
    (tmp_path / "outside.wts").write_text(CLEAN)
    make = {"folder": os.mkdir, "FIFO": os.mkfifo, "link": lambda p: p.symlink_to("../outside.wts")}
    make[kind](path)
    [result] = grade(path.parent, run=False).submissions
    [finding] = checks_of(result)["xor.format"].findings
    assert (finding.code, result.score) == ("not-a-file", 50)
    assert kind in finding.message


def test_an_error_carries_its_line_and_column(tmp_path):
    (tmp_path / "a.wts").write_bytes(b"2 2 1\r\n0.5 caf\xe9 1\r\n")
    with pytest.raises(FormatError, match="line 2, column 5") as caught:
        read_weights(tmp_path / "a.wts")
    assert (caught.value.line, caught.value.column) == (2, 5)


def test_the_handouts_order_of_numbers():
    network = parse_weights(b"3 2 1  1 2 3  4 5 6  7 8 9  10 11")
    assert (network.hidden_bias.tolist(), network.output_bias.tolist()) == ([[1, 2]], [[3]])
    assert (network.w1.tolist(), network.w2.tolist()) == ([[4, 5, 6], [7, 8, 9]], [[10, 11]])


def test_negative_zero_is_a_number():
    assert parse_weights(b"1 1 1 -0 1. .5 +0.5").values.tolist() == [0, 1, 0.5, 0.5]


def test_a_pattern_file_with_the_wrong_count_says_how_many_it_has():
    with pytest.raises(FormatError, match="That makes 2 patterns"):
        parse_patterns(b"3 1 1\n0 1\n1 0\n")


finite = st.floats(allow_nan=False, allow_infinity=False)


@SEEDED
@given(st.tuples(*[st.integers(1, 4)] * 3), st.data())
def test_files_round_trip(counts, data):
    def draw(count):
        return np.array(data.draw(st.lists(finite, min_size=count, max_size=count)))

    network = Network(Sizes(*counts), draw(Sizes(*counts).total))
    again = parse_weights(format_weights(network, 17).encode())
    assert (again.sizes, again.values.tolist()) == (counts, network.values.tolist())
    rows, inputs, outputs = counts
    patterns = Patterns(*(draw(rows * n).reshape(rows, n) for n in (inputs, outputs)))
    same = parse_patterns(format_patterns(patterns, 17).encode())
    assert same.inputs.tolist() == patterns.inputs.tolist()
    assert same.teacher.tolist() == patterns.teacher.tolist()


pieces = st.sampled_from([*"0123456789.,;:-+eE#[] \n\r\0_x", "nan", "W1", "2 2 1 ", "\u2212"])


@SEEDED
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), pieces), max_size=6), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused(edits, tail):
    content = CLEAN
    for at, piece in edits:
        content = content[:at] + piece + content[at:]
    try:
        network = parse_weights(content.encode() + tail)
    except FormatError as error:
        lines = len(re.findall(r"\r\n|\r|\n", content)) + 1 + len(tail)
        assert (error.line or 1) <= lines  # noqa: PT017
    else:
        assert np.isfinite(network.values).all()
