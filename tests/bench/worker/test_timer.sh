#!/usr/bin/env bash
# The executable starts without Google Benchmark, yet a copy of it alone can take samples.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1/bin/bench" "$scratch"
cd "$scratch"

ldd bench >libraries
grep -q libjansson libraries
if grep libbenchmark libraries; then exit 1; fi
./bench --problem surface --n 8 --batch 2 --variant edges --threads 1 --repetitions 2 --csv - |
    grep ',edges,.*,ok,'

# Its samples come from its own placements of the kernels, each of which has them somewhere else.
LD_DEBUG=bindings LD_DEBUG_OUTPUT=bound ./bench --problem surface --n 8 --batch 2 --variant edges \
    --threads 1 --repetitions 3 --csv - >/dev/null
[[ $(grep -l placed_surface bound.* | wc -l) == 3 ]]
nm "$1"/bench/kr_kernels_?.so | grep ' kr_surface_edges$' >addresses
[[ $(sort -u addresses | wc -l) == 8 ]]
