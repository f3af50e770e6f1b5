#!/usr/bin/python3
"""Divisible components as files state them, ratios, shares and --sensitivity.

Usage: test_blends.py RBC"""
import itertools
import json
import math
import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

RBC = str(Path(sys.argv[1]).resolve())

BULK = """name,price,kg,divisible,min,max,moq,own
sack,19,25,no,,20%,,
loose,1.1,1,TRUE,1/3,2.5,1,0.25
"""
FEED = """name,price,kg,protein,fibre
maize,30,1,8%,2%
soy,55,1,44%,7%
bran,12,1,15%,11%
"""
ASKED = "--need kg==100 --need 'protein/kg>=20%' --need 'fibre/kg<=6%'"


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

    def solve(self, arguments):
        lines = self.output(f"solve {arguments} --format json").splitlines()
        return [json.loads(line, parse_float=Fraction) for line in lines]

    def cost(self, arguments):
        answer, = self.solve(arguments)
        return answer.get("cost")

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


class Mix:
    """A small catalogue of sacks, with a percentage, two plain resources, and shares."""

    def __init__(self, rng):
        self.rng = rng
        self.rows = [{"price": rng.randint(1, 9), "kg": rng.randint(1, 3), "a": rng.randint(0, 4),
                      "b": rng.randint(0, 3), "fat": rng.randint(0, 5) * 10, "max": 4}
                     for _ in range(rng.randint(2, 4))]
        self.shares = {(rng.choice(["min", "max"]), rng.randrange(len(self.rows))):
                       rng.choice([10, 25, 50, 75]) for _ in range(rng.randint(0, 2))}

    def table(self):
        return "name,price,kg,a,b,fat,max\n" + "".join(
            "c{},{price},{kg},{a},{b},{fat}%,{max}\n".format(j, **row)
            for j, row in enumerate(self.rows))

    def options(self):
        return " ".join(f"--{side} c{j}={share}%" for (side, j), share in self.shares.items())

    def demand(self):
        rng = self.rng
        all_of = {"kg<=": rng.randint(6, 14), "a": rng.randint(1, 8),
                  "fat/kg>=": rng.choice([10, 20, 25]), "fat/kg<=": rng.choice([25, 30, 40]),
                  "a/b>=": Fraction(rng.randint(1, 4), 3), "a/b<=": Fraction(rng.randint(2, 7), 2)}
        return {"kg": rng.randint(1, 8), **dict(rng.sample(sorted(all_of.items()), 3))}

    def meets(self, counts, demand):
        net = {key: sum(n * row[key] for n, row in zip(counts, self.rows)) for key in "ab"}
        net["kg"] = sum(n * row["kg"] for n, row in zip(counts, self.rows))
        net["fat"] = sum(n * row["kg"] * row["fat"] for n, row in zip(counts, self.rows))
        for heading, value in demand.items():
            part, _, whole = heading.rstrip("<>=").partition("/")
            excess = net[part] - value * net.get(whole, 1)
            if excess > 0 if "<" in heading else excess < 0:
                return False
        return all((100 * counts[j] - share * sum(counts)) * (1 if side == "min" else -1) >= 0
                   for (side, j), share in self.shares.items())

    def valid(self, demand):
        every = itertools.product(*(range(row["max"] + 1) for row in self.rows))
        return [counts for counts in every if self.meets(counts, demand)]

    def cost(self, counts):
        return sum(n * row["price"] for n, row in zip(counts, self.rows))

    def optimum(self, demand):
        return min(map(self.cost, self.valid(demand)), default=None)

    def counts(self, answer):
        return [answer["counts"].get(f"c{j}", 0) for j in range(len(self.rows))]


def table_of(demands):
    headings = sorted(set().union(*demands))
    rows = [headings] + [[str(demand.get(key, "")) for key in headings] for demand in demands]
    return "".join(",".join(row) + "\n" for row in rows)


def needs(demand):
    return " ".join(f"--need '{key}{'' if '=' in key else '='}{demand[key]}'" for key in demand)


