"""Blends of whole and divisible components, against every count and every corner in fractions."""
import itertools
import json
import os
import random
import subprocess
from fractions import Fraction as F

import pytest

import rbc

WHOLE, LOOSE = ["sack", "drum"], ["meal", "oil"]


def draw(seed):
    """Return the rows, a demand and options. Amounts and bounds have few and odd denominators."""
    chance = random.Random(seed)

    def number(low, high):
        return F(chance.randint(4 * low, 4 * high), chance.choice([4, 4, 5]))

    def sometimes(value, odds=4):
        return value if chance.randrange(odds) == 0 else None

    rows = [{"name": name, "price": number(1, 9), "kg": number(1, 4), "fat": number(-1, 3),
             "divisible": name in LOOSE, "setup": sometimes(chance.randint(1, 4), 6),
             "max": 2 if name in WHOLE else number(2, 6)} for name in WHOLE + LOOSE]
    for row in rows[2:]:
        row |= {"min": sometimes(number(0, 1), 6), "min_order": sometimes(number(1, 2))}
    demand = {"kg": number(1, 12) + F(seed % 3, 7), "fat": sometimes(number(1, 5), 2),
              "fat/kg<=": sometimes(F(chance.randint(2, 9), 10), 3)}
    demand["kg<="] = sometimes(demand["kg"], 3)
    options = {"max_count": sometimes(chance.randint(3, 6)), "budget": sometimes(number(5, 30), 6),
               "max": sometimes({"oil": "40%"}), "max_kinds": sometimes(2, 6)}
    return rows, *({k: v for k, v in d.items() if v is not None} for d in (demand, options))


def inequalities(rows, demand, options):
    """Yield each as the coefficients of the four amounts, and the least that their sum may be."""
    kg, fat = ([row[resource] for row in rows] for resource in ("kg", "fat"))
    yield kg, demand["kg"]
    yield fat, demand.get("fat", 0)
    if "kg<=" in demand:
        yield [-k for k in kg], -demand["kg<="]
    if "fat/kg<=" in demand:
        yield [demand["fat/kg<="] * k - f for k, f in zip(kg, fat)], 0
    if "max_count" in options:
        yield [-1] * 4, -options["max_count"]
    if "max" in options:
        yield [F(2, 5)] * 3 + [F(-3, 5)], 0


def corners(lines):
    for (a, b, c), (d, e, f) in itertools.combinations(lines, 2):
        if determinant := F(a * e - b * d):
            x, y = (c * e - b * f) / determinant, (a * f - c * d) / determinant
            if all(p * x + q * y >= r for p, q, r in lines):
                yield x, y


def cost_of(rows, amounts):
    return sum(row["price"] * n + (row["setup"] or 0) for row, n in zip(rows, amounts) if n > 0)


def candidates(rows, demand, options):
    """Yield valid amounts, among which any linear objective has its best."""
    general = list(inequalities(rows, demand, options))
    for *counts, meal, oil in itertools.product(range(3), range(3), (0, 1), (0, 1)):
        if sum(map(bool, [*counts, meal, oil])) > options.get("max_kinds", 4):
            continue
        lines = [(a[2], a[3], least - a[0] * counts[0] - a[1] * counts[1]) for a, least in general]
        for row, used, (x, y) in zip(rows[2:], (meal, oil), ((1, 0), (0, 1))):
            lines += [(x, y, max(row["min"] or 0, used * (row["min_order"] or 0))),
                      (-x, -y, -used * row["max"])]
        if "budget" in options:
            fixed = cost_of(rows, counts) + meal * (rows[2]["setup"] or 0)
            fixed += oil * (rows[3]["setup"] or 0)
            lines.append((-rows[2]["price"], -rows[3]["price"], fixed - options["budget"]))
        yield from ((*counts, *corner) for corner in corners(lines))


def amounts_of(result):
    return [result.counts.get(name, 0) for name in WHOLE + LOOSE]


def net(rows, amounts, resource):
    return sum(row[resource] * n for row, n in zip(rows, amounts))


@pytest.mark.parametrize("seed", range(150))
def test_the_cheapest_blend_and_its_check(seed):
    rows, demand, options = draw(seed)
    catalog, valid = rbc.Catalog(rows), list(candidates(rows, demand, options))
    result = catalog.solve(demand, verify=seed % 3 == 0, **options)
    assert result.glpk in (None, "agrees")
    if not valid:
        assert result.status == "infeasible" and "limit came" not in result.reason
        return
    assert (result.status, result.cost) == ("optimal", min(cost_of(rows, n) for n in valid))
    amounts = amounts_of(result)
    assert cost_of(rows, amounts) == result.cost
    assert result.balances["kg"].provided == net(rows, amounts, "kg")
    assert float(sum(row["cost"] for row in result.order)) == pytest.approx(float(result.cost))
    guided = catalog.solve(demand, method="guided", steps=2, **options)
    assert guided.bound <= result.cost <= (guided.cost or result.cost)
    check = catalog.check(result.counts, demand, **options)
    assert (check.valid, check.saving) == (True, 0)
    for name in set(LOOSE) & set(result.counts):  # were it valid, it would be cheaper
        less = result.counts | {name: result.counts[name] - F(1, 10**9)}
        assert catalog.check(less, demand, **options).faults


