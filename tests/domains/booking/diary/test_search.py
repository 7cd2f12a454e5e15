"""What is free: staff's own weeks and diaries, midnight, the clocks' changes, and the ledger's summaries."""

import random
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta

import pytest

from dialman import InputError
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.ledger import Ledger
from dialman.domains.booking.diary.outlook import Outlook
from dialman.domains.booking.diary.search import Search
from dialman.domains.booking.diary.wishes import Wish
from dialman.scenarios import load_scenario

EARLIEST = "wish_for day=earliest time=earliest"
STAFF = '[slots]\nvet = ["Al", "Bo"]\nday = []\ntime = []\n[hours]\nmonday = "09:00-11:00"\n'


@pytest.fixture
def written(tmp_path):
    def written(text, **calendars):
        for name, events in calendars.items():
            body = "".join(f"BEGIN:VEVENT\nUID:1\n{event}\nEND:VEVENT\n" for event in events)
            (tmp_path / f"{name}.ics").write_text(f"BEGIN:VCALENDAR\n{body}END:VCALENDAR\n")
        (tmp_path / "own.toml").write_text(f'kind = "booking"\nbookings = "own.db"\n{text}', "utf-8")
        return load_scenario(tmp_path / "own.toml")

    return written


def when(talk):
    return "{day} {time}".format_map(talk.last.confirm)


def edit(ledger, script):
    with closing(sqlite3.connect(ledger.path)) as database:
        database.executescript(script)


def test_staff_with_a_week_of_their_own_keep_to_it(call, written):
    vets = written(STAFF + '[hours.Bo]\nwednesday = "14:15-16:00"')
    assert when(call(f"provide_info vet=al; {EARLIEST}", scenario=vets)) == "2027-01-04 09:00"
    assert when(call(f"provide_info vet=bo; {EARLIEST}", scenario=vets)) == "2027-01-06 14:15"
    assert "Bo works 2:15 pm to 4 pm on Wednesday." in call("ask_about hours vet=bo", scenario=vets).last.text
    assert "closed on Tuesday 5 January" in call("provide_info day=2027-01-05", scenario=vets).last.text
    with pytest.raises(InputError, match="cy"):
        written(STAFF + '[hours.cy]\nmonday = "09:00-10:00"')


def test_a_diary_takes_only_its_owners_time_and_is_read_again_when_it_changes(call, written):
    text = f'calendar = "all.ics"\n{STAFF}[diaries]\nal = "al.ics"'
    meeting = ["DTSTART:20270104T090000\nDTEND:20270104T093000"]
    vets = written(text, all=meeting, al=["DTSTART;VALUE=DATE:20270104"])
    assert when(call(f"provide_info vet=bo; {EARLIEST}", scenario=vets)) == "2027-01-04 09:30"
    assert when(talk := call(f"provide_info vet=al; {EARLIEST}", scenario=vets)) == "2027-01-11 09:00"
    written(text, al=["DTSTART;VALUE=DATE:20270104\nRRULE:FREQ=WEEKLY;COUNT=2"])
    assert talk.say("yes").confirm["day"] == "2027-01-18" and not vets.ledger().bookings()


@pytest.mark.parametrize(
    ("day", "time"),
    [
        ("2027-03-08", "10:00"),  # 5 am in New York is 10 am in London
        ("2027-03-15", "09:00"),  # New York's clocks have changed, and London's have not
        ("2027-03-22", None),  # left out
        ("2027-03-29", "10:00"),
        ("2027-04-05", "09:30"),  # moved
    ],
)
def test_a_recurring_event_from_another_zone_follows_both_clocks(call, written, day, time):
    at = "{};TZID=America/New_York:2027{}00\n".format
    weekly = f"{at('DTSTART', '0301T0500')}DURATION:PT30M\nRRULE:FREQ=WEEKLY\n{at('EXDATE', '0322T0500')}"
    moved = f"{at('RECURRENCE-ID', '0405T0500')}{at('DTSTART', '0405T0430')}DURATION:PT30M"
    vets = written(f'time_zone = "Europe/London"\ncalendar = "all.ics"\n{STAFF}', all=[weekly, moved])
    talk = call(f"provide_info vet=al day={day}; request_info time", scenario=vets, today="2027-03-01")
    free = [each for each in ("09:00", "09:30", "10:00", "10:30") if each != time]
    assert talk.last.acts[-1] == "offer " + " ".join(f"time={each}" for each in free)


