"""Pretend to be a load tool that prints nothing, and writes its p99 to out.json and out.csv."""

import json
import sys
from pathlib import Path

p99 = int(sys.argv[1])
Path("out.json").write_text(json.dumps({"p99": p99}))
Path("out.csv").write_text(f"name,p99\nall,{p99}\n")