class RatiosAndShares(InFolder):
    def test_batches_agree_with_enumeration(self):
        ways = ["--verify", "--method deepening", "--library l --learn", "--idle '*' --fixed '*'"]
        statuses = set()
        for seed in range(48):
            mix = Mix(random.Random(seed))
            demands = [mix.demand() for _ in range(12)]
            self.write("c.csv", mix.table())
            self.write("d.csv", table_of(demands))
            (self.folder / "l").unlink(missing_ok=True)
            answers = self.solve(f"c.csv d.csv {mix.options()} --threads 1 {ways[seed % 4]}")
            for demand, answer in zip(demands, answers, strict=True):
                self.assertEqual(answer.get("cost"), mix.optimum(demand), (seed, demand))
                self.assertTrue("cost" not in answer or mix.meets(mix.counts(answer), demand))
                self.assertEqual(answer.get("glpk", "agrees"), "agrees")
                statuses.add(answer["status"])
        self.assertEqual(statuses, {"optimal", "infeasible"})

    def test_other_commands_agree_with_enumeration(self):
        for seed in range(100, 125):
            mix = Mix(random.Random(seed))
            demand = mix.demand()
            self.write("c.csv", mix.table())
            asked, valid = f"c.csv {needs(demand)} {mix.options()}", mix.valid(demand)
            self.output(f"convert {asked} --output m.lp")
            self.assertEqual(self.cost("m.lp"), mix.optimum(demand), seed)
            most = max((sum(n * row["a"] for n, row in zip(counts, mix.rows)) for counts in valid),
                       default=None)
            self.assertEqual(self.solve(f"{asked} --maximize a")[0].get("amount"), most, seed)
            ranks = [rank for rank in self.solve(f"{asked} --top 3") if "cost" in rank]
            self.assertTrue(all(tuple(mix.counts(rank)) in valid for rank in ranks), seed)
            given = mix.rng.choice(valid if seed % 2 and valid else mix.valid({}) or [(1, 1, 0, 0)])
            have = " ".join(f"--have c{j}={given[j]}" for j in range(len(mix.rows)))
            checked = json.loads(self.output(f"check {asked} {have} --format json"))
            self.assertEqual(checked["valid"], given in valid, seed)

    def test_libraries_and_bounded_searches_agree_with_enumeration(self):
        measured = 0
        for seed in range(150, 162):
            mix = Mix(random.Random(seed))
            demands = [mix.demand() for _ in range(10)]
            demands = [demand for demand in demands if mix.valid(demand)] or [{"kg": 0}]
            optima = [mix.optimum(demand) for demand in demands]
            self.write("c.csv", mix.table())
            self.write("d.csv", table_of(demands))
            asked = f"c.csv d.csv {mix.options()} --library l{seed}"
            self.output(f"library build {asked}")
            for method in "guided", "cblr":
                answers = self.solve(f"{asked} --method {method}")
                for demand, best, answer in zip(demands, optima, answers, strict=True):
                    self.assertTrue("cost" not in answer or mix.meets(mix.counts(answer), demand))
                    self.assertTrue(answer["status"] != "optimal" or answer["cost"] == best)
                    self.assertNotEqual(answer["status"], "infeasible")
            if any(optima):
                rows = self.output(f"curve {asked} --steps 30 --per-demand --format json")
                found = {json.loads(row)["optimum"] for row in rows.splitlines()}
                self.assertEqual(found - {0}, set(optima) - {0}, seed)
                measured += 1
            mix.shares = {}
            plain = [{"kg": demand["kg"]} for demand in demands]
            self.write("p.csv", table_of(plain))
            answers = self.solve(f"c.csv p.csv --library l{seed}")
            self.assertEqual([row.get("cost") for row in answers], list(map(mix.optimum, plain)))
        self.assertGreater(measured, 5)

    def test_every_way_to_state_a_ratio_gives_one_cost(self):
        self.write("f.csv", FEED)
        self.write("p.csv", FEED.replace("%", "").replace("protein,fibre", "protein %,fibre (%)"))
        self.write("d.csv", "kg==,protein/kg,fibre / kg (%)<=\n100,20%,6\n")
        self.write("l.csv", "nutrient,min,max\nkg,100,100\nprotein/kg,20%,\nfibre/kg,,6\n")
        self.output(f"convert f.csv {ASKED} --output i.json")
        self.output("convert i.json --output t.csv")
        best = min(30 * (100 - s - b) + 55 * s + 12 * b for s in range(101) for b in range(101 - s)
                   if 36 * s + 7 * b >= 1200 and 5 * s + 9 * b <= 400)
        for way in (f"f.csv {ASKED}", f"p.csv {ASKED}", "f.csv d.csv", "p.csv --limits l.csv",
                    "i.json", "t.csv t-demands.csv"):
            self.assertEqual(self.cost(way), best, way)
        self.assert_refused("solve i.json --need protein=20", "'protein/kg>=20%'")

    def test_a_percentage_of_plain_amounts_is_a_part_or_refused(self):
        self.write("g.csv", "name,price,kg,salt (g),x\nsweet,5,1,0,8\nsalty,1,1,100,44\n")
        self.assertEqual(self.cost("g.csv --need kg=10 --need 'salt/kg<=2%'"), 42)
        self.assert_refused("solve g.csv --need kg=1 --need 'x/kg>=20%'", "--unit 'x=%'")

    def test_levels_meet_a_ratio_that_whole_units_miss(self):
        self.write("c.csv", "name,price,a,b\nx,1,3,0\ny,1,0,1\n")
        asked = "c.csv --need b=1 --need a/b==2"
        self.assertEqual((self.cost(asked), self.cost(asked + " --idle '*' --verify")), (5, 2))
        self.assertIn('"valid":true', self.output(
            f"check {asked} --idle '*' --have x=1 --have y=1 --format json"))
        self.assert_refused(f"solve {asked} --idle '*' --fixed a", "both resources of 'a/b'")

    def test_a_library_keeps_no_proof_that_needed_a_ratio(self):
        self.write("f.csv", FEED)
        for ratio in "'protein/kg>=50%'", "'protein/kg>=30%'":
            self.solve(f"f.csv --need kg=10 --need {ratio} --library l --learn")
            self.assertEqual(self.cost("f.csv --need kg=10 --library l"), 120)
        self.assertNotIn("infeasible", self.output("library export l"))

    def test_people_read_their_own_words(self):
        self.write("f.csv", FEED)
        report = self.output(f"solve f.csv {ASKED} --max bran=20%")
        self.assertRegex(report, r"protein/kg \(%\) +20\.2 +20 +tight")
        self.assertRegex(report, r"bran \(% of units\) +20 +20 +tight")
        page = self.output(f"solve f.csv {ASKED} --exclude bran --sensitivity --format html")
        for words in "protein/kg (%)", "saving without it", "used below a price of":
            self.assertIn(words, page)
        self.assertNotIn("Shortfalls", page)
        reason = self.solve("f.csv --need kg=9 --need 'protein/kg>=30%' --max soy=10%")[0]["reason"]
        self.assertIn("protein/kg is at least 30%", reason)
        self.assertIn("soy is at most 10% of all units", reason)
        self.assertIn("protein/kg is at least 20%, but comes to 8%",
                      self.output(f"check f.csv {ASKED} --have maize=100"))

    def test_what_has_no_meaning_is_refused(self):
        self.write("f.csv", FEED)
        self.write("items.csv", "name,kg\nbag,1\n")
        self.write("d.csv", "kg,protein/kg,protein/kg==\n1,2,3\n")
        for asked, words in [("--need protein=20", "--column 'resource=protein'"),
                             ("--need kg=1 --maximize protein", "may not add up"),
                             ("--need 'protien/kg>=2'", "did you mean 'protein'"),
                             ("--need 'kg>=-1' --need protein/kg=2", "may be negative"),
                             ("--items items.csv --need protein/kg=2", "with --items"),
                             ("--items items.csv --max soy=2%", "with --items"),
                             ("d.csv", "duplicate column")]:
            self.assert_refused(f"solve f.csv {asked}", words)


