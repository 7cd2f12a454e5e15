"""A turn of speech acts as something that the player could say."""

from typing import NamedTuple

from dialman.acts import RELEASE_TURN, Act, parse_turn
from dialman.core.dialogue import Dialogue
from dialman.errors import InputError
from dialman.review.case import Case
from dialman.runtime.context import context_for
from dialman.runtime.draft import TurnDraft
from dialman.runtime.reading import english_acts, read_turn
from dialman.text import one_line

WORDINGS = 6  # that are tried


class Sentence(NamedTuple):
    text: str
    followed: bool  # the reader takes it for the same acts


def sentence_for(case: Case, line: str, now: Dialogue | None = None) -> Sentence:
    """Of the scenario's wordings for the next turn, the one that the reader follows best.

    `now` is the case's last position, where that is at hand.
    """
    now, acts = now or case.positions()[-1], parse_turn(line)
    context = context_for(case.role, case.transcript.turns)
    slips: dict[str, int] = {}
    for skipped in range(WORDINGS):
        if (text := _worded(now, acts, skipped)) in slips:
            continue
        try:
            read = read_turn(now, text, context, english_acts, to_person=False)[0].acts
        except InputError:
            read = []
        slips[text] = len(set(map(Act.parse, read)) ^ set(acts))
        if not slips[text]:
            break
    best = min(slips, key=slips.__getitem__)
    return Sentence(best, not slips[best])


def _worded(now: Dialogue, acts: list[Act], skipped: int) -> str:
    """A dialogue does not repeat itself, so asking it for words and not using them brings others."""
    draft = TurnDraft(now)
    for act in acts:
        for _ in range(skipped * draft.is_open):
            draft.dialogue.sentence(act)
        draft.make(act)
    draft.make(RELEASE_TURN)
    return one_line(" ".join(draft.sentences))
