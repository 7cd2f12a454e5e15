"""What a text holds and what a turn commits to: the two things by which a model's answers are checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from dialman.acts import Act, Argument
from dialman.core.dialogue import Dialogue
from dialman.errors import InputError
from dialman.language.clock import time_at
from dialman.language.lexicon import Lexicon, Topic
from dialman.language.numbers import digits, in_digits, number
from dialman.language.tokens import WEEKDAYS, tokenize
from dialman.language.vocabulary import Meaning, Vocabulary, vocabulary_of
from dialman.runtime.draft import TurnDraft

_DAYS = (*WEEKDAYS, "today", "tomorrow")


class Mention(NamedTuple):
    """A topic's name or a value. A number that is no option has no meanings."""

    said: str
    meanings: frozenset[Meaning]
    is_value: bool = True


def vocabulary_for(dialogue: Dialogue) -> Vocabulary:
    """The speaker's. Where a domain names no topics, the values of each kind of act are one."""
    kinds, topics = dialogue.scenario.lexicon(dialogue.speaker)
    made = (Topic(kind, tuple(dialogue.completions(Act(kind))), {}) for kind in kinds)
    return vocabulary_of(Lexicon(kinds, topics or tuple(topic for topic in made if topic.options)))


def mentions(text: str, vocabulary: Vocabulary) -> list[Mention]:
    tokens = in_digits(tokenize(text), prices=True)
    spans = {span.start: span for span in vocabulary.spans(tokens)}
    found, at = [], 0
    while at < len(tokens):
        token, length = tokens[at], 1
        time = time_at(tokens, at) if vocabulary.times else None
        times = (
            [each for minutes in time.readings for each in vocabulary.times.get(minutes, ())] if time else []
        )
        if span := spans.get(at):
            length, is_value = span.end - at, any(meaning.option for meaning in span.meanings)
            found.append(Mention(" ".join(tokens[at : span.end]), frozenset(span.meanings), is_value))
        elif time and time.certain and (times or number(token) is None):
            length = time.length
            found.append(Mention(" ".join(tokens[at : at + length]), frozenset(times)))
        elif (value := number(token)) is not None:
            value = -value if tokens[max(at - 1, 0)] == "minus" else value
            found.append(Mention(digits(value), frozenset([*vocabulary.numbers.get(value, ()), *times])))
        elif token[0].isnumeric() or token in _DAYS:
            found.append(Mention(token, frozenset()))
        at += length
    return found


def held_values(line: str, vocabulary: Vocabulary) -> Iterator[Argument]:
    """The values that the line holds, whether it offers them or not."""
    found = mentions(line, vocabulary)
    meanings = [meaning for mention in found for meaning in sorted(mention.meanings, key=str)]
    yield from (Argument(topic, option) for topic, option in meanings if option)
    numbers = [value for mention in found if (value := number(mention.said)) is not None]
    for name, topic in vocabulary.topics.items():
        if topic.range:
            low, high, _ = topic.range
            yield from (Argument(name, digits(value)) for value in numbers if low <= value <= high)
        elif Meaning(name) in meanings and topic.divided:
            # "Two water for you" keeps the rest, and "you take the food" keeps none.
            whole = len(topic.options) - 1
            kept = (0, whole, *numbers, *(whole - value for value in numbers))
            yield from (Argument(name, str(units)) for units in kept if str(units) in topic.options)
        elif Meaning(name) in meanings:
            yield from (Argument(name, option) for option in topic.options if option in ("yes", "no"))


def terms_of(dialogue: Dialogue, act: Act) -> list[Argument]:
    """The values that an act puts forward."""
    if act.kind in dialogue.ARGUING:
        return []
    names = {topic.name for topic in dialogue.scenario.lexicon(dialogue.speaker).topics}
    return [argument for argument in act.arguments if argument.name or argument.value not in names]


def commitments(dialogue: Dialogue, acts: Sequence[Act]) -> list[Act]:
    """Those of the speaker's resolved acts that put values forward, accept or leave."""
    binding = dialogue.COMMITTING | dialogue.LEAVING
    return [
        act
        for act in acts
        if (act.kind in binding or terms_of(dialogue, act) or closes(dialogue, act))
        and not dialogue.refusal(act)
    ]


def closes(dialogue: Dialogue, act: Act) -> bool:
    """Whether a turn of this act would end the dialogue, other than by using up the time."""
    after = _after(dialogue, act)
    if not after.over or after.deal() is not None or act.kind in dialogue.LEAVING:
        return after.over
    asides = [Act(kind) for kind in dialogue.ASIDES if dialogue.scenario.is_act(kind)]
    return not (asides and _after(dialogue, asides[0]).over)


def _after(dialogue: Dialogue, act: Act) -> Dialogue:
    draft = TurnDraft(dialogue, worded=False)
    with suppress(InputError):
        if not dialogue.refusal(act):
            draft.make(act)
            draft.finish()
    return draft.dialogue


def meaning_of(dialogue: Dialogue, kind: str) -> str:
    """What the help says of a kind of act. Its example is left out, as it may show what is free in a calendar."""
    helps = (meaning for example, meaning in dialogue.scenario.act_help() if example.split()[0] == kind)
    return next(helps, kind).partition(" Short:")[0]


def introduction(dialogue: Dialogue) -> str:
    """All that a model is told of the scenario and the seats."""
    scenario, side = dialogue.scenario, dialogue.speaker
    return f"In '{scenario.title}', the {scenario.roles[side]} is talking to the {scenario.roles[1 - side]}."
