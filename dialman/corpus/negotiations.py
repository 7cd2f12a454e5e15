"""Readers for corpora of negotiations: CaSiNo and Negochat."""

from typing import Any

import msgspec
from msgspec import Struct

from dialman.corpus.format import Attribute, End, Start, Transcript
from dialman.corpus.mapping import labelled, word
from dialman.corpus.reading import Reading
from dialman.text import quoted

ADULT_AGES = range(16, 111)


class _CampsiteEntry(Struct):
    id: str
    text: str
    task_data: dict[str, Any] = {}


class _Camper(Struct):
    value2issue: dict[str, str] = {}
    outcomes: dict[str, Attribute] = {}
    demographics: dict[str, Attribute] = {}
    personality: dict[str, Attribute | dict[str, Attribute]] = {}


class _Casino(Struct):
    chat_logs: list[_CampsiteEntry]
    dialogue_id: int | str = ""
    participant_info: dict[str, _Camper] = {}
    annotations: list[tuple[str, str]] = []


_DEAL_MOVES = ("Submit-Deal", "Accept-Deal", "Reject-Deal", "Walk-Away")


def read_casino(data: object, reading: Reading) -> Transcript:
    dialogue = msgspec.convert(data, _Casino)
    start = Start(str(dialogue.dialogue_id), partial=not dialogue.annotations)
    for seat, camper in dialogue.participant_info.items():
        role = reading.mapping.role(seat)
        start.participants[role] = _attributes(camper, reading)
        start.priorities[role] = [
            word(camper.value2issue.get(rank, "")) for rank in ("High", "Medium", "Low")
        ]
    if start.partial:
        reading.findings.add(
            "Dialogues without strategy labels, kept with their deal moves only", reading.place
        )
    turns, labels, offered, deal = [], list(dialogue.annotations), None, None
    for number, entry in enumerate(dialogue.chat_logs, 1):
        if entry.text in _DEAL_MOVES:
            kept, given = (_units(entry, share) for share in ("issue2youget", "issue2theyget"))
            acts = [labelled(entry.text, kept.items())]
            if entry.text == "Accept-Deal":
                deal = offered
            offered = kept if entry.id == "mturk_agent_1" else given
        # Labels are matched by their text, as a few dialogues lack some.
        elif found := next((label for label in labels if label[0].split() == entry.text.split()), None):
            labels.remove(found)
            acts = [labelled(label) for label in found[1].split(",") if label.strip()]
        else:
            acts = []
            if not start.partial:
                reading.findings.add("Chat entries that no label matches", f"{reading.place}, turn {number}")
        turns.append(reading.turn(number, entry.id, acts, entry.text))
    for text, _ in labels:
        reading.findings.add("Labels that match no chat entry, left out", f"{reading.place}, {quoted(text)}")
    return Transcript(start, turns, End(deal or None))


def _units(entry: _CampsiteEntry, share: str) -> dict[str, str]:
    units = msgspec.convert(entry.task_data.get(share, {}), dict[str, str | int])
    return {item: str(count) for item, count in sorted((word(item), n) for item, n in units.items())}


def _attributes(camper: _Camper, reading: Reading) -> dict[str, Attribute]:
    attributes = dict(camper.demographics)
    for name, value in camper.personality.items():
        attributes |= value if isinstance(value, dict) else {name: value}
    if isinstance(age := attributes.get("age"), int) and age not in ADULT_AGES:
        reading.findings.add("Impossible ages, left out", f"{reading.place} (age {attributes.pop('age')})")
    return attributes | camper.outcomes


class _NegochatTurn(Struct):
    role: str
    input: str = ""
    data: Any = ""
    output: list[dict[str, bool | str | dict[str, Any]]] = []


class _Negochat(Struct):
    turns: list[_NegochatTurn]


def read_negochat(data: object, reading: Reading) -> Transcript:
    turns = []
    for number, turn in enumerate(msgspec.convert(data, _Negochat).turns, 1):
        acts = [labelled(label, _payload(payload)) for act in turn.output for label, payload in act.items()]
        text = turn.input or (turn.data if isinstance(turn.data, str) else "")
        turns.append(reading.turn(number, turn.role, acts, text))
    return Transcript(Start(""), turns)


def _payload(payload: bool | str | dict[str, Any]) -> list[tuple[str, str]]:
    """Nothing, an issue, or issues with values. A query wraps its issue in `Offer`."""
    if isinstance(payload, dict):
        return [
            (str(value), "") if name == "Offer" else (name, str(value)) for name, value in payload.items()
        ]
    return [(payload, "")] if isinstance(payload, str) and payload != "Offer" else []
