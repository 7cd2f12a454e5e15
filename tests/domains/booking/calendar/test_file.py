"""Calendars and scenarios as people write them."""

import itertools

import msgspec
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman import Conversation
from dialman.domains.booking.calendar.entries import Calendar
from dialman.errors import InputError
from dialman.scenarios import load_scenario, scenario_from

CLEAN = "vet,day,time\nann,2030-03-04,09:30\nann,2030-03-05,14:00\nbo,2030-03-04,14:00\n"
FREE = {("ann", "2030-03-04", "09:30"), ("ann", "2030-03-05", "14:00"), ("bo", "2030-03-04", "14:00")}
DIARY = "vet,day,time,Booked by\nann,2030-03-04,09:30,\n"
OPEN = "vet = []\nday = []\ntime = []"


@pytest.fixture
def load(tmp_path):
    def load(table, slots=OPEN, name="free.csv", top=""):
        if isinstance(table, str):
            (tmp_path / name).write_bytes(table.encode())
        else:
            table.save(tmp_path / name)
        (tmp_path / "vets.toml").write_text(f'kind = "booking"\ncalendar = "{name}"\n{top}\n[slots]\n{slots}')
        return load_scenario(tmp_path / "vets.toml")

    return load


def free(scenario):
    return {
        tuple(values[number] for values, number in zip(scenario.values, numbers, strict=True))
        for numbers in itertools.product(*(range(len(values)) for values in scenario.values))
        if scenario.calendar.is_free(dict(enumerate(numbers)))
    }


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        f"From,2030-03-04,2030-03-05\n{CLEAN}",
        CLEAN.replace("2030-03-04", "4 March 2030").replace("2030-03-05", "05.03.2030"),
        "\ufeffFree times\r\n\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n").upper(),
        "Time,,Vet,Day\n9:30 AM,,Ann,2030/3/4\n2 pm,,Ann,2030-03-05\n14:00:00,,Bo,2030-03-04 00:00\n",
        "vet,day,time,status\n" + CLEAN[13:].replace("\n", ",free\n") + "bo,2030-03-05,09:30,Booked\n",
        "vet,day,time,booked\n" + CLEAN[13:] + "bo,2030-03-05,09:30,\nbo,2030-03-05,09:30,yes\n",
    ],
)
def test_a_table_gives_the_same_calendar_however_it_was_saved(load, table):
    assert free(load(table)) == FREE


@pytest.mark.parametrize("days", [("4/3/2030", "25/3/2030"), ("3/4/30", "3/25/30")])
def test_one_unambiguous_day_settles_the_order_for_its_column(load, days):
    scenario = load("vet,day,time\n" + "".join(f"ann,{day},09:30\n" for day in days))
    assert scenario.values[1] == ("2030-03-04", "2030-03-25")


def test_resuming_says_that_the_calendar_is_a_copy(load, tmp_path):
    with Conversation(load(CLEAN), partner="flexible", log=tmp_path / "talk.jsonl") as talk:
        talk.say("provide_info vet=ann")
    with Conversation.resume(tmp_path / "talk.jsonl") as talk:
        assert "the log's copy of the calendar" in talk.notes[0]


def test_stored_data_holds_the_calendar_without_its_file(load, tmp_path):
    scenario = load(CLEAN)
    (tmp_path / "free.csv").unlink()
    stored = scenario_from(msgspec.json.decode(msgspec.json.encode(scenario.data)), "a log")
    assert (free(stored), stored.fingerprint) == (FREE, scenario.fingerprint)


