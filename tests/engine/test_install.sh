#!/usr/bin/env bash
# Installs the build under a new root, and uses only that copy: the program, its manual, and the
# library from the C example.
# Usage: test_install.sh BUILD_FOLDER COMPILER [COMPILER_FLAG...]
set -euo pipefail
build=$1
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

installed() {
    find "$stage" -path "*/$1" | grep . || fail "$1 was not installed"
}

meson install -C "$build" --no-rebuild --quiet --destdir "$stage"
rbc=$(installed bin/rbc)
examples=$(installed rbc/examples)
library=$(installed librbc.so)
header=$(installed include/rbc.h)
manual=$(installed man1/rbc.1)
rack=("$examples/rack/catalog.csv" "$examples/rack/demands.csv")

"$rbc" solve "${rack[@]}" --format csv >"$stage/program.csv"

PKG_CONFIG_PATH=$(dirname "$(installed rbc.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --define-variable=prefix="${header%/include/*}" --cflags --libs rbc)"
"${@:2}" -std=c99 -Wall -Wextra -pedantic -Werror "$examples/solve.c" "${flags[@]}" -o "$stage/solve"
LD_LIBRARY_PATH=$(dirname "$library") "$stage/solve" "${rack[@]}" >"$stage/example.txt"
diff <(grep : "$stage/example.txt") <(awk -F, 'NR > 1 { print $1 ": " $3 }' "$stage/program.csv" | uniq) ||
    fail "the example and the program give different costs"

diff <(nm -D --defined-only "$library" | awk '$3 !~ /^_/ { print $3 }' | sort) \
    <(tr '\n' ' ' <"$header" | grep -oE 'RBC_API [^(]*rbc_\w+\(' | grep -oE '\w+\($' | tr -d '(' | sort) ||
    fail "the library exports other names than the header declares"

"$rbc" --help | sed -nE 's/^  ([a-z]+( [a-z-]+)?)  .*/\1/p' >"$stage/commands"
grep -qx solve "$stage/commands" || fail "the help lists no commands"
while read -r command; do
    grep -qF ".SS rbc ${command//-/\\-}" "$manual" || fail "the manual lacks '$command'"
done <"$stage/commands"
