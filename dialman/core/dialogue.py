"""A dialogue in progress, as the runtime and the screens use it: a position, with its speech acts and sentences."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self

from dialman.acts import Act
from dialman.core import play
from dialman.core.agent import Script, Scripted, Speech
from dialman.core.chance import Random
from dialman.core.game import P, S, View
from dialman.core.guesser import Guesser
from dialman.core.play import Match
from dialman.core.rules import NOBODY
from dialman.core.scale import Scale

if TYPE_CHECKING:
    from dialman.core.domain import Scenario
    from dialman.language.reading import Doubt

Facts = list[tuple[str, str]]
"""Labelled values for a panel."""

Package = dict[str, str]


class Setup(NamedTuple):
    """With the occupants and the acts, all that decides a dialogue's position."""

    seed: int
    first: int = NOBODY
    priorities: tuple[Sequence[str], Sequence[str]] = ((), ())  # a side's issues in order, where it is fixed
    people: tuple[bool, bool] = (True, True)  # their acts are worded without motives
    today: str = ""  # as `Scenario.today` gives it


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

    def stopped(self) -> Self:
        """A twin in which time has run out."""
        twin = self.copy()
        twin.state.over = True
        return twin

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

    def still_open(self) -> list[str]:
        """What has yet to be agreed, where the last turn agreed to the rest."""
        return []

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
