"""How quickly the app answers, timed from outside through a pseudo-terminal of 160 by 50.

python benchmarks/tui.py [ready] [reply] [logs] [training]

Each time runs from a key's sending to the arrival of the text that it should paint.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pexpect

from dialman.files import logs_folder
from dialman.runtime.opening import open_session
from dialman.scenarios import load_scenario, scenario_from

STARTS, TURNS, LOGS = 5, 5000, 10_000
REPLIES = 6  # the negotiator soon leaves someone who only greets it
F3, F4 = "\x1bOR", "\x1bOS"


@contextmanager
def terminal(*arguments: str) -> Iterator[pexpect.spawn]:
    screen = pexpect.spawn(
        sys.executable, ["-m", "dialman", *arguments], dimensions=(50, 160), timeout=600, maxread=1 << 16
    )
    screen.delaybeforesend = screen.delayafterread = None
    try:
        yield screen
    finally:
        screen.sendintr()
        screen.expect(pexpect.EOF)
        screen.close()


def settle(screen: pexpect.spawn, quiet: float = 0.3) -> None:
    with suppress(pexpect.TIMEOUT):
        while True:
            screen.read_nonblocking(1 << 16, quiet)
    screen.buffer = b""


def painted(screen: pexpect.spawn, keys: str, text: str) -> float:
    started = time.perf_counter()
    screen.send(keys)
    screen.expect_exact(text)
    return time.perf_counter() - started


def report(what: str, seconds: list[float], target: str) -> None:
    middle, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(
        f"{what:<50} median {middle:5.0f} ms  worst {worst:5.0f} ms  n={len(seconds):<4} {target}", flush=True
    )


def ready(folder: Path) -> None:
    for name in ("temperature", "shop", "appointment"):
        times = []
        for _ in range(STARTS):
            started = time.perf_counter()
            with terminal("chat", name) as screen:
                screen.expect_exact("peak as")
                times.append(time.perf_counter() - started)
        report(f"launch to prompt, {name}", times, "target 600 ms")


def replies(screen: pexpect.spawn) -> list[float]:
    screen.expect(r"round (\d+) of")
    start, times = int(screen.match[1]), []
    for number in range(1, REPLIES + 1):
        screen.send("greet")
        settle(screen)
        times.append(painted(screen, "\r", f"round {start + number} of"))
    return times


def reply(folder: Path) -> None:
    with terminal("chat", "shop", "--seed", "1") as screen:
        report("Enter to reply, shop against its policy", replies(screen), "target 50 ms")
    scenario = scenario_from({**load_scenario("shop").data, "rounds": 2 * TURNS}, "a long shop")
    with open_session(scenario, partner="shop-florist", seed=1, log=folder / "long.jsonl") as session:
        while len(session.turns) < TURNS:
            session.say("greet")
    with terminal("chat", "--resume", str(folder / "long.jsonl")) as screen:
        report(f"Enter to reply, {TURNS:,} turns in", replies(screen), "target 50 ms")


def logs(folder: Path) -> None:
    with open_session("shop", seed=1, log=folder / "one.jsonl") as session:
        for _ in range(6):
            session.say("greet")
    logs_folder().mkdir(parents=True, exist_ok=True)
    for number in range(LOGS):
        (logs_folder() / f"{number}.jsonl").write_bytes((folder / "one.jsonl").read_bytes())
    total, opening, searching = len(list(logs_folder().iterdir())), [], []
    for _ in range(STARTS):
        with terminal() as screen:
            screen.expect_exact("Start")
            settle(screen)
            opening.append(painted(screen, F3, f"{total:,} logs"))
            settle(screen)
            searching.append(painted(screen, "zebra", f"0 of {total:,} logs"))
    report(f"open a list of {LOGS:,} logs", opening, "target 1,000 ms")
    report("first search of all their text", searching, "")


def training(folder: Path) -> None:
    """With an empty cache, so that compiling is included. A letter is typed into the search box meanwhile."""
    with terminal() as screen:
        screen.expect_exact("Start")
        painted(screen, F4, "Learning curve")
        settle(screen)
        painted(screen, "\r", "Stop")
        painted(screen, F3, "earch by")
        times: list[float] = []
        while not list(logs_folder().with_name("policies").glob("*.msgpack")):
            time.sleep(0.1)
            times.append(painted(screen, "%", "%"))
            painted(screen, "\x7f", "earch by")
    report("key to echo while shop compiles and trains", times, "never frozen")


def main() -> None:
    parts = {part.__name__: part for part in (ready, reply, logs, training)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(XDG_DATA_HOME=folder, XDG_CACHE_HOME=folder, TERM="xterm-256color")
            # An installed package has its bytecode, whatever this shell's settings.
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
