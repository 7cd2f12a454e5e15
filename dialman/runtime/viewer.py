"""What somebody who looks at a dialogue may see. Every interface asks here, live or from a log.

Until a dialogue has ended:

- a side's briefing and points are its own, unless no person has a seat;
- a program's mind and Q-values are open, unless the dialogue is practice or that partner is hidden;
- a hidden partner has no name.

What was said is always public.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from dialman.corpus.format import Seat, Transcript, Turn
from dialman.errors import InputError

if TYPE_CHECKING:
    from dialman.core.dialogue import Dialogue, Facts, OfferTable
    from dialman.core.domain import Scenario


class SecretError(InputError):
    """What was asked for would give away another seat's secrets."""


def public_briefing(scenario: "Scenario") -> str:
    """What both sides may read, such as before anyone has taken a seat."""
    return f"{scenario.story.strip()}\n\nEach side reads its own briefing once it is seated.".strip()


class Viewer(NamedTuple):
    seats: Mapping[str, Seat]  # by role
    role: str | None = None  # the viewer's own; None for an onlooker, who sees only what is public
    practice: bool = False
    revealed: bool = False  # nothing is secret any more

    @classmethod
    def of(cls, transcript: Transcript, role: str | None = None) -> "Viewer":
        """By default, the person who had a seat. Of two people, neither is taken to be the one who looks."""
        start = transcript.start
        viewer = cls(start.seats, role, start.practice, transcript.end is not None)
        return viewer._replace(role=viewer.people[0]) if role is None and len(viewer.people) == 1 else viewer

    @property
    def people(self) -> list[str]:
        return [role for role, seat in self.seats.items() if seat.kind == "human"]

    def name(self, role: str) -> str:
        """Who is in a seat."""
        return self.seats[role].shown_name(revealed=self.revealed)

    def sees_points(self, role: str) -> bool:
        return self.revealed or role == self.role or not self.people

    def sees_mind(self, role: str) -> bool:
        return self.why_no_mind(role) is None

    def why_no_mind(self, role: str) -> str | None:
        """Why a seat's mind and Q-values are not shown, or None where they are."""
        seat = self.seats[role]
        if seat.kind == "human":
            return f"The {role} is a person, whose mind is their own."
        if self.revealed:
            return None
        if self.practice and self.people:
            return "This is practice, so your partner's mind and Q-values are hidden until the end."
        return "This partner's mind is hidden until the dialogue ends." if seat.hidden else None

    def may_advise(self, role: str) -> bool:
        """Whether a policy's moves and Q-values for a seat may be shown, which tell what that seat knows."""
        return self.sees_points(role) if role in self.people else self.sees_mind(role)

    def check_seat(self, role: str) -> None:
        """Refuse to let the viewer play on in a seat whose secrets are kept from them."""
        if not self.may_advise(role):
            raise self._closed(role)

    def check_swap(self, role: str, *, person: bool) -> None:
        """Refuse a new partner through whom the logged one's secrets would show."""
        if not self.revealed and (self.seats[role].hidden or (person and not self.may_advise(role))):
            raise SecretError(
                f"The dialogue is unfinished, so the {role}'s side of it is still secret. "
                "Leave out --partner, or finish it first."
            )

    def check_coaching(self, role: str) -> None:
        """Refuse hints and reviews for a seat whose points are secret, since they are counted in those."""
        self.check_seat(role)
        if not self.sees_points(role):
            raise self._closed(role)

    def briefing(self, dialogue: "Dialogue", side: int) -> str:
        if self.sees_points(dialogue.scenario.roles[side]):
            return dialogue.briefing(side)
        return public_briefing(dialogue.scenario)

    def facts(self, dialogue: "Dialogue", side: int) -> "Facts":
        """The table as `side` sees it or, where that is secret, as the viewer does."""
        roles = dialogue.scenario.roles
        if self.sees_points(roles[side]):
            return dialogue.facts(side)
        return [] if self.role is None else dialogue.facts(roles.index(self.role))

    def offers(self, dialogue: "Dialogue", side: int) -> "OfferTable | None":
        return dialogue.offers(side) if self.sees_points(dialogue.scenario.roles[side]) else None

    def mind(self, dialogue: "Dialogue", side: int) -> "Facts":
        return dialogue.mind(side) if self.sees_mind(dialogue.scenario.roles[side]) else []

    def turn(self, turn: Turn) -> Turn:
        """A turn, without the grounds for it where those are secret."""
        if turn.decisions and turn.role in self.seats and not self.sees_mind(turn.role):
            return msgspec.structs.replace(turn, decisions=())
        return turn

    def _closed(self, role: str) -> SecretError:
        remedy = f"Choose the {self.role}" if self.role else "Name your own seat with --role"
        return SecretError(
            f"The dialogue is unfinished, so the {role}'s side of it is still secret. {remedy}, or finish it first."
        )
