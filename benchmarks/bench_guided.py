#!/usr/bin/env python3
"""How near the optimum `guided` or `cblr` comes in 100 steps, with a library and without.

usage: ./dev bench guided FOLDER... [--cblr | --active | --head] [--steps N] [--rotate]

Each folder holds catalog.csv and demands.csv. The first quarter of the demands is the test, and the
rest builds the library. The reference is `exact` at 2 s a demand, or the folder's expected.csv
where that has a lower cost. If RBC_REFERENCE names another rbc, that one gives the reference. If
RBC_LIBRARIES names a folder, the libraries are kept there and used again.
"""
import argparse
import csv
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from statistics import fmean, geometric_mean, stdev
from typing import Any, Iterator

RBC = os.environ.get("RBC", "rbc")
REFERENCE = os.environ.get("RBC_REFERENCE", RBC)
KEPT = os.environ.get("RBC_LIBRARIES")
HEAD_STEPS = (3, 6, 10, 14, 20, 40, 100)
ACTIVE_SAMPLES = (10, 40)
ACTIVE_SEEDS = 4
Answers = list[dict[str, Any]]


def rbc(*words: object, threads: bool = True, program: str = RBC) -> Answers:
    command = [program, *map(str, words), "--format", "json"]
    command += ["--threads", "1"] if threads else []
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 2:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


@dataclass
class Score:
    excesses: list[float] = field(default_factory=list)  # in percent, of the answered demands
    seconds: list[float] = field(default_factory=list)

    def add(self, answers: Answers, references: list[float]) -> "Score":
        for answer, reference in zip(answers, references):
            if reference > 0:
                self.seconds.append(answer["seconds"])
                if "cost" in answer:
                    self.excesses.append(100 * (answer["cost"] / reference - 1))
        return self

    def excess(self) -> float:
        return fmean(self.excesses) if self.excesses else float("nan")

    def times(self) -> str:
        return f"{1e3 * geometric_mean(self.seconds):8.2f}{1e3 * fmean(self.seconds):8.2f}"

    def __str__(self) -> str:
        answered = f"{len(self.excesses)}/{len(self.seconds)}"
        return f"{self.excess():9.3f}%{answered:>10}"


class Split:
    """One quarter of a folder's demands to test on, and the others to build a library from."""

    def __init__(self, folder: Path, quarter: int, scratch: Path) -> None:
        self.catalog = folder / "catalog.csv"
        self.test, self.pool = scratch / "test.csv", scratch / "pool.csv"
        self.library = scratch / "library"
        header, *rows = (folder / "demands.csv").read_text().splitlines()[:201]
        first, last = len(rows) * quarter // 4, len(rows) * (quarter + 1) // 4
        self.test.write_text("\n".join([header, *rows[first:last]]))
        self.pool.write_text("\n".join([header, *rows[:first], *rows[last:]]))
        self.kept = Path(KEPT, f"{folder.name}-{quarter}.library") if KEPT else None
        self.exact = rbc("solve", self.catalog, self.test, "--time-limit", 2, program=REFERENCE)
        known = {}
        if (expected := folder / "expected.csv").exists():
            known = {row["name"]: float(row["cost"])
                     for row in csv.DictReader(expected.read_text().splitlines()) if row["cost"]}
        costs = (min(answer.get("cost", inf), known.get(answer["name"], inf))
                 for answer in self.exact)
        self.references = [cost if cost < inf else 0 for cost in costs]  # 0 leaves it out

    def solve(self, *options: object) -> Answers:
        return rbc("solve", self.catalog, self.test, *options)

    def build(self, *options: object) -> None:
        self.library.unlink(missing_ok=True)
        rbc("library", "build", self.catalog, self.pool, "--library", self.library, *options)

    def build_once(self) -> None:
        if self.kept and self.kept.exists():
            shutil.copy(self.kept, self.library)
            return
        self.build()
        if self.kept:
            shutil.copy(self.library, self.kept)

    def gaps(self, answers: Answers) -> list[float]:
        """In percent, with no answer as 100."""
        return [100 * max(0, 1 - best / answer.get("cost", inf))
                for answer, best in zip(answers, self.references) if best > 0]


def mean_ms(answers: Answers) -> float:
    return 1e3 * fmean(answer["seconds"] for answer in answers)


def splits(folder: Path, rotate: bool) -> Iterator[Split]:
    with tempfile.TemporaryDirectory() as scratch:
        for quarter in range(4 if rotate else 1):
            yield Split(folder, quarter, Path(scratch))


