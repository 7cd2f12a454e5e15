"""What a domain gives the trainer, the runtime and the screens, none of which know which domain it is."""

import copy
import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self

import msgspec

from dialman.acts import Act
from dialman.domains.kernel import NOBODY, World
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon
from dialman.text import listed, pick
from dialman.users.own_corpus import OwnCorpus
from dialman.users.source import UserSource

Settings = Mapping[str, str]
"""A domain's choices for one policy: what it sees, its mask, its reward, its character."""

Facts = list[tuple[str, str]]
"""Labelled values for a panel."""

CORPUS_FIELDS = ("corpus", "test_corpus")
CHECKSUMS = "corpus_checksums"

Package = dict[str, str]
Learner = Literal["sarsa", "q", "exact"]


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """How to train. Exploration and step size move geometrically from their first value to their second."""

    learner: Learner = "q"
    dialogues: int
    exploration: tuple[float, float]
    step: tuple[float, float]
    averaging: bool = True  # a pair's step is at least 1 / its visits, so start values leave no bias
    trace_decay: float
    discount: float = 1.0
    experience: int = 10  # the visits that make a move trusted; where none is, the fallback acts
    settings: dict[str, str] = {}

    def changed(self, settings: Settings | None = None, **fields: Any) -> "Recipe":
        """The recipe with these settings added, and the fields that are not None replaced."""
        given = {name: value for name, value in fields.items() if value is not None}
        return msgspec.structs.replace(self, settings={**self.settings, **(settings or {})}, **given)


class Feature(NamedTuple):
    name: str
    values: tuple[str, ...]


class Sight(NamedTuple):
    """What a policy sees and can do. A Q-table's row counts through the features, the last fastest."""

    features: tuple[Feature, ...]
    moves: tuple[str, ...]  # at most 62
    fallback: str  # what `World.fallback` does, in a sentence

    @property
    def rows(self) -> int:
        return math.prod(len(feature.values) for feature in self.features)

    def describe(self, row: int) -> dict[str, str]:
        described = {}
        for name, values in reversed(self.features):
            row, value = divmod(row, len(values))
            described[name] = values[value]
        return dict(reversed(described.items()))


class Setup(NamedTuple):
    """With the acts, all that decides a dialogue's state."""

    seed: int
    first: int = NOBODY
    profiles: tuple[int, int] = (NOBODY, NOBODY)
    priorities: tuple[Sequence[str], Sequence[str]] = ((), ())  # a side's issues in order, where it is fixed


class Stakes(NamedTuple):
    """What packages are worth, in the words of one side. Each pair is (that side's, the other's)."""

    points: dict[str, dict[str, tuple[float, float]]]  # by issue and option; a package is worth their sum
    no_deal: tuple[float, float]


class Dialogue(ABC):
    """One dialogue in progress, in speech acts.

    Its state depends on its setup and the acts performed, and on nothing else. So a log replays exactly, a
    policy can advise any seat, and anyone can take a seat over. Every turn ends with `release_turn`.
    """

    COMMITTING: ClassVar[frozenset[str]]
    """The kinds of act by which a person commits to the terms of a deal."""

    def __init__(self, scenario: "Scenario", world: World, state: Any) -> None:
        self.scenario, self.world, self.state = scenario, world, state

    @property
    def speaker(self) -> int:
        return int(self.state.speaker)

    @property
    def over(self) -> bool:
        return bool(self.state.over)

    def copy(self) -> Self:
        """An independent twin. A subclass copies whatever else it changes in place."""
        twin = copy.copy(self)
        twin.state = self.state.copy()
        return twin

    @abstractmethod
    def resolve(self, typed: Act, /) -> Act:
        """The speaker's typed act in its long form. Raises `UnknownActError` or `UnclearError`."""

    @abstractmethod
    def refusal(self, act: Act) -> str | None:
        """Why a person may not make this resolved act now, and what they could do; None where they may."""

    @abstractmethod
    def perform(self, act: Act) -> None:
        """Make a resolved act for the speaker, coherent or not."""

    @abstractmethod
    def acts_of(self, move: int) -> list[Act]:
        """The acts that a policy's move stands for now. Changes nothing."""

    @abstractmethod
    def simulated_acts(self, luck: int) -> list[Act]:
        """The next act or acts of the speaker's simulated user. Changes nothing."""

    @abstractmethod
    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        """The move most like the start of `acts` (the rest of a turn), and how many acts it covers."""

    @abstractmethod
    def reason(self, move: int) -> str:
        """What a move does now and why one would make it, in a plain sentence, from what the speaker knows."""

    @abstractmethod
    def sentence(self, act: Act) -> str:
        """Words for the speaker's act, before it is performed. It may note them, so as not to repeat them."""

    @abstractmethod
    def completions(self, typed: Act | None, /) -> list[str]:
        """The kinds of act that are legal now or, given an act's start, the arguments that could follow."""

    @abstractmethod
    def examples(self) -> list[str]:
        """A few whole acts that are legal now, the most useful first."""

    @abstractmethod
    def deal(self) -> Package | None:
        """What was agreed, once the dialogue is over."""

    @abstractmethod
    def briefing(self, side: int) -> str:
        """What `side` knows at the start, private points included, as plain text."""

    @abstractmethod
    def facts(self, side: int) -> Facts:
        """The table as `side` sees it: the offer or the slots, and the time left."""

    @abstractmethod
    def mind(self, side: int) -> Facts:
        """What `side` keeps to itself: its profile, how far it is persuaded, its estimate of the other."""

    @abstractmethod
    def ending(self) -> str:
        """How the dialogue ended, in a sentence."""

    def assembled(self) -> bool:
        """Whether the deal was put together from parts, so that nobody has yet said it whole."""
        return False

    def read_back(self) -> Package | None:
        """The whole deal, where the other side has just read it back and a plain yes would bind."""
        return None

    def in_character(self, side: int) -> bool:
        """Whether the simulated user of `side`, if it has one, could have made that side's acts so far."""
        return True

    def recognised(self, side: int) -> Self:
        """A twin in which the other side's policy, if it tells profiles apart, knows that of `side`."""
        return self

    def has_secrets(self) -> bool:
        """Whether the state holds something that a side cannot know. Its world is then a `SecretWorld`."""
        return False

    def stakes(self, side: int) -> Stakes | None:
        """Both sides' points, where the domain has packages. Screens show the other's only afterwards."""
        return None

    def package(self, side: int) -> Package | None:
        """The deal, or else the offer on the table with what is settled, in the words of `stakes(side)`."""
        return None