@pytest.mark.parametrize(
    ("table", "slots", "says"),
    [
        (CLEAN + "bo,2030-03-04\n", OPEN, "line 5: the time is missing"),
        (CLEAN + "\nbo,2030-03-04,25:00\n", OPEN, "line 6: '25:00'"),
        (CLEAN + "bo,2030-02-30,09:30\n", OPEN, "line 5: '2030-02-30'"),
        (CLEAN + "bo,2030-03-04,09:30,extra\n", OPEN, "line 5: this row has more cells"),
        (CLEAN, 'vet = ["ann"]\nday = []\ntime = []', "line 4: there is no vet 'bo'"),
        ("vet,day,time,status\nann,monday,09:30,perhaps\n", OPEN, "line 2: the column status"),
        (CLEAN.replace("time", "tiem"), 'vet = []\nday = []\ntime = ["09:30"]', "no column time"),
        (CLEAN.replace("2030-03-05", "5/3/2030"), OPEN, "line 3: 5/3/2030 may be 2030-03-05 or 2030-05-03"),
        (CLEAN[13:], OPEN, "no header"),
        ("vet,day,time,Note\nann,monday,09:30,off sick\n", OPEN, '"Note" = "ignore"'),
        ("vet,,day,time\nann,off sick,monday,09:30\n", OPEN, "column 2 has no heading"),
        (CLEAN, f"{OPEN}\n[columns]\nnote = 3", "give 'note' a slot's name"),
        (CLEAN.replace("14:00", "2:00"), OPEN, "line 3: 2:00 may be 02:00 or 14:00"),
        (CLEAN.replace("14:00", "02:00"), OPEN, "line 3: 02:00 may be 02:00 or 14:00"),
        (CLEAN.replace("14:00", "6:30"), OPEN, "6:30 may be 06:30 or 18:30"),
        (CLEAN.replace("14:00", "2 am"), 'vet = []\nday = []\ntime = ["09:30", "14:00"]', "no time '02:00'"),
        (f"Booked appointments\n\n{CLEAN}", OPEN, "'Booked appointments' suggests that the rows are taken"),
        (f"bo,2030-03-04,09:30\n{CLEAN}", OPEN, "line 1: this entry stands above the header"),
        (CLEAN.replace("day", "Start Date"), OPEN, '"Start Date" = "day"$'),
        ("Subject,Start Date,Start Time\n", OPEN, '"Start Date" = "day" and "Start Time" = "time"'),
        *(
            (f"{DIARY}{name},2030-03-04,09:30,Rex", OPEN, "line 3: .* may stand for another vet")
            for name in ("Ann & Bo", "Bo/Ann", "All", "all vets", "*")
        ),
        ("vet,day,time\n", OPEN, "no free entry"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(load, table, slots, says):
    with pytest.raises(InputError, match=says):
        load(table, slots)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"slots": {}}, "1 to 12 slots"),
        ({"slots": {"day": []}}, "no values"),
        ({"slots": {"time": ["9:30", "09:30"]}}, "comes twice"),
        ({"slots": {"time": ["12:00", "1:00"]}}, "01:00 or 13:00"),
        ({"taken": [{"day": "sunday"}]}, "taken.1.day.sunday"),
        ({"taken": [{}]}, "nothing is left free"),
        ({"misunderstanding": 20}, "out of range"),
        ({"phrases": {"day": "on"}}, "leaves the value out"),
        ({"calendar": "free.csv"}, "cannot name a file"),
        ({"packed": {"slots": ["day"], "entries": "eJxjYmBgAAAADAAD"}}, "damaged"),  # the entry 2 of 2
        ({"packed": {"slots": ["day"], "entries": "nonsense"}}, "damaged"),
    ],
)
def test_a_mistaken_scenario_is_refused(change, says):
    with pytest.raises(InputError, match=says):
        scenario_from({"kind": "booking", "name": "x", "slots": {"day": ["mon", "tue"]}, **change}, "x.toml")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sets(st.tuples(*[st.integers(0, 3)] * 3), min_size=1), st.tuples(*[st.integers(0, 3)] * 3))
def test_a_packed_calendar_answers_as_a_search_of_its_entries_does(entries, wish):
    blocks = [{slot: [value] for slot, value in enumerate(entry)} for entry in entries]
    calendar = Calendar.unpacked([4] * 3, range(3), Calendar.of_blocks([4] * 3, range(3), blocks).packed())
    choice = dict(enumerate(wish))
    assert calendar.options(2, choice).tolist() == sorted(e[2] for e in entries if e[:2] == wish[:2])
    assert (not calendar.conflicts(choice)) == (wish in entries)


@pytest.mark.parametrize(
    ("heading", "yes", "no", "declared"),
    [
        ("is_available", "TRUE", "FALSE", ""),
        ("Show As", "Free", "Out of Office", ""),
        ("Show time as", "3", "2", ""),
        ("Booked by", "", "Ms Lee", ""),
        ("status,booked", "free,no", "free,yes", ""),
        ("Frei?", "ja", "nein", '"frei?" = { free = ["Ja"], taken = ["Nein"] }'),
        ("Patient", "", "Rex", 'patient = { free = [""] }'),
        ("Note,free", "a,1", "b,0", 'Note = "ignore"'),
    ],
)
def test_a_taken_row_is_not_free(load, heading, yes, no, declared):
    rows = CLEAN[13:].replace("\n", f",{yes}\n") + f"bo,2030-03-05,09:30,{no}\n"
    assert free(load(f"vet,day,time,{heading}\n{rows}", f"{OPEN}\n[columns]\n{declared}")) == FREE


