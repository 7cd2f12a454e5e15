from concurrent.futures import Future

import pytest

from dialman.review import background
from dialman.review.case import Case
from dialman.runtime.opening import open_session
from dialman.tui.screens.review import ReviewScreen
from tests.tui.stage import CLOSING, chatting, fixed_review, lease, running, seen, until


@pytest.fixture
def asked(monkeypatch):
    """The cases that were sent to be played out."""
    cases = []
    monkeypatch.setattr(background, "review", lambda case: cases.append(case) or fixed_review(case))
    return cases


def ended():
    session = lease()
    for line in ("reject", CLOSING):
        session.say(line)
    return Case.of(session)


async def test_nothing_is_played_out_until_the_figures_are_asked_for(asked):
    async with running(lambda: ReviewScreen(ended())) as pilot:
        assert "How it went" in seen(pilot)
        await pilot.press("2")
        await until(pilot, lambda: "N Nash point" in seen(pilot))
        assert not asked
        await pilot.press("f", "1", "3")
        await until(pilot, lambda: "A mistake" in seen(pilot))
    assert len(asked) == 1


@pytest.mark.parametrize("scenario", ["used-car", "temperature"])
async def test_play_outs_and_saving_can_be_switched_off(asked, scenario):
    session = open_session(scenario, seed=1, log=False)
    session.say("no")
    screen = ReviewScreen(Case.of(session), saving=False, play_outs="never")
    async with running(lambda: screen) as pilot:
        await pilot.press("3", "f", "4", "n", "e")
        assert pilot.app.screen is screen
        assert "How it went" in seen(pilot)
        assert not {"Export", "Figures"} & {each.description for _, each in screen.commands(only_now=False)}
    assert not asked


async def test_a_hint_is_put_in_english_and_shows_its_figures_on_asking(monkeypatch):
    monkeypatch.setattr(background, "hint", lambda case: Future())
    async with chatting(open_session("used-car", first="buyer", seed=1, log=False)) as pilot:
        await pilot.press("ctrl+t")
        await until(pilot, lambda: "could say" in seen(pilot))
        sentence = pilot.app.screen.hint.options[0].sentence
        assert "A first look" not in seen(pilot)
        await pilot.press("f")
        await until(pilot, lambda: "A first look" in seen(pilot))
        await pilot.press("enter")
        assert pilot.app.screen.focused.value == sentence
