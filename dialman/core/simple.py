"""A ready-made scenario and dialogue for a domain in which an act is a name and at most one value."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core.agent import MOST_MOVES, Script, Speech, say
from dialman.core.dialogue import Dialogue, Facts, Package, Setup
from dialman.core.domain import Occupant, Scenario
from dialman.core.game import Game, M, P, S, View
from dialman.core.play import Match
from dialman.core.recipe import Feature, Recipe, Settings, Spaces
from dialman.core.rehearsal import rehearse
from dialman.core.rules import NOBODY
from dialman.core.shape import Mistakes, shaped
from dialman.errors import InputError, UnclearError, UnknownActError
from dialman.language.lexicon import Lexicon
from dialman.text import folded, listed, nearest, quoted

if TYPE_CHECKING:
    from dialman.language.reading import Context


class ActType(NamedTuple):
    """In the game, an act's kind is its type's place, and it is about the place of its value."""

    name: str
    sentence: str  # `{}` stands for the value
    values: Sequence[object] = ()
    side: int = NOBODY  # the only one that may say it, if either

    def acts(self) -> list[Act]:
        words = ("-".join(folded(str(value)).split()) for value in self.values)
        return [Act(self.name, (Argument("", word),)) for word in words] or [Act(self.name)]


@dataclass
class ActScript(Script[S, P, M]):
    """A script whose moves are its side's acts, allowed where they are legal. A subclass says what it observes."""

    FEATURES: ClassVar[Sequence[Feature]] = ()
    FALLBACK: ClassVar[str] = "It makes the first act that is legal."

    game: Game[S, P]
    acts: NDArray[np.int64]  # [move]: its kind, and what it is about

    def observe(self, view: View[S, P], memory: M) -> int:
        return 0

    def allowed(self, view: View[S, P], memory: M) -> int:
        mask = 0
        for move in range(len(self.acts)):
            mask |= int(self.game.is_legal(view.state, self.acts[move, 0], self.acts[move, 1])) << move
        return mask

    def fallback(self, view: View[S, P], memory: M) -> int:
        mask, move = self.allowed(view, memory), 0
        while mask >> move > 1 and not mask >> move & 1:
            move += 1
        return move

    def make(self, view: View[S, P], memory: M, move: int, speech: Speech) -> None:
        say(speech, int(self.acts[move, 0]), int(self.acts[move, 1]))


class Fields(msgspec.Struct, kw_only=True):
    """What every scenario file has. A domain's subclass adds its own settings."""

    kind: str
    name: str = ""
    title: str = ""


class SimpleScenario(Scenario):
    SHOWS_ACTS = True
    FIELDS: ClassVar[type[Fields]] = Fields
    SCRIPTS: ClassVar[Sequence[type[ActScript]]] = (ActScript, ActScript)  # by side
    RECIPE: ClassVar[Recipe] = Recipe(
        dialogues=200_000, exploration=(0.5, 0.1), step=(0.02, 0.001), trace_decay=0.6, experience=20
    )

    def __init__(self, data: dict[str, Any], origin: str, folder: Path | None) -> None:
        mistakes = Mistakes(origin)
        self.fields: Any = shaped(data, self.FIELDS, mistakes)
        self.check(mistakes)
        mistakes.report()
        self.data = msgspec.to_builtins(self.fields)
        self.name, self.title = self.fields.name, self.fields.title or self.fields.name

    def check(self, mistakes: Mistakes) -> None:
        """Note what is wrong with `fields`, beyond their types."""

    def rehearse(self) -> None:
        domain = f"In the domain {self.fields.kind}"
        if not isinstance(self.RECIPE, Recipe):
            raise InputError(
                f"{domain}, RECIPE must be a Recipe, such as SimpleScenario.RECIPE.changed(...)."
            )
        for act_type in self.act_types():
            if len(set(act_type.acts())) < len(act_type.values):
                raise InputError(f"{domain}, {act_type.name} has two values that are typed alike. Keep one.")
            if "{}" in act_type.sentence and not act_type.values:
                raise InputError(f"{domain}, {act_type.name} has no values. Give it at least one.")
        rehearse(self)

    @abstractmethod
    def act_types(self) -> Sequence[ActType]: ...

    def briefing(self, view: View[Any, Any]) -> str:
        return f"You are the {self.roles[view.side]}."

    def facts(self, view: View[Any, Any]) -> Mapping[str, object]:
        """What a person in that seat is shown beside the dialogue, by label."""
        return {}

    def deal(self, state: Any) -> Package:
        """The terms, once `state.agreed`."""
        return {"agreed": "yes"}

    @cached_property
    def numbers(self) -> dict[Act, tuple[int, int]]:
        return {
            act: (kind, about)
            for kind, act_type in enumerate(self.act_types())
            for about, act in enumerate(act_type.acts())
        }

    @cached_property
    def acts(self) -> dict[tuple[int, int], Act]:
        return {numbers: act for act, numbers in self.numbers.items()}

    @cached_property
    def sentences(self) -> dict[Act, str]:
        return {
            act: act_type.sentence.replace("{}", str(value))
            for act_type in self.act_types()
            for act, value in zip(act_type.acts(), act_type.values or [""], strict=True)
        }

    def acts_of(self, side: int) -> list[Act]:
        return [
            act for act_type in self.act_types() if act_type.side in (side, NOBODY) for act in act_type.acts()
        ]

    def script(self, side: int, settings: Settings) -> Script:
        acts = np.array([self.numbers[act] for act in self.acts_of(side)], np.int64)
        return self.SCRIPTS[side](self.game([Occupant(settings)] * 2), acts)

    def spaces(self, side: int, settings: Settings) -> Spaces:
        script, moves = self.SCRIPTS[side], tuple(map(str, self.acts_of(side)))
        if len(moves) > MOST_MOVES:
            raise InputError(
                f"The {self.roles[side]} has {len(moves)} acts, and a policy can have {MOST_MOVES} moves."
            )
        features = (Feature(name, tuple(map(str, values))) for name, values in script.FEATURES)
        return Spaces(tuple(features), moves, script.FALLBACK)

    def recipe(self, side: int, preset: str | None) -> Recipe:
        if preset is not None:
            raise InputError(f"{self.name} has no presets. Leave it out.")
        return self.RECIPE

    def start(self, match: Match, setup: Setup) -> "SimpleDialogue":
        if any(setup.priorities):
            raise InputError(f"{self.name} has no priorities to set. Leave them out.")
        return SimpleDialogue(self, match, setup)

    def act_help(self) -> Facts:
        return [(str(act), self.sentences[act]) for (_, about), act in self.acts.items() if about == 0]

    def is_act(self, word: str) -> bool:
        return word in self.lexicon(0).kinds

    def lexicon(self, side: int) -> Lexicon:
        return Lexicon(tuple(act_type.name for act_type in self.act_types()), ())

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        """Only an act's own sentence is understood."""
        said = folded(text).strip(" .!?")
        acts = [act for act, sentence in self.sentences.items() if folded(sentence).strip(" .!?") == said]
        if not acts:
            raise UnclearError(f"I understand only speech acts here: {listed(map(str, self.sentences))}.")
        return acts[:1]


