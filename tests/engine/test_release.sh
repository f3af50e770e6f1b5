#!/usr/bin/env bash
# A program that was compiled against the header of release 0.1.0 runs on today's shared library.
# Usage: test_release.sh LIBRARY PROGRAM PROGRAM_WITH_TODAYS_HEADER
set -euo pipefail
library=$1 program=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

[[ $(readelf -d "$library") == *'(SONAME)'*'[librbc.so.0]'* ]] || fail "the soname has changed"
diff <(nm -D --undefined-only "$program" | grep -oE '\brbc_\w+' | sort) \
    <(grep -oE '^RBC_API [^(]*' tests/data/release-0.1.0/rbc.h | grep -oE '\w+$' | sort) ||
    fail "the program does not call every released function"
diff <(nm -D --defined-only "$library" | grep -oE '\brbc_\w+$' | sort) \
    <(grep -oE '^RBC_API [^(]*' engine/rbc.h | grep -oE '\w+$' | sort) ||
    fail "the library does not export exactly the functions of its header"
"$program" "$scratch/then.library"
"$3" "$scratch/now.library"