class Scenario(ABC):
    """A checked scenario. `data` is all of it."""

    USUAL_CORPUS: ClassVar[str]
    """The shipped corpus for a scenario that names none."""

    name: str
    title: str
    roles: tuple[str, str]
    data: dict[str, Any]
    folder: Path | None = None  # of the file that it was read from, which may be a log or a policy
    own_corpora: Mapping[str, OwnCorpus] = {}  # by field, those that are not shipped

    def stored(self) -> dict[str, Any]:
        """As policies and logs keep it: `data`, and the checksums by which its own corpora are found again."""
        checksums = {field: corpus.checksum() for field, corpus in self.own_corpora.items()}
        return {**self.data, CHECKSUMS: checksums} if checksums else self.data

    def corpus(self, *, testing: bool) -> str:
        """The corpus that simulated users are fitted from, unless another is named."""
        field = "test_corpus" if testing and self.data.get("test_corpus") else "corpus"
        if own := self.own_corpora.get(field):
            return str(own.path())
        return str(self.data.get(field) or self.USUAL_CORPUS)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self.data)).hexdigest()[:16]

    def side(self, role: str) -> int:
        return pick(role, self.roles, f"role in {self.name} named")

    def settled(self, settings: Settings) -> dict[str, str]:
        """`settings`, checked, with the default for each that is not given."""
        choices = self.setting_choices()
        for name in settings.keys() - choices.keys():
            raise InputError(f"{self.name} has no setting '{name}'. It has {listed(choices, 'and')}.")
        return {
            name: values[pick(settings.get(name, values[0]), values, name)]
            for name, values in choices.items()
        }

    def yardstick(self, settings: Settings) -> Settings:
        """The settings under which to work out the ceiling for a policy that has `settings`: the same mask."""
        return settings

    def warnings(self) -> list[str]:
        """What is allowed but probably not meant."""
        return []

    @abstractmethod
    def act_help(self) -> Facts:
        """An example of each kind of act, with what it does."""

    @abstractmethod
    def is_act(self, word: str) -> bool:
        """Whether `word` names a kind of act, in its long or a short form."""

    @abstractmethod
    def lexicon(self, side: int) -> Lexicon:
        """What is needed to understand English from `side`."""

    @abstractmethod
    def profiles(self, side: int) -> tuple[str, ...]:
        """The simulated users that can take `side`. `State.profile` indexes these."""

    @abstractmethod
    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        """Each setting's values, the default first. `character` is offered to people as a partner's."""

    @abstractmethod
    def recipe(self, side: int, preset: str | None) -> Recipe:
        """The default way to train `side`, or a named one such as `paper`."""

    @abstractmethod
    def sight(self, side: int, settings: Settings) -> Sight: ...

    @abstractmethod
    def world(self, settings: tuple[Settings, Settings], users: UserSource | None) -> World:
        """The rules for two sides' settled settings. `users` is None where nobody is simulated."""

    @abstractmethod
    def start(self, world: World, setup: Setup) -> Dialogue: ...
