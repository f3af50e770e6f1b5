"""One problem gives one answer, in whichever form, shape and units its tables come."""

import csv
import itertools
import math
import random
from fractions import Fraction

import openpyxl
import pandas
import pytest

import rbc

pytestmark = pytest.mark.filterwarnings("ignore::rbc.Note")

# The sizes of each resource's units, by their definitions
UNITS = {
    "memory": {"MiB": 1, "GiB": 1024, "Mi": 1, "Gi": 1024},
    "weight": {"g": 1, "kg": 1000, "mg": Fraction(1, 1000)},
    "cable": {"in": 1, "ft": 12, "mm": Fraction(10, 254), "m": Fraction(10000, 254)},
}
# Amounts are multiples of these, so that each is a short decimal in every unit.
STEPS = {"memory": 256, "weight": 125, "cable": 15}


class Writer:
    """Writes the tables of one problem, each in a way of its own."""

    def __init__(self, folder, draw):
        self.folder, self.draw, self.count = folder, draw, 0

    def amount(self, resource, value, unit=None):
        unit = unit or self.draw.choice(list(UNITS[resource]))
        return float(Fraction(value) / UNITS[resource][unit]), unit

    def wide(self, leading, rows):
        """`rows` have the cells of the leading columns, and then a dict of amounts."""
        where = self.draw.choice(["heading", "row", "cell"])
        units = {resource: self.draw.choice(list(UNITS[resource])) for resource in UNITS}
        resources = self.draw.sample(list(UNITS), len(UNITS))
        table = [leading + [f"{r} ({units[r]})" if where == "heading" else r for r in resources]]
        if where == "row":
            table.append([None] * len(leading) + [units[r] for r in resources])
        for *cells, amounts in rows:
            table.append(cells + [
                None if not amounts[r] else self.amount(r, amounts[r]) if where == "cell"
                else self.amount(r, amounts[r], units[r])[0] for r in resources
            ])
        return table

    def long(self, leading, heading, rows):
        table = [[*cells, r, *self.amount(r, amounts[r])]
                 for *cells, amounts in rows for r in UNITS]
        self.draw.shuffle(table)
        return [leading + ["resource", heading, "unit"], *table]

    def save(self, table, may_be_frame=True):
        form = self.draw.choice(["csv", "semicolons", "xlsx"] + ["frame"] * may_be_frame)
        self.count += 1
        path = self.folder / f"{self.count}.{'xlsx' if form == 'xlsx' else 'csv'}"
        if form == "xlsx":
            return self.save_workbook(table, path)

        def text(cell):
            number, unit = cell if isinstance(cell, tuple) else (cell, "")
            if isinstance(number, float) and (unit or form != "frame"):
                number = f"{number:.7f}".replace(".", "," if form == "semicolons" else ".")
            return f"{number} {unit}" if unit else number

        rows = [[text(cell) for cell in row] for row in table]
        if form == "frame":
            return pandas.DataFrame(rows[1:], columns=rows[0])
        with open(path, "w", newline="") as file:
            csv.writer(file, delimiter=";" if form == "semicolons" else ",").writerows(rows)
        return path

    def save_workbook(self, table, path):
        book = openpyxl.Workbook()
        for (y, row), x in itertools.product(enumerate(table, 1), range(len(table[0]))):
            number, unit = row[x] if isinstance(row[x], tuple) else (row[x], "")
            cell = book.active.cell(y, x + 1, number)
            cell.number_format = f'0.0" {unit}"' if unit else "General"
        book.save(path)
        return path

    def catalog(self, components):
        shape = self.draw.choice(["wide", "long", "amounts wide", "amounts long"])
        terms = ["name", "price", "max"]
        if shape == "wide":
            return rbc.Catalog(self.save(self.wide(terms, components)))
        if shape == "long":
            return rbc.Catalog(self.save(self.long(terms, "amount", components)))
        rows = [[name, amounts] for name, _, _, amounts in components]
        is_wide = shape == "amounts wide"
        amounts = self.wide(["name"], rows) if is_wide else self.long(["name"], "amount", rows)
        return rbc.Catalog(self.save([terms] + [row[:3] for row in components]),
                           amounts=self.save(amounts))

    def solve(self, catalog, needs):
        way = self.draw.choice(["demands", "limits", "parts", "need", "dict"])
        if way == "demands":
            table = self.wide(["name"], [["site", needs]])
            # Each row of a frame of demands has its answer, so none of them holds units.
            demands = self.save(table, may_be_frame=len(table) == 2)
            return catalog.solve(demands)
        if way in ("limits", "parts"):
            heading = "min" if way == "limits" else "Qty"
            return catalog.solve(limits=self.save(self.long([], heading, [[needs]])))
        texts = {r: "{:.7f} {}".format(*self.amount(r, needs[r])) for r in UNITS}
        return catalog.solve(need=texts) if way == "need" else catalog.solve(texts)


