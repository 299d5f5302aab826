import pytest

from reference import FormatError, read_patterns
from tests.reference.running import bp

SPACED = "name, input, target,\np00, 0 0, 0,\np01, 0 1, 1,\np10, 1 -0.5, 1,\n"
COMMAS = "p00, 0,0, 0\np01, 0,1, 1\np10, 1,-0.5, 1\n"
FORMS = {
    "spaced": SPACED.encode(),
    "commas": COMMAS.encode(),
    "windows": COMMAS.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": SPACED.replace("-", "\u2212").encode("utf-16"),
    "spreadsheet": SPACED.replace(", ", ",").encode() + b",,,\n",
    "semicolons": SPACED.replace(",", ";").encode(),
    "tabs": SPACED.replace(", ", "\t").replace(",", "").encode(),
    "quoted": b'XOR\n\n"p00","0 0","0"\n"p01","0 1","1"\n"p10","1 -0.5","1"',
}


def read(tmp_path, data):
    (path := tmp_path / "patterns.csv").write_bytes(data)
    return read_patterns(path)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_patterns(tmp_path, form):
    patterns = read(tmp_path, FORMS[form])
    assert patterns.names == ("p00", "p01", "p10")
    assert patterns.inputs.tolist() == [[0, 0], [0, 1], [1, -0.5]]
    assert patterns.teacher.tolist() == [[0], [1], [1]]


def test_names_may_be_numbers(tmp_path):
    patterns = read(tmp_path, b"name, input, target\n1, 0 0, 0\n2, 0 1, 1\n")
    assert (patterns.names, patterns.inputs.tolist()) == (("1", "2"), [[0, 0], [0, 1]])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("p00,0,0,0\np01,0,1,1", 1, "where its inputs end"),
        ("p00, 0, 0, 0", 1, "where its inputs end"),
        (COMMAS + "p11, 1, 0", 4, "has 1 inputs"),
        (COMMAS + "p11, 1,x, 0", 4, "'x' is not a number"),
        (COMMAS + "p11, 1,1e999, 0", 4, "not a number"),
    ],
)
def test_a_doubtful_row_is_refused(tmp_path, text, line, cause):
    with pytest.raises(FormatError, match=cause) as caught:
        read(tmp_path, text.encode())
    assert caught.value.line == line


def test_a_faulty_handout_file_keeps_its_own_message(tmp_path):
    with pytest.raises(FormatError, match="asks for"):
        read(tmp_path, b"4 2 1\n0 0 0\n")


def test_a_name_cannot_control_the_terminal(tmp_path):
    (path := tmp_path / "a.csv").write_text(COMMAS.replace("p01", "p\x1b[2J"))
    assert "p\\x1b[2J" in bp("-p", path, "-H", 1, "-e", 0, "--table").stdout
