"""Small typos, mended only towards the words that matter to a reading."""

import re
from collections.abc import Iterable

from dialman.language.numbers import NUMBER_WORDS
from dialman.text import nearest

_CUES = """accept acceptable unacceptable agree agreed disagree reject refuse decline offer propose suggest
halfway because important priority prefer sounds thanks hello goodbye correct wrong morning afternoon
include thousand hundred percent without second please deal okay sure"""
# Ordinary words that lie a slip away from a cue or from a likely option.
_ORDINARY = """about access accent accident after afford agent along already also another card care cart
cast clod cloud coal cola collect come company connect could cost dear deals deadline decide define degree
desire fact fair feast fine fire first flood foot form forth from golf good great heart hell here hire hold
hole holy hose host house import impossible later least leave less logo lone loss love lower manage meal
might mile mind money month mooring mourning most much need nice night note office often other ours paint
part past percept plan plant play pleased point position possible prepare present pretty prior process
profit program progress project prove purpose quite rant real reason recent refuge regret relate remain rest
right sale seen send sent shall shirt shoot shore shot should show side sigh since slot solo some sore sort
sound start still sore than thank that their them then there these they thing think thinks third this those
though three through tree tired tried wait waiter want warn waste week were what when where while will with
within wonder word work worm would write wring your"""


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        targets = {*words, *_CUES.split(), *(word for word in NUMBER_WORDS if len(word) > 5)}
        self._known = targets | {*_ORDINARY.split(), *NUMBER_WORDS}
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(targets):
            if len(word) >= 4 and word.isalpha():
                self._by_initial.setdefault(word[0], []).append(word)

    def mended(self, word: str) -> str:
        if not 4 <= len(word) <= 30 or word in self._known or word.removesuffix("s") in self._known:
            return word
        slack = 1 if len(word) < 9 else 2
        rivals = [
            rival
            for rival in self._by_initial.get(word[0], ())
            # An ending makes another word, not a typo: "accepted", "warmer".
            if abs(len(rival) - len(word)) <= slack and not re.fullmatch(rf"{rival}(?:e?[dr]|ly|y)", word)
        ]
        slips = [rival for rival in rivals if _is_slip(word, rival)]
        return (slips or nearest(word, rivals, 1, 0.82) or [word])[0]


def _is_slip(word: str, rival: str) -> bool:
    """Two neighbours swapped, or one vowel for another: slips too large for a short word's similarity."""
    if len(word) != len(rival):
        return False
    wrong = [at for at in range(len(word)) if word[at] != rival[at]]
    if len(wrong) == 1:
        return len(word) > 4 and {word[wrong[0]], rival[wrong[0]]} <= set("aeiou")
    return len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(word) == sorted(rival)
