"""What every review opens with: how it went, what to do next time, and the story of the offers."""

from collections.abc import Iterable
from itertools import groupby

from dialman.review.blocks import Advice, Block, Heading, Tip
from dialman.review.charts import offers_chart
from dialman.review.debrief import Debrief
from dialman.review.results import FirstLook
from dialman.text import joined, listed, rough

MOST_OFFERS_TOLD = 10


def feedback_blocks(look: FirstLook) -> list[Block]:
    feedback = look.feedback
    blocks: list[Block] = [Heading("How it went"), " ".join([feedback.went, *feedback.praise])]
    if feedback.lessons:
        return [*blocks, Heading("Next time"), Advice([*map(Tip.of, feedback.lessons)])]
    return (
        blocks if look.provisional else [*blocks, Heading("Next time"), "The coach found no clear mistake."]
    )


def offers_blocks(debrief: Debrief) -> list[Block]:
    """The words say all that the chart shows, for those who cannot see it."""
    return [Heading("The offers"), offers_words(debrief), offers_chart(debrief), outcome_words(debrief)]


def offers_words(debrief: Debrief) -> str:
    told = []
    for role, who, whose in zip(debrief.roles, ("You", "They"), ("Your", "Their"), strict=True):
        own = (offer for offer in debrief.offers if offer.role == role)
        offers = [next(same) for _, same in groupby(own, key=lambda offer: offer.package)]
        if not offers:
            told.append(f"{who} made no {'offer' if len(debrief.points) == 1 else 'whole offer'}.")
        elif len(debrief.points) == 1:
            told.append(f"{who} offered {_path(debrief.describe(offer.package) for offer in offers)}.")
        else:
            first, last = (" to you and ".join(map(rough, offer.points)) for offer in (offers[0], offers[-1]))
            if len(offers) == 1:
                told.append(f"{whose} offer was worth {first} to them.")
            else:
                told.append(
                    f"{who} made {len(offers)} different offers. "
                    f"The first was worth {first} to them, and the last {last} to them."
                )
    return " ".join(told)


def _path(stops: Iterable[str]) -> str:
    words = list(stops)
    if len(words) > MOST_OFFERS_TOLD:
        return f"{words[0]} at first and {words[-1]} after {len(words) - 1} changes"
    return joined(words, "and then")


def outcome_words(debrief: Debrief) -> str:
    """Where the result lies: between a haggle's limits, or else beside the Nash point and the frontier."""
    if haggle := debrief.haggle:
        mine, theirs = (debrief.value(haggle.issue, limit) for limit in haggle.limits)
        deal = f"The deal was {debrief.describe(debrief.deal)}." if debrief.deal else "There was no deal."
        zone = "The zone of agreement lies between them" if haggle.overlap else "They do not overlap"
        return f"Your limit was {mine} and theirs was {theirs}. {zone}. {deal}"
    result = f"{'The deal gave' if debrief.deal else 'Ending with no deal left'} {_each(debrief.result)}."
    nash = ""
    if debrief.nash:
        where = "the deal itself" if debrief.at_nash else debrief.describe(debrief.nash.package)
        gives = f": it gives {_each(debrief.nash.points)}" * (not debrief.at_nash)
        nash = f"The fairest deal, or Nash point, is {where}{gives}."
    return " ".join(filter(None, [result, nash, _unclaimed(debrief)]))


def _each(points: tuple[float, float]) -> str:
    return f"you {rough(points[0])} points and them {rough(points[1])}"


def _unclaimed(debrief: Debrief) -> str:
    left = debrief.unclaimed
    if left is None:
        return "No value was left unclaimed."
    changes = [
        f"{issue} from {debrief.value(issue, old)} to {debrief.value(issue, new)}".replace("_", " ")
        for issue, (old, new) in left.changes.items()
    ]
    if debrief.nash and left.package == debrief.nash.package and not changes:
        return f"Value left unclaimed: {rough(left.value)}."
    trade = f"Moving {listed(changes, 'and')}" if changes else f"Agreeing on {debrief.describe(left.package)}"
    gains = [
        f"{whom} {rough(gain)} more" if gain else f"{whom} the same"
        for whom, gain in zip(("you", "them"), left.gains, strict=True)
    ]
    return f"Value left unclaimed: {rough(left.value)}. {trade} would have given {listed(gains, 'and')}."
