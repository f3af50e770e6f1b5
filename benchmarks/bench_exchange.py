#!/usr/bin/env python3
"""Whether glpsol, CBC and HiGHS reach rbc's optimum on the models that it converts.

usage: ./dev bench exchange [PROBLEMS]

Solvers that are not on the PATH are left out. Exits 1 if any optimum differs.
"""
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, Optional

RBC = os.environ.get("RBC", "rbc")
NAMES = ["a b", "a_b", "A-B", "2u", "e1", "end", "free", "inf", "RHS", "obj", "é", "x[1]", "*", "$"]


def run(model: Path, *command: object) -> str:
    """Runs in the model's folder, where HiGHS may leave its log."""
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=model.parent, capture_output=True, text=True, check=False,
                          timeout=60).stdout


def random_instance(draw: random.Random) -> dict[str, Any]:
    """Awkward names, and either every rule or an objective that is maximised and shifted."""
    names, resources = draw.sample(NAMES, 5), ["cpu", "bounds", "3 kW"]
    shifted = draw.random() < 0.3
    components = []
    for name in names:
        other = draw.choice([other for other in names if other != name])
        extras: dict[str, Any] = {"min": 1, "max": draw.randint(1, 9)}
        if shifted:
            extras |= {"offset": draw.randint(-5, 5), "mirrored": True}
        else:
            extras |= {"requires": [other], "excludes": [other], "setup": 7.5, "pack": 3,
                       "price_breaks": {"4": 1.25, "9": 0.5}}
        chosen = {key: value for key, value in extras.items() if draw.random() < 0.25}
        if "mirrored" in chosen:
            chosen["max"] = extras["max"]
        components.append({
            "name": name, "price": draw.randint(1, 40) / 4,
            "provides": {resource: draw.randint(-6, 20) / 2 for resource in resources},
        } | chosen)
    needs = {resource: draw.randint(-10, 60) for resource in resources}
    objective = {"objective": {"maximize": draw.random() < 0.5, "constant": 12.5}}
    instance: dict[str, Any] = {"components": components, "demands": [{"needs": needs}]}
    return instance | objective if shifted else instance


def optimum(solver: str, model: Path) -> Optional[float]:
    """None if infeasible, and NaN if the solver says neither."""
    if solver == "rbc":
        text = run(model, RBC, "solve", model, "--format", "json")
        pattern = r'"optimal","cost":([^,]+)'
    elif solver == "glpsol":
        option = "--lp" if model.suffix == ".lp" else "--freemps"
        text = run(model, solver, option, model, "--write", "/dev/stdout")
        pattern = r"s mip \d+ \d+ o (\S+)"
    elif solver == "cbc":
        text, pattern = run(model, solver, model, "solve"), r"Objective value: +(\S+)"
    else:
        text, pattern = run(model, solver, model), r"(?s)Status +Optimal.*Primal bound +(\S+)"
    if found := re.search(pattern, text):
        return float(found[1])
    return None if re.search(r"(?i)infeasible|no \w+ feasible", text) else float("nan")


def agree(expected: Optional[float], found: Optional[float], sign: int) -> bool:
    if expected is None or found is None:
        return expected is found
    return abs(sign * found - expected) < 1e-5


def main() -> int:
    problems = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    solvers = ["rbc"] + [name for name in ("glpsol", "cbc", "highs") if shutil.which(name)]
    agreed: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "model.json")
        for seed in range(problems):
            source.write_text(json.dumps(random_instance(random.Random(seed))))
            expected = optimum("rbc", source)
            for model in (source.with_suffix(".mps"), source.with_suffix(".lp")):
                subprocess.run([RBC, "convert", source, "--output", model], check=True,
                               capture_output=True)
                for solver in solvers:
                    found = optimum(solver, model)
                    negated = solver != "rbc" and "* NEGATED" in model.read_text()
                    if agree(expected, found, -1 if negated else 1):
                        agreed[solver, model.suffix] += 1
                    else:
                        print(f"seed {seed}, {model.suffix}: {solver} {found}, rbc {expected}")
    for solver in solvers:
        print(f"{solver:8}MPS {agreed[solver, '.mps']}/{problems}  "
              f"LP {agreed[solver, '.lp']}/{problems}")
    return 0 if sum(agreed.values()) == 2 * problems * len(solvers) else 1


if __name__ == "__main__":
    sys.exit(main())
