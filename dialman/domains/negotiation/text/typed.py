"""From a typed negotiation act to its long form."""

from dialman.acts import Act, Argument
from dialman.core.domain import Package
from dialman.domains.negotiation.game.history import MOST_CHOICES
from dialman.domains.negotiation.text.scenario import SHORT_FORMS, NegotiationScenario
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

ABOUT_AN_ISSUE = (
    "ask_preference",
    "ask_reason",
    "ask_offer",
    "ask_concession",
    "state_preference",
    "state_indifference",
)
_OR = Argument("", "or")


def packages_of(act: Act) -> list[Act]:
    """An offer for each package to choose from."""
    parts: list[list[Argument]] = [[]]
    for argument in act.arguments:
        if argument == _OR and len(parts[-1]) > 0:
            parts.append([])
        else:
            parts[-1].append(argument)
    return [Act(act.kind, tuple(part)) for part in parts]


def joined(offers: list[Act]) -> Act:
    return Act(
        offers[0].kind, tuple(argument for offer in offers for argument in (_OR, *offer.arguments))[1:]
    )


def spelled(scenario: NegotiationScenario, kind: str, words: Package) -> Act:
    """An act about options, which names their issues only where there are several."""
    several = len(scenario.issues) > 1
    return Act(kind, tuple(Argument(issue if several else "", option) for issue, option in words.items()))


def resolve(scenario: NegotiationScenario, typed: Act, side: int) -> Act:
    kind = scenario.long_name(typed.kind)
    if kind is None:
        close = nearest(typed.kind, [*scenario.kinds, *filter(scenario.is_act, SHORT_FORMS)])
        names = dict.fromkeys(scenario.long_name(word) or word for word in close) or scenario.kinds
        raise UnknownActError(f"There is no act {quoted(typed.kind)} here. Try {listed(names)}.")
    if kind == "offer":
        parts = packages_of(typed)
        if not all(part.arguments for part in parts):
            raise UnclearError(f"Offer what? For example: {scenario.act_help()[0][0]}")
        if len(parts) > (MOST_CHOICES if "ask_offer" in scenario.kinds else 1):
            raise UnclearError("That is too many packages for one offer. Leave some out.")
        return joined([spelled(scenario, kind, _options(scenario, part, side)) for part in parts])
    if kind == "accept" and typed.arguments and "ask_offer" in scenario.kinds:
        return spelled(scenario, kind, _options(scenario, typed, side))
    if kind == "provide_argument":
        if not typed.arguments and len(scenario.issues) > 1:
            raise UnclearError(f"Argue about which issue? Name {listed(scenario.issues)}.")
        whole = typed if typed.arguments else Act(kind, (Argument("", next(iter(scenario.issues))),))
        words = _options(scenario, whole, side, issue_means_favourite=True)
        if len(words) > 1:
            raise UnclearError("An argument is about one issue. Make two, with ; between them.")
        return spelled(scenario, kind, words)
    if kind in ABOUT_AN_ISSUE:
        if len(typed.arguments) > 1 or (kind.startswith("state") and not typed.arguments):
            raise UnclearError(f"{kind} takes one issue: {listed(scenario.issues)}.")
        return Act(
            kind, tuple(Argument("", _issue(scenario, name or word)) for name, word in typed.arguments)
        )
    if typed.arguments:
        raise UnknownActError(
            f"{kind} takes nothing after it. Type {kind} alone, with ; before the next act."
        )
    return Act(kind)


def _issue(scenario: NegotiationScenario, word: str) -> str:
    if word in scenario.issues:
        return word
    choices = nearest(word, scenario.issues) or scenario.issues
    raise UnknownActError(f"There is no issue {quoted(word)}. Try {listed(choices)}.")


def _options(
    scenario: NegotiationScenario, typed: Act, side: int, *, issue_means_favourite: bool = False
) -> Package:
    found: Package = {}
    pending = list(typed.arguments)
    while pending:
        name, word = pending.pop(0)
        if not name and word in scenario.issues:
            if pending and not pending[0].name and pending[0].value in scenario.issues[word]:
                name, word = word, pending.pop(0).value  # "offer rent low"
            elif issue_means_favourite:
                name, word = word, scenario.favourite(word, side)
        issues = [_issue(scenario, name)] if name else list(scenario.issues)
        if not any(word in scenario.issues[issue] for issue in issues) and word.replace(",", "").isdigit():
            word = word.replace(",", "")
        owners = [issue for issue in issues if word in scenario.issues[issue]]
        if not owners:
            raise _no_such_option(scenario, typed.kind, word, [word] if word in issues else issues)
        if len(owners) > 1:
            raise UnclearError(
                f"Which issue do you mean? Type {listed(f'{issue}={word}' for issue in owners)}."
            )
        if found.setdefault(owners[0], word) != word:
            raise UnclearError(f"That names both {found[owners[0]]} and {word} for {owners[0]}. Choose one.")
    return {issue: found[issue] for issue in scenario.issues if issue in found}


def _no_such_option(
    scenario: NegotiationScenario, typed_kind: str, word: str, issues: list[str]
) -> UnknownActError:
    kind = scenario.long_name(typed_kind) or typed_kind
    pairs = [(issue, option) for issue in issues for option in scenario.issues[issue]]
    close = nearest(word, {option for _, option in pairs}, cutoff=0.7)
    acts = [
        str(spelled(scenario, kind, {issue: option}))
        for issue, option in pairs
        if option in close or not close
    ]
    return UnknownActError(f"There is no option {quoted(word)}. Try {listed(acts)}.")
