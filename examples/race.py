"""Two threads each add to one total, the given number of times, and may lose some of the sum.

eggsect run --range 1..40 --confidence 95 -- python3 examples/race.py {}

Up to 24 additions, the threads take a lock. A longer job takes a "fast path" that forgets it, and
fails only if the two happen to overlap.
"""

import contextlib
import random
import sys
import threading
import time

additions = int(sys.argv[1])
guard = threading.Lock() if additions <= 24 else contextlib.nullcontext()
total = 0


def work():
    global total
    time.sleep(random.uniform(0, 0.01))  # As if it waited for its input.
    for _ in range(additions):
        with guard:
            seen = total
            time.sleep(0.0001)
            total = seen + 1


threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
if total != 2 * additions:
    sys.exit(f"the total is {total}, not {2 * additions}")
