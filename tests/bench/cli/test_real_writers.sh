#!/usr/bin/env bash
# Grids as NumPy, pandas, Netpbm and R really write them. It tries those that are installed.
set -euo pipefail
bench=$1/bin/bench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$bench" gen --problem surface --n 5 --m 11 -o surface.txt
"$bench" gen --problem donut --n 5 --m 11 -o donut.txt
mkdir surface donut
tried=()

# Debian's modules belong to its own Python, which need not be the first in PATH.
for python in python3 /usr/bin/python3 ''; do
    [[ -z $python ]] || "$python" -c 'import numpy, pandas' 2>/dev/null && break
done
if [[ -n $python ]]; then
    tried+=(NumPy pandas)
    "$python" - <<'PYTHON'
import numpy, pandas
heights, mask = (numpy.loadtxt(f"{name}.txt", int, skiprows=1) for name in ("surface", "donut"))
for code in "u1 <i2 >u4 <i8 >f2 <f4 >f8".split():
    for order in "CF":
        numpy.save(f"surface/{code[-2:]}{order}.npy", heights.astype(code, order=order))
numpy.save("donut/bool.npy", mask > 0)
numpy.save("donut/255.npy", mask * 255.0)
for name, grid in ("surface", heights), ("donut", mask):
    plain = pandas.DataFrame(grid)
    for kind, frame in ("plain", plain), ("named", plain.add_prefix("c").rename("r{}".format)):
        frame.to_csv(f"{name}/{kind}.csv")
        frame.to_csv(f"{name}/{kind}.tsv", sep="\t")
        frame.to_string(f"{name}/{kind}.txt")
PYTHON
fi

if command -v pamtopnm >/dev/null; then
    tried+=(Netpbm)
    { echo P2 11 5 255 && tail -n +2 surface.txt; } | pamtopnm >surface/raw.pgm
    pamtopnm -plain surface/raw.pgm >surface/plain.pgm
    { echo P2 11 5 1000 && tail -n +2 surface.txt; } | pamtopnm >surface/two-bytes.pgm
    { echo P1 11 5 && tail -n +2 donut.txt; } | pamtopnm >donut/raw.pbm
    pamtopnm -plain donut/raw.pbm >donut/plain.pbm
    { echo P2 11 5 1 && tail -n +2 donut.txt; } | pamdepth 255 >donut/255.pgm
fi

if command -v Rscript >/dev/null; then
    tried+=(R)
    Rscript -e 'd <- read.table("surface.txt", skip = 1)' \
        -e 'write.table(d, "surface/r.txt"); write.table(d, "surface/bare.txt", quote = FALSE)' \
        -e 'write.csv(d, "surface/r.csv"); write.csv2(d, "surface/r2.csv")'
fi

((${#tried[@]} > 0)) || exit 77
for file in surface/* donut/*; do
    [[ -e $file ]] || continue
    problem=${file%/*}
    echo "$file"
    # Bare names above bare numbers leave a doubt, so bench must ask.
    options=()
    if [[ $file == */named.txt || $file == */bare.txt ]]; then
        ("$bench" solve --problem "$problem" "$file" 2>&1 || true) | grep -e --row-labels
        options=(--row-labels)
    fi
    "$bench" gen --problem "$problem" --input "$file" "${options[@]}" | diff - "$problem.txt"
    # shellcheck disable=SC2002 # a pipe, which cannot seek
    cat "$file" | "$bench" solve --problem "$problem" "${options[@]}" |
        diff - <("$bench" solve --problem "$problem" "$problem.txt")
done
echo "tried: ${tried[*]}"
