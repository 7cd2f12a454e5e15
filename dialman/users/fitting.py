"""From a corpus to the user model that a scenario's simulated users draw their acts from."""

import functools
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np

from dialman.corpus.format import Transcript, stream_corpus
from dialman.errors import InputError
from dialman.files import locate, shipped_names
from dialman.text import folded, listed, one_line, quoted
from dialman.users.automaton import ActAutomaton
from dialman.users.counts import ActCounts, count_names, shipped_counts
from dialman.users.groups import Group, people
from dialman.users.models import LINEAR, automaton_of, model_name
from dialman.users.ngram import ORDERS, UNKNOWN, fit_ngram
from dialman.users.predictor import Lookup, simulate
from dialman.users.sequences import RELEASE, ActSequences, Encoder, Symbol
from dialman.users.source import UserSource

DRAWN_DIALOGUES, DRAWN_LENGTH = 500, 40
MAPPING_ADVICE = "Import it again with a mapping: see dialman corpus import --help"


@functools.cache
def report(note: str) -> None:
    """Tell the user once, on standard error, however often the same corpus is fitted."""
    logging.getLogger("dialman").warning(one_line(note))


def check_annotation(corpus: str, encoder: Encoder, sequences: ActSequences) -> None:
    if encoder.one_sided and not sequences.counted.any():
        raise InputError(
            f"{corpus} has acts for only one speaker of each dialogue, so a model of it would be of monologues. "
            "Annotate the other's turns, or import it again with an --act-column for each speaker."
        )
    if encoder.one_sided:
        report(f"{corpus}: left out {encoder.one_sided:,} dialogues in which only one speaker is annotated.")
    if encoder.partial:
        report(f"{corpus}: left out {encoder.partial:,} dialogues that are only partly annotated.")


def corpus_names() -> list[str]:
    return sorted(shipped_names("corpora", ".jsonl") + count_names())


def select(source: UserSource) -> Iterator[Transcript]:
    """The dialogues of a corpus, a log or a folder of logs in which someone belongs to the source's group."""
    if not source.group:
        yield from _dialogues(source.corpus)
        return
    group, found, attributes = Group.parse(source.group), False, set[str]()
    for dialogue in _dialogues(source.corpus):
        if group.members(dialogue):
            found = True
            yield dialogue
        elif not found:
            attributes.update(*people(dialogue).values())
    if not found:
        raise InputError(
            f"Nobody in {source.corpus} is in the group {quoted(source.group)}. "
            f"Its participants have {listed(sorted(attributes), 'and')}: see dialman corpus stats."
        )


def _dialogues(corpus: str) -> Iterator[Transcript]:
    if corpus.casefold() in count_names():
        raise InputError(
            f"{corpus} ships as act counts, without dialogues or participants. "
            "For those, download the corpus and use: dialman corpus import"
        )
    if corpus.casefold() not in corpus_names() and not os.path.exists(corpus):  # noqa: PTH110
        raise InputError(f"There is no corpus {quoted(corpus)}. Give a path, or {listed(corpus_names())}.")
    path, notes = locate(corpus, "corpora", ".jsonl", "corpus"), list[str]()
    yield from _folder(path, notes) if path.is_dir() else stream_corpus(path, notes)[1]
    for note in notes:
        report(note)


def _folder(folder: Path, notes: list[str]) -> Iterator[Transcript]:
    opened = False
    for path in sorted(folder.rglob("*.jsonl")):
        try:
            _, dialogues = stream_corpus(path, notes)
        except InputError as error:
            notes.append(f"Left out: {error}")
            continue
        opened = True
        yield from dialogues
    if not opened:
        raise InputError(
            f"{folder} holds no dialman logs. To convert other files, use: dialman corpus import"
        )


def fit_automaton(sequences: Iterable[Sequence[int]], symbols: int, model: str) -> ActAutomaton:
    return automaton_of(ActSequences.of(sequences), symbols, model_name(model))


