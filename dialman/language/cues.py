"""The words that mark a negation and a courtesy, in any kind of dialogue.

Patterns match a clause's text, in which OPTION and TOPIC stand for what it mentions.
"""

import re
from collections.abc import Sequence

from dialman.language.clauses import Clause, Mention


def cue(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


NEGATION = cue("not|no|never|neither|nor|unable|impossible|hardly|nothing|none")
REFUSAL = cue(
    r"reject\w*|refus\w+|declin\w+|disagree\w*|unacceptable|unreasonable|unfair|impossible"
    r"|out of the question"
    r"|forget (?:it|that|about)|ridiculous|absurd|insulting|outrageous|wrong|incorrect|negative|denied"
    r"|terrible|awful"
    r"|you wish|(?:in your|keep) dream\w+|dream on|kidding|joking|yes right|hate|i (?:will|have to|must) pass"
    r"|hard pass"
)
GREETING = cue("hello")
THANKS = cue(r"thanks?|appreciated?|grateful")
HEARD = cue(
    r"i (?:see|understand|hear you|get (?:it|that))|understood|i agree that|got it|noted|(?:good|fair) point"
    r"|makes sense"
    r"|fair enough|uh huh|mm+ ?hm+|mhm|^(?:that is )?true|^interesting|sorry to hear"
)

_LEFT_BEHIND = re.compile(r" (?:instead)(?: (?:a|an|the|on|at|TOPIC))* $")
_FRESH_START = re.compile(
    r".* (?:how about|what about|make it|let us|i (?:want|need|prefer|said|meant|mean|offer)"
    r"|i would (?:like|prefer|rather)|only|just|than(?: \w+){0,3} OPTION)(?= )"
    r"|^ (?:(?:oh|ok) )?no(?= (?:i|we|you|it|that|the|make|on|at|can|could|thanks)\b)|^ why not|^ why do not"
    r"| (?:can|will|would) not (?:you|we)(?= )"
)
_DENIED_BEHIND = re.compile(
    r"(?: (?:TOPIC|OPTION|\w+))?? (?:(?:is|are|does|do|will|would|can|was)(?: \w+)? (?:not|no"
    r"|never)(?! negotiable| a lot| much| bad| too)"
    r"|(?:is|are) (?:impossible|unacceptable|unfair|unreasonable|out|wrong|bad|ridiculous"
    r"|something \w+ can not)|no good|not (?:possible|ok|good))\b"
)


def is_left_behind(mention: Mention) -> bool:
    """As 10 is in "9 instead of 10" and "from 10 to 9"."""
    moved = re.search(r" from(?: \w+)? $", mention.before) and re.match(r"(?: TOPIC)* to ", mention.behind)
    return bool(moved or _LEFT_BEHIND.search(mention.before))


def is_denied(mention: Mention) -> bool:
    """Whether a negation reaches the mention. One reaches no further than the first thing in a list."""
    before = _FRESH_START.sub("", mention.before)
    before = re.sub(r".* (?:no|without)(?: \w+)? (?:OPTION|TOPIC)(?= )(?! (?:of|or) )", "", before)
    if (
        NEGATION.search(before)
        or REFUSAL.search(before)
        or re.search(r" (?:without|except|other than|apart from)(?: \w+){0,2} $", before)
    ):
        return True
    return bool(_DENIED_BEHIND.match(mention.behind))


def found(pattern: re.Pattern[str], clauses: Sequence[Clause]) -> bool:
    return any(pattern.search(clause.text) for clause in clauses)
