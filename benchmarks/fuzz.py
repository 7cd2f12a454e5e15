"""Feed damaged policies, logs, scenarios, corpora and typed lines to their readers.

An input must be refused with a one-line `InputError`, or else work: what loads is also played, and some of
it is trained on or evaluated in compiled code. Anything else is a finding. Input N is always the same.

    python benchmarks/fuzz.py --inputs 100000
    python benchmarks/fuzz.py logs --start 4711 --inputs 1
"""

import argparse
import faulthandler
import hashlib
import json
import logging
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgpack
import msgspec
from mutations import damaged_bytes, damaged_line, damaged_value

from dialman import InputError
from dialman.core.domain import Scenario
from dialman.core.registry import act_kinds
from dialman.corpus.importing import Import
from dialman.files import shipped_folder
from dialman.policy.file import load_policy, pack
from dialman.policy.table import Policy
from dialman.runtime.completion import suggest
from dialman.runtime.history import Entry
from dialman.runtime.opening import open_session
from dialman.runtime.partners import is_trainable
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import Sequel, take_over
from dialman.runtime.session import Session
from dialman.scenarios import load_scenario, scenario_from, scenario_names
from dialman.text import harmless, one_line
from dialman.training.evaluate import compare
from dialman.training.train import train
from dialman.users.source import UserSource

RUN = 16  # inputs in a row from one scenario, which keeps caches warm
HANG_SECONDS = 300  # for a run; enough for a first compile
COMPILED_SHARE = 0.1  # of the inputs that load
ENGLISH = [
    "too cold for my customers, can we meet halfway?",
    "90k if you work 9 hours",
    "I keep 2 food and you get all the water",
    "physio on Monday morning at half past nine",
    "what matters most to you?",
    "I can't accept that",
    "ok, but low rent",
    "yes",
    "no",
]
TABLE = b"""dialogue,role,act,text
1,florist,offer low,"Low, please."
1,grocer,reject; offer middle,No. Middle?
1,florist,accept,Fine.
2,grocer,provide_argument high,It is cold.
2,florist,acknowledge,I see.
"""

scenario_named = cache(load_scenario)


def brief_policy(scenario: Scenario, side: int, users: UserSource | None = None) -> Policy:
    recipe = msgspec.structs.replace(scenario.recipe(side, None), dialogues=5, experience=1, learner="q")
    return train(scenario, side, recipe=recipe, users=users)


@cache
def sample_policy(name: str) -> Policy:
    return brief_policy(scenario_named(name), 0)


@cache
def sample_policy_file(name: str) -> bytes:
    return pack(sample_policy(name))[0]


