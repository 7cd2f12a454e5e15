"""What the receptionist does with a caller's acts: wishes, questions, several bookings, and crashes."""

import random
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from dialman import Conversation, FinishedError, InputError
from dialman.cli import dialman
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario

CUT = "provide_info service=cut name=jo"
TEN = f"{CUT} stylist=ana day=2027-01-05 time=10:00"
NEXT_WEEK = "wish_for day=2027-01-11..2027-01-17"
TABLE = """Doctor,Day,Time,Status,Price,Address,Parking
Rao,2027-01-05,09:00,free,£60,1 High St,Behind the shop.
Rao,2027-01-05,10:00,taken,£60,9 Patient Road,
Rao,2027-01-06,09:00,free,£60,4 Low Road,On the street.
Lee,2027-01-05,09:00,free,£45,1 High St,Behind the shop.
"""


def held(salon):
    return [f"{b.start:%d %H:%M} {b.values['name']}" for b in salon.ledger().bookings()]


def clinic(folder, table=TABLE):
    (folder / "free.csv").write_text(table, "utf-8")
    slots = '[slots]\ndoctor = []\nday = []\ntime = []\n[columns]\nParking = "fact"'
    (folder / "clinic.toml").write_text(f'kind = "booking"\ncalendar = "free.csv"\n{slots}')
    return load_scenario(folder / "clinic.toml")


def test_a_range_and_an_exclusion_are_said_back_and_their_best_fit_is_not(call):
    reply = call(f"{NEXT_WEEK}; rule_out day=monday; wish_for time=15:01..").last
    assert "etween Monday 11 January and Sunday 17 January after 3 pm" in reply.text
    assert "Not on a Monday" in reply.text and "Tuesday" not in reply.text + str(reply.acts)


def test_not_minding_keeps_a_range_unless_nothing_in_it_is_free(call):
    wishes = f"{CUT} stylist=ana time=10:00"
    assert call(f"{wishes}; {NEXT_WEEK}", "wish_for day=any").last.confirm["day"] == "2027-01-11"
    assert call(f"{wishes}; wish_for day=sunday", "wish_for day=any").last.confirm["day"] == "2027-01-04"


@pytest.mark.parametrize("refusal", [["confirm_neg time"], ["confirm_neg", "confirm_neg time"]])
def test_turning_down_a_pick_from_a_range_keeps_the_range(call, refusal):
    wishes = f"{CUT} stylist=ana day=2027-01-05; wish_for time=15:01..; wish_for time=earliest"
    assert call(wishes, *refusal).last.acts[-1] == "offer time=16:00 time=16:30"


@pytest.mark.parametrize("aside", ["acknowledge", "ask_about price"])
def test_an_offer_is_made_again_after_an_aside(call, aside):
    talk = call(f"{CUT} stylist=ana day=2027-01-05; wish_for time=..11:59")
    assert talk.last.acts[-1].startswith("offer") and talk.say(aside).acts[-1] == talk.last.acts[-1]


def test_each_of_two_days_keeps_its_own_hours(call):
    wishes = (
        f"{CUT} stylist=ana; wish_for day=tuesday day=friday; wish_for time=tuesday@09:00 time=friday@15:00"
    )
    first = call(wishes, "yes").last.deal
    second = call(f"{wishes}; wish_for day=earliest").last.confirm
    assert [(each["day"], each["time"]) for each in (first, second)] == [
        ("2027-01-05", "09:00"),
        ("2027-01-08", "15:00"),
    ]
    talk = call(wishes.replace("name=jo", "").replace("stylist=ana", ""))
    assert "a cut on a Tuesday at 9 am or on a Friday at 3 pm." in talk.last.text.replace(
        "A cut", "a cut"
    ).replace(", fine", "")
    assert "Tuesday" not in talk.say("rule_out day=tuesday").text.replace("Not on a Tuesday", "")
    assert talk.say(f"{CUT} stylist=ana day=2027-01-15").confirm["time"] == "15:00"


@pytest.mark.parametrize(
    ("wishes", "when"),
    [
        ("wish_for day=earliest time=earliest", "2027-01-04 12:00"),
        ("wish_for day=earliest; provide_info time=10:00", "2027-01-05 10:00"),
        ("provide_info day=2027-01-11 time=10:00", "2027-01-11 10:00"),
    ],
)
def test_hours_that_are_ruled_out_on_one_day_leave_the_rest(call, wishes, when):
    reply = call(f"{CUT} stylist=ana; rule_out time=monday@..11:59", wishes).last
    assert "{day} {time}".format_map(reply.confirm) == when


