"""The receptionist's targets: natural calls, Schema-Guided dates, a race for ten times, and a large book.

python benchmarks/receptionist.py calls | dates FOLDER | race | speed
"""

import json
import multiprocessing
import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
import tomllib
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import dialman
from dialman.core.registry import new_scenario
from dialman.scenarios import load_scenario

TODAY = "2027-01-04"
WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def scenario(folder, stylists=("ana",), hours="09:00-19:00", days=WEEK, ahead=365):
    lines = [
        'kind = "booking"',
        'bookings = "b.db"',
        'resource = "stylist"',
        f"days_ahead = {ahead}",
        "[slots]",
    ]
    lines += [f"stylist = {list(stylists)}", "day = []", "time = []", "[hours]"]
    (folder / "s.toml").write_text("\n".join([*lines, *(f'{day} = "{hours}"' for day in days)]))
    return load_scenario(folder / "s.toml")


def talk_to(salon):
    return dialman.Conversation(salon, partner="flexible", today=TODAY)


def agreeing(talk, line, changes=()):
    """The deal of a caller who then minds nothing and agrees to everything, or None."""
    changes = list(changes)
    for _ in range(12):
        try:
            reply = talk.say(line)
        except dialman.InputError:
            return None
        if reply.done:
            return reply.deal
        asked = reply.acts[-1]
        if asked.startswith("ask_meaning"):
            return None
        line = "Jo Li" if asked == "request_info name" else "I don't mind" if "request" in asked else "yes"
        if reply.confirm and changes:
            line = changes.pop(0)
    return None


def fits(deal, service, stylist, days, times):
    day = (date.fromisoformat(deal["day"]) - date(2026, 12, 31)).days
    spans = [list(map(int, span.split("-"))) for span in days.split()]
    first, last = (times or "00:00-24:00").split("-")
    right_day = not spans or any(span[0] <= day <= span[-1] for span in spans)
    return (
        deal["service"] == service
        and stylist in ("", deal["stylist"])
        and right_day
        and first <= deal["time"] <= last
    )


def calls(folder):
    (folder / "s.toml").write_bytes(new_scenario("booking").replace(b"bookings =", b"# bookings ="))
    salon = load_scenario(folder / "s.toml")
    for name, group in tomllib.loads(Path(__file__).with_name("calls.toml").read_text("utf-8")).items():
        counts = Counter()
        for line, service, stylist, days, times, *changes in group:
            deal = agreeing(talk_to(salon), line, changes)
            result = "none" if not deal else "fits" if fits(deal, service, stylist, days, times) else "wrong"
            counts[result] += 1
            if result != "fits":
                print(f"  {result}: {line} {changes} {deal}")
        print(name, dict(counts))


def dates(folder, source):
    """Each user turn that gives a date in its own words, read with no context."""
    clinic, counts = scenario(folder), Counter()
    dialogues = [
        each
        for path in sorted(Path(source).glob("dialogues*.json"))
        for each in json.loads(path.read_bytes())
    ]
    if Path(source).name == "train":
        dialogues = dialogues[200:]  # the first 200 were looked at while the rules were written
    for turn in (turn for dialogue in dialogues for turn in dialogue["turns"] if turn["speaker"] == "USER"):
        for action in (action for frame in turn["frames"] for action in frame["actions"]):
            if action["slot"] == "appointment_date" and action["values"]:
                try:
                    acts = dialman.parse(clinic, turn["utterance"], today="2019-03-01")
                except dialman.InputError:
                    acts = []
                read = [
                    word
                    for act in acts
                    if act.startswith("provide")
                    for word in act.split()
                    if "day=" in word
                ]
                counts[
                    "unread"
                    if not read
                    else "right"
                    if read == [f"day={action['canonical_values'][0]}"]
                    else "wrong"
                ] += 1
    print(dict(counts), f"{counts['right'] / counts.total():.1%}")


def racer(folder, number, ready):
    talk = talk_to(load_scenario(folder / "s.toml"))
    talk.say("Ana, the earliest")
    ready.wait()
    if deal := agreeing(talk, "yes"):
        (folder / f"{number}.draft").write_text(deal["reference"])
        (folder / f"{number}.draft").rename(folder / f"{number}.told")


def race(folder):
    """All fifty hear the same time read back and say yes at once. Fifteen are killed meanwhile."""
    salon = scenario(folder, hours="09:00-14:00", days=["tuesday"], ahead=2)
    talk_to(salon).say("Ana, the earliest")  # so that forked processes have little to import
    ready = multiprocessing.Barrier(51)
    racers = [multiprocessing.Process(target=racer, args=(folder, n, ready)) for n in range(50)]
    for process in racers:
        process.start()
    ready.wait()
    for process in random.Random(0).sample(racers, 15):
        time.sleep(0.02)
        process.kill()
    for process in racers:
        process.join()
    held, told = salon.ledger().bookings(), {path.read_text() for path in folder.glob("*.told")}
    doubled, lost = len(held) - len({b.start for b in held}), len(told - {b.reference for b in held})
    endings = dict(Counter(process.exitcode for process in racers))
    print(f"{len(held)} booked, {len(told)} told, {doubled} doubled, {lost} lost; exit codes {endings}")


def speed(folder):
    """Twenty stylists have 146,400 times in a year. CPU time leaves out the wait for the disk."""
    stylists = ["ana", *(f"stylist-{letter}" for letter in "bcdefghijklmnopqrst")]
    salon, rng = scenario(folder, stylists), random.Random(0)
    days = [date.fromisoformat(TODAY) + timedelta(days=n) for n in range(366)]
    clock = [f"{9 + half // 2:02}:{half % 2 * 30:02}" for half in range(21)]
    entries = [
        (who, f"{day}T{clock[n]}", f"{day}T{clock[n + 1]}")
        for day in days
        for n in range(20)
        for who in stylists
    ]
    lines = [
        "Ana next week after 3",
        "anyone, as soon as possible",
        "anyone on June 9th at 10",
        "Ana on a Friday morning",
    ]
    agreeing(talk_to(salon), lines[0])
    for name, taken in (
        ("scattered", rng.sample(entries, 100_000)),
        ("the first 250 days full", entries[:100_000]),
    ):
        database = sqlite3.connect(folder / "b.db")
        with database:
            database.execute("DELETE FROM bookings")
            database.executemany(
                "INSERT INTO bookings VALUES (?, ?, ?, ?, '{}')", [(n, *e) for n, e in enumerate(taken)]
            )
        database.close()
        spent = []
        for line in lines * 5:
            talk = talk_to(salon)

            def timed(line, say=talk.say, spent=spent):
                began = time.process_time()
                reply = say(line)
                spent.append(1000 * (time.process_time() - began))
                return reply

            talk.say = timed
            assert agreeing(talk, line)
        print(
            f"{name}: median {statistics.median(spent):.1f} ms, most {max(spent):.1f} ms, of {len(spent)} replies"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        {"calls": calls, "dates": dates, "race": race, "speed": speed}[sys.argv[1]](
            Path(scratch), *sys.argv[2:]
        )
