"""A corpus as the scenario's game would have played it, parted into what is learned from and what is held out."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dialman.acts import RELEASE_TURN, Act
from dialman.corpus.columns import plain
from dialman.corpus.format import Transcript
from dialman.domains.corpus.game.talk import FIRST_LABEL, LEAVE, MOST_KINDS, RELEASE
from dialman.domains.corpus.spec import Spec
from dialman.errors import InputError
from dialman.text import folded, listed, quoted
from dialman.users.fitting import MAPPING_ADVICE, report, select
from dialman.users.folds import make_folds
from dialman.users.groups import people
from dialman.users.source import UserSource

END_DIALOGUE = "end_dialogue"
MOST_FORMS = 8  # of one act with its arguments; past that, they are values and not labels
LONGEST_TURN = 64
COPIED = 0.75  # chance gives 1 / e at most
FEWEST_TO_PART, ENOUGH_TO_LEARN, ENOUGH_TO_TEST = 10, 1000, 2000  # dialogues

Labels = Sequence[Sequence[str]]
"""[side][kind]"""


class Spoken(NamedTuple):
    """A turn, with the rows of one speaker joined."""

    side: int
    acts: list[str]
    texts: list[tuple[list[str], str]]  # each row's acts and words


class Annotated(NamedTuple):
    transcript: Transcript
    turns: list[Spoken]


class Episode(NamedTuple):
    opener: int
    turns: list[list[int]]  # of the sides in turn, each ending with RELEASE or LEAVE
    columns: tuple[float, float]  # what each side gets from its column; NaN where that is blank
    cut: bool  # by the scenario's rounds


@lru_cache(1 << 16)
def spelt(label: str) -> str:
    return str(Act.parse(label))


def annotated(source: UserSource) -> list[Transcript]:
    """The dialogues in which both speakers have acts."""
    dialogues = list(select(source))
    kept = [
        dialogue
        for dialogue in dialogues
        if not (dialogue.start.partial or dialogue.only_annotated_role())
        and any(turn.acts for turn in dialogue.turns)
    ]
    if not kept:
        raise InputError(
            f"{source.corpus} has no dialogue with acts for both speakers. Annotate them, or import it again "
            "with an --act-column for each speaker."
        )
    if len(kept) < len(dialogues):
        report(
            f"{source.corpus}: left out {len(dialogues) - len(kept):,} dialogues that are not fully annotated."
        )
    return kept


def between(roles: Sequence[str], dialogues: Sequence[Transcript], corpus: str) -> list[Annotated]:
    """What these two roles said. A third speaker's turns are left out."""
    names = {turn.role for dialogue in dialogues for turn in dialogue.turns}
    sides = {name: side for name in names for side, role in enumerate(roles) if folded(role) == folded(name)}
    if len(set(sides.values())) < 2:
        raise InputError(
            f"{corpus} has the roles {listed(map(quoted, sorted(names)), 'and')}, but the scenario has "
            f"{listed(roles, 'and')}. Rename its [roles] tables, or the corpus's with: dialman corpus import --role"
        )
    if others := sorted(names - sides.keys()):
        report(f"{corpus}: left out the turns of {listed(map(quoted, others), 'and')}.")
    found = []
    for dialogue in dialogues:
        turns: list[Spoken] = []
        for turn in dialogue.turns:
            if (side := sides.get(turn.role)) is not None:
                if not turns or turns[-1].side != side:
                    turns.append(Spoken(side, [], []))
                acts = [act for act in map(spelt, turn.acts) if act and act != RELEASE_TURN.kind]
                turns[-1].acts.extend(acts)
                if isinstance(turn.text, list) and len(turn.text) == len(acts):
                    turns[-1].texts.extend(([act], text) for act, text in zip(acts, turn.text, strict=True))
                elif turn.text:
                    turns[-1].texts.append((acts, turn.said))
        if turns:
            found.append(Annotated(dialogue, turns))
    return found


def labels_of(dialogues: Sequence[Annotated], roles: Sequence[str], corpus: str) -> list[list[str]]:
    """Each side's acts, the commonest first."""
    said = (Counter[str](), Counter[str]())
    for dialogue in dialogues:
        for turn in dialogue.turns:
            said[turn.side].update(turn.acts)
    labels = []
    for role, counts in zip(roles, said, strict=True):
        forms, merged = Counter(label.partition(" ")[0] for label in counts), Counter[str]()
        whole = (
            sum(count if count <= MOST_FORMS else 1 for count in forms.values()) <= MOST_KINDS - FIRST_LABEL
        )
        for label, count in counts.items():
            kind = label.partition(" ")[0]
            merged[label if whole and forms[kind] <= MOST_FORMS else kind] += count
        del merged[END_DIALOGUE]
        if len(merged) > MOST_KINDS - FIRST_LABEL:
            raise InputError(
                f"In {corpus}, the {role} has {len(merged):,} different acts, and the limit is "
                f"{MOST_KINDS - FIRST_LABEL}. Join the rare ones. {MAPPING_ADVICE}"
            )
        labels.append([RELEASE_TURN.kind, END_DIALOGUE, *sorted(merged, key=lambda act: (-merged[act], act))])
    return labels