class SimpleDialogue(Dialogue):
    scenario: SimpleScenario

    def encode(self, act: Act) -> list[tuple[int, int]]:
        if act == RELEASE_TURN and act not in self.scenario.numbers:
            raise InputError(
                f"The game of {self.scenario.name} left the turn with the same speaker, but has no act type "
                "release_turn. Add one, or change state.speaker after every act."
            )
        return [self.scenario.numbers[act]]

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        for kind, about in set(numbers) - self.scenario.acts.keys():
            raise InputError(f"An agent said ({kind}, {about}), which is not among the domain's act types.")
        return [self.scenario.acts[pair] for pair in numbers]

    def resolve(self, typed: Act, /) -> Act:
        joined = Act(typed.kind, (Argument("", "-".join(word.value for word in typed.arguments)),))
        for act in filter(self.scenario.numbers.__contains__, (typed, joined)):
            return act
        same_kind = [str(act) for act in self.scenario.numbers if act.kind == typed.kind]
        if same_kind and not typed.arguments:
            raise UnclearError(f"{typed.kind} needs a value. Type {listed(same_kind)}.")
        choices = same_kind or nearest(typed.kind, self.completions(None)) or self.examples()
        raise UnknownActError(f"There is no act {quoted(str(typed))} here. Try {listed(choices)}.")

    def _legal(self) -> list[Act]:
        game, numbers = self.match.game, self.scenario.numbers
        return [
            act for act in self.scenario.acts_of(self.speaker) if game.is_legal(self.state, *numbers[act])
        ]

    def refusal(self, act: Act) -> str | None:
        if act in self._legal():
            return None
        return f"You cannot say {act} now. You could type {listed(self.examples())}."

    def sentence(self, act: Act) -> str:
        return self.scenario.sentences[act]

    def completions(self, typed: Act | None, /) -> list[str]:
        if typed is None:
            return list(dict.fromkeys(act.kind for act in self._legal()))
        own = [] if typed.arguments else [act for act in self._legal() if act.kind == typed.kind]
        return [argument.value for act in own for argument in act.arguments]

    def examples(self) -> list[str]:
        return list({act.kind: str(act) for act in reversed(self._legal())}.values())[::-1]

    def deal(self) -> Package | None:
        return self.scenario.deal(self.state) if self.state.agreed else None

    def briefing(self, side: int) -> str:
        return self.scenario.briefing(self.view(side))

    def facts(self, side: int) -> Facts:
        return [(label, str(value)) for label, value in dict(self.scenario.facts(self.view(side))).items()]

    def ending(self) -> str:
        deal = self.deal()
        return f"Agreed: {', '.join(map(' '.join, deal.items()))}." if deal else "No deal."