@cache
def sample_log(name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.jsonl"
        with open_session(sample_policy(name), seed=0, log=path) as session:
            talk(Random(0), session, 3)
            session.undo()
            session.new()
            talk(Random(1), session, 3)
        return path.read_bytes()


@cache
def live_session(name: str, side: int) -> Session:
    scenario = scenario_named(name)
    partner = sample_policy(name) if side else scenario.profiles(1)[0]
    return open_session(scenario, role=scenario.roles[side], partner=partner, seed=0, log=False)


def talk(rng: Random, session: Session, turns: int) -> None:
    """Say legal things, and ask for all that a screen shows."""
    for _ in range(turns):
        dialogue, side = session.dialogue, session.side
        dialogue.briefing(side), dialogue.facts(side), dialogue.mind(1 - side), dialogue.stakes(side)
        if session.done:
            dialogue.ending()
            return
        session.say("yes" if session.pending_deal else rng.choice(dialogue.examples()))


def damaged_json_lines(rng: Random, content: bytes) -> bytes:
    if rng.random() < 0.4:
        return damaged_bytes(rng, content)
    lines = content.splitlines()
    at = rng.randrange(len(lines))
    lines[at] = json.dumps(damaged_value(rng, json.loads(lines[at]))).encode()
    return b"\n".join([*lines, b""])


def policies(rng: Random, name: str, path: Path) -> None:
    if rng.random() < 0.3:
        path.write_bytes(damaged_bytes(rng, sample_policy_file(name)))
    else:  # with a right checksum, or nothing would get past it
        envelope = msgpack.unpackb(sample_policy_file(name))
        content = msgpack.packb(damaged_value(rng, msgpack.unpackb(envelope["content"])))
        path.write_bytes(
            msgpack.packb(envelope | {"content": content, "checksum": hashlib.sha256(content).hexdigest()})
        )
    policy = load_policy(path)
    talk(rng, open_session(policy, seed=0, log=False), 2)
    if rng.random() < COMPILED_SHARE:
        compare([policy], dialogues=3)


def logs(rng: Random, name: str, path: Path) -> None:
    size = path.write_bytes(damaged_json_lines(rng, sample_log(name)))
    assert Entry(str(path), 0, size).summary.outcome
    log = open_log(path)
    for number in range(len(log.dialogues)):
        log.steps(number)
    if log.dialogues and rng.random() < 0.3:
        log.differences(0, sample_policy(name))
        talk(rng, take_over(log, 0, 1, Sequel(sample_policy(name), to=False)), 1)


def scenarios(rng: Random, name: str, path: Path) -> None:
    if rng.random() < 0.3:
        path.write_bytes(damaged_bytes(rng, (shipped_folder("scenarios") / f"{name}.toml").read_bytes()))
        scenario = load_scenario(path)
    else:
        data = damaged_value(rng, scenario_named(name).data)
        scenario = scenario_from(data if isinstance(data, dict) else {}, str(path))
    scenario.warnings(), scenario.act_help()
    session = open_session(scenario, partner="human", seed=0, log=False)
    session.preview(rng.choice(ENGLISH))
    talk(rng, session, 3)
    side = rng.randrange(2)
    if rng.random() < COMPILED_SHARE and is_trainable(scenario, side):
        talk(rng, open_session(brief_policy(scenario, side), seed=0, log=False), 2)


def corpora(rng: Random, name: str, path: Path) -> None:
    own = b"".join((shipped_folder("corpora") / "temperature.jsonl").read_bytes().splitlines(True)[:20])
    if rng.random() < 0.5:
        path.write_bytes(damaged_bytes(rng, TABLE) if rng.random() < 0.7 else damaged_json_lines(rng, own))
        Import(act_kinds()).read(path)
        return
    path.write_bytes(damaged_json_lines(rng, own))
    open_log(path)
    scenario, users = scenario_named("temperature"), UserSource(str(path))
    if rng.random() < COMPILED_SHARE:
        brief_policy(scenario, 0, users)
    else:
        scenario.check_users(users)


def lines(rng: Random, name: str, path: Path) -> None:
    session = live_session(name, rng.randrange(2))
    session.new(rng.randrange(1000))
    talk(rng, session, rng.randrange(3))
    samples = [example for example, _ in session.scenario.act_help()]
    line = damaged_line(rng, rng.choice([samples, ENGLISH, samples + ENGLISH]))
    suggest(session, line[: rng.randrange(len(line) + 1)])
    before = session.dialogue.state.copy()
    try:
        session.say(line)
    except InputError:
        assert session.dialogue.state == before, "a refused line changed the state"
        raise
    msgspec.json.encode(session.turns)


TARGETS: dict[str, Callable[[Random, str, Path], None]] = {
    target.__name__: target for target in (policies, logs, scenarios, corpora, lines)
}


class Outcome(NamedTuple):
    counts: Counter[str]  # worked, refused, failed
    findings: dict[str, str]  # for each place in the code, the first input that failed there
    slowest: float


def fuzz(target: str, numbers: range, *, watchdog: bool = False) -> Outcome:
    counts, findings, slowest, names = Counter[str](), dict[str, str](), 0.0, scenario_names()
    with tempfile.TemporaryDirectory() as folder:
        for number in numbers:
            if watchdog and (number - numbers.start) % RUN == 0:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            rng, started = Random(f"{target} {number}"), time.process_time()
            # A new name each time, since fitted users are remembered by their file.
            path = Path(folder) / str(number)
            try:
                try:
                    TARGETS[target](rng, names[number // RUN % len(names)], path)
                    counts["worked"] += 1
                except InputError as error:
                    tidy = harmless if target == "scenarios" else one_line  # there, a line for each mistake
                    assert str(error) == tidy(str(error)), "the message is not one harmless line"
                    counts["refused"] += 1
            except KeyboardInterrupt:  # report what was done
                break
            except Exception as error:
                counts["failed"] += 1
                frame = traceback.extract_tb((error.__context__ or error).__traceback__)[-1]
                place = f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
                findings.setdefault(place, f"{target} {number}\n{traceback.format_exc(-4)}")
            with suppress(FileNotFoundError):
                path.unlink()
            slowest = max(slowest, time.process_time() - started)
    return Outcome(counts, findings, slowest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--inputs", type=int, default=200, help="for each target")
    parser.add_argument("--start", type=int, default=0, help="the first input's number")
    options, failed = parser.parse_args(), False
    faulthandler.enable()
    logging.disable()  # what readers say of the parts that they leave out
    for target in options.targets:
        started = time.process_time()
        counts, findings, slowest = fuzz(
            target, range(options.start, options.start + options.inputs), watchdog=True
        )
        for finding in findings.values():
            print(finding[:3000], file=sys.stderr)
        tally = ", ".join(f"{counts[word]:,} {word}" for word in ("worked", "refused", "failed"))
        print(f"{target}: {tally}; {time.process_time() - started:.0f} s of CPU, the slowest {slowest:.2f} s")
        sys.stdout.flush()
        failed |= bool(findings)
    sys.exit(failed)


if __name__ == "__main__":
    main()
