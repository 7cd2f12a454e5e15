"""What a policy may do, and what it does where it has learned too little."""

from dialman.domains.kernel import rule
from dialman.domains.negotiation.rules import ELABORATE, MOST_ARGUMENTS_IN_A_TURN, REBUT, coherent_kinds
from dialman.domains.negotiation.stance import records
from dialman.domains.negotiation.stance.records import MOST_PROFILES, OPTIONS, Game, Play

LONGEST_STREAK = 2
LONGEST_TURN = 5  # a rejection, two arguments, an offer and the release
FALLBACK = (
    "It takes the offer on the table unless the partner may yet be persuaded to a better one. Otherwise it "
    "argues while that could help, then offers the best option that the partner might take, or the middle one."
)


@rule
def mannered_moves(game: Game, play: Play) -> int:
    side = play.speaker
    acceptable = game.acceptable[side]
    offered = (play.offer_by == 1 - side) << (play.offer - 1) if play.offer else 0
    if offered & acceptable and (play.clock >= game.late or offered >> game.best[side] & 1):
        return 1 << records.ACCEPT_MOVE
    if play.last_answer:
        return 1 << records.REJECT_MOVE
    if play.turn_offered:
        return 1 << records.RELEASE_MOVE
    moves = 0
    if play.turn_acts == 0:
        moves |= 1 << (records.REJECT_MOVE if offered else records.ACKNOWLEDGE_MOVE)
        moves |= (offered & acceptable != 0) << records.ACCEPT_MOVE
    # It never argues in three turns running, nor goes three without, so no turn comes three times in a row.
    if play.turn_arguments < MOST_ARGUMENTS_IN_A_TURN and play.streak[side] < LONGEST_STREAK:
        coherent = coherent_kinds(play)
        moves |= (acceptable | 1 << game.best[side]) << records.ARGUE_MOVE
        moves |= (coherent >> ELABORATE & 1) << records.ELABORATE_MOVE
        moves |= (coherent >> REBUT & 1) << records.REBUT_MOVE
    if play.turn_arguments or play.streak[side] > -LONGEST_STREAK:
        counter_offers = acceptable & ~offered & ~play.turn_rejected
        moves |= counter_offers << records.OFFER_MOVE
        if play.turn_acts and not offered:
            moves |= 1 << records.RELEASE_MOVE
        elif offered and not counter_offers:
            moves |= 1 << records.REJECT_MOVE
    return moves


@rule
def scripted_move(game: Game, play: Play, allowed: int) -> int:
    side, partner = play.speaker, 1 - play.speaker
    candidates = play.candidates[partner] * (play.clock < game.late)
    best = game.best[side]
    within_reach = game.supporting[partner * OPTIONS + best] | game.persuadable[partner * OPTIONS + best]
    aim = best if candidates & within_reach or not game.acceptable[side] >> game.middle & 1 else game.middle
    unpersuaded = False
    for profile in range(game.profiles):
        pushed = game.push[(partner * OPTIONS + best) * MOST_PROFILES + profile] > 0
        unpersuaded |= pushed and (candidates & ~play.persuaded[partner]) >> profile & 1 == 1
    if allowed >> records.ACCEPT_MOVE & 1 and play.offer_by == partner and play.offer - 1 in (aim, best):
        return records.ACCEPT_MOVE
    argue = records.ARGUE_MOVE + best
    if unpersuaded and allowed >> argue & 1 and play.turn_arguments < MOST_ARGUMENTS_IN_A_TURN:
        return argue
    if allowed >> records.RELEASE_MOVE & 1 and (play.turn_offered or (unpersuaded and play.turn_arguments)):
        return records.RELEASE_MOVE
    if allowed >> (records.OFFER_MOVE + aim) & 1:
        return records.OFFER_MOVE + aim
    if allowed >> argue & 1 and not play.turn_arguments:
        return argue
    move = records.RELEASE_MOVE
    while not allowed >> move & 1:
        move -= 1
    return move
