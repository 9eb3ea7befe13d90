#!/usr/bin/env bash
# Measures what it costs to be a user's problem: own-problem.sh [BUILD [TURNS]].
# Run it with nothing else running. It exits 1 if a target is missed.
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
build=$(realpath "${1:-build}")
turns=${2:-15}
library=$(dirname "$(find "$build" -name libkernelrace.so -print -quit)")
export LDFLAGS="-L'$library' -Wl,-rpath,'$library' -lkernelrace"

# The ns_per_case of the one variant that the options name. Quoted cells may hold commas.
per_case() {
    "$build/bin/bench" "$@" --threads 1 --csv - 2>/dev/null | sed 's/"[^"]*"//g' |
        awk -F, -v variant="${*: -1}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
        $at["variant"] == variant && $at["status"] == "ok" { print $at["ns_per_case"]; found = 1 }
        END { if (!found) { print "no time for " variant >"/dev/stderr"; exit 1 } }'
}

# report TEXT LOW HIGH: the median and range of the numbers on standard input, against a target.
report() {
    sort -g | awk -v text="$1" -v low="$2" -v high="$3" '
        { value[NR] = $1 }
        END {
            median = value[int((NR + 1) / 2)]
            met = NR > 0 && median >= low && median <= high
            printf "%s: %.3f (%.3f to %.3f in %d runs); target %s to %s: %s\n",
                text, median, value[1], value[NR], NR, low, high, met ? "met" : "MISSED"
            exit !met
        }'
}

# ratios PROBLEM VARIANT FLAGS. The two runs share one CPU at the same time, so that a drift of the
# machine cancels. Each leaves out the time that it waits.
ratios() {
    local turn own wrapped same=(--n 1000 --batch 2 --repetitions 40)
    taskset -cp "$(taskset -cp $BASHPID | grep -o '[0-9]*$')" $BASHPID >/dev/null
    for ((turn = 0; turn < turns; turn++)); do
        exec 3< <(per_case --problem "$1" "${same[@]}" --variant "$2")
        wrapped=$(per_case --cflags "$3" --problem "$scripts/wrapped_kernels.c" "${same[@]}" \
            --variant library) || return
        read -r own <&3 || return
        awk "BEGIN { print $wrapped / $own }"
    done
}

# The whole time of a case with next to no work is an upper bound on what the harness adds.
overheads() {
    local turn
    for ((turn = 0; turn < turns; turn++)); do
        per_case --cflags -DDONUT --problem "$scripts/wrapped_kernels.c" --n 1 --variant one-cell ||
            return
    done
}

status=0
ratios donut shrink -DDONUT | report "donut, n = 1000, wrapped over built in" 0.97 1.03 || status=1
ratios surface simd -UDONUT | report "surface, n = 1000, wrapped over built in" 0.97 1.03 || status=1
overheads | report "nanoseconds for a case that does no work" 0 10 || status=1
exit $status
