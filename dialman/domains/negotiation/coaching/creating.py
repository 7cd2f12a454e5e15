"""Lessons about creating value: questions, trades and shared interests."""

import re

from dialman.core.dialogue import Package
from dialman.core.feedback import Lesson
from dialman.core.frontier import worth
from dialman.core.zone import improvement
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.claiming import FAIR_SHARE, was_outplayed
from dialman.domains.negotiation.coaching.hindsight import Hindsight
from dialman.domains.negotiation.coaching.study import Study
from dialman.domains.negotiation.coaching.talks import Move, Talks
from dialman.text import joined

WORTH_TRADING = 0.08  # both sides' gains together, each as a share of its most
TURNS_TO_ASK = 4  # before the end, by when a question is overdue
# The reader may take a person's question for small talk, and it was asked all the same.
_QUESTION = re.compile(
    r"\b(why|(what|which|how)\b[^.?!]*\b(matters?|important|priorit\w+|care|need|prefer))\b[^.!]*\?", re.I
)


def questions(talks: Talks) -> list[Move]:
    """One's own turns that asked about the partner's interests."""
    return [
        move
        for move in talks.mine
        if move.has("ask_preference", "ask_reason")
        or (move.said.english and _QUESTION.search(move.said.said))
    ]


def no_questions(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if questions(talks) or not talks.mine:
        return None
    move = (talks.my_offers or talks.mine)[0]
    if len(study.scenario.issues) == 1:
        asked = any(each.has("ask_offer", "ask_concession") for each in talks.mine)
        if asked or not zone or not was_outplayed(study):
            return None
        move = next(each for each in talks.mine if talks.facing(each) or each is talks.mine[-1])
        happened = (
            "You never asked what lay behind their offers, which can hint at how far someone will move. "
            f"You ended {study.amount(zone.shortfall)} short of {study.even}."
        )
        return study.lesson("no_questions", move, happened, zone.shortfall, sentences.ASK_REASON)
    happened, cost = "never asked what matters most to them, which is how trades are found.", None
    if not talks.ended and len(talks.mine) >= TURNS_TO_ASK:
        happened = f"So far you have {happened}"
    elif zone and not talks.deal and len(talks.mine) >= (TURNS_TO_ASK if talks.stopped else 2):
        cost = zone.fair
        happened = f"You {happened} A deal that suited you both would have gained you {study.amount(cost)}."
    elif (
        zone and zone.better and talks.deal and _is_worth_it(zone, talks.deal, zone.better, WORTH_TRADING / 2)
    ):
        cost = _gains(zone, talks.deal, zone.better)[0]
        happened = f"You {happened} The best one would have given {_both(study, talks.deal, zone.better)}."
    elif zone and zone.share is not None and zone.share < FAIR_SHARE and zone.shortfall:
        cost = zone.shortfall
        happened = f"You {happened} You ended {study.amount(cost)} short of {study.even}."
    else:
        return None
    return study.lesson("no_questions", move, happened, cost, sentences.ASK_PRIORITIES)


def missed_shared_interest(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not (zone and talks.deal and (shared := _shared(zone))) or len(talks.deal) == 1:
        return None
    better = talks.deal | shared
    if not _is_worth_it(zone, talks.deal, better, WORTH_TRADING / 2) or _was_refused(talks, better):
        return None
    settled = study.scenario.describe({issue: talks.deal[issue] for issue in shared})
    happened = (
        f"You settled on {settled}, but you both preferred {study.scenario.describe(shared)}. "
        f"That would have given {_both(study, talks.deal, better)}."
    )
    cost, saying = _gains(zone, talks.deal, better)[0], study.offer(shared, sentences.SHARED)
    return study.lesson("missed_shared_interest", talks.closing, happened, cost, saying)


def missed_trade(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not (zone and talks.deal and zone.better):
        return None
    start = talks.deal | _shared(zone)
    better = zone.better if start == talks.deal else improvement(zone.stakes, start)
    if not better or not _is_worth_it(zone, start, better) or _was_refused(talks, better):
        return None
    changes = {issue: option for issue, option in better.items() if option != start[issue]}
    get = {
        issue: option
        for issue, option in changes.items()
        if talks.points({issue: option}) > talks.points({issue: start[issue]})
    }
    give = {issue: option for issue, option in changes.items() if issue not in get}
    if not (get and give):
        swap = f"Agreeing on {study.scenario.wording.names.package(changes)}"
    elif study.scenario.divides:
        got, given = (joined([*map(study.scenario.wording.names.issue, terms)]) for terms in (get, give))
        swap = f"Taking more {got} and less {given}"
    else:
        swap = f"Accepting {study.scenario.describe(give)} in return for {study.scenario.describe(get)}"
    happened = f"{swap} would have given {_both(study, start, better)}."
    saying = sentences.trade(study.scenario, better, get, give)
    return study.lesson("missed_trade", talks.closing, happened, _gains(zone, start, better)[0], saying)


def _shared(zone: Hindsight) -> Package:
    """By issue, the option that both sides like better than the deal's."""
    found = {}
    for issue, agreed in (zone.deal or {}).items():
        mine, theirs = worth(zone.stakes, {issue: agreed})
        options = zone.stakes.points[issue]
        if liked := [
            name for name, pair in options.items() if pair[0] > mine + 1e-6 and pair[1] > theirs + 1e-6
        ]:
            found[issue] = max(liked, key=lambda name: sum(options[name]))
    return found


def _gains(zone: Hindsight, start: Package, better: Package) -> tuple[float, float]:
    (mine, theirs), (more, their_more) = zone.gains(start), zone.gains(better)
    return round(more - mine, 6), round(their_more - theirs, 6)


def _is_worth_it(zone: Hindsight, start: Package, better: Package, least: float = WORTH_TRADING) -> bool:
    return (
        sum(gain / most for gain, most in zip(_gains(zone, start, better), zone.most, strict=True)) >= least
    )


def _both(study: Study, start: Package, better: Package) -> str:
    assert study.zone
    mine, theirs = _gains(study.zone, start, better)
    if not mine:
        return f"them {study.points(theirs)} more at no cost to you, and you could have asked for something in return"
    them = f"and them {study.points(theirs)} more" if theirs else "at no cost to them"
    return f"you {study.points(mine)} more, {them}"


def _was_refused(talks: Talks, package: Package) -> bool:
    return any(move.stand == package for move in talks.my_offers)
