"""Whether a caller wants a thing that they name, wants to avoid it, or only mentions it."""

import re
from collections.abc import Iterator, Sequence

from dialman.domains.booking.text.call.english.words import Line

WANTED, AVOIDED, MENTIONED, UNSURE = "wanted", "avoided", "mentioned", "unsure"


def cue(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_BREAK = re.compile(
    r"[.;!?()]+|,(?! (?:or |and )?<)| - |(?= (?:but|so|because|cos|since|as i|though|although|however|except|apart from"
    r"|other than|instead of|rather than|unless|otherwise|if)\b)|(?<=>)(?= (?:and )?(?:not|nothing"
    r"|never) (?:on |at |with |in |an? )?<)"
    r"|(?= and (?:i|we|my|can|could|would|need|want|any\w*|not)\b)|(?<=[\w>])"
    r"(?= (?:can|could) (?:i|we|you)\b|(?<=>) (?:book|make) it| (?:how|what) about)"
)
_AFTER_COMMA = re.compile(r",(?= <\w+>(?!,? (?:or|and|nor) |, <))")
_EXCEPTION = cue("except|apart from|other than")
INDIFFERENT = cue(
    r"(?:do|does|would) not (?:really )?(?:mind|care|matter)|not (?:fussy|fussed|bothered|picky)|no preference"
    r"|no (?:problem|worries)|why not|if not|not (?:bad|a problem)"
)
_NEGATION = cue(
    r"not|never|nothing|neither|nor|except|excluding|apart from|other than|instead of|rather than|avoid|besides|bar"
    r"|no good|no (?=<\w+>s)|unable|impossible|bad|hate\w*|dislike\w*|awful|terrible|ruined|rude|butchered|unhappy"
    r"|tricky|difficult|awkward|hard|tough|is out|are out|too (?:early|late|soon|far)|forget|scrap|skip|unless"
)
_BUSY = cue(
    r"away|busy|(?<!off )holidays?|vacation|abroad|out of (?:town|the country)|unavailable|tied up"
    r"|travell?ing|occupied|(?:i|we|he|she)"
    r"(?: \w+)? (?:works?|teach\w*|working)|at (?:work|school|college|uni\w*|the (?:office|gym|dentist))|meetings?"
    r"|class(?:es)?|lectures?|shifts?|school run|pick(?:ing)? (?:\w+ ){0,2}up|drop(?:ping)? (?:off|the|my|them)"
    r"|collect|conference|exams?|plans"
    r"|(?:i|we) (?:already )?have (?:got )?(?:a|an|the|my|another|something) (?!preference|day off|<)\w+"
)
_PAST = cue(
    r"last (?:time|week|month|year|visit)|had|was(?! (?:hoping|wondering|thinking|looking|after|going))"
    r"|were|did|saw|came"
    r"|been|ago|used to|recommended|told|(?<!i )said|years? old|aged?|turn(?:s|ing)|born|live[sd]?|called|named"
    r"|(?:he|she|son|daughter) is(?= [\d<])"
)
_WANTING = cue(
    r"like|love|want\w*|need\w*|book\w*|prefer\w*|rather|please|fine|ok|okay|good|great|best|better|ideal\w*|perfect"
    r"|works?|suits?|free|available|availability|possible|about|(?:can|could|may|shall) (?:i|we|you|it)|"
    r"(?:i|we) (?:can|could)"
    r"|let us|make|try|take|go (?:with|for)|you have|have you|got|is there|any\w*|some\w*"
    r"|appointments?|slots?|openings?"
    r"|hoping|looking|thinking|schedule\w*|reserv\w+|change|instead|only|(?:day|am|is) off|has to|must|fit|put|see|get"
    r"|come|meant?|said|set|visit|sounds|nice|check|table|time|date|day|spot|choose|pick|will do|move|switch"
    r"|easier|easiest|options?|handy|convenient|suitable|doable|chance|space|room|squeeze|manage|arrange|fancy|keen"
    r"|^(?:is|are|can|could|would|does|will)"
)
_FILLER = cue(
    r"a|an|the|on|at|in|for|with|of|to|or|and|but|so|then|i|it|is|be|that|this|will|would|maybe|perhaps|probably|around"
    r"|yes|yeah|no|nope|oh|um|er|well|hi|hello|hey|thanks|thank you|actually|sorry|just|say|either|both|think|guess|if"
    r"|sure|right|really|definitely|again|too|also|usual|my|me|sharp|during|all|very|quick|dr|doctor|do|does|how|one"
    r"|who\w*|whenever|asap|earliest|latest|1th|thing|last|next|on|otherwise|else|possibly|later|preferably|can"
    r"|bit|little|slightly|even|much|near|close|roughly|approximately|early|late|you|poss"
)


def clauses(text: str) -> Iterator[str]:
    """A list such as "Monday, Tuesday or Friday" stays whole, and so does "anyone but Ben"."""
    text = re.sub(
        r"\b(any\w*|who\w*ver|whenever|nothing|every\w*|all)((?: (?!but)[\w<>]+){0,3}),? but"
        r"(?=(?: (?:on|at|with|for|a|in))? <)",
        r"\1\2 except",
        text,
    )
    return (part.strip() for part in _BREAK.split(_AFTER_COMMA.sub(";", text)) if part.strip())


def is_busy(clause: str) -> bool:
    return bool(_BUSY.search(clause))


def stance(clause: str, before: str = "") -> str:
    """An exception is the opposite of the clause `before` it: "I work every day except Friday"."""
    if _EXCEPTION.match(clause):
        return WANTED if before and stance(before) == AVOIDED else AVOIDED
    clause = INDIFFERENT.sub("fine", clause)
    negated, busy = bool(_NEGATION.search(clause)), is_busy(clause)
    if negated and busy and re.search(r"\bnot (?:at )?(?:busy|work(?:ing)?|away)\b", clause):
        return WANTED
    if negated or busy:
        return AVOIDED
    if _PAST.search(clause):
        return MENTIONED
    if _WANTING.search(clause) or not re.search(r"\w", _FILLER.sub("", Line.MARK.sub("", clause))):
        return WANTED
    return UNSURE


def excepts(clause: str) -> bool:
    return bool(
        _EXCEPTION.match(clause) or re.search(r"\b(?:not|rather than|instead of) (?:with |a )?<", clause)
    )


def asks_again(clauses: Sequence[str]) -> bool:
    """Whether what is told of an earlier visit is wanted once more."""
    return any(
        re.search(r"\b(?:again|the same|with (?:him|her))\b", part) and stance(part) == WANTED
        for part in clauses
    )


def speaks_ill(clause: str) -> bool:
    """Whether a clause that names nothing turns down what the one before it named."""
    text = INDIFFERENT.sub("", clause)
    about_it = re.search(r"\b(it|that|him|her|he|she|them|then|which|again)\b", text)
    return bool(about_it and (_NEGATION.search(text) or is_busy(text)))
