"""Games, agents and the play loop. The names here are what a small domain needs: see docs/domains.md."""

from dialman.core.agent import Agent, Script, Speech, in_turn, say
from dialman.core.chance import Random, below, uniform
from dialman.core.game import Game, State, View, clear_state
from dialman.core.recipe import Feature, Recipe, Settings, Spaces
from dialman.core.rules import NOBODY, Nothing, Record, floats, ints, part, rule

__all__ = [
    "NOBODY",
    "Agent",
    "Feature",
    "Game",
    "Nothing",
    "Random",
    "Recipe",
    "Record",
    "Script",
    "Settings",
    "Spaces",
    "Speech",
    "State",
    "View",
    "below",
    "clear_state",
    "floats",
    "in_turn",
    "ints",
    "part",
    "rule",
    "say",
    "uniform",
]
