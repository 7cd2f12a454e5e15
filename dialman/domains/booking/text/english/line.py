"""A line in one plain spelling, in which each thing that exact code has found stands as a mark."""

import re
from collections.abc import Callable
from datetime import date
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from dialman.domains.booking.names import is_day
from dialman.language.numbers import in_digits
from dialman.language.tokens import MONTHS, WEEKDAYS, tokens_of

DAY, TIME, VALUE, NUMBER, DETAIL = "<day>", "<time>", "<value>", "<number>", "<detail>"
ASK_WHEN = "When would you like to come?"
NOT_CAUGHT = "Sorry, I did not catch when you would like to come. Which day or time suits you?"
WHICH_DATE = "I don't know the dates of holidays. Which date do you mean?"
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
_PLACES = {word: place for place, word in enumerate(ORDINALS, 1)} | {"thirtieth": 30}
_ORDINAL = re.compile(rf"\b(?:(twenty|thirty) (?={'|'.join(ORDINALS[:9])}))?({'|'.join(_PLACES)})\b")
_DAY_WORD = r"(?:mon|tues?|weds?|thur?s?|fri|sat|sun)(?:[a-z]*day)?s?"
# What the tokens would lose, and shorthand that only callers use.
_AS_TYPED = [
    (r"\b(\d\d?)/(?=\d\d? ?[ap]m)", r"\1 or "),
    (r"\b(\d{1,4})([/.-])(\d\d?)\2(\d{1,4})\b", r"\1 slash \3 slash \4"),
    (r"(?<=\d)/(?=\d)", " slash "),
    (r"(?:(?<=\bon )|\b(?=2[4-9]|3[01]))(\d\d?)\.(0[1-9]|1[0-2])\b(?! ?[ap]m)", r"\1 slash \2"),
    (rf"\b({_DAY_WORD}) ?[-–] ?(?={_DAY_WORD}\b)", r"\1 to "),
    (r"(?<=\d)( ?[ap]m)? ?[-–] ?(?=\d)|(?<=\d)(st|nd|rd|th)[-–](?=\d)", r"\1\2 to "),
    (r"\bw/c\b", "week of"),
    (r"\b([a-z])\.([a-z])\.([a-z])\b", r"\1\2\3"),
    (r"(?<=[a-z]) ?/ ?(?=[a-z]{3})", " or "),
    (r"(?<=\d)\+", " onwards"),
    (r"\b(?:tmrw?|tmw|tomoz?|2morr?ow?|2mrw)\b", "tomorrow"),
    (r"\b2day\b", "today"),
    (r"^\s*(?:[👍👌✅][\U0001f3fb-\U0001f3ff\ufe0f]?\s*)+[.!]*\s*$", "yes"),
    (r"\bb4\b", "before"),
    (r"\b(jan|feb|mar|apr|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|dr|mrs?|ms)\.(?= ?\w)", r"\1 "),
    (r"\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|noon)ish\b", r"\1 ish"),
    (r"(?:(?<=\bthe )|(?<=\btwenty[ -]))for(th|teenth)\b", r"four\1"),
    (r"\btwel(?:v|ve)?th\b", "twelfth"),
    (r"\beigth\b", "eighth"),
    (r"\bnineth\b", "ninth"),
    (r"\binstead (?!of\b)", "instead, "),  # as the tokens spell "instead of" with one word
]
_AS_TOKENS = [
    (r"\b([ap]) m\b", r"\1m"),
    (r"\b(?:till?|untill)\b", "until"),
    (r"\b([b-hj-z]) ([a-z]) ([b-hj-z])\b", r"\1\2\3"),  # spelt out, as "m o t" is
    (r"(?<=\bat )(?:to|too)(?= oclock| pm| thirty)", "2"),  # as speech is sometimes written down
    (r"(?<=\bat )for(?= oclock| pm| thirty)", "4"),
    (r"(?<=\bat )ate\b", "8"),
    (r"(?<=\bat )won\b", "1"),
    (
        r"(?<=\bnot this week)( ,)? (?:but )?(?:next|the one after)(?= [,.?!]| please| for|$)",
        " but next week",
    ),
    (
        rf"\b(not this {_DAY_WORD})(?: though)?(?: ,)? (?:but )?(?:the )?next(?: one)?(?= [,.?!]| please| for|$)",
        r"\1 , the one after",
    ),
    (r"\bhave a (?:good|nice|lovely|great) \w+(?= [,.!]| bye|$)", "goodbye"),  # which asks for no weekend
    (rf"(?<=\dth) ,(?= (?:{'|'.join(MONTHS)})(?: [,.?!]| at|$))", ""),
    (r"\bthis side of\b", "before"),
    (r"(?<=\bthis week )(n?or|and) next(?= [,.?!]| please| for|$)", r"\1 next week"),
    (r"\b(?:the )?(week(?:end)?) after this(?: one)?(?= [,.?!]| please| for|$)", r"next \1"),
    (r"\b(days?|weeks?) (?:ahead|in advance|prior)(?: of| to)?\b", r"\1 before"),
    (r"\b1th half of the day\b", "morning"),
    (r"\b2th half of the day\b", "afternoon"),
    (r"\bnxt\b", "next"),
    (r"\bwk(s?)\b", r"week\1"),
    (r"\bwke?nd\b|\bweek end\b", "weekend"),
    (r"\barvo\b|\baft\b", "afternoon"),
    (r"\b(any|some) time\b", r"\1time"),
    (r"\b(?:a )?fortnight\b", "2 weeks"),
    (r"\b(?:a )?couple (?:of )?(?=day|week|month|hour)", "2 "),
    (r"\bone(?= (?:[ap]m|oclock|fifteen|thirty|forty|ish|week|in the)\b)", "1"),
    (r"\b(tomorrow|today|sat|sun|\d+th) pm\b", r"\1 afternoon"),
    (r"\b(tomorrow|today|sat|sun|\d+th) am\b(?! i)", r"\1 morning"),
    (r"\bone(?= morning| afternoon| evening)", "some"),
    (r"\btonight\b", "this evening"),
    (r"\b(?:12 )?(?:noon|midday)\b", "noon"),
    (r"\bmidnight\b", "12 am"),
]
_LIMITS = ("before", "after", "until", "between", "around", "except")
_OFTEN_MISSPELT = (
    *WEEKDAYS,
    *MONTHS[:2],
    *MONTHS[7:],
    "tomorrow",
    "afternoon",
    "morning",
    "evening",
    "weekend",
)


