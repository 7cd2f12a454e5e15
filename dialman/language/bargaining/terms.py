"""The options that a line puts forward, and those that it turns down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.clauses import Clause, Mention, sole_meaning, which
from dialman.language.lexicon import Topic
from dialman.language.thesaurus import ABSENT, ORDINALS, PRESENT
from dialman.language.tokens import number
from dialman.language.vocabulary import Meaning, Vocabulary
from dialman.text import listed

PROPOSAL = cues.cue(
    r"(?:how|what) about|what if|offer\w*|propos\w+|suggest\w*|let us|give|(?:i|we) (?:\w+ ){0,2}(?:want|need|like|prefer|do|go)"
    r"|(?:can|could|shall) (?:we|you|i)|would you|make it|set it|keep it|settle|meet|please|go (?:with|for)"
)
REASON = cues.cue(
    r"(?:is|are|be) (?:\w+ )?(?:good|better|best|bad|worse|essential|vital|healthier) for (?!me|us)\w+",
    r"(?:wilt|die|kill|spoil|ruin|hurt|harm|suffer|damage|freeze|shiver|rot|complain|attract|save|thrive|droop|wither|melt|scare)(?:s|d|ed|ing)?",
    r"(?:my|our|your) (?!offer|final|best|last|mind|demand|proposal|choice|TOPIC|OPTION|work|own|company|new)\w+ (?:\w+ )?"
    r"(?:needs?|likes?|loves?|hates?|prefers?|wants?|lasts?|stays?|gets?|will|would|can not|do not|does not|do better)",
    r"(?:customers?|clients?|people|shoppers?) (?:\w+ )?(?:need|like|love|hate|prefer|want|stay|get|will|would|buy|leave|do not)",
    r"(?:keeps?|brings?|drives?|helps?) (?:in |away )?(?:my|our|your|the|more|customers|people) (?!TOPIC|OPTION)\w+|keeps|brings|helps",
    r"need (?:\w+ ){0,3}(?:OPTION|TOPIC) (?:for (?:my|our|the)|to (?!be)\w+|so)|can not afford",
)
_TOO = re.compile(r" too(?: (?:much|many|little|few))? $")
_TOO_BEHIND = re.compile(r"(?: TOPIC)* (?:is|are|would be|seems|sounds)(?: \w+){0,2} (?:too|much|high end)\b")
_RECALLED = re.compile(
    r" (?:you (?:\w+ )?(?:asked|demanded|want(?:ed)?|need|are asking|are adamant)|(?:i|we) (?:\w+ )?(?:gave|was thinking|worked)) "
)
_SMALL_TALK = cues.cue(
    r"talk|discuss\w*|(?:what|how) about (?:your|the)|need\w*|ok with|decide\w*|issue|matters?|important|priority|care"
)
_UP = cues.cue("higher|more|raise|increase|bigger|longer|up")
_DOWN = cues.cue("lower|less|fewer|reduce|decrease|smaller|shorter|down|cut|drop")


class Term(NamedTuple):
    topic: str
    option: str
    clause: Clause


@dataclass
class Terms:
    proposed: list[Term] = field(default_factory=list)
    refused: list[Term] = field(default_factory=list)
    argued: list[Term] = field(default_factory=list)  # named in a reason, not as an offer


def is_reason(clause: Clause) -> bool:
    return clause.lead in ("because", "since") or bool(REASON.search(clause.text))


def terms_in(clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]) -> Terms:
    """`theirs` is the partner's offer. Raises `UnclearError` where an option is not plain."""
    terms, recalled = Terms(), []
    doubts: list[tuple[list[str], UnclearError]] = []
    for clause in clauses:
        for mention in clause.options:
            if not _placed(mention, clauses, vocabulary, theirs):
                continue
            denied = cues.is_denied(mention)
            complaint = _TOO.search(mention.before) or _TOO_BEHIND.match(mention.behind)
            if cues.is_left_behind(mention) or (cues.is_limit(mention) and not denied):
                continue
            try:
                term = Term(*sole_meaning(mention, vocabulary), clause)
            except UnclearError as doubt:
                if not (denied or complaint or is_reason(clause)):
                    doubts.append((mention.topics, doubt))
                continue
            if complaint or (denied and not cues.is_limit(mention)):
                terms.refused.append(term)
            elif is_reason(clause) and not mention.figure and not PROPOSAL.search(mention.before):
                terms.argued.append(term)
            elif _RECALLED.search(mention.before) and clause.lead != "if" and not clause.asked:
                recalled.append(term)
            else:
                terms.proposed.append(term)
        _switches(clause, vocabulary, terms)
    terms.proposed = terms.proposed or [term for term in recalled if theirs.get(term.topic) != term.option]
    given = {term.topic for term in terms.proposed}
    for topics, error in doubts:
        if not given.issuperset(topics):
            raise error
    for clause in clauses:
        terms.proposed += [
            term
            for term in _relative(clause, vocabulary, theirs, alone=not given)
            if term.topic not in given and not cues.NEGATION.search(clause.text)
        ]
    return terms


