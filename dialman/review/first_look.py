"""What can be said of a dialogue at once, while its review is being played out."""

import time

from dialman.acts import Act
from dialman.review.case import Case
from dialman.review.lineup import lineup
from dialman.review.report import Block, Heading, Items, result_words, unclaimed_words
from dialman.review.turns import Plan, policy_plans
from dialman.text import rough

SECONDS = 0.5
MOST_DIFFERENCES = 3


def first_look(case: Case) -> list[Block]:
    """The result, the value left unclaimed, and where the default policy would have played otherwise."""
    last, debrief = case.positions()[-1], case.debrief()
    blocks: list[Block] = [Heading("A first look")]
    if debrief:
        blocks.append(f"{result_words(debrief)} {unclaimed_words(debrief)}")
        for role in debrief.roles:
            if path := [rough(offer.points[0]) for offer in debrief.offers if offer.role == role]:
                steps = f"{path[0]} at first and {path[-1]} in the end" if len(path) > 1 else path[0]
                whose = "their own offers" if role == case.role else f"the offers from {role}"
                blocks.append(f"To {case.role}, {whose} were worth {steps}.")
    elif case.transcript.end:
        blocks.append(f"{last.ending()} The score is {rough(last.score(case.side))}.")
    if differences := _differences(case):
        blocks += ["Where the default policy differs:", Items(differences)]
    return blocks


def _differences(case: Case) -> list[str]:
    """The latest first, since those decided the most."""
    deadline = time.thread_time() + SECONDS
    found: list[str] = []
    positions = lineup(case, training=False).pairings[0]
    for place, turn in reversed(list(enumerate(case.transcript.turns))):
        if len(found) == MOST_DIFFERENCES or time.thread_time() > deadline:
            break
        if turn.role == case.role:
            played, plan = Plan(tuple(map(Act.parse, turn.acts))), policy_plans(positions[place])[0]
            if plan.substance != played.substance:
                found.append(
                    f"At turn {place + 1}, it would play: {case.words(plan.line)}. {plan.reason}".strip()
                )
    return found