def kind_of(label: str, kinds: dict[str, int]) -> int | None:
    """The place of a label, or of its act where the arguments were dropped."""
    return kinds.get(label, kinds.get(label.partition(" ")[0]))


def named(name: str, label: str) -> bool:
    """Whether a name in the scenario means this label. An act's name means it with any arguments."""
    return spelt(name) in (label, label.partition(" ")[0])


def episodes_of(dialogues: Iterable[Annotated], spec: Spec, labels: Labels) -> Iterator[Episode]:
    """Acts that `labels` lacks are passed over, and so is all after the turn that closes the dialogue."""
    kinds = [{label: kind for kind, label in enumerate(own)} for own in labels]
    ends = [
        {kind for label, kind in own.items() if any(named(end, label) for end in spec.ends)} for own in kinds
    ]
    leaver = spec.leaver
    for dialogue in dialogues:
        turns, closed, side = list[list[int]](), False, 0
        for side, acts, _ in dialogue.turns[: 2 * spec.rounds]:
            turn = [kind for act in acts[-LONGEST_TURN:] if (kind := kind_of(act, kinds[side]))]
            turns.append(turn[: turn.index(LEAVE) + 1] if LEAVE in turn else [*turn, RELEASE])
            if closed := LEAVE in turn or not ends[side].isdisjoint(turn):
                break
        if not closed and len(turns) < 2 * spec.rounds:
            if side == leaver:
                turns[-1][-1] = LEAVE
            else:
                turns.append([LEAVE])
        columns = (column_of(dialogue.transcript, spec, 0), column_of(dialogue.transcript, spec, 1))
        yield Episode(dialogue.turns[0].side, turns, columns, not closed and len(dialogue.turns) > len(turns))


def numbers_of(dialogue: Transcript) -> dict[str, dict[str, float]]:
    """By column and then by role, the attributes that are numbers."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for role, attributes in dialogue.start.participants.items():
        for name, value in attributes.items():
            if isinstance(value, int | float) and math.isfinite(value) and name != "id":
                found[plain(name)][folded(role)] = float(value)
    return found


def column_of(dialogue: Transcript, spec: Spec, side: int) -> float:
    """The role's own value, or else its partner's."""
    if not (role := spec.role(side)).column:
        return 0.0
    values, roles = numbers_of(dialogue).get(plain(role.column), {}), [*map(folded, spec.roles)]
    return role.column_weight * values.get(roles[side], values.get(roles[1 - side], math.nan))


def unseen(others: Sequence[Annotated], taught: Sequence[Annotated]) -> list[Annotated]:
    """Those that were not learned from, under their own ids or under new ones.

    Short dialogues recur by chance. But that does not bring back most of the unique ones exactly once, as a copy does.
    """
    theirs, ours = ([repr(each.turns) for each in dialogues] for dialogues in (others, taught))
    counts, unique = Counter(theirs), [turns for turns, count in Counter(ours).items() if count == 1]
    if len(unique) >= FEWEST_TO_PART and sum(counts[turns] == 1 for turns in unique) > COPIED * len(unique):
        copies, kept = Counter(ours), []
        for each, turns in zip(others, theirs, strict=True):
            copies[turns] -= 1
            kept += [each] * (copies[turns] < 0)
        return kept
    known = {(each.transcript.start.id, turns) for each, turns in zip(taught, ours, strict=True)}
    return [
        each
        for each, turns in zip(others, theirs, strict=True)
        if (each.transcript.start.id, turns) not in known
    ]


def parted(dialogues: Sequence[Annotated]) -> tuple[list[Annotated], list[Annotated]]:
    """Those to learn from and those to hold out: a fifth or, as far as they can be spared, up to half.

    Each person's stay together.
    """
    if len(dialogues) < FEWEST_TO_PART:
        return list(dialogues), []
    casts = [
        {
            role: str(own["id"])
            for role, own in people(dialogue.transcript).items()
            if own.get("id") is not None
        }
        for dialogue in dialogues
    ]
    spare = min(len(dialogues) - ENOUGH_TO_LEARN, ENOUGH_TO_TEST)
    count = min(max(round(len(dialogues) / max(spare, 1)), 2), 5)
    folds = make_folds(casts, count, 0)[0]
    if folds.max() + 1 < count:  # with so few people, a fold would be too large a share
        folds = make_folds([{}] * len(casts), count, 0)[0]
    held = (folds == count - 1).tolist()
    return (
        [dialogue for dialogue, out in zip(dialogues, held, strict=True) if not out],
        [dialogue for dialogue, out in zip(dialogues, held, strict=True) if out],
    )
