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
BARE = "name,price,u\na,1,500\n"
DRAWS = "name,price,u,w\na,1,1,-3\nb,5,1,\n"
FOODS = "name,price\nsoup,2\nwrap,3\n"
BARS = "name,price,length,size,grade\na,4,8',2x4,304\nb,9,8',2x6,316\n"
PARTS = "a.csv --column provides=MPN --limits b.csv"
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
    ([FOODS, "food,protein\npie,9\nsoup,1\nwrap,0\n"],
     "a.csv --amounts b.csv --need protein=2 --skip-unpriced",
     "4"),
    ([FOODS, "food,salt\nsoup,1\n"], "a.csv --amounts b.csv --need salt=1", "refused name!=wrap"),
    ([FOODS, "food,salt\nsoup,1\n"], "a.csv --amounts b.csv --need salt=1 --where name!=wrap", "2"),
    ([FOODS, "food,salt\nsoup,1\nwrap,\n"], "a.csv --amounts b.csv --need salt=1", "2"),
    ([FOODS, "food,nutrient,amount\nsoup,salt,1\n"], "a.csv --amounts b.csv --need salt=1",
     "refused 'wrap' has no row"),
    ([FOODS, "food,nutrient,amount,unit\nsoup,salt,500,mg\nwrap,salt,2,g\n"],
     "a.csv --amounts b.csv --need salt=4g", "6"),
    ([FOODS, "food,nutrient,amount\nsoup,salt,1\nsoup,salt,2\nwrap,salt,0\n"],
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
    ([NODES, "name,cpu,selector\na,1,kubernetes.io/arch=amd64\n"], "a.csv --items b.csv",
     "refused match=selector"),
    ([NODES, "name,cpu,selector\na,1,kubernetes.io/arch=amd64\nb,2,<none>\n"],
     "a.csv --items b.csv --column match=selector", "4"),
    ([NODES, "name,cpu,pool\na,1,x86\n"], "a.csv --items b.csv --column match=pool", "3"),
    ([NODES, "name,cpu,pool\na,1,x68\n"], "a.csv --items b.csv --column match=pool",
     "refused no 'x68'"),
    ([NODES, "name,cpu\na,1\n"], "a.csv --items b.csv --column match=pool", "refused no column"),
    ([NODES, "NAME,CPU(cores),MEMORY(bytes)\na,500m,1e9\nb,1600m,12Mi\nc,<none>,1G\n"],
     "a.csv --items b.csv", "2"),
    ([NODES, "name,cpu,No.\na,2,3\n"], "a.csv --items b.csv", "refused count=No."),
    (["name,price,ram\na,1,2G\n", "ram\n1024M\n1024M\n"], "a.csv --items b.csv --kilobyte 1000",
     "2"),
    ([BARS, "length,size\n3' ½\",2×6\n"], "a.csv --items b.csv", "9"),
    ([BARS, "length,grade\n4',316\n"], "a.csv --items b.csv", "refused match=grade"),
    ([BARS, "length,grade\n4',316\n4',316\n"], "a.csv --items b.csv --column match=grade", "9"),
    (["name,price,LengthMm,width_inches\na,1,9,9\n", "LengthMm,width_inches\n1,1\n"],
     "a.csv --items b.csv", "refused one direction"),

    # Selectors as kubectl, YAML and Docker write them
    *[([NODES, f"name,cpu,on\na,1,{selector}\n"], "a.csv --items b.csv" + option, right)
      for selector in ["linux/amd64", "kubernetes.io/arch: amd64", "map[arch:amd64 pool:x86]",
                       '"{""arch"":""amd64""}"', '"arch=amd64,pool=x86"']
      for option, right in [("", "refused match=on"), (" --column match=on", "3")]],
    ([NODES, "name,cpu,on\na,1,arch!=arm64\n"], "a.csv --items b.csv --column match=on",
     "refused no 'arch!=arm64'"),
    ([NODES, "name,cpu,image\na,1,docker.io/nginx:1.25\n"], "a.csv --items b.csv", "1"),

    # A unit that only the asking table states
    ([BARE, "name,u\n,kg\nx,8\n"], "a.csv b.csv", "refused --unit"),
    ([BARE, "name,u\n,kg\nx,8\n"], "a.csv b.csv --unit u=g", "16"),
    ([BARE, "name,u\n,seats\nx,8\n"], "a.csv b.csv", "1"),
    ([BARE, "name,u\n,m\nx,8\n"], "a.csv --items b.csv", "refused --unit"),
    ([BARE, "name,u,unit\nx,50,dozen\n"], "a.csv b.csv", "refused dozen"),
    ([BARE, "resource,min,unit\nu,8,kg\n"], "a.csv --limits b.csv", "refused --unit"),
    ([BARE, "resource,min,unit\nu,900,g\n"], "a.csv --limits b.csv", "2"),
    (["name,price,Calories,iron (mg each)\na,1,5,5\n",
      "name,Calories,iron (mg each)\n,kcal,mg\nx,8,8\n"], "a.csv b.csv", "2"),

    # A sign that changes nothing
    ([BARE, "u\n-900\n"], "a.csv b.csv", "refused 'u<=900'"),
    ([BARE, "u>=\n-900\n"], "a.csv b.csv", "0"),
    ([DRAWS, "u,w\n-1,-3\n"], "a.csv b.csv", "0"),
    ([DRAWS, "u,w<=\n1,9\n"], "a.csv b.csv", "refused 'w=-9'"),
    ([DRAWS, "u,w>=,w<=\n1,,9\n"], "a.csv b.csv", "5"),
    ([DRAWS, "resource,min,max\nu,1,\nw,,9\n"], "a.csv --limits b.csv", "refused 'w=-9'"),
    ([DRAWS + "Maximum,,,9\n"], "a.csv --need u=1", "refused 'w=-9'"),
    ([OFFERS, "MPN,Qty\nR1,-2\nC1,1\n"], PARTS, "refused negative"),

    # What may keep a component from being bought, or at that price
    *[([f"name,price,u,{heading}\na,1,1,{cell}\nb,2,1,\n"], "a.csv --need u=2", right)
      for right, columns in {
          "refused --column": [("Qty", 1), ("Stock EU", 1), ("In stock?", 1), ("Shipping ($)", 9),
                               ("Sale price", 9), ("Part status", "EOL"), ("Active", "FALSE"),
                               ("Note", "OUT_OF_STOCK")],
          "2": [("Stock No.", 7), ("Stock length", 7), ("Spot", "unavailable"), ("ECC", "no")],
      }.items() for heading, cell in columns],
    (["name,price,Quantity\na,1,6\n"], "a.csv --need quantity=7", "2"),
    (["name,price,u,w\na,1,1,approx. -3\nb,2,,5\n"], "a.csv --need u=1", "refused approx"),
    ([BARE + "Item,Cost,v\nb,0,900\n"], "a.csv --need u=1 --skip-unpriced", "refused --sheet"),
    ([BARE + "Name,Price,U\nb,0,900\n"], "a.csv --need u=1", "0"),

    # Parts lists and limits
    ([OFFERS, "MPN,Qty,DNP\nR1,1,\nC1,1,x\n"], PARTS, "refused --where 'DNP!=x'"),
    ([OFFERS, "MPN,Qty,DNP\nR1,1,\nC1,1,x\n"], PARTS + " --where DNP!=x", "2"),
    ([OFFERS, "MPN,Qty,Fitted\nR1,1,yes\nC1,1,no\n"], PARTS, "refused --where"),
    ([OFFERS, "MPN,Qty\nR1,1\nC1,\n"], PARTS, "refused --where 'Qty>0'"),
    ([OFFERS, "MPN,Qty\nR1,1\nC1,n/a\n"], PARTS, "refused --where 'Qty>0'"),
    ([OFFERS, "MPN,Qty\nR1,1\nC1,n/a\n"], PARTS + " --where 'Qty>0'", "2"),
    ([OFFERS, "MPN,Qty\nR1,1\nX9,two\n"], PARTS, "refused 'X9'"),
    ([OFFERS, "MPN,Qty\nR1,1\nX9,0\n"], PARTS, "2"),
    ([OFFERS, "Ref,MPN,Quantity required\nC1,R1,1\n"], PARTS, "2"),
    ([OFFERS, "MPN,Qty,Note\nR1,1,\nC1,1,DNP\n"], PARTS, "refused Note!=DNP"),
    ([OFFERS, "MPN,Qty,Unit\nR1,2,dozen\n"], PARTS, "refused is in dozen"),
    (["MPN,Price\nScrew 10 mm,2\n", "MPN,Qty\nScrew 10 cm,2\n"], PARTS, "refused unknown"),
    (["MPN,Price,max\nR1,1,Out of stock\nR1,2,\n", "MPN,Qty\nR1,1\n"], PARTS, "2"),
    (["name,price,u,v\na,1,1,9\nb,2,1,1\n", "resource,amount,type\nu,1,min\nv,5,max\n"],
     "a.csv --limits b.csv", "2"),
    (["name,price,u\na,1,1\n", "part,qty,brand\nu,2,Max\n"], "a.csv --limits b.csv", "2"),

    # Cells that state a rule, or none
    (["name,price,u,Needs\na,1,1,b\nb,3,,\n"], "a.csv --need u=1", "4"),
    (["name,price,u,MOQ,requires,Pack size\na,1,1,N/A,none,500 g\n"], "a.csv --need u=2", "2"),
    (["name,price,u,max\na,1,1,n/a\n"], "a.csv --need u=2", "refused 'n/a' is not a number"),
    (["name,price,u,Owned\na,1,1,yes\n"], "a.csv --need u=2", "refused skip=Owned"),
    (["name,price,u\nBolts,,\na,2,1\nEuro pallets,,\nb,1,1\n"], "a.csv --need u=2", "2"),

    # Units in a row or column
    (["name,price,disk\na,60,500\n", "name,disk\n,TB\nx,20\n"], "a.csv b.csv", "refused --unit"),
    ([DISKS, "name,unit,disk\nx,TB,20\n"], "a.csv b.csv --kilobyte 1000", "2400"),
    ([DISKS, "name,disk\n,TB per site\nx,20\n"], "a.csv b.csv --kilobyte 1000", "2400"),
    (["name,price,u\na,1,1\n", "name,u\n,x1000\nx,1\n"], "a.csv b.csv", "refused thousands"),
    (["name,price,paint (gal)\na,10,1\n", "paint (qt)\n8\n"], "a.csv b.csv", "20"),
    (["name,price,vitamin A\na,1,100\n", "name,min,unit\nvitamin A,900,µg\n"],
     "a.csv --limits b.csv", "9"),
    (["name,price,disk\n,,GB\na,9,500\n,,TB\nb,15,4\n"], "a.csv --need disk=1",
     "refused rows below"),
    (["name,price,disk,Unit of measure\na,9,500,GB\nb,15,4,TB\n"],
     "a.csv --need disk=1TB --kilobyte 1000", "15"),
    (["name,price,u\nIn USD,,\na,9,1\nIn JPY,,\nb,5,1\n"], "a.csv --need u=1", "refused currency"),
    (["name,price,u\nIn USD,,\na,9,1\nb,5,1\nNot in JPY,,\n"], "a.csv --need u=1", "5"),
    (["name,Price per M,u\na,50,1\n"], "a.csv --need u=1", "refused =each"),
    ([FOODS, "food,nutrient,amount\nsoup,fat %,9\nwrap,fat %,0\n"],
     "a.csv --amounts b.csv --need 'fat %=9'",
     "refused resource=fat %"),
    ([FOODS, "food,nutrient,amount\nsoup,fat %,9\nwrap,fat %,0\n"],
     "a.csv --amounts b.csv --need 'fat %=9' --column 'resource=fat %'", "2"),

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

    def expect_of_column(self, heading, first, second, right):
        text = f"name,price,{heading},u\na,1,{first},1\nb,2,{second},1\n"
        (self.folder / "a.csv").write_text(text)
        with self.subTest(heading):
            self.expect("a.csv --need u=2", right)

    def test_a_heading_that_may_be_a_rule_is_refused_in_any_wording(self):
        for heading in ["Stock on hand", "InStock", "Qty avail.", "Units left", "max_nodes",
                        "Order limit", "Minimum purchase qty", "Units per pack", "Pkg qty",
                        "Sold in multiples of", "Shipping cost", "One-time fee", "Break Qty"]:
            self.expect_of_column(heading, 1, 9, f"refused skip={heading}")
        for heading in ["chicken stock", "max pods", "Package", "cases", "Delivery", "fat_limit",
                        "Stock no.", "Setup time", "Max price"]:
            self.expect_of_column(heading, 1, 9, "2")

    def test_cells_that_qualify_the_price_are_found_under_any_heading(self):
        for cells in [("USD", "JPY"), ("monthly", "per hour"), ("per 100", "each"), ("GB", "TB"),
                      ("Sold out", "ok")]:
            self.expect_of_column("Info", *cells, "refused --where 'Info=")
        for cells in [("USD", "$"), ("S", "M"), ("1 year", "3 months"), ("kg", "each"),
                      ("day", "evening")]:
            self.expect_of_column("Info", *cells, "2")
        self.expect_of_column("Price unit", "USD", "JPY", "refused currency")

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

    def test_formats_that_differ_are_never_taken_for_one(self):
        sheet = self.sheet([["name", "price", "u"], ["a", 9, 500], ["b", 5, 4]])
        for column, *codes in [("B", "[$$-409]0", "[$$-1009]0"), ("B", '"Rp"0', '"RM"0'),
                               ("B", "[$TRY] 0", "[$USD] 0"), ("B", '"$"0"k"', '"$"0'),
                               ("B", '"$"#,##0.00_);("$"#,##0.00)', "[$€-2] 0"),
                               ("C", '0" GB SSD"', '0" TB HDD"'), ("C", '0" sq ft"', '0" sq m"')]:
            for cell in "B2", "B3", "C2", "C3":
                sheet[cell].number_format = codes[int(cell[1]) - 2] if column in cell else "0"
            with self.subTest(codes):
                self.expect("--need u=500", "refused column")

    def test_a_remark_in_the_format_of_every_price_stops_nothing(self):
        sheet = self.sheet([["name", "price", "u"], ["a", 9, 1], ["b", 5, 1]])
        sheet["B2"].number_format = sheet["B3"].number_format = '0.00" net"'
        self.expect("--need u=1", "5")
        sheet["B3"].number_format = '0.00" gross"'
        self.expect("--need u=1", "refused currency")

    def test_a_name_or_price_that_is_merged_across_is_no_amount(self):
        sheet = self.sheet([["name", "price", "u"], [2024], ["a", 2], ["b", 5, 1]])
        sheet.merge_cells("A2:C2")
        sheet.merge_cells("B3:C3")
        self.expect("--need u=2000", "10000")

    def test_where_does_not_pass_over_an_uncalculated_formula(self):
        self.sheet([["name", "price", "u", "zone"], ["a", 1, 1, '="eu"'], ["b", 2, 1, "eu"]])
        self.expect("--need u=1 --where zone=eu", "refused no saved value")

    def test_a_row_whose_name_is_struck_through_is_as_if_hidden(self):
        sheet = self.sheet([["name", "price", "u", "was"], ["a", 1, 1, 3], ["b", 2, 1, 3]])
        sheet["A2"].font = sheet["D3"].font = openpyxl.styles.Font(strike=True)
        self.expect("--need u=1", "refused --hidden")
        self.expect("--need u=1 --hidden skip", "2")

    def test_a_hidden_row_of_a_configuration_in_use_is_refused(self):
        self.sheet([["component", "count"], ["a", 2]]).row_dimensions[2].hidden = True
        self.book.save(self.folder / "c.xlsx")
        (self.folder / "a.csv").write_text(BARE)
        run = subprocess.run([RBC, "solve", "a.csv", "--need", "u=1", "--from", "c.xlsx"],
                             cwd=self.folder, text=True, capture_output=True)
        self.assertIn(":2: this row is hidden", run.stderr)

    def test_a_hidden_row_of_ranking_data_is_refused(self):
        sheet = self.sheet([["x", "ranking"], [1, "a>b"], [2, "b>a"], [3, "b>a"]])
        sheet.row_dimensions[3].hidden = True
        self.book.save(self.folder / "c.xlsx")
        run = subprocess.run([RBC, "rank", "evaluate", "c.xlsx"], cwd=self.folder, text=True,
                             capture_output=True)
        self.assertIn(":3: this row is hidden", run.stderr)

    def test_a_sheet_with_no_price_gives_amounts_in_any_order(self):
        self.sheet([["name", "RAM (MiB)"], ["b", 4096]], "Specs")
        self.sheet([["name", "price", "ram_gib"], ["a", 2, 1], ["b", 3]], "Prices")
        self.expect("--sheet Specs --sheet Prices --need ram_gib=5", "5")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
