"""A logged dialogue, rebuilt act by act from the log alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from dialman.acts import RELEASE_TURN, Act
from dialman.core.agent import External
from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.corpus.format import Decision, Start, Transcript, Turn, read_corpus
from dialman.errors import InputError
from dialman.files import StrPath, locate
from dialman.policy.contestants import check_fit
from dialman.policy.table import Policy
from dialman.runtime.draft import TurnDraft
from dialman.runtime.history import latest_log
from dialman.runtime.seats import begin, match_of
from dialman.runtime.viewer import Viewer
from dialman.scenarios import stored_scenario, use_corpus
from dialman.text import composed, quoted


class Step(NamedTuple):
    """One act. `before` and `after` are None in a corpus, which has no scenario to give it a state."""

    turn: int  # its place in the transcript's turns
    role: str
    act: Act
    sentence: str  # an English line stands whole at its turn's first act
    implicit: bool  # the release_turn that closes a turn, which nobody says
    decision: Decision | None  # of the policy's move that this act is part of
    before: Dialogue | None
    after: Dialogue | None


class Difference(NamedTuple):
    """A place where another policy would have moved otherwise."""

    step: int  # its place in `Log.steps`
    turn: int
    made: list[str]
    instead: list[str]
    decision: Decision  # the other policy's


@dataclass
class Log:
    path: Path
    scenario: Scenario | None  # None for an imported corpus
    dialogues: list[Transcript]
    notes: list[str]  # what the reader must be told, such as a torn last line

    def has_state(self, number: int) -> bool:
        return self.scenario is not None and bool(self.dialogues[number].start.seats)

    def viewer(self, number: int) -> Viewer:
        return Viewer.of(self.dialogues[number])

    def steps(self, number: int, advisor: Policy | None = None) -> list[Step]:
        """Every act of the dialogue at this place in `dialogues`. See `replayed` for `advisor`."""
        transcript = self.dialogues[number]
        if not (self.scenario and self.has_state(number)):
            return [
                Step(place, turn.role, Act.parse(act), sentence, False, None, None, None)
                for place, turn in enumerate(transcript.turns)
                for act, sentence in zip(turn.acts or [""], sentences(turn), strict=True)
            ]
        with self.blamed(number):
            return replayed(self.scenario, transcript, advisor)

    def differences(self, number: int, policy: Policy) -> list[Difference]:
        """Where `policy`, in its own role's seat, would have done something else. A secret seat has none."""
        if not (self.scenario and self.has_state(number)):
            raise InputError(f"{self.path} has no scenario for a policy to play. Leave out --policy.")
        check_fit(policy, self.scenario)
        steps, found, place = self.steps(number, policy), [], 0
        if not self.viewer(number).may_advise(policy.role):
            return []
        while place < len(steps):
            step, covered = steps[place], 1
            if step.before and step.role == policy.role:
                move, decision = policy.decide(step.before)
                instead = step.before.acts_of(move)
                rest = [later.act for later in steps[place : place + 100] if later.turn == step.turn]
                covered = len(instead)
                # The closing release_turn is never made where the dialogue ends first.
                if rest[:covered] != instead[: len(rest)]:
                    covered = max(step.before.nearest_move(rest)[1], 1)
                    made, other = list(map(str, rest[:covered])), list(map(str, instead))
                    found.append(Difference(place, step.turn, made, other, decision))
                covered = min(covered, len(rest))
            place += covered
        return found

    @contextmanager
    def blamed(self, number: int) -> Iterator[None]:
        """Name the file and the dialogue in an error that comes from what they hold."""
        try:
            yield
        except InputError as error:
            place = f"{self.path}, dialogue {number % len(self.dialogues) + 1}"
            raise InputError(f"{place} was altered or damaged. {error} Restore the file.") from None


def open_log(path: StrPath | None = None, *, corpus: StrPath | None = None) -> Log:
    """A log, a corpus or a shipped corpus's name; by default, the latest log.

    `corpus` takes the place of the one that the scenario's simulated users were fitted to.
    """
    if path is None:
        path = latest_log()
    elif isinstance(path, str) and path.replace("-", "").isalnum():
        path = locate(path, "corpora", ".jsonl", "log")
    content = read_corpus(path)
    data = content.header.scenario
    scenario = None if data is None else stored_scenario(data, path)
    if scenario and corpus is not None and use_corpus(scenario, corpus):
        content.notes.append(
            f"{corpus} is not the corpus that {path} records, so simulated users may differ."
        )
    for transcript in content.dialogues if scenario else ():
        _compose_names(transcript)
    return Log(Path(path), scenario, content.dialogues, content.notes)


