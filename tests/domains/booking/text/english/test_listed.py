import pytest

import dialman
from dialman.language.lexicon import Lexicon, Topic

PATIENT = "appointment patient"
READ_BACK = "confirm_booking professional=physiotherapist half_day=monday-am time=09:30"
TIMES = "offer time=09:30 time=10:00"


@pytest.mark.parametrize(
    ("after", "text", "acts"),
    [
        ("", "physio on Monday morning", "provide_info professional=physiotherapist half_day=monday-am"),
        ("", "Tuesday at 3", "provide_info half_day=tuesday-pm time=15:00"),
        ("", "I am free on wendesday am", "provide_info half_day=wednesday-am"),
        ("", "good morning, the GP please", "greet; provide_info professional=doctor"),
        ("", "not the physio, the doctor", "provide_info professional=doctor"),
        ("", "I can't do Monday morning but Friday pm works", "provide_info half_day=friday-pm"),
        ("", "what's free?", "request_info"),
        ("", "never mind", "walk_away"),
        ("request_info time", "any time", "request_info time"),
        (TIMES, "the second one", "provide_info time=10:00"),
        (TIMES, "option 2", "provide_info time=10:00"),
        (TIMES, "either", "provide_info time=09:30"),
        (TIMES, "neither", "confirm_neg"),
        (TIMES, "yes", "? Which would you like: 09:30 or 10:00?"),
        ("offer half_day=monday-am half_day=tuesday-pm", "monday", "provide_info half_day=monday-am"),
        ("", "monday", "? Which would you like: monday-am or monday-pm? Say it in full."),
        ("", "a nurse", "? Which would you like: community-nurse or diabetes-nurse? Say it in full."),
        (READ_BACK, "yes please, thanks, bye", "confirm_pos; thank; goodbye"),
        (READ_BACK, "no, Tuesday", "confirm_neg; provide_info half_day=tuesday-am"),
        (READ_BACK, "yes but at 10", "confirm_neg; provide_info time=10:00"),
        (READ_BACK, "make it the afternoon", "confirm_neg; provide_info half_day=monday-pm"),
    ],
)
def test_patient(read, after, text, acts):
    assert read(PATIENT, text, after) == acts


@pytest.mark.parametrize(
    "text",
    ["14:30", "2:30", "2.30pm", "2:30 p.m.", "1430", "14h30", "two thirty", "half past two", "half 2"],
)
def test_ways_to_write_a_time(read, text):
    assert read(PATIENT, text) == "provide_info time=14:30"


@pytest.mark.parametrize("text", ["doctor at 9:15", "quarter to ten", "9:30 pm"])
def test_a_time_that_is_not_on_the_list_is_asked_about(read, text):
    assert read(PATIENT, text).startswith("? Which would you like: 09:00,")


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Who would you like to see?", "request_info professional"),
        ("I have 9:30, 10:00 or 11", "offer time=09:30 time=10:00 time=11:00"),
        ("The doctor, is that right?", "confirm_explicit professional=doctor"),
        ("So, the doctor. What time?", "confirm_implicit professional=doctor; request_info time"),
        ("Shall I book it?", "confirm_booking"),
        ("Sorry, that's not available", "inform_unavailable"),
    ],
)
def test_receptionist(read, text, acts):
    assert read("appointment receptionist", text, "provide_info professional=doctor") == acts


def test_a_number_is_told_from_a_time(read):
    assert read("restaurant guest", "friday at 8 for 8") == "provide_info party=8 day=friday time=20:00"
    assert read("restaurant guest", "me and 3 friends") == "provide_info party=4"
    assert read("restaurant guest", "a table for 7").startswith("? Which would you like: 2, 3,")


@pytest.mark.parametrize("text", ["2027-03-08", "March 8th", "the 8th of march", "8 Mar", "Monday"])
def test_dates(read, text):
    lexicon = Lexicon(("provide_info",), (Topic("day", ("2027-03-08", "2027-03-09"), {}),))
    assert read(lexicon, text) == "provide_info day=2027-03-08"


@pytest.mark.parametrize(
    ("scenario", "after", "text"),
    [
        (
            "appointment",
            "confirm_booking professional=doctor half_day=monday-am time=09:30",
            "yes, on Saturday",
        ),
        ("appointment", "request_info half_day", "I'm busy Tuesday afternoon"),
        ("appointment", "request_info time", "before 10"),
        ("appointment", "", "I've had a cough for 10 days"),
        ("appointment", "offer time=09:30 time=10:00", "first, can I ask about parking?"),
    ],
)
def test_with_no_dates_a_mention_or_a_bound_is_asked_about(scenario, after, text):
    with pytest.raises(dialman.InputError):
        dialman.parse(scenario, text, after=after)


def test_a_bound_that_leaves_a_choice_is_not_dropped_beside_a_value(read):
    assert (
        read(PATIENT, "the doctor, after 3")
        == "? Which would you like: 15:30, 16:00 or 16:30? Say it in full."
    )


@pytest.mark.parametrize("text", ["yes, with the dentist", "yes, make it tomorrow", "yes, on Saturday"])
def test_a_yes_with_what_the_scenario_lacks_is_no_yes(read, text):
    assert "confirm_pos" not in read(PATIENT, text, READ_BACK)


def test_a_question_has_the_scenarios_own_words():
    with pytest.raises(dialman.InputError, match="Monday morning or Monday afternoon"):
        dialman.parse("appointment", "Monday")
