#!/usr/bin/python3
"""Price lists as they come, workbooks, orders and graphs, with openpyxl and Graphviz as witnesses.

Usage: test_sheets.py RBC true|false, where the last says whether rbc was built with workbooks."""
import csv
import datetime
import io
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import openpyxl.utils.escape

RBC = str(Path(sys.argv[1]).resolve())
HAS_WORKBOOKS = sys.argv[2] == "true"
ROOT = Path.cwd()
SHEETS = ROOT / "tests/data/sheets"
OFFICE = ROOT / "examples/office/catalog.csv"
AWKWARD = ["=1+1", 'a "b" \\N <i>&amp;', "007", "1e5", "日本, é O'Brien"]
PARTS = """name,price,vendor,lead,ram,u
a,1,Acme,9,512 MB,1
b,2,Acme Ltd,4,2 GB,1
c,3,Bolt,2,4 GB,1
d,n/a,Bolt,1,8 GB,1
Total,6,,16,,4
"""


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def solve(self, line, code=0):
        run = subprocess.run([RBC, "solve", *shlex.split(line)], cwd=self.folder, text=True,
                             capture_output=True)
        self.assertEqual(run.returncode, code, run.stderr)
        return run

    def answers(self, line):
        lines = self.solve(line + " --format json").stdout.splitlines()
        return [json.loads(text, parse_float=Decimal) for text in lines]

    def order(self, line):
        return list(csv.DictReader(io.StringIO(self.solve(line + " --format order").stdout)))

    def refusal(self, line):
        return self.solve(line, code=3).stderr

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def write_awkward(self):
        with open(self.folder / "c.csv", "w") as file:
            rows = [[name, 1, 1, 1, name + "x"] for name in AWKWARD]
            csv.writer(file).writerows([["name", "price", "max", "u", "about"], *rows])


class Tables(Case):
    def test_real_price_lists_give_their_known_costs(self):
        for line, cost in [
            ("distributor-cart/cart.csv --column name=Shop# --need sockets=12", "2.32"),
            ("tiers-in-one-cell/parts.csv --need resistors=185", "0.82"),
            ("tiers-in-one-cell/parts.csv --need resistors=15", "0.1"),
            ("cloud-zone-rows/vms.csv --column name=InstanceType --column name=AvailabilityZone "
             "--need vCPUs=55", "6.42"),
            ("cloud-export-units/sheet.csv --column 'price=On Demand' --skip-unpriced "
             "--where 'Name!=B1*' --need vCPUs=18 --need 'Instance Memory=70'", "0.893"),
        ]:
            self.assertEqual(self.answers(f"{SHEETS}/{line}")[0]["cost"], Decimal(cost), line)

    def test_where_keeps_the_rows_that_meet_every_condition(self):
        self.write("c.csv", PARTS)
        for conditions, cheapest in [("vendor=bolt", "c"), ("'vendor=Acme *'", "b"),
                                     ("lead=4", "b"),
                                     ("vendor!=Acm?", "b"), ("'lead<4'", "c"), ("'lead <= 4'", "b"),
                                     ("'price>1' --where 'vendor=A*'", "b"), ("'price>=3'", "c")]:
            answer = self.answers(f"c.csv --skip-unpriced --need u=4 --where {conditions}")[0]
            self.assertEqual(answer["counts"], {cheapest: 4}, conditions)

    def test_a_row_that_is_left_out_cannot_spoil_its_column(self):
        self.write("c.csv", PARTS)
        answer = self.answers("c.csv --skip-unpriced --where name!=a --need ram=4")[0]
        self.assertEqual(answer["cost"], 3)

    def test_rules_on_a_row_that_is_left_out_mean_what_they_do_with_exclude(self):
        self.write("c.csv", "name,price,u,requires,excludes\na,1,1,B,\nb,1,,,\nc,5,1,,b\n")
        for option in ["--where name!=b", "--exclude b"]:
            self.assertEqual(self.answers(f"c.csv --need u=1 {option}")[0]["counts"], {"c": 1})

    def test_an_option_that_cannot_apply_is_refused(self):
        self.write("c.csv", PARTS)
        for option, cause in [("--where vendr=x", "did you mean 'vendor'"),
                              ("--where vendor=x", "no row"), ("--where 'lead<x'", "not a plain"),
                              ("--where 'ram>1'", "'2 GB' is not in the unit"),
                              ("--column max=zzzz", "only 'name', 'price'"),
                              ("--column size=u", "ROLE=HEADING"), ("--sheet A", "no workbook")]:
            self.assertIn(cause, self.refusal(f"c.csv --skip-unpriced --need u=1 {option}"))

    def test_a_bad_column_stops_only_the_demand_that_asks_for_it(self):
        self.write("c.csv", PARTS)
        self.write("d.csv", "name,ram\nx,4\n")
        self.assertEqual(self.answers("c.csv --skip-unpriced --need u=1")[0]["cost"], 1)
        for asking in ["--need ram=4", "d.csv", "--maximize ram", "--need 'ram<=4'"]:
            error = self.refusal(f"c.csv --skip-unpriced {asking}").splitlines()[-1]
            self.assertIn("c.csv:3: column 'ram': '2 GB'", error)

    def test_one_run_reports_a_few_faults_of_each_kind(self):
        rows = [f"p{k},x,1,1" for k in range(9)]
        rows += ["q,1,1.5,1", "q,1,1,1", "r,1,1,1,1", "s,1,1,-?1"]
        self.write("c.csv", "\n".join(["name,price,max,u", *rows]))
        errors = self.refusal("c.csv --need u=1")
        self.assertEqual(errors.count("column 'price'"), 3)
        for part in ["c.csv:11:", "c.csv:12:", "c.csv:13:", "c.csv:14:", "6 more"]:
            self.assertIn(part, errors)

    def test_columns_of_the_demands_can_be_named_or_skipped(self):
        self.write("c.csv", "name,price,u\na,1,1\n")
        self.write("d.csv", "Site,year,u\n12,2024,3\n")
        answer = self.answers("c.csv d.csv --column demand=site --column skip=year")[0]
        self.assertEqual((answer["name"], answer["cost"]), ("12", 3))


