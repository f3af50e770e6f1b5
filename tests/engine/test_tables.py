#!/usr/bin/python3
"""Tables as people have them: each gives its known cost, or is refused with its cause.

Usage: test_tables.py RBC true|false, where the last says whether rbc was built with workbooks."""
import csv
import datetime
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

import openpyxl

RBC = str(Path(sys.argv[1]).resolve())
HAS_WORKBOOKS = sys.argv[2] == "true"
KNOWN = Path("tests/data/tables").resolve()

DISKS = "name,price,disk (GB)\nssd,60,500\n"
NODES = "name,price,cpu,memory,arch\narm,1,2,4Gi,arm64\nx86,3,2,4Gi,amd64\n"
OFFERS = "Vendor,MPN,Price\nNorth,R1,2\nSouth,R1,3\nSouth,C1,5\n"
FOODS = "name,price\nsoup,2\nwrap,3\n"
MODEL = "Min\n 3 x + y\nSubject To\n c: 2 <= x + 2 y <= 9\n d: x + y >= 6\nGeneral\n x y\nEnd\n"

# The files a.csv, b.csv and so on, the arguments, and the costs or statuses or "refused WORDS"
CASES = [
    ([DISKS], "a.csv --need disk=20TB", "refused --kilobyte"),
    ([DISKS], "a.csv --need disk=20TB --kilobyte 1000", "2400"),
    ([DISKS], "a.csv --need 'disk=20 TB' --kilobyte 1024", "2460"),
    ([DISKS], "a.csv --need disk=600gb", "120"),
    ([DISKS], "a.csv --need disk=600Gb", "refused is in gb, but"),
    ([DISKS, "disk (TB)\n1\n"], "a.csv b.csv --kilobyte 1000", "120"),
    (["name,price,disk\nssd,60,500\n"], "a.csv --need disk=1TiB", "refused --unit"),
    (["name,price,disk\nssd,60,500\n"], "a.csv --need disk=1TiB --unit disk=GiB", "180"),
    ([DISKS], "a.csv --need disk=1 --unit dsk=GB", "refused no such column"),
    (["name,price,ram\na,1,512 MiB\nb,3,2 GiB\n"], "a.csv --need ram=4", "refused --unit"),
    (["name,price,ram\na,1,512 MiB\nb,3,2 GiB\n"], "a.csv --need ram=4GiB", "6"),
    (["name,price,ram\na,1,512 MiB\nb,3,2 GiB\n"], "a.csv --need ram=4 --unit ram=GiB", "6"),
    (["name,price,ram\na,1,512 MiB\nb,3,2 GiB\n"],
     "a.csv --need ram=1GiB --where 'ram>=1GiB'", "3"),
    (["name,price,ore\na,1,30 kg/min\n"], "a.csv --need 'ore=3600 kg/h'", "2"),
    (["name;price;u\na;1,5;1\n"], "a.csv --need u=2,5", "4.5"),
    (["name;price;u\na;1,5;1\n"], "a.csv --need u=1.000", "refused --decimal"),
    (["name;price;u\na;1,5;1\n"], "a.csv --need u=1.000 --decimal comma", "1500"),
    (["name,Price (per 100),u\na,5,100\n"],
     "a.csv --need u=100 --unit 'Price (per 100)=each'", "5"),
    (["name,price,u\na,2,1\nTotal,1,5\n"], "a.csv --need u=5 --where 'name=*'", "1"),
    (["name,price,u,own\na,2,1,3\n"], "a.csv --need u=5", "4"),
    (["name,price,u,own\na,2,1,3\n"], "a.csv --need u=5 --own a=1", "8"),
    (["name,price,u,In stock\na,1,1,no\nb,2,1,yes\n"],
     "a.csv --need u=1 --where 'In stock=yes'", "2"),

    # --where and --column reach every table that has the heading.
    (["name,price,u,zone\na,1,1,us\nb,2,1,eu\n", "zone,u\nus,1\neu,2\n"], "a.csv b.csv",
     "refused --where"),
    (["name,price,u,zone\na,1,1,us\nb,2,1,eu\n", "zone,u\nus,1\neu,2\nap,3\n"],
     "a.csv b.csv --where 'zone=eu|ap'", "4 6"),
    (["name,price,u\na,1,1\nb,3,2\n", "name,u,site\nx,1,s\ny,4,t\n"],
     "a.csv b.csv --where 'u>1' --where name=b --where 'site=s|t'", "3 6"),
    (["name,price,u\na,1,1\n", "u\n1\n"],
     "a.csv b.csv --where zone=eu", "refused no column 'zone'"),
    (["name,price,u\na,1,1\n", "u\n1\n"], "a.csv b.csv --column max=Left", "refused no column"),
    ([NODES, "name,cpu,team\na,2,x\nb,2,y\n"], "a.csv --items b.csv --where team=x", "1"),

    # Offers, parts lists and amounts
    ([OFFERS, "Line,MPN,Qty\n1,R1,2\n2,C1,1\n3,R1,3\nTotal,,6\n"],
     "a.csv --column provides=MPN --limits b.csv", "15"),
    ([OFFERS, "MPN,Qty\nC1,1\n"], "a.csv --column provides=MPN --limits b.csv --where Vendor=North",
     "infeasible"),
    ([OFFERS, "MPN,Qty\nC1,1\n"], "a.csv b.csv --column provides=MPN", "refused --limits"),
    (["MPN,Price,Qty\nR1,2,100\n"], "a.csv --column provides=MPN --need R1=150", "refused amount="),
    (["MPN,Price,Qty\nR1,2,100\n"], "a.csv --column provides=MPN --column amount=Qty --need R1=150",
     "4"),
    ([FOODS, "food,protein\nwrap,9\nsoup,2\n"], "a.csv --amounts b.csv --need protein=10", "5"),
    ([FOODS, "protein,food\n9,wrap\n2,soup\n"], "a.csv --amounts b.csv --need protein=10", "5"),
    ([FOODS, "food,protein\nwarp,9\n"], "a.csv --amounts b.csv --need protein=9", "refused 'wrap'"),
    ([FOODS, "food,protein\npie,9\nsoup,1\n"],
     "a.csv --amounts b.csv --need protein=2 --skip-unpriced",
     "4"),
    ([FOODS, "food,nutrient,amount,unit\nsoup,salt,500,mg\nwrap,salt,2,g\n"],
     "a.csv --amounts b.csv --need salt=4g", "6"),
    ([FOODS, "food,nutrient,amount\nsoup,salt,1\nsoup,salt,2\n"],
     "a.csv --amounts b.csv --need salt=1",
     "refused two amounts"),

    # Items
    ([NODES, "name,memory,arch\na,3Gi,amd64\nb,1G,\nc,3221225472,\n"], "a.csv --items b.csv", "4"),
    ([NODES, "name,cpu,arch\na,1,riscv\n"], "a.csv --items b.csv", "infeasible"),
    ([NODES, "name,cpu,arch\na,1,amd64\n"], "a.csv --items b.csv --column skip=arch", "1"),
    ([NODES, "name,cpu\na,2\nb,2\n"], "a.csv --items b.csv --need a=3", "3"),
    (["name,price,length\nstud,4,8'\n", "length,qty\n\"3' 11 1/2\"\"\",4\n1 in,2\n"],
     "a.csv --items b.csv", "8"),
    (["name,price,length,width (mm)\nthin,1,9,45\nwide,2,9,95\n",
      "name,length,width (cm)\nx,4,9.5\n"],
     "a.csv --items b.csv --column match=width", "2"),

    # A model's row keeps the sides that its file gives it.
    ([MODEL], "a.lp --need 'c<=7'", "16"),
    ([MODEL], "a.lp --need 'c<=12'", "6"),
    ([MODEL], "a.lp --need c=7", "refused c<="),
]


