"""What a policy sees: the paper's eight features, or the richer default ones. Names stand beside numbers."""

from collections.abc import Sequence

from dialman.core.recipe import Feature
from dialman.core.rules import NOBODY, rule
from dialman.domains.negotiation.agents.stance.memory import (
    LONGEST_STREAK,
    STREAKS,
    StanceMemory,
    still_needed,
)
from dialman.domains.negotiation.agents.stance.norms import Norms
from dialman.domains.negotiation.game.stance import OPTIONS
from dialman.domains.negotiation.game.table import MOST_ARGUMENTS_IN_A_TURN, PARTIES, Table

PAPER_ROWS = 2 * OPTIONS**4 * PARTIES**3
_THIS_TURN = ("nothing yet", "answered", "argued once", "argued twice", "offered")
_TURN_STAGES, _OFFERED = len(_THIS_TURN), _THIS_TURN.index("offered")
_OFFERS = 1 + 2 * OPTIONS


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
def paper_row(state: Table, memory: StanceMemory) -> int:
    row = (state.speaker * OPTIONS + memory.supported[0]) * OPTIONS + memory.supported[1]
    row = (row * PARTIES + state.argument_by - NOBODY) * PARTIES + state.offer_by - NOBODY
    row = row * OPTIONS + (state.offer - 1) * (state.offer_by != NOBODY)
    return (row * PARTIES + state.rejected_by - NOBODY) * OPTIONS + max(state.rejected - 1, 0)


def rich_features(norms: Norms, profiles: Sequence[str], options: tuple[str, ...]) -> tuple[Feature, ...]:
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
            for name, threshold in zip(profiles, norms.threshold, strict=False)
            if threshold
        ),
        Feature("offer", ("none", *(f"{whose} {option}" for whose in ("my", "their") for option in options))),
        Feature("this turn", _THIS_TURN),
        Feature("last turns", ("2 without argument", "1 without", "none yet", "1 with", "2 with argument")),
        Feature("time", ("enough", "short")),
    )


@rule
def rich_row(norms: Norms, state: Table, memory: StanceMemory, masked: bool, late: bool) -> int:
    row = memory.candidates
    for profile in range(norms.profiles):
        threshold = norms.threshold[profile]
        row = row * (threshold + 1) + min(still_needed(norms, memory, profile), threshold)
    offer = 0 if state.offer_by == NOBODY else state.offer + OPTIONS * (state.offer_by != state.speaker)
    spoken = min(state.turn_acts, 1) + min(state.turn_arguments, MOST_ARGUMENTS_IN_A_TURN)
    this_turn = (_OFFERED if state.turn_offered else spoken) * masked  # it matters only to the mask
    row = ((row * _OFFERS + offer) * _TURN_STAGES + this_turn) * STREAKS + memory.streak + LONGEST_STREAK
    return row * 2 + late
