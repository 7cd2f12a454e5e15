"""One turn in the making."""

from collections.abc import Mapping
from typing import Any

from dialman.acts import RELEASE_TURN, Act
from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Decision, Turn


class TurnDraft:
    """The speaker's turn, played on a copy of the dialogue, so that giving it up changes nothing."""

    def __init__(
        self, dialogue: Dialogue, *, worded: bool = True, recalled: Mapping[str, Any] | None = None
    ) -> None:
        self._worded = worded  # English has its own words, and must not use up the scenario's
        self.dialogue, self.side = dialogue.copy(), dialogue.speaker
        self._recalled, self.dialogue.found = recalled or {}, {}
        self.acts: list[Act] = []
        self.sentences: list[str] = []
        self.decisions: list[Decision] = []
        self.is_open = not dialogue.over

    def make(self, act: Act) -> None:
        """Make a resolved act. One that comes after the turn has ended, as at a deadline, is dropped."""
        if not self.is_open:
            return
        releases = act == RELEASE_TURN
        if not (releases and self.acts):
            self.acts.append(act)
            self.sentences.append(self.dialogue.sentence(act) if self._worded else "")
        self.dialogue.recalled = self._recalled if releases else {}
        self.dialogue.perform(act)
        self.dialogue.recalled = {}
        self.is_open = not (releases or self.dialogue.over or self.dialogue.speaker != self.side)

    def finish(self, english: str | None = None) -> Turn:
        """Release the turn. `english` is what was said, where the acts are a reading of it."""
        self.make(RELEASE_TURN)
        role, acts = self.dialogue.scenario.roles[self.side], list(map(str, self.acts))
        found = dict(self.dialogue.found) or None
        return Turn(role, acts, english or self.sentences, bool(english), tuple(self.decisions), found=found)
