"""What the person who takes a booking says: questions, offers and confirmations. These are read by rules."""

import re
from typing import NamedTuple

from dialman.acts import Act, Argument
from dialman.domains.booking.text.english.line import DAY, NUMBER, TIME, Mention
from dialman.domains.booking.text.english.listed import fitting_values
from dialman.domains.booking.text.english.setting import Setting, Values
from dialman.domains.booking.text.english.times import likelier
from dialman.domains.booking.text.english.weights import tagger
from dialman.domains.booking.text.english.words import words_of
from dialman.errors import UnclearError
from dialman.language.cues import NEGATION, cue
from dialman.language.reading import NOT_FOLLOWED

_READING_BACK = cue(
    r"(?:shall|should|can|may|will|me|have|are|is) (?:\w+ ){0,3}book(?:ed)?|read (?:\w+ )?back"
)
_CHECKING = cue(r"right|correct|you (?:say|said|mean)|to (?:confirm|check)|was that|is that")
_OFFERING = cue(
    r"(?:how|what) about|offer|(?:i|we) (?:have|can|could)|free|available|suit|prefer|there is|or|would"
)
_TAKEN = cue(
    r"(?:not|no longer) (?:free|available|possible)|taken|fully booked|unavailable|nothing (?:free|available)"
)
_OPENING = cue(r"(?:can|may) i (?:help|do for)|when|what would you like")
_QUESTION = re.compile(
    r"\?$|^(?:(?:and|so|ok) )*(?:what|which|how|when|who|(?:can|would|do|is|shall) (?:i|you|that))\b"
)
_FAINT = {
    "acknowledge": cue(r"ok|yes|fine|right|great|sure|i (?:see|understand)|understood|got it|noted"),
    "small_talk": cue(r"weather|how are you|(?:lovely|nice|beautiful) day|my (?:diary|glasses|calendar)"),
    "apologise": cue("sorry|apologies"),
}
_GOODBYE = cue(r"goodbye|see you(?: then| soon| later|$)|have a \w+ (?:day|evening|weekend)|take care")


class _Clause(NamedTuple):
    text: str
    mentions: list[Mention]


def receptionist_acts(line: str, setting: Setting) -> list[Act]:
    sentences = _sentences(line, setting)
    text = " ".join(clause.text for sentence in sentences for clause in sentence)
    if _READING_BACK.search(text) and not NEGATION.search(text) and not _TAKEN.search(text):
        acts = [Act("confirm_booking")]
    else:
        acts = []
        for sentence in sentences:
            acts = _with_sentence(acts, sentence, setting)
    leaves = _GOODBYE.search(text) and all(act.kind.startswith("confirm_") for act in acts)
    greets, thanks = (bool(re.search(rf"\b{word}\b", text)) for word in ("hello", "thanks?"))
    acts = [Act("greet")] * greets + acts + [Act("thank")] * thanks + [Act("goodbye")] * bool(leaves)
    if acts := acts or [Act(kind) for kind, pattern in _FAINT.items() if pattern.search(text)][:1]:
        return acts
    raise UnclearError(NOT_FOLLOWED)


def _sentences(line: str, setting: Setting) -> list[list[_Clause]]:
    words, mentions = words_of(line, setting, None, tagger().knows)
    sentences = [[_Clause("", [])]]
    for word in words:
        text, named = sentences[-1][-1]
        mention = mentions.get(word)
        sentences[-1][-1] = _Clause(
            f"{text} {mention.said if mention else word.text}".strip(),
            [*named, mention] if mention else named,
        )
        if word.text in ".!?;":
            sentences.append([_Clause("", [])])
        elif word.text in (",", "or", "but"):
            sentences[-1].append(_Clause("", []))
    return sentences


def _with_sentence(acts: list[Act], sentence: list[_Clause], setting: Setting) -> list[Act]:
    heard = setting.named_by(*setting.kinds)
    if any(_TAKEN.search(clause.text) for clause in sentence):
        acts = [*acts, Act("inform_unavailable")]
        sentence = [clause for clause in sentence if not _TAKEN.search(clause.text)]
    text = " ".join(clause.text for clause in sentence)
    pairs = tuple(dict.fromkeys(pair for clause in sentence for pair in _pairs(clause, setting, heard)))
    questions = [clause for clause in sentence if _QUESTION.search(clause.text)]
    if len(dict(pairs)) < len(pairs):
        return [*acts, Act("offer", pairs)]  # several values for one slot are a choice
    if _CHECKING.search(text) and questions:
        if acts and acts[-1].kind == "confirm_implicit" and not pairs:  # "Monday morning. Is that right?"
            return [*acts[:-1], Act("confirm_explicit", acts[-1].arguments)]
        return [*acts, Act("confirm_explicit", pairs)]
    if pairs:
        is_echo = all(heard.get(slot) == [value] for slot, value in pairs)
        kind = "confirm_explicit" if any(clause.mentions for clause in questions) else "confirm_implicit"
        acts = [*acts, Act("offer" if not is_echo and (questions or _OFFERING.search(text)) else kind, pairs)]
    for clause in (clause for clause in questions if not _pairs(clause, setting, heard)):
        spans = setting.vocabulary.spans(clause.text.split())
        slots = dict.fromkeys(span.meanings[0].topic for span in spans)
        if setting.resource and re.search(r"\bwho\b", clause.text):
            slots = slots or {setting.resource: None}
        if slots or _OPENING.search(clause.text):
            acts = [*acts, Act("request_info", tuple(Argument("", slot) for slot in slots))]
    return acts


def _pairs(clause: _Clause, setting: Setting, heard: Values) -> list[Argument]:
    if NEGATION.search(clause.text) or _GOODBYE.search(clause.text):
        return []
    wanted: dict[str, list[tuple[str, ...]]] = {}
    for mention in clause.mentions:
        slot, terms = (
            {DAY: setting.day, TIME: setting.time, NUMBER: setting.time}.get(mention.kind, mention.slot),
            mention.terms,
        )
        counts = [slot for slot in setting.counted if mention.said in setting.values[slot]]
        if counts and f"at {mention.said}" not in clause.text:
            slot, terms = counts[0], (mention.said,)
        elif slot == setting.time and len(terms) == 2:
            terms = (likelier(terms, (), setting.values.get(slot, ())),)
        if terms:
            wanted.setdefault(slot, []).append(
                (mention.weekday,) if mention.weekday and not setting.dated else terms
            )
    fitting = fitting_values(wanted, {}, setting, heard)
    for slot in (slot for slot, values in fitting.items() if not values):
        raise UnclearError(setting.which(slot))
    is_part = ".." in "".join(term for group in wanted.get(setting.time, ()) for term in group)
    return [
        Argument(slot, value)
        for slot, values in fitting.items()
        for value in values
        if not (is_part and slot == setting.time and setting.day in fitting)
    ]
