"""Which column of a table holds what."""

import re
from typing import NamedTuple

from dialman.corpus.mapping import key


class Named(NamedTuple):
    """Headings that the user has named. The others are guessed."""

    dialogue: str | None = None
    speaker: str | None = None
    acts: tuple[str, ...] = ()
    text: str | None = None
    participant: str | None = None


# Patterns for a whole heading, the surest first. B2, B4 and Unit are the names in Persuasion for Good.
_NUMBERED = r"(_?(id|no|nr|num|number|name|index|idx|code))?"
_GUESSES = {
    "dialogue": [
        rf"(dialog(ue)?|dial|conversation|conv|convo){_NUMBERED}",
        rf"(session|chat|call|episode|interaction|negotiation|dyad|pair|file){_NUMBERED}",
        "transcript_?id|b2",
    ],
    "speaker": [
        r"(speaker_?)?role",
        rf"speaker{_NUMBERED}",
        "who|spk|side|party|actor|agent|sender|caller|from|b4",
    ],
    "text": [
        "text|utterance|utterance_text",
        "message|sentence|transcript(ion)?|content|words|said|unit|utt",
    ],
    "participant": [rf"(participant|person|subject|worker|user){_NUMBERED}|pid", rf"speaker{_NUMBERED}"],
    "turn": [rf"turn{_NUMBERED}"],
}
_ACT_GUESSES = [
    r"((speech|dialog(ue)?)_?)?acts?(_?(type|tag|label|name))?(_?\d+)?|das?(_?\d+)?",
    r"(\w+_)?(labels?|acts?)(_?\d+)?",
    r"(intent|tag|annotation|action|move|code)s?(_?\d+)?|strateg(y|ies)",
]


class Columns(NamedTuple):
    headings: list[str]
    speaker: int
    acts: list[int]
    dialogue: int | None
    text: int | None
    participant: int | None
    turn: int | None

    def others(self) -> list[int]:
        used = {self.speaker, *self.acts, self.dialogue, self.text, self.participant, self.turn}
        return [column for column, heading in enumerate(self.headings) if heading and column not in used]

    def __str__(self) -> str:
        found: dict[str, list[int | None]] = {"dialogue": [self.dialogue], "speaker": [self.speaker]}
        found |= {"act": [*self.acts], "text": [self.text], "participant": [self.participant]}
        named = {job: [self.headings[c] for c in columns if c is not None] for job, columns in found.items()}
        return ", ".join(f"{job} = {' + '.join(headings)}" for job, headings in named.items() if headings)


def plain(heading: str) -> str:
    return key(re.sub(r"[^\w\s-]", " ", heading)).strip("_")


def find_columns(cells: list[str], named: Named) -> Columns | None:
    """The columns, if these cells are the table's header."""
    free = dict(enumerate(map(plain, cells)))

    def take(patterns: list[str], most: int = 1) -> list[int]:
        for pattern in patterns:
            if found := [column for column, name in free.items() if re.fullmatch(pattern, name)][:most]:
                for column in found:
                    del free[column]
                return found
        return []

    given = {job: name for job, name in named._asdict().items() if name and job != "acts"}
    taken = {job: take([re.escape(plain(name))]) for job, name in given.items()}
    if named.participant and named.participant == named.speaker:
        taken["participant"] = taken["speaker"]
    acts = [column for name in named.acts for column in take([re.escape(plain(name))])]
    if not all(taken.values()) or len(acts) < len(named.acts):
        return None
    for job, patterns in _GUESSES.items():
        taken[job] = taken.get(job) or take(patterns)
    acts = acts or take(_ACT_GUESSES, len(cells))
    first = {job: found[0] if found else None for job, found in taken.items()}
    speaker = first.pop("speaker")
    if speaker is None:
        speaker, first["participant"] = first["participant"], None
    return Columns(cells, speaker, acts, **first) if speaker is not None and acts else None
