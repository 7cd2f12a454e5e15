"""Dialogues put together from rows that each hold a speaker and labels: a table's or a listing's."""

from collections import Counter
from dataclasses import dataclass, field

from dialman.acts import RELEASE_TURN
from dialman.corpus.findings import Findings
from dialman.corpus.format import Attribute, Start, Transcript, Turn
from dialman.corpus.labels import parse_labels
from dialman.corpus.mapping import Mapping
from dialman.text import quoted

RELEASE = RELEASE_TURN.kind
Said = tuple[float, str, tuple[str, ...], str]  # the row's turn number, role, acts and text


@dataclass(slots=True)
class Draft:
    rows: list[Said] = field(default_factory=list)
    participants: dict[str, dict[str, Attribute]] = field(default_factory=dict)


class Assembler:
    def __init__(self, mapping: Mapping, findings: Findings, place: str) -> None:
        self.mapping, self.findings, self.place = mapping, findings, place
        self.drafts: dict[str, Draft] = {}
        self._first_lines: dict[str, int] = {}  # by role
        self._converted: dict[tuple[str, str], tuple[str, tuple[str, ...], tuple[str, ...]]] = {}

    def note(self, finding: str, line: int) -> None:
        self.findings.add(finding, f"{self.place}, line {line}")

    def add(
        self, line: int, dialogue: str, speaker: str, labels: str, text: str = "", turn: float = 0
    ) -> str:
        """Take one row, and return its speaker's role."""
        if not (converted := self._converted.get((speaker, labels))):
            mapped = self.mapping.convert(speaker, parsed := parse_labels(labels, self.mapping.labels))
            missing = () if parsed else ("Rows without a label, kept for their text",)
            converted = self.mapping.role(speaker), mapped.acts, mapped.findings + missing
            self._converted[speaker, labels] = converted
            self._first_lines.setdefault(converted[0], line)
        role, acts, findings = converted
        for finding in findings:
            self.note(finding, line)
        if not (draft := self.drafts.get(dialogue)):
            draft = self.drafts[dialogue] = Draft()
        draft.rows.append((turn, role, acts, text))
        return role

    def dialogues(self) -> list[Transcript]:
        dialogues = []
        for name in list(self.drafts):
            draft = self.drafts.pop(name)
            rows = sorted(draft.rows, key=lambda row: row[0])
            if rows != draft.rows:
                self.findings.add("Dialogues put in the order of their turn numbers", f"{self.place}, {name}")
            dialogues.append(Transcript(Start(name, draft.participants), _turns(rows)))
        if len(self._first_lines) > 2:
            spoken = Counter(turn.role for dialogue in dialogues for turn in dialogue.turns)
            for role, _ in spoken.most_common()[2:]:
                place = f"{self.place}, line {self._first_lines[role]} ({quoted(role)})"
                self.findings.add("Roles beyond a scenario's two, kept as they are", place)
        return dialogues


def _turns(rows: list[Said]) -> list[Turn]:
    """A turn runs until another speaks, or until `release_turn`."""
    turns: list[Turn] = []
    turn = None
    for _, role, acts, text in rows:
        if turn is None or turn.role != role:
            turns.append(turn := Turn(role, []))
        if text:
            turn.text = f"{turn.text} {text}" if turn.text else text
        if RELEASE in acts:
            turn.acts = [act for act in (*turn.acts, *acts) if act != RELEASE] or [RELEASE]
            turn = None
        else:
            turn.acts += acts
    return turns
