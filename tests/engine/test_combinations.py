#!/usr/bin/python3
"""Every command, with every method and every pair of features.

Each run agrees with enumeration, or is refused by name where the manual's table says so. The test
`features` holds that table to the one in the code, and walks the reject callback.
"""
import ctypes
import ctypes.util
import itertools
import json
import re
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

RBC = Path(sys.argv[1]).resolve()
METHODS = ["exact", "guided", "cblr", "deepening"]
NAMES = ["a", "b", "c", "gen"]
PRICE, CPU, POWER, MAX = [3, 5, 4, 2], [4, 7, 3, 0], [-3, -4, 0, 5], [3, 2, 3, 2]
NEED, LIMIT, ITEMS, IN_USE = 5, 16, [3, 3, 2], [1, 0, 0, 2]

# The same problem, with a from -1 in place of a from 0.
SHIFTED = """Minimize
 cost: 3 a + 5 b + 4 c + 2 gen
Subject To
 cpu: 4 a + 7 b + 3 c >= 1
 power: - 3 a - 4 b + 5 gen >= 3
{limit}Bounds
 -1 <= a <= 2
 b <= 2
 c <= 3
 gen <= 2
General
 a b c gen
End
"""

# Each feature's row in the table, and its arguments.
FEATURES = {
    "shifted": ("a model with shifted variables", ""),
    "limit": (None, ""),
    "items": ("--items", "--items items.csv"),
    "idle": ("--idle", "--idle *"),
    "divisible": ("a divisible component", "--divisible gen"),
    "exclude": ("a what-if", "--exclude b"),
    "min": ("a what-if", "--min c=1"),
    "max": ("a what-if", "--max gen=1"),
    "price": ("a what-if", "--price a=0.5"),
    "own": ("a what-if", "--own c=2"),
    "max-count": ("a what-if", "--max-count 4"),
    "max-kinds": ("a what-if", "--max-kinds 1"),
    "budget": ("a what-if", "--budget 14"),
    "share": ("a ratio or share", "--max a=25%"),
    "sensitivity": ("--sensitivity", "--sensitivity"),
    "top": ("--top", "--top 3"),
    "maximize": ("--maximize", "--maximize cpu"),
    "minimize": ("--minimize", "--minimize power"),
    "tradeoff": ("--tradeoff", "--tradeoff"),
    "short": ("--allow-short", "--allow-short"),
    "from": ("--from", "--from in-use.csv --max-changes 2"),
    "keep-going": (None, "--keep-going"),
    "verify": ("--verify", "--verify"),
    "learn": ("--learn", "--learn --library learnt"),
    "trace": ("--trace", "--trace tree.jsonl"),
    "random": ("--order random", "--order random"),
    "greedy": ("--order greedy", "--order greedy"),
    "published": ("--order published", "--order published"),
}


def read_table():
    """Return each row's methods, and the rows that it does not go with."""
    section = Path("docs/use/solving.md").read_text().split("## What goes with what")[1]
    lines = [line for line in section.split("\n## ")[0].splitlines() if line.startswith("| ")]
    rows = [[cell.strip() for cell in line.replace("`", "").split("|")[1:4]] for line in lines[1:]]
    return {name: (METHODS if methods == "any" else methods.split(", "), others.split(", "))
            for name, methods, others in rows}


TABLE = read_table()


def completed(features):
    """A trade-off needs an objective."""
    lacks = "tradeoff" in features and "minimize" not in features
    return tuple(dict.fromkeys([*features, "maximize"])) if lacks else features


def refusals(command, method, features):
    """Return the words of each refusal that would be right."""
    rows = [row for row in [command] + [FEATURES[f][0] for f in features] if row in TABLE]
    rows += ["a what-if"] * ("share" in features)
    return [["--method", *TABLE[row][0]] for row in rows if method not in TABLE[row][0]] + [
        [row, other] for row in rows for other in rows if other in TABLE[row][1]]


def holds_items(counts):
    rooms = [cpu for cpu, count in zip(CPU, counts) for _ in range(count)]
    return any(
        all(sum(size for size, at in zip(ITEMS, places) if at == unit) <= room
            for unit, room in enumerate(rooms))
        for places in itertools.product(range(len(rooms)), repeat=len(ITEMS)))


