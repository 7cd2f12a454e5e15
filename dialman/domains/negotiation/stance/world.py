"""The one-issue game as training and the solver see it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.kernel import NOBODY, uniform
from dialman.domains.negotiation import rules
from dialman.domains.negotiation.rules import ACCEPT, ARGUE, PAPER_KINDS, REJECT, RELEASE, Terms
from dialman.domains.negotiation.stance import features, manners, norms
from dialman.domains.negotiation.stance.manners import LONGEST_STREAK
from dialman.domains.negotiation.stance.records import MOST_PROFILES, MOVES, OPTIONS, Game, Play
from dialman.users.automaton import ActAutomaton

FREE_TURNS = 10


def cumulative_odds(model: ActAutomaton) -> NDArray[np.float64]:
    """[context, situation, kind]: the act model's odds over the kinds that a simulated speaker may draw."""
    by_situation = {}
    for side, argument_by, facing_offer, spoken in np.ndindex(2, 3, 2, 2):
        play = Play(speaker=side, argument_by=argument_by + NOBODY, turn_acts=spoken)
        play.offer_by = 1 - side if facing_offer else NOBODY
        kinds = rules.coherent_kinds(play) & ~((not spoken) << RELEASE)
        odds = model.odds[:, side * PAPER_KINDS : (side + 1) * PAPER_KINDS] * (
            kinds >> np.arange(PAPER_KINDS) & 1
        )
        by_situation[norms.situation(play)] = odds.cumsum(axis=1)
    totals = np.stack([odds for _, odds in sorted(by_situation.items())], axis=1)
    cumulative: NDArray[np.float64] = np.ascontiguousarray(totals / totals[:, :, -1:])
    return cumulative


class StanceWorld(NamedTuple):
    terms: Terms
    game: Game
    cumulative: NDArray[np.float64]
    successor: NDArray[np.int64]

    def blank(self) -> Play:
        return Play()

    def begin(self, play: Play, first: int) -> None:
        rules.clear_table(play, first)
        play.context = play.turn_rejected = play.early_acts = 0
        for side in range(2):
            play.supported[side] = self.game.best[side]
            play.candidates[side] = (1 << self.game.profiles) - 1
            play.persuaded[side] = play.streak[side] = 0
            play.advised[side] = play.profile[side] == NOBODY
        for place in range(2 * MOST_PROFILES):
            play.counter[place] = 0

    def enact(self, play: Play, kind: int, about: int) -> None:
        game, side = self.game, play.speaker
        if play.advised[1 - side] and not game.paper_state[1 - side]:
            norms.narrow_candidates(game, play, kind, about)
        play.supported[side] = about - 1 if about else play.supported[side]
        if play.advised[side] and kind == ARGUE:
            norms.hear_argument(game, play, 1 - side, about - 1)
        if play.advised[side] and game.mannered[side]:
            if kind == RELEASE:
                streak = (
                    max(play.streak[side], 0) + 1 if play.turn_arguments else min(play.streak[side], 0) - 1
                )
                play.streak[side] = max(-LONGEST_STREAK, min(streak, LONGEST_STREAK))
                play.turn_rejected = 0
            elif kind == REJECT and play.offer_by == 1 - side:
                play.turn_rejected |= 1 << (play.offer - 1)
        play.context = self.successor[play.context, side * PAPER_KINDS + kind]
        play.heard = kind * (OPTIONS + 1) + about
        early = play.turns < FREE_TURNS
        rules.perform(self.terms, play, kind, about)
        play.early_acts = play.acts if early else play.early_acts

    def observe(self, play: Play) -> int:
        if self.game.paper_state[play.speaker]:
            return features.paper_row(play)
        return features.rich_row(self.game, play)

    def allowed(self, play: Play) -> int:
        return (
            manners.mannered_moves(self.game, play) if self.game.mannered[play.speaker] else (1 << MOVES) - 1
        )

    def fallback(self, play: Play) -> int:
        return manners.scripted_move(self.game, play, manners.mannered_moves(self.game, play))

    def move(self, play: Play, move: int) -> None:
        self.enact(play, self.game.move_kind[move], self.game.move_about[move])

    def choices(self, play: Play) -> int:
        return PAPER_KINDS

    def chance(self, play: Play, choice: int) -> float:
        context, situation = play.context, norms.situation(play)
        below = self.cumulative[context, situation, choice - 1] if choice else 0.0
        return float(self.cumulative[context, situation, choice] - below)

    def react(self, play: Play, choice: int) -> None:
        kind, about = norms.simulated_act(self.game, play, ACCEPT if play.last_answer else choice)
        self.enact(play, kind, about)

    def simulate(self, play: Play) -> None:
        context, situation, draw = play.context, norms.situation(play), uniform(play)
        choice = 0
        for kind in range(PAPER_KINDS - 1):
            choice += int(self.cumulative[context, situation, kind] <= draw)
        self.react(play, choice)

    def outcome(self, play: Play, side: int) -> float:
        if play.agreed:
            return self.game.points[side * OPTIONS + play.settled - 1]
        return self.terms.no_deal[side] if play.over else 0.0

    def score(self, play: Play, side: int) -> float:
        return self.outcome(play, side) - self.terms.act_cost * play.acts

    def reward(self, play: Play, side: int) -> float:
        refund = self.terms.act_cost * play.early_acts * self.game.free_start[side]
        return self.score(play, side) + refund - self.game.incoherence_penalty[side] * play.incoherent[side]

    def key(self, play: Play, side: int) -> int:
        game, partner = self.game, 1 - side
        key = (play.context * MOST_PROFILES + play.profile[partner]) * 2 + play.speaker
        key = ((key * 3 + play.argument_by - NOBODY) * 2 + play.last_answer) * 2 + (play.turn_acts > 0)
        key = key * 8 + (0 if play.offer_by == NOBODY else play.offer + OPTIONS * play.offer_by)
        key = key * 16 + (0 if game.paper_state[side] else play.candidates[partner])
        for profile in range(game.profiles):
            # Arguing against oneself never pays, so counters below zero need not be told apart.
            needed = features.arguments_needed(game, play, partner, profile)
            key = key * (game.threshold[profile] + 2) + min(needed, game.threshold[profile] + 1)
        if game.mannered[side]:
            own_turn = (min(play.turn_arguments, 2) * 2 + play.turn_offered) * 8 + play.turn_rejected
            key = (key * 48 + own_turn * (play.speaker == side)) * 5 + play.streak[side] + LONGEST_STREAK
        if game.paper_state[side]:
            key = key * 4374 + features.paper_row(play)
        return key * (FREE_TURNS + 1) + min(play.turns, FREE_TURNS) * game.free_start[side]

    def eras(self) -> list[int]:
        limit = self.terms.act_limit
        return sorted({0, self.game.late, limit - 1, limit})

    def openings(self, side: int, profile: int) -> list[tuple[float, Play]]:
        plays = [Play(profile=[NOBODY, profile][:: 1 - 2 * side]) for _ in range(2)]
        for first, play in enumerate(plays):
            self.begin(play, first)
        return [(0.5, play) for play in plays]
