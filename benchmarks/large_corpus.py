"""Time and memory to import and fit a large table: python benchmarks/large_corpus.py [ACTS...]

The table is synthetic: a row for each random act, with a participant, an age and a sentence. Each step runs
in a process of its own, so its time includes starting Python. Peak memory is read as Linux reports it.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dialman.cli.output import print_table

KINDS = ["provide_argument", "elaborate", "rebut_argument", "acknowledge", "offer", "accept", "reject"]
ROLES = ("florist", "grocer")
IMPORT = "from dialman.cli import main; main()"
FIT = f"""
import sys
from dialman.users.fitting import fit_users
from dialman.users.source import UserSource
alphabet = [f"{{side}} {{kind}}" for side in (0, 1) for kind in {[*KINDS, "release_turn"]}]
fit_users(UserSource(*sys.argv[1:]), {ROLES}, alphabet)
"""


def write_table(path, acts):
    draw, side = random.Random(0), 0
    with path.open("w") as file:
        file.write("dialogue,speaker,participant,age,act,text\n")
        for row in range(acts):
            side = side if draw.random() < 0.4 else 1 - side
            person = (row // 20 * 2 + side) % 5000
            file.write(f"d{row // 20},{ROLES[side]},p{person},{18 + person % 70},{draw.choice(KINDS)},")
            file.write(f'"Well, this is sentence number {row}."\n')


def measured(*arguments):
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("A step failed.")
    cpu = usage.ru_utime + usage.ru_stime
    return f"{time.perf_counter() - began:.1f}", f"{cpu:.1f}", f"{usage.ru_maxrss / 1024:.0f}"


def main():
    rows = []
    for acts in map(int, sys.argv[1:] or (1_000_000, 10_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            table, corpus = Path(folder, "table.csv"), Path(folder, "corpus.jsonl")
            write_table(table, acts)
            rows.append([f"{acts:,}", "import", *measured(IMPORT, "corpus", "import", table, "-o", corpus)])
            for model in ("trigram", "5-gram", "linear"):
                rows.append([f"{acts:,}", f"fit {model}", *measured(FIT, corpus, model)])
    print_table(["Acts", "Step", "Seconds", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
