"""A service whose name is only nearly said: "ful servcie", "fully serviced", or "breaks" for brakes."""

from dialman.domains.booking.text.english.setting import Setting
from dialman.language.vocabulary import Meaning, Span, phrase, stem
from dialman.text import nearest

_ALIKE = 0.82
_SHORTEST = 5  # letters of a single word


def near_service(tokens: list[str], setting: Setting) -> Span | None:
    """For a line that names none. One word must have the very letters of a name, as any is near to many others."""
    names = {
        " ".join(phrase(name)): Meaning(topic.name, value)
        for topic in setting.topics
        if topic.name in setting.services and topic.name not in setting.given
        for value in topic.options
        for name in (value, *topic.synonyms.get(value, ()))
    }
    stems = [*map(stem, tokens)]
    for start, word in enumerate(stems):
        pair = " ".join(stems[start : start + 2])
        rivals = [name for name in names if " " in name and _initials(name) == _initials(pair)]
        for name in nearest(pair, rivals, 1, _ALIKE):
            return Span(start, start + 2, (names[name],))
        for name in names if len(word) >= _SHORTEST else ():
            if name[:2] == word[:2] and sorted(name) == sorted(word):
                return Span(start, start + 1, (names[name],))
    return None


def _initials(words: str) -> list[str]:
    return [word[0] for word in words.split()]
