#!/usr/bin/python3
"""Divisible components as files state them, ratios, shares and --sensitivity.

Usage: test_blends.py RBC"""
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RBC = str(Path(sys.argv[1]).resolve())

BULK = """name,price,kg,divisible,min,max,moq,own
sack,19,25,no,,20%,,
loose,1.1,1,TRUE,1/3,2.5,1,0.25
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def run_rbc(self, arguments):
        return subprocess.run([RBC, *shlex.split(arguments)], cwd=self.folder, text=True,
                              capture_output=True, check=False)

    def output(self, arguments):
        done = self.run_rbc(arguments)
        self.assertNotIn("rbc: ", done.stderr.replace("rbc: note", ""), arguments)
        return done.stdout

    def assert_refused(self, arguments, words):
        done = self.run_rbc(arguments)
        self.assertNotEqual(done.returncode, 0, arguments)
        self.assertIn(words, done.stderr)


class Reading(InFolder):
    def components(self, arguments):
        self.output(f"convert {arguments} --output out.json")
        return json.loads(self.read("out.json"))["components"]

    def test_extents_and_shares_pass_through_every_format(self):
        self.write("a.csv", BULK)
        sack, loose = first = self.components("a.csv")
        self.assertEqual((sack["max"], sack.get("divisible")), ("20%", None))
        self.assertEqual([loose[key] for key in ("divisible", "min", "max", "min_order", "own")],
                         [True, "1/3", 2.5, 1, 0.25])
        self.output("convert out.json --output b.csv")
        self.assertEqual(self.components("b.csv"), first)

    def test_the_option_lets_a_file_have_fractions(self):
        self.write("a.csv", "name,price,kg,max,Min %\nsack,19,25,4,5\nloose,1.1,1,2.5,\n")
        self.assert_refused("convert a.csv --output b.json", "a.csv:3: column 'max': 2.5 is not")
        self.assert_refused("convert a.csv --divisible sack --output b.json",
                            "a.csv:3: max: 2.5 is not a whole number, and 'loose' is not")
        self.assert_refused("convert a.csv --divisible 'x*' --output b.json", "no component")
        sack, loose = self.components("a.csv --divisible 'l*' --min loose=0.5 --exclude sack")
        self.assertEqual((sack["min"], sack["max"], loose["min"], loose["max"]), ("5%", 0, .5, 2.5))

    def test_what_has_no_meaning_is_refused(self):
        self.write("a.csv", "name,price,kg,pack,max\nsack,19,25,2,4\n")
        self.assert_refused("solve a.csv --need kg=1 --divisible sack", "cannot have a pack")
        self.assert_refused("solve a.csv --need kg=1 --own sack=1/2", "'sack' is not divisible")
        self.assert_refused("check a.csv --need kg=1 --have sack=1/2", "'sack' is not divisible")
        self.assert_refused("solve a.csv --need kg=1 --max sack=101%", "no share")
        self.assert_refused("convert a.csv --max sack=9% --output b.csv", "both the count and")
        self.write("b.csv", "name,price,kg,divisible\nsack,19,25,perhaps\n")
        self.assert_refused("solve b.csv --need kg=1", "b.csv:2: column 'divisible'")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
