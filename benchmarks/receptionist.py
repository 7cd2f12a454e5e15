"""The receptionist's targets: natural calls and Schema-Guided dates. `ledger.py` has the others.

python benchmarks/receptionist.py calls | dates FOLDER
"""

import json
import os
import sys
import tempfile
import tomllib
from collections import Counter
from datetime import date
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        {"calls": calls, "dates": dates}[sys.argv[1]](Path(scratch), *sys.argv[2:])
