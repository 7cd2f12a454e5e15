"""From a line of English to plain tokens: no contractions, no separators in numbers, and idioms as single words."""

import re
import unicodedata

from dialman.acts import LONGEST_LINE
from dialman.errors import UnclearError

MOST_WORDS = 200  # punctuation counts too
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_TOKEN = re.compile(
    r"\d{1,2}:\d\d|\d{1,3}(?:(?:,\d{3})+|[. ]000)(?!\d)(?:\.\d+)?|\d{2,3},00(?!\d)|\d+(?:st|nd|rd|th)\b"
    r"|\d{1,15}(?:\.\d{1,6})?|[^\W\d_]+(?:'[a-z]+)?|[.,;!?%$€£]"
)
_ENDINGS = {"ll": "will", "ve": "have", "re": "are", "d": "would", "m": "am"}
_IS = frozenset(["it", "that", "what", "there", "here", "he", "she", "how", "who", "mine"])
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
        "i see": "gotcha",
        "yes": "yeah yea yah yep yup yeh aye ys yse",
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
        "forty": "fourty",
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
    "fine": r"no (?:problem|worries|objections?)|not a problem|(?:why|y) not(?= [.,!?]|$)|all right",
    "except": r"(?:(?<=anything )|(?<=everything )|(?<=any day )|(?<=any time ))but",
    "percent": r"per cent",
    "oclock": r"o clock",
    "without": r"w o",
    "instead": r"instead of|rather than|in place of|as opposed to",
}
_IDIOM = re.compile("|".join(rf"\b(?P<{word}>{pattern})\b" for word, pattern in _IDIOMS.items()))


def tokens_of(line: str) -> list[str]:
    """A person's line in tokens. Raises `UnclearError` for one that is too long."""
    tokens = tokenize(line[:LONGEST_LINE])
    if len(line) > LONGEST_LINE or len(tokens) > MOST_WORDS:
        raise UnclearError(f"That is too long to follow. Can you say it in under {MOST_WORDS} words?")
    return tokens


def tokenize(text: str) -> list[str]:
    """Words, numbers and the marks that end a clause."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub(r"[’‘`´]", "'", text)
    text = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", text)
    text = re.sub(r"(?:(?<![^\s(=:$€£])[-–]|−)(?=[$€£]?\d)|\bnegative (?=\d)", " minus ", text)
    text = re.sub(r"\s[-–—]+\s|[–—]|\n", " , ", text).replace("&", " and ").replace("+", " and ")
    text = re.sub(r"(?<![\d,])(\d+),(\d\d?)(?= ?(?:k\b|€|eur))(?<!,00)", r"\1.\2", text)  # a decimal comma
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
