"""What a policy sees: the paper's eight features, or the richer default ones. Names stand beside numbers."""

from collections.abc import Sequence

from dialman.domains.interface import Feature
from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.stance.manners import LONGEST_STREAK
from dialman.domains.negotiation.stance.records import MOST_PROFILES, OPTIONS, Game, Play


def paper_features(roles: tuple[str, str], options: tuple[str, ...]) -> tuple[Feature, ...]:
    whose = ("none", *roles)
    return (
        Feature("speaker", roles),
        *(Feature(f"{role} supports", options) for role in roles),
        Feature("argument by", whose),
        Feature("offer by", whose),
        Feature("offered", options),
        Feature("rejected by", whose),
        Feature("rejected", options),
    )


@rule
def paper_row(play: Play) -> int:
    row = (play.speaker * OPTIONS + play.supported[0]) * OPTIONS + play.supported[1]
    row = (row * 3 + play.argument_by - NOBODY) * 3 + play.offer_by - NOBODY
    row = row * OPTIONS + (play.offer - 1) * (play.offer_by != NOBODY)
    return (row * 3 + play.rejected_by - NOBODY) * OPTIONS + max(play.rejected - 1, 0)


def rich_features(game: Game, profiles: Sequence[str], options: tuple[str, ...]) -> tuple[Feature, ...]:
    subsets = tuple(
        " or ".join(name for bit, name in enumerate(profiles) if subset >> bit & 1) or "none of them"
        for subset in range(1 << len(profiles))
    )
    return (
        Feature("partner seems", subsets),
        *(
            Feature(
                f"to move the {name}", ("no need", *(f"{count} more" for count in range(1, threshold + 1)))
            )
            for name, threshold in zip(profiles, game.threshold, strict=False)
            if threshold
        ),
        Feature("offer", ("none", *(f"{whose} {option}" for whose in ("my", "their") for option in options))),
        Feature("this turn", ("nothing yet", "answered", "argued once", "argued twice", "offered")),
        Feature("last turns", ("2 without argument", "1 without", "none yet", "1 with", "2 with argument")),
        Feature("time", ("enough", "short")),
    )


@rule
def arguments_needed(game: Game, play: Play, listener: int, profile: int) -> int:
    """To persuade `listener` if it has `profile`; 0 where it cannot have it, or is persuaded already."""
    if not (play.candidates[listener] & ~play.persuaded[listener]) >> profile & 1:
        return 0
    return game.threshold[profile] - play.counter[listener * MOST_PROFILES + profile]


@rule
def rich_row(game: Game, play: Play) -> int:
    side = play.speaker
    row = play.candidates[1 - side]
    for profile in range(game.profiles):
        threshold = game.threshold[profile]
        row = row * (threshold + 1) + min(arguments_needed(game, play, 1 - side, profile), threshold)
    offer = 0 if play.offer_by == NOBODY else play.offer + OPTIONS * (play.offer_by != side)
    this_turn = 4 if play.turn_offered else min(play.turn_acts, 1) + min(play.turn_arguments, 2)
    this_turn *= game.mannered[side]  # it matters only to the mask
    row = ((row * 7 + offer) * 5 + this_turn) * 5 + play.streak[side] + LONGEST_STREAK
    return row * 2 + (play.clock >= game.late)
