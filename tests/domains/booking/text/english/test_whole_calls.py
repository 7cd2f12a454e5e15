"""Lines whose meaning hangs on the call so far, on Wednesday 10 March 2027."""

from contextlib import suppress
from datetime import date

import pytest

from dialman import Conversation, InputError
from dialman.runtime.replay import open_log

OFFICE = """
kind = "booking"
bookings = "book.db"
resource = "solicitor"
calendar = "closed.ics"
[slots]
service = ["will", "conveyancing"]
solicitor = ["kerry", "may"]
day = []
time = []
name = "name"
phone = "phone"
[hours]
monday = "09:00-17:00"
thursday = "09:00-17:00"
friday = "09:00-17:00"
saturday = "09:00-13:00"
[facts]
price = { will = "£180", conveyancing = "£120" }
parking = "There is free parking behind the office"
[synonyms]
service = { conveyancing = ["selling a house"] }
"""
EVENTS = [("20270326T000000", "20270328T000000"), ("20270318T120000", "20270318T140000")]
UNNUMBERED = "provide_info service=conveyancing solicitor=kerry day=2027-03-12 time=10:00 name=jo"
WHOLE = f"{UNNUMBERED} phone=07700900123"


@pytest.fixture
def call(tmp_path):
    """The reply to the last of these lines."""
    events = "".join(f"BEGIN:VEVENT\nUID:{a}\nDTSTART:{a}\nDTEND:{b}\nEND:VEVENT\n" for a, b in EVENTS)
    (tmp_path / "closed.ics").write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
    (tmp_path / "office.toml").write_text(OFFICE, "utf-8")

    def call(*lines, **options):
        with Conversation(tmp_path / "office.toml", today="2027-03-10", seed=1, **options) as talk:
            return [talk.say(line) for line in lines][-1]

    return call


@pytest.fixture
def reference(call):
    return call(WHOLE, "yes").deal["reference"]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Can I book a will for Monday at 10"], "will on Monday 15 March at 10 am"),
        (["I want to update my will on Monday at 3pm"], "will on Monday 15 March at 3 pm"),
        (["Monday at 10", "Will please"], "will"),
        (["Will Kerry be free on Monday for conveyancing?"], "conveyancing on Monday 15 March with Kerry"),
        (["May I see May on Monday for conveyancing"], "Monday 15 March with May"),
        (["conveyancing on 3 May at 10"], "Monday 3 May at 10 am"),
        (["It's about selling our house, Monday please"], "conveyancing on Monday"),
        (["I'm calling for my mother, Edith Brown. She needs a will on Monday."], "for Edith Brown"),
        ([WHOLE, "That's fine but the surname is spelt L-E-I-G-H"], "What name"),
        (["Is Kerry in on Friday?", "Great, a will with her at 10"], "12 March at 10 am with Kerry"),
        (["How much is a will?", "I'd like a massage on Monday"], "not sure that we do that"),
        (["Can I bring Max in on Monday for a will"], "will on Monday 15 March"),
        (
            ["My neighbour's booked in on Friday at 10, can I have a will after her at 11?"],
            "12 March at 11 am",
        ),
        (["A will please, I've got all day Friday"], "will on Friday 12 March"),
        (["A will before the end of the month"], "by Wednesday 31 March"),
        (["A will on 27 March", "What about the Saturday after?"], "Saturday 3 April"),
        (["A will on 27 March", "the week after?"], "Saturday 3 April"),
        (["Are you open this Saturday?", "Great, a will at 10 then"], "Saturday 13 March at 10 am"),
        (["How much is a will?", "Fine. Monday at 11 please"], "will on Monday 15 March at 11 am"),
        (["How much is a will?", "And conveyancing?"], "The price is £120"),
        (["Is there parking?"], "There is free parking behind the office. W"),
        (["Are you open on the 26th?"], "We are closed on Friday 26 March."),
        (["Are you open on the 18th?"], "open 9 am to 12 pm and 2 pm to 5 pm on Thursday 18 March."),
        (["rule_out time=09:00..16:59; provide_info service=will"], "that avoids what you ruled out"),
    ],
)
def test_the_reply_shows_what_was_meant(call, lines, said):
    assert said.casefold() in call(*lines).text.casefold()


def test_a_closure_that_was_told_replays_without_the_calendar(call, tmp_path):
    call("Are you open on the 26th?", log=tmp_path / "call.jsonl")
    (tmp_path / "closed.ics").unlink()
    assert [*open_log(tmp_path / "call.jsonl").steps(0)[-1].after.finding.closed] == [date(2027, 3, 26)]


@pytest.mark.parametrize(
    "line",
    [
        "Yes, sorry, it's for my will",
        "Yes, my sister had her will done with you",
        "Yes, May said it would be fine",
        "Yes, her brother's there at 11 anyway",
    ],
)
def test_a_yes_that_names_another_value_books_nothing(call, line):
    with suppress(InputError):
        assert not call(WHOLE, line).done


@pytest.mark.parametrize(
    "line", ["Yes I will, thanks", "Yes, that will do", "Yes thanks, have a good weekend"]
)
def test_a_turn_of_phrase_is_no_value(call, line):
    assert call(WHOLE, line).deal["service"] == "conveyancing"


