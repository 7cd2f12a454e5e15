"""Yes and no. A yes must be made of known words, so that what is not understood is never taken for one."""

import re

from dialman.errors import UnclearError
from dialman.language.clauses import Clause, clauses_of
from dialman.language.cues import NEGATION, REFUSAL, cue

_GOOD = (
    "(?:good|great|fine|ok|perfect|fair|reasonable|acceptable|agreeable|excellent|wonderful|lovely|ideal"
    "|awesome|fantastic|doable|cool|brilliant|correct|right|suitable|super|possible|terrific|splendid)"
)
HEDGE = cue(
    "maybe|perhaps|might|possibly|probably|unsure|think (?:about|it over)|let me|wait|hold on|hang on",
    "consider|almost|nearly|depends|doubt|except|apart from|only|later|wish|whether|suppose|hm+|before|until",
    "once|when|tempted|in principle|first i|i guess|why|cancel|stop|(?:to|must|will) (?:check|ask|think)",
)
_REPORTED = cue(r"hope|say|said|think you|thought|tell me|would (?:\w+ )?(?:accept|agree)|could|you think")
_BARE_YES = re.compile(
    r"(?:(?:oh|ah|well|then|so|and|please|thanks|very|all|just|really|sir|madam|now) )*"
    r"(?:(?:yes|y|k|sure|sure thing|(?:done |a )?deal|done|agreed?|accept(?:ed)?|absolutely|definitely"
    r"|certainly|of course|indeed|exactly|confirm(?:ed)?|affirmative|sold|gladly|go ahead|go for it|do it"
    rf"|please do|book it|fair enough|very well|granted|approved|will do|spot on|{_GOOD})"
    r"(?: (?:then|please|thanks|sir|madam|now|it is|by me|with me|for me|do))* ?)+"
)
_ASSENT = cue(
    r"(?:i|we)(?: (?:will|can|do|would|shall|am|are|happy|glad|willing|ready|to|also|hereby|\w+ly))* "
    r"(?:accept|agree|approve|confirm|concede|live with|(?:take|do|meet|allow|grant|manage|like|love|have"
    r"|give you|offer you|go (?:along )?with|work with) (?:it|that|this|your offer|the (?:deal|offer)))",
    r"^(?:(?:ok|yes|and|understood) )*(?:accept(?:ed)?|agreed?)|(?:offer|deal) accepted",
    rf"(?:sounds?|seems?|looks?)(?: \w+)? (?:{_GOOD}|like a (?:plan|deal))",
    r"(?:that|this|it|offer|everything|all)(?: (?!not)\w+)? (?:is|are|be)"
    rf"(?: (?:very|just|all|quite|totally|perfectly|also|a))* (?:{_GOOD}|arranged|done|yours|accepted|agreed"
    rf"|granted"
    rf"|approved)",
    rf"(?:i am|we are) (?:{_GOOD}|happy|in|on board|satisfied)(?: with|$)|{_GOOD} (?:with|by|for) (?:me|us)",
    r"(?:that|this|it)(?: (?:will|would|should|can))? "
    r"(?:works|suits|(?:work|suit|do)(?= for| me| fine| great| well|$))|^works|^suits",
    r"(?:it is|that is|we have|you have|you got|have got)(?: yourself)? (?:a (?:done )?deal|an agreement)",
    r"you (?:got|can have|may have|have) (?:it|that)|you win|count me in|go ahead"
    r"|^(?:please )?book (?:it|that)",
    r"let us (?:do (?:it|that|this)|go with (?:that|it)|shake)|^that is (?:it|the one)$",
    r"^(?:ok|yes|fine|sure)(?: then)? (?:for|to|with|on)",
)
# All that may follow the assent in its clause.
_HARMLESS = (
    r"(?:i|we|me|us|it|that|this|those|these|is|a|an|the|your|to|of|on|at|as|with(?: you)?|by"
    r"|and|all"
    r"|for(?! you| your)|too|also|then|now|well|very|much|just|enough|please|thanks|sir|madam|yes|think|sure"
    r"|one"
    r"|offer|deal|plan|idea|terms?|proposal|demands?|requests?|conditions?|package|compromise|amount|option"
    rf"|agreement|arrangement|per|day|year|month|week|work|working|track|fund|book|\w+ly|{_GOOD})"
)
_TAIL = re.compile(rf"(?: {_HARMLESS})*")
_HEAD = re.compile(rf"(?:(?:{_HARMLESS}|oh|so|actually|believe|guess|okay|yes|would|will) )*")
_BARE_NO = re.compile(
    r"(?:(?:oh|well|sorry|um|uh|ok|actually|hell|absolutely|definitely|certainly|of course|i am afraid) )*"
    r"(?:(?:no|n|not|never|negative|wrong|incorrect|cancel|reject|not really|not quite|no way|no deal"
    r"|not at all"
    r"|that is (?:wrong|incorrect|not (?:right|correct|it|what i (?:meant|said)))|i would rather not"
    r"|i disagree)"
    r"(?: (?:thanks|sorry|sir|madam|please))* ?)+"
)
_PAUSE = re.compile(
    r"\b(?:(?:wait|hang on|hold on|hold up)(?: a (?:sec|second|minute|moment))?|stop|not yet)\b"
)
_LONGEST_BARE = 8  # words; it also bounds the time that the patterns can take


def says_yes(clause: Clause) -> bool:
    """Whether the clause, taken alone, is an unreserved yes."""
    text = clause.text
    if clause.asked or clause.lead in ("if", "unless") or len(clause.words) > 3 * _LONGEST_BARE:
        return False
    if any(pattern.search(text) for pattern in (NEGATION, REFUSAL, HEDGE, _REPORTED)):
        return False
    if len(clause.words) <= _LONGEST_BARE and _BARE_YES.fullmatch(text):
        return True
    return any(
        _HEAD.fullmatch(text, 0, assent.start()) and _TAIL.fullmatch(text, assent.end())
        for assent in _ASSENT.finditer(text)
    )


def says_no(clause: Clause) -> bool:
    """Whether the clause is a no and nothing else. A call to stop, as in "no wait", adds nothing to it."""
    return len(clause.words) <= _LONGEST_BARE and bool(_BARE_NO.fullmatch(_unpaused(clause)))


def _unpaused(clause: Clause) -> str:
    return " ".join(_PAUSE.sub("", clause.text).split())


def plain_answer(text: str) -> bool | None:
    """True for a bare yes, False for a bare no, and None for a line that says anything more or else."""
    try:
        clauses = clauses_of(re.sub(r"(?i)^\W*ya\W*$", "yes", text))  # beside other words it is "you"
    except UnclearError:
        return None
    clauses = [
        clause for clause in clauses if clause.lead or clause.text not in ("thanks", "please", "sorry")
    ]
    if not clauses or any(clause.asked or clause.lead for clause in clauses):
        return None
    if (said := [clause for clause in clauses if _unpaused(clause)]) and all(map(says_no, said)):
        return False
    return all(map(says_yes, clauses)) or None