def compare_with_none(folders: list[Path], steps: int, rotate: bool) -> None:
    print(f"{'':14}{'no library':>20}{'library':>20}{'guided, ms':>16}{'exact, ms':>16}")
    print(f"{'':14}" + f"{'excess':>10}{'answered':>10}" * 2 + f"{'geo.':>8}{'mean':>8}" * 2)
    guided = ("--method", "guided", "--steps", steps)
    excesses = []
    for folder in folders:
        alone, advised, exact = Score(), Score(), Score()
        for split in splits(folder, rotate):
            split.build_once()
            exact.add(split.exact, split.references)
            alone.add(split.solve(*guided), split.references)
            advised.add(split.solve(*guided, "--library", split.library), split.references)
        excesses.append((alone.excess(), advised.excess()))
        print(f"{folder.name:14}{alone}{advised}{advised.times()}{exact.times()}", flush=True)
    without, with_library = map(fmean, zip(*excesses))
    print(f"{'mean':14}{without:9.3f}%{with_library:19.3f}%")


def compare_orders(folders: list[Path], steps: int, rotate: bool) -> None:
    """The last two keep the library's shadow prices, and replace only its ranking."""
    orders = ("cases", "greedy", "random")
    print(f"{'':14}{'no library':>20}" + "".join(f"{'--order ' + o:>20}" for o in orders)
          + f"{'cases, ms':>16}")
    print(f"{'':14}" + f"{'excess':>10}{'answered':>10}" * 4 + f"{'geo.':>8}{'mean':>8}")
    cblr = ("--method", "cblr", "--steps", steps)
    excesses = []
    for folder in folders:
        alone, advised = Score(), {order: Score() for order in orders}
        for split in splits(folder, rotate):
            split.build_once()
            alone.add(split.solve(*cblr), split.references)
            for order, score in advised.items():
                score.add(split.solve(*cblr, "--library", split.library, "--order", order),
                          split.references)
        scores = [alone, *advised.values()]
        excesses.append([score.excess() for score in scores])
        print(f"{folder.name:14}{''.join(map(str, scores))}{advised['cases'].times()}", flush=True)
    print(f"{'mean':14}" + "".join(f"{fmean(each):9.3f}%{'':10}" for each in zip(*excesses)))


def compare_heads(folders: list[Path], steps: int, rotate: bool) -> None:
    """At the fewest steps that bring the library within 1%. A time is the best of three runs."""
    del steps
    names = ("library", "no library", "greedy", "random")
    print(f"{'':14}{'proof, ms':>10}{'steps':>6}" + "".join(f"{n + ': gap, ms':>20}" for n in names)
          + f"{'sooner':>8}")
    sooner = []
    for folder, split in ((each, split) for each in folders for split in splits(each, rotate)):
        split.build_once()
        advised = ("--library", split.library)
        for enough in HEAD_STEPS:
            guided = ("--method", "guided", "--steps", enough)
            if fmean(split.gaps(split.solve(*guided, *advised))) <= 1:
                break
        figures = []
        for options in advised, (), ("--order", "greedy"), ("--order", "random"):
            runs = [split.solve(*guided, *options) for _ in range(3)]
            figures.append((fmean(split.gaps(runs[0])), min(map(mean_ms, runs))))
        sooner.append(mean_ms(split.exact) / figures[0][1])
        print(f"{folder.name:14}{mean_ms(split.exact):10.2f}{enough:6}"
              + "".join(f"{gap:11.2f}%{ms:8.3f}" for gap, ms in figures) + f"{sooner[-1]:8.1f}",
              flush=True)
    print(f"sooner than a proof, in geometric mean: {geometric_mean(sooner):.1f}")


def compare_selections(folders: list[Path], steps: int, rotate: bool) -> None:
    print(f"{'':14}{'solved':>7}{'random':>20}{'active':>20}   active - random, ± standard error")
    for folder in folders:
        scores = {(n, how): Score() for n in ACTIVE_SAMPLES for how in ("random", "active")}
        differences: dict[int, list[float]] = {n: [] for n in ACTIVE_SAMPLES}
        for split in splits(folder, rotate):
            for n, seed in ((n, seed) for n in ACTIVE_SAMPLES for seed in range(ACTIVE_SEEDS)):
                excess = {}
                for how in ("random", "active"):
                    split.build("--sample", n, "--select", how, "--seed", seed)
                    answers = split.solve("--method", "guided", "--steps", steps,
                                          "--library", split.library)
                    scores[n, how].add(answers, split.references)
                    excess[how] = Score().add(answers, split.references).excess()
                differences[n].append(excess["active"] - excess["random"])
        for n, each in differences.items():
            print(f"{folder.name:14}{n:7}{scores[n, 'random']}{scores[n, 'active']}"
                  f"{fmean(each):+10.3f} ± {stdev(each) / len(each) ** 0.5:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench guided")
    parser.add_argument("folders", nargs="+", type=Path)
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--cblr", action="store_true", help="measure cblr, with each --order")
    modes.add_argument("--active", action="store_true", help="compare --select active and random")
    modes.add_argument("--head", action="store_true", help="how soon guided is within 1%%")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--rotate", action="store_true", help="test on each quarter in turn")
    given = parser.parse_args()
    compare = (compare_orders if given.cblr else compare_heads if given.head
               else compare_selections if given.active else compare_with_none)
    compare(given.folders, given.steps, given.rotate)


if __name__ == "__main__":
    main()