def test_a_column_can_be_declared_as_a_slot(load):
    assert free(load(CLEAN.replace("vet", "Who"), f'{OPEN}\n[columns]\nwho = "vet"')) == FREE


def test_a_long_appointment_takes_every_entry_that_it_covers(load):
    table = """Subject,Vet,Start Date,Start Time,End Date,End Time,All day event,Show time as
        Surgery,ann,3/22/2027,9:00:00 AM,3/22/2027,11:00:00 AM,False,2
        Away,bo,3/23/2027,12:00:00 AM,3/25/2027,12:00:00 AM,True,4
        Open,ann,3/22/2027,10:00:00 AM,3/22/2027,11:00:00 AM,False,3
        Open,ann,3/22/2027,11:00:00 AM,3/22/2027,12:00:00 PM,False,3
        Open,bo,3/22/2027,10:00:00 AM,3/22/2027,11:00:00 AM,False,3
        Open,bo,3/24/2027,10:00:00 AM,3/24/2027,11:00:00 AM,False,3"""
    scenario = load(table, "vet = []\nstart_date = []\nstart_time = []")
    assert free(scenario) == {("ann", "2027-03-22", "11:00"), ("bo", "2027-03-22", "10:00")}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.active.append(["out of date"])
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.active.sheet_state, book.active = "hidden", 1
    return book


def test_every_visible_sheet_is_read(load):
    book = workbook(One=CLEAN[:-20], Empty="", Two="time,day,vet\n14:00,2030-03-04,bo")
    assert free(load(book, name="free.xlsx")) == FREE


def test_a_sheet_may_be_named_for_a_value(load):
    book = workbook(Ann="day,time\n2030-03-04,09:30\n2030-03-05,14:00", Bo="day,time\n2030-03-04,14:00")
    assert free(load(book, 'vet = ["ann", "bo"]\nday = []\ntime = []', "free.xlsx")) == FREE


@pytest.mark.parametrize(
    ("sheets", "says"),
    [
        ({"Free": CLEAN, "Booked": CLEAN}, "'Booked' suggests that the rows are taken"),
        ({"One": DIARY, "Two": CLEAN}, "'One' says which rows are taken, but 'Two' does not"),
        ({"One": f"{DIARY}bo,2030-03-04,09:30,#REF!"}, "D3 holds the error #REF!"),
        ({"One": f"{DIARY}bo,2030-03-04,09:30,=A1"}, "D3 holds a formula with no saved value"),
    ],
)
def test_a_workbook_in_doubt_is_refused(load, sheets, says):
    with pytest.raises(InputError, match=says):
        load(workbook(**sheets), name="free.xlsx")


def test_a_hidden_calendar_is_refused_but_not_a_hidden_list(load):
    book = workbook(One=CLEAN, Menu="vet\nann\nbo", Old=DIARY)
    book["Menu"].sheet_state = book["Old"].sheet_state = "hidden"
    with pytest.raises(InputError, match="'Old' is hidden"):
        load(book, name="free.xlsx")


@pytest.mark.parametrize(
    ("open_times", "taken", "top", "left"),
    [
        ("09:00 10:00 11:00 12:00", "09:15", "", "11:00 12:00"),
        ("09:00 10:00", "09:15", "", "10:00"),
        ("09:30", "09:00 09:15 09:45 10:00", "", "09:30"),
        ("08:00 10:00 11:00", "09:00", "duration = 90", "11:00"),
        ("09:00 10:00 11:00", "09:15", "duration = 15", "09:00 10:00 11:00"),
    ],
)
def test_a_taken_row_with_no_end_lasts_as_long_as_a_booking(load, open_times, taken, top, left):
    rows = [f"ann,monday,{time},free" for time in open_times.split()]
    rows += [f"ann,monday,{time},taken" for time in taken.split()]
    table = "\n".join(["vet,day,time,status", *rows, "bo,monday,09:00,taken"])
    assert free(load(table, top=top)) == {("ann", "monday", time) for time in left.split()}


# London's clocks go forward between these two Mondays.
MONDAYS = 'day = ["2027-03-22", "2027-03-29"]\ntime = ["09:00", "09:30", "10:00"]'
LONDON = 'time_zone = "Europe/London"'
NINE = "DTSTART:20270322T090000"
HAWAII = "DTSTART;TZID=Pacific/Honolulu:20270322T090000"


def events(*bodies):
    blocks = "".join(f"BEGIN:VEVENT UID:same {body} END:VEVENT " for body in bodies)
    return f"BEGIN:VCALENDAR VERSION:2.0 {blocks}END:VCALENDAR ".replace(" ", "\r\n")


