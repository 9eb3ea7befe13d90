#!/usr/bin/env bash
# Whether `check --cases` takes time in proportion to the cases. Usage: stored-cases.sh BENCH
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for count in 1000 10000; do
    for ((i = 0; i < count; i++)); do
        echo "$i" >"$scratch/$i.in"
        echo "$i" >"$scratch/$i.ans"
    done
    TIMEFORMAT="$count cases: %R s wall, %U s user, %S s system"
    time "$1" check --cases "$scratch" --cmd 'exec cat' >/dev/null
done
