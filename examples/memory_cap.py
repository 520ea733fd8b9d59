"""Allocate the given number of megabytes under a cap of 256.

eggsect run --range 1..1024 --eggs 3 -- python3 examples/memory_cap.py {}
"""

import resource
import sys

MEGABYTE = 2**20

resource.setrlimit(resource.RLIMIT_AS, (256 * MEGABYTE, 256 * MEGABYTE))
block = bytes(int(sys.argv[1]) * MEGABYTE)
