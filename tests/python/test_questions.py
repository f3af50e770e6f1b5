"""What only Python adds to the further questions."""

from decimal import Decimal

import pandas
import pytest

import rbc

ROWS = [
    {"name": "small", "price": 3, "cpu": 4, "ram": 2, "max": 5},
    {"name": "big", "price": 5, "cpu": 8, "ram": 9, "max": 2},
]


def test_objectives_count_in_the_order_of_the_keywords_of_each_call():
    catalog = rbc.Catalog(ROWS)
    for _ in range(2):
        assert catalog.solve({"cpu": 8}, minimize="ram", maximize="cpu").amounts == {
            "ram": 4, "cpu": 8}
        assert catalog.solve({"cpu": 8}, maximize="cpu", minimize="ram").amounts == {
            "cpu": 36, "ram": 28}
    assert catalog.solve({"cpu": 8}).amounts is None


def test_from_takes_a_path_a_result_counts_or_a_frame(tmp_path):
    catalog, path = rbc.Catalog(ROWS), tmp_path / "in-use.json"
    old = catalog.solve({"cpu": 12}, exclude="big")
    old.write(path)
    for start in path, old, {"small": 3}, old.to_frame(), pandas.Series({"small": 3}):
        new = catalog.solve({"cpu": 16}, from_=start, max_changes=1)
        assert (new.counts, new.add, new.remove) == ({"small": 4}, {"small": 1}, {})
    assert catalog.solve({"cpu": 16}, from_={}).add == {"big": 2}
    assert catalog.solve({"cpu": 16}).add is None
    with pytest.raises(rbc.InputError, match="'small' is no whole number"):
        catalog.solve({"cpu": 16}, from_={"small": 1.5})
    with pytest.raises(rbc.InputError, match="no configuration"):
        catalog.solve({"cpu": 16}, from_=catalog.solve({"cpu": 99}))


def test_the_file_of_from_is_read_anew_by_each_call(tmp_path):
    catalog, path = rbc.Catalog(ROWS), tmp_path / "in-use.csv"
    for count in 1, 2:
        path.write_text(f"component,count\nsmall,{count}\n")
        assert catalog.solve({"cpu": 8}, from_=path).remove == {"small": count}


def test_a_frame_keeps_its_rows_that_are_bad_or_short():
    demands = pandas.DataFrame({"cpu": [8, "many", 36.5]}, index=list("abc"))
    frame = rbc.Catalog(ROWS).solve_many(demands, keep_going=True, allow_short=True)
    assert frame["status"].to_dict() == {"a": "optimal", "b": "error", "c": "short"}
    assert "many" in frame["reason"]["b"]
    assert frame["short"]["c"] == {"cpu": Decimal("0.5")}
