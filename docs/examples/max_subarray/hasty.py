"""Kadane's algorithm with its classic mistake, for `bench check` to find: it takes an empty run."""
input()
best = ending_here = 0
for word in input().split():
    ending_here = max(ending_here + int(word), 0)
    best = max(best, ending_here)
print(best)
