"""Whole calls to the starter salon, and its ledger."""

import csv
import random
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import icalendar
import pytest
from click.testing import CliRunner

from dialman import Conversation
from dialman.cli import dialman
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.ledger import Ledger
from dialman.errors import InputError
from dialman.runtime.opening import open_session
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario

TEN = "I'm Jo Li, a cut with Ana tomorrow at 10"


def starts(salon):
    return [f"{booking.start:%d %H:%M}" for booking in salon.ledger().bookings()]


def changed(salon, top):
    path = salon.folder / "salon.toml"
    path.write_text(f"{top}\n{path.read_text()}")
    return load_scenario(path)


def test_a_booking_is_said_as_a_receptionist_would_and_written_once_agreed(call, salon):
    talk = call(TEN)
    assert "a cut on Tuesday 5 January at 10 am with Ana for Jo Li" in talk.last.text
    talk.session.preview("yes")
    assert not salon.ledger().path.exists()
    reply = talk.say("perfect, see you then")
    assert reply.done and reply.deal["reference"] in reply.text
    assert salon.ledger().find(reply.deal["reference"]).values["name"] == "Jo Li"


def test_of_two_who_agree_to_one_time_the_second_is_offered_another(call, salon):
    first, second = call(TEN), call(TEN)
    first.say("yes")
    reply = second.say("yes")
    assert not reply.done and "just been taken" in reply.text and "9:30 am" in reply.text
    second.say("10:30")
    assert second.say("yes").done and starts(salon) == ["05 10:00", "05 10:30"]


