"""Sentences for a negotiation's speech acts: the role's own, else the scenario's, else the defaults."""

import re
import tomllib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialman.core.scale import Scale, number_in
from dialman.domains.negotiation.game.history import ARGUMENTS_THAT_COUNT
from dialman.domains.negotiation.spec import Sentences, Spec
from dialman.domains.negotiation.text.names import Names
from dialman.text import joined

ANY_OPTION = "any"
PLACEHOLDERS = ("package", "option", "issue", "topic")
PLACEHOLDER = re.compile(r"\{(\w+)\}")

_PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
DEFAULTS: dict[str, Sentences] = _PHRASES["acts"]
REMARKS: dict[str, Sentences] = _PHRASES["remarks"]
_MUST_NAME_THE_ISSUE = ("ask_", "state_")


class Pool(NamedTuple):
    """Ways to say one thing, and the words to fill them with."""

    templates: tuple[str, ...]
    words: Mapping[str, str]
    spare: tuple[str, ...] = ()

    def filled(self, template: str) -> str:
        text = PLACEHOLDER.sub(lambda match: self.words[match[1]], template)
        return capitalised(text) if template.startswith("{") else text


class Variety:
    """One speaker's use of sentences: none comes again while another of its pool has been said less often."""

    def __init__(self, start: int, used: Counter[str] | None = None) -> None:
        self._start, self._used = start, Counter(used)

    def copy(self) -> "Variety":
        return Variety(self._start, self._used)

    def say(self, pool: Pool, spare: Sequence[str] = ()) -> str:
        """The `spare` templates serve once the pool's own are used up."""
        first = self._start % len(pool.templates)
        template = min(
            (*pool.templates[first:], *pool.templates[:first], *spare, *pool.spare),
            key=self._used.__getitem__,
        )
        self._used[template] += 1
        return pool.filled(template)


class Wording:
    """`about` maps issues to options as the speaker types them, or to "" where only the issue is named."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self.names = spec, Names(spec)
        self._roles = list(spec.roles.values())
        self._remembered: dict[Hashable, Pool] = {}

    def pool(self, side: int, kind: str, about: Mapping[str, str]) -> Pool:
        # Finding it anew would take a third of a reply's time.
        key = (side, kind, *about.items())
        if key not in self._remembered:
            words = self._words(side, kind, about)
            # A role may have a single reason on an issue, which it should not give twice running.
            spare = self._defaults(kind, about, words) if self._has_few_reasons(side, kind, about) else ()
            self._remembered[key] = Pool(self._templates(side, kind, about, words), words, spare)
        return self._remembered[key]

    def is_authors(self, side: int, kind: str) -> bool:
        """Whether the scenario has its own sentences for this kind of act."""
        return bool(self._roles[side].wording.get(kind) or self._spec.wording.get(kind))

    def _templates(
        self, side: int, kind: str, about: Mapping[str, str], words: Mapping[str, str]
    ) -> tuple[str, ...]:
        arguments = self._arguments(side, about) if kind == "provide_argument" else []
        for source in (arguments, self._roles[side].wording.get(kind), self._spec.wording.get(kind)):
            if found := usable(source or [], words, naming=kind.startswith(_MUST_NAME_THE_ISSUE)):
                return found
        return self._defaults(kind, about, words)

    def _has_few_reasons(self, side: int, kind: str, about: Mapping[str, str]) -> bool:
        arguing = kind == "provide_argument" and not self.is_authors(side, kind)
        return arguing and 0 < len(self._arguments(side, about)) < ARGUMENTS_THAT_COUNT

    def _defaults(self, kind: str, about: Mapping[str, str], words: Mapping[str, str]) -> tuple[str, ...]:
        for issue, option in about.items() if kind == "provide_argument" else ():
            if (upward := self._direction(issue, option)) is not None:
                return usable(REMARKS["argue_up" if upward else "argue_down"], words)
        naming = kind.startswith((*_MUST_NAME_THE_ISSUE, "provide_"))
        return usable(DEFAULTS[kind], words, naming=naming) or ("Let me think.",)

    def _arguments(self, side: int, about: Mapping[str, str]) -> Sentences:
        issue, option = next(iter(about.items()), ("", ""))
        pools = self._roles[side].arguments.get(issue, {})
        if pools.get(option) or not pools:
            return pools.get(option, [])
        # A role's reasons for having its way would be nonsense as reasons for its worst option.
        return [] if self._is_worst(side, issue, option) else pools.get(ANY_OPTION, [])

    def _is_worst(self, side: int, issue: str, option: str) -> bool:
        points = dict(self._spec.corners(side, issue))
        here = points.get(self._spec.options(issue).index(option))
        return here == min(points.values()) < max(points.values())

    def _words(self, side: int, kind: str, about: Mapping[str, str]) -> dict[str, str]:
        names, terms = self.names, {issue: option for issue, option in about.items() if option}
        option = package = names.package(terms)
        if self._spec.priorities and terms:
            option = f"{joined([names.term(*term) for term in terms.items()])} for me"
        elif kind == "provide_argument":
            option = joined([self._argued_for(*term) for term in terms.items()])
        issues, topics = (joined([*map(name, about)]) for name in (names.issue, names.topic))
        return {"package": package, "option": option, "issue": issues, "topic": topics}

    def _argued_for(self, issue: str, option: str) -> str:
        upward = self._direction(issue, option)
        return (
            self.names.term(issue, option) if upward is None else self.names.direction(issue, upward=upward)
        )

    def _direction(self, issue: str, option: str) -> bool | None:
        """Whether it is the highest figure, or None if it is neither end. Nobody argues for an end, only towards it."""
        options = self._spec.options(issue)
        if not isinstance(options, Scale):
            figures = {each: figure for each in options if (figure := number_in(each)) is not None}
            is_labelled = option in self._spec.labels.get(issue, {})
            if len(figures) < len(options) or is_labelled or self._spec.priorities or self._spec.stances:
                return None
            options = sorted(figures, key=figures.__getitem__)
        return {options[0]: False, options[-1]: True}.get(option)


def usable(sentences: Sentences, words: Mapping[str, str], *, naming: bool = False) -> tuple[str, ...]:
    """The sentences that can be filled in. With `naming` and an issue, those that have a place for it."""
    fillable, needed = {name for name in words if words[name]}, naming and bool(words.get("topic"))
    places = {sentence: set(PLACEHOLDER.findall(sentence)) for sentence in sentences}
    return tuple(
        sentence for sentence, names in places.items() if names <= fillable and (names or not needed)
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
