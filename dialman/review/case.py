"""A dialogue as one seat's coach is given it."""

from typing import NamedTuple

from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.corpus.format import Transcript
from dialman.errors import InputError
from dialman.policy.table import Policy
from dialman.review.debrief import Debrief, debrief
from dialman.runtime.plain_words import paraphrased
from dialman.runtime.replay import Log, positions
from dialman.runtime.seats import PolicyPlayer, begin, seats_of
from dialman.runtime.session import Session
from dialman.runtime.viewer import Viewer


class Case(NamedTuple):
    """It does not change as the session goes on, so another thread or process can work on it."""

    scenario: Scenario
    transcript: Transcript
    side: int  # the seat that is coached
    partner: Policy | None = None  # the other seat's policy, where it is at hand
    plain: bool = False  # the reader is shown plain words in place of speech acts

    @classmethod
    def of(cls, session: Session, side: int | None = None) -> "Case":
        """By default, for the user's seat. With nobody seated, a hint wants `session.dialogue.speaker`."""
        side = session.side if side is None else side
        Viewer.of(session.transcript, session.scenario.roles[session.side]).check_coaching(
            session.scenario.roles[side]
        )
        other = session.players[1 - side]
        policy = other.policy if isinstance(other, PolicyPlayer) else None
        own = [turn for turn in session.turns if turn.role == session.scenario.roles[side]]
        plain = not session.shows_acts or any(turn.english for turn in own[-1:])
        return cls(session.scenario, session.transcript, side, policy, plain)

    @classmethod
    def from_log(cls, log: Log, number: int, role: str | None = None) -> "Case":
        """For the reader of `log.dialogues[number]`, who is refused a seat that is still secret."""
        case = cls.usual(log, number)
        if role is not None:
            case = case._replace(side=case.scenario.side(role))
        # Of two people, one who names a role says who they are.
        named = role is not None and case.role in case.viewer.people
        (case.viewer if named else log.viewer(number)).check_coaching(case.role)
        return case._replace(
            plain=any(turn.english for turn in case.transcript.turns if turn.role == case.role)
        )

    @classmethod
    def usual(cls, log: Log, number: int) -> "Case":
        """For the seat that a person had, or else a policy."""
        return cls.replayed(log, number)[0]

    @classmethod
    def replayed(cls, log: Log, number: int) -> tuple["Case", list[Dialogue]]:
        """The usual case, and the dialogue after each of its turns."""
        if not (log.scenario and log.dialogues and log.has_state(number)):
            raise InputError(f"{log.path} has no dialogue that can be judged. Give a log from dialman chat.")
        steps = log.steps(number)  # refuses a log that was altered
        transcript = log.dialogues[number]
        ranks = [
            (seat.kind == "human", seat.kind != "simulated")
            for seat in seats_of(log.scenario, transcript.start)
        ]
        after_turn = {step.turn: step.after for step in steps if step.after}
        return cls(log.scenario, transcript, int(ranks[1] >= ranks[0])), list(after_turn.values())

    @property
    def viewer(self) -> Viewer:
        return Viewer.of(self.transcript, self.role)

    @property
    def role(self) -> str:
        return self.scenario.roles[self.side]

    def words(self, line: str) -> str:
        """A turn's typed acts as the reader is shown them."""
        return paraphrased(self.scenario, line.split("; ")) if self.plain else line

    def until(self, keep: int) -> "Case":
        """As things stood after the first `keep` turns."""
        return self._replace(transcript=Transcript(self.transcript.start, self.transcript.turns[:keep]))

    def positions(self, opening: Dialogue | None = None) -> list[Dialogue]:
        """The dialogue before each turn, and after the last."""
        return positions(opening or begin(self.scenario, self.transcript.start), self.transcript)

    def debrief(self) -> Debrief | None:
        """None until the dialogue has ended, and where there are no packages. It takes no play-outs."""
        return debrief(self.positions(), self.transcript.turns, self.side) if self.viewer.revealed else None
