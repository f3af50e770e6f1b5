#!/usr/bin/env bash
# Runs the recipe in docs/use/batches.md with local workers, and kills one job of each kind.
set -euo pipefail
RBC=$(realpath "$1")
page=$PWD/docs/use/batches.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export RBC PATH=$work/bin:$PATH PARALLEL_HOME=$work/parallel PARALLEL_SHELL=/bin/sh
unset PARALLEL

fail() {
    echo "batches: $*" >&2
    exit 1
}

# Runs the shell block under that heading.
recipe() {
    awk -v heading="## $1" '/^## / { here = $0 == heading } /^```$/ { code = 0 }
        here && code; /^```sh$/ { code = 1 }' "$page" | sh -e
}

costs() {
    sed 's/,"bound".*//' "$1"
}

proved_demands() {
    "$RBC" library info "$1" --format json | grep -oE '"proved":[0-9]+'
}

# While the file `doomed` exists, the second part's rbc is fed half its demands and then killed.
mkdir bin parallel
cat >bin/rbc <<'SCRIPT'
#!/usr/bin/env bash
echo "$*" >>calls
[[ $* == *parts/000001.csv* && -e doomed ]] || exec "$RBC" "$@"
rm -f doomed feed
mkfifo feed
"$RBC" "${@/parts\/000001.csv/-}" <feed &
exec 3>feed
head -n 50 parts/000001.csv >&3
sleep 0.2
kill -KILL $!
wait $! 2>/dev/null
SCRIPT
chmod +x bin/rbc

# survives_a_kill HEADING RESULT
survives_a_kill() {
    touch doomed
    if recipe "$1" || [[ -e $2 ]]; then
        fail "$1: a killed job went unnoticed"
    fi
    rm calls
    recipe "$1"
    [[ $(grep -o 'parts/[0-9]*\.csv' calls) == parts/000001.csv ]] || fail "$1: resumed other parts"
}

echo 2/: >hosts
printf '%s\n' name,price,cpu,ram,max small,3,1,2,4 large,8,3,4,3 memory,5,0,7,3 >catalog.csv
{
    echo name,cpu,ram
    for ((n = 0; n < 250; n++)); do
        echo "d$n,$((n % 15)),$((n / 15))" # 14 cpu are infeasible
    done
} >demands.csv

recipe Split
survives_a_kill Solve answers.jsonl
"$RBC" solve catalog.csv demands.csv --threads 1 --format json >single.jsonl || test $? = 1
[[ $(grep -c '"optimal"' single.jsonl) == 234 ]] || fail "the single process missed some demands"
diff <(costs single.jsonl) <(costs answers.jsonl)

survives_a_kill 'Build a library' all.library
"$RBC" library build catalog.csv demands.csv --library single.library >/dev/null
expected=$(proved_demands single.library)
[[ $(proved_demands all.library) == "$expected" ]] || fail "the merged library lacks some demands"
"$RBC" solve catalog.csv demands.csv --library all.library --format json >advised.jsonl || test $? = 1
diff <(costs single.jsonl) <(costs advised.jsonl)
