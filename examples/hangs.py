"""Put the given number of jobs on a queue that holds 12, and hang if they don't fit.

eggsect run --range 1..50 --eggs 2 --timeout 2s -- python3 examples/hangs.py {}
"""

import queue
import sys

jobs = queue.Queue(maxsize=12)
for job in range(int(sys.argv[1])):
    jobs.put(job)
