"""Guesses at what was misheard, so that a review judges by what the player could know."""

from dataclasses import dataclass

from dialman.core.chance import uniform
from dialman.core.guesser import Guesser
from dialman.core.play import Match, Position
from dialman.domains.booking.agents.users import Overlooking
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, Desk, Secret


@dataclass
class MishearingGuesser(Guesser[Desk, Secret]):
    rate: float
    overlooking: Overlooking

    def redraw(self, match: Match[Desk, Secret], position: Position[Desk, Secret]) -> None:
        """The patient knows which of the values said back are wrong, and the receptionist knows of none."""
        desk, secret = position.state, position.secrets[PATIENT]
        said_back = desk.checked | desk.echoed | desk.checking
        for slot in range(desk.slots):
            bit, chance = 1 << slot, self.rate
            if desk.checked & bit:
                missed = chance * (
                    self.overlooking.explicit if desk.confirmed & bit else self.overlooking.implicit
                )
                chance = missed / (missed + 1 - self.rate)
            misheard = bit if uniform(position.rng) < chance else 0
            if desk.filled & bit and (match.side == RECEPTIONIST or not said_back & bit):
                secret.misheard = secret.misheard & ~bit | misheard
