"""What the receptionist promises, in model-written lines to a clinic on Wednesday 10 March 2027."""

from contextlib import suppress

import pytest

from dialman import Conversation, InputError
from dialman.domains.booking.diary.wishes import merged

CLINIC = """
kind = "booking"
bookings = "book.db"
resource = "therapist"
[slots]
service = ["assessment", "follow-up", "massage"]
therapist = ["helen", "omar", "grace"]
day = []
time = []
name = "name"
phone = "phone"
[hours]
monday = "09:00-18:00"
tuesday = "09:00-18:00"
wednesday = "09:00-18:00"
thursday = "09:00-20:00"
friday = "09:00-18:00"
[hours.grace]
tuesday = "09:00-13:00"
[facts]
price = { follow-up = "£42" }
cancellation_fee = "There is no charge with a day's notice"
phone = "01743 555010"
"""
WHOLE = "Follow-up with Helen Friday at 3, Bob Tan, 07700 900116"
UNNAMED = "Massage with Helen on Thursday at 3"
BOB = "for Bob Tan, phone number 07700 900116"


@pytest.fixture
def call(tmp_path):
    """The reply to the last of these lines."""

    def call(*lines, scenario=CLINIC):
        (tmp_path / "clinic.toml").write_text(scenario, "utf-8")
        with Conversation(tmp_path / "clinic.toml", today="2027-03-10", seed=0) as talk:
            return [talk.say(line) for line in lines][-1]

    return call


@pytest.mark.parametrize(
    "line",
    [
        "Yes, the following week",
        "Yes, the following day",
        "Yes, the following month",
        "Yes, the next one",
        "Yes, with Helen's colleague",
        "👍👎",
        "👍?",
    ],
)
def test_a_yes_with_a_change_books_nothing(call, line):
    with suppress(InputError):
        assert "Booked" not in call(WHOLE, line).text


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([WHOLE, "Yes, Friday at 3 is perfect, thanks"], "Booked: a follow-up on Friday 12 March at 3 pm"),
        ([WHOLE, "Yes, the following week"], "So that is a follow-up on Friday 19 March at 3 pm"),
        ([f"{UNNAMED}, Bob Tan, 07700 900116", "the following Friday please"], "massage on Friday 19 March"),
        (["I'm ringing following a fall at work, can I see Helen Friday at 3?"], "Which service"),
        (
            ["Follow-up with Helen any weekday except Thursday and Friday"],
            "a Monday, Tuesday or Wednesday with",
        ),
        ([WHOLE, "No, Friday's out, and so is Thursday", "the earliest after today"], "Monday 15 March"),
        ([WHOLE, "My NHS number is 943 476 5919"], BOB),
        ([WHOLE, "My GP's number is 01743 111222 if you need my notes"], BOB),
        ([WHOLE, "I tried ringing 01743 555010 but nobody answered"], BOB),
        ([WHOLE, "Yes. My Bupa membership number is 0123456789"], BOB),
        ([WHOLE, "My policy number is 12345678, and my mobile is 07700 900222"], "number 07700 900222"),
        ([UNNAMED, "half four", "Jo Li", "07700 900500"], "at 4:30 pm with Helen for Jo Li"),
        ([UNNAMED, "Nia Webb", "Nia Webb 07700 900500"], "for Nia Webb,"),
        ([WHOLE, "Yes, it's Tam not Tan"], "for Bob Tam,"),
        ([WHOLE, "My surname is Okafor"], "for Bob Okafor,"),
        ([WHOLE, "No, it's Rob"], "for Rob Tan,"),
        (["Follow-up with Grace please", "Is she in on Friday?"], "Grace does not work on Fridays."),
        ([UNNAMED, "When am I due in?", "no leave it"], "massage on Thursday 11 March at 3 pm with Helen"),
        ([WHOLE, "Yes, and put me down for the Friday after as well"], "Friday 19 March"),
        (["What days does Grace work?"], "Grace works 9 am to 1 pm on Tuesday."),
        (["Are you open Good Friday?"], "Which date do you mean?"),
        ([WHOLE, "what have you got?", "4 pm"], f"at 4 pm with Helen {BOB}"),
        (["Massage with Helen before the 21st", "as close to it as possible"], "Friday 19 March"),
        (
            ["Massage with Helen before the 21st", "the latest you have", "Jo Li", "07700 900500"],
            "19 March at 5:30",
        ),
        ([WHOLE.replace("at 3", "at 10"), "later", "later"], "So, after 12 pm."),
        (["Massage on Friday, not Helen, with Priya"], "Which would you like: Omar or Grace?"),
        (["What time is Bob Tan's appointment?"], "What is the reference"),
        (["My knee is swollen. Friday at 3 with Helen?", "I don't mind"], "I need to know which"),
        (["Friday at 3 with Helen, Jo Li, 07700 900500", "I don't mind"], "So that is an assessment"),
        (["Massage on Friday, befor 11"], "before 11 am"),
        (["Massage on Friday aftr 3"], "after 3 pm"),
        (["Just a massage, no assessment, Friday at 10"], "a massage on Friday"),
        (["Anything apart from a massage, Friday at 10"], "Which would you like"),
        (["Massage on Friday, heading out at 12 so after that"], "after 12 pm"),
        (["Massage on Friday, Preferably 3"], "at 3 pm"),
        ([UNNAMED, "Fab Moretti", "07700 900500"], "for Fab Moretti,"),
        ([WHOLE, "yes, and a massage straight after"], "Booked: a follow-up"),
        ([WHOLE, "yes, and an assessment the same day"], "Booked: a follow-up"),
        (
            [WHOLE, "Yes and a massage too", "Omar next Thursday at 2, Al Tan", "no, same day but at 11"],
            "18 March at 11",
        ),
        ([WHOLE, "Yes and a massage too", "Omar, right after my yoga class"], "Which day"),
        ([UNNAMED, "Fiona McKay", "07700 900500"], "for Fiona McKay,"),
        ([UNNAMED, "Bev Long, 07700 900500"], "for Bev Long,"),
        ([f"{UNNAMED}, Bev Long", "07700 900500"], "for Bev Long,"),
        ([UNNAMED, "Long", "07700 900500", "It's Bev Long"], "for Bev Long,"),
        (["Need a massage Thursday, going out at 7"], "ending by 7 pm"),
        ([WHOLE, "Yes and a massage straight after"], "assage on Friday 12 March at 3:30 pm"),
        (
            [WHOLE, "Yes and a massage too", "Omar, straight after the follow-up"],
            "12 March at 3:30 pm with Omar",
        ),
        ([WHOLE, "Yes please. Do I need a patch test?"], f"at 3 pm with Helen {BOB}"),
        ([WHOLE, "👍"], "Booked"),
        (["Is Omar in tomorrow?"], "Omar works 9 am to 8 pm on Thursday."),
        (["Massage Monday to Wednesday next week"], "between Monday 15 March and Wednesday 17 March"),
        (["Massage on the 14th... actually no the 15th, april, at 11"], "Thursday 15 April at 11 am"),
        ([WHOLE, "I have a party at 4, can I come half an hour earlier?"], "at 2:30 pm"),
        (["Massage. I'm away on the 15th, so any day after that"], "from Tuesday 16 March on"),
        (["A massage on Friday, I hurt my neck on a Boeing 7"], "a massage on Friday 12 March. Who"),
    ],
)
def test_a_call(call, lines, said):
    assert said in call(*lines).text


