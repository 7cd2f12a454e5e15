"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dialman.corpus.mapping import key
from dialman.errors import InputError
from dialman.text import pick


class Named(NamedTuple):
    """Columns that the user has named, by heading or by number from 1. The others are guessed."""

    dialogue: tuple[str, ...] = ()
    speaker: str | None = None
    acts: tuple[str, ...] = ()
    text: str | None = None
    participant: str | None = None
    time: str | None = None

    @classmethod
    def of(cls, columns: Mapping[str, str | int | Sequence[str | int]]) -> "Named":
        fields: dict[str, Any] = {}
        for job, given in columns.items():
            field = cls._fields[pick(job, [name.removesuffix("s") for name in cls._fields], "column")]
            names = tuple(map(str, given if isinstance(given, list | tuple) else [given]))
            several = field in ("dialogue", "acts")
            if len(names) != 1 and not several:
                raise InputError(f"Give one {field} column. Only dialogue and act may have several.")
            fields[field] = names if several else names[0]
        return cls(**fields)

    def by_job(self) -> dict[str, tuple[str, ...]]:
        given = {job: names for job, names in self._asdict().items() if names}
        return {job: (names,) if isinstance(names, str) else names for job, names in given.items()}

    def names(self) -> list[str]:
        return [name for names in self.by_job().values() for name in names]

    def all_by_number(self) -> bool:
        """Whether a table needs no header."""
        return bool(self.speaker and self.acts) and all(map(_is_number, self.names()))


# Patterns for a whole heading, the surest first. B2, B4 and Unit are the names in Persuasion for Good, and
# tier and tmin are ELAN's and Praat's.
_NUMBER = r"_?(id|no|nr|num|number|index|idx)"
_NUMBERED = rf"({_NUMBER}|_?name|_?code)?"
_UNIT = r"(_(in_)?(s|secs?|seconds|ms|msec|millis(econds)?|utc|frames?|(hh_)?(mm_)?ss\w*))?"
_ROW_NUMBER = rf"(utt(erance)?|message|msg){_NUMBER}|(order|seq(uence)?|position|line)({_NUMBER})?"
_GUESSES = {
    "dialogue": [
        rf"(dialog(ue)?|dial|conversation|conv|convo){_NUMBERED}",
        rf"(session|chat|call|episode|interaction|negotiation|dyad|pair|file|recording){_NUMBERED}",
        "transcript_?id|b2|file_?path",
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
    "time": [
        rf"((onset|start|begin)(_?time)?|time_?(start|begin)|t_?(min|start|0)|xmin){_UNIT}",
        rf"(time(_?(stamp|code))?|date_?time|(created|sent)_?at){_UNIT}",
        _ROW_NUMBER,
    ],
}
_TIER = rf"tier{_NUMBERED}"
_ACT_GUESSES = [
    r"((speech|dialog(ue)?)_?)?acts?(_?(type|tag|label|name))?(_?\d+)?|das?(_?\d+)?",
    r"(\w+_)?(labels?|acts?)(_?\d+)?",
    r"(intent|tag|annotation|action|move|code)s?(_?\d+)?|strateg(y|ies)",
]
# Dialogues are often numbered afresh within these, or these within dialogues.
_SCOPE = re.compile(
    rf"(session|dyad|file|recording|trial|episode|study|experiment|batch|conversation){_NUMBERED}|pair{_NUMBER}"
)
_CONDITION = re.compile(rf"(condition|cond|treatment|arm|group|cohort|site|wave){_NUMBERED}")


class Columns(NamedTuple):
    headings: list[str]  # empty texts where the table has no header
    speaker: int
    acts: list[int]
    dialogue: list[int]  # these name a dialogue together
    text: int | None
    participant: int | None
    turn: int | None
    time: int | None

    def others(self) -> list[int]:
        """Those with a heading that may describe a participant, as a dialogue's session does."""
        used = {self.speaker, *self.acts, *self.dialogue[-1:], self.text, self.participant, self.turn}
        return [column for column, heading in enumerate(self.headings) if heading and column not in used]

    def scopes(self) -> list[int]:
        return [column for column in self.others() if _SCOPE.fullmatch(plain(self.headings[column]))]

    def conditions(self) -> list[int]:
        return [column for column in self.others() if _CONDITION.fullmatch(plain(self.headings[column]))]

    def counts_rows(self, column: int | None) -> bool:
        return column is not None and bool(re.fullmatch(_ROW_NUMBER, plain(self.headings[column])))

    def name(self, column: int) -> str:
        return self.headings[column] or f"column {column + 1}"

    def __str__(self) -> str:
        found = {"dialogue": self.dialogue, "speaker": [self.speaker], "act": self.acts}
        single = {"text": self.text, "participant": self.participant, "time": self.time}
        found |= {job: [column] for job, column in single.items() if column is not None}
        return ", ".join(f"{job} = {' + '.join(map(self.name, some))}" for job, some in found.items() if some)


def plain(heading: str) -> str:
    return key(re.sub(r"[^\w\s-]", " ", heading)).strip("_")


def _is_number(name: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}", name.strip()))


def is_act_heading(cell: str) -> bool:
    return any(re.fullmatch(pattern, plain(cell)) for pattern in _ACT_GUESSES)


def is_speaker_heading(cell: str) -> bool:
    return any(re.fullmatch(pattern, plain(cell)) for pattern in (*_GUESSES["speaker"], _TIER))


def find_columns(cells: list[str], named: Named) -> Columns | None:
    """The columns, if these cells are the table's header."""
    headings = list(map(plain, cells))
    taken: dict[str, list[int]] = {}
    for job, names in named.by_job().items():
        taken[job] = []
        for name in names:
            if _is_number(name) and int(name) <= len(cells):
                taken[job].append(int(name) - 1)
            elif found := [c for c, heading in enumerate(headings) if heading == plain(name)]:
                taken[job].append(next((c for c in found if c not in taken[job]), found[0]))
            else:
                return None
    free = {c: heading for c, heading in enumerate(headings) if not any(c in some for some in taken.values())}

    def take(patterns: list[str], most: int = 1) -> list[int]:
        for pattern in patterns:
            if found := [column for column, name in free.items() if re.fullmatch(pattern, name)][:most]:
                for column in found:
                    del free[column]
                return found
        return []

    for job, patterns in _GUESSES.items():
        taken[job] = taken.get(job) or take(patterns)
    acts, dialogue = taken.pop("acts", None) or take(_ACT_GUESSES, len(cells)), taken.pop("dialogue")
    speaker = taken.pop("speaker")
    if not speaker:
        speaker, taken["participant"] = taken["participant"] or take([_TIER]), []
    first = {job: found[0] if found else None for job, found in taken.items()}
    return Columns(cells, speaker[0], acts, dialogue, **first) if speaker and acts else None