def test_callers_in_threads_never_share_a_time(call, salon):
    talks = [call(TEN) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert sum(reply.done for reply in pool.map(lambda talk: talk.say("yes"), talks)) == 1
    assert starts(salon) == ["05 10:00"]


def test_a_long_service_fits_between_bookings_and_before_closing(call):
    call(TEN, "yes")
    assert call("I'm Al, a colour with Ana tomorrow, the earliest").last.confirm["time"] == "10:30"
    assert call("I'm Al, a colour with Ana tomorrow, the latest").last.confirm["time"] == "15:30"


def test_the_past_is_never_offered(call):
    reply = call("a cut with Ana on January 2nd").last
    assert "has passed" in reply.text and min(re.findall(r"day=(\S+)", reply.acts[-1])) == "2027-01-04"


def test_a_change_survives_the_question_about_it(call):
    talk = call(TEN)
    for line in ("yes, but with Ben on Friday January 14th", "yes", "hmm"):
        reply = talk.say(line)
        assert "Thursday" in reply.text and not reply.confirm
    assert talk.say("the Thursday").confirm.items() >= {"stylist": "ben", "day": "2027-01-14"}.items()


@pytest.mark.parametrize("line", ["yes, but on Friday January 14th", "make it after Easter", "well, " * 120])
def test_a_question_withdraws_the_read_back_in_a_call_resumed_for_each_line(call, salon, tmp_path, line):
    call(TEN, log=tmp_path / "call.jsonl").close()

    def say(line):
        with Conversation.resume(tmp_path / "call.jsonl", today="2027-01-04") as talk:
            return talk.say(line)

    question = say(line).text
    assert say("yes").text == question
    assert not say("confirm_pos").done and starts(salon) == []
    say("January 14th")
    assert say("yes").done and starts(salon) == ["14 10:00"]


def test_a_booking_is_moved_and_cancelled_by_its_reference_and_each_can_be_undone(call, salon):
    booked = call(TEN, "yes")
    reference = booked.last.deal["reference"]
    assert "no coming booking" in call("cancel my appointment", "BBBBB-CCCCC").last.text
    moved = call(f"Please move my booking {reference} to Friday at 2", "yes")
    assert starts(salon) == ["08 14:00"]
    with pytest.raises(InputError, match="another call"):
        booked.undo()
    moved.undo()
    assert not call(f"cancel {reference.lower()}", "no").last.done and starts(salon) == ["05 10:00"]
    cancelled = call(f"cancel {reference}", "yes")
    assert cancelled.last.text.startswith("Cancelled") and starts(salon) == []
    other = call(TEN, "yes")
    with pytest.raises(InputError, match="somebody else"):
        cancelled.undo()
    other.undo()
    cancelled.undo()
    assert salon.ledger().find(reference)


def test_a_move_is_counted_from_the_old_time(call, salon):
    reference = call(TEN, "yes").last.deal["reference"]
    call("I need to move my appointment", reference, "same day, an hour later", "yes")
    assert starts(salon) == ["05 11:00"]


def test_a_log_replays_without_the_ledger_and_only_resuming_touches_it(call, salon, tmp_path_factory):
    log = tmp_path_factory.mktemp("logs") / "call.jsonl"
    call(TEN, log=log).close()
    call(TEN, "yes")
    with Conversation.resume(log) as talk:
        assert "just been taken" in talk.say("yes").text
        talk.say("11")
        deal = talk.say("yes").deal
    assert starts(salon) == ["05 10:00", "05 11:00"]
    salon.ledger().path.unlink()
    assert open_log(log).steps(0)[-1].after.deal() == deal
    rehearsal = Conversation.resume(log, from_turn=4)
    assert rehearsal.say("yes").done and "rehearsal" in rehearsal.notes[-1]
    assert not salon.ledger().path.exists()


def test_a_call_that_crashed_after_writing_its_booking_does_not_book_twice(call, salon, tmp_path):
    log = tmp_path / "call.jsonl"
    with call(TEN, log=log) as talk:
        before = log.read_bytes()
        deal = talk.say("yes").deal
    log.write_bytes(before)
    with Conversation.resume(log) as talk:
        assert talk.say("yes").deal == deal and starts(salon) == ["05 10:00"]


def test_a_call_resumed_later_counts_from_the_new_day(call, tmp_path):
    call(TEN, log=tmp_path / "call.jsonl").close()
    with Conversation.resume(tmp_path / "call.jsonl", today="2027-01-07") as talk:
        assert not talk.say("yes").done
        assert talk.say("tomorrow").confirm["day"] == "2027-01-08"


def test_a_simulated_caller_books_nothing(salon):
    session = open_session(salon, player="younger", partner="flexible", seed=1, log=False)
    while not session.done:
        session.step()
    assert session.dialogue.deal() and not salon.ledger().path.exists()


def test_recurring_events_are_taken_from_the_hours(call, salon):
    event = "UID:1\nDTSTART:20261201T090000\nDTEND:20261201T120000\nRRULE:FREQ=WEEKLY"
    (salon.folder / "busy.ics").write_text(
        f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    talk = call(
        "I'm Al, a cut with anyone tomorrow, the earliest", scenario=changed(salon, 'calendar = "busy.ics"')
    )
    assert talk.last.confirm["time"] == "12:00"


def test_a_full_calendar_is_an_answer(call, salon):
    for day in (4, 5):
        salon.ledger().put(Booking(str(day), "", datetime(2027, 1, day), datetime(2027, 1, day + 1), {}))
    assert "fully booked" in call("a cut please", scenario=changed(salon, "days_ahead = 1")).last.text


def test_a_program_may_keep_its_own_book(call, salon):
    class Book(dict):
        def taken(self, day, other_than):
            return []  # it lags behind, so only `put` can tell

        def put(self, booking):
            return booking.start.hour != 10 and self.setdefault(booking.reference, booking) is booking

        find, remove = dict.get, dict.pop

    book = Book()
    talk = call(TEN, "yes", "11", "yes", bookings=book)
    assert book[talk.last.deal["reference"]].start == datetime(2027, 1, 5, 11) and starts(salon) == []


def test_the_ledger_refuses_exactly_the_bookings_that_overlap(tmp_path):
    ledger, rng, minutes = Ledger(tmp_path / "b.db"), random.Random(1), set()
    for number in range(60):
        who, first, length = rng.choice("ab"), rng.randrange(0, 3000, 15), rng.randrange(15, 300, 15)
        start = datetime(2027, 1, 1) + timedelta(minutes=first)
        own = {(who, minute) for minute in range(first, first + length)}
        free = not own & minutes
        assert ledger.put(Booking(str(number), who, start, start + timedelta(minutes=length), {})) == free
        minutes |= own if free else set()


def test_a_file_that_is_no_ledger_is_left_alone(call, salon):
    salon.ledger().path.write_text("my notes " * 50)
    with pytest.raises(InputError, match="cannot be used"):
        call(TEN)
    assert salon.ledger().path.read_text() == "my notes " * 50


def test_the_command_lists_and_exports(call, salon, monkeypatch):
    reference = call("a cut with Ana tomorrow at 10", "provide_info name=%3d1+1", "yes").last.deal[
        "reference"
    ]
    monkeypatch.chdir(changed(salon, 'time_zone = "Europe/Paris"').folder)
    assert reference in CliRunner().invoke(dialman, ["bookings", "salon.toml"]).output
    for name in ("b.csv", "b.ics") * 2:
        assert CliRunner().invoke(dialman, ["bookings", "salon.toml", "-o", name]).exit_code == 0
    [row] = csv.DictReader(Path("b.csv").read_text("utf-8-sig").splitlines())
    assert (row["end"], row["name"]) == ("2027-01-05 10:30", "'=1+1")
    [event] = icalendar.Calendar.from_ical(Path("b.ics").read_bytes()).walk("VEVENT")
    assert event["DTSTART"].dt.isoformat() == "2027-01-05T09:00:00+00:00"


def test_the_example_in_the_docs_prints_what_it_says(salon, monkeypatch, capsys):
    page = (Path(__file__).parents[4] / "docs" / "receptionist.md").read_text("utf-8")
    code, output = re.search(r"```python\n(.*?)```\s+```\n(.*?)```", page, re.DOTALL).groups()
    monkeypatch.chdir(salon.folder)
    exec(code, {})
    assert re.sub(r"\b\w{5}-\w{5}\b", "K7M2Q-X94TB", capsys.readouterr().out) == output


def test_a_table_whose_every_row_is_taken_is_an_answer_too(call, tmp_path):
    (tmp_path / "free.csv").write_text("day,time,status\n2027-01-05,09:00,taken\n")
    (tmp_path / "vet.toml").write_text(
        'kind = "booking"\ncalendar = "free.csv"\n[slots]\nday = []\ntime = []'
    )
    with call("tomorrow please", scenario=tmp_path / "vet.toml", log=tmp_path / "call.jsonl") as talk:
        assert "fully booked" in talk.last.text
    assert open_log(tmp_path / "call.jsonl").steps(0)[-2].act.kind == "inform_full"


def test_what_was_understood_is_shown_in_plain_words(call):
    session = call("I'm Jo Li, tomorrow after 3, anyone but Ben").session
    shown = session.words(session.turns[1].acts)
    assert shown == "Jo Li; anyone; not with Ben; Tuesday 5 January; after 3 pm"


def test_a_caller_may_leave_the_booking_as_it_was_after_a_question(call):
    talk = call(TEN, "make it after Easter", "no, leave it as it was")
    assert talk.session.words(talk.last.acts).endswith("Tuesday 5 January at 10 am with Ana for Jo Li")
    assert talk.say("yes").deal["day"] == "2027-01-05"


@pytest.mark.parametrize(
    ("lines", "start"),
    [
        (["I can't make my appointment on Tuesday, can I come Friday at 10 instead?", "{}"], "08 10:00"),
        (["I'm booked Tuesday at 10 with Ana but need to make it 2pm", "{}"], "05 14:00"),
        (["Can I push my appointment back an hour?", "{}"], "05 11:00"),
        (["Please bring my booking forward half an hour", "{}"], "05 09:30"),
        (["I need to reschedule {}", "an hour later"], "05 11:00"),
        (["Move {} to next Tuesday, same time"], "12 10:00"),
        (["When is my appointment?", "{}", "move it to Friday at 2"], "08 14:00"),
    ],
)
def test_a_move_in_ordinary_words_leaves_one_booking(call, salon, tmp_path, lines, start):
    reference, log = call(TEN, "yes").last.deal["reference"], tmp_path / "call.jsonl"
    call(*(line.format(reference) for line in lines), "yes", log=log).close()
    assert starts(salon) == [start] and open_log(log).steps(0)[-1].after.deal()["reference"] == reference


@pytest.mark.parametrize(
    "line", ["What time is my appointment? It's {}", "Don't cancel {}, I only want the time"]
)
def test_asking_about_a_booking_changes_nothing(call, salon, line):
    talk = call(line.format(call(TEN, "yes").last.deal["reference"]))
    assert "Tuesday 5 January at 10 am" in talk.last.text
    with pytest.raises(InputError, match="keep it"):
        talk.say("I don't mind")
    assert "you still have" in talk.say("keep it").text and starts(salon) == ["05 10:00"]


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["No, 10 is too early", "the first one"], {"time": "10:30"}),
        (["Tuesday is too soon"], {"day": "2027-01-06"}),
        (["make it 4/3", "March"], {"day": "2027-03-04"}),
        (["at 2, and my son at 3", "2"], {"time": "14:00"}),
        (["Yes, oh and it's a colour not a cut"], {"service": "colour"}),
        (["Thrusday"], {"day": "2027-01-07"}),
        (["in the second week of February"], {"day": "2027-02-08"}),
    ],
)
def test_a_change_to_the_read_back_is_kept(call, lines, values):
    assert call(TEN, *lines).last.confirm.items() >= values.items()