def cheapest(components, needs):
    costs = []
    for counts in itertools.product(*(range(most + 1) for _, _, most, _ in components)):
        used = list(zip(counts, components))
        if all(sum(n * c[3][r] for n, c in used) >= needs[r] for r in UNITS):
            costs.append(sum(n * Fraction(str(c[1])) for n, c in used))
    return min(costs, default=None)


@pytest.mark.parametrize("seed", range(40))
def test_every_form_of_a_problem_has_the_cost_of_enumeration(seed, tmp_path):
    draw = random.Random(seed)

    def amounts(least, most):
        return {r: draw.randint(least, most) * STEPS[r] for r in UNITS}

    components = [[f"c{k}", draw.randint(1, 9999) / 100, 4, amounts(-2 if k else 1, 9)]
                  for k in range(4)]
    needs, writer = amounts(1, 20), Writer(tmp_path, draw)
    cost = cheapest(components, needs)
    for _ in range(4):
        assert writer.solve(writer.catalog(components), needs).cost == cost


def cheapest_packing(bars, cuts):
    """Each cut goes into a bar that is begun, or into a new one."""
    def place(rest, rooms):
        if not rest:
            return 0
        (length, section), later = rest[0], rest[1:]
        costs = [place(later, [*rooms[:k], (room - length, own), *rooms[k + 1:]])
                 for k, (room, own) in enumerate(rooms)
                 if room >= length and section in (own, None)]
        costs += [price + place(later, [*rooms, (room - length, own)])
                  for _, price, room, own in bars if room >= length and section in (own, None)]
        return min(costs, default=math.inf)
    return place(cuts, [])


@pytest.mark.parametrize("seed", range(40))
def test_items_go_only_into_units_that_match_them(seed, tmp_path):
    draw, sections = random.Random(seed), ["tube 40x40", "flat 30x5", "angle"]
    writer = Writer(tmp_path, draw)
    bars = [(f"b{k}", draw.randint(5, 30), 15 * draw.randint(4, 12),
             draw.choice(sections[:2 + k % 2]))
            for k in range(5)]
    cuts = [(15 * draw.randint(1, 6), draw.choice([*sections, None])) for _ in range(5)]
    stock = [[name, price, writer.amount("cable", room), own] for name, price, room, own in bars]
    pieces = [["piece", writer.amount("cable", length), section] for length, section in cuts]
    result = rbc.Catalog(writer.save([["name", "price", "length", "section"], *stock]),
                         items=writer.save([["name", "length", "section"], *pieces])).solve()
    cost = cheapest_packing(bars, cuts)
    assert result.status == ("infeasible" if cost == math.inf else "optimal")
    assert result.cost == (None if cost == math.inf else cost)


def test_an_index_that_is_headed_as_a_rule_counts():
    table = pandas.DataFrame({"name": ["a", "b"], "price": [1, 5], "u": 1, "max": [0, 5]})
    assert rbc.Catalog(table.set_index(["name", "max"])).solve({"u": 2}).cost == 10
    with pytest.raises(rbc.InputError, match="max=Stock"):
        rbc.Catalog(table.rename(columns={"max": "Stock"}).set_index(["name", "Stock"]))


def test_items_that_are_grouped_keep_what_they_must_match():
    nodes = {"name": ["arm", "x86"], "price": [1, 3], "cpu": [2, 2], "arch": ["arm64", "amd64"]}
    pods = pandas.DataFrame({"cpu": [2, 2], "arch": "amd64"})
    items = pods.groupby(["cpu", "arch"]).size().to_frame("count")
    assert rbc.Catalog(nodes, items=items).solve({}).cost == 6
