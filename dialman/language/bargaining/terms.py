"""The options that a line puts forward, and those that it turns down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.bargaining.relative import relative
from dialman.language.clauses import Clause, Mention, sole_meaning
from dialman.language.thesaurus import ABSENT, PRESENT
from dialman.language.tokens import number
from dialman.language.vocabulary import Meaning, Vocabulary

REASON = cues.cue(
    r"(?!always|perhaps|yes|unless)[a-z]{3,}s (?:need|like|prefer|love|hate|last|keep|stay)"
    r"|^(?:my|our|your) .* in the OPTION",
    r"(?:is|are|be) (?:\w+ )?(?:good|better|best|bad|worse|essential|vital|healthier) for (?!me|us)\w+",
    r"(?:wilt|die|kill|spoil|ruin|hurt|harm|suffer|damage|freeze|shiver|rot|complain|attract|save|thrive"
    r"|droop|wither|melt|scare)(?:s|d|ed|ing)?",
    r"(?:my|our|your) (?!offer|other|final|best|last|mind|demand|proposal|choice|TOPIC|OPTION|work|own"
    r"|company|new)\w+ (?:\w+ )?"
    r"(?:needs?|likes?|loves?|hates?|prefers?|wants?|lasts?|stays?|gets?|will|would|can not|do not|does not"
    r"|do better)",
    r"(?:customers?|clients?|people|shoppers?) (?:\w+ )?(?:need|like|love|hate|prefer|want|stay|get|will"
    r"|would|buy|leave|do not)",
    r"(?:keeps?|brings?|drives?|helps?) (?:in |away )?(?:my|our|your|the|more|customers|people) (?!TOPIC"
    r"|OPTION)\w+|keeps|brings|helps",
    r"need (?:\w+ ){0,3}(?:OPTION|TOPIC) (?:for (?:my|our|the)|to (?!be)\w+|so)|can not afford",
)
_TOO = re.compile(r" too(?: (?:much|many|little|few))? $")
_TOO_BEHIND = re.compile(r"(?: TOPIC)* (?:is|are|would be|seems|sounds)(?: \w+){0,2} (?:too|much|high end)\b")
_PROSPECT = re.compile(
    r" (?:advance|advancing|move up|way up|grow|OPTION TOPIC|OPTION \w+ you) (?:to|into) (?:an? )?$"
)
_REMARK = re.compile(
    r" (?:that|it) (?:is|would be) (?:so |very |really |just |still )?"
)  # "that is freezing"
_LACKING = re.compile(
    r" (?:no|without|your own|give up|drop|forget|lose|skip|not (?:offer|give|provide|include"
    r"|get) (?:you )?an?)(?: \w+){0,2} $"
)
_RECALLED = re.compile(
    r" (?:you (?:\w+ )?(?:asked|demanded|want(?:ed)?|need(?! to)|are asking|are adamant)"
    r"|(?:i|we) (?:\w+ )?(?:gave|was thinking|worked)) "
)
_SMALL_TALK = cues.cue(
    r"talk|discuss\w*|(?:what|how) about (?:your|the)|need\w*|ok with|decide\w*|issue|matters?|important"
    r"|priority|care"
)


class Term(NamedTuple):
    topic: str
    option: str
    clause: Clause


@dataclass
class Terms:
    proposed: list[Term] = field(default_factory=list)
    refused: list[Term] = field(default_factory=list)
    argued: list[Term] = field(default_factory=list)  # named in a reason, not as an offer
    recalled: list[Term] = field(default_factory=list)  # what was said earlier: "you asked for 8"

    def proposes_in(self, clause: Clause) -> bool:
        return any(term.clause is clause for term in self.proposed)


def is_reason(clause: Clause) -> bool:
    return clause.lead in ("because", "since") or bool(REASON.search(clause.text))


def terms_in(clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]) -> Terms:
    """`theirs` is the partner's offer. Raises `UnclearError` where an option is not plain."""
    terms = Terms()
    doubts: list[tuple[list[str], UnclearError]] = []
    for clause in clauses:
        for mention in clause.options:
            if not _placed(mention, clauses, vocabulary, theirs) or _is_passed_over(mention):
                continue
            pile = _pile(mention, clause, terms, theirs)
            try:
                pile.append(Term(*sole_meaning(mention, vocabulary), clause))
            except UnclearError as doubt:
                if pile is terms.proposed and not is_reason(clause):
                    doubts.append((mention.topics, doubt))
        _switches(clause, vocabulary, terms)
    terms.proposed = terms.proposed or [
        term for term in terms.recalled if theirs.get(term.topic) != term.option
    ]
    given = {term.topic for term in terms.proposed}
    for names, error in doubts:
        if not given.issuperset(names):
            raise error
    mentioned = [mention.topics[0] for clause in clauses for mention in clause.mentions if mention.meanings]
    for clause in clauses:
        about = [mention.topics[0] for mention in clause.named]
        about = about or ([] if given else mentioned or list(theirs or vocabulary.topics))
        topics = [vocabulary.topics[name] for name in dict.fromkeys(about) if name not in given]
        if topics and not cues.NEGATION.search(clause.text):
            terms.proposed += [Term(*pair, clause) for pair in relative(clause, topics, theirs).items()]
    return terms


def _is_passed_over(mention: Mention) -> bool:
    prospect = not mention.figure and _PROSPECT.search(mention.before)
    return bool(prospect) or cues.is_left_behind(mention)


def _pile(mention: Mention, clause: Clause, terms: Terms, theirs: dict[str, str]) -> list[Term]:
    """The list in `terms` that the mention belongs to."""
    is_theirs = any(theirs.get(topic) == option for topic, option in mention.meanings)
    if mention.before == " no " and mention.figure and mention.topics[0] in theirs and not is_theirs:
        terms.refused.append(Term(mention.topics[0], theirs[mention.topics[0]], clause))
        return terms.proposed  # "no 90k", with the comma left out
    # "More than 9" turns 9 down, and "no more than 9" offers it.
    if (
        _TOO.search(mention.before)
        or _TOO_BEHIND.match(mention.behind)
        or cues.is_denied(mention) != cues.is_limit(mention)
    ):
        return terms.refused
    if not mention.figure and not cues.PROPOSAL.search(mention.before):
        if is_theirs and _REMARK.fullmatch(mention.before) and not clause.lead:
            return terms.refused
        if is_reason(clause):
            return terms.argued
    if _RECALLED.search(mention.before) and clause.lead != "if" and not clause.asked:
        return terms.recalled
    return terms.proposed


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
        lacking = _LACKING.search(mention.before)
        if present and absent and (lacking or cues.is_denied(mention)):
            terms.refused.append(Term(topic.name, present, clause))
            terms.proposed.append(Term(topic.name, absent, clause))
        elif absent and lacking:
            terms.proposed.append(Term(topic.name, absent, clause))
        elif present and (clause.options or not (_SMALL_TALK.search(clause.text) or is_reason(clause))):
            recalled = _RECALLED.search(mention.before) and clause.lead != "if"
            (terms.recalled if recalled else terms.proposed).append(Term(topic.name, present, clause))
