"""The numbers that the one-issue game runs on."""

from dataclasses import dataclass

from dialman.domains.kernel import floats, ints
from dialman.domains.negotiation.rules import Table

OPTIONS = 3
MOST_PROFILES = 4
HIGHEST_THRESHOLD = 15

# The paper's 12 acts, which are a policy's moves: each a kind and, for arguments and offers, an option.
MOVES = 12
ARGUE_MOVE, ELABORATE_MOVE, REBUT_MOVE, ACKNOWLEDGE_MOVE = 0, 3, 4, 5
OFFER_MOVE, ACCEPT_MOVE, REJECT_MOVE, RELEASE_MOVE = 6, 9, 10, 11


@dataclass
class Game:
    """A scenario's constants. Sets of options or of profiles have a bit for each."""

    points: list[float] = floats(2 * OPTIONS)  # [side * OPTIONS + option]
    best: list[int] = ints(2)
    middle: int = 0
    acceptable: list[int] = ints(2)  # the options that are better than no deal
    late: int = 0  # from this clock reading, a side cannot count on facing another offer
    move_kind: list[int] = ints(MOVES)
    move_about: list[int] = ints(MOVES)

    # The cultural norms.
    profiles: int = 0
    threshold: list[int] = ints(MOST_PROFILES)  # 0 where the profile cannot be persuaded
    supports: list[int] = ints(2 * 2 * MOST_PROFILES)  # [(side * 2 + persuaded) * MOST_PROFILES + profile]
    supporting: list[int] = ints(2 * OPTIONS)  # the profiles that start by supporting an option
    persuadable: list[int] = ints(2 * OPTIONS)  # the profiles that can be persuaded to it
    push: list[int] = ints(2 * OPTIONS * MOST_PROFILES)  # what an argument adds to the listener's counter

    # Each side's settings.
    paper_state: list[int] = ints(2)
    mannered: list[int] = ints(2)
    free_start: list[int] = ints(2)  # whether the acts of the first turns cost nothing in training
    incoherence_penalty: list[float] = floats(2)


@dataclass
class Play(Table):
    """Everything here follows from the acts, so both sides could know it all, except `profile`."""

    context: int = 0  # of the simulated users' act model
    supported: list[int] = ints(2)  # the option that each side last argued for or offered
    counter: list[int] = ints(2 * MOST_PROFILES)  # what each side's counter would be under each profile
    persuaded: list[int] = ints(2)  # the profiles under which each side would be persuaded
    candidates: list[int] = ints(2)  # the profiles that fit all that each side has said
    streak: list[int] = ints(2)  # turns in a row with an argument, or minus those without, up to 2
    advised: list[int] = ints(2)  # whether to keep a policy's view for a side; simulating needs none
    turn_rejected: int = 0  # the options that the speaker has rejected in this turn
    early_acts: int = 0  # the acts of the free turns
