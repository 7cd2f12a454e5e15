"""Whole processes with an empty cache, and then a full one: python benchmarks/first_run.py"""

import os
import statistics
import tempfile

from speed import run

COMMANDS = [
    "dialman --help",
    "dialman train temperature --role florist --preset paper",
    "dialman train temperature --role florist",
    "dialman train shop --role florist",
    "dialman train appointment --role receptionist",
]

print("| Command | First run | Later (median of 3) | Memory, first and later |\n|---|---|---|---|")
for command in COMMANDS:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        output = f" -o {folder}/policy.msgpack" if " train " in command else ""
        (first, first_memory), *later = (run(command + output) for _ in range(4))
    seconds, memory = (statistics.median(column) for column in zip(*later, strict=True))
    print(
        f"| `{command}` | {first:.2f} s | {seconds:.2f} s | {first_memory:.0f} MB, {memory:.0f} MB |",
        flush=True,
    )