def outcome(folder, arguments):
    run = subprocess.run([RBC, "solve", "--format", "json", *shlex.split(arguments)], cwd=folder,
                         text=True, capture_output=True)
    if run.returncode == 3:
        return "refused " + run.stderr.splitlines()[-1]
    answers = [json.loads(line, parse_float=Decimal) for line in run.stdout.splitlines()]
    return " ".join(str(a["cost"]) if a["status"] == "optimal" else a["status"] for a in answers)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def expect(self, arguments, right, folder=None):
        got = outcome(folder or self.folder, arguments)
        if right.startswith("refused ") and got.startswith("refused "):
            self.assertIn(right.removeprefix("refused ").lower(), got.lower(), arguments)
        else:
            self.assertEqual(got, right, arguments)


class Tables(Case):
    def test_files_that_were_once_misread(self):
        with open(KNOWN / "cases.csv") as file:
            cases = [row for row in csv.DictReader(file)
                     if HAS_WORKBOOKS or ".xlsx" not in row["arguments"]]
        self.assertGreater(len(cases), 40)
        for row in cases:
            with self.subTest(row["folder"]):
                self.expect(row["arguments"], row["right"], KNOWN / row["folder"])

    def test_others_of_their_kinds(self):
        for files, arguments, right in CASES:
            with self.subTest(arguments):
                for name, text in zip("ab", files):
                    (self.folder / f"{name}.{'lp' if text is MODEL else 'csv'}").write_text(text)
                self.expect(arguments, right)

    def test_converting_keeps_units_and_owned_units(self):
        (self.folder / "a.csv").write_text("name,price,ram,own\n#1,1,512 MiB,1\n")
        for name in "b.json", "b.csv":
            subprocess.run([RBC, "convert", "a.csv", "--output", name], cwd=self.folder, check=True,
                           capture_output=True)
            self.expect(f"{name} --need ram=2GiB", "3")


