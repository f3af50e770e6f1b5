#!/usr/bin/env python3
"""Kendall's tau of the label rankers on the ranking data in a folder.

Each figure is from `rbc rank evaluate` with 10 folds, and with every setting tuned inside each
training fold.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

SUFFIXES = [".xarff", ".csv", ".txt"]  # of a set that stands in several formats, the first is read


def find_sets(folder: Path) -> dict[str, Path]:
    sets: dict[str, Path] = {}
    for suffix in SUFFIXES:
        for path in sorted(folder.rglob("*" + suffix)):
            sets.setdefault(path.stem, path)
    return sets


def evaluate(path: Path, learner: str, threads: int) -> Any:
    command = [os.environ.get("RBC", "rbc"), "rank", "evaluate", str(path), "--learner", learner]
    command += ["--threads", str(threads), "--format", "json"]
    run = subprocess.run(command, check=False, stdout=subprocess.PIPE)
    if run.returncode != 0:
        raise SystemExit(run.returncode)
    return json.loads(run.stdout)


def describe(result: Any) -> str:
    tau = "-" if result["kendall"] is None else f"{result['kendall']:.3f}"
    seconds = sum(value for key, value in result.items() if key.endswith("_seconds"))
    return f"{tau:>8} {seconds:7.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench quality", description=__doc__)
    parser.add_argument("folder", type=Path, help="searched with its subfolders")
    parser.add_argument("--only", metavar="NAME,...", help="these sets; default all")
    parser.add_argument("--learners", metavar="NAME,...", default="cblr,ppw,forest")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    arguments = parser.parse_args()
    sets = find_sets(arguments.folder)
    if not sets:
        parser.error(f"{arguments.folder} holds no file that ends in {' or '.join(SUFFIXES)}")
    names = arguments.only.split(",") if arguments.only else sorted(sets)
    for name in names:
        if name not in sets:
            parser.error(f"{arguments.folder} holds no set called {name}")
    learners = arguments.learners.split(",")
    print(f"{'set':12} examples labels", *(f"{learner:>8} seconds" for learner in learners))
    for name in names:
        results = [evaluate(sets[name], learner, arguments.threads) for learner in learners]
        shape = f"{name:12} {results[0]['examples']:8} {results[0]['labels']:6}"
        print(shape, *map(describe, results), flush=True)


if __name__ == "__main__":
    main()
