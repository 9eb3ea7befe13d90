"""Tries every run: too slow for the judge, and plainly right."""
from itertools import accumulate

n = int(input())
numbers = [int(word) for word in input().split()]
print(max(max(accumulate(numbers[start:])) for start in range(n)))