@unittest.skipUnless(HAS_WORKBOOKS, "built without workbooks")
class Workbooks(Case):
    def sheet(self, rows, title="S"):
        if not hasattr(self, "book"):
            self.book = openpyxl.Workbook()
            self.book.remove(self.book.active)
        sheet = self.book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        return sheet

    def expect(self, arguments, right):
        self.book.save(self.folder / "c.xlsx")
        super().expect("c.xlsx " + arguments, right)

    def test_a_hidden_column_is_never_written_out(self):
        sheet = self.sheet([["name", "price", "u", "remark", "profit"],
                            ["a", 1, 1, "secret", 4321]])
        sheet.column_dimensions["D"].hidden = sheet.column_dimensions["E"].hidden = True
        self.expect("--need u=1", "1")
        self.expect("--need profit=1", "refused --hidden keep")
        self.expect("--need profit=1 --hidden keep", "1")
        for command in ["solve --format order", "solve --format dot", "solve", "convert"]:
            name = "o.json" if command == "convert" else "o"
            subprocess.run([RBC, *command.split(), "c.xlsx", "--need", "u=1", "--output", name],
                           cwd=self.folder, check=True, capture_output=True)
            self.assertNotRegex((self.folder / name).read_text(), "secret|remark|profit|4321")

    def test_a_hidden_column_that_could_change_the_answer_is_refused(self):
        sheet = self.sheet([["name", "price", "u", "max"], ["a", 1, 1, 1], ["b", 5, 1]])
        sheet.column_dimensions["D"].hidden = True
        self.expect("--need u=2", "refused --hidden")
        self.expect("--need u=2 --hidden keep", "6")
        self.expect("--need u=2 --hidden skip", "2")

    def test_a_hidden_row_that_where_leaves_out_stops_nothing(self):
        sheet = self.sheet([["name", "price", "u"], ["a", 1, 1], ["b", 2, 1]])
        sheet.row_dimensions[2].hidden = True
        self.expect("--need u=1 --where name=b", "2")

    def test_a_header_of_merged_cells_and_a_merged_title(self):
        sheet = self.sheet([["Quote"], ["name", "price", "Amounts"], [None, None, "u", "v"],
                            ["a", 2, 1, 1]])
        for cells in "A1:D1", "A2:A3", "B2:B3", "C2:D2":
            sheet.merge_cells(cells)
        self.expect("--need v=2", "4")

    def test_formats_give_units_and_currencies(self):
        sheet = self.sheet([["name", "Price (CAD)", "length", "minutes"],
                            ["a", 1, 50, datetime.time(1, 30)], ["b", 3, 2]])
        for cell, code in {"B2": '"$"0.00', "B3": "#,##0.00\\ [$CAD]", "C2": "0\\ \\c\\m",
                           "C3": '_-* 0.0" m"_-;[Red]-0', "D2": "[h]:mm"}.items():
            sheet[cell].number_format = code
        self.expect("--need length=400cm", "6")
        self.expect("--need minutes=180", "2")

    def test_a_sheet_with_no_price_gives_amounts_in_any_order(self):
        self.sheet([["name", "RAM (MiB)"], ["b", 4096]], "Specs")
        self.sheet([["name", "price", "ram_gib"], ["a", 2, 1], ["b", 3]], "Prices")
        self.expect("--sheet Specs --sheet Prices --need ram_gib=5", "5")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
