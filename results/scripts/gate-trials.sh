#!/usr/bin/env bash
# Puts the gate on trial: runs it many times on builds whose true difference is known.
set -euo pipefail

usage() {
    cat >&2 <<TEXT
Usage: $0 prepare
       $0 run [--runs N] [--standard] [TRIAL...]

prepare  builds every side in build-trials/, from patched copies of the working tree
run      measures on an otherwise idle machine, and writes results/gate-trials.md from the
         latest runs of each trial on each suite. --runs replaces each trial's own number of
         runs, and --standard takes the standard suite in place of --quick

Trials: ${trials[*]%%|*}
TEXT
    exit 2
}

# name | runs | head | blamed variant | busy core | options | description | target
trials=(
    'same|30|base||||A build against itself|no false alarm; 90% decided'
    'same-busy|30|base||busy||A build against itself, beside a busy core|no false alarm; 50% decided'
    'slower-25-busy|20|slower-25|edges|busy||25% slower, beside a busy core|caught 18 of 20'
    'unrelated|10|unrelated||||An unrelated edit|no false alarm'
    'slower-10|20|slower-10|edges|||10% slower|caught 19 of 20; no other blamed'
    'slower-5|20|slower-5|edges||--threshold 2|5% slower, --threshold 2|caught 18 of 20'
    'gbench-same|20|gbench-0||||--gbench, identical|no false alarm'
    'gbench-10|20|gbench-10|digest|||--gbench, 10% slower|caught 19 of 20'
    'gbench-many|20|gbench-many-10|many/250|||--gbench, one of 300 10% slower|caught 18 of 20; no other blamed; 60 s'
    'instructions|3|slower-2|edges||--metric instructions|2% more instructions|caught every time'
)

scripts=$(dirname "$(realpath "$0")")
root=$(realpath "$scripts/../..")
work=$root/build-trials
# shellcheck source=results/scripts/gate-trial-builds.sh
source "$scripts/gate-trial-builds.sh"

busy_loop=
stop_busy_loop() {
    [[ -z $busy_loop ]] || kill "$busy_loop"
    busy_loop=
}
trap stop_busy_loop EXIT

# Prints one run of a trial as: caught, false alarm, rows decided, rows, the blamed row's change.
summarise() {
    sed -zE 's/"([^"]|"")*"/text/g' "$work/run.csv" | awk -F, -v blamed="$1" -v status="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        {
            slower = $column["verdict"] == "slower"
            if ($column["variant"] == blamed) {
                caught += slower
                change = $column["change_percent"]
            } else {
                alarms += slower
            }
            decided += $column["verdict"] != "inconclusive"
        }
        END { print (caught && status == 1), (alarms > 0 || (blamed == "" && status != 0)), decided + 0, NR - 1, change == "" ? "-" : change }'
}

run_trial() {
    local name runs head blamed busy options sides run start status milliseconds
    IFS='|' read -r name runs head blamed busy options _ <<<"$1"
    read -ra options <<<"$options"
    runs=${runs_wanted:-$runs}
    if [[ $head == gbench-* ]]; then
        sides=(--gbench "$work/sides/${head%-*}-0" "$work/sides/$head")
    else
        sides=(--base "$work/sides/base" --head "$work/sides/$head" "${suite[@]}")
    fi
    if [[ -n $busy ]]; then
        while :; do :; done &
        busy_loop=$!
    fi
    : >"$work/$name.log"
    for ((run = 1; run <= runs; run++)); do
        start=$(date +%s%N) status=0
        rm -f "$work/run.csv"
        "$work/sides/base" gate "${sides[@]}" "${options[@]}" --csv "$work/run.csv" \
            >>"$work/$name.log" 2>&1 || status=$?
        milliseconds=$((($(date +%s%N) - start) / 1000000))
        if [[ ! $status =~ ^[014]$ || ! -f $work/run.csv ]]; then
            echo "$name: the gate exited with $status; see $work/$name.log" >&2
            exit 4
        fi
        echo "$(summarise  "$blamed" $status) $milliseconds ${suite[*]:-standard}"
        echo "$name $run/$runs: exit $status after $milliseconds ms" >&2
    done >"$work/$name.part"
    mv "$work/$name.part" "$work/$name.${suite[*]:-standard}.runs"
    stop_busy_loop
}

# median COLUMN FILE
median() {
    cut -d' ' -f"$1" "$2" | sort -g |
        awk '{ value[NR] = $1 } END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# report_trial TRIAL SUITE
report_trial() {
    local name head blamed description target runs
    IFS='|' read -r name _ head blamed _ _ description target <<<"$1"
    runs=$work/$name.$2.runs
    [[ -f $runs ]] || return 0
    awk -v trial="$description" -v target="$target" -v blamed="$blamed" -v head="$head" \
        -v change="$(median 5 "$runs")" -v typical="$(median 6 "$runs")" '
        { caught += $1; alarms += $2; decided += $3; rows += $4; suite = $7 }
        $6 > longest { longest = $6 }
        END {
            printf "| %s | %s | %s | %d | %s | %d | %d of %d | %s | %.1f s | %.1f s |\n", trial,
                head ~ /^gbench/ ? "-" : suite, target, NR, blamed == "" ? "-" : caught, alarms,
                decided, rows, blamed == "" ? "-" : sprintf("%+.1f%%", change), typical / 1000,
                longest / 1000
        }' "$runs" | sed -E 's/--(gbench|quick|threshold 2)/\x60&\x60/g'
}

report() {
    cat <<TEXT
# Trials of the gate

Written by \`results/scripts/gate-trials.sh\`; [gating.md](../docs/gating.md) has the method.

$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(nproc) cores;
$("$work/sides/base" --version | sed -n 2p); $(date -u +%F).

A slower build's \`edges\` kernel solves the first 2, 5, 10 or 25% of each grid's rows a second
time. For \`--gbench\`, one of three benchmarks digests a tenth of its input again, or one of 300
takes a tenth more steps. A run is caught if it exits with 1 and blames that row. It is a false
alarm if it blames any other, or exits with 4 though no row is slower. The change is that row's, as
the median over the runs.

| Trial | Suite | Target | Runs | Caught | False alarms | Rows decided | Change | Median run | Longest run |
|---|---|---|--:|--:|--:|--:|--:|--:|--:|
TEXT
    local trial
    for trial in "${trials[@]}"; do
        report_trial "$trial" --quick
        report_trial "$trial" standard
    done
}

run() {
    local trial chosen=()
    suite=(--quick)
    while (($# > 0)); do
        case $1 in
        --runs) [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || usage; runs_wanted=$2; shift ;;
        --standard) suite=() ;;
        *)
            trial=$(printf '%s\n' "${trials[@]}" | awk -F'|' -v name="$1" '$1 == name')
            [[ -n $trial ]] || usage
            chosen+=("$trial")
            ;;
        esac
        shift
    done
    ((${#chosen[@]} > 0)) || chosen=("${trials[@]}")
    [[ -d $work/sides ]] || { echo "first run: $0 prepare" >&2 && exit 2; }
    for trial in "${chosen[@]}"; do
        run_trial "$trial"
        report >"$root/results/gate-trials.md"
    done
    grep '^|' "$root/results/gate-trials.md"
}

case ${1:-} in
prepare) prepare_sides "$root" "$work" ;;
run) run "${@:2}" ;;
*) usage ;;
esac
