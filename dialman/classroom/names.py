"""Students' names: one name as people write it in different ways, and two students who share one."""

import re
import unicodedata
from collections.abc import Iterable

from dialman.text import folded, nearest

_NUMBER = re.compile(r" \(\d+\)$")
LIKENESS = 0.8  # short names share most of their letters by chance


def numbered(name: str, number: int) -> str:
    """For namesakes. Names are projected and shown to partners, so an ID or an address would not do."""
    return f"{name} ({number})"


def unnumbered(name: str) -> str:
    return _NUMBER.sub("", name)


def name_key(name: str) -> str:
    """The same for "Núñez, José" and "jose nunez". Only a comma turns a name round: Li Wei is not Wei Li."""
    last, _, first = unnumbered(name).partition(",")
    whole = f"{first} {last} {name.removeprefix(unnumbered(name))}"
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", folded(whole)))
    return " ".join(re.sub(r"[-.,()]", " ", bare).split())


def likeliest(name: str, known: Iterable[str]) -> list[str]:
    """Those that have all of its words, or only some of them, or else that is spelled almost the same."""
    words = set(name_key(name).split())
    others = {other: set(name_key(other).split()) for other in known}
    spelled = {" ".join(sorted(own)): other for other, own in others.items()}
    return [other for other, own in others.items() if own <= words or words <= own] or [
        spelled[close] for close in nearest(" ".join(sorted(words)), spelled, 1, LIKENESS)
    ]