@pytest.mark.parametrize("seed", range(150, 230))
@pytest.mark.parametrize("sign, objective", [(1, "maximize"), (-1, "minimize")])
def test_the_most_and_the_least(seed, sign, objective):
    rows, demand, options = draw(seed)
    valid = list(candidates(rows, demand, options))
    result = rbc.Catalog(rows).solve(demand, **options, **{objective: "kg"})
    if not valid:
        assert result.status == "infeasible"
        return
    best = sign * max(sign * net(rows, n, "kg") for n in valid)
    assert F(result.amount) == net(rows, amounts_of(result), "kg")
    if "budget" in options and any(row["setup"] for row in rows) and result.status == "feasible":
        assert abs(F(result.amount) - best) <= F(1, 1000)
        return
    assert (result.status, F(result.amount)) == ("optimal", best)
    assert result.cost == min(cost_of(rows, n) for n in valid if net(rows, n, "kg") == best)


def run(*words):
    return subprocess.run([os.environ["RBC"], *map(str, words)], capture_output=True, text=True)


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "c.csv"
    path.write_text("name,price,kg,divisible,max\nsack,19,25,,\nloose,3.3,3,yes,3.5\n")
    return path


def test_programs_get_fractions_and_people_decimals(sheet):
    row = json.loads(run("solve", sheet, "--need", "kg=51", "--format", "json").stdout)
    assert (row["cost"], row["counts"]) == (39.1, {"sack": 2, "loose": 0.333333333333333})
    assert row["exact"] == {"cost": "391/10", "bound": "391/10",
                            "counts": {"sack": "2", "loose": "1/3"}}
    assert "exact" not in run("solve", sheet, "--need", "kg=51.5", "--format", "json").stdout
    assert run("solve", sheet, "--need", "kg=51", "--format", "csv").stdout.endswith(
        "39.1,39.1,loose,0.333333333333333,1/3\n")
    assert "~0.333333" in run("solve", sheet, "--need", "kg=51").stdout
    assert "~0.333333 × loose" in run("solve", sheet, "--need", "kg=51", "--format", "dot").stdout


def test_a_tiny_cost_keeps_its_digits(sheet):
    row = json.loads(run("solve", sheet, "--need", "kg=1e-31", "--format", "json").stdout)
    assert row["cost"] == 1.1e-31


def test_an_export_imports_with_its_costs(sheet, tmp_path):
    first, table, second = (tmp_path / name for name in ("first", "table.csv", "second"))
    rbc.Library.build(rbc.Catalog(sheet), [{"kg": 51}, {"kg": 7.5}], first)
    run("library", "export", first, "--output", table)
    run("library", "import", sheet, table, "--library", second)
    rows = sorted(table.read_text().splitlines())
    assert len(rows) == 3 and sorted(run("library", "export", second).stdout.splitlines()) == rows


def test_a_model_has_the_amounts_in_the_users_units(sheet, tmp_path):
    run("convert", sheet, "--need", "kg=51", "--output", tmp_path / "m.lp")
    text = (tmp_path / "m.lp").read_text()
    assert "+ 3.3 loose" in text and "0 <= loose <= 3.5" in text
    assert text.split("Generals")[1].split() == ["sack", "End"]


def test_a_reason_has_the_users_bounds(sheet):
    reason = rbc.Catalog(sheet).solve({"kg": 40}, max={"sack": 1}).reason
    assert "loose has a max of 3.5" in reason and "a demand for 35.5 kg would do" in reason


@pytest.mark.parametrize("rows, words", [
    ([{"name": "a", "price": 1, "x": 1, "price 5+": 2}], "may not rise at a break"),
    ([{"name": "a", "price": 1, "x": 1}, {"name": "b", "price": 1, "y": 1, "requires": "a"}],
     "any trace would do"),
])
def test_what_has_no_cheapest_amount_is_refused(rows, words):
    with pytest.raises(rbc.InputError, match=words):
        rbc.Catalog(rows).solve({"x": 1}, divisible="a")


def test_a_library_of_whole_answers_is_no_proof(sheet, tmp_path):
    demands = [{"kg": 51}, {"kg": 60}]
    catalog = rbc.Catalog([{"name": "loose", "price": 3, "kg": 7}])
    library = rbc.Library.build(catalog, demands, tmp_path / "whole")
    assert catalog.solve(demands[0], library=library, divisible="*").cost == F(153, 7)
    library = rbc.Library.build(catalog, demands, tmp_path / "loose", divisible="*")
    assert catalog.solve(demands[0], library=library).cost == 24
