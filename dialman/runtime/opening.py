"""Opening a session: a new dialogue, an unfinished one, or one taken over from a log."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from dialman.core.domain import CHARACTER, Scenario
from dialman.core.records import Outside, Records
from dialman.corpus.format import Seat
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.table import Policy
from dialman.runtime.log import LogWriter
from dialman.runtime.model.settings import LanguageModel, chosen
from dialman.runtime.partners import Report, Who, is_trainable, logged_policy, named_policy, seat
from dialman.runtime.replay import Log
from dialman.runtime.seats import Player, PolicyPlayer, begin, seats_of
from dialman.runtime.session import Session
from dialman.runtime.viewer import Viewer
from dialman.scenarios import load_scenario, scenario_names
from dialman.text import quoted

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
    model = _model(language_model)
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
    return Session(
        scenario,
        players,
        side,
        today=None if today is None else scenario.today(today),
        records=scenario.records(Outside(today, bookings), _people(players)),
        log=_writer(scenario, log),
        seed=int.from_bytes(os.urandom(3)) if seed is None else seed,
        first=first,
        practice=practice,
        priorities={scenario.roles[side]: priorities} if priorities else {},
        language_model=model,
    )


def reopen(
    log: Log,
    *,
    from_turn: int | None = None,
    today: object = None,
    bookings: object = None,
    role: str | None = None,
    partner: Who | None = None,
    to: StrPath | bool = True,
    language_model: LanguageModel | bool = True,
    progress: Report | None = None,
) -> Session:
    """A log's last dialogue, with the options of `dialman chat --resume`. Turns count from 1."""
    if from_turn is not None:
        if today is not None or bookings is not None:
            raise InputError("Playing on from a turn is a rehearsal. Leave out today and bookings.")
        return take_over(
            log,
            -1,
            from_turn - 1,
            role=role,
            partner=partner,
            to=to,
            language_model=language_model,
            progress=progress,
        )
    if role is not None:
        raise InputError("With --resume, the log decides --role. Leave it out, or add --from TURN.")
    return resume(
        log,
        today=today,
        bookings=bookings,
        partner=partner,
        to=to,
        language_model=language_model,
        progress=progress,
    )


def resume(
    log: Log,
    *,
    today: object = None,
    bookings: object = None,
    partner: Who | None = None,
    to: StrPath | bool = True,
    language_model: LanguageModel | bool = True,
    progress: Report | None = None,
) -> Session:
    """Go on with a log's last dialogue, in the same file unless `to`, a torn line or a new seat forbids."""
    scenario = _playable(log, -1)
    transcript = log.dialogues[-1]
    if transcript.end:
        raise InputError(
            f"The last dialogue in {log.path} is finished. To replay part of it, add --from TURN."
        )
    seats = seats_of(scenario, transcript.start)
    side = 0 if seats[0].kind == "human" else 1
    if partner is not None and seats[1 - side].kind == "human":
        raise InputError("Two people had this dialogue. To replace one, add --from TURN and --role ROLE.")
    players = [
        _returning(was, scenario, place, progress)
        if partner is None or place == side
        else _newcomer(partner, scenario, place, log.viewer(-1), progress)
        for place, was in enumerate(seats)
    ]
    same = all(
        now.seat == msgspec.structs.replace(was, path="") for now, was in zip(players, seats, strict=True)
    )
    start, records = transcript.start, None
    if start.today:
        given = None if "T" in start.today else start.today
        records = scenario.records(Outside(today or given, bookings), _people(players), start.records)
    in_place = to is True and not log.notes and same
    writer = LogWriter(scenario, log.path, continued=True) if in_place else _writer(scenario, to)
    return _continued(
        log,
        -1,
        len(transcript.turns),
        players,
        side,
        writer,
        _model(language_model),
        in_place=in_place,
        records=records,
    )