@pytest.mark.parametrize("when", ["next Friday", "the week after"])
def test_the_same_again_is_a_second_booking(call, when):
    deal = call(WHOLE, f"Yes, and the same again {when}", "yes").deal
    assert (deal["day"], deal["day_2"], deal["time_2"]) == ("2027-03-12", "2027-03-19", "15:00")
    assert (deal["service_2"], deal["therapist_2"], deal["name_2"]) == ("follow-up", "helen", "Bob Tan")


def test_straight_after_a_booking_that_ends_at_midnight_is_on_the_next_day(call):
    nights = CLINIC.replace('friday = "09:00-18:00"', 'friday = "00:00-24:00"\nsaturday = "00:00-24:00"')
    lines = WHOLE.replace("at 3", "at 11:30 pm"), "Yes and a massage straight after"
    assert "massage on Saturday 13 March at 12 am" in call(*lines, scenario=nights).text


def test_a_move_keeps_off_the_day_that_was_ruled_out(call):
    reference = call(WHOLE, "yes").deal["reference"]
    lines = (
        f"I can't make Friday, my reference is {reference}",
        "move it",
        "any day after that, in the afternoon",
    )
    assert "Monday 15 March" in call(*lines).text


def test_a_question_about_cancelling_cancels_nothing(call):
    text = call(f"What would it cost if I cancelled {call(WHOLE, 'yes').deal['reference']}?").text
    assert "There is no charge" in text and "£42" not in text and "Shall I cancel" not in text


def test_the_number_of_a_booking_is_changed(call):
    before = call(WHOLE, "yes").deal
    reply = call(f"Please change the phone number on {before['reference']} to 07700 900999", "yes")
    assert reply.text.startswith("Changed: ") and reply.deal == before | {"phone": "07700 900999"}


def test_an_empty_line_is_asked_again_in_english(call):
    with pytest.raises(InputError, match=r"^Sorry, I did not catch that\. Could you say it again\?$"):
        call(" ")


def test_thanks_end_a_call_when_nothing_is_free(call):
    one_slot = "days_ahead = 3\n" + CLINIC.split("[hours]")[0] + '[hours]\nfriday = "15:00-15:30"\n'
    for who in ("Helen", "Omar", "Grace"):
        assert call(WHOLE.replace("Helen", who), "yes", scenario=one_slot).deal
    assert "fully booked" in call("A massage please", scenario=one_slot).text
    assert call("A massage please", "ok thanks", scenario=one_slot).done


@pytest.mark.parametrize(
    ("groups", "one"),
    [
        ([["17:00.."], ["17:31.."]], [("17:31..",)]),
        ([["10:01.."], ["..15:00"], ["latest"]], [("10:01..15:00",), ("latest",)]),
        ([["monday", "friday"], ["friday"]], [("friday",)]),
        ([["..10:00"], ["15:00.."]], [("..10:00",), ("15:00..",)]),
    ],
)
def test_ranges_that_narrow_each_other_are_said_as_one(groups, one):
    assert merged(groups) == one


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("I can swim but my kick needs work. Friday?", "Which"),
        ("The baby swim on Friday please", "So, a baby swim"),
        ("Life saving on Friday please", "So, a lifesaving"),
    ],
)
def test_a_word_of_the_business_itself_names_no_service(call, line, said):
    services = '"baby swim", "adult lesson", "lifesaving"'
    school = 'title = "Otter Swim School"' + CLINIC.replace('"assessment", "follow-up", "massage"', services)
    text = call(line, scenario=school.replace('price = { follow-up = "£42" }', "")).text
    assert said in text and text.startswith("So, a") == said.startswith("So, a")
