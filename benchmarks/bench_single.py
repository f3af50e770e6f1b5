#!/usr/bin/env python3
"""Single hard demands on one thread and on two.

usage: ./dev bench single FOLDER... [--demands N] [--limit SECONDS]

Each folder holds catalog.csv and demands.csv. Each demand is a run of its own, and counts if one
thread proves it in between 0.1 s and the limit.
"""
import argparse
import json
import os
import subprocess
from pathlib import Path
from statistics import geometric_mean
from typing import Any

LEAST_SECONDS = 0.1


def solve(catalog: Path, demand: str, threads: int, limit: float) -> Any:
    command = [os.environ.get("RBC", "rbc"), "solve", str(catalog), "-", "--format", "json",
               "--threads", str(threads), "--time-limit", str(limit)]
    done = subprocess.run(command, input=demand, capture_output=True, text=True, check=False)
    return json.loads(done.stdout)


def speed_ups(folder: Path, demands: int, limit: float) -> list[float]:
    header, *rows = (folder / "demands.csv").read_text().splitlines()
    ratios = []
    for row in rows[:demands]:
        one = solve(folder / "catalog.csv", f"{header}\n{row}\n", 1, limit)
        if one["status"] != "optimal" or one["seconds"] < LEAST_SECONDS:
            continue
        two = solve(folder / "catalog.csv", f"{header}\n{row}\n", 2, 10 * limit)
        if (two["status"], two["cost"]) != (one["status"], one["cost"]):
            raise SystemExit(f"{folder.name}, {one['name']}: two threads gave another answer")
        ratios.append(one["seconds"] / two["seconds"])
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench single")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--demands", type=int, default=30)
    parser.add_argument("--limit", type=float, default=1)
    given = parser.parse_args()
    every = []
    for folder in given.folders:
        if ratios := speed_ups(folder, given.demands, given.limit):
            print(f"{folder.name:18}{len(ratios):3} demands {geometric_mean(ratios):5.2f}")
            every += ratios
    if every:
        print(f"{'all':18}{len(every):3} demands {geometric_mean(every):5.2f}")


if __name__ == "__main__":
    main()
