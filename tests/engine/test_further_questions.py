#!/usr/bin/python3
"""The files of --from, the rows of --keep-going, and what each format shows of the questions."""
import csv
import io
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RBC = Path(sys.argv[1]).resolve()
CATALOG = "name,price,cpu,ram,max\nsmall,3,4,8,5\n=big,5,8,8,2\n"


class Questions(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("catalog.csv", CATALOG)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def solve(self, words, text=None):
        return subprocess.run([RBC, "solve", "catalog.csv", *words.split()], input=text,
                              cwd=self.folder, capture_output=True, text=True)

    def answers(self, words, text=None):
        done = self.solve(words + " --format json", text)
        return [json.loads(line) for line in done.stdout.splitlines()], done.returncode

    def table(self, words):
        return list(csv.DictReader(io.StringIO(self.solve(words).stdout)))

    def test_from_takes_each_output_of_rbc(self):
        self.write("old.csv", "Component;Qty;Site\nsmall;2;east\nsmall;1;west\n")
        for output in "a.json", "a.csv", "a.xlsx", "a.txt --format order":
            self.solve(f"--need cpu=12 --exclude small --from old.csv --output {output}")
            (answer,), code = self.answers(f"--need cpu=20 --from {output.split()[0]}")
            self.assertEqual((answer["add"], answer["remove"], code), ({"small": 1}, {}, 0))

    def test_from_a_pipe_serves_every_thread(self):
        self.write("many.csv", "cpu\n" + "12\n" * 3000)
        answers, _ = self.answers("many.csv --threads 4 --from - --max-changes 0",
                                  "component,count\nsmall,3\n")
        self.assertEqual([answer["cost"] for answer in answers], [9] * 3000)

    def test_from_refuses_what_is_not_one_configuration(self):
        for words, name in [("--top 2", "two.json"), ("--top 2", "two.csv"),
                            ("--top 2", "two.xlsx"), ("--budget 1", "none.json"),
                            ("--budget 1", "none.csv")]:
            self.solve(f"--need cpu=8 {words} --output {name}")
        self.write("typo.csv", "component,count\nsmal,1\n")
        self.write("half.csv", "component,count\nsmall,1.5\n")
        self.write("other.csv", "a,b\nsmall,1\n")
        for name, words in {"two.json": "several answers", "two.csv": "two.csv:3: the file holds",
                            "two.xlsx": "several answers", "none.json": "no configuration",
                            "none.csv": "no configuration", "typo.csv": "did you mean 'small'",
                            "half.csv": "half.csv:2: column 'count'", "other.csv": "'component'",
                            }.items():
            done = self.solve(f"--need cpu=8 --from {name}")
            self.assertEqual(done.returncode, 3, name)
            self.assertIn(words, done.stderr)

    def test_too_few_changes_are_told_apart_from_an_infeasible_demand(self):
        self.write("old.csv", "component,count\n")
        for cpu, reason in (20, "--max-changes 1 is too few; 3 would do"), (99, "the demand is"):
            (answer,), code = self.answers(f"--need cpu={cpu} --from old.csv --max-changes 1")
            self.assertEqual(code, 1)
            self.assertIn(reason, answer["reason"])

    def test_an_option_that_lacks_another_is_refused(self):
        for words, message in [("--tradeoff", "needs one resource"),
                               ("--tradeoff --minimize cpu --maximize ram", "needs one resource"),
                               ("--max-changes 1", "needs --from"),
                               ("--maximize cost", "only be minimized"),
                               ("--minimize cpu --maximize cpu", "an objective already")]:
            self.assertIn(message, self.solve("--need cpu=8 " + words).stderr)

    def test_a_forgotten_demand_does_not_remove_all_that_is_in_use(self):
        self.write("old.csv", "component,count\nsmall,1\n")
        for words in "--from old.csv", "--minimize ram":
            self.assertIn("holds no demands", self.solve(words).stderr)

    def test_every_format_shows_what_is_removed_and_what_is_short(self):
        self.write("old.csv", "component,count\n=big,1\n")
        words = "--need cpu=22 --exclude =big --from old.csv --allow-short --format "
        for name in "csv", "order":
            rows = [(row["count"], row["add"], row["remove"]) for row in self.table(words + name)]
            self.assertEqual(rows[:2], [("5", "5", "0"), ("0", "0", "1")])
        last = self.table(words + "csv")[-1]
        self.assertEqual((last["status"], last["resource"], last["short"]), ("short", "cpu", "2"))
        for name in "text", "order", "dot", "html":
            done = self.solve(words + name)
            self.assertIn("short of 2 cpu", done.stdout + done.stderr)
            self.assertEqual(done.returncode, 1)

    def test_a_reason_names_allow_short_only_where_that_helps(self):
        self.assertIn("--allow-short", self.solve("--need cpu=99").stdout)
        self.assertNotIn("--allow-short", self.solve("--need cpu=99 --top 2").stdout)
        reason = self.solve("--need cpu=99 --min small=1 --budget 1 --allow-short").stdout
        self.assertIn("a budget of 3 would do", reason)
        self.assertNotIn("99 cpu", reason)

    def test_keep_going_answers_every_row_in_its_place(self):
        bad = ["b,many", "b,1,2", '"b"x,4', "b,1e60", "b,1e37", 'b,"4']
        text = "name,cpu\n" + "".join(f"a,4\n{row}\n" for row in bad * 200) + "a,4\n"
        answers, code = self.answers("- --keep-going --threads 3", text)
        self.assertEqual([a["status"] for a in answers], ["optimal", "error"] * 1200 + ["optimal"])
        self.assertEqual(code, 3)
        for place, answer in list(enumerate(answers))[1::2]:
            self.assertIn(f"<stdin>:{place + 2}: ", answer["reason"])
            self.assertIn(answer["name"], ("b", str(place + 1)))
        self.assertEqual(len(self.answers("-", text)[0]), 1)

    def test_keep_going_passes_over_a_bad_demand_of_an_instance_file(self):
        demands = [{"needs": {"gpu": [1, {}]}}, 7, {"needs": {"cpu": 4}}, {"name": "x", "nedes": 1}]
        self.write("d.json", json.dumps({"demands": demands}))
        answers, _ = self.answers("d.json --keep-going")
        self.assertEqual([(a["name"], a["status"]) for a in answers],
                         [("1", "error"), ("2", "error"), ("3", "optimal"), ("x", "error")])

    def test_keep_going_reaches_every_format(self):
        self.write("d.csv", "name,cpu\nbad,x\ngood,4\n")
        for name in "text", "csv", "order", "dot", "html":
            done = self.solve(f"d.csv --keep-going --minimize ram --format {name}")
            self.assertEqual(done.returncode, 3)
            self.assertIn("d.csv:2: ", done.stdout + done.stderr)
            self.assertIn("small", done.stdout)
        self.solve("d.csv --keep-going --output out.xlsx")
        self.assertTrue((self.folder / "out.xlsx").exists())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
