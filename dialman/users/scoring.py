"""Scoring user models on dialogues that they were not fitted to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialman.corpus.format import Transcript
from dialman.errors import InputError
from dialman.progress import part_of
from dialman.text import folded, listed, quoted
from dialman.users.fitting import check_annotation, report, select
from dialman.users.folds import make_folds
from dialman.users.groups import Group, Person, groups_by, people, usable_attributes
from dialman.users.measures import Alphabet, ModelScore, Tally
from dialman.users.models import MODELS, model_name, predictor_of
from dialman.users.predictor import chances, perplexity
from dialman.users.sequences import ActSequences, Encoder, Integers
from dialman.users.source import UserSource

MOST_SYMBOLS = 2000
MOST_GROUPS = 6  # of one attribute


@dataclass
class Coverage:
    """Row: the group that a model was fitted to. Column: the group whose held-out acts it predicts."""

    model: str
    groups: list[str]
    acts: list[int]
    perplexity: list[list[float | None]]
    expected_accuracy: list[list[float | None]]


@dataclass
class Scores:
    split: str  # participant, dialogue or test corpus
    folds: int
    dialogues: int  # that were scored
    vocabulary: int
    models: list[ModelScore]
    coverage: list[Coverage]


class Trial:
    """A corpus as sequences, split into folds. A test corpus follows it, and is then the only fold."""

    def __init__(self, source: UserSource, test: str | None = None, folds: int = 5, seed: int = 0) -> None:
        self.casts: list[dict[str, Person]] = []
        encoder = Encoder(ending=True)
        parts = [self._read(source._replace(corpus=name), encoder) for name in (source.corpus, test) if name]
        if len(encoder.alphabet) > MOST_SYMBOLS:
            raise InputError(
                f"{source.corpus} has {len(encoder.alphabet):,} pairs of role and act, and the limit is "
                f"{MOST_SYMBOLS:,}. Check which columns were imported, or merge labels with a mapping."
            )
        self.alphabet, self.seed = Alphabet(list(encoder.alphabet)), seed
        self.sequences = ActSequences(*map(np.concatenate, zip(*parts, strict=True)))
        if test:
            self._check_overlap(test, *parts)
            fold, self.split = np.repeat([-1, 0], [len(part.lengths) for part in parts]), "test corpus"
        else:
            known = [
                {role: folded(str(one["id"])) for role, one in cast.items() if "id" in one}
                for cast in self.casts
            ]
            fold, self.split = make_folds(known, folds, seed)
        self.fold: Integers = np.repeat(fold, self.sequences.lengths)
        self.folds, self.dialogues = int(fold.max()) + 1, int((fold >= 0).sum())

    def _read(self, source: UserSource, encoder: Encoder) -> ActSequences:
        casts = []

        def noting() -> Iterator[Transcript]:
            for dialogue in select(source):
                casts.append({folded(role): person for role, person in people(dialogue).items()})
                yield dialogue

        found = encoder.encode(noting(), Group.parse(source.group) if source.group else None)
        check_annotation(source.corpus, encoder, found)
        if not found.counted.any():
            raise InputError(f"{source.corpus} has no speech acts to score. Choose an annotated corpus.")
        self.casts += [casts[dialogue] for dialogue in np.unique(found.dialogue_of()[found.counted])]
        return found.counting(found.counted)

    def _check_overlap(self, name: str, train: ActSequences, test: ActSequences) -> None:
        acts = test.symbols[self.alphabet.is_act[test.symbols]]
        unseen = int(np.isin(acts, train.symbols, invert=True).sum())
        if unseen and unseen == len(acts):
            raise InputError(f"{name} shares no role and act with the corpus. Import both with one mapping.")
        if unseen:
            report(f"{name}: {unseen:,} of {len(acts):,} acts never occur in the corpus that was fitted.")

    def splits(self) -> Iterator[tuple[ActSequences, ActSequences]]:
        for fold in range(self.folds):
            yield self.sequences.counting(self.fold != fold), self.sequences.counting(self.fold == fold)

    def score(self, model: str) -> ModelScore:
        tally = Tally(self.alphabet, self.seed)
        for fold, (train, test) in enumerate(self.splits()):
            with part_of(f"Scoring the {model} model", 2 * fold, 2 * self.folds):
                fitted = predictor_of(train, self.alphabet.size, model)
            with part_of(f"Scoring the {model} model", 2 * fold + 1, 2 * self.folds):
                tally.add(fitted, test)
        return tally.score(model)

    def coverage(self, groups: Sequence[Group], model: str) -> Coverage:
        masks = [self._spoken_by(group) for group in groups]
        found = [[[np.empty(0)] for _ in groups] for _ in groups]
        for fold in range(self.folds):
            tests = [self.sequences.counting(mask & (self.fold == fold)) for mask in masks]
            for place, (row, mask) in enumerate(zip(found, masks, strict=True)):
                if len((train := self.sequences.counting(mask & (self.fold != fold))).symbols):
                    with part_of("Comparing groups", fold * len(masks) + place, self.folds * len(masks)):
                        fitted = predictor_of(train, self.alphabet.size, model)
                    for cell, test in zip(row, tests, strict=True):
                        cell.append(chances(fitted, test))
        pooled = [[np.concatenate(cell) for cell in row] for row in found]
        acts = self.alphabet.is_act[self.sequences.symbols] & self.sequences.counted
        return Coverage(
            model,
            [str(group) for group in groups],
            [int((mask & acts).sum()) for mask in masks],
            [[perplexity(cell) if len(cell) else None for cell in row] for row in pooled],
            [[float(cell.mean()) if len(cell) else None for cell in row] for row in pooled],
        )

    def _spoken_by(self, group: Group) -> NDArray[np.bool_]:
        roles = self.alphabet.roles
        member = np.array(
            [[role in cast and group.includes(cast[role]) for role in roles] for cast in self.casts]
        )
        if not member.any():
            raise InputError(f"Nobody is in the group {quoted(str(group))}. See: dialman corpus stats")
        return np.asarray(member[self.sequences.dialogue_of(), self.alphabet.role[self.sequences.symbols]])


def score_corpus(trial: Trial, models: Sequence[str] = (), by: Sequence[str] = ()) -> Scores:
    """`by` holds attributes, each of which gets a table, and groups such as `age>=50`, which share one."""
    chosen = [model_name(model) for model in models]
    everyone = [person for cast in trial.casts for person in cast.values()]
    named = [text for text in by if set(text) & set("<>=")]
    attributes = [text for text in by if text not in named]
    if not by and (usable := usable_attributes(everyone)):
        usable.sort(key=lambda name: (name != "group", name != "age"))
        attributes = usable[:1]
        if usable[1:]:
            report(f"To compare other groups, add --by and one of {listed(usable[1:])}.")
    tables = []
    for attribute in attributes:
        groups = groups_by(attribute, everyone)
        tables.append(groups[:MOST_GROUPS])
        if groups[MOST_GROUPS:]:
            report(f"Only the {MOST_GROUPS} largest of the {len(groups)} groups by {attribute} are compared.")
    tables += [[Group.parse(text) for text in named]] if named else []
    coverage = [trial.coverage(groups, chosen[0] if chosen else "trigram") for groups in tables]
    scores = [trial.score(model) for model in chosen or MODELS]
    return Scores(trial.split, trial.folds, trial.dialogues, trial.alphabet.size, scores, coverage)
