"""A policy's situations, and what it does in them, in words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dialman.core.recipe import Spaces
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    FIRST_BLOCK,
    LAST_TURN,
    LENGTH,
    SO_FAR,
    TALLIES,
    TURNS,
    Talking,
    block,
)
from dialman.domains.corpus.learning.batch import rows_of
from dialman.domains.corpus.learning.estimate import DIALOGUES, Player
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.spec import SITUATION, Spec

MOST_TOLD = 12  # situations under each heading
SURE = 0.8  # the share of its choices in a situation from which one move is the policy's rule there

Span = tuple[int, int | None]
"""The least and the most that a measure is."""


def amounts(most: int) -> tuple[str, ...]:
    return ("no", "yes") if most == 1 else (*map(str, range(most)), f"{most} or more")


def situations(spec: Spec, study: Study, game: Talking, side: int) -> tuple[str, ...]:
    """For each leaf of the tree, the answers on the way to it."""
    roles, alphabet, nodes = list(spec.roles), game.alphabet, study.sides[side].nodes
    symbols = [(role, label) for role, own in zip(roles, study.sides, strict=True) for label in own.labels]

    def worded(measure: int, span: Span) -> str:
        if measure < TURNS:
            cue, reply = study.types.signs[measure - BELIEFS]
            sign = f"answers {symbols[cue][1]} with" if cue else "opens with"
            role, label = symbols[reply]
            return f"{role} is {_number(span)}% likely of type {chr(ord('A') + measure - BELIEFS)} ({sign} {label})"
        if measure == LENGTH:
            return f"this turn has {_counted(span, 'act')}"
        if measure < FIRST_BLOCK:
            return f"{roles[measure - TURNS]} has had {_counted(span, 'turn')}"
        if (tally := measure - block(alphabet, TALLIES)) >= len(spec.features):
            role, label = symbols[int(alphabet.tallied[:, tally].argmax())]
            which, cue = divmod(int(alphabet.cues[tally]) - FIRST_BLOCK, len(symbols))
            deed = (
                f"said {label} after {symbols[cue][1]}"
                if which == SO_FAR
                else f"answered {symbols[cue][1]} with {label}"
            )
            return f"{role} {_had('has not', 'has', deed, span)}"
        if tally >= 0:
            return f"{list(spec.features)[tally]} is {_number(span) if span[1] != 0 else 0}"
        which, symbol = divmod(measure - FIRST_BLOCK, len(symbols))
        role, label = symbols[symbol]
        if which == LAST_TURN:
            return f"{role}'s last turn {_had('had no', 'had', label, span)}"
        said = f"said {label}" if which == SO_FAR else f"said {label} in this turn"
        return f"{role} {_had('has not', 'has', said, span)}"

    def leaves(node: int, known: dict[int, Span]) -> Iterator[tuple[int, str]]:
        if node < 0:
            yield -node, ", ".join(worded(measure, span) for measure, span in known.items()) or "any"
            return
        measure, level, below, above = nodes[node]
        least, most = known.get(measure, (0, None))
        yield from leaves(below, known | {measure: (least, level - 1)})
        yield from leaves(above, known | {measure: (level, most)})

    return tuple(words for _, words in sorted(leaves(0 if nodes else -1, {})))


def _had(never: str, ever: str, what: str, span: Span) -> str:
    if span[1] == 0:
        return f"{never} {what}"
    if span == (1, None):
        return f"{ever} {what}"
    times = f"{_number(span)} times"
    if span[0] in (0, span[1]) or span[1] is None:
        times = times.replace(" 1 times", " once").replace(" 2 times", " twice")
    return f"{ever} {what} {times}"


def _counted(span: Span, noun: str) -> str:
    return f"{_number(span)} {noun}{'s' * ((span[1] or span[0]) != 1)}"


def _number(span: Span) -> str:
    least, most = span
    if most is None:
        return f"at least {least}"
    if least == most:
        return f"exactly {least}" if least else "no"
    return f"{least} to {most}" if least else f"at most {most}"


def account(
    player: Player, spaces: Spaces, visits: NDArray[np.uint32], dialogues: int
) -> dict[str, list[str]]:
    """The situations that the policy meets most, parted by whether people did the same in them."""
    _, choices = player.dialogues()
    rows = rows_of(player.situations, choices.measures)
    made = np.zeros(visits.shape)
    np.add.at(made, (rows, choices.kinds), 1)
    differs, agrees = list[str](), list[str]()
    for row, met in Counter(rows.tolist()).most_common():
        move, usual, seen = int(made[row].argmax()), int(visits[row].argmax()), int(visits[row].sum())
        if not seen:
            continue
        state = spaces.describe(row)
        when = ", ".join([state.pop(SITUATION), *(f"{name}: {value}" for name, value in state.items())])
        opening = "Anywhere" if when == "any" else f"When {when}"
        does = f"{'' if made[row, move] >= SURE * met else 'mostly '}{spaces.moves[move]}"
        people = f"People chose that in {visits[row, move] / seen:.0%} of {seen:,} cases"
        other = f", and {spaces.moves[usual]} in {visits[row, usual] / seen:.0%}" * (usual != move)
        line = f"{opening} ({met / len(rows):.0%} of its choices): {does}. {people}{other}."
        (agrees if usual == move else differs).append(line)
    own, theirs = made.sum(axis=0) / DIALOGUES, visits.sum(axis=0) / max(dialogues, 1)
    changed = [
        move for move in np.argsort(-abs(own - theirs), kind="stable").tolist() if move and theirs[move]
    ]
    return {
        "Whether this beats the speakers:": [
            "Only dialman evaluate can tell. A small corpus gives rules like these even where they are noise."
        ],
        "How often it makes an act in a dialogue, where that differs most from people:": [
            f"{spaces.moves[move]}: {own[move]:.1f} times, and people {theirs[move]:.1f}"
            for move in changed[:6]
        ],
        "Where it differs from what people mostly did:": _shortened(differs),
        "Where it does what people mostly did:": _shortened(agrees),
    }


def _shortened(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_TOLD
    return [*lines[:MOST_TOLD], f"And in {rest} rarer situations."] if rest > 1 else lines