def _placed(
    mention: Mention, clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]
) -> bool:
    """Narrow the mention by the rest of the line and by the partner's offer. False if it is about nothing."""
    if not mention.meanings:
        # A large number that is no option is most likely a wrong price, and worth asking about.
        value = number(mention.said) or 0
        near = [
            meanings[0].topic
            for known, meanings in vocabulary.numbers.items()
            if known / 3 <= value <= known * 3
        ]
        if value < 100 or not near:
            return False
        mention.meanings = (Meaning(near[0]),)
    if len(mention.topics) > 1:
        others = [other for clause in clauses for other in clause.mentions if len(other.topics) == 1]
        taken = {other.topics[0] for other in others if other.is_option}
        mention.narrow({other.topics[0] for other in others} - taken)
        mention.narrow(set(mention.topics) - taken)
        mention.narrow(theirs)
    if len(mention.meanings) > 1 and mention.before.endswith((" the ", " that ")):
        offered = tuple(
            meaning for meaning in mention.meanings if theirs.get(meaning.topic) == meaning.option
        )
        mention.meanings = offered or mention.meanings
    return True


def _switches(clause: Clause, vocabulary: Vocabulary, terms: Terms) -> None:
    """Issues whose name is enough: "a car" is car=yes, and "no pension" is pension=0."""
    valued = {topic for mention in clause.options for topic in mention.topics}
    for mention in clause.named:
        topic = vocabulary.topics[mention.topics[0]]
        if topic.name in valued or " no agreement " in mention.before or cues.is_left_behind(mention):
            continue
        present, absent = (
            next((o for o in topic.options if o in words), None) for words in (PRESENT, ABSENT)
        )
        lacking = re.search(r" (?:no|without|give up|drop|forget|lose|skip)(?: \w+){0,2} $", mention.before)
        if present and absent and (lacking or cues.is_denied(mention)):
            terms.refused.append(Term(topic.name, present, clause))
            terms.proposed.append(Term(topic.name, absent, clause))
        elif absent and lacking:
            terms.proposed.append(Term(topic.name, absent, clause))
        elif present and (clause.options or not (_SMALL_TALK.search(clause.text) or is_reason(clause))):
            if not _RECALLED.search(mention.before) or clause.lead == "if":
                terms.proposed.append(Term(topic.name, present, clause))


def _relative(clause: Clause, vocabulary: Vocabulary, theirs: dict[str, str], *, alone: bool) -> list[Term]:
    """Options given by their place: "halfway", "the second one", "a lower rent"."""
    named = [mention.topics[0] for mention in clause.named]
    about = [
        vocabulary.topics[name] for name in named or (list(theirs or vocabulary.topics) if alone else [])
    ]
    if not about:
        return []
    if re.search(r"\bhalfway\b|(?:let us|we) compromise", clause.text):
        if len(about) > 1 and not (named or theirs):
            raise UnclearError(f"Halfway on which issue: {listed(vocabulary.topics)}?")
        return [Term(topic.name, _halfway(topic, theirs.get(topic.name)), clause) for topic in about]
    if len(about) > 1 or not alone:
        return []
    topic = about[0]
    if place := re.search(rf"\bthe ({'|'.join(ORDINALS)})(?: one| option| TOPIC|$)", clause.text):
        if ORDINALS[place[1]] >= len(topic.options):
            raise which(topic)
        return [Term(topic.name, topic.options[ORDINALS[place[1]]], clause)]
    step = bool(_UP.search(clause.text)) - bool(_DOWN.search(clause.text))
    asks = PROPOSAL.search(clause.text) or len(clause.words) <= 3
    if step and asks and topic.name in theirs and (scale := _rising(topic)) and not clause.options:
        position = scale.index(theirs[topic.name]) + step
        if 0 <= position < len(scale):
            return [Term(topic.name, scale[position], clause)]
    return []


def _rising(topic: Topic) -> list[str]:
    """The options from least to most, or none where they have no such order."""
    if all(number(option) is not None for option in topic.options):
        return sorted(topic.options, key=float)
    scale = list(topic.options)
    least = ("low", "small", "short")
    return scale if scale[0] in least else scale[::-1] if scale[-1] in least else []


def _halfway(topic: Topic, theirs: str | None) -> str:
    """Between the partner's option and the speaker's best. Failing that, the middle of the scale."""
    options = topic.options
    if theirs and topic.favourite:
        their, own = options.index(theirs), options.index(topic.favourite)
        if abs(own - their) > 1:
            return options[their + int((own - their) / 2)]
    if len(options) % 2:
        return options[len(options) // 2]
    if theirs is None:
        raise which(topic)
    return theirs
