"""Table 3, its reference points, and the ablations."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from dialman.core.domain import Scenario
from dialman.core.recipe import Recipe
from dialman.policy.file import load_policy
from dialman.scenarios import load_scenario
from dialman.studies.negotiation import findings
from dialman.studies.negotiation.results import (
    ALTRUIST,
    PROFILES,
    PUBLISHED,
    Ablation,
    Measures,
    Reference,
    Row,
    Study,
)
from dialman.training.evaluate import Score, compare
from dialman.training.solver import ceiling
from dialman.training.train import train
from dialman.users.source import UserSource

SEEDS = 5
TEST_DIALOGUES = 2000
WON_OVER = 600  # halfway from the middle option's 400 to the best one's 800
CORPUS_NOTE = (
    "The paper's corpus is not public. These users are fitted to a model-written stand-in of the same size, so "
    "the figures show what the method does, and do not measure people."
)


class Change(NamedTuple):
    name: str
    factor: str
    settings: dict[str, str] = {}  # noqa: RUF012
    recipe: dict[str, Any] = {}  # noqa: RUF012
    against: Sequence[str] = (ALTRUIST,)


_RICH, _LATE, _MASK = {"state": "rich"}, {"act_penalty": "late"}, {"manners": "on"}
# SARSA charges a long plan for the random moves that interrupt it. Q(λ) explores without that charge.
_OFF_POLICY = {"learner": "q", "averaging": True, "exploration": (0.5, 0.5)}
CHANGES = (
    Change("the paper's recipe (20% exploration)", "none"),
    Change("act penalty only after ten turns", "act penalty", _LATE),
    Change("penalty for incoherent acts", "incoherence penalty", {"incoherence_penalty": "on"}),
    Change("richer state", "state", _RICH),
    Change("mixed users", "mix of users", against=PROFILES),
    Change("5% exploration", "exploration", recipe={"exploration": (0.05, 0.05)}),
    Change("50% exploration", "exploration", recipe={"exploration": (0.5, 0.5)}),
    Change("decaying exploration (90% to 5%)", "exploration", recipe={"exploration": (0.9, 0.05)}),
    Change("off-policy exploration (Q(λ), 50%)", "exploration", recipe=_OFF_POLICY),
    Change("richer state, late penalty", "state and act penalty", _RICH | _LATE),
    Change("richer state, off-policy", "state and exploration", _RICH, _OFF_POLICY),
    Change("richer state, move mask", "state and mask", _RICH | _MASK),
    Change("off-policy, move mask", "exploration and mask", _MASK, _OFF_POLICY),
    Change("richer state, off-policy, move mask", "state, exploration and mask", _RICH | _MASK, _OFF_POLICY),
)


def run(seed: int = 0) -> Study:
    scenario = load_scenario("temperature")
    seeds = range(seed * SEEDS, (seed + 1) * SEEDS)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        references = [pool.submit(_references, scenario, side, seed) for side in (0, 1)]
        rows = [
            pool.submit(_rows, scenario, side, trained, seeds) for side, trained in product((0, 1), PROFILES)
        ]
        ablations = list(pool.map(lambda change: _ablation(scenario, change, seeds), CHANGES))
    table = [row for future in rows for row in future.result()]
    return Study(
        CORPUS_NOTE,
        SEEDS,
        TEST_DIALOGUES,
        table,
        [reference for future in references for reference in future.result()],
        ablations,
        findings.of_the_paper(table, WON_OVER),
        findings.what_loses_the_altruist(ablations),
    )


def _trained_and_tested(
    scenario: Scenario, side: int, recipe: Recipe, trained: Sequence[str], tested: Sequence[str], seed: int
) -> list[Score]:
    policy = train(scenario, side, recipe=recipe, against=trained, seed=seed)
    return compare([policy], tested, dialogues=TEST_DIALOGUES, seed=seed)


def _mean(scores: Sequence[Score]) -> Measures:
    return Measures(*(fmean(getattr(score, name) for score in scores) for name in Measures.__struct_fields__))


def _rows(scenario: Scenario, side: int, trained: str, seeds: range) -> list[Row]:
    recipe, role, other = scenario.recipe(side, "paper"), scenario.roles[side], scenario.roles[1 - side]
    runs = [_trained_and_tested(scenario, side, recipe, [trained], PROFILES, seed) for seed in seeds]
    rows = []
    for tested, scores in zip(PROFILES, zip(*runs, strict=True), strict=True):
        label = f"{role[0]}({other[0]}{trained[0]})-{other[0]}{tested[0]}".upper()
        totals = [score.total_reward for score in scores]
        untrained = fmean(score.untrained_reward for score in scores)
        rows.append(
            Row(
                label,
                role,
                trained,
                tested,
                _mean(scores),
                min(totals),
                max(totals),
                untrained,
                PUBLISHED[label],
            )
        )
    return rows


def _references(scenario: Scenario, side: int, seed: int) -> list[Reference]:
    role, users = scenario.roles[side], UserSource(scenario.corpus(testing=True))
    default = load_policy(f"{scenario.name}-{role}")
    scores = {
        score.against: score for score in compare([default], dialogues=SEEDS * TEST_DIALOGUES, seed=seed)
    }
    return [
        Reference(
            role,
            name,
            fmean(scores[profile].total_reward for profile in profiles),
            fmean(scores[profile].untrained_reward for profile in profiles),
            ceiling(scenario, side, {"manners": "on"}, profiles, users),
            ceiling(scenario, side, {"manners": "off"}, profiles, users),
        )
        for name, profiles in [*((profile, [profile]) for profile in PROFILES), ("hidden", list(PROFILES))]
    ]


def _ablation(scenario: Scenario, change: Change, seeds: range) -> Ablation:
    scores = []
    for side, seed in product((0, 1), seeds):
        recipe = scenario.recipe(side, "paper").changed(change.settings, **change.recipe)
        scores += _trained_and_tested(scenario, side, recipe, change.against, [ALTRUIST], seed)
    won = sum(score.outcome_reward > WON_OVER for score in scores)
    return Ablation(
        change.name,
        change.factor,
        _mean(scores),
        fmean(score.untrained_reward for score in scores),
        len(scores),
        won,
    )
