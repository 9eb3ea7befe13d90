"""Counts the regions of land on a torus.

bench check --problem donut --cmd 'python3 donut.py'
"""

import sys


def count_regions(land: list[bool], cols: int) -> int:
    cells = len(land)
    regions = 0
    for start in range(cells):
        if not land[start]:
            continue
        regions += 1
        land[start] = False
        stack = [start]
        while stack:
            cell = stack.pop()
            col = cell % cols
            for near in (
                (cell + cols) % cells,
                (cell - cols) % cells,
                cell - col + (col + 1) % cols,
                cell - col + (col - 1) % cols,
            ):
                if land[near]:
                    land[near] = False
                    stack.append(near)
    return regions


if __name__ == "__main__":
    _, width, *values = sys.stdin.read().split()
    print(count_regions([value == "0" for value in values], int(width)))
