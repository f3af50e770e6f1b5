#!/usr/bin/python3
"""Each command that the README or a page shows with its output must print that output."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EFFORT = re.compile(r'\d+ steps?, |[\d.]+ (µs|ms|s)\b|"seconds":[\d.]+,"steps":\d+')


def examples_of(page: Path) -> list[tuple[str, str]]:
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    texts = re.split(r"^\$ ", "".join(blocks), flags=re.M)[1:]
    return [(command, shown) for command, _, shown in (text.partition("\n") for text in texts)]


def main() -> int:
    pages = [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]
    examples = [(page, *example) for page in pages for example in examples_of(page)]
    assert len(examples) >= 30, "the pages' commands were not found"
    path = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(Path("examples").resolve())
        for page, command, shown in examples:
            done = subprocess.run(command, shell=True, check=False, cwd=folder,
                                  env=os.environ | {"PATH": path}, encoding="utf-8",
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            if EFFORT.sub("", done.stdout) != EFFORT.sub("", shown):
                print(f"{page}: $ {command}\n{done.stdout}but the page shows\n{shown}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
