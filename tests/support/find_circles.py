"""Fail if source files include or call each other in a circle.

Usage: find_circles.py BUILD_FOLDER SOURCE_FOLDER...

Calls are read from the symbols of the object files, which must be up to date.
"""

import graphlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

Graph = dict[str, set[str]]


def includes(folders: list[str]) -> Graph:
    graph: Graph = {}
    for folder in folders:
        for path in sorted(Path(folder).rglob("*.[ch]")):
            used = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
            graph[str(path)] = set(used)
    return graph


def calls(build: Path, folders: list[str]) -> Graph:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = os.path.relpath(build / entry["file"])
        if source.split(os.sep)[0] in folders and (build / entry["output"]).exists():
            sources[entry["output"]] = source
    if not sources:
        sys.exit(f"{build} has no object files")
    listing = subprocess.check_output(["nm", "-APg", *sources], cwd=build, text=True)
    symbols = [line.replace(": ", " ", 1).split()[:3] for line in listing.splitlines()]
    home = {name: sources[file] for file, name, kind in symbols if kind != "U"}
    graph: Graph = {}
    for file, name, kind in symbols:
        if kind == "U" and name in home:
            graph.setdefault(sources[file], set()).add(home[name])
    return graph


def circles(graph: Graph) -> list[list[str]]:
    """Return enough circles that none is left once one edge of each is gone."""
    edges = {node: sorted(used - {node}) for node, used in graph.items()}
    found: list[list[str]] = []
    while True:
        try:
            graphlib.TopologicalSorter(edges).prepare()
            return found
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            edges[circle[0]].remove(circle[1])
            found.append(circle)


def main(build: str, *folders: str) -> int:
    graphs = {"includes": includes(list(folders)), "calls": calls(Path(build), list(folders))}
    lines = [f" {verb} ".join(circle) for verb in graphs for circle in circles(graphs[verb])]
    for line in lines:
        print(line)
    return 1 if lines else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
