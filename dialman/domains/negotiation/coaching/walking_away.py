"""Lessons about the choice between a deal and none."""

from dialman.core.feedback import Lesson
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.claiming import FEW_OFFERS
from dialman.domains.negotiation.coaching.study import NOTICEABLE, Study
from dialman.domains.negotiation.coaching.talks import Move, Talks

IDLE_TURNS = 3  # in a row, which make a stone wall
_EXPLORING = ("ask_preference", "ask_reason", "state_preference", "state_indifference")


def below_walk_away(study: Study) -> Lesson | None:
    talks = study.talks
    if not talks.deal or (loss := -talks.gain(talks.deal)) <= 0:
        return None
    move = talks.closing
    hopeless = not study.zone or not talks.turns_left(move)
    happened = (
        f"You agreed to {study.terms(talks.deal)}, which is worse than {study.walk_away}. "
        f"Walking away would have left you {study.amount(loss)} better off."
    )
    better = sentences.LEAVE if hopeless else study.counter(move, sentences.REFUSING * move.has("accept"))
    return study.lesson("below_walk_away", move, happened, loss, better, [move])


def offered_below_walk_away(study: Study) -> Lesson | None:
    talks = study.talks
    losing = [move for move in talks.my_offers if talks.is_whole(move.offer) and talks.gain(move.offer) < 0]
    if not losing or talks.gain(talks.deal) < 0:
        return None
    move = losing[0]
    happened = (
        f"You offered {study.terms(move.offer)}, which is worse than {study.walk_away}. "
        f"A yes would have cost you {study.amount(-talks.gain(move.offer))}."
    )
    return study.lesson("offered_below_walk_away", move, happened, None, study.counter(move), losing)


def stonewalling(study: Study) -> Lesson | None:
    """To stand firm is right where they owe a move, where there is no room left, or where it wins a deal."""
    talks = study.talks
    *earlier, idle = _idle_runs(talks)
    # A wall that came down again matters only where it took up most of the talks.
    idle = max([idle, *(run for run in earlier if 2 * len(run) >= len(talks.mine))], key=len)
    if len(idle) < IDLE_TURNS or (talks.deal and talks.my_offers):
        return None
    held, span = idle[0].stand, f"For {len(idle)} turns you"
    if held and study.hindsight and not study.zone:
        return None
    if talks.is_whole(held) and talks.gain(held) <= 2 * NOTICEABLE * study.stake:
        return None
    happened = f"{span} {'did not move' if held else 'made no offer'}, so they had nothing new to say yes to."
    cost = study.zone.shortfall if study.zone else None
    if study.zone and talks.deal and study.zone.shortfall < NOTICEABLE * study.stake:
        return None
    if cost:
        happened += f" {study.even.capitalize()} would have left you {study.amount(cost)} better off."
    return study.lesson(
        "stonewalling", idle[1], happened, cost, study.counter(idle[1], sentences.BUDGING), idle[1:]
    )


def _idle_runs(talks: Talks) -> list[list[Move]]:
    """One's own turns that brought nothing new, while the next move was one's own to make."""
    runs: list[list[Move]] = [[]]
    owing = True
    for move in talks.moves:
        if not move.mine:
            owing |= move.changed and move.step >= 0
        elif move.changed and move.step >= 0:
            runs.append([])
            owing = not talks.held(move) and bool(talks.facing(move))
        elif owing and (talks.facing(move) or not move.stand) and not _is_excused(move):
            runs[-1].append(move)
    return runs


def _is_excused(move: Move) -> bool:
    """The first few questions are no refusal to bargain, and a figure that went unread may have been an offer."""
    return move.may_hide_offer or (move.has(*_EXPLORING) and move.turn // 2 <= IDLE_TURNS)


def left_good_deal(study: Study) -> Lesson | None:
    talks = study.talks
    if not talks.ended or talks.stopped or talks.deal or not talks.mine:
        return None
    last, move = talks.moves[-1], talks.mine[-1]
    offers = [each for each in talks.their_offers if talks.is_whole(each.offer) and each.turn < move.turn]
    warned = any(each.has("threaten") for each in talks.moves if not each.mine)
    if not offers or (not last.mine and last.has("walk_away") and talks.turns_left(last) and not warned):
        return None
    best = max(reversed(offers), key=lambda each: talks.gain(each.offer))
    if (gain := talks.gain(best.offer)) <= 0:
        return None
    happened = (
        f"They had offered {study.terms(best.offer)}, which beat {study.walk_away}. "
        f"Ending with no deal cost you {study.amount(gain)}."
    )
    is_open = best.turn == move.turn - 1 and "or" not in " ".join(best.said.acts).split()
    better = sentences.ACCEPT if is_open else study.offer(best.offer, sentences.CLOSING)
    return study.lesson("left_good_deal", move, happened, gain, better, [move])


def left_too_soon(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    if not (zone and talks.mine and (move := talks.mine[-1]).has("walk_away")):
        return None
    tried = min(len(talks.my_offers), len(talks.mine) - 1) >= FEW_OFFERS
    moving = any(each.step > 0 for each in talks.moves[-3:] if not each.mine)
    if talks.turns_left(move) < FEW_OFFERS or (tried and not moving):
        return None
    happened = (
        f"You left with {talks.turns_left(move)} turns to go{', while they were still moving' * moving}. "
        f"There was room for a deal, and {study.even} would have gained you {study.amount(zone.fair)}."
    )
    return study.lesson("left_too_soon", move, happened, zone.fair, study.counter(move, sentences.COUNTER))


def no_agreement(study: Study) -> Lesson | None:
    """No deal, where one never offered what the partner could take although there was room to."""
    talks, zone = study.talks, study.zone
    if not (zone and zone.even and talks.mine) or talks.deal or talks.stopped:
        return None
    offers = [move.stand for move in talks.my_offers if talks.is_whole(move.stand)]
    if any(zone.gains(offer)[1] >= zone.gains(zone.even)[1] / 2 for offer in offers):
        return None
    if talks.turns_left(talks.moves[-1]) and len(talks.mine) < FEW_OFFERS:
        return None
    move = next((move for move in reversed(talks.mine) if not move.has("walk_away")), talks.mine[-1])
    happened = (
        "None of your offers left them much to gain. "
        f"{study.even.capitalize()} would have gained you {study.amount(zone.fair)}."
    )
    return study.lesson("no_agreement", move, happened, zone.fair, study.offer(zone.even, sentences.CLOSING))