class Outputs(Case):
    def test_an_order_adds_up_to_the_total_with_setups_breaks_and_owned_units(self):
        for desks in range(1, 14):
            line = f"{OFFICE} --need desks={desks} --need screens=9 --own monitor=1 --own desktop=2"
            answer, rows = self.answers(line)[0], self.order(line)
            self.assertEqual(sum(Decimal(row["cost"]) for row in rows), answer["cost"])
            self.assertEqual({r["component"]: int(r["count"]) for r in rows}, answer["counts"])
            for row in rows:
                bought, owned = int(row["bought"]), int(row["owned"])
                setup = 250 if row["component"] == "desktop" and bought else 0
                self.assertEqual(bought + owned, int(row["count"]))
                self.assertIn(owned, range({"monitor": 2, "desktop": 3}.get(row["component"], 1)))
                self.assertEqual(Decimal(row["cost"]), bought * Decimal(row["unit_price"]) + setup)

    def test_an_order_carries_text_and_disarms_formulas(self):
        self.write_awkward()
        rows = self.order("c.csv --need u=5")
        self.assertEqual([row["about"] for row in rows],
                         ["'=1+1x"] + [name + "x" for name in AWKWARD[1:]])

    def drawn(self, line):
        self.solve(line + " --output g.dot")
        graph = json.loads(subprocess.check_output(["dot", "-Tjson", self.folder / "g.dot"]))

        def text(item):
            return " ".join(op["text"] for op in item["_ldraw_"] if op["op"] == "T")
        nodes = [text(node) for node in graph["objects"]]
        return nodes, {(nodes[e["tail"]], text(e), nodes[e["head"]]) for e in graph["edges"]}

    def test_graphviz_draws_what_each_component_provides_to_which(self):
        self.write("c.csv", "name,price,w,cpu\npsu,5,300,\nblade,9,-95,16\n")
        self.assertEqual(self.drawn("c.csv --need cpu=60")[1],
                         {("2 × psu", "380 w", "4 × blade"),
                          ("4 × blade", "60 cpu", "demand optimal, cost 46")})

    def test_graphviz_draws_names_as_they_were_written(self):
        self.write_awkward()
        self.assertLessEqual({"1 × " + name for name in AWKWARD},
                             set(self.drawn("c.csv --need u=5")[0]))


@unittest.skipIf(HAS_WORKBOOKS, "built with workbooks")
class WithoutWorkbooks(Case):
    def test_a_workbook_is_refused_with_the_option_to_build_with(self):
        for line in [f"{SHEETS}/workbook/quote.xlsx", f"{OFFICE} --need desks=1 --output o.xlsx"]:
            self.assertIn("-Dxlsx=enabled", self.refusal(line))


