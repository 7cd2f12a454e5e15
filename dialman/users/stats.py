"""What a corpus holds, as a whole and by group."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from dialman.corpus.format import Transcript
from dialman.text import folded
from dialman.users.counts import ActCounts, shipped_counts
from dialman.users.fitting import select
from dialman.users.groups import Group, Person, groups_by, people, usable_attributes
from dialman.users.sequences import RELEASE
from dialman.users.source import UserSource


@dataclass
class GroupStats:
    group: str
    speakers: int  # a person counts once for each dialogue
    turns: int
    acts: dict[str, int]


@dataclass
class Stats:
    dialogues: int = 0
    turns: int = 0
    acts: dict[str, int] = field(default_factory=dict)
    roles: dict[str, dict[str, int]] = field(default_factory=dict)  # each role's acts
    turns_without_acts: int = 0
    partly_annotated: int = 0
    participants: int | None = None  # None where nobody has an id
    groups: list[GroupStats] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)


Speaker = tuple[Person, int, Counter[str]]  # attributes, turns and acts, in one dialogue


def describe(source: UserSource, by: Sequence[str] = ()) -> Stats:
    if not source.group and not by and (counts := shipped_counts(source.corpus)):
        return _of_counts(counts)
    stats, speakers, roles = Stats(), list[Speaker](), dict[str, Counter[str]]()
    for dialogue in select(source):
        stats.dialogues += 1
        stats.turns += len(dialogue.turns)
        stats.turns_without_acts += sum(not turn.acts for turn in dialogue.turns)
        stats.partly_annotated += dialogue.start.partial
        cast = people(dialogue)
        for role, (turns, acts) in _by_role(dialogue).items():
            roles.setdefault(role, Counter()).update(acts)
            if cast.get(role):
                speakers.append((cast[role], turns, acts))
    everyone = [person for person, _, _ in speakers]
    stats.participants = len({folded(str(person["id"])) for person in everyone if "id" in person}) or None
    for text in by or usable_attributes(everyone):
        groups = [Group.parse(text)] if set(text) & set("<>=") else groups_by(text, everyone)
        stats.groups += [_of_group(group, speakers) for group in groups]
    return _with_acts(stats, roles)


def _by_role(dialogue: Transcript) -> dict[str, tuple[int, Counter[str]]]:
    found = {}
    for role, turns in Counter(turn.role for turn in dialogue.turns).items():
        said = (act for turn in dialogue.turns if turn.role == role for act in turn.acts)
        found[role] = turns, Counter(act.partition(" ")[0] for act in said if act != RELEASE)
    return found


def _of_group(group: Group, speakers: list[Speaker]) -> GroupStats:
    members, acts = [speaker for speaker in speakers if group.includes(speaker[0])], Counter[str]()
    for _, _, said in members:
        acts.update(said)
    return GroupStats(
        str(group), len(members), sum(turns for _, turns, _ in members), dict(acts.most_common())
    )


def _of_counts(counts: ActCounts) -> Stats:
    stats, roles = (
        Stats(counts.dialogues, about=counts.about),
        {role: Counter[str]() for role in counts.roles},
    )
    for (role, kind), count in counts.totals().items():
        if kind == RELEASE:
            stats.turns += count
        else:
            roles[role][kind] = count
    return _with_acts(stats, roles)


def _with_acts(stats: Stats, roles: dict[str, Counter[str]]) -> Stats:
    stats.roles = {role: dict(acts.most_common()) for role, acts in roles.items()}
    stats.acts = dict(sum(roles.values(), Counter()).most_common())
    return stats
