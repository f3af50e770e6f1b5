"""What the package writes, and checks and rules in code."""

import csv
import pickle
import shutil

import pandas
import pytest

import rbc
from common import OFFICE, RACK, command, run


def test_no_input_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RACK, "c.csv")
    (tmp_path / "limits.csv").write_text("resource,min\ncores,8\n")
    catalog = rbc.Catalog.read("c.csv", where={"price<": 5000})
    monkeypatch.chdir("/")
    for name in "c.csv", "limits.csv":
        before = (tmp_path / name).read_bytes()
        with pytest.raises(rbc.InputError, match="will not overwrite an input"):
            catalog.write(tmp_path / name, limits=tmp_path / "limits.csv")
        assert (tmp_path / name).read_bytes() == before


def test_a_result_overwrites_none_of_its_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"d.csv": "cores\n8\n", "l.csv": "resource,max\ncores,99\n",
             "f.csv": "component,count\na,1\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    catalog = rbc.Catalog([{"name": "a", "price": 1, "cores": 2}])
    catalog.solve({"cores": 2}, library="cases.db", learn=True)
    options = {"limits": "l.csv", "from_": "f.csv", "library": "cases.db"}
    results = [catalog.solve("d.csv", **options), *catalog.solve_many("d.csv", **options)]
    monkeypatch.chdir("/")
    for result in results:
        for name in *files, "cases.db":
            with pytest.raises(rbc.InputError, match="will not overwrite an input"):
                result.write(tmp_path / name, "csv")
        result.write(tmp_path / "new.csv")
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_no_result_overwrites_the_library_that_its_solve_created(tmp_path):
    catalog, library = rbc.Catalog([{"name": "a", "price": 1, "cores": 2}]), tmp_path / "cases.db"
    demands = [{"cores": 2}, {"cores": "many"}]
    results = catalog.solve_many(demands, library=library, learn=True, keep_going=True)
    assert [result.status for result in results] == ["optimal", "error"]
    for result in results:
        with pytest.raises(rbc.InputError, match="will not overwrite an input"):
            result.write(library, "csv")


def test_the_order_is_that_of_the_command_even_after_other_solves_and_a_pickle():
    office = rbc.Catalog.read(OFFICE)
    result = office.solve({"desks": 6, "screens": 8}, own={"desktop": 2}, price={"monitor": 99.5})
    office.solve({"desks": 1})
    printed = run("solve", OFFICE, "--need=desks=6", "--need=screens=8", "--own=desktop=2",
                  "--price=monitor=99.5", "--format=order").stdout
    for copy in result, pickle.loads(pickle.dumps(result)):
        rows = [{key: str(value) for key, value in row.items()} for row in copy.order]
        assert rows == list(csv.DictReader(printed.splitlines()))
    assert sum(row["cost"] for row in result.order) == result.cost


@pytest.mark.parametrize("name, chosen", [("r.csv", None), ("r.csv", "order"), ("r.dot", None)])
def test_a_result_is_written_as_the_command_writes_it(rack, tmp_path, name, chosen):
    rack.solve({"cores": 48}, top=3).write(tmp_path / name, chosen)
    formats = ["--format", chosen] if chosen else []
    run("solve", RACK, "--need=cores=48", "--top=3", "--output", tmp_path / f"c{name}", *formats)
    assert (tmp_path / name).read_text() == (tmp_path / f"c{name}").read_text()


def test_a_result_makes_a_workbook_and_no_file_of_a_false_name(rack, tmp_path):
    result = rack.solve({"cores": 48})
    result.write(tmp_path / "r.xlsx")
    assert pandas.read_excel(tmp_path / "r.xlsx", "Order").cost.sum() == 7270
    with pytest.raises(rbc.InputError, match="cannot be written as .pdf"):
        result.write(tmp_path / "r.pdf")


def test_a_trace_is_that_of_the_command(rack, tmp_path):
    rack.solve({"cores": 48}, method="cblr", trace=tmp_path / "a.jsonl")
    run("solve", RACK, "--need=cores=48", "--method=cblr", "--trace", tmp_path / "b.jsonl")
    assert (tmp_path / "a.jsonl").read_text() == (tmp_path / "b.jsonl").read_text() != ""
    with pytest.raises(rbc.InputError, match="takes one demand"):
        rack.solve_many([{"cores": 1}, {"cores": 2}], method="cblr", trace=tmp_path / "c.dot")
    assert not (tmp_path / "c.dot").exists()


@pytest.mark.parametrize("webs", [0, 2, 3, 4])
def test_a_check_says_what_the_command_does(rack, webs):
    have = {"rack-42u": 1, "pdu-3kw": 1, "switch-24": 1, "web-1u": webs}
    check = rack.check(have, {"cores": 48})
    [row] = command("check", RACK, "--need=cores=48", *(f"--have={c}={n}" for c, n in have.items()))
    for key in "name", "valid", "cost", "faults", "saving":
        assert getattr(check, key) == row[key]
    assert check.valid == (webs >= 3) and check.best.cost == 7270
    assert check.given.balances["cores"].spare == 16 * webs - 48
    assert rack.check({}).valid and not rack.check({"web-1u": 1}).valid


def test_reject_rules_out_what_it_says_and_its_exception_ends_the_call():
    shop = rbc.Catalog([{"name": "a", "price": 2, "u": 1}, {"name": "b", "price": 3, "u": 1}])
    options = {"method": "deepening", "reject": lambda counts: counts.get("a", 0) > 1}
    assert shop.solve({"u": 3}, **options).counts == {"a": 1, "b": 2}
    assert [r.cost for r in shop.solve_many([{"u": 1}, {"u": 4}], threads=2, **options)] == [2, 11]
    assert not shop.check({"a": 2}, {"u": 2}, **options).valid
    assert shop.solve({"u": 3}, method="deepening").cost == 6
    with pytest.raises(ZeroDivisionError):
        shop.solve({"u": 3}, method="cblr", reject=lambda counts: 1 / 0)
    with pytest.raises(rbc.InputError, match="needs --method"):
        shop.solve({"u": 3}, reject=bool)
