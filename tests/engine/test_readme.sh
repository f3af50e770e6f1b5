#!/usr/bin/env bash
# Runs the README's walk from catalogue to library to curve, and checks that the curve falls.
set -euo pipefail
PATH=$(dirname "$(realpath "$1")"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$PWD/examples" "$work/examples"
sed -n '/three jobs/,/^```$/p' README.md | sed '1,/^```sh$/d; $d' >"$work/walk"
cd "$work"
bash -e walk >printed
test -s curve.svg

# The columns are the method, cases, steps, demands and cost ratio.
awk '$1 == "cblr" && $3 == 100 { excess[rows++] = $5 - 1; print }
    END { exit !(rows > 3 && excess[rows - 1] < excess[1] && excess[rows - 1] < 0.7 * excess[0]) }' printed