@pytest.mark.parametrize(("price", "doctor"), [("£45", "lee"), ("£1,045.50", "rao"), ("on request", None)])
def test_whoever_is_cheaper_is_chosen_where_the_prices_say(call, tmp_path, price, doctor):
    talk = call(
        "Tomorrow at 9 with whoever is cheaper", scenario=clinic(tmp_path, TABLE.replace("£45", f'"{price}"'))
    )
    assert dict(
        arg.split("=") for act in talk.session.turns[1].acts for arg in act.split() if "=" in arg
    ).get("doctor", "any") == (doctor or "any")


def test_new_hours_replace_those_that_were_tied_to_days(call):
    tied = f"{CUT} stylist=ana; wish_for day=tuesday day=friday time=tuesday@09:00 time=friday@10:00"
    assert call(tied, "wish_for time=16:30..").last.confirm["time"] == "16:30"


def test_anyone_is_the_least_busy_of_those_who_are_free(call):
    call(TEN, "yes")
    assert call(f"{CUT} day=2027-01-05 time=14:00; wish_for stylist=any").last.confirm["stylist"] == "ben"


def test_a_caller_with_no_reference_is_told_what_to_do(call):
    assert "speak to our staff" in call("move_booking", "provide_info name=jo").last.text


@pytest.mark.parametrize(
    ("about", "answer"),
    [
        ("day=saturday", "We are open 9 am to 12 pm and 1 pm to 3 pm on Saturday."),
        ("day=2027-01-10", "We are closed on Sundays."),
        ("day=monday stylist=ben", "Ben does not work on Mondays."),
    ],
)
def test_hours_are_told_for_the_day_and_the_person_in_question(call, about, answer):
    assert call(f"ask_about hours {about}").last.text.startswith(answer)


def test_a_price_that_goes_by_two_slots_is_told_all_the_same(call, tmp_path):
    table = clinic(tmp_path, TABLE + "Rao,2027-01-09,09:00,free,£75,4 Low Road,\n")
    assert "£60 or £75 with Rao and £45 with Lee." in call("ask_about price", scenario=table).last.text
    assert "The price is £75." in call("ask_about price day=saturday", scenario=table).last.text
    assert "£75" in call("provide_info doctor=rao day=2027-01-09 time=09:00", scenario=table).last.text


@pytest.mark.parametrize(
    ("change", "day"),
    [
        ("provide_info service=colour", "2027-02-16"),
        ("wish_for day=friday; provide_info time=10:00", "2027-02-19"),
    ],
)
def test_a_move_starts_from_the_bookings_own_day(call, change, day):
    reference = call(TEN.replace("01-05", "02-16"), "yes").last.deal["reference"]
    reply = call(f"move_booking; give_reference {reference}; {change}").last
    assert (reply.confirm["day"], reply.confirm["time"]) == (day, "10:00")


def test_notice_is_kept_and_today_is_called_today(call, salon):
    path = salon.folder / "salon.toml"
    path.write_text(path.read_text("utf-8").replace("# notice = 60", "notice = 600"), "utf-8")
    reply = call(f"{CUT} stylist=ana; wish_for day=earliest time=earliest", scenario=path).last
    assert reply.confirm["time"] == "10:00" and "That is today." in reply.text


def test_a_yes_that_rules_out_what_was_read_back_books_nothing(call, salon):
    reply = call(f"{CUT} stylist=ana time=10:00; {NEXT_WEEK}", "confirm_pos; rule_out day=monday").last
    assert not held(salon) and "Tuesday 12 January" in reply.text and "taken" not in reply.text


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["ask_about price"], "The price is £60 with Rao and £45 with Lee."),
        (["provide_info doctor=lee", "ask_about price"], "The price is £45."),
        (["ask_about address day=2027-01-06"], "The address is 4 Low Road."),
        (["provide_info doctor=rao", "ask_about parking"], "On Tuesday 5 January: Behind the shop. On Wed"),
    ],
)
def test_the_calendars_other_columns_answer_questions_also_in_a_resumed_call(call, tmp_path, lines, answer):
    log = tmp_path / "call.jsonl"
    call("greet", *lines[:-1], scenario=clinic(tmp_path), log=log).close()
    with Conversation.resume(log) as talk:
        assert answer in talk.say(lines[-1]).text
    assert "Patient Road" not in log.read_text("utf-8")


def test_a_column_that_only_some_rows_fill_may_say_which_are_taken(tmp_path):
    with pytest.raises(InputError, match="Address is empty in some rows"):
        clinic(
            tmp_path, "Doctor,Day,Time,Address\nRao,2027-01-05,09:00,\nRao,2027-01-05,10:00,9 Patient Road"
        )