def most_cpu(counts, features):
    """Return what the counts can give beside any items, or None if they cannot run."""
    if "idle" in features:  # b makes more of its power than a
        b = min(counts[1], Fraction(counts[3] * POWER[3], -POWER[1]))
        a = min(counts[0], Fraction(counts[3] * POWER[3] + b * POWER[1], -POWER[0]))
        cpu = a * CPU[0] + b * CPU[1] + counts[2] * CPU[2]
        return min(cpu, LIMIT) if "limit" in features else cpu
    cpu = sum(n * each for n, each in zip(counts, CPU)) - sum(ITEMS) * ("items" in features)
    runs = sum(n * each for n, each in zip(counts, POWER)) >= 0
    fits = "items" not in features or holds_items(counts)
    return cpu if runs and fits and not ("limit" in features and cpu > LIMIT) else None


def least_power(counts, features):
    """Generators that may idle make no more than is used."""
    return 0 if "idle" in features else sum(n * each for n, each in zip(counts, POWER))


def changes_to(counts):
    return sum(abs(n - before) for n, before in zip(counts, IN_USE))


def gains(counts, features):
    """Return the objectives in order, each the higher the better."""
    cpu = most_cpu(counts, features)
    return [min(cpu, NEED)] + [cpu] * ("maximize" in features) + [
        -least_power(counts, features)] * ("minimize" in features)


def cost_of(counts, features):
    a, b, c, gen = counts
    bought = [Fraction(a, 6) if "price" in features else a, b,
              max(c - 2, 0) if "own" in features else c, gen]
    return sum(n * price for n, price in zip(bought, PRICE))


def enumerate_valid(features):
    """Return the cost of each valid configuration, by rising cost and then number of units."""
    valid = {}
    parts = 140 if "idle" in features else 15  # every corner lies on such a grid
    gens = [Fraction(n, parts) for n in range(MAX[3] * parts + 1)]
    choices = [range(most + 1) for most in MAX]
    for counts in itertools.product(*choices[:3], gens if "divisible" in features else choices[3]):
        cpu, cost = most_cpu(counts, features), cost_of(counts, features)
        broken = {"exclude": counts[1] > 0, "min": counts[2] < 1, "max": counts[3] > 1,
                  "share": 4 * counts[0] > sum(counts),
                  "max-count": sum(counts) > 4, "max-kinds": sum(map(bool, counts)) > 1,
                  "budget": cost > 14, "from": changes_to(counts) > 2}
        least = 0 if "short" in features else NEED
        if cpu is not None and cpu >= least and not any(map(broken.get, features)):
            valid[counts] = cost
    return dict(sorted(valid.items(), key=lambda pair: (pair[1], sum(pair[0]))))


def restored(decimal):
    return Fraction(decimal).limit_denominator(1000)


def optimum_by_glpk(path):
    glpk = ctypes.CDLL(ctypes.util.find_library("glpk"))
    glpk.glp_create_prob.restype = ctypes.c_void_p
    glpk.glp_mip_obj_val.restype = ctypes.c_double
    glpk.glp_term_out(0)
    problem = ctypes.c_void_p(glpk.glp_create_prob())
    assert glpk.glp_read_lp(problem, None, bytes(path)) == 0
    glpk.glp_simplex(problem, None)
    glpk.glp_intopt(problem, None)
    is_optimal = glpk.glp_mip_status(problem) == 5
    return restored(glpk.glp_mip_obj_val(problem)) if is_optimal else None


