"""Every feature through every interface, at a usual size and at ten times that, as a Markdown table.

python benchmarks/speed.py [WORD...]     only the rows whose interface or feature has one of the words

Each figure is one run of a whole process, start-up included: its wall time, and the peak resident memory of the
largest process in it. Compiled code is cached beforehand. This needs Linux or macOS, for `os.wait4`.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fillers import afresh

CASES = Path(__file__).with_name("speed_cases.py").resolve()
MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10  # in the units of `ru_maxrss`


class Row(NamedTuple):
    interface: str
    feature: str
    command: str  # `dialman ...`, or a function of speed_cases.py; {n} is the size
    size: int = 0  # 0 where there is only one
    unit: str = ""
    needs: str = ""  # a function of speed_cases.py that makes the input, untimed
    typed: Callable[[int], str] | None = None  # standard input


def saying(*turns: str, worded: Callable[[str], str] = str) -> Callable[[int], str]:
    def dialogue() -> str:
        return "".join(f"{line}\n" for line in [*map(worded, turns), "/new"])

    return lambda lines: "".join(dialogue() for _ in range(lines // (len(turns) + 1)))


def parsing(lines: int) -> str:
    asked = ({"text": afresh("ok, but only 9 hours"), "after": "offer salary=90000"} for _ in range(lines))
    return "".join(f"{json.dumps(line)}\n" for line in asked)


HAGGLING = saying("greet", "ask_preference", "argue rent", "offer rent=60 design=market")
ENGLISH = saying("hello", "what matters most to you?", "I need 120k", "90k if I work 9 hours", worded=afresh)
BOOKING = saying("physio on Monday morning", "half past nine", "yes", worded=afresh)
CALL = lambda _: "a cut as soon as possible\nthe first one\nJo Li\nyes\n"  # noqa: E731

CLI, JSONL, PYTHON, TUI = "command line", "JSON Lines", "Python", "TUI"
PAPER = "temperature --role florist --preset paper"
ROWS = [
    Row(CLI, "help", "dialman --help"),
    Row(CLI, "new", "dialman new mine"),
    Row(CLI, "check", "dialman check {n}.toml", 10_000, "packages", "scenario"),
    Row(CLI, "train, paper's recipe", f"dialman train {PAPER} --dialogues {{n}}", 20_000, "dialogues"),
    Row(CLI, "train, solver", "dialman train temperature --role grocer --learner exact"),
    Row(CLI, "train shop", "dialman train shop --role florist --dialogues {n}", 10_000, "dialogues"),
    Row(
        CLI,
        "train appointment",
        "dialman train appointment --role receptionist --learner sarsa --dialogues {n}",
        30_000,
        "dialogues",
    ),
    Row(CLI, "evaluate, with ceilings", "dialman evaluate temperature-florist --dialogues {n}", 2000, "each"),
    Row(CLI, "evaluate shop", "dialman evaluate shop-florist --dialogues {n}", 2000, "each"),
    Row(CLI, "inspect", "dialman inspect temperature-florist"),
    Row(CLI, "sweep", f"dialman sweep {PAPER} --seeds 1-{{n}} -o sweep-{{n}}.csv", 5, "runs"),
    Row(CLI, "reproduce negotiation", "dialman reproduce negotiation"),
    Row(CLI, "reproduce appointments", "dialman reproduce appointments"),
    Row(CLI, "corpus import", "dialman corpus import {n}.csv -o imported.jsonl", 5000, "acts", "corpus"),
    Row(CLI, "corpus stats", "dialman corpus stats corpus-{n}.jsonl", 5000, "acts", "corpus"),
    Row(CLI, "corpus score", "dialman corpus score corpus-{n}.jsonl", 5000, "acts", "corpus"),
    Row(CLI, "new --from", "dialman new again-{n} --from calls-{n}.jsonl", 2000, "dialogues", "calls"),
    Row(CLI, "train from a corpus", "dialman train calls-{n}.toml --role agent", 2000, "dialogues", "calls"),
    Row(CLI, "evaluate from a corpus", "dialman evaluate calls-{n}.msgpack", 2000, "dialogues", "seller"),
    Row(
        CLI, "bookings to iCalendar", "dialman bookings salon-{n}.toml -o {n}.ics", 2000, "bookings", "salon"
    ),
    Row(CLI, "chat --plain", "dialman chat shop --plain --seed 0", 100, "lines", typed=HAGGLING),
    Row(CLI, "replay --plain", "dialman replay log-{n}.jsonl --plain", 10, "dialogues", "log"),
    Row(CLI, "review to HTML", "dialman review log-{n}.jsonl -o review.html", 1, "dialogues", "log"),
    Row(CLI, "summary, with its page", "dialman summary {n}/dialman/logs -o {n}.html", 30, "logs", "logs"),
    Row(JSONL, "chat, typed acts", "dialman chat shop --jsonl --seed 0", 100, "lines", typed=HAGGLING),
    Row(JSONL, "chat, English", "dialman chat job-offer --jsonl --seed 0", 100, "lines", typed=ENGLISH),
    Row(JSONL, "chat, booking", "dialman chat appointment --jsonl --seed 0", 100, "lines", typed=BOOKING),
    Row(
        JSONL, "chat, a salon's call", "dialman chat salon-{n}.toml --jsonl", 2000, "bookings", "salon", CALL
    ),
    Row(JSONL, "parse", "dialman parse job-offer", 100, "lines", typed=parsing),
    Row(JSONL, "replay --json", "dialman replay log-{n}.jsonl --json", 10, "dialogues", "log"),
    Row(PYTHON, "converse and undo", "converse {n}", 100, "lines"),
    Row(PYTHON, "watch", "watch {n}", 10, "dialogues"),
    Row(PYTHON, "train and evaluate", "train {n}", 20_000, "dialogues"),
    Row(PYTHON, "evaluate a function", "evaluate_function {n}", 200, "each"),
    Row(PYTHON, "hint and review", "coach {n}", 1, "dialogues"),
    Row(PYTHON, "Gymnasium", "gym {n}", 2000, "steps"),
    Row(TUI, "home and past dialogues", "tui_home {n}", 100, "logs", "logs"),
    Row(TUI, "chat", "tui_chat {n}", 3, "turns"),
    Row(TUI, "replay, to the end", "tui_replay {n}", 10, "dialogues", "log"),
    Row(TUI, "hint and review", "tui_coach 1"),
    Row(TUI, "train temperature", "tui_train 1"),
]


def run(command: str, typed: str = "") -> tuple[float, float]:
    """Seconds and megabytes. Nothing of dialman is imported here, since a child starts at its parent's size."""
    words = command.split()
    arguments = [sys.executable, "-m", *words] if words[0] == "dialman" else [sys.executable, CASES, *words]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(typed.encode())
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(arguments, stdin=given, stdout=subprocess.DEVNULL, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()}")
    return seconds, usage.ru_maxrss / MEGABYTE


