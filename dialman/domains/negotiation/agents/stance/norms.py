"""The cultural norms of section 3: what a simulated user supports and accepts, and how it is persuaded.

A set of profiles is a whole number with a bit for each.
"""

from dataclasses import dataclass

from dialman.core.rules import Record, ints, rule
from dialman.domains.negotiation.game.stance import OPTIONS

MOST_PROFILES = 4


@dataclass
class Norms(Record):
    """Those of one side, under each of its profiles."""

    profiles: int = 0
    threshold: list[int] = ints(MOST_PROFILES)  # 0 where the profile cannot be persuaded
    supports: list[int] = ints(2 * MOST_PROFILES)  # [persuaded * MOST_PROFILES + profile]
    supporting: list[int] = ints(OPTIONS)  # the profiles that start by supporting an option
    persuadable: list[int] = ints(OPTIONS)  # the profiles that can be persuaded to it
    push: list[int] = ints(OPTIONS * MOST_PROFILES)  # what an argument for an option adds to the counter


@dataclass
class Persuasion(Record):
    """How far the arguments so far have moved a side, under each profile that it might have."""

    counter: list[int] = ints(MOST_PROFILES)
    persuaded: int = 0


@rule
def clear_persuasion(persuasion: Persuasion) -> None:
    persuasion.persuaded = 0
    for profile in range(MOST_PROFILES):
        persuasion.counter[profile] = 0


@rule
def hear_argument(norms: Norms, persuasion: Persuasion, profile: int, option: int) -> None:
    if norms.threshold[profile] and not (persuasion.persuaded >> profile) & 1:
        persuasion.counter[profile] += norms.push[option * MOST_PROFILES + profile]
        persuasion.persuaded |= (persuasion.counter[profile] >= norms.threshold[profile]) << profile


@rule
def arguments_needed(norms: Norms, persuasion: Persuasion, profile: int) -> int:
    """0 where the profile is persuaded already, or cannot be."""
    return (
        0 if (persuasion.persuaded >> profile) & 1 else norms.threshold[profile] - persuasion.counter[profile]
    )


@rule
def supported_option(norms: Norms, persuasion: Persuasion, profile: int) -> int:
    return norms.supports[((persuasion.persuaded >> profile) & 1) * MOST_PROFILES + profile]


@rule
def accepting(norms: Norms, persuasion: Persuasion, option: int) -> int:
    """The profiles that support `option`, or did so earlier."""
    return norms.supporting[option] | (norms.persuadable[option] & persuasion.persuaded)