class Mention(NamedTuple):
    """Something that a line names. Whether it is wanted is for the tagger to say."""

    kind: str
    shown: str  # the word that the tagger sees in its place
    terms: tuple[str, ...] = ()  # alternatives
    slot: str = ""  # of a value
    question: str = ""  # what must be asked before it can be used
    weekday: str = ""  # where a day was named by nothing else
    shift: int | None = None  # days or minutes from whatever is being spoken of
    said: str = ""

    @property
    def day(self) -> date | None:
        """Where it is a single day, and not in doubt."""
        is_one = self.kind == DAY and len(self.terms) == 1 and not self.question and is_day(self.terms[0])
        return date.fromisoformat(self.terms[0]) if is_one else None


def plain(text: str, is_word: Callable[[str], bool]) -> list[str]:
    """Tokens with numbers in digits, and each ordinal as `2th` is. What `is_word` knows is never a typo."""
    text = text.casefold()
    for pattern, spelling in _AS_TYPED:
        text = re.sub(pattern, spelling, text)
    pairs = pairwise([*tokens_of(text), ""])
    text = " ".join(token if is_word(token) else _respelt(token, following) for token, following in pairs)
    text = re.sub(r"(?<=\d)(?:st|nd|rd)\b", "th", _ORDINAL.sub(_in_figures, text))
    for pattern, spelling in _AS_TOKENS:
        text = re.sub(pattern, spelling, text)
    text = " ".join(in_digits(text.split()))
    return re.sub(r"\b([1-5]th) 1\b(?! \d| morning| afternoon| oclock)", r"\1 one", text).split()


def _respelt(token: str, following: str) -> str:
    is_lead = re.fullmatch(rf"\d.*|the|noon|lunch|half|next|{_DAY_WORD}", following)
    if len(token) < 5 - bool(is_lead) or token.removesuffix("s") in _OFTEN_MISSPELT:
        return token
    rivals = [word for word in (*_OFTEN_MISSPELT, *_LIMITS * bool(is_lead)) if word[0] == token[0]]
    return next(iter(get_close_matches(token, rivals, 1, 0.8)), token)


def _in_figures(ordinal: re.Match[str]) -> str:
    return f"{ {'twenty': 20, 'thirty': 30}.get(ordinal[1], 0) + _PLACES[ordinal[2]] }th"


class Line:
    """A mark, such as `<r>`, has no digit or word in it, so that what it stands for is read only once."""

    MARK = re.compile(r"<[q-z]+>")

    def __init__(self) -> None:
        self.text = ""
        self.found: dict[str, Mention] = {}

    def mark(self, mention: Mention, said: str) -> str:
        mark = f"<{''.join(chr(ord('q') + int(digit)) for digit in str(len(self.found)))}>"
        self.found[mark] = mention._replace(said=self.MARK.sub(lambda inner: self.found[inner[0]].said, said))
        return mark

    def take(self, pattern: str, read: Callable[[re.Match[str]], Mention | None]) -> None:
        def marked(match: re.Match[str]) -> str:
            return match[0] if (mention := read(match)) is None else self.mark(mention, match[0])

        self.text = re.sub(rf"(?<![^ ])(?:{pattern})(?![^ ])", marked, self.text)
