#!/usr/bin/python3
"""The HTML report, beside the command's JSON and as Chromium lays it out.

Usage: test_report.py RBC"""
import html
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

RBC = str(Path(sys.argv[1]).resolve())
EXAMPLES = Path.cwd() / "examples"
RACK = f"{EXAMPLES}/rack/catalog.csv {EXAMPLES}/rack/demands.csv"
HOSTILE = "</td><script>alert(1)</script>'&amp; $x$ <img src=x>"
OFFERS = """name,price,setup,vendor,colour,u,v,w,x
a,1.5,,Zed,red,1,,,
b,2,3,Acme,red,,1,,
c,4.25,,Zed,red,,,1,
d,7,,Acme,blue,,,,1
"""
ALL = "c.csv --need u=2 --need v=3 --need w=1 --need x=1"
MEASURE = """<script>
const width = element => element.getBoundingClientRect().width;
document.body.textContent = JSON.stringify({
  bars: [...document.querySelectorAll(".bar")].map(bar => [bar, ...bar.children].map(width)),
  overflows: document.documentElement.scrollWidth > innerWidth,
  fetched: performance.getEntriesByType("resource").length});
</script>"""


def rows(section, title):
    children = list(section)
    at = next(k for k, child in enumerate(children) if child.tag == "h3" and child.text == title)
    return [(row.get("class"), [cell.text or "" for cell in row])
            for row in children[at + 1].iterfind(".//tbody/tr")]


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def rbc(self, line, code=0):
        run = subprocess.run([RBC, *shlex.split(line)], cwd=self.folder, text=True,
                             capture_output=True)
        self.assertEqual(run.returncode, code, run.stderr)
        return run

    def page(self, line, code=0):
        self.rbc(line + " --output r.html", code)
        return ElementTree.parse(self.folder / "r.html").getroot()

    def chromium(self, name, *options):
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update"]
        return subprocess.run(
            ["chromium", "--headless", *as_root, *quiet, f"--user-data-dir={self.folder}/profile",
             *options, (self.folder / name).as_uri()],
            capture_output=True, text=True, check=True, timeout=300).stdout

    def test_the_order_has_subtotals_by_the_vendor_or_a_named_column(self):
        self.write("c.csv", OFFERS)
        for option, expected in (("", [("Acme", "16.00"), ("Zed", "7.25")]),
                                 ("--subtotal Colour", [("blue", "7.00"), ("red", "16.25")])):
            order = rows(self.page(f"solve {ALL} {option}").find(".//section"), "Order")
            sums = [(cells[0], cells[5]) for kind, cells in order if kind]
            self.assertEqual(sums, [*expected, ("total", "23.25")])
        self.assertIn("did you mean 'vendor'", self.rbc(f"solve {ALL} --subtotal vendr", 3).stderr)

    def test_each_answer_has_the_counts_of_the_json_on_any_number_of_threads(self):
        lines = self.rbc(f"solve {RACK} --threads 1 --format json").stdout.splitlines()
        answers = [json.loads(line, parse_float=Decimal) for line in lines]
        overview, *sections = self.page(f"solve {RACK} --threads 1").iterfind(".//section")
        self.assertEqual(len(sections), len(answers))
        for answer, section in zip(answers, sections):
            counts = {cells[0]: int(cells[1]) for kind, cells in rows(section, "Order") if not kind}
            self.assertEqual((section.findtext("h2"), counts), (answer["name"], answer["counts"]))
        overview = self.page(f"solve {RACK} --threads 3").find(".//section")
        self.assertEqual([Decimal(row[2].text) for row in overview.iterfind(".//tbody/tr")],
                         [answer["cost"] for answer in answers])

    def test_a_check_lists_its_shortfalls_and_an_infeasible_demand_its_reason(self):
        self.write("c.csv", OFFERS)
        section = self.page("check c.csv --need u=10/3 --have a=2", 1).find(".//section")
        self.assertEqual(rows(section, "Shortfalls"), [(None, ["u", "~3.33333", "~1.33333"])])
        text = "".join(self.page(f"solve {ALL} --budget 1", 1).itertext())
        self.assertIn("a budget of 23.25 would do", text)

    def test_a_tradeoff_is_plotted_and_a_list_of_the_cheapest_is_not(self):
        self.write("c.csv", f"name,price,u,{HOSTILE}\na,1,1,9\nb,2,1,5\nc,6,1,1\n")
        line = f"solve c.csv --need u=1 --minimize {shlex.quote(HOSTILE)} --tradeoff"
        page = self.page(line)
        self.assertFalse({"script", "img"} & {node.tag.split("}")[-1] for node in page.iter()})
        section = page.findall(".//section")[1]
        self.assertEqual([cells[1:3] for _, cells in rows(section, "Trade-off")],
                         [["1", "9"], ["2", "5"], ["6", "1"]])
        self.assertIn(HOSTILE, "".join(section.find(".//{*}svg").itertext()))
        self.assertIsNone(self.page("solve c.csv --need u=1 --top 3").find(".//{*}svg"))

    def test_an_answer_that_falls_short_lists_what_is_missing(self):
        self.write("c.csv", "name,price,u,max\na,1,2,3\n")
        section = self.page("solve c.csv --need u=10 --allow-short", 1).find(".//section")
        self.assertEqual(rows(section, "Shortfalls"), [(None, ["u", "10", "4"])])

    def test_people_read_percentages_and_programs_fractions(self):
        self.write("c.csv", "name,price,u\npress,1,81\n")
        line = "solve c.csv --need u=464 --idle press"
        self.assertIn('"press":"464/81"', self.rbc(line + " --format json").stdout)
        for form in "text", "dot", "html":
            shown = self.rbc(f"{line} --format {form}").stdout
            self.assertIn("95.5%", shown)
            self.assertNotIn("/81", shown)
        self.assertIn(">99.9%", self.rbc("solve c.csv --need u=80.999 --idle press").stdout)

    def test_users_text_stays_text(self):
        self.write("c.csv", f"name,price,{HOSTILE}r,{HOSTILE}h\n{HOSTILE}c,1,9,{HOSTILE}t\n")
        self.write("i.csv", f"name,{HOSTILE}r\n{HOSTILE}i,4\n")
        self.write("d.csv", f"name,{HOSTILE}i\n{HOSTILE}d,3\n")
        page = self.page("solve c.csv d.csv --items i.csv")
        self.assertFalse({"script", "img"} & {element.tag for element in page.iter()})
        for ending in "rhctid":
            self.assertIn(HOSTILE + ending, "".join(page.itertext()))

    def test_any_table_can_be_a_page(self):
        page = self.page(f"rank predict {EXAMPLES}/commute/trips.csv {EXAMPLES}/commute/new.csv")
        printed = self.rbc(f"rank predict {EXAMPLES}/commute/trips.csv {EXAMPLES}/commute/new.csv")
        self.assertEqual([cell.text for cell in page.iter("td")], printed.stdout.splitlines())

    def test_chromium_draws_each_load_to_scale(self):
        self.write("c.csv", "name,price,mm,max\nshort,1,3000,1\nlong,3,6000,1\n")
        self.write("i.csv", f"name,mm,count\n{'a' * 200},2700,1\nb,2750,2\n")
        self.page("solve c.csv --items i.csv")
        page = (self.folder / "r.html").read_text()
        self.write("m.html", re.sub("<meta http-equiv.*", "", page) + MEASURE)
        dom = self.chromium("m.html", "--dump-dom", "--window-size=1000,800")
        seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
        scale = 6000 / max(bar[0] for bar in seen["bars"])
        drawn = sorted([round(width * scale / 50) * 50 for width in bar] for bar in seen["bars"])
        self.assertIn(drawn, ([[3000, 2700], [6000, 2750, 2750]],
                              [[3000, 2750], [6000, 2700, 2750]]))
        self.assertEqual((seen["overflows"], seen["fetched"]), (False, 0))

    def test_chromium_prints_each_answer_on_a_page(self):
        sections = len(self.page(f"solve {RACK}").findall(".//section"))
        self.chromium("r.html", f"--print-to-pdf={self.folder}/r.pdf")
        pages = re.findall(rb"/Type\s*/Page\b", (self.folder / "r.pdf").read_bytes())
        self.assertEqual(len(pages), sections)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
