"""Kill the commands at random moments, and run them where the system says no. This script needs Linux.

python benchmarks/abuse.py
python benchmarks/abuse.py kills --kills 30
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

from dialman.corpus.format import LARGEST_FILE, LONGEST_LINE, read_corpus
from dialman.corpus.published import LARGEST_JSON
from dialman.files import MEGABYTE, shipped_folder
from dialman.policy.file import LARGEST_POLICY
from dialman.runtime.replay import open_log
from dialman.scenarios import LARGEST_SCENARIO

CHAT = "chat temperature --jsonl --seed 1 --first grocer"
TRAIN = "train temperature --role florist --preset paper"
IMPORT = "corpus import table.csv"
TALK = b"argue high\noffer high\nacknowledge\n/new\n"
OWN_FILES = {
    TRAIN: (shipped_folder("policies") / "temperature-grocer.msgpack").read_bytes(),
    IMPORT: (shipped_folder("corpora") / "temperature.jsonl").read_bytes(),
}
"""For each command that writes a file, what its output replaces."""
TABLE = "dialogue,role,act,text\n" + "".join(
    f"{n // 8},{'ab'[n % 2]},offer low,Low?\n" for n in range(20_000)
)


def start(
    command: str,
    folder: Path,
    *,
    limits: dict[int, int] | None = None,
    home: Path | None = None,
    **streams: object,
) -> subprocess.Popen:
    def restrict() -> None:
        for kind, most in (limits or {}).items():
            resource.setrlimit(kind, (most, most))

    environment = {**os.environ, "XDG_DATA_HOME": str(home or folder), "PYTHONDONTWRITEBYTECODE": "1"}
    words = [sys.executable, "-m", "dialman", *command.split()]
    if home:
        environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
        if os.geteuid() == 0:  # so that permissions bind this child as they would any user
            words = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *words]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    return subprocess.Popen(words, cwd=folder, env=environment, preexec_fn=restrict, **streams)


def finish(process: subprocess.Popen, status: int, cause: str = "", typed: bytes = b"") -> bytes:
    output, errors = process.communicate(typed or None, timeout=300)
    report = f"{process.args[3:]} ended with {process.returncode}: {errors.decode()[-600:]}"
    assert process.returncode == status and cause.encode() in errors, report
    assert b"Traceback" not in errors and b"Exception ignored" not in errors, report
    return output


def assert_answers_are_logged(output: bytes, log: Path) -> int:
    replies = [json.loads(line) for line in output.splitlines(keepends=True) if line.endswith(b"\n")]
    answered = [reply["acts"] for reply in replies if reply.get("acts")]
    if answered:
        opened = open_log(log)
        logged = [turn.acts for each in opened.dialogues for turn in each.turns if turn.role == "florist"]
        assert logged[: len(answered)] == answered, f"{log} lacks an answered turn"
        opened.steps(-1)
    return len(answered)


def kills(folder: Path, times: int, seed: int) -> str:
    rng, answered, finished = Random(seed), 0, 0
    (folder / "talk.txt").write_bytes(TALK * 2000)
    (folder / "table.csv").write_text(TABLE)
    writers = {}
    for name, command in {"out.msgpack": TRAIN, "out.jsonl": IMPORT}.items():
        for _ in range(2):  # the first run may compile
            started = time.perf_counter()
            finish(start(f"{command} -o {name}", folder), 0)
        writers[name] = (command, time.perf_counter() - started, (folder / name).read_bytes())
    for number in range(times):
        if number % 3 == 0:
            with (folder / "talk.txt").open() as talk, (folder / "replies").open("wb") as replies:
                process = start(f"{CHAT} --log {number}.jsonl", folder, stdin=talk, stdout=replies)
            while process.poll() is None and not (folder / f"{number}.jsonl").exists():
                time.sleep(0.002)
            kill_after(process, rng.uniform(0, 0.15))
            answered += assert_answers_are_logged(
                (folder / "replies").read_bytes(), folder / f"{number}.jsonl"
            )
            continue
        name = list(writers)[number % 3 - 1]
        command, seconds, whole = writers[name]
        (folder / name).write_bytes(OWN_FILES[command])
        process = start(f"{command} -o {name}", folder)
        if number % 2:  # writing takes so little of the run that chance alone would seldom hit it
            drafts = set(folder.glob(".*.part"))
            while process.poll() is None and set(folder.glob(".*.part")) <= drafts:
                pass
        kill_after(process, rng.uniform(0, 0.001 if number % 2 else seconds))
        assert (folder / name).read_bytes() in (OWN_FILES[command], whole), f"{name} is damaged"
        finished += (folder / name).read_bytes() == whole
    assert (folder / "table.csv").read_text() == TABLE
    midway = len(list(folder.glob(".*.part")))
    return f"{times} kills, {midway} in a write and {finished} after it; all {answered:,} answers logged"


def kill_after(process: subprocess.Popen, seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    process.kill()
    assert b"Traceback" not in process.communicate()[1]


def full_disk(folder: Path) -> str:
    finish(start(f"{CHAT} --log /dev/full", folder), 2, "No space left")
    limited = start(f"{CHAT} --log log.jsonl", folder, limits={resource.RLIMIT_FSIZE: 60_000})
    assert assert_answers_are_logged(
        finish(limited, 2, "Cannot write the log", TALK * 200), folder / "log.jsonl"
    )
    assert not read_corpus(folder / "log.jsonl").notes
    (folder / "table.csv").write_text(TABLE)
    for command, own in OWN_FILES.items():
        (folder / "kept").write_bytes(own)
        finish(start(f"{command} -o kept", folder, limits={resource.RLIMIT_FSIZE: 2000}), 2, "Cannot write")
        assert (folder / "kept").read_bytes() == own
    with Path("/dev/full").open("wb") as full:
        for command in (CHAT, "replay log.jsonl"):
            finish(start(command, folder, stdout=full), 2, "No space left")
    return "a message and status 2; the log is whole, and existing files are as they were"


def read_only_home(folder: Path) -> str:
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        return "not tried: root needs setpriv to be refused anything"
    home = folder / "home"
    home.mkdir(mode=0o555)
    finish(start(CHAT, folder, home=home), 2, "--no-log")
    for command in (f"{CHAT} --no-log", f"{CHAT} --log log.jsonl", "replay log.jsonl", TRAIN):
        finish(start(command, folder, home=home), 0, typed=TALK)
    assert not list(home.iterdir())
    return "chat asks for --log or --no-log, and then works; replay and training work"


def closed_pipe(folder: Path) -> str:
    finish(start(f"{CHAT} --log log.jsonl", folder), 0, typed=TALK)
    commands = [
        CHAT,
        "chat --plain",
        "replay log.jsonl",
        "replay log.jsonl --json",
        "inspect temperature-florist",
    ]
    for command in commands:
        reading, writing = os.pipe()
        os.close(reading)
        process = start(command, folder, stdout=writing)
        os.close(writing)
        finish(process, 1, typed=TALK)
    return f"{len(commands)} commands end quietly"


def at_once(folder: Path) -> str:
    chats = [start(CHAT, folder) for _ in range(6)]
    for chat in chats:
        chat.stdin.write(TALK)
        chat.stdin.flush()
    outputs = [finish(chat, 0) for chat in chats]
    logs = list(folder.rglob("*.jsonl"))
    assert len(logs) == len(chats)
    assert all(map(assert_answers_are_logged, outputs, logs))
    for batch in (range(3), range(3, 4)):  # the last one starts from the cache that the others raced to write
        for training in [start(f"{TRAIN} -o {n}.msgpack", folder, home=folder) for n in batch]:
            finish(training, 0)
    assert len({path.read_bytes() for path in folder.glob("*.msgpack")}) == 1
    return f"{len(chats)} chats have a log each; 3 first compiles give the same policy and a sound cache"


def over_limit(folder: Path) -> str:
    header, slowest = b'{"type":"dialman","version":1}\n', 0.0
    cases = [
        ("chat big.toml", b"", LARGEST_SCENARIO, "too large"),
        ("chat big.msgpack", b"", LARGEST_POLICY, "too large"),
        ("replay big.jsonl", header, LARGEST_FILE, "too large"),
        ("replay long.jsonl", header, LONGEST_LINE, "at most"),
        ("corpus stats big.jsonl", header, LARGEST_FILE, "too large"),
        ("corpus import -o out.jsonl big.json", b'[{"a": 1},' * 100_000, LARGEST_JSON, "too large"),
        ("chat deep.toml", b"a = " + b"[" * 100_000, 0, "deeply"),
        ("replay deep.jsonl", header + b'{"type":"turn","x":' + b"[" * 100_000 + b"\n", 0, "damaged"),
    ]
    for command, opening, limit, cause in cases:
        with (folder / command.split()[-1]).open("wb") as file:
            file.write(opening)
            if limit:
                file.truncate(limit + MEGABYTE)  # sparse, so it takes no room
        started = time.perf_counter()
        finish(start(command, folder, limits={resource.RLIMIT_AS: 1024 * MEGABYTE}), 2, cause)
        slowest = max(slowest, time.perf_counter() - started)
    return f"{len(cases)} files refused under a 1 GB cap, the slowest in {slowest:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    trials: dict[str, Callable[[Path], str]] = {
        "kills": lambda folder: kills(folder, options.kills, options.seed)
    }
    trials |= {
        trial.__name__: trial for trial in (full_disk, read_only_home, closed_pipe, at_once, over_limit)
    }
    parser.add_argument("trials", nargs="*", default=list(trials), help=", ".join(trials))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the moments to kill at")
    options, failed = parser.parse_args(), False
    for name in options.trials:
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"{name}: {trials[name](Path(folder))}", flush=True)
            except AssertionError as error:
                print(f"{name}: FAILED. {error}", flush=True)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