@pytest.mark.parametrize(
    ("bodies", "top", "taken"),
    [
        ([f"{NINE}Z"], LONDON, "22T09:00"),
        ([f"{NINE} DURATION:PT45M"], "", "22T09:00 22T09:30"),
        (["DTSTART:20270322T094500 DTEND:20270322T100000"], "", "22T09:30"),
        (["DTSTART:20270322T094500 DTEND:20270322T100000"], "duration = 60", "22T09:00 22T09:30"),
        (["DTSTART:20270301T090000Z RRULE:FREQ=WEEKLY"], LONDON, "22T09:00 29T10:00"),
        (["DTSTART;TZID=Europe/London:20200106T090000 RRULE:FREQ=WEEKLY"], "", "22T09:00 29T09:00"),
        ([f"{NINE} RRULE:FREQ=WEEKLY EXDATE:20270322T090000"], "", "29T09:00"),
        (
            [f"{NINE} RRULE:FREQ=WEEKLY", "RECURRENCE-ID:20270329T090000 DTSTART:20270329T100000"],
            "",
            "22T09:00 29T10:00",
        ),
        (["DTSTART;VALUE=DATE:20270329"], "", "29T09:00 29T09:30 29T10:00"),
        (["DTSTART:20270101T000000 DTEND:20270322T093000"], "", "22T09:00"),
        (["DTSTART;VALUE=DATE:20270329 DTEND;VALUE=DATE:20270329"], "", "29T09:00 29T09:30 29T10:00"),
        ([f"{NINE} RRULE:FREQ=WEEKLY;UNTIL=20270329"], "", "22T09:00 29T09:00"),
        ([f"{NINE} RRULE:FREQ=WEEKLY;UNTIL=20270328"], "", "22T09:00"),
        ([f"{NINE}Z RRULE:FREQ=WEEKLY;UNTIL=20270329"], LONDON, "22T09:00 29T10:00"),
        ([f"{NINE}Z RRULE:FREQ=WEEKLY;UNTIL=99991231"], LONDON, "22T09:00 29T10:00"),
        ([f"{HAWAII} RRULE:FREQ=WEEKLY;UNTIL=20270329"], "", "22T09:00 29T09:00"),
        ([f"{HAWAII} RRULE:FREQ=WEEKLY;UNTIL=20270329T090000"], "", "22T09:00 29T09:00"),
        ([NINE, "DTSTART:20270322T100000"], "", "22T09:00 22T10:00"),
        ([f"{NINE} STATUS:CANCELLED", f"{NINE} TRANSP:TRANSPARENT"], "", ""),
    ],
)
def test_events_are_taken(load, bodies, top, taken):
    scenario = load(events(*bodies), MONDAYS, "busy.ics", top)
    left = set(itertools.product(*scenario.values)) - free(scenario)
    assert {f"{day[-2:]}T{time}" for day, time in left} == set(taken.split())


def test_events_come_off_the_opening_hours_and_the_result_is_stored(load):
    scenario = load(events(NINE), f'{MONDAYS}\n[[free]]\ntime = "09:00"', "busy.ics")
    assert free(scenario) == free(scenario_from(scenario.data, "a log")) == {("2027-03-29", "09:00")}


def test_a_list_of_busy_times_is_read(load):
    text = events().replace(
        "END:", "BEGIN:VFREEBUSY\r\nFREEBUSY:20270322T000000Z/P7DT9H\r\nEND:VFREEBUSY\r\nEND:"
    )
    assert free(load(text, MONDAYS, "busy.ics", LONDON)) == {("2027-03-29", "10:00")}


@pytest.mark.parametrize(
    ("text", "slots", "top", "says"),
    [
        (events(NINE), "day = []\ntime = []", "", "List what can be booked"),
        (events(f"{NINE}Z"), MONDAYS, "", "in UTC. Name your own"),
        (events(NINE), MONDAYS, 'time_zone = "Mars"', "no time zone 'Mars'"),
        (events("DTSTART;TZID=Mars:20270322T090000"), MONDAYS, "", "on 2027-03-22 has the unknown time zone"),
        (events("DTSTART:tomorrow"), MONDAYS, "", "cannot be read"),
        (events(f"{NINE} DTEND:later"), MONDAYS, "", "cannot be read"),
        (events(f"{NINE} RRULE:FREQ=SECONDLY"), MONDAYS, "", "more often than hourly"),
        (events(NINE)[:-20], MONDAYS, "", "cannot be read"),
    ],
)
def test_events_in_doubt_are_refused(load, text, slots, top, says):
    with pytest.raises(InputError, match=says):
        load(text, slots, "busy.ics", top)
