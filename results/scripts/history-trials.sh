#!/usr/bin/env bash
# Puts history and bisect on trial in a repository of twelve commits, eleven of +1.5% and one of
# +15%, and writes results/history-trials.md. It needs an otherwise idle machine.
#
#   history-trials.sh BUILD [RUNS]   BUILD/bin/bench runs each command RUNS times (10)
set -euo pipefail

runs=${2:-10}
if [[ ! -x ${1:-}/bin/bench || ! $runs =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 BUILD [RUNS], where BUILD/bin/bench exists" >&2
    exit 2
fi
bench=$(realpath "$1/bin/bench")
scripts=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q -b main "$scratch/repository"
cd "$scratch/repository"
git config user.name Trial
git config user.email trial@example.invalid

cat >work.c <<'TEXT'
#include "steps.h"
#define CHAIN(name, steps)                                                  \
    __attribute__((noinline)) unsigned long name(unsigned long value) {     \
        for (unsigned long step = steps; step > 0; step--)                  \
            value = value * value + step;                                   \
        return value;                                                       \
    }
CHAIN(parse, PARSE_STEPS)
CHAIN(checksum, CHECKSUM_STEPS)
volatile unsigned long value = 1;
int main(void) { value = checksum(parse(value)); }
TEXT

# The creep goes into one function and the step into the other.
parse=16000000 checksum=4000000
first=$((parse + checksum))
for ((commit = 0; commit <= 12; commit++)); do
    if ((commit == 8)); then
        checksum=$((checksum + (parse + checksum) * 15 / 100))
    elif ((commit > 0)); then
        parse=$((parse + (parse + checksum) * 15 / 1000))
    fi
    printf '#define PARSE_STEPS %d\n#define CHECKSUM_STEPS %d\n' $parse $checksum >steps.h
    git add .
    git commit -qm "Change $commit"
done
planted=$(awk "BEGIN { printf \"%.1f\", 100 * ($parse + $checksum) / $first - 100 }")
guilty=$(git rev-parse main~4)

# Runs bench on the range, which must come out slower, and adds to `seconds`.
slower() {
    local start=$SECONDS status=0
    "$bench" "$@" main~12..main --build 'cc -O2 -static work.c -o work' --cmd ./work \
        >../out 2>../log || status=$?
    seconds=$((seconds + SECONDS - start))
    if ((status != 1)); then
        cat ../out ../log >&2
        exit 4
    fi
}

named=0 seconds=0
for ((run = 1; run <= runs; run++)); do
    slower bisect
    [[ $(tail -n 1 ../out) != *$guilty* ]] || named=$((named + 1))
    echo "bisect, run $run of $runs: $(tail -n 1 ../out)" >&2
done
bisect_seconds=$((seconds / runs))

# The total comes from the newest commit alone, so only the first run spends time on the others.
totals=() seconds=0
for ((run = 1; run <= runs; run++)); do
    slower history --max-commits $((run == 1 ? 12 : 1))
    ((run > 1)) || drawn=$(cat ../out) history_seconds=$seconds
    totals+=("$(sed -n 's/^In all: +\([0-9.]*\)%.*/\1/p' ../out)")
    echo "history, run $run of $runs: +${totals[-1]}%" >&2
done
summary=$(printf '%s\n' "${totals[@]}" | sort -n | awk -v planted="$planted" '
    { total[NR] = $1; near += ($1 - planted) ^ 2 <= 9 }
    END { printf "%d of %d, from +%s%% to +%s%%", near, NR, total[1], total[NR] }')

seconds=0
slower bisect --explain
function_named=$(tr '\n' ' ' <../out | sed -n 's/.*most in \([a-z]*\).*/\1/p')

cat >"$scripts/../history-trials.md" <<TEXT
# Trials of history and bisect

Written by \`results/scripts/history-trials.sh\`; [history.md](../docs/history.md) has the method.

$(LC_ALL=C lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(nproc) cores;
$("$bench" --version | sed -n 2p); $(date -u +%F).

The command is a chain of twenty million multiplications. Eleven commits lengthen it by 1.5% each, and
one by 15%, in the function \`checksum\`. That is +$planted% in all, or a little less with the
start of the process. The first run of \`history\` measures every commit, and is the one that is timed
and shown. The others measure only the newest, from which the total comes. Other options have their defaults.

| Trial | Target | Result | One run |
|---|---|---|--:|
| \`bisect\` names the commit | 9 of 10 | $named of $runs | $bisect_seconds s |
| \`history\` gives the total | within 3 points | $summary | $history_seconds s |
| \`bisect --explain\` names the function | \`checksum\` | \`${function_named:-none}\` | $seconds s |

\`\`\`
$drawn
\`\`\`
TEXT
grep '^|' "$scripts/../history-trials.md"
