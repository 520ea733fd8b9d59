"""Allocate a matrix of doubles, WIDTH by ROWS, under a cap of 256 megabytes.

eggsect sweep --for width=1000,2000,4000 --range 1..40000 -- python3 examples/matrix.py {width} {}
"""

import resource
import sys

CAP = 256 * 2**20

width, rows = map(int, sys.argv[1:])
resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
matrix = bytes(8 * width * rows)
