#!/usr/bin/python3
"""Each command that docs/rules.md shows must print what the page says."""

import os
import re
import subprocess
import sys
from pathlib import Path

EFFORT = re.compile(r"\(\d+ steps?, [^)]*\)")


def main() -> int:
    page = Path("docs/rules.md").read_text(encoding="utf-8")
    sessions = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    examples = [text.partition("\n") for text in re.split(r"^\$ ", sessions, flags=re.M)[1:]]
    assert len(examples) >= 10, "the page's commands were not found"
    path = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    faults = 0
    for command, _, shown in examples:
        done = subprocess.run(command, shell=True, check=False, env=os.environ | {"PATH": path},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        if EFFORT.sub("", done.stdout) != EFFORT.sub("", shown):
            print(f"$ {command}\n{done.stdout}but the page shows\n{shown}")
            faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
