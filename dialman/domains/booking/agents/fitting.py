"""Fitting simulated patients to a corpus: a model over whole turns, for each age group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np

from dialman.acts import Act
from dialman.corpus.format import Transcript
from dialman.domains.booking.agents.users import (
    CHECKED,
    OFFERED_MORE,
    OFFERED_ONE,
    OFFERED_TWO,
    READ,
    REMARKS,
    REQUESTED,
    PatientModel,
)
from dialman.domains.booking.game.desk import MOST_SLOTS, PATIENT, RECEPTIONIST
from dialman.domains.booking.game.kinds import GIVING, KINDS, Pair, pairs
from dialman.errors import InputError
from dialman.files import shipped_names
from dialman.text import folded, listed
from dialman.users.source import UserSource

PATIENTS = ("older", "younger")
USUAL_ROLES = ("receptionist", "patient")
OLDER_FROM = 50
FREQUENT = 3  # rarer actions with the same effect share one symbol
WELL_KNOWN = 5  # a prompt heard less often gives way to a similar one
NO_SLOT = -1
PROFILE, SYMBOL, USES, FIRST_PAIR = range(4)  # the columns of `forms`
_CODES_A_KIND, _FIRST_SLOT = 64, 2  # a pair in `forms` is one number, and 0 is padding

# For each question, the corpus's prompts that may stand for it, the likest first.
_STAND_INS = {
    REQUESTED: (REQUESTED, OFFERED_MORE, OFFERED_TWO, OFFERED_ONE),
    OFFERED_ONE: (OFFERED_ONE, OFFERED_TWO, OFFERED_MORE, REQUESTED),
    OFFERED_TWO: (OFFERED_TWO, OFFERED_MORE, REQUESTED, OFFERED_ONE),
    OFFERED_MORE: (OFFERED_MORE, OFFERED_TWO, REQUESTED, OFFERED_ONE),
    CHECKED: (CHECKED, READ),
    READ: (READ, CHECKED),
}
_ABOUT_A_SLOT = (*GIVING, "request_info")

Action = tuple[tuple[str, int], ...]
"""A patient's turn: speech acts with the numbers of their slots."""

Exchange = tuple[tuple[Pair, ...], tuple[Pair, ...]]


class Prompt(NamedTuple):
    question: int | None
    slots: tuple[int, ...] = ()
    echoed: bool = False


def coded(action: Action) -> list[int]:
    return [KINDS[PATIENT].index(kind) * _CODES_A_KIND + slot + _FIRST_SLOT for kind, slot in action]


