"""All of one side's lessons, the most important first."""

from itertools import islice

from dialman.core.dialogue import Dialogue
from dialman.core.feedback import Feedback, Lesson
from dialman.corpus.format import Transcript
from dialman.domains.negotiation.coaching import (
    claiming,
    conduct,
    creating,
    disclosure,
    outcome,
    walking_away,
)
from dialman.domains.negotiation.coaching.hindsight import Hindsight
from dialman.domains.negotiation.coaching.study import Study
from dialman.domains.negotiation.coaching.talks import Talks
from dialman.domains.negotiation.text.scenario import NegotiationScenario

MOST_PRAISE = 2
# These come first, in this order. The others follow by their cost.
_GRAVE = (
    walking_away.below_walk_away,
    walking_away.stonewalling,
    walking_away.left_good_deal,
    conduct.early_ultimatum,
    walking_away.left_too_soon,
    disclosure.limit_given_away,
    conduct.took_offer_back,
    conduct.insult,
    conduct.false_alternative,
    walking_away.offered_below_walk_away,
    claiming.outbid,
)
_OTHERS = (
    claiming.no_counteroffer,
    claiming.weak_opening,
    claiming.unreturned_concessions,
    conduct.empty_ultimatum,
    claiming.gave_too_much,
    claiming.outpaced,
    claiming.settled_too_soon,
    walking_away.no_agreement,
    creating.missed_shared_interest,
    creating.missed_trade,
    creating.no_questions,
)
# By kind, the lessons that already say what it would.
_COVERED_BY = {
    "no_counteroffer": {"stonewalling"},
    "left_too_soon": {"stonewalling", "left_good_deal"},
    "no_agreement": {"stonewalling", "left_good_deal", "left_too_soon", "early_ultimatum"},
    "outpaced": {"below_walk_away", "unreturned_concessions", "gave_too_much"},
    "settled_too_soon": {
        "below_walk_away",
        "stonewalling",
        "limit_given_away",
        "outbid",
        "no_counteroffer",
        "unreturned_concessions",
        "gave_too_much",
        "outpaced",
    },
}
# Of these, one that is about the same turn as an earlier lesson adds nothing to it.
_SAME_TURN = {"weak_opening", "gave_too_much", "outbid"}


def feedback(scenario: NegotiationScenario, opening: Dialogue, transcript: Transcript, side: int) -> Feedback:
    stakes = opening.stakes(side)
    assert stakes
    talks = Talks(scenario, stakes, transcript, side)
    study = Study(talks, Hindsight(stakes, talks.deal) if talks.ended else None)
    grave, others = ([found for rule in rules if (found := rule(study))] for rules in (_GRAVE, _OTHERS))
    kinds = {lesson.kind for lesson in grave + others}
    lessons: list[Lesson] = []
    for lesson in grave + sorted(others, key=lambda lesson: -(lesson.cost or 0)):
        repeats = lesson.kind in _SAME_TURN and any(lesson.turn in each.faulted for each in lessons)
        if not (repeats or kinds & _COVERED_BY.get(lesson.kind, set())):
            lessons.append(lesson)
    return Feedback(outcome.went(study), lessons, list(islice(outcome.praise(study, kinds), MOST_PRAISE)))
