"""From a line of English to plain tokens: no contractions, numbers in digits, and idioms as single words."""

import re
import unicodedata
from decimal import Decimal

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_TOKEN = re.compile(
    r"\d{1,2}:\d\d|\d{1,3}(?:(?:,\d{3})+|[. ]000)(?!\d)(?:\.\d+)?|\d{2,3},00(?!\d)|\d+(?:st|nd|rd|th)\b"
    r"|\d{1,15}(?:\.\d{1,6})?|[^\W\d_]+(?:'[a-z]+)?|[.,;!?%$€£]"
)
_ENDINGS = {"ll": "will", "ve": "have", "re": "are", "d": "would", "m": "am"}
_IS = frozenset(["it", "that", "what", "there", "here", "he", "she", "how", "who"])
_SPELLINGS = {
    written: plain.split()
    for plain, spellings in {
        "can not": "can't cant cannot",
        "will not": "won't wont",
        "do not": "dont",
        "does not": "doesnt",
        "did not": "didnt",
        "is not": "isnt ain't aint",
        "are not": "arent",
        "would not": "wouldnt",
        "could not": "couldnt",
        "i am": "im",
        "i have": "ive",
        "you are": "youre",
        "you will": "youll",
        "that is": "thats",
        "what is": "whats",
        "let us": "let's lets",
        "want to": "wanna",
        "going to": "gonna",
        "you": "u ya",
        "your": "ur",
        "please": "pls plz",
        "thanks": "thx thanx ty cheers",
        "ok": "okay okey okie kk alright allright",
        "yes": "yeah yea yep yup yeh aye ys yse",
        "no": "nope nah",
        "hello": "hi hey hiya howdy greetings helo",
        "goodbye": "bye farewell",
        "because": "cause cuz coz bc",
        "though": "tho",
        "percent": "% pct",
        "dollar": "$ usd bucks",
        "euro": "€ eur",
        "pound": "£ gbp",
        "hour": "hr hrs",
        "oclock": "o'clock",
        "first": "1st",
        "second": "2nd",
        "third": "3rd",
        "fourth": "4th",
        "monday": "mon",
        "tuesday": "tue tues",
        "wednesday": "wed weds",
        "thursday": "thu thur thurs",
        "friday": "fri",
    }.items()
    for written in spellings.split()
}
_IDIOMS = {
    "hello": r"(?<!\w )good (?:morning|afternoon|evening|day)(?= [.,!]|$| i | my )"
    "|(?:nice|pleased) to meet you",
    "thanks": r"thank you|many thanks",
    "if": r"(?:as|so) long as|provided(?: that)?|providing|on (?:the |1 |one )?condition|assuming|subject to",
    "halfway": r"half way|(?<=meet )in the middle|(?<=meet me )in the middle|split(?:ting)? the difference"
    r"|middle ground|in between|midway",
    "fine": r"no (?:problem|worries|objections?)|not a problem|why not(?= [.,!?]|$)|all right",
    "except": r"(?:(?<=anything )|(?<=everything )|(?<=any day )|(?<=any time ))but",
    "percent": r"per cent",
    "oclock": r"o clock",
    "without": r"w o",
    "instead": r"instead of|rather than|in place of|as opposed to",
}
_IDIOM = re.compile("|".join(rf"\b(?P<{word}>{pattern})\b" for word, pattern in _IDIOMS.items()))

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 1000, "k": 1000, "grand": 1000, "million": 1_000_000}
# After these, "one" is a pronoun.
_BEFORE_PRONOUN = re.compile(
    r"that|this|the|which|no|any|another|other|without|first|second|third|fourth|last|middle|\w+(?:ier|est)"
    r"|later|morning|afternoon|\w+day"
)


def tokenize(text: str) -> list[str]:
    """Words, numbers and the marks that end a clause."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"[’‘`´]", "'", text)
    text = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", text)
    text = re.sub(r"(?:(?<![^\s(=:$€£])[-–]|−)(?=[$€£]?\d)|\bnegative (?=\d)", " minus ", text)
    text = re.sub(r"\s[-–—]+\s|[–—]|\n", " , ", text).replace("&", " and ").replace("+", " and ")
    words = [word for token in _TOKEN.findall(text) for word in _spelled_out(token)]
    return _IDIOM.sub(lambda idiom: idiom.lastgroup or "", " ".join(words)).split()


def _spelled_out(token: str) -> list[str]:
    if token in _SPELLINGS:
        return _SPELLINGS[token]
    if token[0].isdigit():
        if token.endswith(",00"):  # a thousand with a zero left off
            token += "0"
        return [re.sub(r"[, ]|\.(?=000$)", "", token)]
    word, _, ending = token.partition("'")
    if ending == "t":
        return [word.removesuffix("n"), "not"]
    if ending == "s":
        return [word, "is"] if word in _IS else [word]
    return [word, _ENDINGS[ending]] if ending in _ENDINGS else [word + ending]


def number(token: str) -> Decimal | None:
    return Decimal(token) if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", token) else None


def in_digits(tokens: list[str]) -> list[str]:
    """Write "ninety thousand" and "90 k" as 90000, and "am" and "pm" after a time or a day as words."""
    written: list[str] = []
    at = 0
    while at < len(tokens):
        token, previous = tokens[at], written[-1] if written else ""
        value, end = _number_at(tokens, at)
        if token in ("am", "pm") and (previous in WEEKDAYS or re.fullmatch(r"\d\d?(?:[:.]?\d\d)?", previous)):
            token = "morning" if token == "am" else "afternoon"
        elif token == "one" and end == at + 1 and _BEFORE_PRONOUN.fullmatch(previous):
            pass
        elif value is not None and (end > at + 1 or not token[0].isdigit()):
            token = f"{value.normalize():f}"
        written.append(token)
        at = max(end, at + 1)
    return written


def _number_at(tokens: list[str], at: int) -> tuple[Decimal | None, int]:
    """The number that starts at `at`, and where it ends."""
    total, part, end = Decimal(0), number(tokens[at]), at + 1
    if tokens[at] in NUMBER_WORDS:
        part = Decimal(NUMBER_WORDS[tokens[at]])
    elif tokens[at] == "a" and tokens[end : end + 1] in (["hundred"], ["thousand"], ["million"]):
        part = Decimal(1)
    if part is None:
        return None, at
    while end < min(len(tokens), at + 12):
        word, previous = tokens[end], tokens[end - 1]
        if word in _SCALES and part:
            part *= _SCALES[word]
            if word != "hundred":
                total, part = total + part, Decimal(0)
        elif word in NUMBER_WORDS and (
            previous in ("hundred", "thousand", "million", "and")
            or (NUMBER_WORDS.get(previous, 0) >= 20 and NUMBER_WORDS[word] < 10)
        ):
            part += NUMBER_WORDS[word]
        elif not (
            word == "and" and previous == "hundred" and "".join(tokens[end + 1 : end + 2]) in NUMBER_WORDS
        ):
            break
        end += 1
    return total + part, end
