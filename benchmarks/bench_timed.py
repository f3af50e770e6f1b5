#!/usr/bin/env python3
"""What a library brings to `exact` under a time limit.

usage: ./dev bench timed FOLDER... [--batch | --keep FOLDER] [--demands N]

Each folder holds catalog.csv and demands.csv. The library is built from the last 150 demands, and
the first are the test. A figure is the mean of (cost - best known) / cost, where no answer counts
as 1. The best known is the least of expected.csv, all these runs, and one of 1 s with the library.
--batch has no library: it compares batches at 0.1 s a demand with and without their own learning.
"""
import argparse
import csv
import tempfile
from math import inf
from pathlib import Path
from statistics import fmean, geometric_mean

from bench_guided import Answers, rbc

LIMITS = (0.02, 0.1, 0.5)
TRAINING = 150


def methods(library: Path) -> dict[str, tuple[object, ...]]:
    return {"exact": (),
            "guided": ("--method", "guided", "--steps", 10**9),
            "library": ("--library", library),
            "random": ("--library", library, "--order", "random")}


def best_known(folder: Path, runs: list[Answers]) -> dict[str, float]:
    best: dict[str, float] = {}
    if (expected := folder / "expected.csv").exists():
        best = {row["name"]: float(row["cost"])
                for row in csv.DictReader(expected.read_text().splitlines()) if row["cost"]}
    for answer in (answer for run in runs for answer in run if "cost" in answer):
        best[answer["name"]] = min(best.get(answer["name"], inf), answer["cost"])
    return best


def excess(run: Answers, best: dict[str, float]) -> float:
    return fmean(1 - best[answer["name"]] / answer.get("cost", inf)
                 for answer in run if best.get(answer["name"]))


def measure(folder: Path, demands: int, scratch: Path, library: Path) -> float:
    """Returns the excess with the library over that of the better method without."""
    catalog, test, pool = folder / "catalog.csv", scratch / "test.csv", scratch / "pool.csv"
    header, *rows = (folder / "demands.csv").read_text().splitlines()
    test.write_text("\n".join([header, *rows[:demands]]))
    pool.write_text("\n".join([header, *rows[-TRAINING:]]))
    if not library.exists():
        report, = rbc("library", "build", catalog, pool, "--library", library)
        print(f"{folder.name}: the library took {report['seconds']:.0f} s")
    runs = {(name, limit): rbc("solve", catalog, test, "--time-limit", limit, "--independent",
                               *options)
            for limit in LIMITS for name, options in methods(library).items()}
    longer = rbc("solve", catalog, test, "--time-limit", 1, "--library", library)
    best = best_known(folder, [*runs.values(), longer])
    scores = {key: excess(run, best) for key, run in runs.items()}
    for limit in LIMITS:
        row = "".join(f"{100 * scores[name, limit]:9.3f}%" for name in methods(library))
        print(f"{folder.name:18}{1000 * limit:5.0f}{row}", flush=True)
    without = sum(min(scores["exact", limit], scores["guided", limit]) for limit in LIMITS)
    return sum(scores["library", limit] for limit in LIMITS) / without if without else 1


def measure_batch(folder: Path, demands: int, scratch: Path) -> float:
    """Returns the excess of a batch over that of independent solves."""
    test, library = scratch / "test.csv", scratch / f"{folder.name}.library"
    test.write_text("\n".join((folder / "demands.csv").read_text().splitlines()[:1 + demands]))
    ways: list[list[object]] = [["--independent"], [], ["--library", library, "--learn"],
                                ["--library", library]]
    runs = [rbc("solve", folder / "catalog.csv", test, "--time-limit", 0.1, *way) for way in ways]
    scores = [excess(run, best_known(folder, runs)) for run in runs]
    print(f"{folder.name:18}" + "".join(f"{100 * score:11.3f}%" for score in scores), flush=True)
    return scores[1] / scores[0] if scores[0] else 1


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench timed")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the libraries here, and use them again")
    parser.add_argument("--batch", action="store_true")
    parser.add_argument("--demands", type=int, help="default: 20, or 80 for --batch")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, kept = Path(name), given.keep or Path(name)
        if given.batch:
            headings = ("independent", "batch", "--learn", "again")
            print(f"{'':18}" + "".join(f"{heading:>12}" for heading in headings))
            ratios = {folder.name: measure_batch(folder, given.demands or 80, scratch)
                      for folder in given.folders}
        else:
            print(f"{'':18}{'ms':>5}" + "".join(f"{name:>10}" for name in methods(Path())))
            ratios = {folder.name: measure(folder, given.demands or 20, scratch,
                                           kept / f"{folder.name}-0.library")
                      for folder in given.folders}
    print("with over without:", ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()))
    if all(ratios.values()):
        print(f"geometric mean {geometric_mean(ratios.values()):.2f}")


if __name__ == "__main__":
    main()
