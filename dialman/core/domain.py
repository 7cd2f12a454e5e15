"""What a domain gives the trainer, the runtime and the screens, none of which know which domain it is."""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self

import msgspec

from dialman.acts import Act
from dialman.core import play
from dialman.core.agent import Agent, External, Script, Scripted, Speech
from dialman.core.chance import Random
from dialman.core.game import Game, P, S, View
from dialman.core.guesser import Guesser
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.core.records import Outside, Records
from dialman.core.rules import NOBODY
from dialman.core.scale import Scale
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon
from dialman.text import listed, pick
from dialman.users.own_corpus import OwnCorpus
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.language.reading import Context, Doubt

Facts = list[tuple[str, str]]
"""Labelled values for a panel."""

Package = dict[str, str]

CORPUS_FIELDS = ("corpus", "test_corpus")
CHECKSUMS = "corpus_checksums"
CHARACTER = "character"
"""The one setting that all domains name alike: people choose their partner by it."""


class Occupant(NamedTuple):
    """Who has a seat, as far as a scenario needs to know."""

    settings: Settings
    profile: int = NOBODY  # of a simulated user


class Setup(NamedTuple):
    """With the occupants and the acts, all that decides a dialogue's position."""

    seed: int
    first: int = NOBODY
    priorities: tuple[Sequence[str], Sequence[str]] = ((), ())  # a side's issues in order, where it is fixed
    people: tuple[bool, bool] = (
        True,
        True,
    )  # a person's acts are worded without motives that they may not have
    today: str = ""  # as `Scenario.today` gives it


class General(NamedTuple):
    """A shipped policy that plays every scenario of a kind, and how its values turn into one scenario's rewards."""

    name: str
    offset: float
    scale: float


class Stakes(NamedTuple):
    """What packages are worth, in the words of one side. Each pair is (that side's, the other's)."""

    points: dict[str, dict[str, tuple[float, float]]]  # by issue and option; a package is worth their sum
    no_deal: tuple[float, float]
    # Of these issues, `points` has some values in order, with both ends. The others lie on straight lines between.
    ranges: Mapping[str, Scale] = {}


class OfferTable(NamedTuple):
    """What each side has proposed, as one side sees it. Each cell is empty where there is nothing to show."""

    rows: list[tuple[str, str, str, str]]  # an issue, theirs, yours, and your points for theirs and for yours
    facts: Facts  # whatever else there is to know, such as the time left


