"""The inputs, and the Python and TUI cases, that speed.py runs: python speed_cases.py FUNCTION SIZE"""

import csv
import inspect
import itertools
import math
import os
import random
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

import dialman

PATIENCE_SECONDS = 300
HAGGLING = ["greet", "ask_preference", "argue rent", "offer rent=60 design=market"]


def scenario(packages):
    issues, rising = [f"issue{number}" for number in range(round(math.log10(packages)))], list(range(10))
    lines = ['kind = "negotiation"', *(f"issues.{issue} = {rising}" for issue in issues)]
    for role, points in (("buyer", rising[::-1]), ("seller", rising)):
        lines += [f"roles.{role}.no_deal = 9", *(f"roles.{role}.points.{name} = {points}" for name in issues)]
    Path(f"{packages}.toml").write_text("\n".join(lines))


def corpus(acts):
    """The stand-in corpus's dialogues, drawn again and again, as a table and imported."""
    dialogues, draw = dialman.open_log("temperature").dialogues, random.Random(0)
    rows = (
        [number, turn.role, act, text]
        for number in itertools.count()
        for turn in draw.choice(dialogues).turns
        for act, text in zip(turn.acts, turn.text, strict=True)
    )
    with Path(f"{acts}.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["dialogue", "speaker", "act", "text"], *itertools.islice(rows, acts)])
    dialman.import_corpus(f"{acts}.csv", f"corpus-{acts}.jsonl")


def calls(dialogues):
    from customers import Buyer

    from dialman.corpus.format import VERSION, Header, write_corpus

    write_corpus(f"calls-{dialogues}.jsonl", Header(VERSION), Buyer().corpus(dialogues, seed=0), force=True)
    _command(f"new calls-{dialogues} --from calls-{dialogues}.jsonl --force")


def seller(dialogues):
    calls(dialogues)
    dialman.save_policy(dialman.train(f"calls-{dialogues}.toml", "agent"), f"calls-{dialogues}.msgpack")


def salon(bookings):
    """The starter's ledger, with a booking in every other half hour up to now."""
    from dialman.domains.booking.diary.book import Booking, new_reference
    from dialman.domains.booking.diary.ledger import Ledger

    _command(f"new salon-{bookings} --kind booking")
    scenario = Path(f"salon-{bookings}.toml")
    scenario.write_text(scenario.read_text().replace("bookings.db", f"{bookings}.db"))
    ledger, now = Ledger(Path(f"{bookings}.db")), datetime.now().replace(minute=0, second=0, microsecond=0)
    for hours in range(bookings):
        start = now - timedelta(hours=hours)
        ledger.put(Booking(new_reference(), "ana", start, start + timedelta(minutes=30), {"service": "cut"}))


def _command(words):
    subprocess.run([sys.executable, "-m", "dialman", *words.split()], check=True)


def log(dialogues):
    with dialman.Conversation("temperature", seed=0, log=f"log-{dialogues}.jsonl") as talk:
        for number in range(dialogues):
            if number:
                talk.new()
            _bargain(talk)


def _bargain(talk):
    for line in ["argue high", "offer high", "argue middle; offer middle", "offer low"]:
        if talk.say(line).done:
            return


def logs(count):
    folder = Path(f"{count}/dialman/logs")
    folder.mkdir(parents=True)
    dialman.watch("shop", "shop-grocer", seed=0, log=folder / "0.jsonl")
    for number in range(1, count):
        (folder / f"{number}.jsonl").write_bytes((folder / "0.jsonl").read_bytes())


def converse(lines):
    talk = dialman.Conversation("shop", seed=0)
    for line in itertools.islice(itertools.cycle(HAGGLING), lines):
        if talk.say(line).done or line == HAGGLING[-1]:
            talk.undo()
            talk.new()


def watch(dialogues):
    first, second = map(dialman.load_policy, ["campsite-first", "campsite-second"])
    for seed in range(dialogues):
        dialman.watch(first.scenario, first, second, seed=seed)


def train(dialogues):
    dialman.evaluate(dialman.train("temperature", "florist", dialogues=dialogues))


def evaluate_function(dialogues):
    def compromiser(state, allowed):
        return next(move for move in ["accept", "offer middle", "release_turn", *allowed] if move in allowed)

    dialman.evaluate(compromiser, scenario="temperature", role="florist", dialogues=dialogues)


def coach(dialogues):
    talk = dialman.Conversation("temperature", seed=0)
    for _ in range(dialogues):
        dialman.hint(talk)
        _bargain(talk)
        dialman.review_dialogue(talk)
        talk.new()


def gym(steps):
    import gymnasium

    import dialman.gym  # noqa: F401 (it registers the environments)

    env, draw = gymnasium.make("dialman/temperature-v0"), random.Random(0)
    _, info = env.reset(seed=0)
    for _ in range(steps):
        *_, over, _, info = env.step(draw.choice(info["action_mask"].nonzero()[0].tolist()))
        if over:
            _, info = env.reset()


def _opened(screen, *arguments):
    from dialman.tui.app import DialmanApp

    return DialmanApp(lambda: screen(*arguments)).run_test(size=(80, 24))


async def _until(pilot, ready):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not ready():
        assert time.monotonic() < deadline, "The screen never got there."
        await pilot.pause(0.02)


async def _say(pilot, line):
    pilot.app.screen.query_one("Input").value = line
    await pilot.press("enter")


async def tui_home(count):
    from dialman.tui.home.screen import HomeScreen

    os.environ["XDG_DATA_HOME"] = str(Path(str(count)).resolve())
    async with _opened(HomeScreen) as pilot:
        await pilot.press("f3")
        await pilot.app.workers.wait_for_complete()


async def tui_chat(turns):
    from dialman.tui.screens.chat import ChatScreen

    session = dialman.Conversation("shop", seed=0).session
    async with _opened(ChatScreen, session) as pilot:
        for line in itertools.islice(itertools.cycle(HAGGLING), turns):
            before = len(session.turns)
            await _say(pilot, line)
            assert len(session.turns) > before
            if session.done or len(session.turns) > 20:
                await pilot.press("ctrl+n")


async def tui_replay(dialogues):
    from dialman.tui.screens.replay import ReplayScreen
    from dialman.tui.tape import Tape

    async with _opened(ReplayScreen, Tape(dialman.open_log(f"log-{dialogues}.jsonl"), 0, None)) as pilot:
        await pilot.press("right", "down", "end")


async def tui_coach(_):
    from dialman.tui.screens.chat import ChatScreen

    async with _opened(ChatScreen, dialman.Conversation("temperature", seed=0).session) as pilot:
        await pilot.press("ctrl+t")
        await _until(pilot, lambda: getattr(pilot.app.screen, "hint", None))
        await pilot.press("escape")
        await _say(pilot, "offer low")
        await pilot.press("ctrl+r")
        await pilot.press("3")
        await _until(pilot, lambda: getattr(pilot.app.screen, "review", None))


async def tui_train(_):
    from dialman.tui.home.screen import HomeScreen
    from dialman.tui.home.train import TrainTab

    async with _opened(HomeScreen) as pilot:
        await pilot.press("f4")
        pilot.app.screen.query_one("TrainTab Select").value = "temperature"
        await pilot.pause()
        await pilot.press("enter")
        await _until(pilot, lambda: pilot.app.screen.query_one(TrainTab).saved)


if __name__ == "__main__":
    result = globals()[sys.argv[1]](int(sys.argv[2]))
    if inspect.iscoroutine(result):
        import asyncio

        asyncio.run(result)
