"""Pretend to load a server with this many requests a second, and print its p99 latency.

The latency climbs as the server nears 1,200 requests a second, with about 10% of noise. The
noise is seeded by the count of runs in the file load_test.runs, so a search can be repeated.
"""

import random
import sys

with open("load_test.runs", "a") as runs:
    noise = random.Random(runs.tell()).lognormvariate(0, 0.1)
    runs.write(".")
busy = min(int(sys.argv[1]) / 1200, 0.99)
print(f"p99 {60 / (1 - busy) * noise:.0f} ms")