def fit_users(
    source: UserSource, roles: tuple[str, str], alphabet: Sequence[str], default_model: str = "trigram"
) -> ActAutomaton:
    """A model over `alphabet`, whose symbols are a side and a kind of act, such as "0 offer"."""
    model = model_name(source.model or default_model)
    kinds = list(dict.fromkeys(symbol.partition(" ")[2] for symbol in alphabet))
    ours = [folded(role) for role in roles]
    if not source.group and (counts := shipped_counts(source.corpus)):
        return _fit_counts(source.corpus, counts, ours, alphabet, kinds, model)

    shipped, encoder = source.corpus.casefold() in corpus_names(), Encoder(kinds)
    dialogues = select(source) if shipped else _between(ours, select(source), source.corpus)
    sequences = encoder.encode(dialogues, Group.parse(source.group) if source.group else None)
    theirs = sorted({role for role, _ in encoder.alphabet})
    numbers = _numbers(encoder.alphabet, ours if set(theirs) <= set(ours) else theirs, alphabet)
    acts = np.array([kind != RELEASE for _, kind in encoder.alphabet], bool)
    _check_acts(source.corpus, int(acts[sequences.symbols].sum()), encoder.left_out, kinds)
    check_annotation(source.corpus, encoder, sequences)
    symbols = np.array(numbers)[sequences.symbols]
    return automaton_of(
        sequences._replace(symbols=symbols, counted=sequences.counted & (symbols >= 0)), len(alphabet), model
    )


def _fit_counts(
    name: str, counts: ActCounts, ours: list[str], alphabet: Sequence[str], kinds: list[str], model: str
) -> ActAutomaton:
    kept = sum(count for (_, kind), count in counts.totals().items() if kind in kinds and kind != RELEASE)
    _check_acts(name, kept, counts.left_out(kinds), kinds)
    numbers = _numbers(counts.symbols, ours if set(counts.roles) == set(ours) else counts.roles, alphabet)
    if model != LINEAR:
        return fit_ngram(counts.grams(numbers), len(alphabet), ORDERS[model])
    report(f"{name} ships as counts, so the linear model is fitted to dialogues drawn from their 5-gram.")
    longest = Lookup(fit_ngram(counts.grams(numbers), len(alphabet), max(ORDERS.values())))
    drawn = simulate(longest, DRAWN_DIALOGUES, DRAWN_LENGTH, None, np.random.default_rng(0))
    return automaton_of(drawn, len(alphabet), model)


def _numbers(symbols: Iterable[Symbol], sides: Sequence[str], alphabet: Sequence[str]) -> list[int]:
    places = {symbol: place for place, symbol in enumerate(alphabet)}
    return [places.get(f"{sides.index(role)} {kind}", UNKNOWN) for role, kind in symbols]


def _between(roles: list[str], dialogues: Iterable[Transcript], corpus: str) -> Iterator[Transcript]:
    """The dialogues in these roles. A folder of logs may hold those of other scenarios too."""
    kept, others, strangers = 0, 0, set[str]()
    for dialogue in dialogues:
        found = {folded(role) for role in set(map(attrgetter("role"), dialogue.turns))}
        if found.issubset(roles):
            kept += bool(found)
            yield dialogue
        else:
            others += 1
            strangers |= found
    named = listed(map(quoted, sorted(strangers)), "and")
    if others and not kept:
        raise InputError(
            f"{corpus} has the roles {named}, but the scenario has {listed(roles, 'and')}. {MAPPING_ADVICE}"
        )
    if others:
        report(f"{corpus}: left out {others:,} of {others + kept:,} dialogues, which have the roles {named}.")


def _check_acts(corpus: str, kept: int, left_out: Counter[str], kinds: list[str]) -> None:
    lost = left_out.total()
    named = listed((f"{quoted(kind)} ({count:,})" for kind, count in left_out.most_common()), "and")
    if not kept and not lost:
        raise InputError(f"{corpus} has no speech acts to fit users to. Choose an annotated corpus.")
    if kept < lost / 2:
        raise InputError(
            f"{corpus} does not fit the scenario: {lost:,} of its {lost + kept:,} acts are {named}, "
            f"and the scenario has {listed(kinds, 'and')}. {MAPPING_ADVICE}"
        )
    if lost:
        report(f"{corpus}: left out {lost:,} of {lost + kept:,} acts that the scenario lacks: {named}.")