class Combinations(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        rows = ["name,price,cpu,power,max"]
        rows += [",".join(map(str, row)) for row in zip(NAMES, PRICE, CPU, POWER, MAX)]
        (self.folder / "catalog.csv").write_text("\n".join(rows) + "\n")
        in_use = "".join(f"{name},{count}\n" for name, count in zip(NAMES, IN_USE))
        (self.folder / "in-use.csv").write_text("component,count\n" + in_use)
        (self.folder / "items.csv").write_text("name,cpu\nx,3\ny,2\n")

    def inputs(self, features):
        if "shifted" in features:
            limit = f" most: 4 a + 7 b + 3 c <= {LIMIT - 4}\n" if "limit" in features else ""
            (self.folder / "model.lp").write_text(SHIFTED.format(limit=limit))
            return ["model.lp"]
        demand = {"cpu": NEED}
        demand |= {"cpu<=": LIMIT} if "limit" in features else {}
        demand |= {"x": 2, "y": 1} if "items" in features else {}
        lines = [",".join(demand), ",".join(map(str, demand.values()))]
        (self.folder / "demand.csv").write_text("\n".join(lines) + "\n")
        return ["catalog.csv", "demand.csv"]

    def run_rbc(self, command, features, *more):
        options = " ".join(FEATURES[feature][1] for feature in features).split()
        words = [RBC, *command.split(), *self.inputs(features), *options, *more]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def rows(self, command, features, *more):
        done = self.run_rbc(command, features, "--format", "json", *more)
        self.assertLess(done.returncode, 3, done.stderr)
        return [json.loads(line, parse_float=restored) for line in done.stdout.splitlines()]

    def assert_refused(self, done, choices):
        self.assertEqual(done.returncode, 3, done.stdout)
        self.assertTrue(any(all(word in done.stderr for word in words) for words in choices),
                        done.stderr)

    def walk(self, command, judge, *required):
        """Have `judge` try each combination that the table allows, and return how many it had."""
        usage = subprocess.check_output([RBC, *command.split(), "--help"], text=True)
        options = set(re.findall(r"^ +(--[\w-]+)", usage, re.MULTILINE))
        taken = []
        for feature, (_, arguments) in FEATURES.items():
            option = arguments.split(" ")[0]
            if not option or option in options:
                taken.append(feature)
            else:
                self.assert_refused(self.run_rbc(command, [feature], *required), [[option]])
        pairs = [pair for size in range(3) for pair in itertools.combinations(taken, size)
                 if sum(FEATURES[feature][1].startswith("--order") for feature in pair) < 2]
        judged = 0
        for features in map(completed, pairs):
            methods = METHODS if "--method" in options else [""]
            if [FEATURES[feature][0] for feature in features] == ["a what-if"] * 2:
                methods = methods[:1]  # one row of the table, which the others have had alone
            for method in methods:
                choice = ["--method", method] if method else []
                reasons = refusals(command, method or "exact", features)
                with self.subTest(method=method, features=features):
                    for name in ("learnt", "built"):
                        (self.folder / name).unlink(missing_ok=True)
                    if reasons:
                        done = self.run_rbc(command, features, *choice, *required)
                        self.assert_refused(done, reasons)
                    else:
                        judge(features, choice)
                        judged += 1
        return judged

    def judge_solve(self, features, choice, *more):
        if "published" in features and "learn" not in features:  # which follows a library
            self.build({"shifted"} & set(features))
            more = ("--library", "built")
        rows, valid = self.rows("solve", features, *choice, *more), enumerate_valid(features)
        if "tradeoff" in features:
            self.judge_tradeoff(features, rows, valid, "cblr" not in choice)
            return
        best = max((gains(counts, features) for counts in valid), default=[NEED])
        valid = {c: cost for c, cost in valid.items() if gains(c, features) == best}
        ranks: list[tuple[int, ...]] = []
        for counts in valid:
            if not any(all(x <= y for x, y in zip(better, counts)) for better in ranks):
                ranks.append(counts)
        proves = "cblr" not in choice
        if proves:
            status = "optimal" if best[0] == NEED else "short"
            wanted = [status] * min(len(ranks), 3 if "top" in features else 1)
            self.assertEqual([row["status"] for row in rows], wanted or ["infeasible"])
        shift = "shifted" in features
        for place, row in enumerate(rows):
            self.assertNotEqual(row.get("glpk"), "refutes")
            if "counts" not in row:
                self.assertTrue(row["status"] == "unknown" or not valid)
                continue
            counts = tuple(row["counts"].get(name, 0) + (shift and name == "a") for name in NAMES)
            self.assertEqual(row["cost"] + PRICE[0] * shift, valid[counts])
            if row["status"] != "feasible":
                self.assertEqual(valid[counts], valid[ranks[place]])
            amounts = [Fraction(str(amount)) for amount in row.get("amounts", {}).values()]
            self.assertEqual(sorted(amounts), sorted(map(abs, best[1:])))
            self.assertEqual(row.get("short", {}).get("cpu", 0), NEED - best[0])
            if "from" in features:
                fewest = min(changes_to(c) for c in valid if valid[c] == valid[counts])
                self.assertEqual(sum([*row["add"].values(), *row["remove"].values()]), fewest)

    def judge_tradeoff(self, features, rows, valid, proves):
        pairs = {(cost, gains(counts, features)[1]) for counts, cost in valid.items()}
        front = [(cost, abs(gain)) for cost, gain in sorted(pairs)
                 if sum(other <= cost and more >= gain for other, more in pairs) == 1]
        listed = [(row["cost"], Fraction(str(row["amount"]))) for row in rows
                  if row["status"] == "optimal"]
        self.assertEqual(listed, [pair for pair in front if proves or pair in listed])

    def judge_check(self, features, choice):
        if "published" in features:
            done = self.run_rbc("check", features, *choice, "--have", "a=1")
            self.assert_refused(done, [["--order published", "--library"]])
            return
        valid = enumerate_valid(features)
        for counts in list(valid)[-1:] + [(2, 0, 1, 1), (0, 1, 2, 1)]:
            have = [f"--have={name}={count}" for name, count in zip(NAMES, counts)]
            row, = self.rows("check", features, *choice, *have)
            self.assertEqual(row["valid"], counts in valid, row)
            self.assertEqual(row["cost"], cost_of(counts, features))

    def build(self, features):
        kept = [f for f in features if not FEATURES[f][1].startswith("--order")]
        self.rows("library build", kept, "--library", "built")

    def judge_build(self, features, _):
        self.build(features)
        self.judge_solve(features, [], "--library", "built")
        if not {"items", "shifted"} & set(features):  # and nothing of a what-if stays behind
            self.judge_solve([], [], "--library", "built")

    def judge_curve(self, features, choice):
        self.build(features)
        valid = enumerate_valid(features)
        more = [*choice, "--library", "built", "--times", "5", "--per-demand"]
        if "cblr" in choice:
            more[-3:-1] = ["--steps", "50"]
        if not valid:
            self.assert_refused(self.run_rbc("curve", features, *more), [["infeasible"]])
            return
        rows = self.rows("curve", features, *more)
        self.assertEqual({row["optimum"] for row in rows}, {min(valid.values())})
        for row in rows:
            if row["status"] != "unknown":
                self.assertIn(row["cost"], valid.values())
            self.assertTrue(row["status"] != "optimal" or row["cost"] == row["optimum"])

    def judge_convert(self, features, _):
        done = self.run_rbc("convert", features, "--output", "out.lp")
        self.assertEqual(done.returncode, 0, done.stderr)
        costs = [cost - PRICE[0] * ("shifted" in features)
                 for cost in enumerate_valid(features).values()]
        self.assertEqual(optimum_by_glpk(self.folder / "out.lp"), min(costs, default=None))

    def test_solve(self):
        self.assertGreater(self.walk("solve", self.judge_solve), 300)

    def test_check(self):
        self.assertGreater(self.walk("check", self.judge_check, "--have", "a=1"), 150)

    def test_library_build(self):
        self.assertGreater(self.walk("library build", self.judge_build, "--library", "built"), 50)

    def test_curve(self):
        required = ["--library", "built", "--times", "5"]
        self.assertGreater(self.walk("curve", self.judge_curve, *required), 100)

    def test_convert(self):
        self.assertGreater(self.walk("convert", self.judge_convert, "--output", "out.lp"), 40)

    def test_a_catalogue_takes_bounds_and_prices_and_refuses_the_other_what_ifs(self):
        for feature, (row, _) in FEATURES.items():
            for output in ("out.csv", "out.json") if row in ("a what-if", "--idle") else ():
                done = self.run_rbc("convert", [feature], "--output", output)
                if feature not in ("exclude", "min", "max", "price"):
                    self.assert_refused(done, [[f"--{feature}", ".mps or .lp"]])
                    continue
                answer = subprocess.check_output(
                    [RBC, "solve", output, "demand.csv", "--format", "json"], cwd=self.folder)
                best = min(enumerate_valid([feature]).values())
                self.assertEqual(json.loads(answer)["cost"], best)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