def take_over(
    log: Log,
    number: int,
    keep: int,
    *,
    role: str | None = None,
    partner: Who | None = None,
    to: StrPath | bool = True,
    language_model: LanguageModel | bool = True,
    progress: Report | None = None,
) -> Session:
    """Play on after the first `keep` turns of `log.dialogues[number]`, into a new log.

    By default you take the seat that a person had or, where there was none, that of the next speaker.
    """
    scenario = _playable(log, number)
    transcript = log.dialogues[number]
    last = len(transcript.turns) + (transcript.end is None)
    if not 0 <= keep < last:
        raise InputError(f"That dialogue in {log.path} has no turn {keep + 1}. Choose one from 1 to {last}.")
    seats = seats_of(scenario, transcript.start)
    people = [side for side in (0, 1) if seats[side].kind == "human"]
    if role is not None:
        side = scenario.side(role)
    elif len(people) == 1:
        side = people[0]
    else:
        before = [step.after for step in log.steps(number) if step.turn < keep and step.after]
        side = (before[-1] if before else begin(scenario, transcript.start)).speaker
    # Of two people, one who names a role says who they are. Otherwise a hand-over must come first.
    viewer = Viewer.of(
        transcript, scenario.roles[side] if len(people) == 2 and (role or not partner) else None
    )
    viewer.check_seat(scenario.roles[side])
    if partner is None and people != [1 - side]:
        theirs = _returning(seats[1 - side], scenario, 1 - side, progress)
    else:
        theirs = _newcomer(partner, scenario, 1 - side, viewer, progress)
    players = [theirs, Player()] if side else [Player(), theirs]
    return _continued(
        log, number, keep, players, side, _writer(scenario, to), _model(language_model), in_place=False
    )


def _people(players: Sequence[Player]) -> list[int]:
    return [side for side, player in enumerate(players) if player.is_person]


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


def _writer(scenario: Scenario, log: StrPath | bool) -> LogWriter | None:
    return None if log is False else LogWriter(scenario, None if log is True else log)


def _model(wanted: LanguageModel | bool) -> LanguageModel | None:
    return chosen() if wanted is True else wanted or None


def _playable(log: Log, number: int) -> Scenario:
    if not (log.dialogues and log.scenario and log.has_state(number)):
        raise InputError(f"{log.path} has no dialogue that can be played on. Give a log from dialman chat.")
    log.steps(number)  # refuses a log that was altered
    return log.scenario


def _returning(was: Seat, scenario: Scenario, side: int, progress: Report | None) -> Player:
    """Who had a seat. For a policy or a function that is gone, the default partner stands in."""
    player = None
    if was.kind in ("human", "simulated"):
        player = seat(was.name if was.kind == "simulated" else "human", scenario, side)
    elif was.kind == "policy" and (policy := logged_policy(was, scenario, side, retrained=True)):
        player = PolicyPlayer(policy)
    if player is None:
        character = was.settings.get(CHARACTER) if is_trainable(scenario, side) else None
        player = seat(None, scenario, side, character=character, progress=progress)
    player.seat = msgspec.structs.replace(player.seat, hidden=was.hidden)
    return player


def _newcomer(
    who: Who | None, scenario: Scenario, side: int, viewer: Viewer, progress: Report | None
) -> Player:
    player = seat(who, scenario, side, progress=progress)
    viewer.check_swap(scenario.roles[side], person=player.is_person)
    return player


def _continued(
    log: Log,
    number: int,
    keep: int,
    players: list[Player],
    side: int,
    writer: LogWriter | None,
    model: LanguageModel | None,
    *,
    in_place: bool,
    records: Records | None = None,
) -> Session:
    assert log.scenario
    start, role = log.dialogues[number].start, log.scenario.roles[1 - side]
    # A program's mind would give away the points of the person whose seat it takes.
    secret = not (log.viewer(number).may_advise(role) or players[1 - side].is_person)
    session = Session(
        log.scenario,
        (players[0], players[1]),
        side,
        seed=start.seed or 0,
        first=start.first,
        today=start.today,
        records=records,
        practice=start.practice or (secret and start.seats[role].kind == "human"),
        priorities=start.priorities,
        log=writer,
        past=log.dialogues[number].turns[:keep],
        past_is_logged=in_place,
        language_model=model,
    )
    session.notes += [*log.notes, *log.scenario.notes_on_resuming()]
    if start.records and not records:
        session.notes.append("This is a rehearsal: the ledger is neither read nor written.")
    was, now = start.seats[role], players[1 - side].seat
    if (was.kind, was.fingerprint or was.name) != (now.kind, now.fingerprint or now.name):
        session.notes.append(f"The {role} is not the one in the log, but {quoted(session.name(1 - side))}.")
        if was.kind == "function" and not was.hidden:
            session.notes.append(
                f"A log never runs code. To play {quoted(was.name)} again, give it as the partner."
            )
    return session
