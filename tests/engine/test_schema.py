#!/usr/bin/python3
"""The published schema and the reader must judge alike each small change to an instance file."""

import copy
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SKIPPED = 77
VALUES: list[Any] = [None, True, 0, 1, -2, 2.5, "1", "-2", "2.5", "1/3", "x", "", [], {}]
# A schema cannot say that a name must be declared elsewhere in the file.
BEYOND_SCHEMAS = re.compile(r"unknown (component|resource)")


def changes(node: Any) -> Iterator[Any]:
    """Yield the node with one value replaced, one key left out, or one key added."""
    yield from VALUES
    if isinstance(node, dict):
        yield node | {"extra": 1}
    for key in node if isinstance(node, dict) else range(len(node) if type(node) is list else 0):
        without = copy.copy(node)
        del without[key]
        yield without
        for value in changes(node[key]):
            changed = copy.copy(node)
            changed[key] = value
            yield changed


def keys_in(node: Any) -> set[str]:
    if isinstance(node, dict):
        return set(node).union(*map(keys_in, node.values()))
    return set().union(*map(keys_in, node)) if isinstance(node, list) else set()


def refusal(instance: Any, output: Path) -> str:
    """Return what the reader says against the instance, if anything."""
    done = subprocess.run([sys.argv[1], "convert", "-", "--output", output], check=False,
                          input=json.dumps(instance), capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return done.stderr if done.returncode else ""


def main() -> int:
    try:
        from jsonschema import Draft202012Validator
    except ImportError:
        return SKIPPED
    schema = json.loads(Path("docs/instance.schema.json").read_text(encoding="utf-8"))
    sample = json.loads(Path("tests/data/format-1.json").read_text(encoding="utf-8"))
    sample["components"][0]["min_order"] = 2  # the file stays as the first release wrote it
    sample["components"][0]["own"] = 1
    sample["components"][0]["divisible"] = True
    sample["units"] = {sample["resources"][0]: "GB"}
    sample["demands"][0]["at_most"] = dict(sample["demands"][0]["needs"])
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    validator.validate(sample)
    for part in (schema, schema["$defs"]["component"], schema["$defs"]["demand"]):
        assert set(part["properties"]) <= keys_in(sample), "the sample leaves a key untried"
    # Shares do not go with the shifted variables of the other sample.
    blend = {"components": [{"name": "a", "price": 1, "provides": {"x": 1}, "max": "5%"}]}
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        written = Path(folder, "out.json")
        for instance in [*changes(sample), *changes(blend)]:
            said = refusal(instance, written)
            if not said:
                validator.validate(json.loads(written.read_text(encoding="utf-8")))
            if validator.is_valid(instance) == bool(said) and not BEYOND_SCHEMAS.search(said):
                print(f"the schema and the reader differ: {json.dumps(instance)}\n  {said}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
