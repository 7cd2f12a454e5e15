"""The ledger's targets: a race for ten times in which writers are killed, and replies from a large book.

python benchmarks/ledger.py race [ROUNDS] | speed [STYLISTS]
"""

import multiprocessing
import os
import random
import signal
import sqlite3
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date, datetime, timedelta
from itertools import pairwise, product
from pathlib import Path

from fillers import afresh

from dialman import Conversation, FinishedError
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.ledger import Ledger
from dialman.scenarios import load_scenario

TODAY = "2027-01-04"
WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
RACERS, DOOMED = 50, 35
BOOKINGS_A_STYLIST = 5_000


def salon_in(folder, stylists, hours, days, ahead):
    folder.mkdir()
    top = ['kind = "booking"', 'bookings = "b.db"', 'resource = "stylist"', f"days_ahead = {ahead}"]
    slots = ["[slots]", f"stylist = {list(stylists)}", "day = []", "time = []"]
    (folder / "s.toml").write_text("\n".join([*top, *slots, "[hours]", *(f'{d} = "{hours}"' for d in days)]))
    return load_scenario(folder / "s.toml")


def agreeing(say, line):
    """The deal of a caller who then minds nothing and agrees to everything, or None where all is taken."""
    while not (reply := say(line)).done:
        if reply.acts[-1] == "inform_full":
            return None
        line = "I don't mind" if reply.acts[-1].startswith("request") else "yes"
        line = "the first one" if reply.acts[-1].startswith("ask_meaning") else line
    return reply.deal


def doom(rng):
    """Have this process die within 2 ms of beginning to insert or to commit a booking, or as soon as it has."""
    connect, fatal, delay = (
        sqlite3.connect,
        rng.choice(["INSERT", "COMMIT"] * 2 + [""]),
        rng.uniform(1e-6, 2e-3),
    )
    seen = set()

    def traced(statement):
        word = statement.split()[0]
        if word == fatal and word not in seen and (word == "INSERT" or "INSERT" in seen):
            signal.setitimer(signal.ITIMER_REAL, delay)  # unhandled, this ends it even within SQLite
        seen.add(word)

    def connected(*arguments, **options):
        (database := connect(*arguments, **options)).set_trace_callback(traced)
        return database

    def put_and_die(ledger, booking, put=Ledger.put):
        return put(ledger, booking) and signal.raise_signal(signal.SIGALRM)

    if fatal:
        sqlite3.connect = connected
    else:
        Ledger.put = put_and_die


def racer(salon, number, seed, ready):
    if seed is not None:
        doom(random.Random(seed))
    talk = Conversation(salon, today=TODAY, log=salon.folder / f"{number}.jsonl")
    talk.say("Ana, the earliest")
    ready.wait()
    if deal := agreeing(talk.say, "yes"):
        (salon.folder / f"{number}.draft").write_text(deal["reference"])
        (salon.folder / f"{number}.draft").rename(salon.folder / f"{number}.told")


