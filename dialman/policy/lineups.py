"""Sorting the players of an evaluation by the seat that they take."""

from collections.abc import Sequence
from dataclasses import replace

from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.policy.contestants import GENERAL, Contestant, Who, contestant, named_policy, told_apart
from dialman.policy.file import load_policy
from dialman.policy.table import UNTRAINED
from dialman.text import folded


def lineups(players: Sequence[Who], scenario: Scenario | None, role: str | None) -> list[list[Contestant]]:
    """A list for each scenario and role. Anyone who is not a policy takes the seat of the first policy."""
    policies = [named_policy(who, scenario) for who in players]
    first = next(filter(None, policies), None)
    if not players or not (first or (scenario and role)):
        for who in players:
            if (
                isinstance(who, str)
                and ":" not in who
                and folded(who) not in (UNTRAINED, GENERAL)
                and not scenario
            ):
                load_policy(who)  # says which policies there are
        raise InputError("Give a policy, or else the scenario and the role (in Python, scenario= and role=).")
    found: dict[tuple[str, int], list[Contestant]] = {}
    for who, policy in zip(players, policies, strict=True):
        seated = policy or first
        own = scenario or (seated.scenario if seated else None)
        assert own
        side = own.side(role or (seated.role if seated else ""))
        player = contestant(
            replace(policy, name=who) if policy and isinstance(who, str) else policy or who, own, side
        )
        found.setdefault((own.fingerprint, side), []).append(player)
    return list(map(told_apart, found.values()))
