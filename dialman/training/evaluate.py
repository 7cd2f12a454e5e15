"""Scoring players against partners, all on the same random draws."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from statistics import NormalDist
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Speech
from dialman.core.chance import reseed
from dialman.core.offline import Offline
from dialman.core.play import Match, Position, begin, play
from dialman.core.rules import NOBODY
from dialman.errors import InputError
from dialman.policy.contestants import Contestant, Function, Partners, contestants
from dialman.policy.table import Policy
from dialman.training.layout import as_compiled
from dialman.training.runs import check_run, chunks
from dialman.training.solver import ceiling
from dialman.users.source import UserSource

TOTAL, OUTCOME, ACTIONS, INCOHERENT, AGREED, MOVES, FALLBACKS, LEAD, UNTRAINED_TOTAL, UNTRAINED_LEAD = range(
    10
)
MEASURES = 10
TESTING = 1 << 62  # flips a bit of the seed, so that no test dialogue repeats a training one
BLOCKS, SMALLEST_BLOCK, LARGEST_BLOCK = 16, 2000, 50_000

Measures = NDArray[np.float64]


class Score(msgspec.Struct, kw_only=True):
    """Means for each dialogue. Each `ci95` is half the width of a 95% interval."""

    policy: str
    against: str
    dialogues: int
    total_reward: float
    ci95: float
    untrained_reward: float  # of the policy's script with an empty table, on the same draws
    untrained_lead_ci95: float  # of `total_reward` less that, dialogue by dialogue
    outcome_reward: float
    outcome_ci95: float
    actions: float
    actions_ci95: float
    incoherent: float
    incoherent_ci95: float
    agreement_rate: float
    fallback_rate: float  # of the policy's moves
    partner_reward: float | None = None  # the total of a best response, in the same dialogues
    partner_ci95: float | None = None
    lead: float | None = None  # over the first policy compared, dialogue by dialogue
    lead_ci95: float | None = None
    ceiling: float | None = None  # the best total against this profile, when told which it is
    hidden_ceiling: float | None = None  # the best mean total over the profiles compared, when not told
    # In a scenario that is made from a corpus: see `Evidence`.
    corpus_reward: float | None = None
    corpus_ci95: float | None = None
    held_out_dialogues: int | None = None
    held_out_reward: float | None = None
    held_out_ci95: float | None = None


def measure(match: Match, position: Position, speech: Speech, seed: int, first: int, out: Measures) -> None:
    """Fill a row of `out` for each dialogue, from the one numbered `first`."""
    state, side = position.state, match.side
    for row in range(len(out)):
        reseed(position.rng, seed, first + row)
        begin(match, position, NOBODY)
        play(match, position, speech)
        if not state.over:
            raise InputError("An agent said nothing when it was its turn. Let it `say` at least one act.")
        out[row, TOTAL] = match.game.score(state, position.secrets, side)
        out[row, OUTCOME] = match.game.outcome(state, position.secrets, side)
        out[row, ACTIONS] = state.acts
        out[row, INCOHERENT] = state.incoherent[side]
        out[row, AGREED] = state.agreed
        out[row, MOVES] = position.player_decisions
        out[row, FALLBACKS] = position.player_fallbacks


class Trial:
    """One player against one partner, compiled."""

    def __init__(self, player: Contestant, partner: Contestant, users: UserSource, seed: int) -> None:
        from dialman.training import jit

        occupants = [each.occupant for each in sorted((player, partner), key=lambda each: each.side)]
        match = Match(player.scenario.game(occupants), player.side, player.agent(users), partner.agent(users))
        self._match, self._blank, self._seed = as_compiled(match), match.new_position(), seed ^ TESTING
        self._loop = jit.compiled(measure, *self._arguments(), 0, np.zeros((0, MEASURES)))

    def _arguments(self) -> tuple[Any, ...]:
        return self._match, as_compiled(self._blank), as_compiled(Speech()), self._seed

    def measures(self, first: int, count: int, abandoned: threading.Event) -> Measures:
        out, arguments = np.zeros((count, MEASURES)), self._arguments()
        for start, end in chunks(count):
            if not abandoned.is_set():
                self._loop(*arguments, first + start, out[start:end])
        return out


def compare(
    players: Sequence[Contestant],
    against: Partners | Sequence[Contestant] = (),
    *,
    users: UserSource | None = None,
    dialogues: int = 2000,
    seed: int = 0,
    threads: int | None = None,
    ceilings: bool = False,
) -> list[Score]:
    """Scores by player, then by partner, for players of one scenario and role."""
    check_run(dialogues, seed)
    scenario, side = players[0].scenario, players[0].side
    users = users or UserSource(scenario.corpus(testing=True))
    partners = contestants(against, scenario, 1 - side)
    # A function may keep state of its own, so it meets the dialogues one at a time and in order.
    in_order = any(isinstance(each, Function) for each in (*players, *partners))
    sums = [
        _sums(players, partner, users, dialogues, seed, 1 if in_order else threads or os.cpu_count() or 1)
        for partner in partners
    ]

    @cache
    def best(yardstick: tuple[tuple[str, str], ...], among: tuple[int, ...]) -> float | None:
        known = [partners[place] for place in among]
        return ceiling(scenario, side, dict(yardstick), known, users) if ceilings else None

    scores = []
    for column, player in enumerate(players):
        yardstick = tuple(scenario.yardstick(player.occupant.settings).items())
        evidence = _evidence(player, users, seed)
        for place, partner in enumerate(partners):
            score = _summarised(player.name, partner.name, dialogues, sums[place][column], paired=column > 0)
            score.ceiling = best(yardstick, (place,))
            score.hidden_ceiling = best(yardstick, tuple(range(len(partners))))
            scores.append(msgspec.structs.replace(score, **evidence))
    return scores


def _evidence(player: Contestant, users: UserSource, seed: int) -> dict[str, Any]:
    if not isinstance(player.scenario, Offline):
        return {}
    choose = player.choose if isinstance(player, Function) else None
    choose_move = player.chooser() if isinstance(player, Policy) else choose
    return player.scenario.evidence(player.side, choose_move, users, seed)._asdict()


def _sums(
    players: Sequence[Contestant],
    partner: Contestant,
    users: UserSource,
    dialogues: int,
    seed: int,
    threads: int,
) -> Measures:
    """[player, the sum or the sum of squares, measure]"""
    scenario, side, abandoned = players[0].scenario, players[0].side, threading.Event()
    trials = [Trial(player, partner, users, seed) for player in players]
    settings = [tuple(player.occupant.settings.items()) for player in players]
    baselines = {
        own: Trial(Policy.untrained(scenario, side, dict(own)), partner, users, seed) for own in settings
    }
    # The blocks depend on the number of dialogues alone, so any number of threads adds up the same sums.
    block = min(max(dialogues // BLOCKS, SMALLEST_BLOCK), LARGEST_BLOCK)

    def moments(first: int) -> Measures:
        count = min(block, dialogues - first)
        measures = np.stack([trial.measures(first, count, abandoned) for trial in trials])
        untrained = {
            own: trial.measures(first, count, abandoned)[:, TOTAL] for own, trial in baselines.items()
        }
        measures[:, :, LEAD] = measures[:, :, TOTAL] - measures[0, :, TOTAL]
        measures[:, :, UNTRAINED_TOTAL] = [untrained[own] for own in settings]
        measures[:, :, UNTRAINED_LEAD] = measures[:, :, TOTAL] - measures[:, :, UNTRAINED_TOTAL]
        return np.stack(
            [np.einsum("pdm->pm", measures), np.einsum("pdm,pdm->pm", measures, measures)], axis=1
        )

    with ThreadPoolExecutor(threads) as pool:
        try:
            sums: Measures = np.sum(list(pool.map(moments, range(0, dialogues, block))), axis=0)
        finally:
            abandoned.set()  # so that Ctrl-C does not wait for the blocks under way
    return sums


def _summarised(policy: str, against: str, dialogues: int, sums: Measures, *, paired: bool) -> Score:
    means, squares = sums / dialogues
    error = np.sqrt(np.maximum(squares - means**2, 0) / max(dialogues - 1, 1))
    mean, margin = means.tolist(), (NormalDist().inv_cdf(0.975) * error).tolist()
    return Score(
        policy=policy,
        against=against,
        dialogues=dialogues,
        total_reward=mean[TOTAL],
        ci95=margin[TOTAL],
        untrained_reward=mean[UNTRAINED_TOTAL],
        untrained_lead_ci95=margin[UNTRAINED_LEAD],
        outcome_reward=mean[OUTCOME],
        outcome_ci95=margin[OUTCOME],
        actions=mean[ACTIONS],
        actions_ci95=margin[ACTIONS],
        incoherent=mean[INCOHERENT],
        incoherent_ci95=margin[INCOHERENT],
        agreement_rate=mean[AGREED],
        fallback_rate=mean[FALLBACKS] / (mean[MOVES] or 1),
        lead=mean[LEAD] if paired else None,
        lead_ci95=margin[LEAD] if paired else None,
    )
