"""The acts in a cell of a table or a line of a listing, however the annotator wrote them."""

import re
from collections.abc import Collection

from dialman.acts import Act
from dialman.corpus.mapping import key, labelled

NO_LABEL = frozenset({"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null"})
_CALL = re.compile(r"([^\s(),][^(),]*)\(([^()]*)\)")


def parse_labels(cell: str, known: Collection[str]) -> list[Act]:
    """Reads `Self need, small talk`, `reject; offer middle`, `offer,middle` and `inform(food=thai)`."""
    parts = (part.strip() for part in re.split(r"[;|\r\n]", cell))
    return [
        act for part in parts if part.casefold() not in NO_LABEL for act in _acts(part, known) if act.kind
    ]


def _acts(part: str, known: Collection[str]) -> list[Act]:
    if key(part) in known:
        return [labelled(part)]
    if len(part) < 1000 and part.endswith(")") and (calls := _CALL.findall(part)):
        return [labelled(label, _pairs(inside)) for label, inside in calls]
    acts: list[Act] = []
    for piece in filter(None, map(str.strip, re.split(r"(?<!\d),|,(?!\d{3})", part))):
        typed = Act.parse(piece)
        if key(piece) in known:
            acts.append(labelled(piece))
        elif key(typed.kind) in known or ("=" in piece and "=" not in typed.kind):
            acts.append(typed)
        elif acts and ("=" in piece or key(acts[-1].kind) in _TAKES_A_WORD):
            acts[-1] = Act.parse(f"{acts[-1]} {piece}")
        else:
            acts.append(labelled(piece))
    return acts


def _pairs(inside: str) -> list[tuple[str, str]]:
    return [pair.replace('"', "").partition("=")[::2] for pair in inside.split(",")]


# The paper writes these with a comma before the option: `offer,middle`.
_TAKES_A_WORD = ("offer", "provide_argument", "ask_preference", "state_preference")