def decoded(codes: Iterable[int]) -> Action:
    return tuple(
        (KINDS[PATIENT][code // _CODES_A_KIND], code % _CODES_A_KIND - _FIRST_SLOT) for code in codes if code
    )


def action_of(said: Iterable[Pair], slots: Sequence[str]) -> Action:
    """A yes or no is about whatever was asked, so its task is left out. Talk of no slot is small talk."""
    action = []
    for kind, task in said:
        if kind in _ABOUT_A_SLOT:
            action.append((kind, slots.index(task)) if task in slots else ("small_talk", NO_SLOT))
        elif kind in KINDS[PATIENT]:
            action.append((kind, NO_SLOT))
    return tuple(pair for pair, _ in groupby(action))


def absent(slots: int) -> PatientModel:
    """A model that can listen and has nothing to say, for replaying acts without the corpus."""
    shapes = [(1, 1), (len(PATIENTS),), (len(PATIENTS), READ + 1, slots, 2, 3), (1, 2), (1, REMARKS + 1)]
    return PatientModel(np.ones((1, 1)), *(np.zeros(shape, np.int64) for shape in [*shapes, (0, FIRST_PAIR)]))


def fitted(users: UserSource, roles: Sequence[str], slots: Sequence[str]) -> PatientModel:
    """A profile that nobody in the corpus has is fitted to everyone."""
    # A user's file may change while a session lasts, and a shipped one does not.
    fit = _fit if users.corpus in shipped_names("corpora", ".jsonl") else _fit.__wrapped__
    return fit(users, tuple(roles), tuple(slots))


@lru_cache(maxsize=16)
def _fit(users: UserSource, roles: Sequence[str], slots: Sequence[str]) -> PatientModel:
    from dialman.users.fitting import fit_automaton

    heard = list(_exchanges(users, roles))
    theirs = _corpus_slots([exchange for _, exchanges in heard for exchange in exchanges], slots)
    dialogues = [
        (profile, [(_prompt(asked, theirs), action_of(said, theirs)) for asked, said in exchanges])
        for profile, exchanges in heard
    ]
    everything = [exchange for _, exchanges in dialogues for exchange in exchanges]
    symbols, effects = _alphabet(everything)
    odds, successors, starts, prompts, replies, forms = [], [], [0], [], [[1, 0]], []
    for number, profile in enumerate(PATIENTS):
        own = [turns for who, turns in dialogues if who == profile] or [turns for _, turns in dialogues]
        sequences = [[symbols[turn] for exchange in turns for turn in exchange] for turns in own]
        model = fit_automaton(sequences, len(effects), users.model or "trigram")
        answers: dict[Prompt, list[int]] = defaultdict(list)
        for turns in own:
            for prompt, action in turns:
                answers[prompt].append(symbols[action])
        by_question = np.zeros((READ + 1, len(slots), 2, 3), np.int64)
        rows = {prompt: row for row, prompt in enumerate(answers, len(replies))}
        for question, slot, echoed in product(range(READ + 1), range(len(slots)), (0, 1)):
            prompt, shift = _likest(answers, Prompt(question, (slot,), bool(echoed)), slots, theirs, users)
            by_question[question, slot, echoed] = rows[prompt], symbols[prompt], shift
        replies += [[len(set(said)), *sorted(set(said))] for said in answers.values()]
        uses = Counter(action for turns in own for _, action in turns)
        forms += [[number, symbols[action], count, *coded(action)] for action, count in uses.items()]
        odds.append(model.odds)
        successors.append(_merged(model.successor, [symbols[prompt] for prompt in answers]) + starts[-1])
        starts.append(starts[-1] + len(model.odds))
        prompts.append(by_question)
    forms += [[number, 0, 1, *coded((("apologise", NO_SLOT),))] for number in range(len(PATIENTS))]
    whole = [np.concatenate(successors), starts[:-1], prompts, _padded(replies), effects, _padded(forms)]
    return PatientModel(np.concatenate(odds), *(np.ascontiguousarray(part, np.int64) for part in whole))


def _exchanges(users: UserSource, roles: Sequence[str]) -> Iterator[tuple[str, list[Exchange]]]:
    from dialman.users.fitting import MAPPING_ADVICE, report, select

    sides = {folded(role): side for names in (USUAL_ROLES, roles) for side, role in enumerate(names)}
    parsed: dict[str, tuple[Pair, ...]] = {}
    kept = others = 0
    for dialogue in select(users):
        if not all(folded(turn.role) in sides for turn in dialogue.turns):
            others += 1
            continue
        exchanges: list[Exchange] = []
        asked: tuple[Pair, ...] = ()
        for side, turns in groupby(dialogue.turns, lambda turn: sides[folded(turn.role)]):
            acts = [act for turn in turns for act in turn.acts]
            parsed.update((act, pairs([Act.parse(act)])) for act in acts if act not in parsed)
            said = tuple(pair for act in acts for pair in parsed[act])
            if side == RECEPTIONIST:
                asked = said
            else:
                exchanges.append((asked, said))
        kept += 1
        yield _profile(dialogue, sides), exchanges
    if not kept:
        raise InputError(f"{users.corpus} has no dialogue between {listed(roles, 'and')}. {MAPPING_ADVICE}")
    if others:
        report(f"{users.corpus}: left out {others:,} of {others + kept:,} dialogues, which have other roles.")


def _profile(dialogue: Transcript, sides: dict[str, int]) -> str:
    from dialman.users.groups import as_number, people

    for role, person in people(dialogue).items():
        if sides.get(folded(role)) == PATIENT:
            for name in (str(person.get(attribute)).casefold() for attribute in ("group", "name")):
                if name in PATIENTS:
                    return name
            if (age := as_number(person.get("age"))) is not None:
                return PATIENTS[age < OLDER_FROM]
    return ""


def _corpus_slots(exchanges: list[Exchange], slots: Sequence[str]) -> list[str]:
    """The scenario's slots where the corpus speaks of them all, or else its own, as it first asks them."""
    if set(slots) <= {task for exchange in exchanges for turn in exchange for _, task in turn}:
        return list(slots)
    asked = (
        task for turn, _ in exchanges for kind, task in turn if task and kind in ("request_info", "offer")
    )
    theirs = list(dict.fromkeys(asked))[:MOST_SLOTS]
    return sorted(theirs, key=slots.index) if set(theirs) <= set(slots) else theirs


def _prompt(said: Sequence[Pair], slots: Sequence[str]) -> Prompt:
    about: dict[str, list[int]] = defaultdict(list)
    for kind, task in said:
        about[kind] += [slots.index(task)] if task in slots else []
    if "confirm_booking" in about:
        return Prompt(READ)
    offered = min(max(Counter(about["offer"]).values(), default=0), OFFERED_MORE)
    for question, kind in ((offered, "offer"), (REQUESTED, "request_info"), (CHECKED, "confirm_explicit")):
        if about[kind]:
            return Prompt(question, tuple(sorted(set(about[kind]))), bool(about["confirm_implicit"]))
    return Prompt(None)


def _effect(action: Action) -> tuple[int, ...]:
    slots = (sum({1 << slot for kind, slot in action if kind == about}) for about in _ABOUT_A_SLOT)
    said = dict(action)
    return *slots, "confirm_pos" in said, "confirm_neg" in said, "goodbye" in said or "walk_away" in said


def _alphabet(exchanges: list[tuple[Prompt, Action]]) -> tuple[dict[Any, int], list[list[int]]]:
    """Each prompt's and action's symbol, and each symbol's effect. Symbol 0 is kept for the unknown."""
    symbols: dict[Any, int] = {}
    effects = [[0] * REMARKS + [1]]
    for prompt in dict.fromkeys(prompt for prompt, _ in exchanges):
        symbols[prompt] = len(effects)
        effects.append(effects[0])
    classes: dict[object, list[Action]] = defaultdict(list)
    for action, uses in Counter(action for _, action in exchanges).items():
        classes[action if uses >= FREQUENT else _effect(action)].append(action)
    for members in classes.values():
        symbols |= dict.fromkeys(members, len(effects))
        effect, length = _effect(members[0]), round(sum(map(len, members)) / len(members))
        effects.append([*effect, max(length - sum(part.bit_count() for part in effect), 0)])
    return symbols, effects


def _likest(
    answers: dict[Prompt, list[int]],
    wanted: Prompt,
    slots: Sequence[str],
    theirs: list[str],
    users: UserSource,
) -> tuple[Prompt, int]:
    """The corpus's prompt that stands for `wanted`, and the shift from its slot to the wanted one."""
    assert wanted.question is not None
    (slot,), questions = wanted.slots, _STAND_INS[wanted.question]
    # First stands for first and last for last; a slot between them is like one between.
    like = len(theirs) - 1 if 0 < slot == len(slots) - 1 else min(slot, max(len(theirs) - 2, 0))

    def unlikeness(prompt: Prompt) -> tuple[int, ...]:
        distance, rank = abs((prompt.slots or [like])[0] - like), questions.index(prompt.question or 0)
        order = (rank, distance) if questions[0] >= CHECKED else (distance, rank)
        yes_or_no = wanted.question == REQUESTED and prompt.question == OFFERED_ONE  # no answer to a request
        return (
            yes_or_no,
            len(answers[prompt]) < WELL_KNOWN,
            *order,
            len(prompt.slots),
            prompt.echoed != wanted.echoed,
        )

    if not (candidates := [prompt for prompt in answers if prompt.question in questions]):
        acts = "confirm_booking or confirm_explicit" if questions[0] >= CHECKED else "request_info or offer"
        raise InputError(
            f"In {users.corpus}, no patient answers {acts}, so none can be simulated. "
            "Choose a corpus of bookings, or import it with a mapping: see dialman corpus import --help"
        )
    best = min(candidates, key=unlikeness)
    return best, slot - best.slots[0] if best.slots and wanted.question != READ else len(slots) - len(theirs)


def _merged(successor: Any, prompts: list[int]) -> Any:
    """After a patient's turn, contexts that no prompt tells apart become one, which spares the solver."""
    _, first, same = np.unique(successor[:, prompts], axis=0, return_index=True, return_inverse=True)
    merged = first[same.ravel()][successor]
    merged[:, prompts] = successor[:, prompts]
    return merged


def _padded(rows: list[list[int]]) -> list[list[int]]:
    width = max(map(len, rows))
    return [row + [0] * (width - len(row)) for row in rows]
