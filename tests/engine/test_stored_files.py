#!/usr/bin/python3
"""Files that release 0.2.0 wrote open whole, and still serve their catalogues.

Never write them anew: they stand for the files that users have. Beside NAME.library lie the
demands that it was built from, and what that release exported of it.
"""
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RBC = Path(sys.argv[1]).resolve()
DATA = Path("tests/data").resolve()
INSTANCE = DATA / "format-1-limits.json"
CATALOGS = {
    "loads": ["nodes.csv", "--items", "pods.csv"],
    "limits": ["blends.csv"],
    "training": ["blends.csv"],
}
CONTENTS = {
    "loads": {"cases": 0, "demands": 3, "proved": 3, "loads": 18},
    "limits": {"cases": 29, "demands": 6, "proved": 6},
    "training": {"cases": 60, "demands": 24, "proved": 24},
}
NEW_DEMANDS = {"loads": "web=3", "limits": "a=33", "training": "a=33"}


class StoredFiles(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(DATA / "format-2", self.folder, dirs_exist_ok=True)

    def rbc(self, *words):
        done = subprocess.run([RBC, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1, 2), done.stderr)  # some demands get no answer
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")
        return done.stdout

    def rows(self, *words):
        return list(map(json.loads, self.rbc(*words, "--format", "json").splitlines()))

    def solve(self, name, *options):
        return self.rows("solve", *CATALOGS[name], f"{name}-demands.csv", "--threads=1", *options)

    def costs(self, name, *options):
        return {answer["name"]: answer.get("cost") for answer in self.solve(name, *options)}

    def total(self, statistic, name, *options):
        return sum(answer["stats"][statistic] for answer in self.solve(name, "--stats", *options))

    def info(self, name):
        return self.rows("library", "info", f"{name}.library", *CATALOGS[name])[0]

    def exported_then(self, name):
        return list(csv.DictReader((self.folder / f"{name}-export.csv").read_text().splitlines()))

    def exported_now(self, name):
        """Only the columns of that time: a later version may add others."""
        columns = self.exported_then(name)[0].keys()
        rows = csv.DictReader(self.rbc("library", "export", f"{name}.library").splitlines())
        return [{column: row[column] for column in columns} for row in rows]

    def test_every_record_is_read_and_none_is_stale(self):
        for name, contents in CONTENTS.items():
            with self.subTest(name):
                info = self.info(name)
                self.assertEqual({key: info[key] for key in contents}, contents)
                self.assertEqual((info["format"], info["stale"]), (2, 0))
                self.assertCountEqual(self.exported_now(name), self.exported_then(name))

    def test_solving_gives_the_stored_optima_and_leaves_the_file_as_it_was(self):
        for name in CATALOGS:
            with self.subTest(name):
                file = f"{name}.library"
                stored = {row["name"]: float(row["cost"]) if row["cost"] else None
                          for row in self.exported_then(name) if row["kind"] == "demand"}
                self.assertEqual(self.costs(name), stored)
                self.assertEqual(self.costs(name, "--library", file), stored)
                self.assertEqual((self.folder / file).read_bytes(),
                                 (DATA / "format-2" / file).read_bytes())

    def test_a_demand_is_recalled_with_its_limits(self):
        one_step = ["--method=guided", "--steps=1"]
        optima = self.costs("limits")
        self.assertNotEqual(self.costs("limits", *one_step), optima)
        self.assertEqual(self.costs("limits", *one_step, "--library=limits.library"), optima)

    def test_stored_loads_save_rounds_of_pricing(self):
        self.assertLess(self.total("pricing_rounds", "loads", "--library=loads.library"),
                        self.total("pricing_rounds", "loads"))

    def test_the_training_gives_the_first_demand_a_dual_cache(self):
        untrained = self.solve("training", "--stats")[0]
        trained = self.solve("training", "--stats", "--library=training.library")[0]
        self.assertNotIn("dual-cache", untrained["stats"]["searches"])
        self.assertIn("dual-cache", trained["stats"]["searches"])

    def test_a_reordered_catalogue_keeps_its_edition_and_its_training(self):
        header, *rows = (self.folder / "blends.csv").read_text().splitlines()
        (self.folder / "blends.csv").write_text("\n".join([header, *rows[::-1], ""]))
        self.assertEqual(self.info("training")["stale"], 0)
        self.test_the_training_gives_the_first_demand_a_dual_cache()
        self.assertEqual(self.costs("training", "--library=training.library"),
                         self.costs("training"))

    def test_learning_loses_no_stored_demand(self):
        for name, contents in CONTENTS.items():
            with self.subTest(name):
                self.rbc("solve", *CATALOGS[name], "--need", NEW_DEMANDS[name], "--library",
                         f"{name}.library", "--learn")
                info, now = self.info(name), self.exported_now(name)
                self.assertEqual((info["demands"], info["stale"]), (contents["demands"] + 1, 0))
                for row in self.exported_then(name):
                    if row["kind"] == "demand":
                        self.assertIn(row, now)

    def test_an_instance_keeps_its_upper_limit_and_minimum_orders(self):
        # Without the minimum orders these cost 5 and 72.5, and without the limit the second 59.5.
        self.assertEqual([answer["cost"] for answer in self.rows("solve", INSTANCE)], [22, 80.5])
        self.rbc("convert", INSTANCE, "--output", "again.json")
        again, then = (json.loads(path.read_text())
                       for path in (self.folder / "again.json", INSTANCE))
        for part in "resources", "components", "demands":
            self.assertEqual(again[part], then[part])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
