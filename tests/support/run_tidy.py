"""Run clang-tidy on the files named on standard input, and remember which were clean.

Nearly all of its time goes into following paths through functions. So it follows them to the full
depth only in the files that changed last, unless --full asks for that everywhere.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

BUILD = Path("build")
CLEAN = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rbc" / "tidy"
FULL_DEPTH, QUICK_DEPTH = 225000, 8000  # nodes for each function; the first is the default
RECENT_FILES = 25


def output_of(*words: str, folder: Path = Path()) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def changed_last(files: list[str]) -> set[str]:
    """Return the files with uncommitted changes, and those of the latest commits."""
    if not Path(".git").exists():
        return set()
    edited = output_of("git", "diff", "--name-only", "HEAD").splitlines()
    new = output_of("git", "ls-files", "--others", "--exclude-standard").splitlines()
    history = output_of("git", "log", "--max-count=200", "--name-only", "--format=").splitlines()
    committed = [file for file in dict.fromkeys(history) if file in files]
    return {*edited, *new, *committed[:RECENT_FILES]}


def compile_commands() -> dict[Path, list[str]]:
    """Return how each file is compiled, without the options that name what is written."""
    commands = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        command = re.sub(r"^\S*ccache | -MD| -(MQ|MF|o) \S+", "", entry["command"])
        commands[(BUILD / entry["file"]).resolve()] = shlex.split(command)
    return commands


@cache
def content_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def input_digest(tool: str, command: list[str]) -> str:
    """Cover all that a result depends on: the tool, the options, the file and its headers."""
    rule = output_of(*command, "-M", folder=BUILD)
    inputs = shlex.split(rule.replace("\\\n", " "))[1:]
    parts = [tool, *command, *(content_digest(BUILD / name) for name in inputs)]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def analyse(file: str, depth: int) -> bool:
    """Return whether the file is clean, and print what was found if not."""
    limit = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={depth}"]
    words = ["clang-tidy", "-p", str(BUILD), "--quiet", *(f"--extra-arg={w}" for w in limit), file]
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode == 0:
        return True
    if depth < FULL_DEPTH:  # fewer nodes can also give findings that more of them rule out
        return analyse(file, FULL_DEPTH)
    print(done.stdout, flush=True)
    return False


def analyse_unless_known(file: str, depth: int, digest: str) -> bool:
    if any((CLEAN / f"{digest}-{enough}").exists() for enough in (depth, FULL_DEPTH)):
        return True
    clean = analyse(file, depth)
    if clean:
        (CLEAN / f"{digest}-{depth}").touch()
    return clean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="analyse every file to the full depth")
    everywhere = parser.parse_args().full
    files = sys.stdin.read().splitlines()
    commands = compile_commands()
    deep = set(files) if everywhere else changed_last(files).intersection(files)
    version = output_of("clang-tidy", "--version").partition("Host CPU")[0]
    tool = version + output_of("clang-tidy", "--dump-config")
    CLEAN.mkdir(parents=True, exist_ok=True)

    def is_clean(file: str) -> bool:
        depth = FULL_DEPTH if file in deep else QUICK_DEPTH
        command = commands.get(Path(file).resolve())
        if not command:  # only other builds compile it, and clang-tidy guesses how
            return analyse(file, depth)
        return analyse_unless_known(file, depth, input_digest(tool, command))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(is_clean, sorted(files, key=lambda file: file not in deep)))
    print(f"clang-tidy: {clean} of {len(files)} files are clean; {len(deep)} had the full depth")
    return 0 if 0 < clean == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
