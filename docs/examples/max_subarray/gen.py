"""Prints n and then n numbers. The task: find the largest sum of a non-empty run of them."""
import random
import sys

seed, n = map(int, sys.argv[1:])
random.seed(seed)
print(n)
print(*(random.randint(-100, 100) for _ in range(n)))
