"""Opening a session on a new dialogue. For one that is in a log, see `resuming.py`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dialman.core.domain import Scenario
from dialman.core.records import Outside
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.table import Policy
from dialman.runtime.log import LogWriter
from dialman.runtime.meeting import Meeting, Plan
from dialman.runtime.model.settings import LanguageModel, chosen
from dialman.runtime.partners import Report, Who, named_policy, seat
from dialman.runtime.seats import Player, PolicyPlayer
from dialman.runtime.session import Session
from dialman.scenarios import load_scenario, scenario_names

if TYPE_CHECKING:
    from dialman.runtime.model.interpreter import Interpreter

DEFAULT_SCENARIO = "temperature"


def open_session(
    subject: StrPath | Scenario | Policy | None = None,
    *,
    role: str | None = None,
    partner: Who | None = None,
    player: Who = "human",
    character: str | None = None,
    first: str | None = None,
    priorities: Sequence[str] = (),
    seed: int | None = None,
    practice: bool = False,
    today: object = None,
    bookings: object = None,
    log: StrPath | bool = True,
    language_model: LanguageModel | bool = True,
    progress: Report | None = None,
) -> Session:
    """A new dialogue, with `dialman chat`'s options. `log` is a path, or whether to log to the data folder.

    `language_model` is one, or whether to use the one that the environment names, if it does.
    Where the default partner has to be trained first, this takes seconds and calls `progress`.
    """
    interpreter = interpreter_for(language_model)
    scenario, opponent = _subject(subject)
    if opponent and partner is not None:
        raise InputError("The policy given is your partner already. Leave out --partner, or name a scenario.")
    partner = opponent or named_policy(partner, scenario) or partner
    player = named_policy(player, scenario) or player
    side = 1
    for who, flipped in ((partner, 1), (player, 0)):
        if isinstance(who, PolicyPlayer):
            scenario, side = scenario or who.policy.scenario, who.policy.side ^ flipped
    scenario = scenario or load_scenario(DEFAULT_SCENARIO)
    side = side if role is None else scenario.side(role)
    first = None if first is None else scenario.roles[scenario.side(first)]
    mine = seat(player, scenario, side, progress=progress)
    theirs = seat(partner, scenario, 1 - side, character=character, progress=progress)
    players = (theirs, mine) if side else (mine, theirs)
    plan = Plan(
        random_seed() if seed is None else seed,
        first,
        {scenario.roles[side]: priorities} if priorities else {},
        practice,
        None if today is None else scenario.today(today),
    )
    records = scenario.records(Outside(today, bookings), people_among(players))
    writer = writer_for(scenario, log)
    return Session(
        Meeting(scenario, players, plan, log=writer, records=records, interpreter=interpreter), side
    )


def random_seed() -> int:
    return int.from_bytes(os.urandom(3))


def people_among(players: Sequence[Player]) -> list[int]:
    return [side for side, player in enumerate(players) if player.is_person]


def writer_for(scenario: Scenario, log: StrPath | bool) -> LogWriter | None:
    return None if log is False else LogWriter(scenario, None if log is True else log)


def interpreter_for(wanted: LanguageModel | bool) -> "Interpreter | None":
    if not (model := chosen() if wanted is True else wanted):
        return None
    from dialman.runtime.model.interpreter import Interpreter

    return Interpreter(model)


def _subject(subject: StrPath | Scenario | Policy | None) -> tuple[Scenario | None, PolicyPlayer | None]:
    if subject is None or isinstance(subject, Scenario):
        return subject, None
    if isinstance(subject, Policy):
        return None, PolicyPlayer(subject)
    if not _is_scenario(os.fspath(subject)) and (opponent := named_policy(subject)):
        return None, opponent
    return load_scenario(subject), None


def _is_scenario(name: str) -> bool:
    if name.casefold() in scenario_names() or name.casefold().endswith(".toml"):
        return True
    with suppress(OSError, ValueError):
        if Path(name).is_file() and not name.endswith(".msgpack"):
            with Path(name).open("rb") as file:
                return not b"\x80" <= file.read(1) <= b"\x8f"  # a msgpack map, which no text starts with
    return False
