#!/usr/bin/env python3
"""What a library costs to open, and how well it keeps through refresh and prune.

usage: ./dev bench library FOLDER... [--refresh | --prune] [--runs N] [--rotate]

Each folder holds catalog.csv and demands.csv. The first quarter of the demands is the test, and the
rest builds the library. With no mode, it compares the CPU time of a whole `rbc solve` of the test
with the library and without. The other two measure `cblr` at 100 steps.
"""
import argparse
import csv
import os
import random
import shutil
from pathlib import Path
from statistics import fmean, median

from bench_guided import RBC, Split, rbc, splits

PRUNED_SIZES = (30, 100, 300)
SEEDS = 3


def cpu_seconds(*words: object) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawnp(RBC, [RBC, *map(str, words)], os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit("rbc solve failed")
    return float(usage.ru_utime + usage.ru_stime)


def compare_processes(split: Split, runs: int) -> list[float]:
    """They take turns, so that both meet the same load."""
    solve = ("solve", split.catalog, split.test, "--threads", 1)
    pairs = [(cpu_seconds(*solve), cpu_seconds(*solve, "--library", split.library))
             for _ in range(runs)]
    without, with_library = (1e3 * median(each) for each in zip(*pairs))
    return [without, with_library, with_library / without]


def gap(split: Split, library: Path | None) -> float:
    """In percent, with no answer as 100."""
    advice = ("--library", library) if library else ()
    answers = split.solve("--method", "cblr", *advice)
    return fmean(100 * (1 - best / answer["cost"]) if "cost" in answer else 100
                 for answer, best in zip(answers, split.references) if best > 0)


def reshuffle_prices(split: Split, seed: int) -> None:
    """Gives the split a catalogue whose components have traded prices, and its optima."""
    with split.catalog.open(newline="") as file:
        header, *rows = csv.reader(file)
    column = header.index("price")
    prices = random.Random(seed).sample([row[column] for row in rows], len(rows))
    for row, price in zip(rows, prices):
        row[column] = price
    split.catalog = split.library.with_name("reshuffled.csv")
    with split.catalog.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    split.references = [answer.get("cost", 0) for answer in split.solve("--time-limit", 2)]


def compare_renewals(split: Split, runs: int) -> list[float]:
    stale = split.library.rename(split.library.with_name("stale"))
    gaps = []
    for seed in range(runs):
        reshuffle_prices(split, seed)
        rebuilt = shutil.copy(stale, stale.with_name("rebuilt"))
        refreshed = shutil.copy(stale, stale.with_name("refreshed"))
        rbc("library", "build", split.catalog, split.pool, "--library", rebuilt)
        rbc("library", "refresh", split.catalog, "--library", refreshed)
        split.build()
        gaps.append([gap(split, each) for each in (None, stale, rebuilt, refreshed, split.library)])
    return [fmean(each) for each in zip(*gaps)]


def compare_prunings(split: Split, runs: int) -> list[float]:
    gaps = [gap(split, None), gap(split, split.library)]
    drawn = rbc("curve", split.catalog, split.test, "--library", split.library, "--method", "cblr",
                "--steps", 100, "--sizes", ",".join(map(str, PRUNED_SIZES)), "--repeats", runs)
    for size, sample in zip(PRUNED_SIZES, drawn[1:]):
        pruned = shutil.copy(split.library, split.library.with_name("pruned"))
        rbc("library", "prune", split.catalog, "--library", pruned, "--size", size, threads=False)
        gaps += [100 * sample["gap"], gap(split, pruned)]
    return gaps


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench library")
    parser.add_argument("folders", nargs="+", type=Path)
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--refresh", action="store_true", help="after prices are reshuffled")
    modes.add_argument("--prune", action="store_true", help="against a random sample of the cases")
    parser.add_argument("--runs", type=int, help="processes, reshuffles or samples")
    parser.add_argument("--rotate", action="store_true", help="test on each quarter in turn")
    given = parser.parse_args()
    if given.refresh:
        compare, runs = compare_renewals, SEEDS
        headings = ["gap %: none", "stale", "rebuilt", "refreshed", "new"]
    elif given.prune:
        compare, runs = compare_prunings, SEEDS
        headings = ["gap %: none", "whole",
                    *(f"{how} {size}" for size in PRUNED_SIZES for how in ("random", "pruned"))]
    else:
        compare, runs = compare_processes, 300
        headings = ["ms: none", "library", "ratio"]
    print(f"{'':14}" + "".join(f"{heading:>12}" for heading in headings))
    for folder in given.folders:
        quarters = []
        for split in splits(folder, given.rotate):
            split.build()
            quarters.append(compare(split, given.runs or runs))
        print(f"{folder.name:14}" + "".join(f"{fmean(each):12.3f}" for each in zip(*quarters)),
              flush=True)


if __name__ == "__main__":
    main()
