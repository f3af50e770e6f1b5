#!/usr/bin/env bash
# GMP and libsvm cannot report that memory ran out. The program still ends with exit code 3.
# Usage: test_memory_limit.sh RBC RBC_WITH_GMP_WITHOUT_MEMORY
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/out"

fail() {
    echo "$*: $(cat "$scratch/log")" >&2
    exit 1
}

# within KILOBYTES COMMAND...: prints its exit code.
within() {
    (ulimit -v "$1" && exec "${@:2}") >"$scratch/log" 2>&1 && echo 0 || echo $?
}

code=$(within 1000000 "$2" solve examples/feed/ingredients.csv --need kg=100 --output "$scratch/out/a")
[[ $code == 3 && $(<"$scratch/log") == 'rbc: out of memory' ]] || fail "GMP: exit code $code"
[[ -z $(ls -A "$scratch/out") ]] || fail "GMP: an unfinished output is left"

# Labels that follow no rule make every example a support vector, which fills libsvm's cache.
awk 'BEGIN { print "x,y,ranking"; for (i = 0; i < 1500; i++)
    print i % 53 "," i % 47 "," (i * i % 101 < 50 ? "a>b" : "b>a") }' >"$scratch/train.csv"
head -n 20 "$scratch/train.csv" >"$scratch/queries.csv"
predict=("$1" rank predict "$scratch"/{train,queries}.csv --learner pw --penalty 1 --gamma 1
    --scale none --tie-gap 0 --threads 1)
expected=$("${predict[@]}" 2>&1)

# From the least memory in which the program starts, up to the least in which it trains.
limit=4000
until [[ $(within $limit "$1" --version) == 0 ]]; do
    ((limit += 250))
done
least=$limit
while code=$(within $limit "${predict[@]}") && [[ $code != 0 ]]; do
    [[ $code == 3 && $(<"$scratch/log") == *memory* ]] || fail "libsvm in $limit kB: exit code $code"
    ((limit += 250))
done
[[ $(<"$scratch/log") == "$expected" ]] || fail "libsvm in $limit kB predicts otherwise"

# A workbook is built in memory. Either that runs out, or the workbook is whole.
printf 'name,price,u\na,1,1\n' >"$scratch/catalog.csv"
seq 0 10000 | sed 1s/.*/u/ >"$scratch/demands.csv"
book=("$1" solve "$scratch"/{catalog,demands}.csv --threads 1 --output "$scratch/out/a.xlsx")
for ((limit = least; ; limit += 1000)); do
    code=$(within $limit "${book[@]}")
    [[ $code != 0 && $(<"$scratch/log") != *'without workbooks'* ]] || break
    [[ $code == 3 && $(<"$scratch/log") == *memory* ]] || fail "workbook in $limit kB: code $code"
    [[ -z $(ls -A "$scratch/out") ]] || fail "workbook in $limit kB: an unfinished output is left"
done
