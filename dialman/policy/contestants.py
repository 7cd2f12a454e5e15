"""Whoever can take a seat and speak by themselves: a policy, a simulated user or a Python function."""

import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dialman.core.agent import Agent, FunctionAgent
from dialman.core.domain import Occupant, Scenario
from dialman.core.recipe import Spaces
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.file import general_policy, load_policy, policy_names
from dialman.policy.table import UNTRAINED, Policy
from dialman.text import folded, listed, one_line, quoted
from dialman.users.source import UserSource

GENERAL = "general"  # the shipped policy that plays any scenario of its kind

Chooser = Callable[[dict[str, str], list[str]], str]
"""A policy as a function: from the state's named features and the allowed moves, to one of those moves."""

Who = StrPath | Policy | Chooser
"""A profile, `untrained`, `general`, a policy (itself, its shipped name or path), a function or `module:function`."""

Partners = Who | Sequence[Who]
"""One, a list, or names with commas between them. None named means every profile."""


@dataclass
class Profile:
    scenario: Scenario
    side: int
    number: int

    @property
    def name(self) -> str:
        return self.scenario.profiles(self.side)[self.number]

    @property
    def occupant(self) -> Occupant:
        return Occupant(self.scenario.settled({}), self.number)

    def agent(self, users: UserSource | None) -> Agent[Any, Any, Any]:
        return self.scenario.simulated_user(self.side, [self.number], users)


@dataclass
class Function:
    scenario: Scenario
    side: int
    name: str
    chooser: Chooser

    @property
    def occupant(self) -> Occupant:
        return Occupant(self.scenario.settled({}))

    @cached_property
    def spaces(self) -> Spaces:
        return self.scenario.spaces(self.side, self.occupant.settings)

    def agent(self, users: UserSource | None = None) -> FunctionAgent[Any, Any, Any]:
        return FunctionAgent(self.scenario.script(self.side, self.occupant.settings), self.choose)

    def choose(self, row: int, mask: int) -> int:
        try:
            chosen = self.chooser(self.spaces.describe(row), self.spaces.named(mask))
        except (Exception, SystemExit) as error:
            given = f"{self.name} was given the state {self.spaces.describe(row)}."
            if isinstance(error, Exception) and ":" not in self.name:  # its caller may expect its own errors
                error.add_note(given)
                raise
            frame = traceback.extract_tb(error.__traceback__)[1:][-1:]
            place = "".join(f" in {Path(last.filename).name}, line {last.lineno}" for last in frame)
            raise InputError(f"{self.name} raised {one_line(repr(error))}{place}. {given}") from error
        if chosen not in (allowed := self.spaces.named(mask)):
            raise InputError(
                f"{self.name} chose {one_line(repr(chosen))[:80]}. Return {listed(map(repr, allowed))}."
            )
        return self.spaces.moves.index(chosen)


Contestant = Policy | Profile | Function


def contestant(
    who: Who | Contestant, scenario: Scenario, side: int, others: Sequence[str] = ()
) -> Contestant:
    """Whom `who` names, ready for this seat. `others` are further names that the caller would have taken."""
    role, profiles = scenario.roles[side], scenario.profiles(side)
    if isinstance(who, Profile | Function):
        return who
    if callable(who):
        return Function(scenario, side, getattr(getattr(who, "func", who), "__name__", "function"), who)
    if policy := named_policy(who, scenario):
        check_fit(policy, scenario)
        if policy.side != side:
            raise InputError(
                f"The policy {quoted(policy.name)} plays the {policy.role}, not the {role}. "
                "Choose another policy, or change the role."
            )
        return replace(policy, scenario=scenario)
    name = str(who).strip()
    if folded(name) in (known := [*map(folded, profiles)]):
        return Profile(scenario, side, known.index(folded(name)))
    if folded(name) == UNTRAINED:
        return Policy.untrained(scenario, side)
    if folded(name) == GENERAL and (policy := general_policy(scenario, side, {})):
        return policy
    if ":" in name:
        return Function(scenario, side, name, _imported(name))
    shipped = [name for name in policy_names() if name.startswith(f"{scenario.name}-{role}")]
    shipped = shipped or [GENERAL] * bool(scenario.general(side, scenario.settled({})))
    raise InputError(
        f"Nobody named {quoted(name)} can play the {role}. Give a policy's path, a function as module:function, "
        f"or {listed([*profiles, *others, UNTRAINED, *shipped])}."
    )


def each_named(partners: Partners | Sequence[Who | Contestant]) -> Sequence[Who | Contestant]:
    if isinstance(partners, str):
        return [name for name in partners.split(",") if name.strip()]
    return partners if isinstance(partners, Sequence) else [partners]


def contestants(
    partners: Partners | Sequence[Who | Contestant], scenario: Scenario, side: int
) -> list[Contestant]:
    if not (names := each_named(partners) or scenario.profiles(side)):
        raise InputError(
            f"The {scenario.roles[side]} has no simulated user. Name a partner, such as {UNTRAINED}."
        )
    return told_apart([contestant(name, scenario, side) for name in names])


def told_apart(found: Sequence[Contestant]) -> list[Contestant]:
    """Different functions of one name, such as two lambdas, are numbered."""
    namesakes: dict[str, list[Chooser]] = {}
    told: list[Contestant] = []
    for who in found:
        if isinstance(who, Function):
            choosers = namesakes.setdefault(who.name, [])
            choosers += [who.chooser] * (who.chooser not in choosers)
            number = choosers.index(who.chooser) + 1
            told.append(replace(who, name=f"{who.name}-{number}") if number > 1 else who)
        else:
            told.append(who)
    return told


def named_policy(who: object, scenario: Scenario | None = None) -> Policy | None:
    """The policy that `who` is or names, or None where it names something else. Words come before files."""
    if isinstance(who, str):
        profiles = (*scenario.profiles(0), *scenario.profiles(1)) if scenario else ()
        if folded(who.strip()) in ("human", "hidden", UNTRAINED, GENERAL, *map(folded, profiles)):
            return None
        exists = os.path.exists(who)  # noqa: PTH110 (as in `files.locate`)
        if not (exists or who.casefold() in policy_names() or who.endswith(".msgpack")):
            return None
    if isinstance(who, str | os.PathLike):
        return load_policy(who)
    return who if isinstance(who, Policy) else None


def check_fit(policy: Policy, scenario: Scenario) -> None:
    """Refuse a policy that would see or do something else here than it was trained to."""
    with suppress(InputError):
        if policy.scenario.roles == scenario.roles and policy.spaces == scenario.spaces(
            policy.side, scenario.settled(policy.recipe.settings)
        ):
            return
    raise InputError(
        f"The policy {quoted(policy.name)} was trained on {policy.scenario.name}, and does not fit this "
        f"scenario's roles, features or moves. Train one for {scenario.name} with: dialman train"
    )


def _imported(name: str) -> Chooser:
    """Only a name that the user gave comes here, never one from a file. The current folder is searched last."""
    module, _, function = name.rpartition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        chooser: Chooser = pkgutil.resolve_name(f"{module.removesuffix('.py')}:{function}")
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(
            f"Cannot load the function {quoted(name)}: {one_line(str(error))}. "
            "For choose() in bot.py in the current folder, write bot:choose"
        ) from None
    if not callable(chooser):
        raise InputError(
            f"{quoted(name)} is not a function. Name one that takes the state and the allowed moves."
        )
    return chooser
