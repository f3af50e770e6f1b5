#!/usr/bin/python3
"""`rbc solve --trace`, checked by arithmetic on the catalogue and by Graphviz."""
import csv
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

RBC = Path(sys.argv[1]).resolve()
ODD_NAME = 'a"]; x -> y [\\N <b>&amp; \\'
RESOURCES = ["cpu", "<ram>", "watts"]
COMPONENTS = {ODD_NAME: (7, 5, 2, -3), "mid": (9, 4, 7, -4), "fat": (11, 2, 13, -5),
              "psu": (5, 0, 0, 17)}
NEED = {"cpu": 103, "<ram>": 151, "watts": 0}


class Trace(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        with open(self.folder / "catalog.csv", "w", newline="") as file:
            csv.writer(file).writerows([["name", "price", *RESOURCES],
                                        *([name, *row] for name, row in COMPONENTS.items())])

    def rbc(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([RBC, *words], cwd=self.folder, capture_output=True, text=True)

    def solve(self, *options: str) -> Any:
        needs = (word for item in NEED.items() for word in ("--need", "%s=%d" % item))
        done = self.rbc("solve", "catalog.csv", *needs, "--format", "json", *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        answer = json.loads(done.stdout)
        del answer["seconds"]
        return answer

    def check_node(self, node: Any, parent_counts: dict[str, int]) -> None:
        counts = node["counts"]
        self.assertEqual(node["cost"], sum(COMPONENTS[c][0] * n for c, n in counts.items()))
        for i, resource in enumerate(RESOURCES, 1):
            net = sum(COMPONENTS[c][i] * n for c, n in counts.items())
            self.assertEqual(node["remaining"].get(resource, 0), NEED[resource] - net)
        for c in COMPONENTS:
            self.assertEqual(node["added"].get(c, 0), counts.get(c, 0) - parent_counts.get(c, 0))
        self.assertLessEqual(set(node["ranking"]), set(COMPONENTS))

    def test_every_node_adds_up_and_the_last_best_is_the_answer(self) -> None:
        self.rbc("library", "build", "catalog.csv", "--sample", "10", "--library", "library")
        for search in (["cblr"], ["guided"], ["cblr", "--order", "published", "--steps", "200"]):
            with self.subTest(search):
                options = ["--library", "library", "--method", *search]
                answer = self.solve(*options, "--trace", "t.jsonl")
                self.assertEqual(answer, self.solve(*options))
                nodes = list(map(json.loads, (self.folder / "t.jsonl").read_text().splitlines()))
                counts: dict[int | None, dict[str, int]] = {None: {}}
                for node in nodes:
                    self.check_node(node, counts[node["parent"]])
                    counts[node["node"]] = node["counts"]
                self.assertGreater(sum(bool(node["ranking"]) for node in nodes), 1)
                best = [node for node in nodes if node["kind"] == "best"]
                self.assertEqual(best[-1]["cost"], answer["cost"])

    def test_graphviz_draws_names_as_they_are(self) -> None:
        self.solve("--method", "cblr", "--steps", "10", "--trace", "t.dot")
        drawn = subprocess.run(["dot", "-Tsvg", self.folder / "t.dot"], capture_output=True)
        self.assertEqual((drawn.returncode, drawn.stderr), (0, b""))
        drawing = ElementTree.fromstring(drawn.stdout)
        texts = [text.text or "" for text in drawing.findall(".//{*}text")]
        self.assertIn("151 <ram>", texts)
        self.assertIn(ODD_NAME, [text.partition(". ")[2] for text in texts])

    def test_what_cannot_be_traced_is_refused_and_leaves_no_file(self) -> None:
        (self.folder / "two.csv").write_text("cpu\n5\n6\n")
        for words, message in ((["two.csv", "--method", "cblr", "--trace", "t.dot"], "one demand"),
                               (["--need", "cpu=5", "--trace", "t.dot"], "guided or cblr"),
                               (["--need=cpu=5", "--method=cblr", "--trace=t.png"], "neither")):
            done = self.rbc("solve", "catalog.csv", *words)
            self.assertEqual(done.returncode, 3)
            self.assertIn(message, done.stderr)
            self.assertEqual(list(self.folder.glob("t.*")), [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
