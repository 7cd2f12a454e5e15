"""Seating a learner against its partners."""

from collections.abc import Sequence

from dialman.core.agent import External
from dialman.core.domain import Occupant, Scenario
from dialman.core.play import Match
from dialman.core.recipe import Settings
from dialman.policy.contestants import Contestant, Profile
from dialman.training.layout import as_compiled, fingerprint
from dialman.users.source import UserSource


def learners_matches(
    scenario: Scenario,
    side: int,
    settings: Settings,
    partners: Sequence[Contestant],
    users: UserSource | None,
) -> list[Match]:
    """A match for each partner, with the learner as an external player."""
    learner, player = Occupant(settings), External(scenario.script(side, settings))
    pairs = ((partner.occupant, learner) if side else (learner, partner.occupant) for partner in partners)
    return [
        Match(scenario.game(occupants), side, player, partner.agent(users))
        for occupants, partner in zip(pairs, partners, strict=True)
    ]


def training_matches(
    scenario: Scenario,
    side: int,
    settings: Settings,
    partners: Sequence[Contestant],
    users: UserSource | None,
) -> list[Match]:
    """The same, but profiles that share a game become one partner, which changes without leaving compiled code."""
    matches = learners_matches(scenario, side, settings, partners, users)
    profiles = [partner.number for partner in partners if isinstance(partner, Profile)]
    if len(profiles) < len(partners) or len({fingerprint(as_compiled(match.game)) for match in matches}) > 1:
        return matches
    return [matches[0]._replace(partner=scenario.simulated_user(1 - side, profiles, users))]
