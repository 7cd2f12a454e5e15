"""What the person who takes a booking says: questions, offers and confirmations."""

from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.domains.booking.text.english.slots import Values, values_in
from dialman.language import cues
from dialman.language.clauses import Clause
from dialman.language.vocabulary import Vocabulary

_READING_BACK = cues.cue(
    r"(?:shall|should|can|may|will|me|have|are|is) (?:\w+ ){0,3}book(?:ed)?|read (?:\w+ )?back"
)
_CHECKING = cues.cue(r"right|correct|you (?:say|said|mean)|to (?:confirm|check)|was that|is that")
_OFFERING = cues.cue(
    r"(?:how|what) about|offer|(?:i|we) (?:have|can|could)|free|available|suit|prefer|there is|or|would"
)
_TAKEN = cues.cue(
    r"(?:not|no longer) (?:free|available|possible)|taken|fully booked|unavailable|nothing (?:free|available)"
)
_OPENING = cues.cue(r"(?:can|may) i (?:help|do for)")


def receptionist_acts(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    heard: Values = {name: [value] for act in after for name, value in act.arguments if name}
    if (
        cues.found(_READING_BACK, clauses)
        and not cues.found(cues.NEGATION, clauses)
        and not cues.found(_TAKEN, clauses)
    ):
        return [Act("confirm_booking")]
    acts: list[Act] = []
    for sentence in _sentences(clauses):
        if cues.found(_TAKEN, sentence):
            acts.append(Act("inform_unavailable"))
            sentence = [clause for clause in sentence if not _TAKEN.search(clause.text)]
        pairs = _pairs(sentence, vocabulary, heard)
        asked = any(clause.asked for clause in sentence)
        if len(dict(pairs)) < len(pairs):
            acts.append(Act("offer", pairs))  # several values for one slot are a choice
            continue
        if cues.found(_CHECKING, sentence) and asked:
            if acts and acts[-1].kind == "confirm_implicit" and not pairs:
                pairs = acts.pop().arguments  # "Monday morning. Is that right?"
            acts.append(Act("confirm_explicit", pairs))
            continue
        if pairs:
            echo = all(heard.get(name) == [value] for name, value in pairs)
            if not echo and (asked or cues.found(_OFFERING, sentence)):
                acts.append(Act("offer", pairs))
            else:
                checks = any(clause.asked and clause.options for clause in sentence)
                acts.append(Act("confirm_explicit" if checks else "confirm_implicit", pairs))
        for clause in sentence:
            if clause.asked and not clause.options:
                acts += _request(clause)
    return acts


def _sentences(clauses: Sequence[Clause]) -> list[list[Clause]]:
    sentences: dict[int, list[Clause]] = {}
    for clause in clauses:
        sentences.setdefault(clause.sentence, []).append(clause)
    return list(sentences.values())


def _pairs(sentence: Sequence[Clause], vocabulary: Vocabulary, heard: Values) -> tuple[Argument, ...]:
    """Clause by clause, so that each value in a list counts."""
    found = (values_in([clause], vocabulary, heard, heard).wanted for clause in sentence)
    pairs = (Argument(name, value) for wanted in found for name, values in wanted.items() for value in values)
    return tuple(dict.fromkeys(pairs))


def _request(clause: Clause) -> list[Act]:
    slots = dict.fromkeys(mention.topics[0] for mention in clause.named)
    if slots:
        return [Act("request_info", tuple(Argument("", slot) for slot in slots))]
    return [Act("request_info")] if _OPENING.search(clause.text) or "when" in clause.words else []
