"""Readers for corpora of task dialogues: Schema-Guided Dialogue, MultiWOZ, ConvLab's format and KVRET."""

from typing import Any

import msgspec
from msgspec import Struct

from dialman.acts import Act
from dialman.corpus.format import Attribute, Start, Transcript
from dialman.corpus.mapping import labelled
from dialman.corpus.reading import Reading

DomainActs = dict[str, list[tuple[str, str]]]  # MultiWOZ's: slots and values by label, such as Hotel-Inform


def _act(label: str, domain: str, slot: str, value: str) -> Act:
    """A slot is named with its domain, as a hotel's area is not a restaurant's."""
    names = (name for name in (domain, slot) if name.casefold() not in ("", "general", "none"))
    return labelled(label, [(".".join(names), value)])


class _Action(Struct):
    act: str
    slot: str = ""
    values: list[str] = []
    canonical_values: list[str] = []


class _Frame(Struct):
    service: str = ""
    actions: list[_Action] = []


class _GuidedTurn(Struct):
    speaker: str
    frames: list[_Frame]
    utterance: str = ""
    turn_id: str | int | None = None


class _Guided(Struct):
    turns: list[_GuidedTurn]
    dialogue_id: str | int = ""
    services: list[str] = []


def read_schema_guided(data: object, reading: Reading) -> Transcript:
    dialogue, turns = msgspec.convert(data, _Guided), []
    for number, turn in enumerate(dialogue.turns, 1):
        acts = [
            _act(
                action.act,
                frame.service if action.slot else "",
                action.slot,
                "/".join(action.canonical_values or action.values),
            )
            for frame in turn.frames
            for action in frame.actions
        ]
        turns.append(reading.turn(number, turn.speaker, acts, turn.utterance))
    user: dict[str, Attribute] = {"service": "+".join(dialogue.services)}
    return Transcript(Start(str(dialogue.dialogue_id), {reading.mapping.role("USER"): user}), turns)


class _Intent(Struct):
    intent: str
    domain: str = ""
    slot: str = ""
    value: Attribute = None


class _UnifiedTurn(Struct):
    speaker: str
    utterance: str = ""
    dialogue_acts: dict[str, list[_Intent]] = {}


class _Unified(Struct):
    turns: list[_UnifiedTurn]
    dialogue_id: str | int = ""
    data_split: str = ""
    domains: list[str] = []


def read_convlab(data: object, reading: Reading) -> Transcript:
    dialogue, turns = msgspec.convert(data, _Unified), []
    for number, turn in enumerate(dialogue.turns, 1):
        acts = [
            _act(act.intent, act.domain, act.slot, "" if act.value is None else str(act.value))
            for found in turn.dialogue_acts.values()
            for act in found
        ]
        turns.append(reading.turn(number, turn.speaker, acts, turn.utterance))
    user: dict[str, Attribute] = {"domain": "+".join(dialogue.domains), "split": dialogue.data_split}
    return Transcript(Start(str(dialogue.dialogue_id), {reading.mapping.role("user"): user}), turns)


class _Annotation(Struct):
    dialog_act: DomainActs | str = {}  # text where it says "No Annotation"


ActsFile = dict[str, dict[str, _Annotation]]  # MultiWOZ 2.2's, by dialogue and turn


def _domain_acts(found: DomainActs | str) -> list[Act]:
    return [
        _act(
            label.rpartition("-")[2], label.rpartition("-")[0], slot, "" if value in ("?", "none") else value
        )
        for label, pairs in (found.items() if isinstance(found, dict) else ())
        for slot, value in pairs or [("", "")]
    ]


def read_multiwoz_22(data: object, reading: Reading, acts: ActsFile) -> Transcript:
    dialogue, turns = msgspec.convert(data, _Guided), []
    annotations = acts.get(str(dialogue.dialogue_id), {})
    for place, turn in enumerate(dialogue.turns):
        found = annotations.get(str(place if turn.turn_id is None else turn.turn_id), _Annotation())
        turns.append(reading.turn(place + 1, turn.speaker, _domain_acts(found.dialog_act), turn.utterance))
    user: dict[str, Attribute] = {"domain": "+".join(dialogue.services)}
    return Transcript(Start(str(dialogue.dialogue_id), {reading.mapping.role("USER"): user}), turns)


class _LogEntry(_Annotation):
    text: str = ""


class _Logged(Struct):
    log: list[_LogEntry]
    dialogue_id: str = ""


def read_multiwoz(data: object, reading: Reading) -> Transcript:
    dialogue = msgspec.convert(data, _Logged)
    turns = [
        reading.turn(place + 1, ("user", "system")[place % 2], _domain_acts(entry.dialog_act), entry.text)
        for place, entry in enumerate(dialogue.log)
    ]
    return Transcript(Start(dialogue.dialogue_id), turns)


class _CarData(Struct):
    utterance: str = ""
    slots: dict[str, str] = {}
    requested: dict[str, bool] = {}


class _CarTurn(Struct):
    turn: str
    data: _CarData


class _Kvret(Struct):
    dialogue: list[_CarTurn]
    scenario: dict[str, Any] = {}


def read_kvret(data: object, reading: Reading) -> Transcript:
    """Each of the assistant's turns records what the driver has just given and asked for."""
    dialogue, turns, given = msgspec.convert(data, _Kvret), [], dict[str, str]()
    for number, turn in enumerate(dialogue.dialogue, 1):
        acts = []
        for reply in dialogue.dialogue[number : number + 1] if turn.turn == "driver" else ():
            acts += [
                labelled("inform", [pair]) for pair in reply.data.slots.items() if pair not in given.items()
            ]
            acts += [
                labelled("request", [(slot, "")]) for slot, asked in reply.data.requested.items() if asked
            ]
            given |= reply.data.slots
        turns.append(reading.turn(number, turn.turn, acts, turn.data.utterance))
    return Transcript(Start(str(dialogue.scenario.get("uuid", ""))), turns)