def test_the_hour_that_the_clocks_skip_is_never_offered(call, written):
    night = written(
        'time_zone = "Europe/London"\n[slots]\nday = []\ntime = []\n[hours]\nsunday = "00:00-03:00"'
    )
    talk = call("provide_info day=2027-03-28; request_info time", scenario=night)
    assert talk.last.acts[-1] == "offer time=00:00 time=00:30 time=02:00 time=02:30"


def test_the_earliest_opening_is_the_one_that_trying_each_in_turn_finds(written):
    """Bookings and openings cross midnight, and some bookings close the whole business."""
    days, times = [date(2027, 1, 4) + timedelta(n) for n in range(6)], ["00:00", "08:30", "14:00", "23:30"]
    slots = (
        f'[slots]\njob = ["short", "long"]\nwho = ["a", "b"]\nday = {list(map(str, days))}\ntime = {times}'
    )
    scenario = written(f'resource = "who"\nduration = 90\n{slots}\n[durations]\njob = {{ short = 20 }}')
    openings, ledger, rng = scenario.on(days[0]).openings, scenario.ledger(), random.Random(0)
    outlook = Outlook(datetime(2027, 1, 4, 8, 31), ledger)
    for number in range(60):
        start = datetime(2027, 1, 4) + timedelta(minutes=10 * rng.randrange(6 * 144))
        end = start + timedelta(minutes=rng.choice([10, 40, 300, 900]))
        ledger.put(Booking(str(number % 25), rng.choice(["a", "a", "b", "b", ""]), start, end, {}))
        job, who, time = rng.choice(["short", "long"]), rng.choice("ab"), rng.choice(times)
        own, length = str(rng.randrange(25)), timedelta(minutes=20 if job == "short" else 90)
        others = [b for b in ledger.bookings() if b.resource in ("", who) and b.reference != own]
        starts = [datetime.fromisoformat(f"{day}T{time}") for day in days]
        free = [
            at
            for at in starts
            if at >= outlook.now and not any(b.start < at + length and at < b.end for b in others)
        ]
        wishes = {0: Wish(job), 1: Wish(who), 3: Wish(time)}
        search = Search(openings, wishes, {}, outlook.now, lambda days, own=own: outlook.busy(days, own, ()))
        assert (None if search.unmet else openings.span(search.best)[1]) == min(free, default=None)


@pytest.mark.parametrize(
    ("script", "time"),
    [
        ("DELETE FROM bookings", "09:00"),
        ("UPDATE bookings SET ends = '2027-01-04T10:00'", "10:00"),
        ("UPDATE days SET spans = x'0102'", "09:30"),
        ("UPDATE days SET spans = x'ff0000000100'", "09:30"),
        ("DROP TABLE days; DROP TRIGGER added; DROP TRIGGER removed; PRAGMA user_version = 0", "09:30"),
    ],
)
def test_the_bookings_count_whatever_became_of_their_summary(call, written, script, time):
    vets, line = written(f'resource = "vet"\n{STAFF}'), f"provide_info vet=al; {EARLIEST}"
    call(line, "yes", scenario=vets)
    edit(vets.ledger(), script)
    assert call(line, "yes", scenario=vets).last.deal["time"] == time
    assert call(line, scenario=vets).last.confirm["time"] > time


@pytest.mark.parametrize(
    ("script", "problem"),
    [("PRAGMA user_version = 9", "newer version 9"), ("UPDATE bookings SET slots = '[]'", "cannot be used")],
)
def test_a_newer_or_damaged_ledger_is_named(tmp_path, script, problem):
    ledger = Ledger(tmp_path / "b.db")
    ledger.put(Booking("1", "", datetime(2027, 1, 4), datetime(2027, 1, 5), {}))
    edit(ledger, script)
    with pytest.raises(InputError, match=problem):
        ledger.bookings()
