"""The words that mark a yes, a no, a doubt and a courtesy, in any kind of dialogue.

Patterns match a clause's text, in which OPTION and TOPIC stand for what it mentions.
"""

import re
from collections.abc import Sequence

from dialman.language.clauses import Clause, Mention


def cue(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


GOOD = (
    "(?:good|great|fine|ok|perfect|fair|reasonable|acceptable|agreeable|excellent|wonderful|lovely|ideal"
    "|awesome|fantastic|doable|alright|cool|brilliant|correct|right|suitable|super)"
)
NEGATION = cue("not|no|never|neither|nor|unable|impossible|hardly|nothing|none")
REFUSAL = cue(
    r"reject\w*|refus\w+|declin\w+|disagree\w*|unacceptable|unreasonable|unfair|impossible|out of the question"
    r"|forget (?:it|that|about)|ridiculous|absurd|insulting|outrageous|wrong|incorrect|negative|denied|terrible|awful"
    r"|you wish|(?:in your|keep) dream\w+|dream on|kidding|joking|yes right|hate|i (?:will|have to|must) pass|hard pass"
)
HEDGE = cue(
    "maybe|perhaps|might|possibly|probably|not (?:so |quite |really )?sure|unsure|think (?:about|it over)|let me"
    "|wait|hold on|hang on|consider|almost|nearly|depends|not know|not yet|doubt|except|only|later|wish|whether"
    "|suppose|hm+|before|until|once|when|tempted|in principle|first i|i guess|why"
)
# A clause that is nothing but a yes.
BARE_YES = re.compile(
    r"(?:(?:oh|ah|well|then|so|and|please|thanks|very|all|just|really|sir|madam|now) )*"
    rf"(?:(?:yes|y|k|sure|sure thing|deal|done|agreed?|accept(?:ed)?|absolutely|definitely|certainly|of course"
    rf"|indeed|exactly|confirm(?:ed)?|affirmative|sold|gladly|go ahead|do it|book it|fair enough|very well|{GOOD})"
    r"(?: (?:then|please|thanks|sir|madam|now|it is|by me|with me|for me|do))* ?)+"
)
# Of those, the ones that may only mean "I heard you".
WEAK_YES = re.compile(
    r"(?:(?:oh|ah|well|then|so|ok|k|right|great|good|cool|fine|sure|yes|thanks|perfect) ?)+"
)
ASSENT = cue(
    r"(?:i|we)(?: (?:will|can|do|would|shall|am|are|happy|glad|willing|ready|to|also|hereby|gladly|happily|fully|totally))*"
    r" (?:accept|agree|approve|confirm|concede|take (?:it|that|this|your offer|the (?:deal|offer))|live with"
    r"|go (?:along )?with (?:that|it|this)|do (?:that|this|it)|work with (?:that|this)|give you that)",
    r"^(?:(?:ok|yes|and|understood) )*(?:accept(?:ed)?|agreed?)|(?:offer|deal) accepted",
    rf"(?:sounds?|seems?|looks?)(?: \w+)? (?:{GOOD}|like a (?:plan|deal))",
    rf"(?:that|this|it|OPTION|TOPIC|offer|everything|all)(?: \w+)? (?:is|are|be)(?: (?:very|just|all|quite|totally|also|a))* {GOOD}",
    rf"(?:i am|we are) (?:{GOOD}|happy|in|on board|satisfied)(?: with|$)|{GOOD} (?:with|by|for) (?:me|us)",
    r"(?:that|this|it|OPTION|TOPIC)(?: (?:will|would|should))? (?:works|suits|(?:work|suit|do)(?= for| me| fine| great| well|$))|^works",
    r"(?:it is|that is|we have|you have|you got|have got)(?: yourself)? (?:a (?:done )?deal|an agreement)|you got it|you win",
    r"let us (?:do (?:it|that|this)|go with (?:that|it)|shake)|count me in|OPTION(?: TOPIC)? it is|^(?:ok|yes|fine) (?:for|to|with|on)",
)
BARE_NO = re.compile(
    r"(?:(?:oh|well|sorry|um|uh|actually|hell|absolutely|definitely|certainly|of course|i am afraid) )*"
    r"(?:(?:no|n|not|never|negative|wrong|incorrect|cancel|reject|not really|not quite|no way|no deal|not at all)"
    r"(?: (?:thanks|sorry|sir|madam|please))* ?)+"
)
GREETING = cue("hello")
THANKS = cue(r"thanks?|appreciated?|grateful")
HEARD = cue(
    r"i (?:see|understand|hear you|get (?:it|that))|understood|got it|noted|(?:good|fair) point|makes sense"
    r"|fair enough|uh huh|mm+ ?hm+|mhm|^(?:that is )?true|^interesting|sorry to hear"
)
CONDITIONS = frozenset(["but", "however", "though", "although", "if", "unless"])

# "No more than 9" names 9 as a limit, and does not turn it down.
_LIMIT = re.compile(
    r"(?: than| above| below| over| under| beyond| past| exceed)(?: (?:a|an|the|TOPIC|of))* $"
)
_LEFT_BEHIND = re.compile(
    r" (?:instead|except|other than|apart from|anything but)(?: (?:a|an|the|on|at|TOPIC))* $"
)
_FRESH_START = re.compile(
    r".* (?:how about|what about|make it|let us|i (?:want|need|prefer|said|meant|mean|offer)|i would (?:like|prefer|rather)|only|just)(?= )"
    r"|^ (?:(?:oh|ok) )?no(?= (?:i|we|you|it|that|the|make|on|at|can|could|thanks)\b)|^ why not|^ why do not| (?:can|will|would) not (?:you|we)(?= )"
)
_DENIED_BEHIND = re.compile(
    r"(?: (?:TOPIC|OPTION|\w+))?? (?:(?:is|are|does|do|will|would|can|was)(?: \w+)? (?:not|no|never)(?! negotiable| a lot| much| bad| too)"
    r"|(?:is|are) (?:impossible|unacceptable|unfair|unreasonable|out|wrong|bad|ridiculous|something \w+ can not)|no good|not (?:possible|ok|good))\b"
)


def is_limit(mention: Mention) -> bool:
    return bool(_LIMIT.search(mention.before))


def is_left_behind(mention: Mention) -> bool:
    """As 10 is in "9 instead of 10" and "from 10 to 9"."""
    moved = re.search(r" from(?: \w+)? $", mention.before) and re.match(r"(?: TOPIC)* to ", mention.behind)
    return bool(moved or _LEFT_BEHIND.search(mention.before))


def is_denied(mention: Mention) -> bool:
    """Whether a negation reaches the mention. One reaches no further than the first thing in a list."""
    before = _FRESH_START.sub("", mention.before)
    before = re.sub(r".* (?:no|without)(?: \w+)? (?:OPTION|TOPIC)(?= )(?! (?:of|or) )", "", before)
    if NEGATION.search(before) or REFUSAL.search(before) or re.search(r" without(?: \w+){0,2} $", before):
        return True
    return bool(_DENIED_BEHIND.match(mention.behind))


def says_yes(clause: Clause) -> bool:
    """Whether the clause, taken alone, is an unreserved yes."""
    if clause.asked or clause.lead in ("if", "unless"):
        return False
    if NEGATION.search(clause.text) or REFUSAL.search(clause.text) or HEDGE.search(clause.text):
        return False
    if re.search(
        r"\b(?:hope|say|said|think you|tell me|would (?:\w+ )?(?:accept|agree)|could)\b", clause.text
    ):
        return False
    return is_bare_yes(clause) or bool(ASSENT.search(clause.text))


def is_bare_yes(clause: Clause) -> bool:
    return len(clause.words) <= 8 and bool(BARE_YES.fullmatch(clause.text))


def is_bare_no(clause: Clause) -> bool:
    return len(clause.words) <= 8 and bool(BARE_NO.fullmatch(clause.text))


def is_conditional(clauses: Sequence[Clause]) -> bool:
    return any(clause.lead in CONDITIONS for clause in clauses)


def has_reservation(clauses: Sequence[Clause]) -> bool:
    """Whether anything in the line takes back or puts off a yes."""
    return is_conditional(clauses) or any(
        pattern.search(clause.text) for clause in clauses for pattern in (NEGATION, REFUSAL, HEDGE)
    )


def found(pattern: re.Pattern[str], clauses: Sequence[Clause]) -> bool:
    return any(pattern.search(clause.text) for clause in clauses)


PLAIN_NO = re.compile(
    r"(?:no )?(?:that is (?:wrong|incorrect|not (?:right|correct|it|what i (?:meant|said)))|i (?:do not|did not mean that|disagree))"
)
_ASSENTING = frozenset(
    "i we you it that this is are am will would can do to a the with for by me us let have got go take like all very "
    "accept agree confirm approve sounds seems looks works work suits deal offer plan happy please thanks yes ok then".split()
)


def is_only_assent(clause: Clause) -> bool:
    return is_bare_yes(clause) or all(word in _ASSENTING or re.fullmatch(GOOD, word) for word in clause.words)
