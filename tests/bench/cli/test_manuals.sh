#!/usr/bin/env bash
# The manual, the man page and completion keep in step with the table of options.
set -euo pipefail
manuals=$1/manuals

fail() {
    echo "$*" >&2
    exit 1
}

diff <(sed -n '/^## Options$/,$p' "$2/docs/command-line.md") <("$manuals/write-manual" markdown) ||
    fail "docs/command-line.md is out of date: run ./dev manual"

grep -qxF '.B \-\-threshold PERCENT' "$manuals/bench.1" || fail "the man page lacks an option"
if command -v groff >/dev/null; then
    [[ -z $(groff -man -ww -z -Tutf8 "$manuals/bench.1" 2>&1) ]] || fail "groff faults the man page"
fi

# shellcheck source=/dev/null
source "$manuals/bench.bash"

# completes EXPECTED WORD...
completes() {
    COMP_WORDS=(bench "${@:2}")
    COMP_CWORD=$(($# - 1))
    _bench
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "bench ${*:2} completes to '${COMPREPLY[*]}', not '$1'"
}
completes 'gen gate' g
completes '--problem --program --precision --prepare' --pr
completes '--problem' --prob
completes '--threads --threshold --threshold-for' gate --thr
completes '--threshold' compare old.csv --thr
completes 'surface stones' --problem s
completes 'donut' solve --problem = d
completes 'shrink shrink-batch shrink-omp' --problem donut --variant s
completes 'flat,spikes flat,sparse' --problem = surface --shape flat,sp
completes 'judge full' check --limits ''
completes '' --csv ''
completes '' report ''
