"""From a typed negotiation act to its long form."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from dialman.acts import Act, Argument
from dialman.core.dialogue import Package
from dialman.core.scale import Scale, number_in
from dialman.domains.negotiation.game.history import MOST_CHOICES
from dialman.domains.negotiation.text.acts import ABOUT_AN_ISSUE, OR, SHORT_FORMS, alternatives
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

_LONGEST_NAME = 8  # words


def joined(offers: list[Act]) -> Act:
    return Act(offers[0].kind, tuple(argument for offer in offers for argument in (OR, *offer.arguments))[1:])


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
    trading = not scenario.spec.stances
    if kind == "offer":
        parts = [Act(kind, part) for part in alternatives(typed.arguments)]
        if not all(part.arguments for part in parts):
            raise UnclearError(f"Offer what? For example: {scenario.act_help()[0][0]}")
        offers = list(
            dict.fromkeys(spelled(scenario, kind, _options(scenario, part, side)) for part in parts)
        )
        if len(offers) > MOST_CHOICES and trading:
            raise UnclearError(f"An offer has at most {MOST_CHOICES} packages. Leave some out.")
        if len(offers) > 1 and not trading:
            raise UnclearError("An offer here names one option. Choose one.")
        return joined(offers)
    if kind == "accept" and typed.arguments and trading:
        return spelled(scenario, kind, _options(scenario, typed, side))
    if kind == "provide_argument":
        if not typed.arguments and len(scenario.issues) > 1:
            return Act(kind)
        whole = typed if typed.arguments else Act(kind, (Argument("", next(iter(scenario.issues))),))
        words = _options(scenario, whole, side, issue_means_favourite=True)
        if len(words) > 1:
            raise UnclearError("An argument is about one issue. Make two, with ; between them.")
        return spelled(scenario, kind, words)
    if kind in ABOUT_AN_ISSUE:
        typed = Act(kind, tuple(_rejoined(scenario, typed.arguments)))
        if kind.startswith("state") and not typed.arguments and len(scenario.issues) == 1:
            return Act(kind, (Argument("", next(iter(scenario.issues))),))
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
    pending = _rejoined(scenario, typed.arguments)
    while pending:
        name, word = pending.pop(0)
        if not name and word in scenario.issues:
            if pending and not pending[0].name and _is_for(scenario, word, pending[0].value):
                name, word = word, pending.pop(0).value  # "offer rent low"
            elif issue_means_favourite:
                name, word = word, scenario.favourite(word, side)
        issues = [_issue(scenario, name)] if name else list(scenario.issues)
        owners = {issue: option for issue in issues if (option := _option(scenario, issue, word))}
        if not owners:
            raise _no_such_option(scenario, typed, word, [word] if word in issues else issues)
        if len(owners) > 1:
            raise UnclearError(
                f"Which issue do you mean? Type {listed(_as_typed(typed, f'{issue}={word}') for issue in owners)}."
            )
        [(issue, option)] = owners.items()
        if found.setdefault(issue, option) != option:
            both = f"{scenario.value(issue, found[issue])} and {scenario.value(issue, option)}"
            raise UnclearError(f"That names both {both} for {issue}. Choose one.")
    return {issue: found[issue] for issue in scenario.issues if issue in found}


def _rejoined(scenario: NegotiationScenario, arguments: Sequence[Argument]) -> list[Argument]:
    """Screens show `team-manager` as "team manager", so it may be typed that way."""
    names = {*scenario.issues}.union(
        *(each for each in scenario.issues.values() if not isinstance(each, Scale))
    )
    by_words = {name.replace("_", "-"): name for name in names}
    found, rest = [], list(arguments)
    while rest:
        words = [
            rest[0].value,
            *(word for _, word in takewhile(lambda each: not each.name, rest[1:_LONGEST_NAME])),
        ]
        count = next((count for count in range(len(words), 1, -1) if "-".join(words[:count]) in by_words), 1)
        found.append(Argument(rest[0].name, by_words["-".join(words[:count])] if count > 1 else words[0]))
        del rest[:count]
    return found


def _as_typed(typed: Act, advice: str) -> str:
    """Someone who typed no `=` is shown none."""
    return advice if any(name for name, _ in typed.arguments) else advice.replace("=", " ")


def _bare(word: str) -> str:
    """A number without its separators, and without a sign for money or percent."""
    return re.sub(r"^(-?)[$€£¥₹]|[$€£%]$|,(?=\d{3}\b)", r"\1", word)


def _option(scenario: NegotiationScenario, issue: str, word: str) -> str | None:
    options = scenario.issues[issue]
    return next((options[options.index(each)] for each in (word, _bare(word)) if each in options), None)


def _is_for(scenario: NegotiationScenario, issue: str, word: str) -> bool:
    is_number = issue in scenario.ranges and number_in(_bare(word)) is not None
    return is_number or _option(scenario, issue, word) is not None


def _off_the_scale(scenario: NegotiationScenario, issue: str, scale: Scale, word: str) -> UnclearError:
    low, high = (scenario.value(issue, scale[end]) for end in (0, -1))
    number, topic = number_in(_bare(word)), scenario.wording.names.topic(issue)
    if number is None or not scale.low < number < scale.high:
        return UnclearError(f"For {topic}, give a number from {low} to {high}.")
    below, above = (
        scenario.value(issue, scale[near(scale.position(number))]) for near in (math.floor, math.ceil)
    )
    return UnclearError(
        f"For {topic}, the steps are of {scale.step.normalize():,f}. Choose {below} or {above}."
    )


def _no_such_option(
    scenario: NegotiationScenario, typed: Act, word: str, issues: list[str]
) -> UnknownActError | UnclearError:
    kind = scenario.long_name(typed.kind) or typed.kind
    if len(issues) == 1 and issues[0] in scenario.ranges:
        return _off_the_scale(scenario, issues[0], scenario.ranges[issues[0]], word)
    shown = {
        issue: [scenario.middle(issue)] if issue in scenario.ranges else scenario.issues[issue]
        for issue in issues
    }
    pairs = [(issue, option) for issue in issues for option in shown[issue]]
    close = nearest(word, {option for _, option in pairs}, cutoff=0.7)
    acts = [
        _as_typed(typed, str(spelled(scenario, kind, {issue: option})))
        for issue, option in pairs
        if option in close or not close
    ]
    return UnknownActError(f"There is no option {quoted(word)}. Try {listed(acts)}.")
