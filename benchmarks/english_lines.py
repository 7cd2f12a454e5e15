"""Model-written lines with the readings that are right, in `lines/`, whose README gives the format."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dialman.acts import Act, parse_turn
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.turn import available, read_turn
from dialman.errors import UnclearError
from dialman.language.lexicon import Lexicon
from dialman.language.reading import Context, Remark
from dialman.scenarios import load_scenario

LINES = Path(__file__).parent / "lines"
COURTESIES = {"greet", "small_talk", "acknowledge", "accept_argument"}
COMMITMENTS = {"offer", "accept", "walk_away"}


class Item(NamedTuple):
    scenario: str
    role: str
    lexicon: Lexicon
    context: Context
    text: str
    readings: list[str]

    @property
    def is_bundled(self) -> bool:
        return not self.scenario.endswith(".toml")


class Verdict(NamedTuple):
    read: str
    right: bool
    asked: bool
    harmful: bool  # an offer, acceptance or departure that no right reading has


def items(held_out: bool) -> Iterator[Item]:
    folder = LINES / ("held-out" if held_out else "tuning")
    for path in sorted(folder.glob("*.txt")):
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            head, _, rest = line.partition(" ")
            if head == "@":
                (name, role), said = rest.split(), {}
                lexicon = _lexicon(str(folder / name) if name.endswith(".toml") else name, role)
            elif head in ("theirs:", "mine:", "after:") and " => " not in line:
                said[head] = parse_turn(rest)
            elif " => " in line:
                text, _, readings = line.rpartition(" => ")
                turns = [Remark(key == "mine:", said.get(key, [])) for key in ("mine:", "theirs:", "after:")]
                yield Item(name, role, lexicon, Context(turns), text, readings.split(" || "))


@cache
def _lexicon(name: str, role: str) -> Lexicon:
    scenario = load_scenario(name)
    return scenario.lexicon(scenario.side(role))


def judged(item: Item) -> Verdict:
    try:
        acts = read_turn(item.text, item.lexicon, item.context)
    except UnclearError as question:
        return Verdict(str(question), "ASK" in item.readings, True, False)
    table = Table(item.lexicon, item.context)
    readings = [_wanted(reading, table) for reading in item.readings if reading != "ASK"]
    read = {_spelled(act, table) for act in acts}
    allowed = {act for needed, optional in readings for act in needed | optional}
    harmful = any(act[0] in COMMITMENTS and not _among(act, allowed) for act in read)
    right = any(_matches(read, needed, optional) for needed, optional in readings)
    return Verdict("; ".join(map(str, acts)), right, False, harmful)


Spelled = tuple[str, frozenset]


def _spelled(act: Act, table: Table) -> Spelled:
    """An act in a form that is the same whatever the order of its terms."""
    if act.kind == "offer":
        packages = " ".join(map(str, act.arguments)).split(" or ")
        return "offer", frozenset(_package(package.split(), table) for package in packages)
    if act.kind in COURTESIES:
        return "courtesy", frozenset()
    several = len(table.scales) > 1 or act.kind == "provide_argument"
    return act.kind, frozenset(map(str, act.arguments) if several else "*")


def _package(words: list[str], table: Table) -> frozenset:
    terms = dict(word.split("=") for word in words if "=" in word)
    return (
        frozenset(((table.offered if "..." in words else {}) | terms).items())
        if "*" not in words
        else frozenset("*")
    )


def _wanted(reading: str, table: Table) -> tuple[set[Spelled], set[Spelled]]:
    """The acts that must be read, and those that may be."""
    needed, optional = set(), set()
    for act in parse_turn(reading):
        kind = act.kind.removeprefix("?")
        for had in available(
            [Act("acknowledge" if kind == "accept_argument" else kind, act.arguments)], table.kinds
        ):
            spelled = (
                _spelled(had, table)
                if had.kind == kind or had.kind in COURTESIES
                else (had.kind, frozenset("*"))
            )
            (optional if act.kind.startswith("?") else needed).add(spelled)
    if any(kind == "offer" for kind, _ in needed):
        needed.discard(("reject", frozenset()))
        optional.add(("reject", frozenset("*")))
        needed.discard(("reject", frozenset("*")))
    if len(needed) > 1:
        needed.discard(("courtesy", frozenset()))
    return needed, optional | {("courtesy", frozenset())}


def _among(act: Spelled, others: set[Spelled]) -> bool:
    return act in others or (act[0], frozenset("*")) in others


def _matches(read: set[Spelled], needed: set[Spelled], optional: set[Spelled]) -> bool:
    if needed == {("courtesy", frozenset())}:
        return all(_among(act, optional) for act in read)
    found = all(any(_among(act, {wanted}) for act in read) for wanted in needed)
    return found and all(_among(act, needed | optional) for act in read)
