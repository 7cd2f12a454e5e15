"""Dialogues put together from rows that each hold a speaker and labels: a table's or a listing's."""

import re
from collections import Counter
from typing import Final

from dialman.acts import RELEASE_TURN
from dialman.corpus.findings import Findings
from dialman.corpus.format import Start, Transcript, Turn
from dialman.corpus.labels import MISSING, parse_labels
from dialman.corpus.mapping import Mapping, key
from dialman.text import quoted

RELEASE = RELEASE_TURN.kind
# A row, as a plain tuple because named ones are slow to make by the million. PERSON holds its other cells.
Said = tuple[float, float, str, tuple[str, ...], str, int, tuple[str, ...]]
TURN: Final = 0
TIME: Final = 1
ROLE: Final = 2
ACTS: Final = 3
LINE: Final = 5
PERSON: Final = 6
Converted = tuple[str, tuple[str, ...], tuple[str, ...]]  # the role, the acts, and findings about them


class Assembler:
    def __init__(self, mapping: Mapping, findings: Findings, place: str) -> None:
        self.mapping, self.findings, self.place = mapping, findings, place
        self.labels = mapping.labels
        self._first_lines: dict[str, int] = {}  # by role
        self._spellings: dict[str, list[str]] = {}  # by label in lower case

    def note(self, finding: str, line: int) -> None:
        self.findings.add(finding, f"{self.place}, line {line}")

    def convert(self, line: int, speaker: str, labels: str) -> Converted:
        """Slow, so a reader keeps the result for other rows with the same speaker and labels."""
        role, parsed = self.mapping.role(speaker), parse_labels(labels, self.labels)
        acts, findings = self.mapping.convert(speaker, parsed)
        self._first_lines.setdefault(role, line)
        self._check_case(labels, line)
        if labels.strip(";") in MISSING - {""} and not parsed:
            return (
                role,
                acts,
                (*findings, f"{quoted(labels.strip(';'))} read as no label (map it to keep it)"),
            )
        return role, acts, findings if parsed else (*findings, "Rows without a label, kept for their text")

    def _check_case(self, labels: str, line: int) -> None:
        """In some schemes Q and q are two tags. The words of a known act mean the same in any case."""
        for piece in re.split(r"[;|,\r\n]", re.sub(r"\([^()]*\)", "", labels)):
            label = piece.strip()
            if len(label) > 1 and self.labels.names & {key(label), key(label.split()[0])}:
                continue
            if label not in (seen := self._spellings.setdefault(label.casefold(), [label])):
                seen.append(label)
                self.findings.add(
                    "Labels that differ only in case, read as one (rename one to keep both)",
                    f"{self.place}, line {line} ({quoted(seen[0])} and {quoted(label)})",
                )

    def dialogue(self, name: str, rows: list[Said]) -> Transcript:
        return Transcript(Start(name), _turns(rows))

    def check_roles(self, dialogues: list[Transcript]) -> None:
        if len(self._first_lines) > 2:
            spoken = Counter(turn.role for dialogue in dialogues for turn in dialogue.turns)
            for role, _ in spoken.most_common()[2:]:
                place = f"{self.place}, line {self._first_lines[role]} ({quoted(role)})"
                self.findings.add("Roles beyond a scenario's two, kept as they are", place)


def _turns(rows: list[Said]) -> list[Turn]:
    """A turn runs until another speaks, or until `release_turn`."""
    turns: list[Turn] = []
    turn = None
    for _, _, role, acts, text, _, _ in rows:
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
