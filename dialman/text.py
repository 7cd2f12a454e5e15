"""Text from people and files, made safe to show and fit to compare, and numbers as people write them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from dialman.errors import InputError

# Control characters other than tab and newline, direction overrides, and lone surrogates.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Replace every character that could steer a terminal."""
    return _HARMFUL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def composed(text: str) -> str:
    """Each accent joined to its letter. Some keyboards and programs write the two apart."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The one spelling in which names are compared: lower case, with accents composed."""
    return composed(composed(text).casefold())


def unhyphenated(name: str) -> str:
    """A scenario's name for something as words. A hyphen beside a digit stays, as in 9-5."""
    return re.sub(r"(?<=[^\W\d])-(?=[^\W\d])|_", " ", name)


def figure(value: float, decimals: int = 6, *, grouped: bool = True) -> str:
    """A number such as -1,234,567.5: never with an exponent, trailing zeros or the noise of rounding."""
    return format(Decimal(f"{round(value, decimals) + 0.0:.14g}"), ",f" if grouped else "f")


def rough(value: float) -> str:
    """An estimate, with as many decimals as a reader wants, whether points run to 1 or to 1,000."""
    return figure(value, 0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 2)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def no_formula(text: str) -> str:
    """Text for a CSV cell, which a spreadsheet will not run as a formula."""
    line = one_line(text)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line


def quoted(text: str) -> str:
    """A user's word as an error message repeats it: short, on one line and in quotes."""
    return f"'{one_line(text[:60])}{'…' if len(text) > 60 else ''}'"


def joined(parts: Sequence[str], last: str = "and") -> str:
    """Unlike `listed`, this never cuts a list short: an offer must be said whole."""
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listed(words: Iterable[str], last: str = "or") -> str:
    """'a, b or c', cut short where the list is long."""
    *rest, final = list(words) or ["nothing"]
    if len(rest) > 15:
        return f"{', '.join(rest[:12])} {last} {len(rest) - 11} more"
    return f"{', '.join(rest)} {last} {final}" if rest else final


def nearest(word: str, choices: Iterable[str], most: int = 3, cutoff: float = 0.5) -> list[str]:
    return difflib.get_close_matches(folded(word[:100]), list(choices), most, cutoff)


def pick(word: str, choices: Iterable[str], what: str) -> int:
    """The position of `word` among `choices`, whatever its letter case."""
    names = list(choices)
    for position, name in enumerate(names):
        if folded(name) == folded(word.strip()):
            return position
    raise InputError(f"There is no {what} {quoted(word)}. Choose {listed(names)}.")
