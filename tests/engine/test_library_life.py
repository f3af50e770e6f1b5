#!/usr/bin/python3
"""A library through its catalogue's changes: info, refresh, prune, --learn and export."""
import csv
import json
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from statistics import mean

RBC = Path(sys.argv[1]).resolve()
FORMAT_1 = Path("tests/data/format-1").resolve()
RESOURCES = ["a", "b", "c", "d"]
CHANGES = [("refresh", "edited.csv"), ("prune", "catalog.csv", "--size", 9)]


def draw(seed, count, low, high):
    rng = random.Random(seed)
    return [[rng.randint(low, high) for _ in RESOURCES] for _ in range(count)]


def catalog(price_seed):
    rng = random.Random(price_seed)
    return [["name", "price", *RESOURCES],
            *([f"p{k}", round(sum(row) * rng.uniform(0.7, 1.5)), *row]
              for k, row in enumerate(draw(1, 60, 0, 30)))]


def demands(seed, count):
    return [["name", *RESOURCES],
            *([f"d{k}", *row] for k, row in enumerate(draw(seed, count, 60, 260)))]


class Folder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, rows):
        with open(self.folder / name, "w", newline="") as file:
            csv.writer(file).writerows(rows)

    def read(self, name):
        return list(csv.reader((self.folder / name).read_text().splitlines()))

    def rbc(self, *words, code=0, **options):
        done = subprocess.run([RBC, *map(str, words)], cwd=self.folder, capture_output=True,
                              text=True, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def rows(self, *words):
        return list(map(json.loads, self.rbc(*words, "--format", "json").stdout.splitlines()))

    def build(self, edition, library, past="past.csv"):
        self.rbc("library", "build", edition, past, "--library", library)

    def info(self, *words):
        return self.rows("library", "info", *words)[0]

    def export(self, library, kind):
        rows = csv.DictReader(self.rbc("library", "export", library).stdout.splitlines())
        return [row for row in rows if row["kind"] == kind]

    def costs(self, *words):
        return [answer["cost"] for answer in self.rows("solve", *words)]

    def excess(self, edition, *advice):
        found = self.costs(edition, "new.csv", "--method", "cblr", "--steps", 30, *advice)
        return mean(cost / best - 1 for cost, best in zip(found, self.costs(edition, "new.csv")))

    def sql(self, library, statement):
        with closing(sqlite3.connect(self.folder / library)) as database, database:
            return database.execute(statement).fetchall()


class Life(Folder):
    def setUp(self):
        super().setUp()
        self.write("catalog.csv", catalog(1))
        self.write("edited.csv", catalog(2))
        self.write("past.csv", demands(1, 18))  # too few to train on, which would take long
        self.write("new.csv", demands(2, 40))
        self.build("catalog.csv", "l")

    def test_info_counts_the_records_of_other_editions(self):
        plain = self.info("l")
        self.assertNotIn("stale", plain)
        self.assertEqual(self.info("l", "catalog.csv"), {**plain, "stale": 0})
        self.assertEqual(self.info("l", "edited.csv")["stale"], plain["cases"] + plain["demands"])

    def test_a_refreshed_library_is_as_good_as_a_new_one(self):
        self.rbc("library", "refresh", "edited.csv", "--library", "l")
        self.build("edited.csv", "new")
        self.assertEqual(self.info("l", "edited.csv")["stale"], 0)
        self.assertEqual({row["name"]: float(row["cost"]) for row in self.export("l", "demand")},
                         {row["name"]: row["cost"]
                          for row in self.rows("solve", "edited.csv", "past.csv")})
        refreshed, new = (self.excess("edited.csv", "--library", each) for each in ("l", "new"))
        self.assertLess(abs(refreshed - new), (self.excess("edited.csv") - new) / 4)

    def test_a_rebuild_on_an_edited_catalogue_leaves_the_stale_cases_unused(self):
        self.build("edited.csv", "l")
        self.assertGreater(self.info("l", "edited.csv")["stale"], 0)
        shutil.copy(self.folder / "l", self.folder / "fresh")
        self.sql("fresh", "DELETE FROM cases WHERE edition NOT IN (SELECT edition FROM solved)")
        rebuilt = self.excess("edited.csv", "--library", "l")
        self.assertEqual(rebuilt, self.excess("edited.csv", "--library", "fresh"))
        self.assertLess(rebuilt, self.excess("edited.csv"))
        kept = self.info("fresh")["cases"]
        self.rbc("library", "prune", "edited.csv", "--library", "l", "--size", kept)
        self.assertEqual(self.export("l", "case"), self.export("fresh", "case"))

    def test_refresh_restores_each_amount_as_it_was_typed(self):
        for price in 1, 2:
            self.write(f"{price}.csv", [["name", "price", "x", "y"], ["seventh", price, "1/7", ""],
                                        ["tenth", price, "", "0.1"]])
        self.write("odd.csv", [["x>=", "y"], ["45/7", ""], ["", "0.3"], ["-5", "123456.7"]])
        self.build("1.csv", "odd", "odd.csv")
        self.rbc("library", "refresh", "2.csv", "--library", "odd")
        self.assertEqual(sorted(int(row["cost"]) for row in self.export("odd", "demand")),
                         [6, 90, 2469134])

    def test_refresh_keeps_the_limits_of_a_demand(self):
        self.write("limited.csv", [["name", "a", "b<=", "c==", "d<="], ["low", 200, 90, "", ""],
                                   ["even", 50, "", 77, ""], ["none", 50, "", "", 0]])
        self.build("catalog.csv", "limited", "limited.csv")
        self.build("edited.csv", "new", "limited.csv")
        done = self.rbc("library", "refresh", "edited.csv", "--library", "limited")
        self.assertEqual(done.stderr, "")
        refreshed, new = ([{**row, "counts": None} for row in self.export(each, "demand")]
                          for each in ("limited", "new"))
        self.assertEqual((len(refreshed), refreshed), (3, new))

    def test_refresh_keeps_a_resource_that_the_catalogue_has_lost(self):
        before = self.export("l", "demand")
        self.write("narrow.csv", [row[:-1] for row in catalog(1)[:50]])
        done = self.rbc("library", "refresh", "narrow.csv", "--library", "l")
        self.assertIn("18 demands name a resource that the catalogue lacks", done.stderr)
        self.assertEqual(self.info("l", "narrow.csv")["stale"], 0)
        self.rbc("library", "refresh", "catalog.csv", "--library", "l")
        self.assertEqual([(row["name"], row["cost"], row["d"]) for row in before],
                         [(row["name"], row["cost"], row["d"])
                          for row in self.export("l", "demand")])

    def test_refresh_keeps_the_demands_that_it_cannot_answer(self):
        before = self.export("l", "demand")
        done = self.rbc("library", "refresh", "edited.csv", "--library", "l", "--time-limit", 0)
        self.assertEqual([row["name"] for row in self.export("l", "demand")],
                         [row["name"] for row in before], done.stderr)
        self.write("other.csv", [["name", "price", *RESOURCES], ["p1", 5, 0, 1, 1, 1]])
        self.rbc("library", "refresh", "other.csv", "--library", "l")
        self.assertEqual([row["status"] for row in self.export("l", "demand")], ["infeasible"] * 18)

    def test_format_1_is_read_untouched_and_keeps_its_demands_through_both_changes(self):
        rack, library = FORMAT_1 / "rack.csv", self.folder / "first"
        for change in ("refresh", rack), ("prune", rack, "--size", 3):
            shutil.copy(FORMAT_1 / "first.library", library)
            for method in "exact", "guided", "cblr":
                self.rbc("solve", rack, FORMAT_1 / "demands.csv", "--library", library,
                         "--method", method)
            self.assertEqual(library.read_bytes(), (FORMAT_1 / "first.library").read_bytes())
            before = self.export(library, "demand")
            self.rbc("library", *change, "--library", library)
            self.assertEqual(self.export(library, "demand"), before)
        self.assertEqual(self.info(library)["cases"], 3)

    def test_prune_keeps_that_many_of_the_cases_in_a_smaller_file(self):
        cases, solved = self.export("l", "case"), self.export("l", "demand")
        for size in len(cases) + 1, 40, 0:
            before = (self.folder / "l").stat().st_size
            report, = self.rows("library", "prune", "catalog.csv", "--library", "l", "--size", size)
            kept = self.export("l", "case")
            self.assertEqual(report, {"cases": len(kept), "dropped": len(cases) - len(kept)})
            self.assertEqual(len(kept), min(size, len(cases)))
            self.assertTrue(all(case in cases for case in kept))
            self.assertEqual(self.export("l", "demand"), solved)
            if size < len(cases):
                self.assertLess((self.folder / "l").stat().st_size, before)
            cases = kept

    def test_prune_keeps_a_case_for_each_kind_of_demand(self):
        self.write("own.csv", [["name", "price", *RESOURCES],
                               *([own, 1, *(int(own == each) for each in RESOURCES)]
                                 for own in RESOURCES)])
        self.write("skewed.csv", [RESOURCES, *([50 * k + 99, 0, 0, 0] for k in range(10)),
                                  *([amount * (own == each) for each in RESOURCES]
                                    for own in "bcd" for amount in (200, 500))])
        self.build("own.csv", "own", "skewed.csv")
        self.rbc("library", "prune", "own.csv", "--library", "own", "--size", 6)
        self.assertEqual({case["ranking"] for case in self.export("own", "case")}, set(RESOURCES))

    def test_a_change_that_fails_leaves_the_library_as_it_was(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
        before = self.rbc("library", "export", "l").stdout
        self.write("foreign.csv", [["name", "price", "x"], ["y", 1, 1]])
        for command, edition, *more in CHANGES:
            self.rbc("library", command, edition, *more, "--library", "l", code=3,
                     preexec_fn=fill_disk)
            self.rbc("library", command, "foreign.csv", *more, "--library", "l", code=3)
            self.rbc("library", command, edition, *more, "--library", "missing", code=3)
            self.assertEqual(self.rbc("library", "export", "l").stdout, before)
            self.assertFalse((self.folder / "missing").exists())

    def test_an_interrupted_change_leaves_the_library_as_it_was(self):
        before = (self.folder / "l").read_bytes()
        for command, _, *more in CHANGES:
            # The lock holds the command up, and the note on the remarks shows that it has begun.
            self.write("noted.csv", [[*row, "remark" if k == 0 else "text"]
                                     for k, row in enumerate(catalog(2))])
            with closing(sqlite3.connect(self.folder / "l")) as lock:
                lock.execute("BEGIN IMMEDIATE")
                words = map(str, ("library", command, "noted.csv", *more, "--library", "l"))
                child = subprocess.Popen([RBC, *words], cwd=self.folder, stderr=subprocess.PIPE)
                assert child.stderr
                child.stderr.readline()
                child.send_signal(signal.SIGINT)
            child.communicate()
            self.assertIn(child.returncode, (130, -signal.SIGINT))
            self.assertEqual((self.folder / "l").read_bytes(), before)

    def test_only_a_method_that_uses_the_cases_reads_them(self):
        self.sql("l", "UPDATE cases SET checksum = 0")
        solve = ("catalog.csv", "new.csv", "--library", "l")
        self.assertEqual(self.costs(*solve), self.costs("catalog.csv", "new.csv"))
        self.assertIn("damaged", self.rbc("solve", *solve, "--method", "cblr", code=3).stderr)
        traced = ("--need", "a=500", "--need", "b=333", "--method", "guided", "--trace", "t.jsonl")
        done = self.rbc("solve", "catalog.csv", "--library", "l", *traced, code=3)
        self.assertIn("damaged", done.stderr)

    def test_learning_trains_exact_as_the_demands_double(self):
        trainings = []
        for count in 19, 20, 39, 40:
            self.write("some.csv", demands(2, count))
            self.rbc("solve", "catalog.csv", "some.csv", "--library", "taught", "--learn")
            trainings.append(self.sql("taught", "SELECT checksum FROM blobs"))
        self.assertEqual(list(map(len, trainings)), [0, 1, 1, 1])
        self.assertTrue(trainings[1] == trainings[2] != trainings[3])

    def test_rank_reads_an_export_as_the_table_that_it_stands_for(self):
        self.write("export.csv", [
            ["kind", "name", "status", "cost", "counts", "ranking", "bad", "x", "y", "z"],
            ["case", "", "", 7, "p=1|q=2", "p~q>r", "s|t", 5, "", 1],
            ["case", "", "", "", "", "r", "", "", 3, ""],
            ["case", "", "", "", "", "", "p", -2, 9, ""],
            ["demand", "d", "optimal", 7, "p=1", "", "", 4, 4, 4]])
        self.write("table.csv", [["ranking", "x", "y", "z"], ["p~q>r>*>s~t", 5, 0, 1],
                                 ["r>*", 0, 3, 0], ["*>p", -2, 9, 0]])
        self.write("sparse.csv", [["name", "y", "x"], ["u", "", 4], ["v", 2, ""], ["w", 8, ""]])
        self.write("full.csv", [["x", "y", "z"], [4, 0, 0], [0, 2, 0], [0, 8, 0]])
        options = ("--neighbours", 1, "--scale", "none", "--weights", "equal", "--tie-gap", 0)
        done = self.rbc("rank", "predict", "export.csv", "sparse.csv", *options)
        self.assertEqual(done.stdout,
                         self.rbc("rank", "predict", "table.csv", "full.csv", *options).stdout)
        self.assertEqual((len(set(done.stdout.split())), done.stderr), (3, ""))
        self.rbc("library", "export", "l", "--output", "l.csv")
        report, = self.rows("rank", "evaluate", "l.csv", *options)
        self.assertEqual(report["examples"], self.info("l")["cases"])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
