"""What a negotiator says besides offers and answers: reasons, questions, priorities and leaving."""

import re
from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.language import cues
from dialman.language.bargaining.terms import Terms, is_reason
from dialman.language.clauses import Clause
from dialman.language.vocabulary import Vocabulary, stem

_LEAVING = cues.cue(
    r"walk(?:ing)? (?:away|out)|opt(?:ing)? out|(?:i|we) (?:quit|give up$|withdraw)|goodbye"
    r"|(?:i am|we are) (?:done|leaving|out|finished|through)(?: here| now| of here| talking| negotiating|$)",
    r"(?:negotiations?|talks?|conversation|interview) (?:is|are) (?:over|finished)|(?:deal|offer) is off"
    r"|call (?:it|the \w+) (?:off|quits)|elsewhere",
    r"good luck|(?:another|other) candidates?$|end (?:this|the|our) (?:negotiation|conversation|interview)s?",
    r"thanks (?:for )?(?:coming|your time)|appreciate your time",
)
_NO_DEAL = cues.cue(
    r"can not (?:reach|come to|make) (?:an? )?(?:agreement|deal)|(?:can|will) not (?:be )?hir(?:e|ing) you$"
)
_THREAT = cues.cue(r"or|otherwise|about (?:ready )?to|ready to|before|close to")
_OPEN_QUESTION = cues.cue(
    r"(?:what|which) (?:\w+ ){0,2}(?:do|would|are|will|can) you (?:\w+ ){0,2}?(?:want|like|suggest|propose"
    r"|offer|need|prefer|looking|expect|care|value|thinking|have in mind|interested)\w*",
    r"what (?:is|are) your (?:\w+ )?(?:offer|priorit|preference|demand|proposal|need|issue|request|term"
    r"|expectation|requirement)\w*",
    r"(?:what|which)(?: \w+){0,3} (?:matters?|important)"
    r"|(?:tell me|say|know) (?:what you|your) (?:want|need|priorit|prefer|care)\w*|make (?:me )?an offer",
    r"what else|anything else",
)
_RAISING = cues.cue(
    r"talk|discuss\w*|(?:move|moving|go) on|figure out|work on|tell me|not decided?|get (?:back )?to"
    r"|(?:start|begin) (?:\w+ )?with|next|lastly|^(?:and |now )*(?:the )?TOPIC$"
)
_PRIORITY = cues.cue(
    r"matters?|important|priority|care (?:\w+ )?about|crucial|essential|vital|key"
    r"|main (?:concern|thing|issue)|value|most"
    r"|really (?:need|want)|must have|deal ?breaker|(?:i|we) (?:\w+ )?(?:need|want|prefer"
    r"|use) (?:(?!this|that)\w+ ){0,3}TOPIC$"
)
_NAME_ALONE = re.compile(
    r"(?:(?:the|it is|probably|definitely|mostly|mainly|for me) )*TOPIC(?: mostly| for me)?"
)
_A_LOT = re.compile(
    r"(?:yes )?(?:it (?:is|matters) )?(?:very(?: much| important)?|(?:quite )?a lot|a great deal|hugely|most)"
)
_INDIFFERENCE = cues.cue("least|less|lowest|last")
_REBUTTAL = cues.cue(
    r"not (?:true|so|right|the case|convinc\w+|my problem|a (?:good )?(?:reason|argument))|nonsense|rubbish"
    r"|untrue|false|doubt|so what|exaggerat\w+"
    r"|not (?:believe|buy)|you are wrong|you (?:can|could) (?:just|always|simply)|on the contrary|no they"
    r"|who cares|irrelevant"
)
_FURTHER = cues.cue(
    r"^(?:and )?(?:also|besides|moreover|furthermore|plus|what is more|in fact|in addition|on top of that"
    r"|for (?:example|instance))"
    r"|let me (?:explain|elaborate|add)|(?:what )?i mean|to (?:elaborate|be clear)|in other words"
)
_HARM = cues.cue(
    r"(?:wilt|die|kill|spoil|ruin|hurt|harm|suffer|hate|complain|freez|shiver|damag|wither|droop|melt)\w*",
    r"bad|worse|leaves?|away|lose|stale|rots?|in the OPTION",
)
COMPLAINT = cues.cue(r"too (?:OPTION|much|little|high|low|many|few|long|short|expensive|steep|cheap|\w+ for)")


