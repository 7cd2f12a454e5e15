"""When to ask and when to offer: the general receptionist against its script and against fixed rules.

python benchmarks/wishes.py [simulated|real-book]...
"""

import random
import statistics
import sys
import tomllib
from collections import defaultdict
from datetime import date, datetime, timedelta

from dialman import Conversation
from dialman.acts import Act
from dialman.core.registry import new_scenario
from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.policy.table import Policy
from dialman.runtime.partners import default_policy
from dialman.scenarios import scenario_from
from dialman.tables import table_text
from dialman.training.evaluate import compare

TODAY = date(2027, 1, 4)
SALON = scenario_from(tomllib.loads(new_scenario("booking").decode()) | {"name": "salon"}, "salon")
DIALOGUES, CALLS, PATIENCE = 200_000, 250, 3
DAYS = [str(day) for n in range(21) if (day := TODAY + timedelta(n)).weekday() < 6]
TIMES = [f"{9 + half // 2:02}:{half % 2 * 30:02}" for half in range(16)]


def fixed(name, when_missing, when_ranged):
    """The script, with one move for whatever is missing and one for every range."""
    policy = Policy.untrained(SALON, 0)
    for row in range(policy.spaces.rows):
        wanted = {"none": when_missing, "a range": when_ranged}.get(
            policy.spaces.describe(row)["its trouble"]
        )
        policy.visits[row] = [bool(wanted) and wanted in move for move in policy.spaces.moves]
    policy.name = name
    return policy


def policies():
    return [
        default_policy(SALON, 0),
        Policy.untrained(SALON, 0),
        fixed("ask, and keep the best fit", "request", "keep"),
        fixed("offer, and keep the best fit", "offer 4", "keep"),
        fixed("always offer", "offer 4", "offer 4"),
        fixed("always ask", "request", "request"),
    ]


def simulated():
    rows = [
        [policy.name, *(f"{score.total_reward:.1f}" for score in compare([policy], dialogues=DIALOGUES))]
        for policy in policies()
    ]
    print(table_text(["total reward", *PATIENTS], rows))


class Book:
    """So full with half-hour bookings. It takes every new one and keeps none, so that all calls meet the same."""

    def __init__(self, fullness, rng):
        self.days = defaultdict(list)
        for day in (TODAY + timedelta(n) for n in range(91)):
            for who, time in ((who, time) for who in ("ana", "ben") for time in TIMES):
                if rng.random() < fullness:
                    start = datetime.fromisoformat(f"{day}T{time}")
                    self.days[day].append((who, start, start + timedelta(minutes=30)))

    def taken(self, day, other_than):
        return self.days[day]

    def put(self, booking):
        return True

    def find(self, reference):
        return None

    remove = find


class Caller:
    """Unlike a simulated caller, this one has its goal from the start, and says much of it unasked.

    Of a range, an unbroken half really suits. It makes do once it is told that a wish cannot be met.
    """

    def __init__(self, rng):
        self.rng, self.refusals = rng, 0
        self.says, self.suits = {"service": "provide_info service=cut", "name": "provide_info name=jo"}, {}
        for slot, values, ranges in (("stylist", ["ana", "ben"], 0), ("day", DAYS, 1), ("time", TIMES, 1)):
            [kind] = rng.choices(["exact", "range", "any"], [1, ranges, 0.6])
            span = values[(first := rng.randrange(max(len(values) - 5, 1))) : first + 6]
            if kind == "exact":
                self.suits[slot] = [rng.choice(values)]
                self.says[slot] = f"provide_info {slot}={self.suits[slot][0]}"
            elif kind == "range":
                self.suits[slot] = span[(first := rng.randrange(4)) : first + 3]
                self.says[slot] = f"wish_for {slot}={span[0]}..{span[-1]}"
            else:
                self.says[slot] = f"wish_for {slot}=any"
        self.said = {"service", *(slot for slot in self.says if rng.random() < 0.5)}

    def opening(self):
        return "; ".join(line for slot, line in self.says.items() if slot in self.said)

    def answer(self, acts):
        *before, last = map(Act.parse, acts)
        for act in before:
            if act.kind == "inform_unavailable":
                self.suits.pop(act.arguments[0].name, None)
        if self.refusals >= PATIENCE:
            self.suits = {}
        slot, unsuited = last.arguments[0].name or last.arguments[0].value, self.unsuited(last.arguments)
        if last.kind == "confirm_booking" and not unsuited:
            return "confirm_pos"
        if last.kind == "offer" and (good := [pair for pair in last.arguments if pair not in unsuited]):
            return f"provide_info {good[0]}"
        if last.kind != "request_info":
            slot, way = unsuited[0].name, self.rng.random()
            self.refusals += 1
            if way < 0.3:
                return f"confirm_neg {slot}" if last.kind == "confirm_booking" else "confirm_neg"
            if way < 0.6 and last.kind == "confirm_booking":
                return f"rule_out {unsuited[0]}"
        if slot not in self.said:
            self.said.add(slot)
            return self.says[slot]
        return (
            f"provide_info {slot}={self.rng.choice(self.suits[slot])}"
            if slot in self.suits
            else f"wish_for {slot}=any"
        )

    def unsuited(self, pairs):
        return [pair for pair in pairs if pair.value not in self.suits.get(pair.name, [pair.value])]


def exchanges(policy, book, seed):
    caller, talk = (
        Caller(random.Random(seed)),
        Conversation(SALON, partner=policy, today=TODAY, bookings=book),
    )
    reply = talk.say(caller.opening())
    while not reply.done:
        reply = talk.say(caller.answer(reply.acts))
    assert reply.deal
    return talk.session.dialogue.state.exchanges


def real_book():
    chosen, columns, shares = policies()[:4], [], (0.1, 0.5, 0.85)
    for fullness in shares:
        book = Book(fullness, random.Random(0))
        counts = [[exchanges(policy, book, seed) for seed in range(CALLS)] for policy in chosen]
        margins = [1.96 * statistics.stdev(map(int.__sub__, own, counts[0])) / CALLS**0.5 for own in counts]
        means = map(statistics.mean, counts)
        columns.append(
            [
                f"{mean:.2f}" + f" ±{margin:.2f}" * bool(margin)
                for mean, margin in zip(means, margins, strict=True)
            ]
        )
    rows = list(zip([policy.name for policy in chosen], *columns, strict=True))
    print(
        table_text(
            ["exchanges (± for the gap to the first)", *(f"{share:.0%} full" for share in shares)], rows
        )
    )


if __name__ == "__main__":
    parts = {"simulated": simulated, "real-book": real_book}
    for part in sys.argv[1:] or parts:
        parts[part]()
