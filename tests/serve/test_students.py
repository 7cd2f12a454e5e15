import json

import pytest

from dialman.errors import UnclearError
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario
from dialman.serve.terminal import OPEN_ELSEWHERE

OFFER = "offer rent=high pets=allowed"
F4, F7, ESCAPE = "\x1bOS", "\x1b[18~", "\x1b"


def logged(lesson, number=1):
    return open_log(lesson.folder / "logs" / f"{number:03}.jsonl").dialogues[-1]


async def to_the_read_back(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana", "Ben")
    await ana.say(OFFER, "Ben's turn")
    await ben.say("accept", "The deal would be")
    await ana.sees("The deal would be")
    return ana, ben


async def test_a_deal_binds_only_when_both_have_said_yes(lesson):
    ana, ben = await to_the_read_back(lesson)
    await ben.say("yes", "Waiting for Ana to confirm")
    await ben.say("yes", "✗ Waiting for Ana")
    assert logged(lesson).end is None
    await ana.say("yes", "Agreed on")
    await ben.sees("Agreed on")
    assert logged(lesson).deal == {"rent": "high", "pets": "allowed"}
    assert lesson.told == ["Ana and Ben: agreed"]


async def test_a_no_takes_back_that_students_last_line_and_is_counted(lesson):
    ana, ben = await to_the_read_back(lesson)
    await ben.say("yes", "Waiting for Ana")
    await ana.say("no", "Your turn")
    await ben.sees("The landlord did not confirm")
    assert "said no to 1 read-back" in await lesson.order()
    transcript = logged(lesson)
    assert (transcript.undos, transcript.confirmed) == (("landlord",), ())
    assert not any(turn.role == "landlord" for turn in transcript.turns)


async def test_the_policys_limit_cannot_be_found_by_saying_no_again_and_again(lesson):
    await lesson.start("Ana")
    ana = lesson.room.join("Ana")
    generous = "how about high rent and banned pets?"
    assert ana.say(generous).confirm
    ana.say("no")
    with pytest.raises(UnclearError, match="it binds"):
        ana.say(generous)
    assert ana.say("yes").done
    assert logged(lesson).undos == ("tenant",)


async def test_nothing_of_the_other_side_is_sent_until_the_teacher_releases_it(lesson):
    ana, ben = await to_the_read_back(lesson)
    await ben.say("yes", "Waiting for Ana")
    await ana.say("yes", "when your teacher releases it")
    await ana.send(f"\r{F7}\x12\x1bOQ")
    await ana.say("/review", "Your review opens when you have finished")
    assert (await lesson.client.get(f"{lesson.links['Ana']}/review.html")).status == 403
    assert b"737" in ana.received
    assert not any(secret in ana.received for secret in (b"868", b"252", b"three cats"))
    await ana.send("\x15")
    await lesson.order("release")
    await ana.sees("Your review is open")
    await ana.sees("tenant 868")
    await ana.say("", "Review: A flat")
    assert "Export" not in ana.text


async def test_a_partners_reason_does_not_show_their_best_option(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana", "Ben")
    await ana.say("I need it because my mortgage has gone up", "‹argue for")
    await ben.sees("my mortgage")
    assert "argue for" not in ben.text


async def test_terms_that_both_have_offered_need_not_be_said_again(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana", "Ben")
    await ana.say(OFFER, "Ben's turn")
    await ben.say("offer rent=low pets=allowed", "Ana's turn")
    await ana.sees("Your turn")
    lesson.room.join("Ana").say("the rent has to be high")
    assert lesson.room.join("Ben").say("accept").confirm == {"rent": "high", "pets": "allowed"}


async def test_both_are_told_when_a_yes_is_no_deal_yet(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana", "Ben")
    await ana.say("offer rent=high", "Ben's turn")
    await ben.say("accept", "That is no deal yet")
    await ana.sees("That is no deal yet")
    assert lesson.room.join("Ana").reminder().endswith("agree on the pets.")
    await ana.say("ask_preference", "Ben's turn")
    assert not lesson.room.join("Ana").reminder()


async def test_a_line_out_of_turn_waits_in_the_prompt(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana", "Ben")
    await ben.say("ask_preference", "✗ It is Ana's turn")
    await ana.say(OFFER, "Ben's turn")
    await ben.say("", "Ana's turn.")
    await ana.sees("Your turn")
    assert logged(lesson).turns[-1].acts == ["ask_preference"]


async def test_keys_that_arrive_together_keep_their_order(lesson):
    await lesson.start("Ana")
    ana = await lesson.open("Ana")
    await ana.say("ask_prefxx\x7f\x7ferene\x1b[Dc", "‹ask_preference›")


async def test_no_key_or_command_leads_out_of_the_dialogue(lesson):
    await lesson.start("Ana")
    ana = await lesson.open("Ana")
    await ana.say("ask_preference", "‹ask_preference›")
    before = len(logged(lesson).turns)
    controls = "".join(chr(code) for code in range(1, 27) if chr(code) not in "\t\r\n\x0f")
    await ana.send(controls + "\x1bOQ" + F4 + F7 + "\x1b[15~")
    for command in ("/undo", "/new", "/home", "/quit", "/mind", "/practice"):
        await ana.say(f"\x15{command}", f"no command '{command}'")
    transcript = logged(lesson)
    assert (len(transcript.turns), transcript.undos, transcript.hints) == (before, (), ())
    assert b"Q-values" not in ana.received


async def test_a_hint_needs_the_teachers_leave_and_is_recorded(lesson):
    await lesson.start("Ana")
    ana = await lesson.open("Ana")
    await ana.say("/hint", "has not allowed hints")
    await lesson.order("hints")
    await ana.sees("Hint")
    await ana.send(F4)
    await ana.sees("enter use")
    assert logged(lesson).hints == ("tenant",)


async def test_what_a_student_writes_stays_text(lesson):
    await lesson.start("Ana [/]", "Ben", pairs=True)
    ana, ben = await lesson.pair("Ana [/]", "Ben")
    await ana.say("\x1b[200~hello [b]you[/] \x9b2J \x1b]52;c;eA==\x07 there\x1b[201~", "Ben's turn")
    await ben.sees("hello [b]you[/]")
    assert "\x9b".encode() not in ben.received
    assert b"\x1b]52" not in ben.received


async def test_a_second_tab_takes_over_with_the_half_written_line(lesson):
    await lesson.start("Ana")
    first = await lesson.open("Ana")
    await first.say("ask_preference", "‹ask_preference›")
    await first.send("half a thought")
    await first.sees("half a thought")
    second = await lesson.open("Ana")
    assert await first.closed() == OPEN_ELSEWHERE
    await second.sees("half a thought")
    await second.sees("‹ask_preference›")


async def test_a_restart_keeps_links_turns_and_a_first_yes_and_mends_a_torn_log(lesson):
    _, ben = await to_the_read_back(lesson)
    await ben.say("yes", "Waiting for Ana")
    keys = [link.rpartition("/")[2] for link in lesson.links.values()]
    await lesson.stop()
    with (lesson.folder / "logs" / "001.jsonl").open("a") as log:
        log.write('{"type":"tu')
    await lesson.start("Ana", "Ben", "Cy", pairs=True)
    assert [link.rpartition("/")[2] for link in lesson.links.values()][:2] == keys
    ana = await lesson.open("Ana")
    await ana.say("yes", "Agreed on")
    assert logged(lesson).deal == {"rent": "high", "pets": "allowed"}
    await lesson.start("Ana", "Ben", "Cy", pairs=True)
    assert lesson.stages() == {"Ana": "agreed", "Ben": "agreed", "Cy": "not joined"}


@pytest.mark.parametrize(
    "message",
    ["", "[]", "{", '["stdin", 5]', '["stdin", ""]', '["resize", {"width": 1e9}]', "[" * 5000, '["quit"]'],
    ids=lambda message: message[:12],
)
async def test_a_message_that_no_terminal_sends_is_passed_over(lesson, message):
    await lesson.start("Ana")
    ana = await lesson.open("Ana")
    await ana.socket.send_str(message)
    await ana.say("ask_preference", "‹ask_preference›")


async def test_a_screen_cannot_be_made_huge(lesson):
    await lesson.start("Ana")
    ana = await lesson.open("Ana", (300, 90))
    await ana.socket.send_str(json.dumps(["resize", {"width": 9000, "height": 9000}]))
    await ana.say("\x1b[48;9000;9000;9000;9000task_preference", "‹ask_preference›")
    assert max(len(line.rstrip()) for line in ana.screen.display) == 250
    assert not "".join(ana.screen.display[80:]).strip()


@pytest.mark.parametrize("name", ["temperature", "campsite", "appointment"])
async def test_other_kinds_of_scenario_can_be_served(lesson, name):
    lesson.scenario = load_scenario(name)
    await lesson.start("Ana")
    await (await lesson.open("Ana")).say("hello there", "▎hello there")
    *_, own, reply = logged(lesson).turns
    assert (own.said, bool(reply.decisions)) == ("hello there", True)
