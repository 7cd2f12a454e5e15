"""A caller's English, on Monday 4 January 2027."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

import dialman
from dialman.core.registry import starter
from dialman.domains.booking.text.call.acts import as_text, as_word
from dialman.errors import UnclearError
from dialman.scenarios import load_scenario, scenario_from

SALON = load_scenario(starter("booking"))
OFFER = "confirm_implicit day=2027-01-08; offer time=09:00 time=09:30 time=10:00"
READ_BACK = "confirm_booking service=cut stylist=ana day=2027-01-08 time=10:00"


def read(text, after="request_info day"):
    acts = dialman.parse(SALON, text, after=after, today="2027-01-04")
    return "; ".join(acts).replace("2027-", "").replace("provide_info ", "")


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("tomorrow after 3", "day=01-05; wish_for time=15:01.."),
        ("February 12th", "day=02-12"),
        ("the twenty-second of March", "day=03-22"),
        ("March twenty fourth one thirty p m", "day=03-24 time=13:30"),
        ("this Friday", "day=01-08"),
        ("next Friday", "day=01-15"),
        ("a week on Friday", "day=01-15"),
        ("the day after March 8th", "day=03-09"),
        ("Feb. 3rd", "day=02-03"),
        ("Can I see Ben on Tuesday about a colour", "service=colour stylist=ben day=01-05"),
        ("25/3", "day=03-25"),
        ("sometime next week", "wish_for day=01-11..01-17"),
        ("Jan 12 or Jan 13", "wish_for day=01-12 day=01-13"),
        ("before Jan 15", "wish_for day=..01-14"),
        ("I'm away until January 18th", "wish_for day=01-19.."),
        ("I'm away on the 12th", "rule_out day=01-12"),
        ("I work every day except Friday", "day=01-08"),
        ("any day apart from today", "wish_for day=any; rule_out day=01-04"),
        ("before the weekend", "wish_for day=..01-08"),
        ("two weeks today", "day=01-18"),
        ("I was wondering if you had a cut on Wednesday", "service=cut day=01-06"),
        ("anyone but Ben on Friday", "wish_for stylist=any; rule_out stylist=ben; day=01-08"),
        ("tomorrow, just not first thing", "day=01-05; wish_for time=10:00.."),
        ("anyone but Ben", "wish_for stylist=any; rule_out stylist=ben"),
        ("I had Ben last time and didn't like it", "wish_for stylist=any; rule_out stylist=ben"),
        ("Hi, this is Ben Carter, I'd like a haircut", "name=^ben_^carter; service=cut"),
        ("I need to cancel my haircut on January 8th", "cancel_booking"),
        ("can I move my booking from Tuesday to Friday?", "move_booking; wish_for day=friday"),
        (
            "I can't do tomorrow morning but the afternoon's fine",
            "rule_out time=..11:59; day=01-05; wish_for time=12:00..17:59",
        ),
        ("Tuesday at 10, no sorry, I mean Wednesday", "day=01-06 time=10:00"),
        ("Hi it's Sarah Jones, I'd like a cut", "name=^sarah_^jones; service=cut"),
        ("I have a cut with Ana on Jan 8 at 10am and need to move it", "move_booking"),
        ("whoever is free on Jan 9th", "wish_for stylist=any; day=01-09"),
        ("are you open on Saturdays?", "ask_about hours day=saturday"),
        ("Ana asked me to book a cut with her on Friday", "service=cut stylist=ana day=01-08"),
        ("Not this Saturday, the one after", "rule_out day=01-09; day=01-16"),
        ("not this week but next", "rule_out day=01-04..01-10; wish_for day=01-11..01-17"),
        ("I can't do this week or next", "rule_out day=01-04..01-10 day=01-11..01-17"),
        ("not this Friday but next", "rule_out day=01-08; day=01-15"),
        ("this side of the weekend", "wish_for day=..01-08"),
        ("February, but not the first week", "rule_out day=02-01..02-07; wish_for day=02-01..02-28"),
        (
            "Tuesday morning or Friday afternoon",
            "wish_for day=01-05 day=01-08 time=01-05@..11:59 time=01-08@12:00..17:59",
        ),
        (
            "anything but Monday or Tuesday next week",
            "rule_out day=monday day=tuesday; wish_for day=01-11..01-17",
        ),
        ("I usually have a colour but this time only the ends off, a trim", "service=cut"),
        ("I'm on holiday on Jan 12", "rule_out day=01-12"),
        ("I usually have a colour but I can't do Fridays", "rule_out day=friday; service=colour"),
        (
            "Ben did a great job last time so I'd like to go back to him for a trim on Friday",
            "service=cut stylist=ben day=01-08",
        ),
        ("No, I need it on the 13th instead at 3:30 pm", "day=01-13 time=15:30"),
        ("Not that day. Try March 11th", "day=03-11"),
        ("not Friday", "rule_out day=friday"),
        ("not tomorrow thanks", "rule_out day=01-05"),
        ("ok bye", "goodbye"),
        ("Ana on Friday or Ben on Tuesday", "stylist=ana day=01-08"),
        (
            "Tuesday morning/Friday afternoon",
            "wish_for day=01-05 day=01-08 time=01-05@..11:59 time=01-08@12:00..17:59",
        ),
        ("not Friday morning", "rule_out time=friday@..11:59"),
        ("the cheapest one please", "service=cut; ask_about price"),
        ("which is cheaper?", "ask_about price"),
        ("the Friday before the 20th", "day=01-15"),
        ("near the end of the month", "wish_for day=01-25..01-31"),
        ("Friday at ate a m", "day=01-08 time=08:00"),
        (
            "My train gets in at 1:15 and you're half an hour's walk, so any time after I get there",
            "wish_for time=13:46..",
        ),
        (
            "Can I book cuts for me and my daughter on Thursday with Ana?",
            "service=cut stylist=ana day=01-07; book_another; service=cut stylist=ana day=01-07",
        ),
        ("A cut for me and my daughter", "service=cut; book_another; service=cut"),
        ("who do you have?", "request_info stylist"),
        ("can I speak to a person?", "ask_about staff"),
        ("how much is a colour?", "ask_about price service=colour"),
    ],
)
def test_a_wish_is_read_as_it_was_meant(text, acts):
    assert read(text) == acts


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("the second one", "time=09:30"),
        ("quarter to 3", "time=14:45"),
        ("before 11", "wish_for time=..10:59"),
        ("not before 2", "wish_for time=14:00.."),
        ("I have to leave by 4", "wish_for time=by-16:00"),
        ("I have a meeting at 10", "rule_out time=10:00..10:59"),
        ("between 2 and 4", "wish_for time=14:00..15:59"),
        ("I work until 5", "wish_for time=17:00.."),
        ("the last slot of the day", "wish_for time=latest"),
        ("something later", "wish_for time=10:01.."),
        ("none of those work", "confirm_neg"),
        ("it's for my son, he's 11", "small_talk"),
    ],
)
def test_an_answer_to_an_offer(text, acts):
    assert read(text, OFFER) == acts


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Friday January 14th", "14 January is a Thursday"),
        ("4/3", "Thursday 4 March or Saturday 3 April"),
        ("a cut after Easter", "did not catch when"),
        ("February 30th", "no such date"),
        ("cut and colour please", "one at a time"),
        ("my sister arrives on Tuesday", "You mentioned"),
        ("a cut with Priya", "nobody called Priya"),
        ("Ana suggested I come in for a colour on the 12th", "You mentioned Ana"),
        ("I usually have a colour but this time only the ends off", "You mentioned colour"),
        ("I always have a cut but I fancy going blonde, Friday", "You mentioned cut"),
        ("I'm growing out my colour so just an inch off on Friday", "You mentioned colour"),
        ("weekends only, and not this one", "what you meant by 'not this one'"),
        ("a cut on Friday with the man", "not sure who"),
        ("cut on wednesday at elevin", "did not catch when"),
        ("cut on the twelft at 2", "did not catch when"),
        ("a cut on Thursday between my 10 o'clock and my 2 o'clock meetings", "like to come"),
        ("I had a cut on the 2nd and need another three weeks after that", "did not catch when"),
        ("a cut in a couple of weeks, a Tuesday ideally", "did not catch when"),
        ("I'm away from the 11th for a week, cut when I'm back", "You mentioned 'a week'"),
        ("I work mornings, cut on Friday", "You mentioned 'mornings'"),
        ("a massage please", "not sure that we do that"),
    ],
)
def test_what_is_in_doubt_is_asked_about(text, question):
    with pytest.raises(UnclearError, match=question):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "yes but tomorrow",
        "yes, next week",
        "yes, 10 pm",
        "Great, Saturday at 10 then",
        "yes, with Priya",
        "yes, with the manager",
        "yes, at the other branch",
        "ok hang on",
        "Yes. Actually no, cancel that",
        "yes, after Easter",
        "yes please cancel it",
        "ok, let me check with my wife first",
        "sure, if it's under 30 pounds",
    ],
)
def test_a_yes_that_carries_anything_else_is_no_yes(text):
    try:
        acts = read(text, READ_BACK)
    except UnclearError:
        acts = ""
    assert "confirm_pos" not in acts


def test_a_limit_that_the_read_back_meets_changes_nothing():
    assert read("Perfect, I finish at 9:15", READ_BACK) in ("time=10:00", "acknowledge")


def test_one_who_is_away_for_a_while_is_booked_for_their_return():
    assert read("I'm in Glasgow from Tuesday to the 20th. A cut once I'm home.").endswith(
        ("day=01-20..", "day=01-21..")
    )


def test_a_short_answer_is_of_the_slot_that_was_asked_for():
    assert read("the colour", "request_info service") == "service=colour"


def test_with_one_person_there_is_no_doubt_who_is_meant():
    hours, slots = {"friday": "09:00-17:00"}, {"vet": ["al"], "day": [], "time": []}
    vet = scenario_from({"kind": "booking", "resource": "vet", "slots": slots, "hours": hours}, "vet")
    assert dialman.parse(vet, "Book me in with him on Friday", today="2027-01-04") == [
        "provide_info day=2027-01-08"
    ]


def test_a_yes_picks_none_of_several_times_that_were_not_asked_for():
    with pytest.raises(UnclearError, match="Which would you like: 9 am or 9:30 am"):
        read("yes", "inform_unavailable time=08:00; offer time=09:00 time=09:30")


def test_one_who_is_content_with_their_booking_keeps_it():
    assert read("that's fine, thanks", "request_errand") == "confirm_neg"


@pytest.mark.parametrize("text", ["yes please", "perfect, see you then", "Yes, Friday at 10 with Ana"])
def test_a_yes_may_say_the_booking_again(text):
    assert read(text, READ_BACK) == "confirm_pos"


@pytest.mark.parametrize("text", ["Ó Súilleabháin-McDonald", "a=b; c,d_e ^f 100% Straße", "李 娜"])
def test_free_text_survives_being_an_act(text):
    [(_, word)] = dialman.acts.Act.parse(f"provide_info name={as_word(text)}").arguments
    assert as_text(word) == text


def test_the_manuals_questions_are_asked_as_it_says():
    page = (Path(__file__).parents[5] / "docs" / "callers.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.*) \| (.*\?) \|$", page)
    assert len(rows) > 5
    for text, question in rows:
        with pytest.raises(UnclearError, match=re.escape(question)):
            read(text)


def test_any_jumble_gives_acts_of_the_scenario_or_a_question():
    rng = random.Random(0)
    words = (
        "yes,no,not,but,or,and,to,until,from,before,after,by,between,the,at,on,Friday,weekends,next week,the 31st,4/3,"
        "tomorrow,May,0,1,12,99,1430,23:59,12 am,half past,morning,evening,an hour,999 months,later,the day after,"
        "same time,the second one,Ben,Priya,cut,colour,anyone,move my booking,cancel,I work,away,another,how much,?,."
    )
    asked = ["request_info day", "request_info name", "request_errand", OFFER, READ_BACK]
    for _ in range(250):
        with suppress(UnclearError):  # any other error, as for an act that cannot be resolved, fails the test
            assert read(" ".join(rng.choices(words.split(","), k=rng.randint(1, 9))), rng.choice(asked))


@pytest.mark.parametrize(
    "name", ["Bo Ek", "Cy", "Ben", "April Jones", "Nguyen Thi Thu", "Mr. J. R. Hartley", "will smith", "李娜"]
)
def test_a_name_is_taken_whole(name):
    assert read(name, "request_info name") == f"name={as_word(name)}"


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Who would you like to see?", ["request_info stylist"]),
        ("I have tomorrow or Friday", ["offer day=2027-01-05 day=2027-01-08"]),
    ],
)
def test_someone_who_plays_the_receptionist_has_the_same_dates(text, acts):
    assert dialman.parse(SALON, text, role="receptionist", today="2027-01-04") == acts


@pytest.mark.parametrize(
    "line", ["Ana suggested I come in for a colour on the 12th", "a colour after Easter"]
)
def test_only_an_answer_passes_a_question_and_it_changes_nothing_else(line, tmp_path):
    talk = dialman.Conversation(SALON, today="2027-01-04", bookings=tmp_path / "book.db")
    question = talk.say(line).text
    assert talk.say("yes").text in question
    reply = talk.say("I don't mind")
    for _ in range(8):
        if not reply.done:
            asked = reply.acts[-1]
            reply = talk.say(
                "Jo Li" if "info name" in asked else "I don't mind" if "request" in asked else "yes"
            )
    assert reply.deal["service"] == "colour"
