"""Whether a negotiator's line takes the partner's offer, turns it down, or does neither."""

import re
from collections.abc import Sequence

from dialman.errors import UnclearError
from dialman.language import answers, cues
from dialman.language.bargaining.talk import COMPLAINT
from dialman.language.bargaining.terms import Terms
from dialman.language.clauses import Clause
from dialman.language.thesaurus import ABSENT, PRESENT

Package = dict[str, str]

_TURNED_DOWN = cues.cue(
    r"(?:not|unable to|never)(?: \w+){0,3}? (?:accept\w*|agree\w*|do (?:that|this|it)|work(?: for|$)|possible"
    r"|doable|happen\w*|afford|ok|fine|good|fair|enough"
    r"|interested|an option|available|going to work|like (?:that|it|this)|want (?:that|it|this)"
    r"|(?:go|take|offer|give you|allow|live with|approve) (?:that|it|this)|happy|think so|reasonable)",
    r"not (?:\w+ ){0,8}(?:to|reach|have|make) (?:an agreement|a deal|terms)|too (?:\w+ing|greedy)|no longer"
    r"|not (?:\w+ )?negotia\w+ (?:on|about)",
    r"no (?:way|deal|chance|can do|good|thanks|possible)|not a chance"
    r"|^no (?:i|we|you|that|it|for|to|not|the|then)|too far apart"
    r"|(?:is|are|been) (?:already )?(?:filled|taken)|not (?:\w+ ){0,3}(?:qualif\w+|ready for)",
    r"(?:i|we) (?:\w+ )?(?:can|will) not$|^neither$|(?:a (?:little|bit)|very|pretty|quite) (?:tough|steep"
    r"|much|high|low)"
    r"|reconsider$|(?:do|try) better|be (?:more )?flexible|flexibility",
)
_WITHHELD = cues.cue(
    r"(?:not|unable to|never) (?:\w+ ){0,3}(?:TOPIC (?:that|this|you)|give|offer|have|agree|accept|do|pay"
    r"|provide|promise|allow"
    r"|afford|go|like|want)"
)
_DOUBLE_NEGATIVE = cues.cue(
    r"(?:not|never) (?:\w+ ){0,2}(?:say no|saying no|refus\w+|reject\w*|disagree\w*|unacceptable"
    r"|unreasonable)"
)
_GRANTING = cues.cue(
    r"(?:i|we) (?:\w+ ){0,4}(?:give|gave|offer|hire|add|throw in|do|provide|include|allow|grant|approve"
    r"|put you|go|take"
    r"|get"
    r"|accept|agree)",
    r"you (?:can|may|will|shall) (?:have(?! to)|get|be|work)|you (?:get|got|take)|let us (?:go|do|say|settle)"
    r"|is yours",
)


def verdict(
    clauses: Sequence[Clause], terms: Terms, offer: Package, theirs: Package, *, whole: bool
) -> tuple[str | None, Package]:
    """`accept`, `reject` or None, and what is left of the line's offer. `whole` says that theirs is."""
    if cues.found(_DOUBLE_NEGATIVE, clauses):
        raise UnclearError("Is that a yes or a no?")
    if _only_drops_an_extra(terms, theirs):
        # Alone, "no car" turns their request down. Among other terms it is one of them.
        text = terms.refused[0].clause.text
        if len(offer) == 1 and ("not" in text.split() or not cues.PROPOSAL.search(text)):
            return "reject", {}
        if not any(map(answers.says_no, clauses)):
            return None, offer
    if _rejects(clauses, terms, theirs):
        return "reject", {} if offer.items() <= theirs.items() else offer

    fresh = dict(offer.items() - theirs.items())
    yeses = [clause for clause in clauses if _agrees(clause, terms, fresh, theirs)]
    firm = not all(map(answers.is_weak, yeses))
    conditional = answers.is_conditional(clauses)
    if not fresh:
        return (
            ("accept", {})
            if not conditional and _accepts(clauses, yeses, terms, offer, theirs)
            else (None, offer)
        )
    if fresh.keys() & theirs.keys():
        # "Ok, but..." accepts nothing. It offers their terms with the change.
        return None, theirs | offer if yeses and (conditional or firm) else offer
    return ("accept", fresh) if firm and theirs and not (conditional or whole) else (None, offer)


def _only_drops_an_extra(terms: Terms, theirs: Package) -> bool:
    dropped = {term.topic for term in terms.proposed if term.option in ABSENT}
    return bool(terms.refused) and all(
        term.topic in dropped and theirs.get(term.topic) == term.option for term in terms.refused
    )


def _rejects(clauses: Sequence[Clause], terms: Terms, theirs: Package) -> bool:
    offered = {term.topic: term.option for term in terms.proposed}
    for term in terms.refused:
        if term.option in PRESENT and offered.get(term.topic) in ABSENT:
            continue
        if term.topic in theirs or not theirs or not offered:
            return True
    for clause in clauses:
        if answers.says_no(clause) or (theirs and COMPLAINT.search(clause.text)):
            return True
        if clause.asked or clause.lead in ("if", "unless") or terms.proposes_in(clause):
            continue
        if cues.REFUSAL.search(clause.text) or _TURNED_DOWN.search(clause.text):
            return True
        about_theirs = any(mention.topics[0] in theirs for mention in clause.named)
        if _WITHHELD.search(clause.text) and (
            about_theirs or re.search(r"\b(?:that|this|it)\b", clause.text)
        ):
            return True
    return False


def _agrees(clause: Clause, terms: Terms, fresh: Package, theirs: Package) -> bool:
    """A yes to some other option is an offer of it, and a yes to one issue of several is not a yes to all."""
    about = {topic for mention in clause.mentions for topic in mention.topics}
    return (
        answers.says_yes(clause)
        and not any(term.clause is clause and term.topic in fresh for term in terms.proposed)
        and (not about or about >= theirs.keys())
    )


def _accepts(
    clauses: Sequence[Clause], yeses: Sequence[Clause], terms: Terms, offer: Package, theirs: Package
) -> bool:
    """For a line that asks for nothing new."""
    # "No car" is no reservation where that is what they offered.
    unoffered = [clause for clause in clauses if not terms.proposes_in(clause)]
    if answers.has_reservation(unoffered) or cues.found(answers.HEDGE, clauses):
        return False
    if any(
        clause.asked and (clause.options or (len(clause.words) < 4 and not clause.named))
        for clause in clauses
    ):
        return False
    if not all(map(answers.is_weak, yeses)):
        return True
    if offer:
        granting = [term.clause for term in terms.proposed]
        return offer == theirs and (bool(yeses) or cues.found(_GRANTING, granting))
    return bool(yeses) and all(clause in yeses or answers.is_courtesy(clause) for clause in clauses)
