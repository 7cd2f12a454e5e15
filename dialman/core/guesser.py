"""A domain's own way to guess a partner's secrets, which is sharper than dealing them again from other seeds."""

from abc import ABC, abstractmethod
from typing import Generic

from dialman.core.game import P, S
from dialman.core.play import Match, Position
from dialman.core.rules import Component


class Guesser(Component, ABC, Generic[S, P]):
    @abstractmethod
    def redraw(self, match: Match[S, P], position: Position[S, P]) -> None:
        """Draw afresh, from the position's `rng` alone, all that the player cannot know."""

    def negative_log_likelihood(self, match: Match[S, P], position: Position[S, P]) -> float:
        """How badly that guess explains the partner's acts so far."""
        return 0.0
