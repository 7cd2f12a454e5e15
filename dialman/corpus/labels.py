"""The acts in a cell of a table or a line of a listing, however the annotator wrote them."""

import re

from dialman.acts import Act, ActKinds
from dialman.corpus.mapping import key, labelled

# How people, Excel, R, pandas and SQL write a gap. Case counts: `na` and `null` are tags in real corpora.
MISSING = frozenset({"", "-", "–", "—", "n/a", "N/A", "#N/A", "NA", "<NA>", "NaN", "nan", "NULL"})
_CALL = re.compile(r"([^\s(),][^(),]*)\(([^()]*)\)(?=\s*([,&]|$)|\s*[^(),]+\()")


def parse_labels(cell: str, known: ActKinds) -> list[Act]:
    """Reads `Self need, small talk`, `reject; offer middle`, `offer,middle` and `inform(food=thai)`."""
    # Python writes a list as ['greet', 'offer'].
    cell = re.sub(r"""(?<![^;])\[(['"].*?['"])?\](?![^;])""", lambda some: _unlisted(some[1] or ""), cell)
    cell = re.sub(r"\([^()]*\)", lambda inside: _without_separators(inside[0]), cell)
    parts = (part.strip() for part in re.split(r"[;|\r\n]", cell))
    labels = (part for part in parts if part not in MISSING or key(part) in known.names)
    return [act for part in labels for act in _acts(part, known) if act.kind]


def _acts(part: str, known: ActKinds) -> list[Act]:
    if key(part) in known.names:
        return [labelled(part)]
    if len(part) < 1000 and (call := _CALL.search(part)):
        before, after = part[: call.start()].strip(" ,&"), part[call.end() :].strip(" ,&")
        return [*_acts(before, known), labelled(call[1], _pairs(call[2])), *_acts(after, known)]
    acts: list[Act] = []
    for piece in filter(None, map(str.strip, re.split(r"(?<!\d),|,(?!\d{3})", part))):
        typed = Act.parse(piece)
        if key(piece) in known.names:
            acts.append(labelled(piece))
        elif key(typed.kind) in known.names or ("=" in piece and "=" not in typed.kind):
            acts.append(typed)
        elif acts and ("=" in piece or key(acts[-1].kind) in known.taking_a_word):
            acts[-1] = Act.parse(f"{acts[-1]} {piece}")
        else:
            acts.append(labelled(piece))
    return acts


def _without_separators(arguments: str) -> str:
    """Within brackets, a separator parts two arguments, or the words of one value, but never two acts."""
    parted = re.sub(r"[;|\r\n](?=[^;|\r\n,=]*=)", ",", arguments)
    return re.sub(r"[;|\r\n]", " " if "=" in arguments else ",", parted)


def _unlisted(items: str) -> str:
    return re.sub(r"""['"],\s*['"]""", ";", items[1:-1])


def _pairs(inside: str) -> list[tuple[str, str]]:
    return [pair.replace('"', "").partition("=")[::2] for pair in inside.split(",")]