def exactly(answer, key):
    """Return a number of a JSON answer, or each under that key, as a fraction."""
    value = answer.get("exact", {}).get(key, answer.get(key))
    if isinstance(value, dict):
        return {name: None if text is None else Fraction(text) for name, text in value.items()}
    return None if value is None else Fraction(value)


class Sensitivity(InFolder):
    def test_whole_counts_agree_with_enumeration(self):
        fractions = savings = 0
        for seed in range(200, 280):
            mix = Mix(random.Random(seed))
            demand = mix.demand()
            self.write("c.csv", mix.table())
            answer, = self.solve(f"c.csv {needs(demand)} {mix.options()} --sensitivity")
            if "cost" not in answer:
                self.assertNotIn("savings", answer)
                continue
            self.assertNotIn("marginal_costs", answer)
            found, best, counts = exactly(answer, "savings"), answer["cost"], mix.counts(answer)
            for key in demand:
                without = mix.optimum({other: demand[other] for other in demand if other != key})
                savings += without < best
                self.assertEqual(found.pop(key.replace(">=", ""), 0), best - without, (seed, key))
            for side, j in list(mix.shares):
                share = mix.shares.pop((side, j))
                self.assertEqual(found.pop(f"{side} c{j} %", 0), best - mix.optimum(demand), seed)
                mix.shares[side, j] = share
            for j in range(len(counts)):
                without = exactly(self.solve(
                    f"c.csv {needs(demand)} {mix.options()} --max c{j}=1e9")[0], "cost")
                self.assertEqual(found.pop(f"max c{j}", 0), best - without, seed)
            self.assertEqual(found, {})
            prices = {
                f"c{j}": max([0] + [row["price"] + Fraction(best - mix.cost(other), other[j])
                                    for other in mix.valid(demand) if other[j]])
                for j, row in enumerate(mix.rows) if not counts[j]}
            self.assertEqual(exactly(answer, "entry_prices"), prices, seed)
            fractions += any(price.denominator > 1 for price in prices.values())
        self.assertGreater(min(fractions, savings), 3)

    def write_with_rules(self, mix, rng):
        rules = [f"{rng.choice(['yes', 'yes', ''])},{rng.choice(['', '', 2])},"
                 f"{rng.choice(['', '', 1])},{rng.choice(['', '', 3])}" for _ in mix.rows]
        rules = [rule.replace("yes,2", "yes,1.5") for rule in rules]
        if rng.random() < 0.4:
            rules = ["yes,,,"] * len(rules)
        lines = zip(mix.table().splitlines(), ["divisible,min_order,own,setup", *rules])
        self.write("c.csv", "".join(f"{line},{rule}\n" for line, rule in lines))
        return [rule.startswith("yes") for rule in rules]

    def test_each_figure_is_confirmed_by_solving_again(self):
        def cost(demand, more=""):
            return exactly(self.solve(f"c.csv {needs(demand)} {mix.options()} {more}")[0], "cost")

        marginal = entering = 0
        for seed in range(300, 340):
            mix = Mix(random.Random(seed))
            demand, divisible = mix.demand(), self.write_with_rules(mix, mix.rng)
            answer, = self.solve(f"c.csv {needs(demand)} {mix.options()} --sensitivity --verify")
            self.assertEqual(answer["glpk"], "agrees", seed)
            if (best := exactly(answer, "cost")) is None:
                continue
            counts, costs = mix.counts(answer), exactly(answer, "marginal_costs") or {}
            fixed = " ".join(f"--min c{j}={n} --max c{j}={n}"
                             for j, n in enumerate(counts) if not divisible[j])
            for key in demand:
                name = key.replace(">=", "")
                without = cost({other: demand[other] for other in demand if other != key})
                self.assertEqual(exactly(answer, "savings").get(name, 0), best - without, seed)
                if "<" not in key and any(n and d for n, d in zip(counts, divisible)):
                    raised = demand | {key: demand[key] + 1}
                    if demand.get(name + "<=") == demand[key]:
                        raised[name + "<="] += 1
                    more = cost(raised, fixed)
                    self.assertEqual(costs.pop(name, None), None if more is None else more - best)
                    marginal += more is not None
            self.assertEqual(costs, {})
            for name, price in exactly(answer, "entry_prices").items():
                above = math.ceil(price * 10**6)
                self.assertEqual(cost(demand, f"--price {name}={above}e-6"), best, seed)
                if price > 0:
                    self.assertLess(cost(demand, f"--price {name}={above - 1}e-6"), best, seed)
                    entering += 1
        self.assertGreater(min(marginal, entering), 10)

    def test_a_figure_that_is_unproved_has_no_value(self):
        """The proof that b saves nothing would need prices of more than 36 digits."""
        self.write("c.csv", "name,price,u,max\na,1e35,1001,1\nb,2e35,1,\nc,1,0,\n")
        answer, = self.solve("c.csv --need u=1001 --sensitivity")
        self.assertEqual(answer["entry_prices"], {"b": None, "c": 0})
        self.assertRegex(self.output("solve c.csv --need u=1001 --sensitivity"), "b +unproved")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
