"""Who plays a dialogue out for the coach: a stand-in for the player, and whoever the partner could be."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec

from dialman.core.dialogue import Dialogue
from dialman.core.domain import CHARACTER, Scenario
from dialman.core.play import Match
from dialman.corpus.format import Seat, Start
from dialman.policy.table import Policy
from dialman.review.case import Case
from dialman.review.redeal import deals_secrets, redealt
from dialman.runtime.partners import default_policy, logged_policy, ready_policy
from dialman.runtime.seats import begin, match_of, seats_of
from dialman.text import listed

PLAY_OUTS = 1200  # that a position has, numbered from 0


class Actor(NamedTuple):
    """A simulated user, a policy or, with neither, the domain's fallback rule."""

    seat: Seat
    policy: Policy | None = None

    @property
    def simulated(self) -> bool:
        return self.seat.kind == "simulated"

    def __str__(self) -> str:
        if self.simulated:
            return f"the simulated {self.seat.name}"
        character = self.seat.settings.get(CHARACTER)
        who = f"the policy {self.seat.name}" if self.policy else "the scenario's fallback rule"
        return f"{who} ({character})" if character else who


Pairing = list[Dialogue]
"""The logged acts, made again with the stand-in as the player and one possible partner in the other seat."""


class Lineup(NamedTuple):
    stand_in: Actor
    positions: list[Dialogue]  # as the stand-in would see them, had it played
    pairings: list[Pairing]
    against: str
    provisional: bool  # a policy is missing, which training would supply
    has_secrets: bool  # the partner has, and only a thorough lineup guesses them


def lineup(case: Case, *, training: bool) -> Lineup:
    """`training` makes it thorough, which takes seconds: a scenario that has no default policy gets one."""
    scenario, side = case.scenario, case.side
    stand_in = _default(scenario, side, None, training)
    partners, against = _partners(case, training)
    deals, has_secrets = [], False
    for partner in partners:
        actors = (partner, stand_in) if side else (stand_in, partner)
        seats = {role: actor.seat for role, actor in zip(scenario.roles, actors, strict=True)}
        start = msgspec.structs.replace(case.transcript.start, seats=seats)
        match = match_of(scenario, start, simulating=True, side=side)
        for own, actor in enumerate(actors):
            if not actor.simulated:
                policy = actor.policy or Policy.untrained(scenario, own, actor.seat.settings)
                match = match.seating(own, replace(policy, scenario=scenario).agent())
        positions = case.positions(begin(scenario, start, match))
        # The player knew who was seated. A stand-in that did not would waste turns on finding out.
        known = [now.recognised(1 - side) for now in positions] if len(partners) == 1 else positions
        opening = partial(_opening, scenario, start, match)
        dealt, count = deals_secrets(opening), PLAY_OUTS // len(partners)
        deals.append(redealt(known, case.transcript.turns, opening, count) if dealt and training else [known])
        has_secrets |= dealt or bool(known[-1].guesser())
    # Partners take turns, so that the first few play-outs meet them all.
    pairings = [own[deal % len(own)] for deal in range(max(map(len, deals))) for own in deals]
    missing = any(not (actor.simulated or actor.policy) for actor in (stand_in, *partners))
    return Lineup(stand_in, positions, pairings, against, missing, has_secrets)


def _opening(scenario: Scenario, start: Start, match: Match, seed: int) -> Dialogue:
    return begin(scenario, msgspec.structs.replace(start, seed=seed), match)


def _default(scenario: Scenario, side: int, character: str | None, training: bool) -> Actor:
    if policy := (default_policy if training else ready_policy)(scenario, side, character):
        return _seated(policy)
    return Actor(Seat("policy", "", settings={CHARACTER: character} if character else {}))


def _seated(policy: Policy) -> Actor:
    return Actor(Seat("policy", policy.name, settings=policy.settings), policy)


def _partners(case: Case, training: bool) -> tuple[list[Actor], str]:
    scenario, side = case.scenario, 1 - case.side
    seat = seats_of(scenario, case.transcript.start)[side]
    simulated = [Actor(Seat("simulated", profile)) for profile in scenario.profiles(side)]
    if seat.hidden:
        # The player was not told which, so is judged against all that it could have been.
        policies = seat.kind == "policy"
        choices = scenario.characters() if policies else scenario.profiles(side)
        actors = [_default(scenario, side, one, training) for one in choices] if policies else simulated
        revealed = f"; it was {seat.settings.get(CHARACTER, seat.name)}" if case.viewer.revealed else ""
        return actors or simulated, f"a hidden partner ({listed(choices)}{revealed})"
    if seat.kind == "simulated":
        return [Actor(seat)], str(Actor(seat))
    if seat.kind == "policy":
        if policy := case.partner or logged_policy(seat, scenario, side):
            return [_seated(policy)], str(_seated(policy))
        other = _default(scenario, side, seat.settings.get(CHARACTER), training)
        if other.policy and other.policy.fingerprint == seat.fingerprint:
            return [other], str(other)
        return [other], f"{other}, in place of the logged {seat.name}, which was not found unchanged"
    who = "a person" if seat.kind == "human" else f"the function {seat.name}"
    if simulated:
        return simulated, f"{who}, played here by the simulated {listed(scenario.profiles(side))}"
    other = _default(scenario, side, None, training)
    return [other], f"{who}, played here by {other}"