def test_one_is_what_was_just_asked_about(call):
    talk = call("how much is a colour?", "I'm Al, can I book one with Ana on Friday at 10?")
    assert talk.last.confirm["service"] == "colour"


def test_a_caller_who_can_only_do_one_weekday_is_given_the_next(call, salon):
    salon.ledger().put(Booking("full", "", datetime(2027, 1, 9), datetime(2027, 1, 10), {}))
    talk = call("I'm Al, a cut on Saturday at 10 with Ana, I can only do Saturdays")
    assert talk.last.confirm["day"] == "2027-01-16"


def test_what_is_said_of_a_phone_number_is_not_about_the_time(call, salon):
    path = salon.folder / "salon.toml"
    path.write_text(path.read_text("utf-8").replace("# phone", "phone"), "utf-8")
    talk = call(
        TEN, "07700 900123 but only after 5", "10", "Sorry, my number ends 124 not 123", scenario=path
    )
    assert talk.say("07700 900124").confirm.items() >= {"time": "10:00", "phone": "07700 900124"}.items()


@pytest.mark.parametrize("top", ["", 'calendar = "busy.ics"'])
def test_a_call_with_a_book_of_its_own_is_never_resumed_with_the_scenarios(call, salon, tmp_path, top):
    (salon.folder / "busy.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    log, book = tmp_path / "call.jsonl", tmp_path / "own.db"
    call(TEN, scenario=changed(salon, top), bookings=book, log=log).close()
    with pytest.raises(InputError, match="bookings= again"):
        Conversation.resume(log)
    with Conversation.resume(log, bookings=book, today="2027-01-04") as talk:
        assert Ledger(book).find(talk.say("yes").deal["reference"]) and starts(salon) == []
