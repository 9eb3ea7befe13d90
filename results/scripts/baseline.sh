#!/usr/bin/env bash
# Holds the kernels' instruction counts to a baseline that is committed in results/.
#
#   baseline.sh check BUILD   fails if a kernel of the build folder BUILD takes over 1% more
#   baseline.sh renew BUILD   writes the baseline for this toolchain
set -euo pipefail

if [[ $# != 2 || ! $1 =~ ^(check|renew)$ || ! -x $2/bin/bench ]]; then
    echo "usage: $0 check|renew BUILD, where BUILD/bin/bench exists" >&2
    exit 2
fi
PATH=$(realpath "$2/bin"):$PATH
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { printf 'baseline: %s\n' "$*" >&2; }

# The counts include libc's memset and memcpy, which it picks by the CPU that it sees. That is one
# of Valgrind's few models, chosen by the real CPU's features, so all of these name a baseline.
unset GLIBC_TUNABLES
toolchain() {
    local build libc machine
    build=$(bench --version | sed -n '2{s/^commit [^ ]* //;p}')
    libc=$(getconf GNU_LIBC_VERSION 2>/dev/null || echo libc)
    machine=$(uname -m)
    if grep -qsw avx2 /proc/cpuinfo; then machine+=-avx2; fi
    printf %s "$build $libc $(valgrind --version) $machine" |
        tr '[:upper:]' '[:lower:]' | tr -cs '[:alnum:]._' -
}

# Counts do not depend on load, so the problems run side by side.
count_into() {
    local workload problem size batch job status=0 jobs=()
    for workload in 'donut 200 2' 'surface 200 2' 'stones 40 256'; do
        read -r problem size batch <<<"$workload"
        bench run --metric instructions --problem "$problem" --n "$size" --batch "$batch" \
            --isa portable,auto --csv - >"$scratch/part-$problem.csv" 2>"$scratch/$problem.log" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || status=$?; done
    if ((status != 0)); then
        cat "$scratch"/*.log >&2
        exit $status
    fi
    bench report "$scratch"/part-*.csv --csv "$1" >/dev/null
}

gate_against_parent() {
    if git rev-parse --verify --quiet 'HEAD^' >/dev/null 2>&1; then
        say "$1; timing against the parent commit instead"
        bench gate --base 'git:HEAD^' --quick
    elif [[ $(git rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
        say "$1, and this shallow clone lacks the parent commit: NOTHING WAS CHECKED"
        say "git fetch --deepen=1 brings it"
    else
        say "$1, and there is no parent commit: NOTHING WAS CHECKED"
    fi
}

if ! command -v valgrind >/dev/null; then
    [[ $1 == check ]] || { say "counting instructions needs Valgrind" && exit 4; }
    gate_against_parent "Valgrind is not installed"
    exit
fi

baseline=results/instructions-$(toolchain).csv
if [[ $1 == renew ]]; then
    count_into "$baseline"
    say "wrote $baseline"
elif [[ -f $baseline ]]; then
    count_into "$scratch/now.csv"
    bench compare --metric instructions --strict "$baseline" "$scratch/now.csv" || {
        status=$?
        say "if the change is meant, run ./dev baseline and commit $baseline"
        exit $status
    }
else
    gate_against_parent "there is no $baseline for this toolchain (./dev baseline writes it)"
fi