def _compose_names(transcript: Transcript) -> None:
    """A stored name may have its accents apart from their letters, which a loaded scenario's never has."""
    start = transcript.start
    start.first = start.first and composed(start.first)
    start.seats = {composed(role): seat for role, seat in start.seats.items()}
    start.priorities = {composed(role): order for role, order in start.priorities.items()}
    for turn in transcript.turns:
        turn.role = composed(turn.role)
    if transcript.end and transcript.end.deal:
        transcript.end.deal = {composed(name): composed(value) for name, value in transcript.end.deal.items()}


def sentences(turn: Turn) -> list[str]:
    """A sentence for each act. Text that is not divided by act stands with the first."""
    if isinstance(turn.text, list) and len(turn.text) == len(turn.acts) > 0:
        return turn.text
    return [turn.said] + [""] * (len(turn.acts) - 1)


def replayed(scenario: Scenario, transcript: Transcript, advisor: Policy | None = None) -> list[Step]:
    """Every act, with the dialogue on each side of it.

    With an `advisor`, its role's seat takes its settings, so that it can `decide` on any `Step.before`.
    """
    dialogue, steps = _opening(scenario, transcript.start, advisor), []
    for place, turn in enumerate(transcript.turns):
        said = sentences(turn)
        decisions = (decision for decision in turn.decisions for _ in range(min(decision.acts, 100)))
        try:
            for position, (act, draft) in enumerate(_redone(dialogue, turn, worded=False)):
                after, implicit = draft.dialogue.copy(), position >= len(turn.acts)
                sentence = "" if implicit else said[position]
                steps.append(
                    Step(place, turn.role, act, sentence, implicit, next(decisions, None), dialogue, after)
                )
                dialogue = after
        except InputError as error:
            raise InputError(f"Turn {place + 1}: {error}") from None
    if transcript.stopped and steps:
        dialogue = dialogue.stopped()
        steps[-1] = steps[-1]._replace(after=dialogue)
    if transcript.end and not (dialogue.over and dialogue.deal() == transcript.end.deal):
        raise InputError("Its ending does not follow from its turns.")
    return steps


def positions(opening: Dialogue, transcript: Transcript) -> list[Dialogue]:
    """The dialogue before each turn, and after the last."""
    found = [opening]
    for turn in transcript.turns:
        found.append(redo(found[-1], turn))
    return [*found[:-1], found[-1].stopped()] if transcript.stopped else found


def redo(dialogue: Dialogue, turn: Turn) -> Dialogue:
    """The dialogue after a logged turn."""
    *_, (_, draft) = _redone(dialogue, turn, worded=not turn.english)
    return draft.dialogue


def _redone(dialogue: Dialogue, turn: Turn, *, worded: bool) -> Iterator[tuple[Act, TurnDraft]]:
    draft = TurnDraft(dialogue, worded=worded, recalled=turn.found)
    if dialogue.over or turn.role != dialogue.scenario.roles[draft.side] or not turn.acts:
        raise InputError(f"{quoted(turn.role)} cannot have had this turn.")
    for logged in turn.acts:
        if not draft.is_open:
            raise InputError(f"{quoted(logged)} comes after the turn's end.")
        act = draft.dialogue.resolve(Act.parse(logged))
        draft.make(act)
        yield act, draft
    if draft.is_open:
        draft.make(RELEASE_TURN)
        yield RELEASE_TURN, draft


def _opening(scenario: Scenario, start: Start, advisor: Policy | None) -> Dialogue:
    if advisor is None or advisor.role not in start.seats:
        return begin(scenario, start)
    seat = msgspec.structs.replace(start.seats[advisor.role], settings=advisor.settings)
    start = msgspec.structs.replace(start, seats={**start.seats, advisor.role: seat})
    listener = External(scenario.script(advisor.side, advisor.settings))
    return begin(scenario, start, match_of(scenario, start, simulating=False).seating(advisor.side, listener))
