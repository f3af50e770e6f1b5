"""What a result holds, and how it shows."""

import pickle
import re
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import pandas
import pytest

import rbc
from common import FACTORY, NODES, PODS, RACK, RACK_DEMANDS, command

HOSTILE = "<script>alert(1)</script> & $x$"


def test_balances_are_those_of_the_counts_at_every_rank(rack):
    amounts = pandas.read_csv(RACK, index_col="name").fillna(0)
    ranks = rack.solve({"cores": 100}, top=4).ranks
    assert [result.rank for result in ranks] == [1, 2, 3, 4]
    for result in ranks:
        for resource, balance in result.balances.items():
            flows = [count * int(amounts[resource][name]) for name, count in result.counts.items()]
            assert balance.provided == sum(flow for flow in flows if flow > 0)
            assert balance.consumed == -sum(flow for flow in flows if flow < 0)
            assert balance.needed == (100 if resource == "cores" else 0)
            assert balance.spare == sum(flows) - balance.needed
        assert tuple(result.balances) == rack.resources


def test_a_number_is_a_decimal_unless_it_has_none():
    result = rbc.Catalog([{"name": "a", "price": 0.1, "x": "1/3"}]).solve({"x": 0.5})
    assert (type(result.cost), result.cost) == (Decimal, Decimal("0.2"))
    assert result.balances["x"][:4] == (Fraction(2, 3), 0, Decimal("0.5"), Fraction(1, 6))


def test_an_infeasible_demand_has_a_reason_and_no_configuration(rack):
    result = rack.solve({"cores": 48}, budget=1000)
    [printed] = command("solve", RACK, "--need", "cores=48", "--budget", "1000")
    assert (result.status, result.cost, result.counts) == ("infeasible", None, {})
    assert result.reason == printed["reason"] and result.reason in repr(result)
    assert {row["kind"]: row["nearest"] for row in result.conflict}["budget"] == 7270
    assert result.balances == {} and result.to_frame().empty
    assert rack.solve({"cores": 48}, budget=1000, reason=False).reason is None


def test_statistics_are_those_of_the_command(rack):
    stats = rack.solve({"cores": 900, "disk_tb": 30}, stats=True).stats
    [printed] = command("solve", RACK, "--need=cores=900", "--need=disk_tb=30", "--stats")
    assert stats.pop("seconds").keys() == printed["stats"].pop("seconds").keys()
    assert stats == printed["stats"]


def test_options_add_columns_to_a_frame(rack):
    demands = pandas.read_csv(RACK_DEMANDS, index_col="name")
    assert list(rack.solve_many(demands, verify=False)) == [
        "status", "cost", "bound", "counts", "reason"
    ]
    table = rack.solve_many(demands, top=2, verify=True, budget=60000)
    printed = command("solve", RACK, RACK_DEMANDS, "--top=2", "--verify", "--budget=60000")
    assert list(table.index) == [line["name"] for line in printed]
    assert list(table["rank"].fillna(0)) == [line.get("rank", 0) for line in printed]
    for column in "status", "cost", "glpk", "reason":
        assert list(table[column]) == [line.get(column) for line in printed]

    factory = rbc.Catalog.read(FACTORY)
    line = factory.solve_many(pandas.DataFrame({"plate": [30], "ore": -99}), idle="*")
    assert line.running[0]["plate-press"] >= Fraction(3, 2) and line.counts[0]["plate-press"] == 2
    nodes = rbc.Catalog.read(NODES).solve_many(pandas.DataFrame({"web": [3, 0]}), items=PODS)
    assert list(nodes.loads) == [[{"component": "small", "units": 1, "items": {"web": 3}}], []]


def test_a_result_pickles_with_its_ranks_and_balances(rack):
    result = rack.solve({"cores": 100}, top=3, stats=True)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.ranks == result.ranks and copy.stats == result.stats
    assert [r.balances for r in copy.ranks] == [r.balances for r in result.ranks] != [{}] * 3


@pytest.mark.parametrize("options", [{}, {"top": 2}, {"budget": 0}, {"idle": "*"}])
def test_html_keeps_users_text_as_text(options):
    catalog = rbc.Catalog([{"name": HOSTILE, "price": 1, HOSTILE: 1}])
    result = catalog.solve({"name": HOSTILE, HOSTILE: 2}, **options)
    for html in result._repr_html_(), catalog._repr_html_():
        page = ElementTree.fromstring(f"<div>{html}</div>")
        assert page.find(".//script") is None
        assert page.find("div").get("class").endswith("mathjax_ignore")
        assert "".join(page.itertext()).count(HOSTILE) >= 2


def test_a_notebook_shows_the_report_and_the_start_of_a_catalogue(rack, tmp_path):
    result = rack.solve({"cores": 48})
    result.write(tmp_path / "r.html")
    table = re.search("<table>.*</table>", (tmp_path / "r.html").read_text(), re.S)[0]
    assert "compute-1u" in table and table in result._repr_html_()
    assert pickle.loads(pickle.dumps(result))._repr_html_() is None
    html = rbc.Catalog([{"name": f"c{k}", "price": 1, "x": 1} for k in range(500)])._repr_html_()
    assert html.count("</tr>") == 61 and "440 more" in html


FEED = [
    {"name": "maize", "price": 30, "kg": 1, "protein": "8%", "divisible": False},
    {"name": "soy", "price": 110, "kg": 2, "protein": "44%", "max": "50%"},
]


def test_ratios_and_shares_survive_a_frame_and_a_pickle():
    first = rbc.Catalog(FEED)
    for catalog in first, rbc.Catalog(first.to_frame()), pickle.loads(pickle.dumps(first)):
        result = pickle.loads(pickle.dumps(catalog.solve({"kg==": 10, "protein/kg": 20})))
        assert result.counts == {"maize": 6, "soy": 2}
        assert result.ratios == {"protein/kg": (Decimal("22.4"), 20, None, True),
                                 "soy": (25, None, 50, False)}
        assert catalog.solve({"kg": 10, "protein/kg>=": "40%"}).status == "infeasible"
        assert catalog.solve({"kg": 10}, min={"soy": "25%"}).counts == result.counts
        with pytest.raises(rbc.InputError, match="protein/kg>="):
            catalog.solve({"protein": 20})


def test_sensitivity_is_exact_in_a_result_a_frame_and_a_workbook(tmp_path):
    catalog = rbc.Catalog([{"name": "a", "price": 1, "u": 3}, {"name": "b", "price": 1, "u": 1}])
    result = catalog.solve({"u": 2}, divisible="*", sensitivity=True)
    third = Fraction(1, 3)
    figures = [{"u": 2 * third}, {"u": third}, {"b": third}]
    assert [result.savings, result.marginal_costs, result.entry_prices] == figures
    frame = catalog.solve_many(pandas.DataFrame({"u": [2]}), divisible="*", sensitivity=True)
    assert list(frame.loc[0, ["savings", "marginal_costs", "entry_prices"]]) == figures
    result.write(tmp_path / "out.xlsx")
    sheet = pandas.read_excel(tmp_path / "out.xlsx", sheet_name="Sensitivity")
    assert list(sheet["subject"]) == ["u", "u", "b"]
