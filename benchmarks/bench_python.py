#!/usr/bin/env python3
"""The Python package against the command line and highspy, and its memory over a million solves."""

import argparse
import importlib.util
import itertools
import os
import random
import resource
import statistics
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas

import rbc

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def more_demands(path: Path, count: int) -> pandas.DataFrame:
    """Add copies of the file's demands, scaled by up to a tenth so that none can be recalled."""
    given, draw = pandas.read_csv(path, index_col="name"), random.Random(1)
    copies = [given]
    while len(given) * len(copies) < count:
        factors = [draw.uniform(0.9, 1.1) for _ in given.index]
        scaled = given.mul(factors, axis=0)
        whole = (given % 1).fillna(0) == 0
        copies.append(scaled.round(2).mask(whole, scaled.round()))
    return pandas.concat(copies)[:count]


def now(cpu: bool) -> float:
    if not cpu:
        return time.perf_counter()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], object], cpu: bool) -> float:
    start = now(cpu)
    work()
    return now(cpu) - start


def batch_times(path: Path, demands: pandas.DataFrame, given: argparse.Namespace) -> list[float]:
    """Return the median times of the command and of solve_many(), which both read the catalogue."""
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        demands.to_csv(file.name)
        words = [os.environ["RBC"], "solve", str(path), file.name, "--format=json"]
        words += [f"--threads={given.threads}", f"--time-limit={given.time_limit}"]
        works: list[Callable[[], object]] = [
            lambda: subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
            lambda: rbc.Catalog.read(path).solve_many(
                demands, threads=given.threads, time_limit=given.time_limit
            ),
        ]
        rounds: list[list[float]] = []
        while not rounds or sum(itertools.chain(*rounds)) < given.seconds:
            rounds.append([timed(work, given.cpu) for work in works])
    return [statistics.median(times) for times in zip(*rounds)]


def added_by_solve(catalog: rbc.Catalog, demands: pandas.DataFrame, limit: float) -> str:
    """Time each call beyond its search. After a long search, Python's code has left the caches."""
    calls = []
    for demand in [row.dropna().to_dict() for _, row in demands.iterrows()]:
        start = time.perf_counter()
        seconds = catalog.solve(demand, time_limit=limit).seconds
        calls.append((seconds * 1e6, (time.perf_counter() - start - seconds) * 1e6))
    quickest = sorted(calls)[:max(len(calls) // 20, 1)]
    search, added = map(statistics.median, zip(*calls))
    return (
        f"solve adds a median {added:.1f} µs to a search of {search:.0f} µs, and "
        f"{statistics.median(extra for _, extra in quickest):.1f} µs to the quickest twentieth"
    )


def solve_with_highs(path: Path, demands: pandas.DataFrame, limit: float) -> list[float | None]:
    """Return the proved costs. One model is kept, and only its row bounds change."""
    import highspy

    table, highs = pandas.read_csv(path, index_col="name"), highspy.Highs()
    for option, value in ("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0):
        highs.setOptionValue(option, value)
    highs.setOptionValue("time_limit", limit)
    for k, (_, row) in enumerate(table.iterrows()):
        bounds = row.reindex(["min", "max"]).fillna({"min": 0, "max": highspy.kHighsInf})
        highs.addCol(row["price"], *bounds, 0, [], [])
        highs.changeColIntegrality(k, highspy.HighsVarType.kInteger)
    amounts = table.drop(columns=["price", "min", "max"], errors="ignore").fillna(0)
    for _, column in amounts.items():
        [used] = column.to_numpy().nonzero()
        highs.addRow(0, highspy.kHighsInf, len(used), used, column.to_numpy()[used])
    costs = []
    for needs in demands.reindex(columns=amounts.columns).fillna(0).to_numpy():
        for k, need in enumerate(needs):
            highs.changeRowBounds(k, need, highspy.kHighsInf)
        highs.run()
        is_proved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        costs.append(highs.getObjectiveValue() if is_proved else None)
    return costs


def against_highs(path: Path, demands: pandas.DataFrame, given: argparse.Namespace) -> str:
    start = now(given.cpu)
    table = rbc.Catalog.read(path).solve_many(demands, threads=1, time_limit=given.time_limit)
    middle = now(given.cpu)
    costs = solve_with_highs(path, demands, given.time_limit)
    ratio = (now(given.cpu) - middle) / (middle - start)
    ours = table.cost.where(table.status == "optimal").astype(float)
    gaps = [(b - a) / (abs(a) or 1) for a, b in zip(ours, costs) if b is not None]
    return (
        f"highspy takes {ratio:.1f} times as long on {len(demands)} demands; it proves "
        f"{len(gaps)} and rbc {ours.count()}; its proved cost is higher in "
        f"{sum(gap > 1e-6 for gap in gaps)} and lower in {sum(gap < -1e-6 for gap in gaps)}"
    )


def memory_growth(solves: int) -> str:
    def resident() -> int:
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    catalog = rbc.Catalog.read(EXAMPLES / "rack/catalog.csv")
    demands = itertools.cycle([{"cores": k, "ram_gb": 3.5 * k} for k in range(1, 101)])
    sizes = []
    for count in solves // 100, solves:
        for demand in itertools.islice(demands, count):
            catalog.solve(demand)
        sizes.append(resident())
    return f"{solves} solves grow resident memory by {sizes[1] - sizes[0]} bytes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[EXAMPLES / "rack"])
    parser.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--demands", type=int, default=1000)
    parser.add_argument("--peer-demands", type=int, default=1000, help="of those, for highspy")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--time-limit", type=float, default=1, help="for each demand")
    parser.add_argument("--seconds", type=float, default=5, help="repeat batches for this long")
    parser.add_argument("--solves", type=int, default=10**6, help="for memory")
    parser.add_argument("--cpu", action="store_true", help="time batches by the processor")
    given = parser.parse_args()
    warnings.simplefilter("ignore", rbc.Note)

    if given.solves:
        print(memory_growth(given.solves), flush=True)
    for path in sorted(path for folder in given.folders for path in folder.glob("**/catalog.csv")):
        if given.only and path.parent.name not in given.only:
            continue
        demands = more_demands(path.with_name("demands.csv"), given.demands)
        command, package = batch_times(path, demands, given)
        print(
            f"{path.parent.name}: solve_many {package:.3f} s, {package / command:.2f} times the "
            f"command's {command:.3f} s"
        )
        print(" ", added_by_solve(rbc.Catalog.read(path), demands, given.time_limit), flush=True)
        if given.peer_demands and importlib.util.find_spec("highspy"):
            print(" ", against_highs(path, demands[:given.peer_demands], given), flush=True)


if __name__ == "__main__":
    main()
