"""One side's sentences in the corpus: something to say for an act, and the act for something said."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dialman.acts import Act
from dialman.corpus.mapping import key
from dialman.domains.corpus.game.talk import FIRST_LABEL, LEAVE, RELEASE
from dialman.domains.corpus.learning.episodes import Annotated, Labels, kind_of
from dialman.errors import UnclearError
from dialman.language.cues import NEGATION
from dialman.language.reading import NOT_FOLLOWED, Doubt, DoubtError
from dialman.language.tokens import tokenize
from dialman.text import folded, listed, one_line

if TYPE_CHECKING:
    from dialman.domains.corpus.text.classifier import Classifier

MOST_EXAMPLES = 600  # of each act
LONGEST_SENTENCE = 240
FEWEST_APT = 3  # sentences that followed the same act, before only those are used
LIKELY = 0.3  # the chance from which a sentence is read as an act
FEWEST_NEGATED, USUALLY = (
    3,
    0.3,
)  # of an act's sentences, for a negation to be read as it, and as a weighty one


class Example(NamedTuple):
    text: str
    kinds: list[int]
    cue: str  # the name of the partner's last act


def sentences_in(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])", text) if re.search(r"\w", part)]


def _name(acts: Sequence[str]) -> str:
    return acts[-1].partition(" ")[0] if acts else ""


def _is_negated(text: str) -> bool:
    return bool(NEGATION.search(" ".join(tokenize(text))))


class Phrasebook:
    def __init__(self, dialogues: Sequence[Annotated], side: int, labels: Labels) -> None:
        self._labels = labels[side]
        kinds = {label: kind for kind, label in enumerate(self._labels)}
        self._examples: dict[int, list[Example]] = defaultdict(list)
        for dialogue in dialogues:
            for place, turn in enumerate(dialogue.turns):
                cue = _name(dialogue.turns[place - 1].acts) if place else ""
                for acts, text in turn.texts if turn.side == side else ():
                    self._add(text, [kind for act in acts if (kind := kind_of(act, kinds))], cue)

    def _add(self, text: str, kinds: list[int], cue: str) -> None:
        """A turn with as many sentences as acts is taken to have one for each."""
        if len(kinds) > 1 and len(parts := sentences_in(text)) == len(kinds):
            for part, kind in zip(parts, kinds, strict=True):
                self._add(part, [kind], cue)
        elif text.strip():
            for kind in (distinct := list(dict.fromkeys(kinds))):
                if len(self._examples[kind]) < MOST_EXAMPLES:
                    self._examples[kind].append(Example(one_line(text), distinct, cue))

    def sentences(self, kind: int, after: Sequence[str] = ()) -> list[str]:
        """The fittest that there are: of that act alone, short, and said after the same act."""
        if not (examples := self._examples.get(kind, [])):
            return [{RELEASE: "…", LEAVE: "(leaves)"}.get(kind, f"({self._labels[kind]})")]
        examples = [each for each in examples if len(each.kinds) == 1] or examples
        examples = [each for each in examples if len(each.text) <= LONGEST_SENTENCE] or examples
        apt = [each for each in examples if each.cue == _name(after)]
        return list(dict.fromkeys(each.text for each in (apt if len(apt) >= FEWEST_APT else examples)))

    def example(self, kind: int) -> str:
        sentences = sorted(self.sentences(kind), key=len)
        return sentences[len(sentences) // 4]

    @cached_property
    def _classifier(self) -> "Classifier":
        from dialman.domains.corpus.text.classifier import Classifier

        examples = [each for kind, own in self._examples.items() for each in own if each.kinds[0] == kind]
        return Classifier([(each.text, each.cue, each.kinds) for each in examples], len(self._labels))

    def read(
        self, text: str, after: Sequence[str], rewarded: Collection[int], final: Collection[int]
    ) -> list[Act]:
        """Each sentence as its likeliest act. A line that the corpus has whole keeps its labels.

        A guess at a `final` act, which nothing else would read back, is asked about first.
        """
        for label in self._labels:
            if key(label) == key(text):  # as the spreadsheet spelt it
                return [Act.parse(label)]
        if not self._examples:
            raise UnclearError(
                f"No sentences of this role are at hand, so type an act: {listed(self._labels[FIRST_LABEL:])}."
            )
        known = {
            tuple(each.kinds)
            for own in self._examples.values()
            for each in own
            if folded(each.text) == folded(text)
        }
        if len(known) == 1:
            return self._acts(known.pop())
        guesses = [(part, self._classifier.chances(part, _name(after))) for part in sentences_in(text)]
        read = [(part, chances) for part, chances in guesses if chances is not None]
        if not read:
            raise UnclearError(NOT_FOLLOWED)
        likely = [(part, int(chances.argmax())) for part, chances in read if chances.max() >= LIKELY]
        acts = self._acts([kind for _, kind in likely] or [int(read[-1][1].argmax())])
        if likely and not any(
            kind in final or self._may_deny(part, kind, kind in rewarded) for part, kind in likely
        ):
            return acts
        question = f"Do you mean {listed(map(str, acts), 'and')}? Answer yes, or type an act."
        raise DoubtError(Doubt(question, text, acts))

    def _acts(self, kinds: Sequence[int]) -> list[Act]:
        return [Act.parse(self._labels[kind]) for kind in dict.fromkeys(kinds)]

    def _may_deny(self, sentence: str, kind: int, weighty: bool) -> bool:
        """The classifier counts words, so it takes "I will not pay" for paying unless the corpus taught it better."""
        if not _is_negated(sentence):
            return False
        negated = [_is_negated(each.text) for each in self._examples[kind]]
        usual = USUALLY * len(negated)
        return sum(negated) < (usual if weighty else min(FEWEST_NEGATED, usual))