def compiled_files() -> set[Path]:
    from platformdirs import user_cache_path

    return set(user_cache_path("dialman", appauthor=False).rglob("*.nbc"))


def measure(row: Row, size: int, made: set[str]) -> str:
    if row.needs and (step := f"{row.needs} {size}") not in made:
        run(step)
        made.add(step)
    command, typed, before = (
        row.command.format(n=size),
        row.typed(size) if row.typed else "",
        compiled_files(),
    )
    seconds, megabytes = run(command, typed)
    if compiled_files() != before:  # that run compiled, so it is only the warm-up
        Path(f"sweep-{size}.csv").unlink(missing_ok=True)
        seconds, megabytes = run(command, typed)
    return f"{seconds:.2f} | {megabytes:.0f}"


def main(words: list[str]) -> int:
    started, made, failures = time.perf_counter(), set[str](), 0
    print("| Interface | Feature | Usual size | s | MB | Ten times, s | MB |\n|---|---|---|--:|--:|--:|--:|")
    for row in ROWS:
        if words and not any(
            word.casefold() in f"{row.interface} {row.feature}".casefold() for word in words
        ):
            continue
        try:
            figures = [
                measure(row, row.size, made),
                measure(row, 10 * row.size, made) if row.size else "– | –",
            ]
        except RuntimeError as error:
            print(error, file=sys.stderr)
            figures, failures = ["failed | –", "– | –"], failures + 1
        unit = (
            row.unit.removesuffix("s") if row.size == 1 else row.unit.replace("each", "dialogues a profile")
        )
        size = f"{row.size:,} {unit}" if row.size else "–"
        print(f"| {' | '.join([row.interface, row.feature, size, *figures])} |", flush=True)
    machine = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    print(f"\n{machine}. The whole run took {time.perf_counter() - started:.0f} s.")
    return min(failures, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_DATA_HOME"] = folder
        sys.exit(main(sys.argv[1:]))
