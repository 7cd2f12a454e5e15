"""A negotiator's line as a turn of speech acts."""

import re
from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.bargaining import talk
from dialman.language.bargaining.shares import shares_in
from dialman.language.bargaining.terms import Term, Terms, terms_in
from dialman.language.clauses import Clause, which
from dialman.language.thesaurus import ABSENT
from dialman.language.vocabulary import Vocabulary

_TURNED_DOWN = cues.cue(
    r"(?:not|unable to|never)(?: \w+){0,3}? (?:accept\w*|agree\w*|do (?:that|this|it)|work(?: for|$)|possible|doable|happen\w*|afford|ok|fine|good|fair|enough"
    r"|interested|an option|available|going to work|like (?:that|it|this)|want (?:that|it|this)|(?:go|take|offer|give you|allow|live with|approve) (?:that|it|this)|happy|think so|reasonable)",
    r"no (?:way|deal|chance|can do|good|thanks|possible)|not a chance|^no (?:i|we|you|that|it|for|to|not|the|then)|too far apart|(?:is|are) (?:filled|taken)",
    r"(?:i|we) (?:can|will) not$|(?:a (?:little|bit)|very|pretty|quite) (?:tough|steep|much|high|low)|reconsider$|(?:do|try) better|be (?:more )?flexible|flexibility",
)
_WITHHELD = cues.cue(
    r"(?:not|unable to|never) (?:\w+ ){0,2}(?:give|offer|have|agree|accept|do|pay|provide|promise|allow|afford|go|like|want)"
)
_DOUBLE_NEGATIVE = cues.cue(
    r"(?:not|never) (?:\w+ ){0,2}(?:say no|saying no|refus\w+|reject\w*|disagree\w*|unacceptable|unreasonable)"
)


