"""Calendars and scenarios as people write them."""

import itertools

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.domains.booking.calendar import Calendar
from dialman.errors import InputError
from dialman.scenarios import load_scenario, scenario_from

CLEAN = "vet,day,time\nann,2030-03-04,09:30\nann,2030-03-05,14:00\nbo,2030-03-04,14:00\n"
FREE = {("ann", "2030-03-04", "09:30"), ("ann", "2030-03-05", "14:00"), ("bo", "2030-03-04", "14:00")}
OPEN = "vet = []\nday = []\ntime = []"


@pytest.fixture
def load(tmp_path):
    def load(table, slots=OPEN):
        (tmp_path / "free.csv").write_bytes(table.encode())
        (tmp_path / "vets.toml").write_text(f'kind = "booking"\ncalendar = "free.csv"\n[slots]\n{slots}')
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
        CLEAN.replace("2030-03-04", "4 March 2030").replace("2030-03-05", "05.03.2030"),
        "\ufeffFree times\r\n\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n").upper(),
        "Time,Note,Vet,Day\n9:30 AM,,Ann,2030/3/4\n2 pm,x,Ann,2030-03-05\n14:00:00,,Bo,2030-03-04 00:00\n",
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
