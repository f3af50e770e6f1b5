"""What the tests share: the examples, the manual's code, and the command line as a witness."""

import json
import os
import random
import re
import subprocess
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RACK, RACK_DEMANDS = ROOT / "examples/rack/catalog.csv", ROOT / "examples/rack/demands.csv"
FACTORY = ROOT / "examples/factory/catalog.csv"
OFFICE = ROOT / "examples/office/catalog.csv"
NODES, PODS = ROOT / "examples/cluster/nodes.csv", ROOT / "examples/cluster/pods.csv"


def run(*arguments):
    words = [os.environ["RBC"], *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def command(*arguments):
    """Return the command's lines of JSON."""
    done = run(*arguments, "--format", "json")
    assert done.stdout, done.stderr
    return [json.loads(line, parse_float=Decimal) for line in done.stdout.splitlines()]


def rack_demands(count, seed=1):
    draw = random.Random(seed).randint
    return [
        {"cores": draw(8, 400), "ram_gb": draw(16, 3000), "disk_tb": draw(1, 300)}
        for _ in range(count)
    ]


def hard_problem():
    """Return a market split with slack, which has answers at once but no proof for hours."""
    draw = random.Random(1).randint
    rows = [
        {"name": f"x{k}", "price": 0, "max": 1, **{f"r{i}": draw(1, 99) for i in range(8)}}
        for k in range(70)
    ]
    demand = {f"r{i}==": sum(row[f"r{i}"] for row in rows) // 2 for i in range(8)}
    return rows + [{"name": f"slack{i}", "price": 1, f"r{i}": 1} for i in range(8)], demand


def manual():
    """Return the manual's blocks of Python, as (heading, language, code)."""
    text = (ROOT / "docs/use/python.md").read_text(encoding="utf-8")
    return [
        (section.partition("\n")[0], language, code)
        for section in text.split("\n## ")
        for language, code in re.findall(r"^```(python|pycon)\n(.*?)^```", section, re.M | re.S)
    ]
