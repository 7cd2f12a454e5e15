"""What exact code finds in a line, before the tagger says what it is for."""

import random
from datetime import date, timedelta

import pytest

from dialman.domains.booking.text.english.details import as_written, phones
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.words import words_of
from dialman.language.lexicon import Topic

TODAY = date(2027, 1, 4)  # a Monday
TOPICS = [
    Topic("service", ("trim", "blow-dry", "sunday-roast", "check-up"), {}),
    Topic("who", ("april", "dr-patel"), {}),
]


def found(text, today=TODAY):
    _, mentions = words_of(text, Setting(TOPICS, today, resource="who"), None, lambda _: False)
    return [" ".join(mention.terms).replace("2027-", "") or mention.shift for mention in mentions.values()]


def test_any_coming_date_is_found_however_it_is_written():
    rng = random.Random(0)
    forms = ("%Y-%m-%d", "%A %d %B", "%B %d, %Y", "%d %b", "%a %b %d", "the %d of %B")
    for _ in range(100):
        today = TODAY + timedelta(rng.randrange(1500))
        day = today + timedelta(rng.randrange(300))
        text = day.strftime(rng.choice(forms))
        _, mentions = words_of(f"on {text} please", Setting([], today), None, lambda _: False)
        assert [mention.day for mention in mentions.values()] == [day], text


def test_any_time_is_found_however_it_is_written():
    for minutes in range(60, 24 * 60, 35):
        hour, minute = divmod(minutes, 60)
        half = "am" if hour < 12 else "p.m."
        for text in (f"{hour:02}:{minute:02}", f"{hour % 12 or 12}.{minute:02} {half}"):
            assert f"{hour:02}:{minute:02}" in found(text)[0].split(), text


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("a week on Friday", ["01-15"]),
        ("in a fortnight", ["01-18"]),
        ("the second Saturday in February", ["02-13"]),
        ("the last week of February", ["02-22..02-28"]),
        ("within the next few days", ["01-04..01-07"]),
        ("the week of the 20th", ["01-18..01-24"]),
        ("12-14 Feb", ["02-12", "02-14"]),
        ("on 27.01", ["01-27"]),
        ("Thrusday or tomorow", ["01-07", "01-05"]),
        ("two hours earlier, the day after", [-120, 1]),
        ("an hour before 3pm", ["14:00"]),
        ("I work 10 to 6", ["10:00 22:00", "06:00 18:00"]),
        ("at ten to six", ["05:50 17:50"]),
        ("a blowdry, and trimmed by Patel", ["blow-dry", "trim", "dr-patel"]),
        ("April on April 3rd", ["april", "04-03"]),
        ("the Sunday roast on Sunday", ["sunday-roast", "01-10"]),
        ("I want to check my check up", ["check-up"]),
        ("my son's 8", ["08:00 20:00"]),
        ("next Thursday or Friday", ["01-14", "01-15"]),
        ("one morning next week", ["..11:59", "01-11..01-17"]),
        ("may I have the second one", []),
    ],
)
def test_what_is_named(text, terms):
    assert found(text) == terms


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("ring +44 (0)7700 900-123 please", "+44 (0)7700 900-123"),
        ("oh seven seven double oh nine oh oh one two three", "07700900123"),
        ("2027-01-08 or 08.01.2027, 1400-1600", ""),
    ],
)
def test_a_phone_number(text, number):
    assert phones(text, asked=False)[0] == [number] * bool(number)


def test_a_name_keeps_its_spelling():
    assert as_written(
        ["dr", "siobhán", "o", "oneill", "smith"], "It's Dr. Siobhán O'Neill-Smith, thanks"
    ) == ("Dr. Siobhán O'Neill-Smith")
