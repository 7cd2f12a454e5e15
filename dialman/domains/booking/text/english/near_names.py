"""A service whose name is said only in part or only nearly: "photos", "ful servcie", or "breaks" for brakes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.booking.text.english.setting import Setting
from dialman.language.vocabulary import Meaning, Span, phrase, stem
from dialman.text import nearest

_ALIKE = 0.82
_SHORTEST = 5  # letters of a single word
_GLUE = frozenset(["a", "an", "the", "in", "of", "and", "my", "for", "on", "to", "up", "out", "off"])

Names = dict[tuple[str, ...], Meaning]


def with_services(spans: Sequence[Span], tokens: Sequence[str], setting: Setting) -> list[Span]:
    stems = [*map(stem, tokens)]
    names = {
        phrase(name): Meaning(topic.name, value)
        for topic in setting.topics
        if topic.name in setting.services
        for value in topic.options
        for name in (value, *topic.synonyms.get(value, ()))
    }
    # A swimming school's callers all speak of swimming, whatever else than a baby swim they want.
    trade = {*map(_root, phrase(setting.title))}
    spans = [
        span
        for span in spans
        if span.meanings[0] not in names.values()
        or tuple(stems[span.start : span.end]) in names
        or not {*map(_root, stems[span.start : span.end])} <= trade
    ]
    if whole := _split(stems, names):
        spans = [*(span for span in spans if span.end <= whole.start or whole.end <= span.start), whole]
    own = [span for span in spans if span.meanings[0] in names.values()]
    if not own:
        unasked = {name: meaning for name, meaning in names.items() if meaning.topic not in setting.given}
        near = _misspelt(stems, unasked) or _scattered(stems, unasked)
        apart = [span for span in spans if not near or span.end <= near.start or near.end <= span.start]
        return [*apart, near] if near else apart
    parts = [span for span in own if span.end == span.start + 1 and (stems[span.start],) not in names]
    settled = [_as_meant(span, stems, names) for span in parts]
    # In "graduation portraits", a part that could be of several only goes with the name before it.
    ends = {span.end for span in own if span not in parts}
    kept = [span for span in settled if len(span.meanings) == 1 or span.start not in ends]
    # In "screen replacement", the first part says which it is, though there is a battery replacement.
    leading = {name[0] for name in names if len(name) > 1}
    ends = {span.end for span in kept if len(span.meanings) == 1 and stems[span.start] in leading}
    kept = [span for span in kept if span.start not in ends]
    return [*(span for span in spans if span not in parts), *kept]


def _as_meant(part: Span, stems: Sequence[str], names: Names) -> Span:
    """Of the services that share a word, as "photos" is shared, those whose names the line says most of."""
    rivals = dict.fromkeys(meaning for name, meaning in names.items() if stems[part.start] in name)
    roots = {*map(_root, stems)}
    said = {
        rival: max(_share_said(name, roots) for name, meaning in names.items() if meaning == rival)
        for rival in rivals
    }
    best = tuple(rival for rival in said if said[rival] == max(said.values()))
    return part._replace(meanings=best or part.meanings)


def _share_said(name: Sequence[str], roots: set[str]) -> float:
    words = {*map(_root, {*name} - _GLUE)}
    return len(words & roots) / max(len(words), 1)


def _root(word: str) -> str:
    """The same for "trim", "trimmed" and "trimming"."""
    return re.sub(r"(?<=\w\w)(\w)\1?(?:ing|ed)$", r"\1", word)


def _split(stems: Sequence[str], names: Names) -> Span | None:
    """A word that is written as two, such as "book keeping"."""
    joined = ((start, (first + second,)) for start, (first, second) in enumerate(pairwise(stems)))
    return next((Span(start, start + 2, (names[word],)) for start, word in joined if word in names), None)


def _misspelt(stems: Sequence[str], names: Names) -> Span | None:
    """One word must have the very letters of a name, as any word is near to many others."""
    for start, word in enumerate(stems):
        pair = stems[start : start + 2]
        rivals = {
            " ".join(name): name for name in names if len(name) == 2 and _initials(name) == _initials(pair)
        }
        for rival in nearest(" ".join(pair), rivals, 1, _ALIKE):
            return Span(start, start + 2, (names[rivals[rival]],))
        for (first, *others), meaning in names.items() if len(word) >= _SHORTEST else ():
            if not others and first[:2] == word[:2] and sorted(first) == sorted(word):
                return Span(start, start + 1, (meaning,))
    return None


def _scattered(stems: Sequence[str], names: Names) -> Span | None:
    """A name whose words are all there, as in "the screen is cracked" for a cracked screen."""
    roots = {*map(_root, stems)}
    for name, meaning in names.items():
        if len(words := {*name} - _GLUE) > 1 and _share_said(name, roots) == 1:
            start = next(place for place, word in enumerate(stems) if _root(word) in map(_root, words))
            return Span(start, start + 1, (meaning,))
    return None


def _initials(words: Sequence[str]) -> list[str]:
    return [word[0] for word in words]
