#!/usr/bin/env python3
"""What a library costs to open, and how well it keeps through new prices and prune.

usage: ./dev bench library FOLDER... [--harm | --prices | --prune] [--runs N] [--rotate]

Each folder holds catalog.csv and demands.csv. The first quarter of the demands is the test, and the
rest builds the library. With no mode, it compares the CPU time of a whole `rbc solve` of the test
with the library and without. --harm compares proofs, and gaps at 100 steps. The other two measure
`cblr` at 100 steps.
"""
import argparse
import csv
import os
import random
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean, median, stdev

from bench_guided import RBC, Split, mean_ms, rbc, splits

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


def compare_harm(split: Split, runs: int) -> list[float]:
    """The time of proofs with the library over that without. Then for each bounded search the mean
    change in the gap, and its standard error."""
    advice = ("--library", split.library)
    proofs = ("--time-limit", 2, "--independent")
    pairs = [(mean_ms(split.solve(*proofs)), mean_ms(split.solve(*proofs, *advice)))
             for _ in range(runs)]
    without, with_library = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
    figures = [without, with_library / without]
    for method in "guided", "cblr":
        alone = split.gaps(split.solve("--method", method))
        advised = split.gaps(split.solve("--method", method, *advice))
        changes = [after - before for before, after in zip(alone, advised)]
        figures += [fmean(changes), stdev(changes) / len(changes) ** 0.5]
    return figures


def gap(split: Split, library: Path | None) -> float:
    advice = ("--library", library) if library else ()
    return fmean(split.gaps(split.solve("--method", "cblr", *advice)))


def change_prices(split: Split, original: Path, seed: int, only: str | None) -> None:
    """Gives the split a catalogue with each price, or one, changed by up to 20%, and its optima."""
    with original.open(newline="") as file:
        header, *rows = csv.reader(file)
    column, draw = header.index("price"), random.Random(seed)
    for row in (row for row in rows if only in (None, row[0])):
        row[column] = f"{float(row[column]) * draw.uniform(0.8, 1.2):.4f}"
    split.catalog = split.library.with_name("changed.csv")
    with split.catalog.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    split.references = [answer.get("cost", 0) for answer in split.solve("--time-limit", 2)]


def compare_prices(split: Split, runs: int) -> list[float]:
    """The one price is that of the component that most answers use."""
    original = split.catalog
    used = Counter(name for answer in split.exact for name in answer.get("counts", ()))
    figures = [gap(split, None), gap(split, split.library)]
    for only in used.most_common(1)[0][0], None:
        gaps = []
        for seed in range(runs):
            change_prices(split, original, seed, only)
            gaps.append([gap(split, None), gap(split, split.library)])
        figures += [fmean(each) for each in zip(*gaps)]
    return figures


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
    modes.add_argument("--harm", action="store_true", help="whether it makes anything worse")
    modes.add_argument("--prices", action="store_true", help="after prices have changed")
    modes.add_argument("--prune", action="store_true", help="against a random sample of the cases")
    parser.add_argument("--runs", type=int, help="processes, changes or samples")
    parser.add_argument("--rotate", action="store_true", help="test on each quarter in turn")
    given = parser.parse_args()
    if given.harm:
        compare, runs = compare_harm, SEEDS
        headings = ["proof, ms", "ratio", "guided, gap", "±", "cblr, gap", "±"]
    elif given.prices:
        compare, runs = compare_prices, SEEDS
        headings = ["gap %: none", "library", "one: none", "stale", "all: none", "stale"]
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
            split.build_once()
            quarters.append(compare(split, given.runs or runs))
        print(f"{folder.name:14}" + "".join(f"{fmean(each):12.3f}" for each in zip(*quarters)),
              flush=True)


if __name__ == "__main__":
    main()
