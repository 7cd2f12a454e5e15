import doctest
from pathlib import Path

import pytest

import dialman
from dialman import InputError
from dialman.corpus.format import read_corpus
from dialman.runtime import conversation
from dialman.runtime.opening import open_session

MIDDLE = {"temperature": "middle"}
JOB = "salary=90000 position=programmer hours=9 pension=10 promotion=fast"


def test_a_reply_is_the_partners_turn(facing):
    session = facing("reject; offer middle", "")
    assert dict(session.reply) == {"acts": [], "text": "", "done": False, "deal": None}
    assert session.say("offer high").acts == ["reject", "offer middle"]
    assert session.say("acknowledge").acts == ["release_turn"]
    reply = session.say("accept")
    assert (reply.acts, reply.done, reply["deal"], reply.confirm) == ([], True, MIDDLE, None)
    with pytest.raises(InputError, match="/new"):
        session.say("offer high")


def test_undo_gives_the_reply_before_and_the_same_line_the_same_answer():
    talk = dialman.Conversation("temperature", partner="individualist", seed=5)
    lines = ["argue high", "offer high", "acknowledge", "argue high; offer high"]
    replies = [talk.opening, *map(talk.say, lines)]
    assert [talk.undo() for _ in lines] == replies[-2::-1]
    with pytest.raises(InputError, match="nothing to undo"):
        talk.undo()
    assert [talk.say(line) for line in lines] == replies[1:]


def test_the_manuals_examples_run():
    manual = doctest.testfile(str(Path(__file__).parents[2] / "docs/chat.md"), module_relative=False)
    docstring = doctest.testmod(conversation)
    assert manual.attempted and docstring.attempted
    assert manual.failed == docstring.failed == 0


def test_a_conversation_writes_no_log_unless_asked(tmp_path):
    dialman.Conversation("temperature", partner="altruist").say("offer high")
    assert not list(tmp_path.rglob("*"))


def test_seeds_differ_and_a_new_dialogue_takes_the_next():
    talk = dialman.Conversation("temperature", partner="altruist", first="florist", seed=0)
    openings = [talk.opening, *(talk.new() for _ in range(7))]
    assert len({opening.text for opening in openings}) > 1
    assert (
        openings[7]
        == dialman.Conversation("temperature", partner="altruist", first="florist", seed=7).opening
    )


def test_english_closes_a_deal_only_after_a_plain_yes(facing, tmp_path):
    session = facing("offer middle", first="florist", log=tmp_path / "log.jsonl")
    pending = session.say("sounds good to me")
    assert (pending.done, pending.deal, pending["confirm"]) == (False, None, MIDDLE)
    assert read_corpus(session.log_path).dialogues[0].end is None
    for line in ("ok, but only if it is high", "offer high", "I can't accept that high a setting"):
        with pytest.raises(InputError, match="yes or no"):
            session.say(line)
    assert session.say("yes").deal == MIDDLE
    assert read_corpus(session.log_path).dialogues[0].deal == MIDDLE
    assert session.undo() == pending
    assert read_corpus(session.log_path).dialogues[0].end is None
    assert session.say("accept").done


def test_a_plain_no_goes_back(facing):
    session = facing("accept")
    assert session.say("how about the middle?").confirm == MIDDLE
    reply = session.say("no")
    assert (reply.done, reply.confirm, session.turns) == (False, None, [])


def test_an_english_offer_is_confirmed_even_when_taken_later(facing):
    session = facing("", "accept")
    session.say("how about the middle?")
    assert session.say("acknowledge").confirm == MIDDLE


def test_a_typed_offer_binds_whatever_english_came_before(facing):
    session = facing("reject", "accept")
    session.say("how about high?")
    assert session.say("offer middle").deal == MIDDLE


def test_a_package_from_parts_is_seen_whole_before_it_binds(facing):
    session = facing("accept", "accept", scenario="job-offer", role="candidate")
    assert not session.say(f"offer {JOB}").confirm
    reply = session.say("offer car=no")
    assert not reply.done
    assert reply.confirm == dict(term.split("=") for term in f"{JOB} car=no".split())
    assert session.say("accept").deal == reply.confirm


def test_ok_but_is_a_counter_offer(facing):
    session = facing(f"offer {JOB} car=no", scenario="job-offer", role="candidate", first="employer")
    reply = session.say("ok, but only 8 hours")
    assert not (reply.done or reply.confirm)
    assert "hours=8" in session.turns[1].acts[-1]


def test_a_booking_that_was_read_back_is_not_confirmed_twice():
    talk = dialman.Conversation("appointment", seed=1)
    reply = talk.say("provide_info professional=physiotherapist half_day=monday-am time=09:30")
    booking = {"professional": "physiotherapist", "half_day": "monday-am", "time": "09:30"}
    assert reply.confirm == booking
    assert talk.say("yes").deal == booking


def test_two_people_take_turns():
    session = open_session("temperature", partner="human", first="florist", log=False)
    assert session.side == 0
    assert session.say("offer low").acts == []
    assert session.side == 1
    assert session.say("accept").deal == {"temperature": "low"}


def test_watching_goes_a_turn_at_a_time():
    session = open_session("temperature", player="altruist", partner="collectivist", seed=2, log=False)
    assert session.turns == []
    first = session.step()
    session.undo()
    assert session.turns == []
    assert session.step() == first
    with pytest.raises(InputError, match="no seat"):
        session.say("offer low")


def test_a_read_back_sets_the_deal_beside_no_deal():
    session = open_session("used-car", role="buyer", first="seller", seed=1, log=False)
    price = int(session.dialogue.package(1)["price"])
    assert f"worth {9400 - price:,} to you, and no deal is worth 0." in session.say("ok, it's a deal").text
    with pytest.raises(InputError, match="Answer yes or no"):
        session.record_hint()
