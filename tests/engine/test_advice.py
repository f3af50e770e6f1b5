#!/usr/bin/python3
"""Where advice comes from and what it survives: explored graphs, edited catalogues, batches and
imported tables. RBC_CATALOGUES sets how many catalogues the paper's claim is tested on."""
import itertools
import os
import random
import sys
import unittest
from math import exp, inf, lgamma, pi
from statistics import fmean, stdev

from test_library_life import Folder, catalog, demands

CATALOGUES = int(os.environ.get("RBC_CATALOGUES", 40))


class Exploring(Folder):
    def generate(self, seed):
        """Ten demands to study in past.csv, and one more in new.csv."""
        (self.folder / "g-demands.csv").unlink(missing_ok=True)
        self.rbc("generate", "--seed", seed, "--demands", 11, "--output", "g.csv")
        header, *rows = self.read("g-demands.csv")
        self.write("past.csv", [header, *rows[:10]])
        self.write("new.csv", [header, rows[10]])
        (self.folder / "l").unlink(missing_ok=True)

    def test_the_published_search_comes_within_a_tenth_of_the_optimum(self):
        ratios = []
        for seed in range(1, CATALOGUES + 1):
            self.generate(seed)
            self.rbc("library", "build", "g.csv", "past.csv", "--library", "l", "--size", 600)
            best, = self.costs("g.csv", "new.csv")
            found, = self.costs("g.csv", "new.csv", "--library", "l", "--method", "cblr",
                                "--order", "published")
            ratios.append(found / best)
        print(f"mean cost ratio on {CATALOGUES} catalogues: {fmean(ratios):.4f}")
        self.assertLess(fmean(ratios), 1.1)

    def test_cases_rank_components_by_the_cheapest_finish_that_enumeration_finds(self):
        checked = 0
        for seed, explore in itertools.product(range(1, 5), ("auto", "full")):
            self.generate(seed)
            self.rbc("library", "build", "g.csv", "past.csv", "--library", "l", "--size", 25,
                     "--explore", explore)
            (_, _, *resources), *parts = self.read("g.csv")
            price = {part[0]: int(part[1]) for part in parts}
            amounts = {part[0]: [int(cell or 0) for cell in part[2:]] for part in parts}
            for case in self.export("l", "case"):
                need = [int(case.get(name) or 0) for name in resources]
                through = cheapest_through_each(price, amounts, need)
                places = [[through[name] for name in tie.split("~")]
                          for tie in case["ranking"].split(">")]
                self.assertEqual([len(set(place)) for place in places], [1] * len(places), case)
                costs = [place[0] for place in places]
                self.assertEqual(costs, sorted(set(costs)), case)
                self.assertEqual(costs[0], min(through.values()), case)
                self.assertEqual(costs[0], int(case["cost"]), case)
                for name in case["bad"].split("|") if case["bad"] else ():
                    self.assertGreater(through[name], costs[-1], case)
                checked += 1
        self.assertEqual(checked, 200)

    def test_explore_chooses_what_cases_are_made_from(self):
        self.write("catalog.csv", catalog(1))
        self.write("large.csv", demands(1, 3))
        self.generate(1)
        for files, explore, explored in [(("g.csv", "past.csv"), "optimum", False),
                                         (("catalog.csv", "large.csv"), "auto", False),
                                         (("catalog.csv", "large.csv"), "full", True)]:
            self.rbc("library", "build", *files, "--library", explore, "--explore", explore)
            statuses = {case["status"] for case in self.export(explore, "case")}
            self.assertEqual("explored" in statuses, explored, explore)


