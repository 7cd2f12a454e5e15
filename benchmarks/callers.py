"""How well callers are understood: whole calls, and the dates in Schema-Guided Dialogue.

python benchmarks/callers.py calls [--part tuning] [--naming]
python benchmarks/callers.py dates [--part tuning] [--libraries]
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from datetime import date, datetime
from pathlib import Path

import dialman
from dialman.domains.booking.names import value_name
from dialman.language.reading import DoubtError
from dialman.language.tokens import WEEKDAYS
from dialman.scenarios import load_scenario, scenario_from
from reader.example import DATA

CALLS = Path(__file__).with_name("calls")
SGD_TODAY = datetime(2019, 3, 1, 8)
SGD_TUNING = 200  # the first dialogues of its training split


def agreeing(say, line, changes=(), service=""):
    """The deal of a caller who then minds nothing and agrees to everything, or None after a question back.

    With a `service`, the caller names that when asked which they want.
    """
    changes = list(changes)
    for _ in range(12):
        try:
            reply = say(line)
        except dialman.InputError:
            return None
        if reply.done:
            return reply.deal
        asked = reply.acts[-1]
        choices = reply.text.partition("Which would you like:")[2].casefold()
        if service and (asked == "request_info service" or value_name(service) in value_name(choices)):
            line = service
            continue
        if asked.startswith("ask_meaning"):
            return None
        line = "Jo Li" if asked == "request_info name" else "I don't mind" if "request" in asked else "yes"
        if reply.confirm and changes:
            line = changes.pop(0)
    return None


def fits(deal, resource, service, who, days, times):
    day = (date.fromisoformat(deal["day"]) - date(2026, 12, 31)).days
    spans = [list(map(int, span.split("-"))) for span in days.split()]
    hours = [span.split("-") for span in times.split()]
    right_day = not spans or any(span[0] <= day <= span[-1] for span in spans)
    return (
        deal["service"] == value_name(service)
        and (not who or deal[resource] in who.split())
        and right_day
        and (not hours or any(first <= deal["time"] <= last for first, last in hours))
    )


def each_call(part):
    for path in sorted((CALLS / part).glob("calls-*.toml")):
        text = path.read_text("utf-8")
        header = dict(re.findall(r"(?m)^# (scenario|today): (\S+)", text))
        scenario = load_scenario(path.with_name(header["scenario"]))
        for group, rows in tomllib.loads(text).items():
            yield from ((scenario, header["today"], group, row) for row in rows)


def calls(options):
    """Only the totals of the held-out calls are shown, so that nobody tunes on them."""
    counts, spent = {}, []
    for scenario, today, group, (line, service, who, days, times, *changes) in each_call(options.part):
        talk = dialman.Conversation(scenario, partner=options.partner, today=today, seed=0)

        def say(line, talk=talk):
            began = time.process_time()
            reply = talk.say(line)
            spent.append(1000 * (time.process_time() - began))
            return reply

        deal = agreeing(say, line, changes, service * options.naming)
        is_fit = deal and fits(deal, scenario.spec.resource, service, who, days, times)
        result = "fit" if is_fit else "do not fit" if deal else "stop at a question"
        for name in ("all", group):
            counts.setdefault(name, Counter())[result] += 1
        if not is_fit and options.part == "tuning":
            read = [
                turn.acts for turn in talk.session.turns if turn.english and turn.text in (line, *changes)
            ]
            print(result, [line, *changes], read, deal, sep="\n  ")
    for name, count in counts.items():
        print(f"{name}: of {count.total()} calls, {dict(count)}; {count['fit'] / count.total():.1%} fit")
    median, high = (statistics.quantiles(spent, n=100)[place] for place in (49, 98))
    print(f"CPU time of a reply: {median:.1f} ms at the median, and {high:.1f} ms at the 99th percentile")


def sgd_dates(part):
    """Each user turn that gives a date in its own words, with those words and the date."""
    train, dev = (
        json.loads((DATA / "sgd_services" / split / "dialogues_001.json").read_bytes())
        for split in ("train", "dev")
    )
    for dialogue in train[:SGD_TUNING] if part == "tuning" else train[SGD_TUNING:] + dev:
        for turn in (turn for turn in dialogue["turns"] if turn["speaker"] == "USER"):
            for action in (action for frame in turn["frames"] for action in frame["actions"]):
                if action["slot"] == "appointment_date" and action["values"]:
                    yield turn["utterance"], action["values"][0], action["canonical_values"][0]


def library_readers():
    """pip install dateparser parsedatetime"""
    import parsedatetime
    from dateparser.search import search_dates

    def by_dateparser(text):
        found = search_dates(text, ["en"], {"RELATIVE_BASE": SGD_TODAY, "PREFER_DATES_FROM": "future"})
        return [str(moment.date()) for _, moment in found or ()][:1]

    def by_parsedatetime(text):
        moment, found = parsedatetime.Calendar(version=2).parseDT(text, SGD_TODAY)
        return [str(moment.date())] * found.hasDate

    return {"dateparser": by_dateparser, "parsedatetime": by_parsedatetime}


def dates(options):
    hours = dict.fromkeys(WEEKDAYS, "09:00-19:00")
    slots = {"stylist": ["ana"], "day": [], "time": []}
    salon = scenario_from({"kind": "booking", "resource": "stylist", "slots": slots, "hours": hours}, "salon")

    asked = set()

    def by_dialman(text):
        """A question about something else, such as a doctor whom the scenario lacks, keeps the date."""
        try:
            acts = dialman.parse(salon, text, today=str(SGD_TODAY.date()))
        except DoubtError as error:
            asked.add(text)
            acts = map(str, error.doubt.sure)
        except dialman.InputError:
            return []
        return [day for act in acts if act.startswith("provide") for day in re.findall(r"day=(\S+)", act)]

    cases = list(sgd_dates(options.part))
    for name, read in ({"dialman": by_dialman} | (library_readers() if options.libraries else {})).items():
        for given, place in (("the turn", 0), ("the date's words alone", 1)):
            counts = Counter()
            for case in cases:
                found = read(case[place])
                counts[result := "right" if found == [case[2]] else "wrong" if found else "unread"] += 1
                if result != "right" and options.part == "tuning" and name == "dialman":
                    print(f"{result}: {case[place]} {found}")
            print(
                f"{name}, given {given}: of {len(cases)}, {dict(counts)}; {counts['right'] / len(cases):.1%} right"
            )
    print(f"dialman asked a question about {len(asked)} of the turns")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["calls", "dates"])
    parser.add_argument("--part", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--partner", default="flexible", help="the receptionist")
    parser.add_argument("--naming", action="store_true", help="callers name their service when asked for it")
    parser.add_argument("--libraries", action="store_true", help="also measure libraries that read dates")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        {"calls": calls, "dates": dates}[options.measure](options)
