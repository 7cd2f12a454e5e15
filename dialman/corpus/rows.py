"""Dialogues put together from rows that each hold a speaker and labels: a table's or a listing's."""

from collections import Counter, defaultdict
from operator import itemgetter

from dialman.acts import RELEASE_TURN
from dialman.corpus.findings import Findings
from dialman.corpus.format import Attribute, Start, Transcript, Turn
from dialman.corpus.labels import parse_labels
from dialman.corpus.mapping import Mapping
from dialman.text import quoted

RELEASE = RELEASE_TURN.kind
Said = tuple[int, str, tuple[str, ...], str]  # the row's turn number, role, acts and text
Converted = tuple[str, tuple[str, ...], tuple[str, ...]]  # the role, the acts, and findings about them


class Assembler:
    def __init__(self, mapping: Mapping, findings: Findings, place: str) -> None:
        self.mapping, self.findings, self.place = mapping, findings, place
        self.rows: defaultdict[str, list[Said]] = defaultdict(list)  # by dialogue
        self.participants: defaultdict[str, dict[str, dict[str, Attribute]]] = defaultdict(dict)
        self._first_lines: dict[str, int] = {}  # by role

    def note(self, finding: str, line: int) -> None:
        self.findings.add(finding, f"{self.place}, line {line}")

    def convert(self, line: int, speaker: str, labels: str) -> Converted:
        """Slow, so a reader keeps the result for other rows with the same speaker and labels."""
        role, parsed = self.mapping.role(speaker), parse_labels(labels, self.mapping.labels)
        acts, findings = self.mapping.convert(speaker, parsed)
        self._first_lines.setdefault(role, line)
        return role, acts, findings if parsed else (*findings, "Rows without a label, kept for their text")

    def dialogues(self) -> list[Transcript]:
        dialogues = []
        for name in list(self.rows):
            given = self.rows.pop(name)
            rows = sorted(given, key=itemgetter(0))
            if rows != given:
                self.findings.add("Dialogues put in the order of their turn numbers", f"{self.place}, {name}")
            dialogues.append(Transcript(Start(name, self.participants[name]), _turns(rows)))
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
            turns.append(turn := Turn(role, [], text))
        elif text:
            turn.text = f"{turn.text} {text}" if turn.text else text
        if RELEASE in acts:
            turn.acts = [act for act in (*turn.acts, *acts) if act != RELEASE] or [RELEASE]
            turn = None
        else:
            turn.acts += acts
    return turns