def read_turn(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    if cues.found(_DOUBLE_NEGATIVE, clauses):
        raise UnclearError("Is that a yes or a no?")
    theirs = _their_offer(after, vocabulary)
    divided = any(topic.divided for topic in vocabulary.topics.values())
    terms = (shares_in if divided else terms_in)(clauses, vocabulary, theirs)
    offer = _package(terms.proposed, vocabulary, theirs)
    if not offer and "walk_away" in vocabulary.kinds and talk.leaves(clauses):
        return [Act("walk_away")]

    heard = {act.kind for act in after}
    rebuts = bool(heard & {"provide_argument", "elaborate", "rebut_argument"}) and talk.rebuts(clauses)
    rejects = _rejects(clauses, terms, theirs) and not (rebuts and not any(map(cues.is_bare_no, clauses)))
    if rejects and len(offer) == 1 and _only_refuses(terms, theirs):
        offer = {}
    elif _only_refuses(terms, theirs) and not any(map(cues.is_bare_no, clauses)):
        rejects = False
    asks = talk.questions(clauses, terms)
    accepts = False
    if not rejects:
        accepts, offer = _agreement(
            clauses, terms, offer, theirs, vocabulary, answerable=bool(theirs) or not after
        )
    reasons = talk.arguments(clauses, terms, vocabulary, theirs)

    acts = [Act("greet")] * cues.found(cues.GREETING, clauses)
    acts += [Act("accept")] * accepts + [Act("reject")] * rejects + [Act("rebut_argument")] * rebuts
    acts += [*talk.priorities(clauses, terms), *reasons]
    if offer:
        acts.append(
            Act("offer", tuple(Argument(name, offer[name]) for name in vocabulary.topics if name in offer))
        )
    acts = [act for act in dict.fromkeys([*acts, *asks]) if act.kind in vocabulary.kinds]
    return acts or _faint(clauses, vocabulary, theirs)


def _their_offer(after: Sequence[Act], vocabulary: Vocabulary) -> dict[str, str]:
    """The partner's offer in the speaker's terms."""
    offer = {}
    for name, option in (argument for act in after if act.kind == "offer" for argument in act.arguments):
        for topic in vocabulary.topics.values():
            if name in ("", topic.name) and option in topic.options:
                offer[topic.name] = (
                    topic.options[-1 - topic.options.index(option)] if topic.divided else option
                )
                break
    return offer


def _package(proposed: Sequence[Term], vocabulary: Vocabulary, theirs: dict[str, str]) -> dict[str, str]:
    """One option for each issue. Of two, the later counts, unless it only repeats the partner's."""
    chosen: dict[str, Term] = {}
    for term in proposed:
        earlier = chosen.get(term.topic)
        if earlier and earlier.option != term.option:
            if earlier.clause is term.clause and "or" in term.clause.words:
                raise which(vocabulary.topics[term.topic], [earlier.option, term.option])
            if theirs.get(term.topic) == term.option:
                continue
        chosen[term.topic] = term
    return {name: term.option for name, term in chosen.items()}


def _only_refuses(terms: Terms, theirs: dict[str, str]) -> bool:
    """Whether all that is refused is an extra that the partner asked for, as in "no car"."""
    dropped = {term.topic for term in terms.proposed if term.option in ABSENT}
    return bool(terms.refused) and all(
        term.topic in dropped and term.topic in theirs for term in terms.refused
    )


def _rejects(clauses: Sequence[Clause], terms: Terms, theirs: dict[str, str]) -> bool:
    offered = {term.topic for term in terms.proposed}
    for term in terms.refused:
        if theirs.get(term.topic) == term.option or (theirs and not offered):
            return True
    for clause in clauses:
        if cues.is_bare_no(clause) or (theirs and talk.COMPLAINT.search(clause.text)):
            return True
        if (
            clause.asked
            or clause.lead in ("if", "unless")
            or any(term.clause is clause for term in terms.proposed)
        ):
            continue
        if cues.REFUSAL.search(clause.text) or _TURNED_DOWN.search(clause.text):
            return True
        about_theirs = any(mention.topics[0] in theirs for mention in clause.named)
        if _WITHHELD.search(clause.text) and (
            about_theirs or re.search(r"\b(?:that|this|it)\b", clause.text)
        ):
            return True
    return bool(terms.refused) and not offered


def _agreement(
    clauses: Sequence[Clause],
    terms: Terms,
    offer: dict[str, str],
    theirs: dict[str, str],
    vocabulary: Vocabulary,
    *,
    answerable: bool,
) -> tuple[bool, dict[str, str]]:
    """Whether the line accepts, and what it offers once that is taken into account."""
    yeses = [clause for clause in clauses if cues.says_yes(clause)]
    echoed = {name for name, option in offer.items() if theirs.get(name) == option}
    fresh = {name: option for name, option in offer.items() if name not in echoed}
    # A yes to some other option is an offer of it, and a yes to one issue of several is not a yes to all.
    yeses = [
        clause
        for clause in yeses
        if not any(term.clause is clause and term.topic in fresh for term in terms.proposed)
        and {topic for mention in clause.mentions for topic in mention.topics}
        >= (theirs.keys() if clause.mentions else set())
    ]
    firm = [clause for clause in yeses if not cues.WEAK_YES.fullmatch(clause.text)]
    if yeses and fresh and cues.is_conditional(clauses):
        return False, theirs | offer  # "ok, but..." takes their terms only together with the change
    if fresh:
        apart = not fresh.keys() & theirs.keys() and len(theirs) < len(vocabulary.topics)
        return (True, fresh) if firm and theirs and apart else (False, offer)
    if cues.has_reservation(
        [clause for clause in clauses if not _restates(clause, terms)]
    ) or cues.is_conditional(clauses):
        return False, offer
    if firm:
        return True, {}
    if echoed:
        asked = any(clause.asked for clause in clauses)
        return (
            (True, {})
            if echoed == theirs.keys() and not asked and (yeses or _grants(terms))
            else (False, offer)
        )
    rest = [clause for clause in clauses if clause not in yeses]
    polite = all(cues.THANKS.search(clause.text) or cues.GREETING.search(clause.text) for clause in rest)
    return bool(yeses) and polite and answerable, {}


def _restates(clause: Clause, terms: Terms) -> bool:
    """As "no car" does, where that is what the partner offered."""
    return not cues.HEDGE.search(clause.text) and any(term.clause is clause for term in terms.proposed)


def _grants(terms: Terms) -> bool:
    return any(
        len(term.clause.words) > 3 and not cues.HEDGE.search(term.clause.text) for term in terms.proposed
    )


def _faint(clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]) -> list[Act]:
    """Acts that are read only where the line holds nothing firmer."""
    if talk.elaborates(clauses):
        return [Act("elaborate")]
    if any(map(cues.says_yes, clauses)) and theirs:
        raise UnclearError("Do you accept the offer as it stands? Say yes, or say what you would change.")
    if cues.found(cues.HEARD, clauses) or all(
        cues.says_yes(clause) or cues.THANKS.search(clause.text) for clause in clauses
    ):
        return [Act("acknowledge")]
    for clause in clauses:
        for mention in clause.named:
            raise which(vocabulary.topics[mention.topics[0]])
    return []
