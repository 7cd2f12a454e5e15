"""A line of English as speech acts, read with nothing but a scenario's lexicon and the partner's last turn."""

from collections.abc import Sequence
from typing import NamedTuple

from dialman.acts import MOST_ACTS_IN_A_TURN, Act
from dialman.errors import UnclearError
from dialman.language import answers
from dialman.language.clauses import clauses_of
from dialman.language.lexicon import Lexicon
from dialman.language.vocabulary import vocabulary_of

_NO_TOPICS = Lexicon((), ())


class Reading(NamedTuple):
    acts: list[Act]
    question: str | None = None  # what to ask the speaker, where there are no acts


def understand(text: str, lexicon: Lexicon, after: Sequence[Act] = ()) -> Reading:
    """`after` is the partner's last turn, with divided options as the partner said them."""
    if "accept" in lexicon.kinds:
        from dialman.language.bargaining.turn import read_turn
    else:
        from dialman.language.booking.turn import read_turn

    vocabulary = vocabulary_of(lexicon)
    try:
        clauses = clauses_of(text, vocabulary)
        acts = read_turn(clauses, vocabulary, after) if clauses else []
    except UnclearError as doubt:
        return Reading([], str(doubt))
    if not acts:
        return Reading([], "I did not follow that. Can you say it another way?")
    return Reading(acts[:MOST_ACTS_IN_A_TURN])


def plain_answer(text: str) -> bool | None:
    """True for a bare yes, False for a bare no, and None for a line that says anything more or else."""
    try:
        clauses = clauses_of(text, vocabulary_of(_NO_TOPICS))
    except UnclearError:
        return None
    clauses = [
        clause for clause in clauses if clause.lead or clause.text not in ("thanks", "please", "sorry")
    ]
    if not clauses or any(clause.asked or clause.lead for clause in clauses):
        return None
    if all(map(answers.says_no, clauses)):
        return False
    return all(map(answers.says_yes, clauses)) or None
