"""What every negotiation scenario shares: its issues, and its packages in words and as numbers."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dialman.acts import Act, ActKinds
from dialman.core.domain import Facts, Package, Scenario
from dialman.domains.negotiation.game.table import KINDS, NO_LIMIT, Terms, option_of, with_option
from dialman.domains.negotiation.spec import Spec
from dialman.domains.negotiation.text.wording import Wording
from dialman.domains.negotiation.warnings import warnings
from dialman.language.lexicon import Lexicon, Topic
from dialman.users.automaton import ActAutomaton
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.language.reading import Context

DEFAULT_ROUNDS = 20
SHORT_FORMS = {
    "argue": "provide_argument",
    "argument": "provide_argument",
    "rebut": "rebut_argument",
    "ack": "acknowledge",
    "propose": "offer",
    "release": "release_turn",
    "pass": "release_turn",
    "ask": "ask_preference",
    "state": "state_preference",
    "prefer": "state_preference",
    "walk": "walk_away",
}
_HELP = {
    "offer": ("{offer}", "Put an offer on the table, in place of the last one."),
    "accept": ("", "Take their offer. With no offer, agree with their argument."),
    "reject": ("", "Turn their offer down. With no offer, disagree with their argument."),
    "provide_argument": ("{option}", "Argue for an option. Arguments can persuade. Short: argue."),
    "elaborate": ("", "Say more about your own argument."),
    "rebut_argument": ("", "Answer their argument. Short: rebut."),
    "ask_preference": ("{issue}", "Ask how much an issue matters to them. Short: ask."),
    "state_preference": ("{issue}", "Say that an issue matters most to you. Short: state."),
    "acknowledge": ("", "Show that you heard."),
    "greet": ("", "Say hello."),
    "walk_away": ("", "End the dialogue with no deal."),
    "release_turn": ("", "Pass, saying nothing. Short: pass."),
}
ACT_KINDS = ActKinds(frozenset(KINDS), frozenset(kind for kind, (example, _) in _HELP.items() if example))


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
        self.issues = {issue: tuple(map(str, options)) for issue, options in spec.issues.items()}
        self.no_deal = [float(role.no_deal) for role in spec.roles.values()]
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

    def options(self, issue: str, side: int) -> tuple[str, ...]:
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

    def favourite(self, issue: str, side: int) -> str:
        """The option that `side` likes best, which is no secret."""
        if self.spec.priorities:
            return self.issues[issue][-1]
        points = self.spec.roles[self.roles[side]].points[issue]
        return self.issues[issue][points.index(max(points))]

    def act_model(self, users: UserSource | None) -> ActAutomaton:
        """The simulated users' model, whose symbols are `side * len(kinds) + kind`."""
        if users is None:
            return ActAutomaton.uniform(2 * len(self.kinds))
        from dialman.users.fitting import fit_users

        return fit_users(users, self.roles, [f"{side} {kind}" for side in (0, 1) for kind in self.kinds])

    def warnings(self) -> list[str]:
        return warnings(self.spec)

    def long_name(self, word: str) -> str | None:
        word = word.casefold().replace("-", "_")
        name = SHORT_FORMS.get(word, word)
        return name if name in self.kinds else None

    def is_act(self, word: str) -> bool:
        return self.long_name(word) is not None

    def act_help(self) -> Facts:
        middles = {issue: options[len(options) // 2] for issue, options in self.issues.items()}
        words = (
            [f"{issue}={option}" for issue, option in middles.items()]
            if len(middles) > 1
            else [*middles.values()]
        )
        samples = {"offer": " ".join(words[:2]), "option": words[0], "issue": next(iter(self.issues))}
        return [
            (f"{kind} {pattern.format_map(samples)}".strip(), meaning)
            for kind, (pattern, meaning) in _HELP.items()
            if kind in self.kinds
        ]

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        from dialman.domains.negotiation.text.english.turn import read_turn

        return read_turn(text, self.lexicon(side), context)

    def lexicon(self, side: int) -> Lexicon:
        topics = (
            Topic(
                issue,
                options,
                {word: tuple(others) for word, others in self.spec.synonyms.get(issue, {}).items()},
                self.favourite(issue, side),
                divided=bool(self.spec.priorities),
                reasons=tuple(
                    sentence
                    for sentences in self.spec.roles[self.roles[side]].arguments.get(issue, {}).values()
                    for sentence in sentences
                ),
                labels=self.spec.labels.get(issue, {}),
            )
            for issue, options in self.issues.items()
        )
        return Lexicon(self.kinds, tuple(topics))
