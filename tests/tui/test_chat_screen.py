from concurrent.futures import Future

import msgspec
from textual import events

from dialman.corpus.format import read_corpus
from dialman.review import background, coach
from dialman.runtime.opening import open_session
from dialman.tui import themes
from dialman.tui.app import DialmanApp
from dialman.tui.home.screen import HomeScreen
from dialman.tui.screens.watch import WatchScreen
from tests.tui.stage import CLOSING, HINT, LARGE, TRADE, Scripted, chatting, lease, running, say, seen, until


async def test_a_dialogue_can_be_closed_undone_and_begun_again(tmp_path):
    session = lease(log=tmp_path / "talk.jsonl")
    async with chatting(session) as pilot:
        await say(pilot, "reject")
        await say(pilot, CLOSING)
        assert "landlord 25, tenant 70" in seen(pilot)
        await pilot.press("ctrl+z")
        assert "Very well." not in seen(pilot)
        assert len(session.turns) == 3
        await say(pilot, "/new")
        assert "tenant (you)" not in seen(pilot)
        await pilot.press("ctrl+c")
        assert pilot.app.return_code == 0
    assert [len(dialogue.turns) for dialogue in read_corpus(tmp_path / "talk.jsonl").dialogues] == [3, 1]


async def test_english_is_shown_as_understood_and_binds_only_on_a_yes():
    session = lease()
    async with chatting(session) as pilot:
        pilot.app.screen.focused.value = "I accept"
        await pilot.pause()
        assert "Understood as: accept" in seen(pilot)
        await pilot.press("enter")
        assert "Confirm" in seen(pilot)
        assert not session.done
        await say(pilot, "yes")
        assert session.done


async def test_a_refused_line_comes_back_and_changes_nothing():
    session = lease()
    async with chatting(session) as pilot:
        for line, advice in [("acept", "accept"), ("/nope", "/undo")]:
            await say(pilot, line)
            assert pilot.app.screen.focused.value == line
            assert advice in seen(pilot).partition("✗")[2]
    assert len(session.turns) == 1


async def test_the_answer_to_a_question_is_not_glued_to_the_line_that_drew_it():
    session = open_session("job-offer", role="candidate", first="employer", seed=0, log=False)
    async with chatting(session) as pilot:
        await say(pilot, "could you do 100k")
        assert "do you mean" in seen(pilot)
        await pilot.press("9", "0", "k", "enter")
        assert "salary=90000" in session.turns[1].acts[0]


async def test_completion_history_and_paste():
    async with chatting(lease()) as pilot:
        line = pilot.app.screen.focused
        await pilot.press("o", "tab", "tab", "tab")
        assert line.value == "offer rent=middle"
        await pilot.press("shift+tab", "space")
        await pilot.click("#advice", offset=(8, 1))
        assert line.value == "offer rent=low term=short "
        await pilot.press("enter", "x", "up")
        assert line.value == "offer rent=low term=short"
        await pilot.press("down")
        assert line.value == "x"
        for pasted, joined in [("reject\r\n\r\nargue low\n", "reject; argue low"), ("too\ndear", "too dear")]:
            line.clear()
            pilot.app.post_message(events.Paste(pasted))
            await pilot.pause()
            assert line.value == joined


async def test_markup_and_control_characters_stay_text():
    nasty = "[/] [b]x \x1b[2J\u202e"
    async with chatting(lease(landlord=Scripted(sentence=nasty), title="[/] [b]x"), LARGE) as pilot:
        pilot.app.post_message(events.Paste(nasty))
        await pilot.press("enter")
        assert seen(pilot).count("[/] [b]x") >= 3
        assert not {"\x1b", "\u202e"} & set(seen(pilot))


async def test_practice_hides_the_partner_until_the_end():
    async with chatting(lease()) as pilot:
        for key in ("f4", "f2", "escape"):
            await pilot.press(key)
            assert "61.5" not in seen(pilot)
            assert "firm" not in seen(pilot)
        pilot.app.clear_notifications()
        await say(pilot, CLOSING)
        assert "61.5" in seen(pilot)


async def test_the_offer_builder_sums_only_its_own_points():
    async with chatting(lease()) as pilot:
        await pilot.press("ctrl+o")
        assert "Your points: 0, which is worse than no deal" in seen(pilot)
        await pilot.press("left")
        await pilot.click("Rows", offset=(12, 1))
        assert "Your points: 70" in seen(pilot)
        assert "57" not in seen(pilot)
        await pilot.press("enter")
        assert pilot.app.screen.focused.value == "offer rent middle, term short"


async def test_a_quick_hint_gives_way_to_a_thorough_one(monkeypatch):
    thorough = Future()
    first_look = msgspec.structs.replace(HINT, options=HINT.options[1:], provisional=True)
    monkeypatch.setattr(coach, "quick_hint", lambda case: first_look)
    monkeypatch.setattr(background, "hint", lambda case: thorough)
    async with chatting(lease()) as pilot:
        await pilot.press("ctrl+t")
        await until(pilot, lambda: "Looking further" in seen(pilot))
        thorough.set_result(HINT)
        await until(pilot, lambda: TRADE.reason in seen(pilot))
        await pilot.press("enter")
        assert pilot.app.screen.focused.value == "offer rent low, term long"


async def test_watching_steps_pauses_and_follows_only_a_reader_at_the_bottom():
    session = lease(tenant=Scripted("offer rent=low term=short"))
    async with running(lambda: WatchScreen(session, paused=True)) as pilot:
        transcript = pilot.app.screen.transcript
        await pilot.press(*["right"] * 5, "left")
        assert len(session.turns) == 4
        assert transcript.scroll_y == transcript.max_scroll_y > 0
        await pilot.press("pageup")
        place = transcript.scroll_y
        await pilot.press(*"++++", "space")
        await until(pilot, lambda: len(session.turns) >= 6)
        assert transcript.scroll_y == place


async def test_the_palette_runs_a_command_and_the_theme_is_remembered():
    async with chatting(lease()) as pilot:
        await pilot.press("ctrl+p")
        pilot.app.screen.query_one("Input").value = "Light or dark"
        await until(pilot, lambda: "Switch between" in seen(pilot) and "Undo" not in seen(pilot)[:-90])
        await pilot.press("enter")
        await until(pilot, lambda: themes.remembered() == themes.LIGHT.name)
    assert DialmanApp(HomeScreen).theme == themes.LIGHT.name