@unittest.skipUnless(HAS_WORKBOOKS, "built without workbooks")
class Workbooks(Case):
    def save(self, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(self.folder / "c.xlsx")

    def edit(self, old, new):
        with zipfile.ZipFile(self.folder / "c.xlsx") as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        self.assertTrue(any(old in part for part in parts.values()))
        with zipfile.ZipFile(self.folder / "c.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in parts.items():
                archive.writestr(name, part.replace(old, new))

    def test_a_quote_over_several_sheets_gives_its_known_costs(self):
        answers = self.answers(f"{SHEETS}/workbook/quote.xlsx --sheet Servers --sheet Infra "
                               "--demand-sheet Needs --column max=Stock")
        self.assertEqual({a["name"]: a["cost"] for a in answers},
                         {"FRA": 88300, "AMS": 68700, "LON": 63600})

    def test_an_example_saved_as_a_workbook_gives_the_same_order(self):
        def cells(path):
            def typed(cell):
                try:
                    return float(cell)
                except ValueError:
                    return cell or None
            lines = path.read_text().splitlines()
            return [[typed(cell) for cell in row] for row in csv.reader(lines)]
        catalog, demands = (ROOT / "examples/rack" / n for n in ["catalog.csv", "demands.csv"])
        rows = cells(demands)
        self.save(Parts=[["Price list"], [], *cells(catalog)], A=rows[:2], B=rows[:1] + rows[2:])
        self.assertEqual(self.order("c.xlsx --demand-sheet A --demand-sheet b"),
                         self.order(f"{catalog} {demands}"))

    def test_limits_are_read_from_the_sheet_that_is_named(self):
        self.save(Foods=[["name", "price", "u", "salt"], ["a", 1, 10, 900], ["b", 2, 8, 10]],
                  Limits=[["name", "u", "salt"], ["minimum", 40, None], ["maximum", None, 1000]])
        answers = self.answers("c.xlsx --limits c.xlsx --demand-sheet Limits")
        self.assertEqual([a["counts"] for a in answers], [{"a": 1, "b": 4}])

    def test_cells_are_read_as_a_spreadsheet_shows_them(self):
        self.save(S=[["name", "price", "u", "due", "about"],
                     ["a", 7, 1.125, datetime.date(2024, 2, 29), 'x\n"y",_z']])
        self.edit(b"<v>7</v>", b"<f>1.1*1234.567</f><v>1358.0237000000002</v>")
        for option in ["", "--decimal comma"]:
            row = self.order(f"c.xlsx --need u=9 {option}")[0]
            self.assertEqual([row[key] for key in ["count", "unit_price", "due", "about"]],
                             ["8", "1358.0237", "2024-02-29", 'x "y",_z'])

    def test_a_formula_with_no_saved_value_is_no_empty_cell(self):
        self.save(S=[["name", "price", "u"], [], ["a", "=2*3", 1]])
        self.assertRegex(self.refusal("c.xlsx --need u=1 --skip-unpriced"),
                         r"c.xlsx\[S\]:3: .* no saved value")

    def test_a_missing_sheet_is_refused_with_those_that_there_are(self):
        self.save(A=[["name", "price"]], B=[])
        self.assertIn("only 'A', 'B'", self.refusal("c.xlsx --sheet Z"))

    def test_a_small_file_cannot_unpack_past_the_limit(self):
        self.save(S=[["name", "price"], ["a", 1]])
        row = b'<row><c r="XFD1"><v>1</v></c></row>'
        self.edit(b"</sheetData>", row * 20000 + b"</sheetData>")
        self.assertIn("more than 256 MB", self.refusal("c.xlsx"))

    def test_openpyxl_reads_the_order_and_balances_with_text_as_text(self):
        self.write_awkward()
        self.write("d.csv", "name,u\nall,4.5\nmore,6\n")
        self.solve("c.csv d.csv --output o.xlsx", code=1)
        book = openpyxl.load_workbook(self.folder / "o.xlsx")
        self.assertEqual(list(book["Order"].values)[1:],
                         [("all", name, 1, 0, 1, 1, 1, name + "x") for name in AWKWARD])
        self.assertEqual({cell.data_type for cell in book["Order"]["B"]}, {"s"})
        self.assertEqual(list(book["Balances"].values)[1:], [("all", "u", 5, 0, 4.5, 0.5, None)])
        self.assertEqual([row[:3] for row in book["Totals"].values][1:],
                         [("all", "optimal", 5), ("more", "infeasible", None)])

    def test_what_xml_cannot_hold_is_escaped_in_a_workbook(self):
        text = "a\uffff\x01_x0041_ \U0001f600"
        self.write("c.csv", f"name,price,u,about\na,1,1,{text}\n")
        self.solve("c.csv --need u=1 --output o.xlsx")
        written = openpyxl.load_workbook(self.folder / "o.xlsx")["Order"]["H2"].value
        self.assertEqual(openpyxl.utils.escape.unescape(written), text)

    def test_a_text_too_long_for_a_cell_is_refused_by_its_place(self):
        self.write("c.csv", f"name,price,u,about\na,1,1,{'x' * 40000}\n")
        self.assertIn("Order!H2, under 'about'", self.refusal("c.csv --need u=1 --output o.xlsx"))

    def test_a_workbook_that_cannot_be_written_leaves_the_old_one(self):
        self.write("c.csv", "name,price,u\na,1,1\n")
        self.write("d.csv", "u\n" + "".join(f"{k}\n" for k in range(1, 1500)))
        self.write("o.xlsx", "old")
        run = subprocess.run(["sh", "-c", 'ulimit -f 20; "$0" solve c.csv d.csv --output o.xlsx',
                              RBC], cwd=self.folder, capture_output=True)
        self.assertEqual(run.returncode, 3)
        self.assertEqual((self.folder / "o.xlsx").read_text(), "old")
        self.assertEqual(len(list(self.folder.iterdir())), 3)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
