import pytest

from grader.errors import GraderError
from grader.sheets import read_sheet

CLEAN = 'id,name\n00123,"Müller, Zoë"\n7,Renée O\u2019Neil\n'
ROWS = [["00123", "Müller, Zoë"], ["7", "Renée O\u2019Neil"]]


@pytest.fixture
def read(tmp_path):
    def run(data):
        (tmp_path / "r.csv").write_bytes(data)
        return read_sheet(tmp_path / "r.csv", ["id", "name"])

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("top", ["", "sep={0}\n", "CSE 150; fall{0}\n{0}\n"])
def test_ways_to_save_a_sheet(encoding, newline, delimiter, top, read):
    text = top.format(delimiter) + CLEAN.replace(", ", "|").replace(",", delimiter) + delimiter
    sheet = read(text.replace("|", ", ").replace("\n", newline).encode(encoding))
    assert (sheet.header, sheet.rows, sheet.delimiter) == (["id", "name"], ROWS, delimiter)
    assert len(sheet.above) == top.startswith("CSE")


@pytest.mark.parametrize("name", ["é", "José", "Weiß", "Àéîõü Çñ", "Šárka", "Ægir Þór", "ÉLODIE"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_short_name_keeps_its_letters(name, encoding, read):
    assert read(f"id,name\n1,{name}".encode(encoding)).rows == [["1", name]]


@pytest.mark.parametrize("name", ["沪烈", "Николай", "محمد", "Nguyễn"])
def test_utf_8_is_never_taken_for_windows_1252(name, read):
    rows = [["1", name], *([str(id), "Marta Quill"] for id in range(2, 30))]
    assert read("\n".join(map(",".join, [["id", "name"], *rows])).encode()).rows == rows


def test_rows_are_as_long_as_the_header(read):
    sheet = read(b'Name\n ID ,Name\n1\n\n2,"two\nlines",,\n3,c\n')
    assert (sheet.above, sheet.rows) == ([["Name"]], [["1", ""], ["2", "two\nlines"], ["3", "c"]])
    assert (sheet.lines, sheet.column("login", "id"), sheet.column("login")) == ([3, 5, 7], 0, None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no header row"),
        (b"1,Ann\n", "no header row"),
        (b"PK\3\4", "Save the sheet as CSV"),
        (b"\0\1\2\x81\x8d", "not text"),
        (b"id,name\n1,Roe, Ann\n", "line 2: 3 cells"),
        (b'id,name\n1,"Ann\n2,Bo\n', "line 2: check the double quotes"),
    ],
)
def test_trouble_is_named(data, cause, read):
    with pytest.raises(GraderError, match=cause):
        read(data)


def test_a_missing_file(tmp_path):
    with pytest.raises(GraderError, match="Cannot read"):
        read_sheet(tmp_path / "none.csv", ["id"])
