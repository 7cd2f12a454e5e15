"""The cultural norms of section 3: what a simulated user supports and accepts, and how it is persuaded."""

from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.rules import ACCEPT, ARGUE, OFFER, REJECT
from dialman.domains.negotiation.stance.records import MOST_PROFILES, OPTIONS, Game, Play


@rule
def supported_option(game: Game, play: Play, side: int, profile: int) -> int:
    persuaded = (play.persuaded[side] >> profile) & 1
    return game.supports[(side * 2 + persuaded) * MOST_PROFILES + profile]


@rule
def accepting(game: Game, play: Play, side: int, option: int) -> int:
    """The profiles under which `side` supports `option`, or did so earlier."""
    place = side * OPTIONS + option
    return game.supporting[place] | (game.persuadable[place] & play.persuaded[side])


@rule
def hear_argument(game: Game, play: Play, listener: int, option: int) -> None:
    for profile in range(game.profiles):
        if game.threshold[profile] and not (play.persuaded[listener] >> profile) & 1:
            place = listener * MOST_PROFILES + profile
            play.counter[place] += game.push[(listener * OPTIONS + option) * MOST_PROFILES + profile]
            play.persuaded[listener] |= (play.counter[place] >= game.threshold[profile]) << profile


@rule
def narrow_candidates(game: Game, play: Play, kind: int, about: int) -> None:
    """Rule out the profiles that would not have made the speaker's act."""
    side = play.speaker
    if kind in (ARGUE, OFFER):
        place = side * OPTIONS + about - 1
        persuaded = play.persuaded[side]
        fitting = (game.supporting[place] & ~persuaded) | (game.persuadable[place] & persuaded)
    elif kind in (ACCEPT, REJECT) and play.offer_by == 1 - side:
        fitting = accepting(game, play, side, play.offer - 1)
        fitting = fitting if kind == ACCEPT else ~fitting & ((1 << game.profiles) - 1)
    else:
        return
    # A person may fit no one profile throughout, and is then judged by the latest act.
    play.candidates[side] = (play.candidates[side] & fitting) or fitting


@rule
def situation(play: Play) -> int:
    """All that decides which kinds of act a simulated speaker may draw."""
    side = play.speaker
    facing_offer = play.offer_by == 1 - side
    return ((side * 3 + play.argument_by - NOBODY) * 2 + facing_offer) * 2 + (play.turn_acts == 0)


@rule
def simulated_act(game: Game, play: Play, kind: int) -> tuple[int, int]:
    """The act that a drawn kind becomes under the speaker's profile."""
    side = play.speaker
    profile = play.profile[side]
    if ACCEPT <= kind <= REJECT and play.offer_by == 1 - side:
        return REJECT - ((accepting(game, play, side, play.offer - 1) >> profile) & 1), 0
    return kind, (supported_option(game, play, side, profile) + 1) * ((kind == ARGUE) | (kind == OFFER))
