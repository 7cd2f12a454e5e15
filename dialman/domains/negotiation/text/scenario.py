"""What every negotiation scenario shares: its issues, and its packages in words and as numbers."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dialman.acts import Act
from dialman.core.dialogue import Facts, Package, Stakes
from dialman.core.domain import Scenario
from dialman.core.scale import Scale
from dialman.domains.negotiation.game.preferences import Corners, points_at
from dialman.domains.negotiation.game.table import KINDS, NO_LIMIT, Terms, option_of, with_option
from dialman.domains.negotiation.spec import Span, Spec
from dialman.domains.negotiation.text.acts import ABOUT_AN_ISSUE, ACTS, SHORT_FORMS, alternatives
from dialman.domains.negotiation.text.wording import Wording
from dialman.domains.negotiation.warnings import warnings
from dialman.language.lexicon import Lexicon, Range, Topic
from dialman.text import joined
from dialman.users.automaton import ActAutomaton
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.language.reading import Context

DEFAULT_ROUNDS = 20


class NegotiationScenario(Scenario):
    USUAL_CORPUS = "casino"
    PROVENANCE = (
        "From the corpus, simulated users take only the order of their acts. What they want, what they offer and "
        "whether they agree come from their profiles. To learn all of it from data, see: dialman new --from"
    )
    kinds: tuple[str, ...] = KINDS

    def __init__(self, spec: Spec, data: dict[str, Any]) -> None:
        self.spec, self.data = spec, data
        self.name, self.title, self.story = spec.name, spec.title or spec.name, spec.briefing
        first, second = spec.roles
        self.roles = (first, second)
        self.issues = {issue: spec.options(issue) for issue in spec.issues}
        self.ranges = {issue: scale for issue, scale in self.issues.items() if isinstance(scale, Scale)}
        self.no_deal = [float(role.no_deal) for role in spec.roles.values()]
        self.divides = bool(spec.priorities)
        self.wording = Wording(spec)

    @cached_property
    def terms(self) -> Terms:
        spec = self.spec
        rounds = spec.rounds or (NO_LIMIT if spec.acts else DEFAULT_ROUNDS)
        terms = Terms(issues=len(self.issues), act_limit=spec.acts or NO_LIMIT, turn_limit=2 * rounds)
        terms.act_cost = float(spec.act_cost)
        shift = 0
        for issue, options in enumerate(self.issues.values()):
            bits = len(options).bit_length()
            terms.options[issue], terms.shift[issue] = len(options), shift
            terms.field[issue] = ((1 << bits) - 1) << shift
            shift += bits
        return terms

    def options(self, issue: str, side: int) -> Sequence[str]:
        """An issue's options by position, as `side` says them: of divided units, each names its own share."""
        return self.issues[issue][::-1] if side and self.spec.priorities else self.issues[issue]

    def pack(self, words: Mapping[str, str], side: int) -> int:
        package = 0
        for position, issue in enumerate(self.issues):
            if issue in words:
                package = with_option(
                    self.terms, package, position, self.options(issue, side).index(words[issue])
                )
        return package

    def unpack(self, package: int, side: int) -> Package:
        return {
            issue: self.options(issue, side)[option]
            for position, issue in enumerate(self.issues)
            if (option := option_of(self.terms, package, position)) >= 0
        }

    def corners(self, side: int) -> list[Corners]:
        """By issue, (position, points) pairs. Of divided issues, the points are the units kept."""
        return self._corners[side]

    @cached_property
    def _corners(self) -> list[list[Corners]]:
        if self.spec.priorities:
            return [
                [[*enumerate(map(float, self.options(issue, side)))] for issue in self.issues]
                for side in (0, 1)
            ]
        return [[self.spec.corners(side, issue) for issue in self.issues] for side in (0, 1)]

    def stakes(self, side: int, mine: Sequence[Corners], theirs: Sequence[Corners]) -> Stakes:
        points = {}
        for issue, *rows in zip(self.issues, mine, theirs, strict=True):
            options = self.options(issue, side)
            places = sorted({near(at) for row in rows for at, _ in row for near in (math.floor, math.ceil)})
            places = places[::-1] if side and self.spec.priorities else places
            pairs = zip(*(points_at(row, places).tolist() for row in rows), strict=True)
            points[issue] = {
                options[place]: (own, other) for place, (own, other) in zip(places, pairs, strict=True)
            }
        return Stakes(points, (self.no_deal[side], self.no_deal[1 - side]), self.ranges)

    def favourite(self, issue: str, side: int) -> str:
        """The option that `side` likes best."""
        return self.issues[issue][round(max(self.spec.corners(side, issue), key=lambda corner: corner[1])[0])]

    def middle(self, issue: str) -> str:
        """An option for an example, which tells nothing about either side."""
        options = self.issues[issue]
        stride = options.stride(20) if isinstance(options, Scale) else 1
        return options[len(options) // 2 // stride * stride]

    def act_model(self, users: UserSource | None) -> ActAutomaton:
        """The simulated users' model, whose symbols are `side * len(kinds) + kind`."""
        if users is None:
            return ActAutomaton.uniform(2 * len(self.kinds))
        from dialman.users.fitting import fit_users

        return fit_users(users, self.roles, [f"{side} {kind}" for side in (0, 1) for kind in self.kinds])

    def warnings(self) -> list[str]:
        units = self.spec.priorities or [1.0] * len(self.issues)
        first, second = (
            [
                [(at, unit * points) for at, points in row]
                for unit, row in zip(units, self.corners(side), strict=True)
            ]
            for side in (0, 1)
        )
        return warnings(self.spec, self.stakes(0, first, second))

    def long_name(self, word: str) -> str | None:
        word = word.casefold().replace("-", "_")
        name = SHORT_FORMS.get(word, word)
        return name if name in self.kinds else None

    def is_act(self, word: str) -> bool:
        return self.long_name(word) is not None

    def act_help(self) -> Facts:
        several, first = len(self.issues) > 1, next(iter(self.issues))
        words = [f"{issue}=" * several + self.middle(issue) for issue in self.issues]
        samples = {"offer": " ".join(words[:2]), "option": words[0], "issue": first, "": ""}
        found = [
            (f"{kind} {samples[act.takes]}".strip(), act.help)
            for kind, act in ACTS.items()
            if kind in self.kinds
        ]
        if several:
            other = " ".join(f"{issue}={options[0]}" for issue, options in list(self.issues.items())[:2])
            found.append((f"{found[0][0]} or {other}", "Let them choose between up to three packages."))
            found.append(("accept second", "Take one of their packages, by its place or by a term."))
        return found

    def packages(self, act: Act) -> list[Package]:
        """Those that a resolved act names."""
        first = next(iter(self.issues))
        return [{name or first: word for name, word in part} for part in alternatives(act.arguments) if part]

    def paraphrase(self, act: Act) -> str:
        if act.kind not in ACTS or not act.arguments:
            return ACTS[act.kind].bare if act.kind in ACTS else super().paraphrase(act)
        if act.kind in ABOUT_AN_ISSUE:
            return ACTS[act.kind].about.format(self.wording.names.topic(act.arguments[0].value))
        if act.kind == "provide_argument":
            return ACTS[act.kind].about.format(
                self.wording.pool(0, act.kind, self.packages(act)[0]).words["option"]
            )
        return ACTS[act.kind].about.format(
            ", or else ".join(map(self.wording.names.package, self.packages(act)))
        )

    def describe(self, package: Package) -> str:
        return joined([self.wording.names.term(*term) for term in package.items()])

    def value(self, issue: str, option: str) -> str:
        return self.wording.names.value(issue, option)

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        from dialman.domains.negotiation.text.english.turn import read_turn, with_unsaid_terms

        lexicon = self.lexicon(side)
        return with_unsaid_terms(read_turn(text, lexicon, context), lexicon, context)

    def left_out(self, text: str, side: int) -> str:
        from dialman.domains.negotiation.text.english.sweeteners import note_on_sweetener

        return note_on_sweetener(text, self.lexicon(side))

    def lexicon(self, side: int) -> Lexicon:
        topics = (
            Topic(
                issue,
                () if isinstance(options, Scale) else tuple(options),
                {word: tuple(others) for word, others in self.spec.synonyms.get(issue, {}).items()},
                self.favourite(issue, side),
                divided=bool(self.spec.priorities),
                reasons=tuple(
                    sentence
                    for sentences in self.spec.roles[self.roles[side]].arguments.get(issue, {}).values()
                    for sentence in sentences
                ),
                range=Range(options.low, options.high, options.step) if isinstance(options, Scale) else None,
                unit=span.unit if isinstance(span := self.spec.issues[issue], Span) else "",
                labels=self.spec.labels.get(issue, {}),
            )
            for issue, options in self.issues.items()
        )
        return Lexicon(self.kinds, tuple(topics))
