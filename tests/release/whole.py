"""Checks, for .ci/steps/release, that nothing of a CSV file written by the release was lost.

whole.py OLD NEW           every cell of OLD stands in NEW, which may have more columns
whole.py --gated OLD GATE  the comparison GATE has a verdict on every row of the report OLD
"""
import csv
import sys

KEY = ("problem", "shape", "n", "m", "batch", "variant", "isa", "threads")


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    if not rows:
        sys.exit(f"{path} has no rows")
    return rows


def key(row):
    return tuple(row[column] for column in KEY)


def lost_cells(old, new):
    if len(old) != len(new):
        yield f"{len(old)} rows became {len(new)}"
    for before, after in zip(sorted(old, key=key), sorted(new, key=key)):
        for column, cell in before.items():
            if after.get(column) != cell:
                yield f"{key(before)}: {column} was {cell!r}, and is {after.get(column)!r}"


def ungated_rows(old, gate):
    verdicts = {key(row): row["verdict"] for row in gate}
    for row in old:
        if row["status"] == "ok" and verdicts.get(key(row)) not in ("same", "faster"):
            yield f"{key(row)}: the verdict is {verdicts.get(key(row))}"


if __name__ == "__main__":
    check = ungated_rows if sys.argv[1] == "--gated" else lost_cells
    sys.exit("\n".join(check(read(sys.argv[-2]), read(sys.argv[-1]))) or None)
