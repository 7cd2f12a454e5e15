"""Lessons about claiming value: the opening offer, and concessions."""

from dialman.core.feedback import Lesson
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.study import NOTICEABLE, Study
from dialman.domains.negotiation.coaching.talks import Move, Talks

POOR_SHARE, FAIR_SHARE, GOOD_SHARE, GREAT_SHARE = 0.35, 0.45, 0.55, 0.75  # of the zone
LESSER_SHARE, FASTER = (
    0.4,
    4 / 3,
)  # to end with less, having conceded this many times as much, is to be outpaced
FEW_OFFERS = 3  # with fewer, neither side has shown how far it will go
TOKEN = 0.1  # a return of less than this much of a concession is none
CLOSING_TURNS = 2  # with fewer left, a concession that wins a deal is sound


def weak_opening(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not talks.my_offers or not talks.is_whole((move := talks.my_offers[0]).offer):
        return None
    if any(each.may_hide_offer for each in talks.mine if each.turn < move.turn):
        return None
    gain, opened = talks.gain(move.offer), f"You opened with {study.terms(move.offer)}"
    if zone:
        most = zone.most[0]
        modest = zone.fair + (most - zone.fair) / 4 if talks.limit else zone.fair
        if gain > modest or most - gain < 3 * NOTICEABLE * most or (zone.share or 0) >= 0.65:
            return None
        happened = (
            f"{opened}, and an opening is the most that you can get. They could have agreed to "
            f"{study.terms(zone.ends[0])}, so it put {study.amount(most - gain)} out of reach."
        )
        return study.lesson(
            "weak_opening", move, happened, most - gain, study.counter(move, sentences.OPENING)
        )
    near = NOTICEABLE * abs(study.limit_value) * study.slope if talks.limit else study.ambition / 2
    if talks.ended or not 0 <= gain < min(near, study.ambition / 2):
        return None
    happened = f"{opened}, which leaves only {study.amount(gain)} to concede before {study.walk_away}."
    return study.lesson("weak_opening", move, happened, None, study.counter(move, sentences.OPENING))


def no_counteroffer(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not (zone and talks.deal) or talks.my_offers or zone.shortfall < NOTICEABLE * study.stake:
        return None
    move = talks.mine[-1]
    which = "first offer" if len(talks.their_offers) == 1 else "offer"
    happened = (
        f"You took their {which} without making one of your own, and they had room to move. "
        f"{study.even.capitalize()} would have given you {study.amount(zone.shortfall)} more."
    )
    return study.lesson(
        "no_counteroffer", move, happened, zone.shortfall, study.counter(move, sentences.COUNTER)
    )


def outbid(study: Study) -> Lesson | None:
    talks = study.talks
    for move in talks.my_offers:
        asked = talks.moves[move.turn - 1].offer if move.turn else {}
        if not (talks.is_whole(asked) and talks.is_whole(move.offer)) or talks.gain(asked) <= 0:
            continue
        loss = talks.gain(asked) - max(talks.gain(move.offer), talks.gain(talks.deal))
        if loss > (0 if talks.limit else NOTICEABLE * study.stake):
            happened = (
                f"They had just offered {study.terms(asked)}, and you answered with "
                f"{study.terms(move.offer)}. That gave away {study.amount(loss)}."
            )
            return study.lesson("outbid", move, happened, loss, sentences.ASK_ROOM, [move])
    return None


def unreturned_concessions(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    moves = unreturned(talks)
    if zone and (zone.share or 0) >= FAIR_SHARE:
        # They cost nothing where a fair offer was waiting, and a single one may have broken a deadlock.
        moves = [move for move in moves if talks.gain(talks.facing(move)) < 2 * FAIR_SHARE * zone.fair]
        moves = moves if len(moves) > 1 else []
    given = sum(move.step for move in moves)
    least = NOTICEABLE * study.stake * (1 if was_outplayed(study) else 2)
    if not moves or given < least or (zone and (zone.share or 0) >= GREAT_SHARE):
        return None
    move, facing = moves[0], talks.facing(moves[0])
    why = "they had not returned your last concession" if facing else "they had made no offer at all"
    often = f"You did so {len(moves)} times, and gave" if len(moves) > 1 else "That gave"
    happened = f"You gave ground although {why}. {often} up {study.amount(given)} for nothing."
    better = sentences.ASK_MOVE if facing else sentences.ASK_OFFER
    return study.lesson("unreturned_concessions", move, happened, given, better, moves)


def unreturned(talks: Talks) -> list[Move]:
    """The offers in which one bid against oneself."""
    found, owed, seen = [], 0.0, []
    for move in talks.moves:
        if not move.mine:
            is_fuller = len(move.stand) > len(talks.held(move))
            # With several issues, a real concession of theirs may be worth nothing to this side.
            is_fresh = len(move.stand) > 1 and move.stand not in seen
            owed *= not (is_fuller or is_fresh or move.step > TOKEN * owed)
            seen.append(move.stand)
        elif move.offer and move.step > 0:
            if (owed or not talks.facing(move)) and talks.turns_left(move) >= CLOSING_TURNS:
                found.append(move)
            owed = move.step
    return found


def gave_too_much(study: Study) -> Lesson | None:
    """A poor share, most of which went in one step."""
    talks, zone = study.talks, study.zone
    if not zone or zone.share is None or zone.share >= POOR_SHARE:
        return None
    timely = [move for move in talks.mine if talks.turns_left(move) >= CLOSING_TURNS and talks.held(move)]
    if not timely:
        return None
    move = max(timely, key=lambda move: move.step)
    theirs = max((each.step for each in talks.their_offers), default=0.0)
    if move.step < max(2 * theirs, zone.fair / 2) or zone.shortfall < NOTICEABLE * study.stake:
        return None
    against = f"their largest step was {study.amount(theirs)}" if theirs > 0 else "they never moved"
    happened = (
        f"You gave up {study.amount(move.step)} in one turn, while {against}. "
        f"You ended {study.amount(zone.shortfall)} short of {study.even}."
    )
    return study.lesson("gave_too_much", move, happened, zone.shortfall, study.counter(move))


def outpaced(study: Study) -> Lesson | None:
    """Each side's concessions are counted in its own points."""
    talks, zone = study.talks, study.zone
    if (
        not (zone and talks.deal)
        or (zone.share or 0) >= LESSER_SHARE
        or zone.shortfall < NOTICEABLE * study.stake
    ):
        return None
    mine, theirs = (
        [move for move in offers if talks.is_whole(move.stand)]
        for offers in (talks.my_offers, talks.their_offers)
    )
    if len(mine) < FEW_OFFERS or not theirs:
        return None
    given = talks.gain(mine[0].stand) - talks.gain(talks.deal)
    returned = max(zone.gains(theirs[0].stand)[1] - zone.gains(talks.deal)[1], 0)
    if given / zone.most[0] < FASTER * returned / zone.most[1]:
        return None
    move = max(talks.mine, key=lambda move: move.step)
    happened = (
        f"From your first offer to the deal you gave up {study.amount(given)}, and they gave up "
        f"{study.amount(returned)}. You ended {study.amount(zone.shortfall)} short of {study.even}."
    )
    return study.lesson("outpaced", move, happened, zone.shortfall, study.counter(move))


def was_outplayed(study: Study) -> bool:
    """Nobody knows the zone, so a poor share alone shows no fault, unless it is next to nothing."""
    talks, zone = study.talks, study.zone
    if (
        not zone
        or zone.share is None
        or zone.share >= POOR_SHARE
        or zone.shortfall < NOTICEABLE * study.stake
    ):
        return False
    return zone.share < POOR_SHARE / 2 or len(talks.my_offers) < FEW_OFFERS


def settled_too_soon(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not (zone and was_outplayed(study)):
        return None
    if (left := talks.turns_left(move := talks.closing)) <= CLOSING_TURNS:
        return None
    happened = (
        f"You settled with {left} turns to go, while they still had room to move. "
        f"{study.even.capitalize()} would have given you {study.amount(zone.shortfall)} more."
    )
    return study.lesson("settled_too_soon", move, happened, zone.shortfall, sentences.ASK_ROOM)