def race(scratch, rounds="5"):
    """All fifty hear the same time read back and say yes at once. The killed calls are then resumed."""
    rng, totals = random.Random(0), Counter()
    for number in range(int(rounds)):
        salon = salon_in(scratch / str(number), ["ana"], "09:00-14:00", ["tuesday"], 2)
        agreeing(Conversation(salon, today=TODAY, bookings=scratch / f"{number}.db").say, "Ana, the earliest")
        ready, doomed = multiprocessing.Barrier(RACERS), rng.sample(range(RACERS), DOOMED)
        seeds = [rng.random() if n in doomed else None for n in range(RACERS)]
        racers = [
            multiprocessing.Process(target=racer, args=(salon, *each, ready)) for each in enumerate(seeds)
        ]
        for process in racers:
            process.start()
        for process in racers:
            process.join()
        killed = [n for n, process in enumerate(racers) if process.exitcode == -signal.SIGALRM]
        told = {path.read_text() for path in salon.folder.glob("*.told")}
        untold = len(salon.ledger().bookings()) - len(told)
        for n in killed:
            try:
                with Conversation.resume(salon.folder / f"{n}.jsonl", today=TODAY) as talk:
                    deal = agreeing(talk.say, "yes")
            except FinishedError as finished:
                deal = finished.reply.deal
            told |= {deal["reference"]} if deal else set()
        held = salon.ledger().bookings()
        with closing(sqlite3.connect(salon.folder / "b.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        totals.update(
            {
                "booked": len(held),
                "killed before the commit ended": len(killed) - untold,
                "killed just after it": untold,
                "failed otherwise": sum(process.exitcode not in (0, -signal.SIGALRM) for process in racers),
                "doubled": sum(first.end > second.start for first, second in pairwise(held)),
                "lost": len(told - {booking.reference for booking in held}),
                "never told": len({booking.reference for booking in held} - told),
            }
        )
    print(f"In {rounds} rounds:", ", ".join(f"{count} {what}" for what, count in totals.items()))


def fill(salon, taken):
    """Straight into the table, since a transaction for each would take an hour."""
    ledger, past = (
        salon.ledger(),
        Booking("past", "ana", datetime(2020, 1, 1, 9), datetime(2020, 1, 1, 10), {}),
    )
    ledger.put(past)
    with closing(sqlite3.connect(ledger.path)) as database, database:
        database.executemany(
            "INSERT INTO bookings VALUES (?, ?, ?, ?, '{}')", ((n, *e) for n, e in enumerate(taken))
        )
    ledger.remove("past")  # any write brings the ledger's summaries up to date


def speed(scratch, count="20"):
    """Twenty stylists have 146,400 times in a year. CPU time leaves out the wait for the disk."""
    names = ["ana", *(f"stylist-{a}{b}" for a, b in product(string.ascii_lowercase, repeat=2))][: int(count)]
    days = [date.fromisoformat(TODAY) + timedelta(days=n) for n in range(366)]
    clock = [f"{9 + half // 2:02}:{half % 2 * 30:02}" for half in range(21)]
    times = [(f"{day}T{start}", f"{day}T{end}") for day in days for start, end in pairwise(clock)]
    entries, size = [(who, *span) for span in times for who in names], BOOKINGS_A_STYLIST * len(names)
    lines = [
        "Ana next week after 3",
        "anyone, as soon as possible",
        "anyone on June 9th at 10",
        "Ana on a Friday morning",
    ]
    spent, rng = defaultdict(list), random.Random(0)

    def timed(what, work, *arguments, **options):
        began = time.process_time()
        result = work(*arguments, **options)
        spent[what].append(1000 * (time.process_time() - began))
        return result

    books = {
        "scattered": lambda: sorted(rng.sample(entries, size), key=lambda entry: entry[1]),
        "the first 250 days full": lambda: entries[:size],
        "the same, with up to ten minutes after each booking": lambda: (  # so that no two days are alike
            (who, start, f"{start[:-2]}{int(start[-2:]) + rng.randrange(20, 30)}")
            for who, start, _ in entries[:size]
        ),
    }
    for name, taken in books.items():
        salon = salon_in(scratch / name, names, "09:00-19:00", WEEK, 365)
        fill(salon, taken())
        path = salon.folder / "s.toml"
        for number, line in enumerate(lines * 4):
            if number == len(lines):  # Python has now imported and compiled all that a call needs
                spent.clear()
            log = salon.folder / f"{number}.jsonl"
            with timed("opening a call", Conversation, path, today=TODAY, log=log) as talk:
                timed("the first reply", talk.say, afresh(line))
            with timed("resuming", Conversation.resume, log, today=TODAY) as talk:
                assert agreeing(
                    lambda line, talk=talk: timed("a later reply", talk.say, line), "confirm_neg time"
                )
        print(f"{size:,} bookings, {name}:")
        for what, own in spent.items():
            print(f"  {what}: median {statistics.median(own):.1f} ms, most {max(own):.1f} ms, of {len(own)}")
        program = f"import dialman; dialman.Conversation({str(path)!r}, today={TODAY!r}).say({lines[1]!r})"
        before = sum(os.times()[2:4])  # of child processes
        subprocess.run([sys.executable, "-c", program], check=True)
        print(f"  a new process, to its first reply: {sum(os.times()[2:4]) - before:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        multiprocessing.set_start_method("fork")
        {"race": race, "speed": speed}[sys.argv[1]](Path(folder), *sys.argv[2:])
