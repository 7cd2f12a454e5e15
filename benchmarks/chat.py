"""How soon chat is ready, how fast it answers, and how fast many logs are listed and searched.

python benchmarks/chat.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from fillers import afresh

from dialman.runtime.history import list_logs, search
from dialman.runtime.opening import open_session
from dialman.scenarios import scenario_names

COMMAND = [sys.executable, "-m", "dialman"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
STARTS, REPLIES, LOGS = 5, 500, 10_000
ENGLISH = {
    "appointment": "I would like to see the physiotherapist, please",
    "campsite": "I would like 2 food and 1 water",
}


def ready_seconds(name: str) -> float:
    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, "chat", name, "--jsonl"], **PIPES) as chat:
        chat.stdout.readline()
        return time.perf_counter() - started


def reply_seconds(name: str, line: str, worded: Callable[[str], str] = str) -> float:
    """The median from writing a line to reading its answer, logging included."""
    times = []
    with subprocess.Popen([*COMMAND, "chat", name, "--jsonl", "--seed", "0"], **PIPES) as chat:

        def ask(text: str) -> dict:
            os.write(chat.stdin.fileno(), f"{text}\n".encode())
            return json.loads(chat.stdout.readline())

        chat.stdout.readline()
        for number in range(1, REPLIES + 1):
            started = time.perf_counter()
            reply = ask(worded(line))
            times.append(time.perf_counter() - started)
            if "error" in reply:  # the reader may ask what an odd opening meant
                assert reply["error"].endswith("?"), reply
                continue
            if reply["done"] or "confirm" in reply or number % 5 == 0:
                ask("/new")
    return statistics.median(times)


def history_seconds(folder: Path) -> tuple[float, float, int]:
    with open_session("shop", player="shop-grocer", seed=0, log=folder / "0.jsonl") as session:
        while not session.done:
            session.step()
    content = (folder / "0.jsonl").read_bytes()
    for number in range(1, LOGS):
        (folder / f"{number}.jsonl").write_bytes(content)
    started = time.perf_counter()
    entries = list_logs(folder)
    assert all(entry.summary.turns for entry in entries[:50])
    listed = time.perf_counter()
    assert len(search(entries, "florist")) == LOGS
    return listed - started, time.perf_counter() - listed, len(content)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        print(f"{'scenario':12} {'ready, s':>9} {'typed, ms':>10} {'English, ms':>12}")
        for name in scenario_names():
            examples = open_session(name, seed=0, log=False).dialogue.examples()
            typed = next(example for example in examples if " " in example)
            english = ENGLISH.get(name, f"how about {typed.split()[1].replace('=', ' ')}?")
            ready = statistics.median(ready_seconds(name) for _ in range(STARTS))
            replies = [1000 * reply_seconds(name, typed), 1000 * reply_seconds(name, english, afresh)]
            print(f"{name:12} {ready:9.2f} {replies[0]:10.2f} {replies[1]:12.2f}")
        listing, searching, size = history_seconds(Path(folder))
        print(f"{LOGS:,} logs of {size // 1000} kB: listed {listing:.2f} s, searched {searching:.2f} s")


if __name__ == "__main__":
    main()
