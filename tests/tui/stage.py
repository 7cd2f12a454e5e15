"""A small scenario, a scripted partner and a fixed review, so that no test here rests on a trained policy."""

import asyncio
from concurrent.futures import Future
from contextlib import asynccontextmanager

from dialman.acts import Act
from dialman.corpus.format import Decision, Seat
from dialman.review.first_look import first_look
from dialman.review.results import Hint, Judgement, Option, Review, Step
from dialman.runtime.log import LogWriter
from dialman.runtime.meeting import Meeting, Plan
from dialman.runtime.replay import open_log
from dialman.runtime.seats import Player
from dialman.runtime.session import Session
from dialman.scenarios import scenario_from
from dialman.tui.app import DialmanApp, screen_for
from dialman.tui.screens.replay import ReplayScreen
from dialman.tui.tape import Tape

SMALL, LARGE = (80, 24), (160, 50)
LEASE = {
    "kind": "negotiation",
    "name": "lease",
    "title": "A lease",
    "briefing": "A flat is to let.",
    "issues": {"rent": ["low", "middle", "high"], "term": ["short", "long"]},
    "roles": {
        "landlord": {"no_deal": 20, "points": {"rent": [0, 25, 43], "term": [0, 57]}},
        "tenant": {"no_deal": 25, "points": {"rent": [70, 40, 0], "term": [30, 0]}},
    },
}
CLOSING = "offer rent=middle term=short"


class Scripted(Player):
    """Repeats one offer, and accepts any with a middle rent. From its third turn on, by its fallback."""

    def __init__(self, offer="offer rent=high term=long", sentence="I need a long lease at the full rent."):
        super().__init__(Seat("function", "script"))
        self.offer, self.sentence = offer, sentence

    def speak(self, draft, seed):
        dialogue = draft.dialogue
        pleased = (dialogue.package(draft.side) or {}).get("rent") == "middle"
        values = {"hold": 61.5, "trade": 58.0, "concede": 40.25, "accept": 12.0, "ask": None}
        state = {"mood": "pleased" if pleased else "firm", "turns": str(dialogue.state.turns)}
        draft.decisions.append(
            Decision("accept" if pleased else "hold", 1, state, values, 9, fallback=dialogue.state.turns > 3)
        )
        draft.make(dialogue.resolve(Act.parse("accept" if pleased else self.offer)))
        draft.sentences[-1] = "Very well." if pleased else self.sentence
        draft.make(Act("release_turn"))


def lease(*, log=None, landlord=None, tenant=None, **changes):
    scenario = scenario_from({**LEASE, **changes}, "lease")
    players = (landlord or Scripted(), tenant or Player())
    return Session(Meeting(scenario, players, Plan(1, "landlord"), log=log and LogWriter(scenario, log)), 1)


def logged(path, *lines):
    with lease(log=path) as session:
        for line in lines:
            session.new() if line == "/new" else session.say(line)
    return path


@asynccontextmanager
async def running(first, size=SMALL):
    async with DialmanApp(first).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield pilot


def chatting(session, size=SMALL):
    return running(lambda: screen_for(session), size)


def replaying(path, size=SMALL, policy=None):
    return running(lambda: ReplayScreen(Tape.latest(open_log(path), policy)), size)


async def say(pilot, line):
    pilot.app.screen.focused.value = line
    await pilot.press("enter")


async def until(pilot, holds):
    async with asyncio.timeout(30):
        while not holds():
            await asyncio.sleep(0.02)
    await pilot.pause()


def seen(pilot):
    """The characters on the screen."""
    return "\n".join(strip.text.rstrip() for strip in pilot.app.screen._compositor.render_strips()) + "\n"


def ready(result):
    future = Future()
    future.set_result(result)
    return future


TRADE = Option("offer rent=low term=long", 68.0, 2.0, "Give them the term, and take the rent.")
HINT = Hint("tenant", "a script", [TRADE, Option("reject", None, None, "Wait.")], "From a test.")


def fixed_review(case):
    """Of a dialogue of five turns."""
    judgements = {1: Judgement(68, 0, 0, "best", None), 3: Judgement(50, 18, 1, "mistake", TRADE)}
    expected = [66, 68, 68, 68, 50, 70]
    steps = [
        Step(
            turn=place,
            role=turn.role,
            line="; ".join(turn.acts),
            text="",
            expected=expected[place + 1],
            swing=expected[place + 1] - expected[place],
            judgement=judgements.get(place),
            turning_point=place == 3,
        )
        for place, turn in enumerate(case.transcript.turns)
    ]
    return ready(
        Review(
            feedback=first_look(case).feedback,
            title="A lease",
            role="tenant",
            against="a script",
            basis="From a test.",
            opening=expected[0],
            steps=steps,
            ending="Agreed.",
            score=70,
            debrief=case.debrief(),
        )
    )