class Dialogue(ABC, Generic[S, P]):
    """One dialogue in progress: a position, with the speech acts and sentences for its numbers.

    The position depends on the setup and the acts performed, and on nothing else. So a log replays exactly, a
    policy can advise any seat, and anyone can take a seat over. A turn ends when the game changes the speaker,
    or with `release_turn`.
    """

    COMMITTING: ClassVar[frozenset[str]] = frozenset()
    """The kinds of act by which a person commits to the terms of a deal."""
    LEAVING: ClassVar[frozenset[str]] = frozenset()
    """The kinds of act that end the dialogue with no deal."""
    ARGUING: ClassVar[frozenset[str]] = frozenset()
    """The kinds of act that name a value without putting it forward."""
    ANSWERS: ClassVar[Mapping[str, bool]] = {}
    """The kinds of act that are a bare yes or no."""
    ASIDES: ClassVar[tuple[str, ...]] = ()
    """The kinds of act that change nothing, the best first. One stands for English that does nothing else."""
    CONFIRMS_ITSELF: ClassVar[bool] = False
    """Whether every deal is read back and agreed to within the dialogue, so that a session need not ask."""

    found: Mapping[str, Any] = {}  # what the turn that has just ended learned from the clock and the records
    recalled: Mapping[str, Any] = {}  # the same from a log, for the turn that is about to end

    def __init__(self, scenario: "Scenario", match: Match[S, P], setup: Setup) -> None:
        self.scenario, self.match, self.seed = scenario, match, setup.seed
        self.position = match.new_position()
        self.position.rng = Random.seeded(setup.seed)
        play.begin(match, self.position, setup.first)

    @property
    def state(self) -> S:
        return self.position.state

    @property
    def speaker(self) -> int:
        return int(self.state.speaker)

    @property
    def over(self) -> bool:
        return bool(self.state.over)

    def view(self, side: int) -> View[S, P]:
        return play.view_of(self.position, side)

    def memory(self, side: int) -> Any:
        return self.position.player if side == self.match.side else self.position.partner

    def script(self, side: int) -> Script[S, P, Any] | None:
        """The script that follows the dialogue for `side`. A simulated user has none."""
        agent = self.match.agent(side)
        return agent.script if isinstance(agent, Scripted) else None

    def speakers_script(self) -> tuple[Script[S, P, Any], View[S, P], Any]:
        """The speaker's script, with the view and the memory that its methods take."""
        script = self.script(self.speaker)
        assert script, "a simulated user has no moves"
        return script, self.view(self.speaker), self.memory(self.speaker)

    def allowed(self) -> int:
        script, view, memory = self.speakers_script()
        return int(script.allowed(view, memory))

    def score(self, side: int) -> float:
        return float(self.match.game.score(self.state, self.position.secrets, side))

    def copy(self) -> Self:
        """An independent twin. A subclass copies whatever else it changes in place."""
        twin = copy.copy(self)
        twin.position = self.position.copy()
        return twin

    def perform(self, act: Act) -> None:
        """Make a resolved act for the speaker, coherent or not."""
        for kind, about in self.encode(act):
            play.perform(self.match, self.position, kind, about)

    def acts_of(self, move: int) -> list[Act]:
        """The acts that a policy's move stands for now. Changes nothing."""
        (script, view, memory), speech = self.speakers_script(), Speech()
        script.make(view, memory, move, speech)
        return self.decode(speech.acts())

    def simulated_acts(self, rng: Random) -> list[Act]:
        """The next act or acts of the speaker's simulated user. Changes nothing."""
        trial, speech = self.position.copy(), Speech()
        trial.rng = rng
        play.ask_speaker(self.match, trial, speech)
        return self.decode(speech.acts())

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        """The move most like the start of `acts` (the rest of a turn), and how many acts it covers."""
        allowed = self.allowed()
        options = {move: self.acts_of(move) for move in range(allowed.bit_length()) if allowed >> move & 1}
        move = min(options, key=lambda move: len(set(options[move]) ^ set(acts)))
        return move, min(len(options[move]), len(acts))

    def reason(self, move: int) -> str:
        """What a move does now and why one would make it, in a plain sentence, from what the speaker knows."""
        return ""

    @abstractmethod
    def encode(self, act: Act) -> list[tuple[int, int]]:
        """The speaker's resolved act as the game's numbers."""

    @abstractmethod
    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        """A speech of the speaker's as speech acts."""

    @abstractmethod
    def resolve(self, typed: Act, /) -> Act:
        """The speaker's typed act in its long form. Raises `UnknownActError` or `UnclearError`."""

    @abstractmethod
    def refusal(self, act: Act) -> str | None:
        """Why a person may not make this resolved act now, and what they could do; None where they may."""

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
    def ending(self) -> str:
        """How the dialogue ended, in a sentence."""

    def offers(self, side: int) -> OfferTable | None:
        """`facts` in plain words, where the domain has packages."""
        return None

    def mind(self, side: int) -> Facts:
        """What `side` keeps to itself: its profile, how far it is persuaded, its estimate of the other."""
        return []

    def assembled(self) -> bool:
        """Whether the deal was put together from parts, so that nobody has yet said it whole."""
        return False

    def read_back(self) -> Package | None:
        """The whole deal, where the other side has just read it back and a plain yes would bind."""
        return None

    def in_doubt(self, doubt: "Doubt") -> Sequence[Act]:
        """The turn for an unclear line, where the other side asks about it. With none, the line is refused."""
        return ()

    def in_character(self, side: int) -> bool:
        """Whether the simulated user of `side`, if it has one, could have made that side's acts so far."""
        return True

    def recognised(self, side: int) -> Self:
        """A twin in which the other side's policy, if it tells profiles apart, knows that of `side`."""
        return self

    def guesser(self) -> Guesser[S, P] | None:
        """For the match's player, where the position holds something that they cannot know."""
        return None

    def stakes(self, side: int) -> Stakes | None:
        """Both sides' points, where the domain has packages. Screens show the other's only afterwards."""
        return None

    def package(self, side: int) -> Package | None:
        """The deal, or else the offer on the table with what is settled, in the words of `stakes(side)`."""
        return None

    @property
    def most_packages(self) -> int:
        """That one offer may have, for the listener to choose from."""
        return 1

    def proposal(self, *packages: Package) -> Act:
        """The act that puts packages of `stakes` on the table."""
        raise NotImplementedError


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
