"""A learned strategy in words, from what it does with a brief patient and with a forthcoming one."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import mode

from dialman.core import play
from dialman.core.agent import Speech
from dialman.core.dialogue import Dialogue, Setup
from dialman.core.domain import Occupant
from dialman.domains.booking.agents.patient import AGREE, ANSWER, GIVE_EVERYTHING
from dialman.policy.table import Policy
from dialman.studies.appointments.results import Strategy

MOST_STEPS = 10


def steps(policy: Policy, *, forthcoming: bool) -> tuple[str, ...]:
    """The policy's moves with a patient who agrees to all, and gives what is asked or else everything."""
    scenario, names = policy.scenario, list[str]()
    dialogue = scenario.start(scenario.match([policy.occupant, Occupant(scenario.settled({}))]), Setup(0))
    while not dialogue.over and len(names) < MOST_STEPS:
        move, decision = policy.decide(dialogue)
        _make(dialogue, move)
        # An implicit confirmation with nothing to confirm says nothing.
        names.append(
            decision.move if dialogue.state.echoed else decision.move.removeprefix("confirm implicitly, ")
        )
        answer = GIVE_EVERYTHING if forthcoming else ANSWER
        if not dialogue.over:
            _make(dialogue, answer if dialogue.state.asked else AGREE)
    return tuple(names)


def _make(dialogue: Dialogue, move: int) -> None:
    """Without values, so that nothing turns out to be taken."""
    (script, view, memory), speech = dialogue.speakers_script(), Speech()
    script.make(view, memory, move, speech)
    play.deliver(dialogue.match, dialogue.position, speech)


def usual_strategy(reward: str, group: str, policies: Sequence[Policy]) -> Strategy:
    ((brief, folds),) = Counter(steps(policy, forthcoming=False) for policy in policies).most_common(1)
    forthcoming = mode(steps(policy, forthcoming=True) for policy in policies)
    description = (
        f"With a patient who only answers ({folds} of {len(policies)} folds): {_in_words(brief)}. "
        f"With one who gives everything at once: {_in_words(forthcoming)}."
    )
    return Strategy(reward, group, folds, list(brief), list(forthcoming), description)


def _in_words(moves: Sequence[str]) -> str:
    text = "; then ".join(move.replace("implicitly, ", "implicitly and ") for move in moves)
    text = re.sub(r"offer (\d) for", r"offer a choice of \1 for the", text).replace(
        "a choice of 1", "one option"
    )
    return (
        text.replace("request", "ask for the").replace("read back", "read the booking back").replace("_", "-")
    )
