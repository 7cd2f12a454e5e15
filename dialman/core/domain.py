"""What a domain gives the trainer, the runtime and the screens, none of which know which domain it is."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import msgspec

from dialman.acts import Act
from dialman.core.agent import Agent, External, Script
from dialman.core.dialogue import Dialogue, Facts, Package, Setup
from dialman.core.game import Game
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.core.records import Outside, Records
from dialman.core.rules import NOBODY
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon
from dialman.text import listed, pick
from dialman.users.own_corpus import OwnCorpus
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.core.feedback import Feedback
    from dialman.corpus.format import Transcript
    from dialman.language.reading import Context

CORPUS_FIELDS = ("corpus", "test_corpus")
CHECKSUMS = "corpus_checksums"
CHARACTER = "character"
"""The one setting that all domains name alike: people choose their partner by it."""


class Occupant(NamedTuple):
    """Who has a seat, as far as a scenario needs to know."""

    settings: Settings
    profile: int = NOBODY  # of a simulated user


class General(NamedTuple):
    """A shipped policy that plays every scenario of a kind, and how its values turn into one scenario's rewards."""

    name: str
    offset: float
    scale: float


class Scenario(ABC):
    """A checked scenario. `data` is all of it."""

    SHOWS_ACTS: ClassVar[bool] = False
    """Whether its acts are what people came to see, so that chat starts with them and not with plain words."""
    SELFISH: ClassVar[Settings] = {}
    """The settings of a policy that plays for its own score by any means, as a best response does."""
    USUAL_CORPUS: ClassVar[str] = ""
    """The shipped corpus for a scenario that names none, where simulated users are fitted to one."""

    PROVENANCE: ClassVar[str] = ""
    """What simulated users take from a corpus, and what from their profiles."""

    name: str
    title: str
    roles: tuple[str, str]
    divides = False  # a package names one side's share, and the other side gets the rest
    data: dict[str, Any]
    story: str = ""  # the part of the briefing that both sides read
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

    def general(self, side: int, settings: Settings) -> General | None:
        """The general policy for settled `settings`, which needs no training, and which training starts from."""
        return None

    def yardstick(self, settings: Settings) -> Settings:
        """The settings under which to work out the ceiling for a policy that has `settings`: the same mask."""
        return settings

    def has_goal(self, side: int) -> bool:
        """Whether anything rewards `side`. If not, its usual player is a simulated user, and not a policy."""
        return True

    def paraphrase(self, act: Act) -> str:
        """A resolved act in plain words, as something to do: "ask why"."""
        terms = ", ".join(f"{name} {value}".strip() for name, value in act.arguments)
        return f"{act.kind}: {terms}".removesuffix(": ").replace("_", " ")

    def describe(self, package: Package) -> str:
        """A package or a deal in plain words."""
        return ", ".join(f"{name} {value}" for name, value in package.items()).replace("_", " ")

    def value(self, issue: str, option: str) -> str:
        """An option as people write it."""
        return option

    def feedback(self, opening: Dialogue, transcript: "Transcript", side: int) -> "Feedback | None":
        """What a coach can tell `side` at once. With None, the lessons come from playing its moves out.

        `opening` is the dialogue before its first act. Until the transcript ends, the other's secrets stay unused.
        """
        return None

    def warnings(self) -> list[str]:
        """What is allowed but probably not meant."""
        return []

    def notes_on_resuming(self) -> list[str]:
        """What may have changed since a log stored this scenario."""
        return []

    def today(self, given: object = None) -> str:
        """The given date or else the clock's date and time, in ISO 8601. Empty where dates do not matter."""
        return ""

    def records(self, outside: Outside, people: Sequence[int], key: str | None = None) -> Records | None:
        """For a live dialogue with people on these sides. `key` is the one in the log that is resumed."""
        if outside.store is not None:
            raise InputError(f"{self.name} has no dates to book. Leave out bookings.")
        return None

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        """Each setting's values, the default first."""
        return {}

    def characters(self) -> tuple[str, ...]:
        """The characters that a policy can have here, the default first."""
        return self.setting_choices().get(CHARACTER, ())

    def match(self, occupants: Sequence[Occupant], users: UserSource | None = None, side: int = 0) -> Match:
        """The game with both seats taken. Without `users`, a simulated user can listen but should not speak."""
        agents = [
            External(self.script(own, settings))
            if profile == NOBODY
            else self.simulated_user(own, [profile], users)
            for own, (settings, profile) in enumerate(occupants)
        ]
        return Match(self.game(occupants), side, agents[side], agents[1 - side])

    def check_users(self, users: UserSource) -> None:
        """Refuse a corpus that the simulated users cannot be fitted to."""
        for side in (0, 1):
            if self.profiles(side):
                self.simulated_user(side, [0], users)

    def rehearse(self) -> None:  # noqa: B027 (most domains have tests in its place)
        """Refuse a scenario in which the domain's own code goes wrong. It is called when a file is loaded."""

    def opening(self, first: int = NOBODY, seed: int = 0, today: object = None) -> Dialogue:
        """A dialogue between two people, before its first act."""
        setup = Setup(seed, first, today=self.today(today))
        return self.start(self.match([Occupant(self.settled({}))] * 2), setup)

    @abstractmethod
    def game(self, occupants: Sequence[Occupant]) -> Game:
        """The game under the two sides' settled settings."""

    @abstractmethod
    def script(self, side: int, settings: Settings) -> Script[Any, Any, Any]: ...

    @abstractmethod
    def spaces(self, side: int, settings: Settings) -> Spaces:
        """The names of that script's features and moves."""

    @abstractmethod
    def recipe(self, side: int, preset: str | None) -> Recipe:
        """The default way to train `side`, or a named one such as `paper`."""

    @abstractmethod
    def profiles(self, side: int) -> tuple[str, ...]:
        """The kinds of simulated user that can take `side`."""

    @abstractmethod
    def simulated_user(
        self, side: int, profiles: Sequence[int], users: UserSource | None
    ) -> Agent[Any, Any, Any]:
        """One that has each of these profiles in turn, a dialogue at a time. `users` is what to fit it to."""

    @abstractmethod
    def start(self, match: Match, setup: Setup) -> Dialogue: ...

    @abstractmethod
    def act_help(self) -> Facts:
        """An example of each kind of act, with what it does."""

    @abstractmethod
    def is_act(self, word: str) -> bool:
        """Whether `word` names a kind of act, in its long or a short form."""

    @abstractmethod
    def lexicon(self, side: int) -> Lexicon:
        """The acts, issues and options that `side` can speak of."""

    @abstractmethod
    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        """A line of English from `side`, as speech acts. Raises `UnclearError`, which asks what was meant."""

    def left_out(self, text: str, side: int) -> str:
        """A note on what the offer that was understood from `text` leaves out, if anything."""
        return ""
