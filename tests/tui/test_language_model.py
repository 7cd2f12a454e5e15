from dialman.runtime.opening import open_session
from dialman.tui.screens.live import WAITING
from tests.tui.stage import chatting, say, seen, until


def opened(server, **options):
    seats = {"role": "grocer", "first": "grocer", "seed": 1, "log": False}
    return open_session("temperature", **seats, **options, language_model=server.model())


async def test_the_chat_stays_alive_and_loses_nothing_while_the_model_works(server):
    async with chatting(session := opened(server)) as pilot:
        server.open.clear()
        await say(pilot, "offer high")
        await pilot.press("h", "i", "ctrl+z", "ctrl+n", "enter")
        assert WAITING in seen(pilot)
        assert session.turns == []
        server.open.set()
        await until(pilot, lambda: "Hmm." in seen(pilot))
        assert (len(session.turns), session.start.seed) == (2, 1)
        assert pilot.app.screen.focused.value == "hi"
        assert WAITING not in seen(pilot)


async def test_a_question_and_a_failure_reach_the_screen(server):
    async with chatting(session := opened(server)) as pilot:
        server.acts = "offer temperature=low"
        await say(pilot, "Low is far too cold for me")
        await until(pilot, lambda: "Do you mean to offer" in seen(pilot))
        assert pilot.app.screen.focused.value == ""
        server.fault = lambda handler: handler.send(500)
        await say(pilot, "offer high")
        await until(pilot, lambda: "500" in seen(pilot) and not pilot.app.screen.waiting)
        assert len(session.turns) == 2


async def test_watching_makes_one_turn_at_a_time(server):
    async with chatting(session := opened(server, player="altruist")) as pilot:
        server.open.clear()
        await pilot.press("right", "right", "right")
        assert WAITING in seen(pilot)
        server.open.set()
        await until(pilot, lambda: "Hmm." in seen(pilot))
        assert len(session.turns) == len(server.requests) == 1
