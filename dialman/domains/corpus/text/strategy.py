"""What a policy does, beside what people did, in words."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from dialman.core.recipe import Spaces
from dialman.domains.corpus.learning.batch import rows_of
from dialman.domains.corpus.learning.estimate import DIALOGUES, Player
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.spec import SITUATION, Spec
from dialman.domains.corpus.text.situations import ANY, types_in_words

MOST_TOLD, MOST_ACTS = 8, 6  # situations under each heading, and acts
SURE = 0.8  # the share of its choices in a situation from which one move is the policy's rule there


def nothing_to_learn(spec: Spec, side: int) -> str:
    role = list(spec.roles)[side]
    cause = (
        f"The corpus does not show that the {role}'s acts change its reward"
        if spec.role(side).has_goal
        else f"Nothing rewards the {role}"
    )
    return f"{cause}, so its policy only does as the speakers did."


def account(
    player: Player, spaces: Spaces, visits: NDArray[np.uint32], spec: Spec, study: Study
) -> dict[str, list[str]]:
    """The situations that the policy meets most, parted by whether people did the same in them."""
    if not visits.any():
        return {"Its strategy:": [nothing_to_learn(spec, player.side)]}
    _, choices = player.dialogues()
    rows = rows_of(player.situations, choices.measures)
    made = np.zeros(visits.shape)
    np.add.at(made, (rows, choices.kinds), 1)
    differs, agrees, left = list[str](), list[str](), 0
    for row, met in Counter(rows.tolist()).most_common():
        move, usual, seen = int(made[row].argmax()), int(visits[row].argmax()), int(visits[row].sum())
        if not seen:
            left += met
            continue
        state = spaces.describe(row)
        when = "; ".join([state.pop(SITUATION), *(f"{name}: {value}" for name, value in state.items())])
        opening = "Anywhere" if when == ANY else f"When {when.removeprefix(f'{ANY}; ')}"
        does = f"{'' if made[row, move] >= SURE * met else 'mostly '}{spaces.moves[move] if move else 'end the turn'}"
        people = f"People chose that in {visits[row, move] / seen:.0%} of {seen:,} cases"
        other = (
            f", and {spaces.moves[usual] if usual else 'ended the turn'} in {visits[row, usual] / seen:.0%}"
            * (usual != move)
        )
        (agrees if usual == move else differs).append(f"{opening}: {does}. {people}{other}.")
    own, theirs = made.sum(axis=0) / DIALOGUES, np.resize(study.sides[player.side].made, len(spaces.moves))
    changed = [
        move for move in np.argsort(-abs(own - theirs), kind="stable").tolist() if move and theirs[move]
    ]
    rest = f"In {left / max(len(rows), 1):.0%} of its choices no move is known to be better, so it does as people did."
    differs, agrees = _shortened(differs), [*_shortened(agrees), *[rest] * bool(left)]
    return {
        "Whether this beats the speakers:": [
            "Only dialman evaluate can tell. From a small corpus, some of these rules will be noise."
        ],
        "How often it makes an act in a dialogue, where that differs most from people:": [
            f"{spaces.moves[move]}: {own[move]:.1f} times, and people {theirs[move]:.1f}"
            for move in changed[:MOST_ACTS]
        ],
        "The types that it tells apart by their replies:": [
            f"A {role} of {name} often {mark}."
            for role, name, mark in types_in_words(spec, study)
            if any(name in line for line in differs + agrees)
        ],
        "Where it differs from what people mostly did, the commonest first:": differs,
        "Where it does what people mostly did:": agrees,
    }


def _shortened(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_TOLD
    return [*lines[:MOST_TOLD], f"And in {rest} rarer situations."] if rest > 1 else lines