def leaves(clauses: Sequence[Clause]) -> bool:
    """Whether the speaker goes now. A threat to go, or a question about it, is not going."""
    for clause in clauses:
        sentence = [other for other in clauses if other.sentence == clause.sentence]
        if (
            clause.asked
            or cues.found(_THREAT, sentence)
            or any(other.lead in ("if", "unless") for other in sentence)
        ):
            continue
        going = _LEAVING.search(clause.text)
        if _NO_DEAL.search(clause.text) or (
            going and not re.search(r"\b(?:not|never|you)\b", clause.text[: going.start()])
        ):
            return True
    return False


def questions(clauses: Sequence[Clause], terms: Terms) -> list[Act]:
    acts = []
    for clause in clauses:
        if clause.options or any(term.clause is clause for term in (*terms.proposed, *terms.refused)):
            continue
        if (
            clause.named
            and (clause.asked or _RAISING.search(clause.text))
            and not clause.text.startswith("why")
        ):
            acts.append(Act("ask_preference", (Argument("", clause.named[0].topics[0]),)))
        elif _OPEN_QUESTION.search(clause.text):
            acts.append(Act("ask_preference"))
    return [act for act in acts if act.arguments] or acts


def reply_to_question(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    """A short answer about priorities, such as "the rent" or "a lot"."""
    question = next((act for act in after if act.kind == "ask_preference"), None)
    if not question or any(clause.asked for clause in clauses):
        return []
    text = " ".join(clause.text for clause in clauses)
    about = []
    if _NAME_ALONE.fullmatch(text):
        about = [mention.topics[0] for clause in clauses for mention in clause.named]
    elif _A_LOT.fullmatch(text):
        about = [word for _, word in question.arguments if word in vocabulary.topics]
    return [Act("state_preference", (Argument("", name),)) for name in about[:1]]


def priorities(clauses: Sequence[Clause], terms: Terms) -> list[Act]:
    return [
        Act("state_preference", (Argument("", clause.named[0].topics[0]),))
        for clause in clauses
        if clause.named
        and _PRIORITY.search(clause.text)
        and not (clause.asked or cues.NEGATION.search(clause.text) or _INDIFFERENCE.search(clause.text))
        and not re.search(r"\byour?\b", clause.text)
        and not terms.proposes_in(clause)
    ][:1]


def arguments(
    clauses: Sequence[Clause], terms: Terms, vocabulary: Vocabulary, theirs: dict[str, str]
) -> list[Act]:
    """An argument for each issue that a reason or a complaint is about."""
    argued: dict[str, str | None] = {}
    single = list(vocabulary.topics) if len(vocabulary.topics) == 1 else []
    for clause in clauses:
        # Among several issues, a bare "too much" is only a refusal. "Too much for a small shop" gives a reason.
        complains = COMPLAINT.search(clause.text) and (single or re.search(r" for (?!me|us)", clause.text))
        if not (complains or (is_reason(clause) and not clause.asked)):
            continue
        sentence = [other for other in clauses if other.sentence == clause.sentence]
        mentions = [mention for other in (clause, *sentence) for mention in other.mentions]
        about = [mention.topics[0] for mention in mentions if len(mention.topics) == 1]
        about += single or (list(theirs) if len(theirs) == 1 and complains else [])
        if not about:
            continue
        topic = vocabulary.topics[about[0]]
        harm = complains or cues.found(_HARM, sentence)
        candidates = [*(() if harm else terms.argued), *(() if complains else terms.proposed)]
        backed = [term.option for term in candidates if term.topic == topic.name and term.clause in sentence]
        option = backed[0] if backed and not topic.divided else topic.favourite
        if not any((term.topic, term.option) == (topic.name, option) for term in terms.refused):
            argued.setdefault(topic.name, option)
    return [_argument(name, option) for name, option in argued.items() if option][:2]


def familiar_argument(clauses: Sequence[Clause], vocabulary: Vocabulary) -> list[Act]:
    """A statement in the words of the scenario's own arguments about one issue."""
    said = {stem(word) for clause in clauses if not clause.asked for word in clause.words}
    shared = {name: len(said & words) for name, words in vocabulary.reasons.items()}
    for mention in (mention for clause in clauses for mention in clause.named):
        shared[mention.topics[0]] += 1
    best, *others = sorted(shared, key=lambda name: -shared[name])
    favourite = vocabulary.topics[best].favourite
    plain = shared[best] >= 2 + max((shared[name] for name in others), default=0)
    return [_argument(best, favourite)] if plain and favourite else []


def _argument(topic: str, option: str) -> Act:
    return Act("provide_argument", (Argument(topic, option),))


def rebuts(clauses: Sequence[Clause]) -> bool:
    return cues.found(_REBUTTAL, clauses)


def elaborates(clauses: Sequence[Clause]) -> bool:
    return cues.found(_FURTHER, clauses[:1])
