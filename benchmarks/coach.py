"""Whether the coach's words and judgements hold: `python benchmarks/coach.py [lessons|costs] [COUNT]`.

`lessons` plants mistakes in scripted dialogues, in shipped, model-written and random scenarios. Each should be among
the three lessons shown, a sound dialogue should draw none, and the reader should follow each better sentence.

In `costs`, the default policy plays the last role against each kind of partner, and is then reviewed. Its own moves
should cost little, and the reward that the review expects halfway through should be the one that it goes on to get.
"""

import os
import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import people
import planted
import random_scenarios
from sitting import Sitting

from dialman.acts import Act, parse_turn
from dialman.core.dialogue import Stakes
from dialman.core.frontier import cloud, frontier
from dialman.domains.negotiation.text.english.turn import with_unsaid_terms
from dialman.errors import InputError
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.lessons import lessons
from dialman.review.results import COSTLY, MOST_LESSONS
from dialman.runtime.context import context_for
from dialman.runtime.opening import open_session
from dialman.runtime.partners import default_policy
from dialman.runtime.reading import english_acts, read_turn
from dialman.scenarios import load_scenario
from dialman.tables import table_text

FIRST_SEED = int(os.environ.get("FIRST_SEED", "1000"))
SHIPPED = ("used-car", "job-offer", "shop", "campsite")
PARTNERS = [
    ("temperature", "individualist"),
    ("temperature", "collectivist"),
    ("temperature", "altruist"),
    ("shop", None),
    ("shop", "collectivist"),
    ("campsite", None),
    ("job-offer", "timed"),
    ("appointment", None),
]


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def row(name: str, partner: str | None, dialogues: int) -> list[object]:
    player = default_policy(load_scenario(name), 1)
    hints, reviews, moves, errors = [], [], [], []
    for seed in range(dialogues):
        session = open_session(name, player=player, partner=partner, seed=seed, log=False)
        while not session.done:
            session.step()
        case = Case.of(session, 1)
        review, seconds = timed(coach.review, case)
        own = [step for step in review.steps if step.judgement]
        if own:
            hints.append(timed(coach.quick_hint, case.until(own[0].turn))[1])
            reviews.append(seconds / len(own))
        moves += [step.judgement for step in own]
        errors.append(review.expected[len(review.steps) // 2] - review.score)
    margin = 1.96 * statistics.stdev(errors) / dialogues**0.5
    return [
        name,
        partner or "default policy",
        f"{statistics.median(hints):.2f}",
        f"{statistics.median(reviews):.2f}",
        f"{statistics.fmean(move.cost for move in moves):.1f}",
        f"{sum(move.verdict in COSTLY for move in moves) / len(moves):.0%}",
        f"{statistics.fmean(errors):+.1f} ± {margin:.1f}",
    ]


def debrief_seconds(rows: np.ndarray) -> float:
    points = {
        str(issue): {str(option): (x, y) for option, (x, y) in enumerate(row)}
        for issue, row in enumerate(rows)
    }
    stakes = Stakes(points, (0, 0))
    return timed(frontier, stakes)[1] + timed(cloud, stakes)[1]


def scenarios(count: int):
    """Each with a seed, and whether its names are English."""
    written = sorted((Path(__file__).parent / "lines" / "tuning").glob("*.toml"))
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        yield load_scenario(SHIPPED[seed // 2 % len(SHIPPED)]), seed, True
        yield load_scenario(written[seed // 2 % len(written)]), seed, True
        for kind in (random_scenarios.haggle, random_scenarios.opposed, random_scenarios.anac_shaped):
            yield kind(seed), seed, kind is random_scenarios.haggle


def is_followed(case: Case, lesson) -> bool:
    before = case.until(lesson.turn)
    context = context_for(case.role, before.transcript.turns)
    try:
        turn, *_ = read_turn(before.positions()[-1], lesson.better, context, english_acts, to_person=False)
    except InputError:
        return False
    # To answer an offer with another is to turn it down.
    dialogue = before.positions()[-1]
    meant = with_unsaid_terms(parse_turn(lesson.line), case.scenario.lexicon(case.side), context)
    return [act for act in turn.acts if act != "reject"] == [str(dialogue.resolve(act)) for act in meant]


def by_policies(scenario, side: int, seed: int) -> Case:
    session = open_session(scenario, player=default_policy(scenario, side), seed=seed, log=False)
    while not session.done:
        session.step()
    return Case.of(session, side)


class Recorded(Sitting):
    """It plays in a session, so that there is a transcript to review."""

    def start(self, seed):
        self.session = open_session(self.policy, seed=seed, log=False)
        return self._heard()

    def say(self, line):
        self.session.say(line)
        if self.session.pending_deal:
            self.session.say("yes")
        return self._heard()

    def _heard(self):
        # `people.play` holds on to the state, which a session would replace.
        state = getattr(self, "dialogue", self.session.dialogue.copy()).state
        self.dialogue = self.session.dialogue.copy()
        vars(state).update(vars(self.dialogue.state))
        self.dialogue.position.state = state
        return [Act.parse(act) for act in self.session.reply.acts]


def by_script(scenario, side: int, seed: int, script=people.skilled) -> Case:
    people.play(sitting := Recorded(default_policy(scenario, 1 - side)), script, seed)
    return Case.of(sitting.session)


def check_lessons(count: int) -> None:
    named, followed, seconds, blamed = defaultdict(list), defaultdict(list), [], defaultdict(list)
    for scenario, seed, is_english in scenarios(count):
        bench = planted.Bench(scenario, seed % 2, seed)
        if not bench.is_usable():
            continue
        blamed["Sound scripts"].append(lessons(bench.play(*bench.sound())))
        blamed["The default policy against itself"].append(lessons(by_policies(scenario, seed % 2, seed)))
        if len(scenario.issues) > 1 and not scenario.ranges:
            blamed["The skilled script against the policy"].append(
                lessons(by_script(scenario, seed % 2, seed))
            )
        for mistake in planted.MISTAKES:
            if lines := mistake(bench):
                found, taken = timed(lessons, case := bench.play(*lines))
                shown = [each for each in found[:MOST_LESSONS] if each.kind == mistake.__name__]
                seconds.append(taken)
                named[mistake.__name__].append(bool(shown))
                followed[mistake.__name__] += [is_followed(case, each) for each in shown if is_english]
    rows = [
        [kind, *(f"{sum(each)} of {len(each)}" for each in (named[kind], followed[kind]))] for kind in named
    ]
    print(table_text(["Planted mistake", "Among the three", "Sentence followed"], rows))
    for who, found in blamed.items():
        counts = dict(Counter(lesson.kind for each in found for lesson in each))
        print(f"{who}: {sum(map(bool, found))} of {len(found)} dialogues drew a lesson. {counts or ''}")
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    print(f"A dialogue's lessons take {median:.1f} ms, and {slow:.1f} ms at the 95th percentile.")


def check_costs(dialogues: int) -> None:
    columns = [
        "Scenario",
        "Partner",
        "First hint, s",
        "Review, s a move",
        "Mean cost",
        "Costly",
        "Expected − got",
    ]
    print(table_text(columns, [row(name, partner, dialogues) for name, partner in PARTNERS]))
    points = np.random.default_rng(0).random((6, 10, 2))
    print(f"Frontier and plot of 1,000,000 packages: {debrief_seconds(points):.3f} s")
    print(f"The same, all on the frontier: {debrief_seconds(points[..., :1] * [1, -1]):.3f} s")


if __name__ == "__main__":
    checks = {"lessons": (check_lessons, 24), "costs": (check_costs, 10)}
    for name in sys.argv[1:2] or checks:
        check, usual = checks[name]
        check(int(sys.argv[2]) if sys.argv[2:] else usual)
