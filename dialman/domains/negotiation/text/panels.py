"""What one side is shown of a negotiation: its briefing, and what is on the table."""

import math
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING, Any

from dialman.core.dialogue import Facts, OfferTable
from dialman.core.rules import NOBODY
from dialman.domains.negotiation.game.preferences import Corners, points_at
from dialman.domains.negotiation.game.table import NO_LIMIT, is_whole, merged
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.acts import PLACES
from dialman.text import figure, rough

if TYPE_CHECKING:
    from dialman.domains.negotiation.text.dialogue import NegotiationDialogue

    Negotiation = NegotiationDialogue[Any, Any]


def briefing(dialogue: "Negotiation", side: int) -> str:
    scenario, spec = dialogue.scenario, dialogue.scenario.spec
    rows = ["Your points, by the units that you keep:" if spec.priorities else "Your points:"]
    for issue, corners in zip(scenario.issues, dialogue.corners(side), strict=True):
        options, name = scenario.options(issue, side), scenario.wording.names.heading(issue)
        places = sorted({round(at) for at, _ in corners}, reverse=bool(side and spec.priorities))
        pairs = zip(places, points_at(corners, places).tolist(), strict=True)
        if scale := scenario.ranges.get(issue):
            values = [f"{figure(points, 2)} at {scenario.value(issue, options[at])}" for at, points in pairs]
            steps = f", in steps of {scale.step.normalize():,f}" * (scale.step != 1)
            rows.append(f"  {name}: {', '.join(values)}, and in proportion between{steps}")
        else:
            values = [f"{scenario.value(issue, options[at])} = {figure(points)}" for at, points in pairs]
            rows.append(f"  {name}: {', '.join(values)}")
    cost = f" Every act of either side costs you {figure(spec.act_cost)}." if spec.act_cost else ""
    time = f"{spec.acts} acts in all" if spec.acts else f"{scenario.terms.turn_limit // 2} turns each"
    closing = (
        f"No deal is worth {figure(scenario.no_deal[side])}.{_limit(dialogue, side)}{cost} You have {time}."
    )
    story = [spec.briefing.strip(), spec.roles[scenario.roles[side]].briefing.strip()]
    return "\n\n".join([*filter(None, story), "\n".join(rows), closing])


def _limit(dialogue: "Negotiation", side: int) -> str:
    """In a haggle, the value at which a deal stops being worth having."""
    scenario = dialogue.scenario
    if len(scenario.issues) > 1 or not scenario.ranges:
        return ""
    [(issue, scale)] = scenario.ranges.items()
    crossings = _crossings(dialogue.corners(side)[0], scenario.no_deal[side])
    if len(crossings) != 1:
        return ""
    [(at, rising)] = crossings
    value = scenario.value(issue, scale[math.ceil(at) if rising else math.floor(at)])
    return f" So your limit is {value}: you lose by going {'below' if rising else 'above'} it."


def _crossings(corners: Corners, level: float) -> list[tuple[float, bool]]:
    return [
        (round(start + (end - start) * (level - first) / (last - first), 6), last > first)
        for (start, first), (end, last) in pairwise(corners)
        if (first < level) != (last < level)
    ]


def facts(dialogue: "Negotiation", side: int) -> Facts:
    """With packages as they are typed."""
    state, scenario, roles = dialogue.state, dialogue.scenario, dialogue.scenario.roles

    def shown(*packages: int) -> str:
        acts = (typed.spelled(scenario, "", scenario.unpack(package, side)) for package in packages)
        share = f" ({roles[side]}'s share)" if scenario.spec.priorities else ""
        return " or ".join(str(act).strip() for act in acts) + share

    found, choices = [], dialogue.choices() if state.offer_by != NOBODY else []
    if settled := state.settled if state.agreed else dialogue.settled():
        found.append(("Deal" if state.agreed else "Settled", shown(settled)))
    if choices:
        found.append(("Offer", f"{shown(*choices)}, from {roles[state.offer_by]}"))
    elif not state.agreed:
        found.append(("Offer", "none"))
    packages = [merged(scenario.terms, state.settled, choice) for choice in choices or [0]]
    if any(packages):
        partly = "" if all(is_whole(scenario.terms, package) for package in packages) else " so far"
        worths = " or ".join(figure(dialogue.worth(package, side)) for package in packages)
        found.append(("Worth", f"{worths} to {roles[side]}{partly}"))
    if state.argument_by != NOBODY and not state.over:
        found.append(("Argument", f"{roles[state.argument_by]}'s"))
    return found + _time(dialogue)


def _time(dialogue: "Negotiation") -> Facts:
    state, terms = dialogue.state, dialogue.scenario.terms
    if state.over:
        return []
    if state.last_answer:
        return [("Time", "up: one last accept or reject")]
    if terms.act_limit != NO_LIMIT:
        return [("Time", f"{terms.act_limit - state.clock} acts left")]
    return [("Time", f"round {state.turns // 2 + 1} of {terms.turn_limit // 2}")]


def offers(dialogue: "Negotiation", side: int) -> OfferTable:
    """Each side's latest offer. A further package has rows for the issues on which it differs from the first."""
    state, scenario = dialogue.state, dialogue.scenario
    latest = [(state.settled,), (state.settled,)] if state.agreed else dialogue.latest_offers
    theirs, yours = (
        [merged(scenario.terms, state.settled, each) for each in latest[own]] or [state.settled]
        for own in (1 - side, side)
    )
    rows = []
    for place, (their, your) in enumerate(zip_longest(theirs, yours, fillvalue=0)):
        different = (their and their ^ theirs[0]) | (your and your ^ yours[0]) if place else -1
        rows += [(f"or {PLACES[place]}:", "", "", "")] * bool(place)
        rows += [
            _row(dialogue, side, issue, their & field, your & field)
            for issue, field in zip(scenario.issues, scenario.terms.field, strict=False)
            if different & field
        ]
        if len(scenario.issues) > 1 and any(is_whole(scenario.terms, each) for each in (their, your)):
            totals = (
                figure(dialogue.worth(each, side), 2) if is_whole(scenario.terms, each) else "-"
                for each in dict.fromkeys(filter(None, (their, your)))
            )
            rows.append(("in all", "", "", "/".join(totals)))  # a part's total would pass for a score
    found = [("Units", "what you would get")] * bool(scenario.spec.priorities)
    found += [("Points", "yours, by offer")] * any("/" in points for *_, points in rows)
    if (settled := dialogue.settled()) and not state.agreed:
        found.append(("Settled", scenario.describe(scenario.unpack(settled, side))))
    if not state.over:
        whose = {NOBODY: "none", side: "yours", 1 - side: "theirs"}[state.offer_by]
        found.append(("Open offer", whose))
    return OfferTable(rows, [*found, ("No deal", figure(scenario.no_deal[side])), *_time(dialogue)])


def _row(dialogue: "Negotiation", side: int, issue: str, *terms: int) -> tuple[str, str, str, str]:
    scenario = dialogue.scenario
    theirs, yours = (
        scenario.value(issue, scenario.unpack(term, side)[issue]) if term else "-" for term in terms
    )
    return scenario.wording.names.heading(issue), theirs, yours, _points(dialogue, side, *terms)


def _points(dialogue: "Negotiation", side: int, *packages: int) -> str:
    named = dict.fromkeys(filter(None, packages))
    return "/".join(rough(dialogue.worth(package, side)) for package in named)