def cheapest_through_each(price, amounts, need, most=14):
    """The least cost of a configuration that meets the need, and has a unit of that component."""
    best = dict.fromkeys(price, inf)

    def extend(names, used, cost, short):
        if not names:
            if max(short) <= 0:
                best.update({name: min(best[name], cost) for name in used})
            return
        name = names[0]
        for count in range((most - cost) // price[name] + 1):
            extend(names[1:], used + [name] * (count > 0), cost + count * price[name],
                   [left - count * amount for left, amount in zip(short, amounts[name])])

    extend(list(price), [], 0, need)
    return best


class Advice(Folder):
    def setUp(self):
        super().setUp()
        self.write("catalog.csv", catalog(1))
        self.write("past.csv", demands(1, 18))  # too few to train on, which would take long
        self.write("new.csv", demands(2, 30))
        self.rbc("library", "build", "catalog.csv", "past.csv", "--library", "l")

    def test_a_catalogue_in_another_order_is_the_same_edition(self):
        header, *rows = catalog(1)
        self.write("turned.csv", [[*row[:2], *row[:1:-1]] for row in [header, *rows[::-1]]])
        self.assertEqual(self.info("l", "turned.csv")["stale"], 0)
        self.assertEqual(self.rbc("solve", "turned.csv", "new.csv", "--library", "l", "--format",
                                  "json").stderr, "")

    def test_a_library_keeps_most_of_its_gain_under_new_prices_and_components(self):
        header, *rows = catalog(1)
        rng = random.Random(1)
        repriced = [[name, round(price * rng.uniform(0.9, 1.1), 1), *rest]
                    for name, price, *rest in rows]
        self.write("edited.csv", [header, ["new", 50, 15, 15, 15, 15], *repriced])
        self.rbc("library", "build", "edited.csv", "past.csv", "--library", "fresh")
        none, stale, fresh = (self.excess("edited.csv", *advice.split())
                              for advice in ("", "--library l", "--library fresh"))
        self.assertGreater(none - stale, (none - fresh) / 2)
        self.assertGreater(none, fresh)

    def test_an_export_imports_as_the_same_library(self):
        self.rbc("library", "export", "l", "--output", "l.csv")
        self.rbc("library", "import", "catalog.csv", "l.csv", "--library", "copy")
        for kind in "case", "demand":
            self.assertCountEqual(self.export("copy", kind), self.export("l", kind))

    def test_import_believes_no_configuration_and_no_proof(self):
        self.write("small.csv", [["name", "price", "x"], ["a", 3, 4], ["b", 5, 8]])
        self.write("table.csv", [["name", "x", "counts", "status", "cost"],
                                 ["dear", 8, "a=2", "optimal", 1], ["short", 9, "b=1", "", ""],
                                 ["best", 16, "b=2", "optimal", ""],
                                 ["no", 4, "", "infeasible", ""]])
        words = "library", "import", "small.csv", "table.csv", "--library", "new"
        report, = self.rows(*words)
        self.assertEqual((report["demands"], report["skipped"]), (2, 2))
        self.assertCountEqual(
            [(row["name"], row["status"], row["cost"]) for row in self.export("new", "demand")],
            [("dear", "feasible", "6"), ("best", "optimal", "10")])
        before = (self.folder / "new").read_bytes()
        for counts, message in ("c=1", "has no 'c'"), ("a=x", "count"), ("a=1|a=2", "two counts"):
            self.write("table.csv", [["x", "counts"], [3, "a=1"], [8, counts]])
            error = self.rbc(*words, code=3).stderr
            self.assertIn("table.csv:3", error)
            self.assertIn(message, error)
            self.assertEqual((self.folder / "new").read_bytes(), before)

    def test_a_batch_without_a_hard_demand_is_the_same_as_independent_solves(self):
        for method in "exact", "guided", "cblr":
            words = "solve", "catalog.csv", "new.csv", "--method", method, "--threads", 1
            runs = [[(answer["counts"], answer["steps"]) for answer in answers]
                    for answers in (self.rows(*words), self.rows(*words, "--independent"))]
            self.assertEqual(*runs)

    def test_a_curve_tests_each_search_against_the_first(self):
        words = ("curve", "catalog.csv", "new.csv", "--library", "l", "--steps", 10,
                 "--sizes", 1000, "--method", "guided,cblr", "--order", "cases,random")
        rows = [row for row in self.rows(*words) if row.get("size")]
        self.assertEqual([(row["method"], row["order"]) for row in rows],
                         list(itertools.product(("guided", "cblr"), ("cases", "random"))))
        self.assertIsNone(rows[0].get("p_value"))
        each = [row for row in self.rows(*words, "--per-demand") if row.get("size")]
        gaps = [[search["gap"] for search in each
                 if (search["method"], search["order"]) == (row["method"], row["order"])]
                for row in rows]
        for row, other in zip(rows[1:], gaps[1:]):
            changes = [after - before for before, after in zip(gaps[0], other)]
            self.assertAlmostEqual(row["gap_difference"], fmean(changes), places=4)
            self.assertAlmostEqual(row["p_value"], p_value(changes), places=3)

    def test_a_curve_of_the_published_search_is_drawn_against_the_size(self):
        self.rbc("curve", "catalog.csv", "new.csv", "--library", "l", "--method", "cblr", "--order",
                 "published", "--steps", 100, "--plot", "plot.svg")
        svg = (self.folder / "plot.svg").read_text()
        for text in "cost / optimum", "cases in the library", "exact, to a proof":
            self.assertIn(text, svg)


def p_value(changes, slices=20000):
    """Two-sided, by integrating Student's density."""
    n = len(changes)
    t, freedom = abs(fmean(changes)) / stdev(changes) * n ** 0.5, n - 1
    height = exp(lgamma(n / 2) - lgamma(freedom / 2)) / (freedom * pi) ** 0.5
    return 1 - 2 * t * height * fmean((1 + (t * (k + 0.5) / slices) ** 2 / freedom) ** (-n / 2)
                                      for k in range(slices))


class Batches(Folder):
    def test_a_hard_batch_reuses_its_own_answers(self):
        """The same demand again and again: only memory makes its cost never rise."""
        rng = random.Random(3)
        names = [f"r{i}" for i in range(40)]
        amounts = [[rng.randint(0, 99) for _ in names] for _ in range(300)]
        self.write("hard.csv", [["name", "price", *names],
                                *([f"p{k}", sum(row) + rng.randint(0, 50), *row]
                                  for k, row in enumerate(amounts))])
        self.write("same.csv", [names, *[[1500] * len(names)] * 12])
        for threads in 1, 2:
            answers = self.rows("solve", "hard.csv", "same.csv", "--time-limit", 0.2, "--threads",
                                threads)
            self.assertEqual({answer["status"] for answer in answers}, {"feasible"})
            costs = [answer["cost"] for answer in answers]
            self.assertLessEqual(costs[-1], min(costs[:3]))
            if threads == 1:
                self.assertEqual(costs, sorted(costs, reverse=True))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
