"""The words that mark a negation or a refusal, in any kind of dialogue."""

import re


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
