#!/usr/bin/env bash
# Puts the gate on trial with programs that are not kernelrace's, whose true difference is known,
# and writes results/project-trials.md. It needs an otherwise idle machine and about five minutes.
#
#   project-trials.sh BUILD [RUNS]   BUILD/bin/bench is tried RUNS times (20) on each timed trial
set -euo pipefail

runs=${2:-20}
if [[ ! -x ${1:-}/bin/bench || ! $runs =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 BUILD [RUNS], where BUILD/bin/bench exists" >&2
    exit 2
fi
bench=$(realpath "$1/bin/bench")
scripts=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
busy_loop=
trap '[[ -z $busy_loop ]] || kill "$busy_loop"; rm -rf "$scratch"' EXIT
cd "$scratch"

cc -O2 "$scripts/trial_command.c" -o work
for steps in 1000 1020; do
    c++ -O2 -DSTEPS=$steps "$scripts/trial_marks.cpp" -lbenchmark -o marks-$steps
done

now_ms() { echo $(($(date +%s%N) / 1000000)); }

# The number of steps that take 20 ms here.
start=$(now_ms)
./work 200000000 1
steps=$((200000000 * 20 / ($(now_ms) - start)))

# trial DESCRIPTION TARGET RUNS GATE_OPTION...
trial() {
    local run status start failed=0 undecided=0 times=()
    for ((run = 1; run <= $3; run++)); do
        start=$(now_ms) status=0
        "$bench" gate --strict "${@:4}" >log 2>&1 || status=$?
        times+=($(($(now_ms) - start)))
        echo "$1, run $run of $3: exit $status after ${times[-1]} ms" >&2
        case $status in
        0) ;;
        1) failed=$((failed + 1)) ;;
        4) undecided=$((undecided + 1)) ;;
        *) cat log >&2 && exit 4 ;;
        esac
    done
    printf '%s\n' "${times[@]}" | sort -n | awk -v row="| $1 | $2 | $3 | $failed | $undecided" '
        { ms[NR] = $1 }
        END { printf "%s | %.1f s | %.1f s |\n", row, ms[int((NR + 1) / 2)] / 1000, ms[NR] / 1000 }'
}

same=(--commands "./work $steps 0" "./work $steps 0")
slower=(--commands "./work $steps 0" "./work $((steps * 11 / 10)) 0")
{
    cat <<TEXT
# Trials of the gate on other programs

Written by \`results/scripts/project-trials.sh\`; [gating.md](../docs/gating.md) has the method.

$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(nproc) cores;
$("$bench" --version | sed -n 2p); $(date -u +%F).

The command is a chain of multiplications, 10% longer in the slower form. The foreign benchmark runs
the same chain after a long set-up. Every run has the default threshold, and \`--strict\`.

| Trial | Target | Runs | Slower | Undecided | Median run | Longest run |
|---|---|--:|--:|--:|--:|--:|
TEXT
    trial "Two identical 20 ms commands" "no false alarm" "$runs" "${same[@]}"
    trial "10% apart" "caught 19 of 20" "$runs" "${slower[@]}"
    while :; do :; done &
    busy_loop=$!
    trial "Identical, beside a busy core" "no false alarm" "$runs" "${same[@]}"
    trial "10% apart, beside a busy core" "caught 18 of 20" "$runs" "${slower[@]}"
    kill "$busy_loop"
    busy_loop=
    trial "2% more instructions in a Google Benchmark program" "caught every time" 3 \
        --metric instructions --gbench ./marks-1000 ./marks-1020
    trial "1 MB grown to 100 MB in a command" "caught every time" 3 \
        --metric memory --commands './work 0 1' './work 0 100'
} >report.md
cp report.md "$scripts/../project-trials.md"
grep '^|' report.md
