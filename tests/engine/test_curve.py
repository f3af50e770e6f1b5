#!/usr/bin/python3
"""`rbc curve`, checked against `rbc solve` and by arithmetic on its rows for each demand."""
import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

RBC = Path(sys.argv[1]).resolve()
RACK = Path("examples/rack/catalog.csv").resolve()
FERTILISER = Path("examples/fertiliser/catalog.csv").resolve()
DEMANDS = [(f"d{k}", 20 + k * 37 % 300, 100 + k * 91 % 900, k * 13 % 200) for k in range(1, 19)]
T_OF_9_DEMANDS = 2.306


class Curve(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("past.csv", DEMANDS[:9])
        self.write("new.csv", DEMANDS[9:])
        self.rbc("library", "build", RACK, "past.csv", "--library", "l")

    def write(self, name, demands):
        with open(self.folder / name, "w", newline="") as file:
            csv.writer(file).writerows([("name", "cores", "ram_gb", "disk_tb"), *demands])

    def rbc(self, *words, code=0):
        done = subprocess.run([RBC, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def rows(self, *words):
        done = subprocess.run([RBC, *words, "--format", "json"], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertLess(done.returncode, 3, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def curve(self, options):
        return self.rows("curve", RACK, "new.csv", "--time-limit", "60", *options.split())

    def plot(self, options, catalog=RACK):
        self.rbc("curve", catalog, "new.csv", "--plot", "p.svg", *options.split())
        return ElementTree.parse(self.folder / "p.svg").getroot()

    def test_each_row_for_a_demand_is_what_solve_finds(self):
        rows = self.curve("--library l --method cblr --steps 12 --sizes 99999 --per-demand")
        solve = ("solve", RACK, "new.csv")
        cblr = (*solve, "--method", "cblr", "--steps", "12")
        optima = self.rows(*solve)
        answers = self.rows(*cblr) + self.rows(*cblr, "--library", "l") + optima
        self.assertEqual([(row["demand"], row["status"], row["cost"]) for row in rows],
                         [(each["name"], each["status"], each.get("cost")) for each in answers])
        self.assertEqual([row["optimum"] for row in rows], [each["cost"] for each in optima] * 3)

    def test_the_search_settings_and_baselines_are_those_of_solve(self):
        self.rbc("library", "build", FERTILISER, "--sample", "3", "--library", "f")
        demands = FERTILISER.with_name("new.csv").read_text().splitlines()[:5]
        (self.folder / "new.csv").write_text("\n".join(demands))
        seen: list[object] = []
        for setting in ("--order cases", "--order greedy", "--order random", "--order published",
                        "--neighbours 1", "--distance euclidean", "--aggregate vote"):
            words = (FERTILISER, "new.csv", "--method", "cblr", "--steps", "60", *setting.split())
            rows = self.rows("curve", *words, "--library", "f", "--sizes", "9999", "--per-demand")
            answers = self.rows("solve", *words, "--library", "f")
            costs = [row["cost"] for row in rows if row["size"] > 0]
            self.assertEqual(costs, [each.get("cost") for each in answers], setting)
            self.assertNotIn(costs, seen, setting)
            seen.append(costs)

    def test_rows_are_compared_on_the_same_demands(self):
        self.write("new.csv", [*DEMANDS[10:], ("tight", 2097, 2111, 3231)])
        options = "--library l --steps 3,40 --sizes 3,99999 --repeats 2"
        cells = defaultdict(list)
        for row in self.curve(options + " --per-demand"):
            cells[row["size"], row["steps"]].append(row)
        missed = {row["demand"] for rows in cells.values() for row in rows if row["cost"] is None}
        self.assertTrue(0 < len(missed) < 9, missed)
        for score in self.curve(options):
            rows = cells[score["size"], score["steps"]]
            gaps = [1 - row["optimum"] / row["cost"] if row["cost"] else 1 for row in rows]
            ratios = [row["cost"] / row["optimum"] for row in rows if row["demand"] not in missed]
            self.assertAlmostEqual(score["gap"], statistics.mean(gaps), 5)
            self.assertAlmostEqual(score["common_ratio"], statistics.mean(ratios), 5)
            self.assertEqual((score["demands"], score["common"]), (9, 9 - len(missed)))

    def test_repeats_take_the_next_seeds_and_do_not_narrow_the_interval(self):
        options = "--library l --steps 3 --sizes 20 "
        rows = self.curve(options + "--repeats 3 --per-demand")
        third = self.curve(options + "--seed 3 --per-demand")
        self.assertEqual([row["cost"] for row in rows if row["repeat"] == 3],
                         [row["cost"] for row in third if row["method"] != "exact"])
        means = [statistics.mean(row["ratio"] for row in rows
                                 if row["demand"] == name and row["size"] == 20)
                 for name, *_ in DEMANDS[9:]]
        score = self.curve(options + "--repeats 3")[1]
        self.assertGreater(statistics.stdev(means), 0)
        self.assertAlmostEqual(score["ratio_high"] - score["ratio"],
                               T_OF_9_DEMANDS * statistics.stdev(means) / 3, 4)

    def test_a_fold_is_tested_on_a_library_of_the_other_folds(self):
        options = "--method cblr --steps 20 --sizes 99999 --per-demand "
        rows = [row for row in self.curve(options + "--folds 2 --repeats 2") if row["size"] > 0]
        first, second = rows[:9], rows[9:]
        self.assertEqual(Counter(row["fold"] for row in first), {1: 5, 2: 4})
        self.assertNotEqual([row["fold"] for row in first], [row["fold"] for row in second])
        held_out = {row["demand"]: row["cost"] for row in first if row["fold"] == 2}
        self.write("others.csv", [each for each in DEMANDS[9:] if each[0] not in held_out])
        self.rbc("library", "build", RACK, "others.csv", "--library", "others")
        self.assertEqual(held_out, {row["demand"]: row["cost"]
                                    for row in self.curve(options + "--library others")
                                    if row["size"] > 0 and row["demand"] in held_out})

    def test_folds_warn_only_of_a_demand_that_is_there_twice(self):
        curve = ("curve", RACK, "new.csv", "--steps", "3", "--folds", "3")
        self.assertNotIn("flatters", self.rbc(*curve).stderr)
        self.write("new.csv", [DEMANDS[0], DEMANDS[1], ("again", *DEMANDS[0][1:])])
        self.assertIn("2 of 3 demands (d1, again)", self.rbc(*curve).stderr)

    def test_a_time_limit_replaces_the_budget_of_steps(self):
        for method in "guided", "exact":
            rows = self.curve(f"--library l --method {method} --times 60,1e-6 --sizes 99999")
            self.assertEqual([row["time"] for row in rows], [1e-6, 60, 1e-6, 60, None])
            self.assertEqual([row["optimal"] for row in rows if row["time"] == 60], [1, 1])
        self.write("new.csv", [("large", 2000, 9000, 900)])
        rows = self.curve("--library l --method cblr --times 1e-6 --sizes 0 --per-demand")
        self.assertNotEqual(rows[0]["status"], "optimal")

    def test_options_that_do_not_go_together_are_refused(self):
        for options, message in [("", "needs --library FILE, or --folds"),
                                 ("--folds 2 --library l", "leave out --library"),
                                 ("--folds 10", "there are 9"),
                                 ("--folds 1", "--folds"),
                                 ("--library l --times 1 --steps 5", "only one of them"),
                                 ("--library l --times 0", "--times"),
                                 ("--library l --method exact", "needs --times")]:
            done = self.rbc("curve", RACK, "new.csv", *options.split(), code=3)
            self.assertIn(message, done.stderr)

    def test_a_plot_names_its_catalogue_as_text_and_has_a_logarithmic_size_axis(self):
        name = "<b>&\"ü'.csv"
        (self.folder / name).write_bytes(RACK.read_bytes())
        svg = self.plot("--library l --steps 5 --sizes 2,6,18", name)
        self.assertTrue(svg.find("{*}text").text.startswith(name + ": "))
        panel = next(g for g in svg.findall("{*}g") if "cases in the" in "".join(g.itertext()))
        line = panel.find("{*}g/{*}path").get("d")
        left, middle, right = map(float, re.findall(r"[ML]([\d.]+)", line))
        self.assertAlmostEqual(middle - left, right - middle, delta=0.2)

    def test_a_plot_has_no_empty_panel(self):
        for options, has_misses in [("--steps 30,100", False), ("--steps 30 --sizes 0", False),
                                    ("--steps 1,2 --method cblr", True)]:
            svg = self.plot("--library l " + options)
            self.assertEqual("no answer (%)" in "".join(svg.itertext()), has_misses)
            panels = svg.findall("{*}g[@transform]")
            self.assertTrue(panels)
            for panel in panels:
                self.assertTrue(panel.findall("{*}g/{*}circle"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