def test_a_curled_apostrophe_names_the_same_person(call, tmp_path):
    rows = ["O'Neil,2027-01-05,09:00,free", "O’Neil,2027-01-05,09:00,taken", "O’Neil,2027-01-06,09:00,free"]
    table = clinic(tmp_path, "\n".join(["Doctor,Date,Time,Status", *rows]))
    reply = call("wish_for doctor=any day=earliest time=any", scenario=table).last
    assert reply.confirm == {"doctor": "o'neil", "day": "2027-01-06", "time": "09:00"}


def test_a_room_is_no_person_and_a_service_has_its_article(call, tmp_path):
    slots = '[slots]\nservice = ["eye test"]\nroom = [1, 2]\nday = []\ntime = []\n[hours]\nmonday = "9am-5pm"'
    (tmp_path / "rooms.toml").write_text(f'kind = "booking"\nbookings = "b.db"\n{slots}')
    for room in "12":
        line = f"provide_info service=eye-test room={room} day=2027-01-04 time=09:00"
        text = call(line, "yes", scenario=tmp_path / "rooms.toml").last.text
        assert text.startswith(f"Booked: an eye test on Monday 4 January at 9 am in room {room}.")


def test_a_call_makes_several_bookings_and_each_can_be_undone(call, salon, tmp_path):
    second = "provide_info service=cut stylist=ana day=2027-01-05 name=al"
    second += "; wish_for time=10:00..11:00; wish_for time=earliest"
    with call(TEN, f"confirm_pos; book_another; {second}", log=tmp_path / "call.jsonl") as talk:
        [first] = salon.ledger().bookings()
        assert first.reference in talk.last.text and talk.last.confirm["time"] == "10:30"
        deal = talk.say("yes").deal
        assert held(salon) == ["05 10:00 jo", "05 10:30 al"]
        assert (deal["reference"], deal["time"], deal["time_2"]) == (first.reference, "10:00", "10:30")
        assert open_log(tmp_path / "call.jsonl").steps(0)[-1].after.deal() == deal
        talk.undo()
        assert talk.say("walk_away").deal["reference"] == first.reference
        talk.undo()
        assert held(salon) == ["05 10:00 jo"]
        talk.undo()
        assert not held(salon)


def test_a_second_booking_is_never_silent_and_tells_nothing_of_the_first(call, salon):
    later = TEN.replace("01-05", "01-07")
    before = call(later).last.text
    reference = call(TEN, "yes").last.deal["reference"]
    assert "new booking" in before and call(later).last.text == before
    assert "would still stand" in call("move_booking", "confirm_neg", later).last.text
    call(later, "confirm_neg; move_booking", f"give_reference {reference}", "yes")
    assert held(salon) == ["07 10:00 jo"]


def test_the_list_points_out_a_customer_with_several_coming_bookings(call, salon):
    references = [
        call(f"{TEN} name={name}".replace("2027-01-05", day), "yes", today=day).last.deal["reference"]
        for name, day in (
            ("jo", "2020-01-06"),
            ("jo", "8000-01-04"),
            ("al", "8000-01-05"),
            ("^jo", "8000-01-06"),
        )
    ]
    output = CliRunner().invoke(dialman, ["bookings", str(salon.folder / "salon.toml")]).output
    assert output.splitlines()[-1].startswith(f"{references[1]} and {references[3]} may be for one customer")


@pytest.fixture
def crashed(call, tmp_path):
    """A call whose yes reached the ledger and not the log, resumed."""

    def crashed(*lines):
        with call(*lines, log=(log := tmp_path / "call.jsonl")) as talk:
            before = log.read_bytes()
            talk.say("yes")
        log.write_bytes(before)
        return Conversation.resume(log)

    return crashed


def test_a_booking_that_a_crash_hid_is_told_of_or_moved(crashed, salon):
    with crashed(TEN) as talk:
        assert salon.ledger().bookings()[0].reference in talk.say("no").text
        talk.undo()
        talk.say("provide_info time=11:00")
        assert talk.say("yes").text.startswith("Moved") and held(salon) == ["05 11:00 jo"]


def test_a_booking_that_a_crash_hid_is_not_replaced_by_the_next(crashed, salon):
    with crashed(TEN) as talk:
        for line in ("no", "book_another", TEN.replace("10:00", "11:00"), "yes"):
            talk.say(line)
    assert held(salon) == ["05 10:00 jo", "05 11:00 jo"]


