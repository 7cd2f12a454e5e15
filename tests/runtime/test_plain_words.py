import pytest

from dialman.errors import InputError
from dialman.review import coach, report
from dialman.review.case import Case
from dialman.review.first_look import first_look
from dialman.runtime.opening import open_session


def test_someone_who_writes_english_reads_no_notation():
    session = open_session("job-offer", first="candidate", seed=1, log=False)
    with pytest.raises(InputError) as refusal:
        session.say("accept")
    session.say("I would like a salary of 120,000 and a leased car")
    hint = coach.quick_hint(Case.of(session))
    shown = [refusal.value, *(session.words(turn.acts) for turn in session.turns), report.hint_blocks(hint)]
    shown += [session.to_type(option.line) for option in hint.options]
    assert "offer a salary of 120,000 and a leased car" in shown
    assert "=" not in str(shown).replace("lines=", "")
    for option in hint.options:
        assert "; ".join(session.preview(session.to_type(option.line)).acts) == option.line


def test_acts_are_shown_to_those_who_type_them_until_they_choose():
    session = open_session("shop", seed=1, log=False)
    shown = []
    for line in ("greet", "offer rent=30", "acknowledge", "Why do you want that?"):
        session.say(line)
        shown.append(session.shows_acts)
    session.toggle_acts()
    session.say("What matters most to you?")
    assert [*shown, session.shows_acts] == [False, True, True, False, True]


def test_the_table_has_both_offers_with_ones_own_points():
    session = open_session("used-car", partner="human", first="seller", seed=0, log=False)
    session.say("offer 10000")
    session.say("offer 8000")
    assert session.dialogue.offers(1).rows == [("price", "$10,000", "$8,000", "-600/1,400")]


def test_the_first_look_has_the_result_and_what_was_left():
    session = open_session("used-car", first="buyer", seed=0, log=False)
    session.say("walk_away")
    assert first_look(Case.of(session)).debrief.unclaimed.value == 9400 - 7600
