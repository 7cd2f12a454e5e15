"""A dialogue in the corpus's own labels and sentences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialman.acts import Act
from dialman.core.chance import Random, below
from dialman.core.dialogue import Dialogue, Facts, Package
from dialman.core.rules import Nothing
from dialman.domains.corpus.agents.speakers import Chances, weigh
from dialman.domains.corpus.game.talk import FIRST_LABEL, LEAVE, RELEASE, SO_FAR, TURNS, Talk, block
from dialman.domains.corpus.learning.episodes import END_DIALOGUE, kind_of
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted, rough

if TYPE_CHECKING:
    from dialman.domains.corpus.scenario import CorpusScenario

_WORDING_STREAM = 5000


class CorpusDialogue(Dialogue[Talk, Nothing]):
    LEAVING = frozenset({END_DIALOGUE})

    scenario: "CorpusScenario"
    _used: frozenset[str] = frozenset()  # sentences
    _last_acts: tuple[str, str] = ("", "")  # by side

    @property
    def _labels(self) -> list[str]:
        return self.scenario.labels[self.speaker]

    def perform(self, act: Act) -> None:
        if self._labels.index(str(act)) != RELEASE:
            self._last_acts = (
                (self._last_acts[0], str(act)) if self.speaker else (str(act), self._last_acts[1])
            )
        super().perform(act)

    def encode(self, act: Act) -> list[tuple[int, int]]:
        return [(self._labels.index(str(act)), 0)]

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        return [Act.parse(self._labels[kind]) for kind, _ in numbers]

    def resolve(self, typed: Act, /) -> Act:
        kind = kind_of(str(typed), {label: kind for kind, label in enumerate(self._labels)})
        # Values are dropped, as they were from the corpus. Other words after a label may be English.
        values = all(name or value[:1].isdigit() for name, value in typed.arguments)
        if kind is not None and (values or self._labels[kind] == str(typed)):
            return Act.parse(self._labels[kind])
        if forms := [label for label in self._labels if label.partition(" ")[0] == typed.kind]:
            raise UnclearError(f"There is no act {quoted(str(typed))} here. Type {listed(forms)}.")
        choices = nearest(typed.kind, self.completions(None), cutoff=0.7) or self.examples()
        role = self.scenario.roles[self.speaker]
        raise UnknownActError(f"The {role} has no act {quoted(typed.kind)}. Try {listed(choices)}.")

    def refusal(self, act: Act) -> str | None:
        return None

    def sentence(self, act: Act) -> str:
        phrasebook = self.scenario.phrasebooks[self.speaker]
        sentences = phrasebook.sentences(self._labels.index(str(act)), [self._last_acts[1 - self.speaker]])
        fresh = [sentence for sentence in sentences if sentence not in self._used] or sentences
        sentence = fresh[below(Random.seeded(self.seed, _WORDING_STREAM + self.state.acts), len(fresh))]
        self._used |= {sentence}
        return sentence

    def completions(self, typed: Act | None, /) -> list[str]:
        labels = [Act.parse(label) for label in (*self._labels[FIRST_LABEL:], END_DIALOGUE)]
        if typed is None:
            return list(dict.fromkeys(label.kind for label in labels))
        given = len(typed.arguments)
        longer = [
            label
            for label in labels
            if label.kind == typed.kind and label.arguments[:given] == typed.arguments
        ]
        return list(
            dict.fromkeys(str(word) for label in longer for word in label.arguments[given : given + 1])
        )

    def examples(self) -> list[str]:
        chances = self._chances()
        kinds = sorted(range(FIRST_LABEL, len(chances)), key=lambda kind: -chances[kind])
        return [self._labels[kind] for kind in kinds[:6]] or [END_DIALOGUE]

    def reason(self, move: int) -> str:
        advice = "End your turn" if move == RELEASE else f"Say {self._labels[move]}"
        return f"{advice} here. The corpus's speakers did so about {self._chances()[move]:.0%} of the time."

    def deal(self) -> Package | None:
        if not (self.over and self.state.agreed):
            return None
        return {"outcome": ", ".join(self._said(self.scenario.simulator.game.successes.tolist()))}

    def briefing(self, side: int) -> str:
        spec, roles = self.scenario.spec, self.scenario.roles
        terms = spec.role(side).in_words()
        lines = [
            self.scenario.story or f"You are talking to the {roles[1 - side]}.",
            f"For you, {terms}." if terms else "",
            f"The dialogue ends with {listed(spec.ends)}." if spec.ends else "",
            f"Your acts: {', '.join(self.scenario.labels[side][FIRST_LABEL:])}.",
        ]
        return "\n".join(filter(None, lines))

    def facts(self, side: int) -> Facts:
        left = max(self.scenario.spec.rounds - self.state.measures[TURNS + side], 0)
        return [
            ("Turns left", str(left)),
            *[("Reward", rough(self.score(side)))] * self.scenario.has_goal(side),
        ]

    def ending(self) -> str:
        game = self.scenario.simulator.game
        if outcomes := self._said((game.ends | game.successes).tolist()):
            return f"The dialogue ended with {listed(outcomes, 'and')}."
        for role, last in zip(self.scenario.roles, self._last_acts, strict=True):
            if last == self.scenario.labels[0][LEAVE]:
                return f"The {role} ended the dialogue."
        return "Time ran out."

    def _said(self, wanted: Sequence[bool]) -> list[str]:
        counts = self.state.measures[block(self.scenario.simulator.game.alphabet, SO_FAR) :]
        labels = [label for own in self.scenario.labels for label in own]
        return list(
            dict.fromkeys(label for label, *both in zip(labels, wanted, counts, strict=False) if all(both))
        )

    def _chances(self) -> list[float]:
        simulator, chances = self.scenario.simulator, Chances()
        weigh(simulator.habits[self.speaker], simulator.game.inputs, self.state, chances)
        return chances.of[: len(self._labels)]