def test_a_cancellation_that_a_crash_hid_is_confirmed(call, crashed, salon):
    with crashed(f"cancel_booking; give_reference {call(TEN, 'yes').last.deal['reference']}") as talk:
        assert talk.say("yes").text.startswith("Cancelled") and not held(salon)


KILLED_AT_A_YES = """
import os, signal, sys
from dialman import Conversation
from dialman.runtime.log import LogWriter

def write_and_die(log, lines, write=LogWriter.write, **_):
    if sys.argv[2] == "logged":
        write(log, lines)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

talk = Conversation.resume(sys.argv[1])
LogWriter.write = write_and_die
talk.say("confirm_pos")
"""


def killed(call, log, moment):
    call(TEN, log=log).close()
    assert subprocess.run(
        [sys.executable, "-c", KILLED_AT_A_YES, log, moment], check=False
    ).returncode not in (0, 1)


def test_a_call_killed_between_the_ledger_and_the_log_tells_its_one_booking(call, salon, tmp_path):
    killed(call, log := tmp_path / "call.jsonl", "unlogged")
    [booking] = salon.ledger().bookings()
    for line in ("yes", "hello?", "forget it", "bye"):
        with Conversation.resume(log, new_log=False) as talk:
            reply = talk.say(line)
        assert reply.text.startswith("Booked") and reply.deal["reference"] == booking.reference
        assert salon.ledger().bookings() == [booking]


def test_a_call_killed_just_after_its_last_line_was_logged_still_gives_the_reply(call, salon, tmp_path):
    killed(call, log := tmp_path / "call.jsonl", "logged")
    [booking] = salon.ledger().bookings()
    with pytest.raises(FinishedError, match=booking.reference) as finished:
        Conversation.resume(log)
    reply = finished.value.reply
    assert reply.done and reply.text.startswith("Booked") and reply.deal["reference"] == booking.reference


@pytest.mark.parametrize(
    ("errand", "line", "told", "left"),
    [
        ("cancel_booking", "no", "Cancelled", []),
        ("move_booking time=+60", "bye", "Moved", ["05 11:00 jo"]),
    ],
)
def test_a_change_that_a_crash_hid_is_never_denied(call, crashed, salon, errand, line, told, left):
    with crashed(f"{errand}; give_reference {call(TEN, 'yes').last.deal['reference']}") as talk:
        assert talk.say(line).text.startswith(told) and held(salon) == left


ACTS = """confirm_pos|confirm_pos|confirm_pos|confirm_neg|confirm_neg day|confirm_neg name|book_another|thank
provide_info service=colour|provide_info stylist=ben|provide_info day=2027-01-05|provide_info day=2027-01-10
provide_info time=10:00|provide_info time=20:00|provide_info name=al|wish_for day=friday|wish_for day=latest
wish_for time=..11:59|wish_for time=by-09:45|wish_for stylist=any|wish_for day=any time=any|rule_out stylist=ana
rule_out day=tuesday|rule_out time=..12:00|rule_out service=cut|request_info|request_info time|ask_about price
ask_about duration|ask_about hours|move_booking|move_booking time=+60|cancel_booking|check_booking|goodbye
give_reference {0}|give_reference {0}|rule_out time=tuesday@..11:59|wish_for time=friday@10:00 time=monday@14:00..
leave_unclear ^when%3f"""


@pytest.mark.parametrize("seed", range(12))
def test_any_acts_book_only_what_was_read_back_replay_and_can_be_undone(call, salon, tmp_path, seed):
    rng, reference = random.Random(seed), call(TEN, "yes").last.deal["reference"]
    acts, before = re.split("[|\n]", ACTS.format(reference)), salon.ledger().bookings()
    partner = rng.choice([None, None, "flexible", "wizard-2-explicit"])
    with call(partner=partner, log=tmp_path / "call.jsonl") as talk:
        reply, said = talk.opening, 0
        while not reply.done and said < 30:
            line = "; ".join(rng.sample(acts, rng.choice([1, 1, 2])))
            line = rng.choice(
                [line, line, line, "confirm_pos" if reply.confirm else TEN.replace("ana", "ben")]
            )
            asked, was = reply.confirm, salon.ledger().bookings()
            with suppress(InputError):
                reply, said = talk.say(line), said + 1
            assert reply.text[0] == reply.text[0].upper() and not re.search(
                r"[=_{]|\.\.|\d{4}-\d\d-", reply.text
            )
            for booking in (each for each in salon.ledger().bookings() if each not in was):
                assert booking.values == asked and "confirm_pos" in line
        assert open_log(tmp_path / "call.jsonl").steps(0)[-1].after.state == talk.session.dialogue.state
        for _ in range(said):
            talk.undo()
    assert salon.ledger().bookings() == before
