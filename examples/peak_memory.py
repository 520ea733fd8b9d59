r"""Index the given number of words, and print the most memory that this process held.

eggsect run --range 1000..1000000 --step 1% --measure 'peak: (.*) MB' --at-most 60 \
    -- python3 examples/peak_memory.py {}
"""

import re
import sys
from pathlib import Path

index = [(f"word {number}", [number]) for number in range(int(sys.argv[1]))]
kilobytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
print(f"peak: {kilobytes / 1024:.2f} MB")
