"""A scenario's names, checked against its corpus."""

import math
from collections import Counter
from collections.abc import Sequence

from dialman.core.agent import MOST_MOVES
from dialman.core.shape import Mistakes, within
from dialman.corpus.columns import plain
from dialman.domains.corpus.game.talk import FIRST_LABEL, LEAVE
from dialman.domains.corpus.learning.episodes import (
    Annotated,
    column_of,
    episodes_of,
    named,
    numbers_of,
    spelt,
)
from dialman.domains.corpus.learning.material import Material, checksum_of
from dialman.domains.corpus.spec import Spec
from dialman.text import figure, folded, listed, quoted

FEW_DIALOGUES = 100
FAR = 3  # times the range of a column's other values
MOSTLY, CLOSING_TURNS = 0.5, 2


def check_names(spec: Spec, material: Material, mistakes: Mistakes) -> None:
    labels = list(dict.fromkeys(label for own in material.labels for label in own[LEAVE:]))
    places = {"ends": spec.ends, "once": spec.once}
    places |= {f"{within('roles', name)}.rewards": list(role.rewards) for name, role in spec.roles.items()}
    places |= {f"{within('features', name)}.acts": count.acts for name, count in spec.features.items()}
    for place, names in places.items():
        for name in names:
            if not any(named(name, label) for label in labels):
                mistakes.unknown(place, name, labels, "act in the corpus named")
    for name, count in spec.features.items():
        for speaker, own in zip(spec.roles, material.labels, strict=True):
            for act in count.acts if folded(count.role) == folded(speaker) else ():
                if any(named(act, label) for label in labels) and not any(named(act, label) for label in own):
                    mistakes.add(
                        f"{within('features', name)}.role",
                        f"the {speaker} never says {quoted(act)}. Name the other role, or leave `role` out.",
                    )
    for name, role in spec.roles.items():
        if role.column:
            columns = {
                column for dialogue in material.dialogues for column in numbers_of(dialogue.transcript)
            }
            if plain(role.column) not in columns:
                found = f"It has {listed(sorted(columns), 'and')}." if columns else "It has none."
                mistakes.add(
                    f"{within('roles', name)}.column",
                    f"the corpus has no column of numbers named {quoted(role.column)}. {found} "
                    "An import keeps a column that stays the same for a speaker within each dialogue.",
                )
    mistakes.report()


def column_notes(spec: Spec, dialogues: Sequence[Annotated]) -> list[str]:
    """On blanks, and on numbers that may stand for blanks."""
    found = []
    for side, (name, role) in enumerate(spec.roles.items()):
        values = [column_of(each.transcript, spec, side) for each in dialogues]
        counts, place = Counter(each for each in values if not math.isnan(each)), f"roles.{name}.column"
        if blank := len(values) - counts.total():
            found.append(
                f"{place}: {role.column} is blank in {blank:,} of {len(values):,} dialogues, where it is "
                "predicted from the acts. That biases the rewards if those dialogues differ in other ways."
            )
        for far, near, *rest in (sorted(counts), sorted(counts, reverse=True)) if len(counts) > 2 else ():
            if counts[far] > 1 and abs(far - near) > FAR * abs(rest[-1] - near):
                found.append(
                    f"{place}: {role.column} is {figure(far / role.column_weight)} in {counts[far]:,} dialogues, far "
                    "from its other values. If that means no answer, blank those cells and import the corpus again."
                )
    return found


def _doubtful_acts(spec: Spec, material: Material) -> list[str]:
    """Endings after which people mostly went on, and rewards that can be earned again and again."""
    said, last = Counter[str](), Counter[str]()
    for dialogue in material.dialogues:
        said.update({act for turn in dialogue.turns for act in turn.acts})
        last.update({act for turn in dialogue.turns[-CLOSING_TURNS:] for act in turn.acts})
    found = []
    for end in spec.ends:
        total, closing = (
            sum(count for act, count in each.items() if named(end, act)) for each in (said, last)
        )
        if closing < MOSTLY * total:
            found.append(
                f"ends: {total - closing:,} of the {total:,} dialogues with {end} go on well after it, and are cut "
                "there. Remove it, unless it settles the outcome."
            )
    limited = [*spec.ends, *spec.once]
    for name, role in spec.roles.items():
        for act, reward in role.rewards.items():
            if reward > 0 and not any(named(each, spelt(act)) for each in limited):
                found.append(
                    f"roles.{name}.rewards: {act} is paid every time, so a policy may seek it again and again. "
                    "To pay only the first, add it to `once` or `ends`."
                )
    return found


def warnings(spec: Spec, material: Material, test_corpus: str) -> list[str]:
    episodes = list(episodes_of(material.dialogues, spec, material.labels))
    found = []
    if len(episodes) < FEW_DIALOGUES:
        found.append(f"corpus: {len(episodes)} dialogues are few to learn from, so expect a wide interval.")
    if cut := sum(episode.cut for episode in episodes):
        found.append(f"rounds: {cut:,} of {len(episodes):,} dialogues are longer, and lose their endings.")
    if not any(role.column or role.rewards for role in spec.roles.values()):
        found.append("roles: neither has rewards or a column, so there is nothing to aim for.")
    if spec.test_corpus and checksum_of(test_corpus) == checksum_of(material.source.corpus):
        found.append("test_corpus: it is the same as `corpus`, so nothing is left to test on. Leave it out.")
    found += column_notes(spec, material.dialogues) + _doubtful_acts(spec, material)
    for side, (name, role) in enumerate(spec.roles.items()):
        if role.turn_cost < 0:
            found.append(
                f"roles.{name}.turn_cost: a negative cost pays for going on. Write a cost as positive."
            )
        if role.column_weight != 1 and not role.column:
            found.append(f"roles.{name}.column_weight: there is no `column` for it to multiply.")
        if len(material.labels[side]) > MOST_MOVES:
            found.append(f"roles.{name}: a policy makes only its {MOST_MOVES - FIRST_LABEL} commonest acts.")
    return found
