"""How a negotiation went, and what was done well."""

from collections.abc import Collection, Iterator

from dialman.domains.negotiation.coaching.claiming import (
    FAIR_SHARE,
    FEW_OFFERS,
    GOOD_SHARE,
    POOR_SHARE,
    unreturned,
)
from dialman.domains.negotiation.coaching.creating import questions
from dialman.domains.negotiation.coaching.hindsight import Hindsight
from dialman.domains.negotiation.coaching.study import Study
from dialman.text import rough


def went(study: Study) -> str:
    if not study.hindsight:
        return _so_far(study)
    return " ".join([_result(study), *_zone(study, study.hindsight), *_risks(study)])


def _so_far(study: Study) -> str:
    talks = study.talks
    stands = [
        f"{whose} latest offer is {study.terms(offers[-1].stand)}."
        for whose, offers in (("Your", talks.my_offers), ("Their", talks.their_offers))
        if offers and talks.is_whole(offers[-1].stand)
    ]
    return " ".join(["The talks are still open.", *stands, f"A deal has to beat {study.walk_away}."])


def _result(study: Study) -> str:
    talks = study.talks
    if talks.stopped:
        return "There was no deal: time was called before you had finished."
    if not talks.deal:
        last = talks.moves[-1]
        why = f"{'you' if last.mine else 'they'} walked away" if last.has("walk_away") else "time ran out"
        return f"There was no deal: {why}."
    gain = talks.gain(talks.deal)
    beside = (
        f"{study.amount(abs(gain))} {'better' if gain > 0 else 'worse'} than" if gain else "no better than"
    )
    if talks.limit:
        return f"You agreed on {study.terms(talks.deal)}, which is {beside} {study.walk_away}."
    terms = study.scenario.wording.names.package(talks.deal)
    if study.scenario.divides:
        terms = f"{study.scenario.describe(talks.deal)} for you, and the rest for them"
    worth = study.points(talks.points(talks.deal))
    return f"You agreed on {terms}. That is worth {worth} to you, {beside} {study.walk_away}."


def _zone(study: Study, hindsight: Hindsight) -> Iterator[str]:
    if hindsight.limits:
        yield f"Their limit was {study.terms(hindsight.ends[0])}."
    elif hindsight.deal:
        least = hindsight.stakes.no_deal[1]
        theirs = study.points(hindsight.gains(hindsight.deal)[1] + least)
        yield f"They got {theirs}, against {rough(least)} for no deal."
    if not hindsight.even:
        yield "There was no zone of agreement: no deal could have left you both better off."
        return
    share = "" if hindsight.share is None else f"{hindsight.share:.0%}"
    if hindsight.limits:
        ends = sorted(hindsight.ends, key=lambda end: float(*end.values()))
        taken = (
            f", and you took {share} of it" if hindsight.share else ", and you took none of it" * bool(share)
        )
        yield f"So the zone of agreement ran from {' to '.join(map(study.terms, ends))}{taken}."
    elif not hindsight.deal:
        mine, theirs = map(study.points, hindsight.gains(hindsight.even))
        yield f"There was a zone of agreement: the fairest deal would have gained you {mine} and them {theirs}."
    elif min(gains := hindsight.gains(hindsight.deal)) >= 0 and (both := gains[0] + gains[1]):
        yield f"Of the {study.points(both)} that you gained together, your share was {gains[0] / both:.0%}."


def _is_gamble(study: Study) -> bool:
    """Nearly all of one's movement came in the last round, though the partner had kept moving."""
    talks = study.talks
    if not (talks.deal and talks.my_offers) or sum(move.step > 0 for move in talks.their_offers) < FEW_OFFERS:
        return False
    *earlier, last = talks.my_offers
    return not talks.turns_left(last) and last.step > 2 * max(sum(move.step for move in earlier), 0)


def _risks(study: Study) -> Iterator[str]:
    talks = study.talks
    if _is_gamble(study):
        yield "You left nearly all your movement to the last round. That was a gamble, and could have cost the deal."
    if any(talks.withdrawn(move) for move in talks.their_offers):
        yield "Along the way, they withdrew an offer that you had accepted."
    if study.hindsight and study.hindsight.gains(talks.deal)[1] < 0:
        yield "The deal left them worse off than no deal, and such a deal seldom lasts."


def praise(study: Study, faults: Collection[str]) -> Iterator[str]:
    """The most telling first. Nothing is praised that a lesson finds fault with."""
    talks, zone = study.talks, study.zone
    if study.hindsight and not (zone or talks.deal or talks.stopped or "left_good_deal" in faults):
        yield "You were right not to agree."
    gains = zone.gains(talks.deal) if zone else (0.0, 0.0)
    if min(gains) < 0 or _is_gamble(study) or {"below_walk_away", "took_offer_back", "insult"} & {*faults}:
        return
    if zone and (zone.share or 0) >= GOOD_SHARE and (zone.limits or gains[0] > gains[1]):
        yield "You claimed the larger share."
    if zone and talks.deal and len(talks.deal) > 1 and not zone.better and (zone.share or 0) >= POOR_SHARE:
        yield "You left nothing on the table: no other deal was better for you both."
    if questions(talks) and "stonewalling" not in faults:
        yield "You asked about their interests."
    opening = talks.my_offers[0].offer if talks.my_offers else {}
    if zone and talks.deal and talks.is_whole(opening) and talks.gain(opening) >= 0.8 * study.ambition:
        yield "Your opening offer left you room to move."
    steps = sum(move.step > 0 for move in talks.my_offers)
    if steps > 1 and not unreturned(talks) and not faults and (not zone or (zone.share or 0) >= FAIR_SHARE):
        yield "You never conceded twice without a return."
