"""JSON records in no published format, as a table's rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from dialman.corpus.cells import PlainRow, shown
from dialman.corpus.columns import Named, is_act_heading, is_speaker_heading

MOST_FIELDS = 200
_ACT_NAMES = ("act", "dialogue_act", "dialog_act", "intent", "label", "tag", "type", "name")
Note = Callable[[str, int], None]  # takes a finding and its record's number


def objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def record_rows(records: list[Any], named: Named, note: Note) -> Iterator[PlainRow]:
    """A header, and a row for each record or for each of its `turns`. A row's line is its record's number."""
    rows = []
    used: Counter[str] = Counter()
    for number, record in enumerate(records, 1):
        fields = record if isinstance(record, dict) else {}
        if nested := next((name for name in ("turns", "utterances") if objects(fields.get(name))), None):
            own = _cell(fields.get("dialogue_id", fields.get("id"))) or str(number)
            shared = {
                name: value for name, value in fields.items() if name not in (nested, "id", "dialogue_id")
            }
            # A record with a speaker of its own holds only that side of its dialogue.
            if not any(name == named.speaker or is_speaker_heading(name) for name in shared):
                used[own] += 1
            if used[own] > 1:
                note("Dialogues that share an id, kept apart", number)
                own = f"{own} ({used[own]})"
            rows += [(number, {"dialogue_id": own} | shared | turn) for turn in objects(fields[nested])]
        else:
            rows.append((number, fields))
    headings = list(dict.fromkeys(name for _, row in rows for name in row))
    if 0 < len(headings) <= MOST_FIELDS:
        yield 0, headings
        of_acts = {name for name in headings if (name in named.acts if named.acts else is_act_heading(name))}
        for number, row in rows:
            for name in of_acts & row.keys():
                labels = list(map(_label, _items(row[name])))
                if None in labels:
                    note("Acts that could not be read, left out (give each a field named act)", number)
                row[name] = labels
            yield number, [_cell(row.get(name)) for name in headings]


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_nested(items: list[Any]) -> bool:
    return any(isinstance(item, dict | list) for item in items)


def _cell(value: object) -> str:
    """A list holds several labels."""
    return "" if _is_nested(items := _items(value)) else ";".join(map(shown, items))


def _label(act: object) -> str | None:
    """An act as a table would hold it. It may be an object, or a list of its name, a slot and a value."""
    if isinstance(act, list) and 0 < len(act) <= 3:
        act = dict(zip(("act", "slot", "value"), act, strict=False))
    if not isinstance(act, dict):
        return None if isinstance(act, list) else shown(act)
    name = next((act[field] for field in _ACT_NAMES if isinstance(act.get(field), str)), None)
    if not name:
        return None
    slots = act["slots"] if isinstance(act.get("slots"), dict) else {_cell(act.get("slot")): act.get("value")}
    pairs = [f"{_word(slot)}={_word(_cell(value))}".strip("=") for slot, value in slots.items()]
    return f"{name}({','.join(pairs)})" if any(pairs) else name


def _word(text: str) -> str:
    return re.sub("[(),;|=]", " ", text).strip()
