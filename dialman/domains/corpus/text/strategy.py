"""What a policy does, beside what people did, in words."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from dialman.core.recipe import Spaces
from dialman.domains.corpus.game.talk import LENGTH, TURNS
from dialman.domains.corpus.learning.batch import Choices, Flags, rows_of
from dialman.domains.corpus.learning.estimate import DIALOGUES, Player
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.spec import SITUATION, Spec
from dialman.domains.corpus.text.situations import ANY, Answers, Wording, answers_of, types_in_words

MOST_TOLD, MOST_ACTS = 8, 6  # situations under each heading, and acts
SURE = 0.8  # the share of its choices in a situation from which one move is the policy's rule there
ALIKE = 0.95  # the share of its choices in which a shortened rule must still hold

Told = tuple[float, str]
"""The mean turn in which a rule applies, and its words."""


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
    if not study.sides[player.side].matters:
        return {"Its strategy:": [nothing_to_learn(spec, player.side)]}
    _, choices = player.dialogues()
    rows = rows_of(player.situations, choices.measures)
    made = np.zeros(visits.shape)
    np.add.at(made, (rows, choices.kinds), 1)
    wording, leaves = Wording(spec, study, player.simulator.game), answers_of(study.sides[player.side].nodes)
    rules = defaultdict[tuple[str, int], list[int]](list)
    for row in np.flatnonzero(made.any(axis=1) & visits.any(axis=1)).tolist():
        move, features = int(made[row].argmax()), spaces.describe(row)
        answers = needed(leaves[row * len(leaves) // len(visits)], choices, made.argmax(axis=1)[rows] == move)
        clauses = [
            wording.of(answers),
            *(f"{name}: {value}" for name, value in features.items() if name != SITUATION),
        ]
        rules["; ".join(clauses).removeprefix(f"{ANY}; "), move].append(row)
    turns = np.bincount(
        rows, choices.measures[:, TURNS + player.side] + (choices.measures[:, LENGTH] == 0), len(visits)
    )
    differs, agrees, left = list[Told](), list[Told](), made[~visits.any(axis=1)].any()
    for (when, move), same in sorted(rules.items(), key=lambda rule: -made[rule[1]].sum()):
        mine, people = made[same].sum(axis=0), visits[same].sum(axis=0)
        usual, seen = int(people.argmax()), int(people.sum())
        does = "mostly " * bool(mine[move] < SURE * mine.sum()) + (
            spaces.moves[move] if move else "end the turn"
        )
        opening = "Anywhere" if when == ANY else f"When {when}"
        line = f"{opening}: {does}. People chose that in {people[move] / seen:.0%} of {seen:,} cases"
        if usual != move:
            line += (
                f", and {spaces.moves[usual] if usual else 'ended the turn'} in {people[usual] / seen:.0%}"
            )
        (agrees if usual == move else differs).append((turns[same].sum() / mine.sum(), f"{line}."))
    own, theirs = made.sum(axis=0) / DIALOGUES, np.resize(study.sides[player.side].made, len(spaces.moves))
    changed = [
        move for move in np.argsort(-abs(own - theirs), kind="stable").tolist() if move and theirs[move]
    ]
    rest = "Elsewhere no move is known to be better, so it does as people did."
    changes, habits = _shortened(differs), [*_shortened(agrees), *[rest] * bool(left)]
    return {
        "Whether this beats the speakers:": [
            "Only dialman evaluate can tell. From a small corpus, some of these rules will be noise."
        ],
        "How often it makes an act in a dialogue, where that differs most from people:": [
            f"{spaces.moves[move]}: {own[move]:.1f} times, and people {theirs[move]:.1f}"
            for move in changed[:MOST_ACTS]
        ],
        "The types that it guesses at. Every reply is a clue, and these are the clearest:": [
            f"A {role} of {name} often {mark}."
            for role, name, mark in types_in_words(spec, study)
            if any(name in line for line in changes + habits)
        ],
        "Where it differs from what people mostly did, in the order of a dialogue:": changes,
        "Where it does what people mostly did:": habits,
    }


def needed(answers: Answers, choices: Choices, alike: Flags) -> Answers:
    """Without the denials that make no difference to the move, in the choices that the policy meets."""

    def meeting(some: Answers) -> Flags:
        met = np.ones(len(alike), bool)
        for measure, (least, most) in some.items():
            counts = choices.measures[:, measure]
            met &= (counts >= least) & (most is None or counts <= most)
        return met

    own = meeting(answers)
    for measure in [each for each, (least, _) in answers.items() if not least]:
        fewer = {other: span for other, span in answers.items() if other != measure}
        further = meeting(fewer) & ~own
        if (further & ~alike).sum() <= (1 - ALIKE) * (further | own).sum():
            answers = fewer
    return answers


def _shortened(rules: list[Told]) -> list[str]:
    """The commonest, which come first, put in the order of their turns."""
    rest = len(rules) - MOST_TOLD
    told = [line for _, line in sorted(rules[:MOST_TOLD] if rest > 1 else rules)]
    return told + [f"And in {rest} rarer situations."] * (rest > 1)
