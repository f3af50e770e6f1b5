#!/usr/bin/python3
"""cblr and forest beside scikit-learn, on files of positions that you name.

Both get the same settings, folds and features, and one thread. scikit-learn's k-NN runs with the
algorithm and precision that are fastest for it. Needs python3-sklearn, and for its brute-force
search to be at its best, libopenblas0.
"""

import argparse
import importlib
import itertools
import json
import os
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Read as the libraries load, so they are imported afterwards.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
try:
    numpy = importlib.import_module("numpy")
    sklearn = importlib.import_module("sklearn")
    threadpoolctl = importlib.import_module("threadpoolctl")
    ensemble = importlib.import_module("sklearn.ensemble")
    neighbors = importlib.import_module("sklearn.neighbors")
except ImportError as missing:
    raise SystemExit(f"{missing}; install python3-sklearn")


@dataclass(order=True)
class Result:
    seconds: float  # training and predicting, by the wall clock
    whole: float  # processor time, with reading the file and scoring
    tau: float


def mean_tau(truth: Any, predicted: Any) -> float:
    first, second = numpy.triu_indices(truth.shape[1], 1)
    ours = numpy.sign(truth[:, first] - truth[:, second])
    theirs = numpy.sign(predicted[:, first] - predicted[:, second])
    spread = numpy.sqrt(abs(ours).sum(1) * abs(theirs).sum(1))
    return float(((ours * theirs).sum(1) / numpy.maximum(spread, 1)).mean())


def run_peer(path: Path, folds: int, precision: str, model: Any) -> Result:
    began = time.process_time()
    with path.open() as file:
        is_label = numpy.array([name.startswith("L") for name in file.readline().split(",")])
        table = numpy.loadtxt(file, delimiter=",")
    features, ranks = table[:, ~is_label].astype(precision), table[:, is_label]
    predicted = numpy.empty_like(ranks)
    seconds = 0.0
    for fold in range(folds):
        held = numpy.arange(len(table)) % folds == fold
        training, answers, queries = features[~held], ranks[~held], features[held]
        start = time.perf_counter()
        predicted[held] = model.fit(training, answers).predict(queries)
        seconds += time.perf_counter() - start
    tau = mean_tau(ranks, predicted)
    return Result(seconds, time.process_time() - began, tau)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_rbc(path: Path, folds: int, options: str) -> Result:
    began = children_seconds()
    command = [os.environ.get("RBC", "rbc"), "rank", "evaluate", str(path), "--folds", str(folds)]
    command += ["--threads", "1", "--format", "json", *options.split()]
    row = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = row["training_seconds"] + row["predicting_seconds"]
    return Result(seconds, children_seconds() - began, row["kendall"])


def report(path: Path, learner: str, ours: Result, theirs: Result) -> None:
    print(
        f"{path.stem:12} {learner:7} {ours.seconds:8.3f} {theirs.seconds:9.3f}"
        f" {theirs.seconds / ours.seconds:6.1f} {theirs.whole / ours.whole:10.1f}"
        f" {ours.tau:8.3f} {theirs.tau:11.3f}",
        flush=True,
    )


def compare_neighbours(path: Path, folds: int) -> None:
    def peer(way: tuple[str, str]) -> Result:
        algorithm, precision = way
        regressor = neighbors.KNeighborsRegressor(10, weights="distance", algorithm=algorithm)
        return run_peer(path, folds, precision, regressor)

    fastest = min(itertools.product(["kd_tree", "brute"], ["float32", "float64"]), key=peer)
    options = "--neighbours 10 --weights distance --scale none"
    ours = min(run_rbc(path, folds, options) for _ in range(3))
    report(path, "cblr", ours, min(peer(fastest) for _ in range(3)))


def compare_forests(path: Path, folds: int) -> None:
    ours = run_rbc(path, folds, "--learner forest --trees 100 --leaf 1")
    theirs = run_peer(path, folds, "float32", ensemble.ExtraTreesRegressor(100, random_state=1))
    report(path, "forest", ours, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench learners", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="plain CSV with columns L1, L2, ...")
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    pools = threadpoolctl.threadpool_info()
    blas = next((pool["internal_api"] for pool in pools if pool["user_api"] == "blas"), None)
    print(f"scikit-learn {sklearn.__version__}, with {blas or 'a BLAS that is not optimised'}")
    print("data         learner   rbc, s   peer, s  ratio whole, CPU  rbc tau    peer tau")
    for path in arguments.files:
        compare_neighbours(path, arguments.folds)
        compare_forests(path, arguments.folds)


if __name__ == "__main__":
    main()
