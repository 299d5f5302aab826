"""Inputs that would take hours or gigabytes, or raise a warning, if nothing stopped them."""

import numpy as np
import pytest

from grader.assignment import load_assignment
from grader.diagnosis.similarity import find_similar
from grader.errors import GraderError
from grader.sheets import read_sheet
from reference import pdpyflow
from reference.errors import FormatError
from reference.files import parse_patterns
from reference.network import Network, Sizes


def assignment(folder, rows=2, seeds=1, epochs=1, hidden=1, inputs=1, target=1):
    patterns = "".join(f"{'0 ' * inputs}{target * (row % 2)}\n" for row in range(rows))
    (folder / "t.pat").write_text(f"{rows} {inputs} 1\n{patterns}")
    (folder / "a.toml").write_text(
        f'name = "a"\nseeds = {list(range(seeds))}\n[[task]]\nname = "t"\npatterns = "t.pat"\n'
        f"retrain = {{ epochs = {epochs}, hidden = {hidden} }}\n"
    )
    return folder / "a.toml"


@pytest.mark.parametrize(
    ("settings", "key", "most", "factors"),
    [
        ({"hidden": 1000, "inputs": 98}, "seeds", 49, "seeds x weights"),
        ({"rows": 1000}, "seeds", 200, "seeds x patterns"),
        ({"epochs": 100_000}, "rows", 100, "epochs x patterns"),
        ({"epochs": 100_000, "rows": 100, "hidden": 333}, "seeds", 10, "weights x epochs x .*"),
    ],
)
def test_retraining_is_refused_just_past_each_limit(tmp_path, settings, key, most, factors):
    assert load_assignment(assignment(tmp_path, **settings, **{key: most})).patterns
    with pytest.raises(GraderError, match=f"{factors} is [0-9,]+, and the limit"):
        load_assignment(assignment(tmp_path, **settings, **{key: most + 1}))


@pytest.mark.filterwarnings("error")
def test_a_huge_target_is_refused_before_it_is_squared(tmp_path):
    with pytest.raises(GraderError, match="outside 0 to 1"):
        load_assignment(assignment(tmp_path, target=1e308))


def test_a_key_of_very_many_parts_is_refused(tmp_path):
    (tmp_path / "a.toml").write_text('name = "a"\n' + "a." * 501 + "b = 1")
    with pytest.raises(GraderError, match="line 2 is over the limit of 500 dots"):
        load_assignment(tmp_path / "a.toml")


@pytest.mark.parametrize(("width", "most"), [(1, 50_000), (100_000, 100)])
def test_a_sheet_is_refused_just_past_its_rows_or_padded_cells(tmp_path, width, most):
    path, text = tmp_path / "roster.csv", "id" + "," * (width - 1) + "\n" + "a\n,\n" * most
    path.write_text(text)
    assert len(read_sheet(path, ["id"]).rows) == most
    path.write_text(text + "a\n")
    with pytest.raises(GraderError, match="over the limit of 50,000 rows or 10,000,000 cells"):
        read_sheet(path, ["id"])


@pytest.mark.parametrize(("noise", "groups"), [(1e-4, [("ada", "bo")]), (0.1, [])])
def test_huge_networks_are_compared_in_their_own_order(noise, groups):
    one = Network.random(Sizes(2, 100_000, 1), np.random.default_rng(0), -1, 1)
    other = Network(one.sizes, one.values + noise)
    found = find_similar({"ada": {"xor.wts": one}, "bo": {"xor.wts": other}}, {})
    assert [group.ids for group in found] == groups


def test_a_large_file_is_read_only_if_it_is_plain_numbers_or_csv(tmp_path):
    padding = b" " * 4 * 2**20
    assert parse_patterns(b"1 1 1 0 1" + padding).teacher.tolist() == [[1]]
    with pytest.raises(FormatError, match="limit of 4 MB"):
        parse_patterns(b"1 1 1 0, 1" + padding)
    (tmp_path / "p.csv").write_bytes((b"p, 0 1, 1," + b" " * 2**16 + b"\n") * 65)
    assert len(pdpyflow.read_patterns(tmp_path / "p.csv")) == 65