def test_thanks_and_a_farewell_do_not_throw_the_booking_away(call):
    with suppress(InputError):
        assert call(WHOLE, "Lovely, thanks very much, bye now").deal


def test_one_who_hesitates_is_told_that_nothing_is_booked(call):
    with pytest.raises(InputError, match="Say yes when you are happy"):
        call(WHOLE, "OK I'll have a think")


@pytest.mark.parametrize(
    ("line", "number", "time"),
    [
        ("07700 900123, best to call in the afternoon", "07700 900123", "10:00"),
        ("07700 900123, and can we make it 11?", "07700 900123", "11:00"),
        ("oh seven seven double oh nine hundred one two three", "07700900123", "10:00"),
        ("five five five, nine hundred and twelve, forty two", "55591242", "10:00"),
    ],
)
def test_a_phone_number_leaves_the_time_alone(call, line, number, time):
    booking = call(UNNUMBERED, line).confirm
    assert (booking["phone"], booking["time"]) == (number, time)


def test_part_of_a_spoken_number_is_asked_for_again(call):
    with pytest.raises(InputError, match="did not catch the phone number"):
        call(UNNUMBERED, "oh seven seven double oh")


def test_working_hours_rule_out_only_those_hours_of_those_days(call):
    line = "I work Monday to Friday nine to five. I need a will."
    rest = "provide_info solicitor=kerry name=jo phone=1234567; wish_for day=earliest time=earliest"
    assert call(line, rest).confirm["day"] == "2027-03-13"


def test_both_of_two_are_booked(call):
    line = "Can I book both my parents in for a will on Monday at 9 with Kerry? Sam Roy, 07700 900555"
    assert "Now for the next one" in call(line, "yes").text


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Cancel {}", "Yes, and rebook me for Monday at 11", "yes"], "Moved: conveyancing on Monday 15"),
        (["Cancel {}", "Yes, the Friday one"], "Cancelled"),
        (["Cancel {}", "Is there parking?", "yes"], "Cancelled"),
        (["Cancel {}", "OK, leave it then"], "I'll leave that booking"),
        (["My wife rang to cancel {} but please don't"], "keep it, move it or cancel it"),
        (["Move {} to Monday at 3", "Actually, cancel it"], "Shall I cancel it?"),
        (["Move {} to Monday at 3", "Just cancel the whole thing"], "Shall I cancel it?"),
    ],
)
def test_an_errand_can_turn_into_another(call, reference, lines, said):
    assert said in call(*(line.format(reference) for line in lines)).text


def test_a_yes_to_a_move_never_cancels(call, reference):
    with pytest.raises(InputError, match="Is it right as it stands"):
        call(f"Move {reference} to Monday at 3", "Yes, and cancel the old one")


@pytest.mark.parametrize("joint", [" ", "-", ", "])
def test_a_reference_may_be_spelt_out(call, reference, joint):
    spelt = joint.join(reference.replace("-", ""))
    assert call("I need to cancel", f"It's {spelt}").acts == ["confirm_cancellation"]


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ("conveyancing with Kerry on the twenty fifth at nine thirty", {"day": "2027-03-25"}),
        ("conveyancing with Kerry on the twelth at nine thirty", {"day": "2027-03-12"}),
        ("conveyancing with Kerry on Friday @ 3", {"time": "15:00"}),
    ],
)
def test_a_day_or_a_time_as_people_spell_it(call, line, terms):
    assert terms.items() <= call(line, "provide_info name=jo phone=07700900123", "yes").deal.items()


def test_a_day_in_a_remark_after_a_yes_neither_books_nor_moves(call):
    reply = call(WHOLE, "Yes, and my wife may ring about one for herself on Monday")
    assert not reply.deal and "You mentioned Monday" in reply.text


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("I've got a puncture, can I bring it in today?", "service=puncture-repair day=2027-04-19"),
        ("can i book a ful servcie for wendesday", "service=full-service day=2027-04-21"),
        ("a repair for my brake on Friday", "service=brake-repair day=2027-04-23"),
        ("I need a repair on Friday", "leave_unclear"),
        ("need my breaks fixed on saturday", "service=brake-repair day=2027-04-24"),
        (
            "Gears please. I can't do today, tomorrow or Friday.",
            "rule_out day=2027-04-19 day=2027-04-20 day=2027-04-23",
        ),
        (
            "There's no way I can get there before 2, and tomorrow's out. Today or Friday for gears.",
            "time=14:00..",
        ),
    ],
)
def test_a_trouble_a_slip_or_a_refusal_is_understood(tmp_path, line, understood):
    (tmp_path / "bikes.toml").write_text(
        'kind = "booking"\n[slots]\nservice = ["puncture-repair", "full-service", "brake-repair", "gears"]\n'
        'day = []\ntime = []\n[hours]\nmonday = "09:00-17:00"\nfriday = "09:00-17:00"\n'
        '[synonyms]\nservice = { puncture-repair = ["puncture"], brake-repair = ["brakes"] }\n'
    )
    talk = Conversation(tmp_path / "bikes.toml", today="2027-04-19", seed=0)
    talk.say(line)
    assert understood in "; ".join(next(turn for turn in talk.session.turns if turn.english).acts)
