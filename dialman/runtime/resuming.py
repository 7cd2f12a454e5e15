"""Opening a session on a logged dialogue: going on with an unfinished one, or playing on from one of its turns."""

from typing import NamedTuple

import msgspec

from dialman.core.domain import CHARACTER, Scenario
from dialman.core.records import Outside, Records
from dialman.corpus.format import Seat, Transcript
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.runtime.log import LogWriter
from dialman.runtime.meeting import Meeting, Past, Plan
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.opening import interpreter_for, people_among, writer_for
from dialman.runtime.partners import Report, Who, is_trainable, logged_policy, seat
from dialman.runtime.replay import Log, positions
from dialman.runtime.reply import FinishedError, Reply
from dialman.runtime.seats import Player, PolicyPlayer, begin, seats_of
from dialman.runtime.session import Session
from dialman.runtime.viewer import Viewer
from dialman.text import quoted


class Sequel(NamedTuple):
    """How to go on, with the options of `dialman chat --resume`."""

    partner: Who | None = None
    role: str | None = None
    today: object = None
    bookings: object = None
    to: StrPath | bool = True  # the log to write, or whether to write one
    language_model: LanguageModel | bool = True
    progress: Report | None = None


AS_IT_WAS = Sequel()


def reopen(log: Log, from_turn: int | None, sequel: Sequel) -> Session:
    """A log's last dialogue. Turns count from 1."""
    return resume(log, sequel) if from_turn is None else take_over(log, -1, from_turn - 1, sequel)


def resume(log: Log, sequel: Sequel = AS_IT_WAS) -> Session:
    """Go on with a log's last dialogue, in the same file unless `to`, a torn line or a new seat forbids."""
    if sequel.role is not None:
        raise InputError("With --resume, the log decides --role. Leave it out, or add --from TURN.")
    scenario, transcript = _playable(log, -1), log.dialogues[-1]
    if transcript.end:
        raise _finished(log, scenario)
    start, seats = transcript.start, seats_of(scenario, transcript.start)
    side = 0 if seats[0].kind == "human" else 1
    if sequel.partner is not None and seats[1 - side].kind == "human":
        raise InputError("Two people had this dialogue. To replace one, add --from TURN and --role ROLE.")
    players = [
        returning(was, scenario, place, sequel.progress)
        if sequel.partner is None or place == side
        else _newcomer(sequel, scenario, place, log.viewer(-1))
        for place, was in enumerate(seats)
    ]
    same = all(
        now.seat == msgspec.structs.replace(was, path="") for now, was in zip(players, seats, strict=True)
    )
    outside = Outside(sequel.today or start.given_date, sequel.bookings)
    records = scenario.records(outside, people_among(players), start.records) if start.today else None
    past = Past(transcript, in_place=sequel.to is True and not log.notes and same)
    return _continued(log, -1, past, players, side, sequel, records)


def take_over(log: Log, number: int, keep: int, sequel: Sequel = AS_IT_WAS) -> Session:
    """Play on after the first `keep` turns of `log.dialogues[number]`, into a new log.

    By default you take the seat that a person had or, where there was none, that of the next speaker.
    """
    if sequel.today is not None or sequel.bookings is not None:
        raise InputError("Playing on from a turn is a rehearsal. Leave out today and bookings.")
    scenario, transcript = _playable(log, number), log.dialogues[number]
    last = len(transcript.turns) + (transcript.end is None)
    if not 0 <= keep < last:
        raise InputError(f"That dialogue in {log.path} has no turn {keep + 1}. Choose one from 1 to {last}.")
    seats = seats_of(scenario, transcript.start)
    people = [side for side in (0, 1) if seats[side].kind == "human"]
    if sequel.role is not None:
        side = scenario.side(sequel.role)
    elif len(people) == 1:
        side = people[0]
    else:
        before = [step.after for step in log.steps(number) if step.turn < keep and step.after]
        side = (before[-1] if before else begin(scenario, transcript.start)).speaker
    # Of two people, one who names a role says who they are. Otherwise a hand-over must come first.
    known = len(people) == 2 and (sequel.role or not sequel.partner)
    viewer = Viewer.of(transcript, scenario.roles[side] if known else None)
    viewer.check_seat(scenario.roles[side])
    if sequel.partner is None and people != [1 - side]:
        theirs = returning(seats[1 - side], scenario, 1 - side, sequel.progress)
    else:
        theirs = _newcomer(sequel, scenario, 1 - side, viewer)
    past = Past(Transcript(transcript.start, transcript.turns[:keep]), in_place=False)
    return _continued(log, number, past, [theirs, Player()] if side else [Player(), theirs], side, sequel)


def returning(was: Seat, scenario: Scenario, side: int, progress: Report | None = None) -> Player:
    """Who had a seat. For a policy or a function that is gone, the default partner stands in."""
    player = None
    if was.kind == "human":
        player = Player(was)
    elif was.kind == "simulated":
        player = seat(was.name, scenario, side)
    elif was.kind == "policy" and (policy := logged_policy(was, scenario, side, retrained=True)):
        player = PolicyPlayer(policy)
    if player is None:
        character = was.settings.get(CHARACTER) if is_trainable(scenario, side) else None
        player = seat(None, scenario, side, character=character, progress=progress)
    player.seat = msgspec.structs.replace(player.seat, hidden=was.hidden)
    return player


def _playable(log: Log, number: int) -> Scenario:
    if not (log.dialogues and log.scenario and log.has_state(number)):
        raise InputError(f"{log.path} has no dialogue that can be played on. Give a log from dialman chat.")
    log.steps(number)  # refuses a log that was altered
    return log.scenario


def _finished(log: Log, scenario: Scenario) -> FinishedError:
    """A caller may not have heard how their call ended, if the process died just after logging it."""
    transcript = log.dialogues[-1]
    last = positions(begin(scenario, transcript.start), transcript)[-1]
    reply = Reply([], last.ending() if transcript.start.records else "", True, last.deal())
    ending = f" It ended: “{reply.text}”" * bool(reply.text)
    return FinishedError(
        f"The last dialogue in {log.path} is finished.{ending} To replay part of it, add --from TURN.", reply
    )


def _newcomer(sequel: Sequel, scenario: Scenario, side: int, viewer: Viewer) -> Player:
    player = seat(sequel.partner, scenario, side, progress=sequel.progress)
    viewer.check_swap(scenario.roles[side], person=player.is_person)
    return player


def _continued(
    log: Log,
    number: int,
    past: Past,
    players: list[Player],
    side: int,
    sequel: Sequel,
    records: Records | None = None,
) -> Session:
    assert log.scenario
    scenario, start, role = log.scenario, past.transcript.start, log.scenario.roles[1 - side]
    # A program's mind would give away the points of the person whose seat it takes.
    secret = not (log.viewer(number).may_advise(role) or players[1 - side].is_person)
    meeting = Meeting(
        scenario,
        (players[0], players[1]),
        Plan.of(start)._replace(practice=start.practice or (secret and start.seats[role].kind == "human")),
        log=LogWriter(scenario, log.path, continued=True)
        if past.in_place
        else writer_for(scenario, sequel.to),
        past=past,
        records=records,
        interpreter=interpreter_for(sequel.language_model),
    )
    session = Session(meeting, side)
    session.notes += [*log.notes, *scenario.notes_on_resuming()]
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
