"""Print `N passed, M failed` for a Meson test log, counting each test of Check and pytest."""

import json
import re
import sys

CHECK_SUMMARY = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)", re.MULTILINE)
PYTEST_SUMMARY = re.compile(r"^\d+ \w+(?:, \d+ \w+)* in [\d.]+s", re.MULTILINE)


def count(result: str, output: str) -> tuple[int, int]:
    """Return how many tests of one program passed, and how many failed."""
    if result == "SKIP":
        return 0, 0
    summaries = [[int(n) for n in match] for match in CHECK_SUMMARY.findall(output)]
    failed = sum(failures + errors for _, failures, errors in summaries)
    passed = sum(checks for checks, _, _ in summaries) - failed
    for summary in PYTEST_SUMMARY.findall(output):
        passed += sum(map(int, re.findall(r"(\d+) passed", summary)))
        failed += sum(map(int, re.findall(r"(\d+) (?:failed|error)", summary)))
    if result == "OK":
        return max(passed, 1), failed
    return passed, max(failed, 1)


def main() -> int:
    with open(sys.argv[1], encoding="utf-8") as log:
        programs = [json.loads(line) for line in log]
    counts = [count(program["result"], program.get("stdout") or "") for program in programs]
    passed, failed = sum(p for p, _ in counts), sum(f for _, f in counts)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed > 0 and failed == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
