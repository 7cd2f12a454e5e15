"""The paper's statistical tests, and which of its findings hold.

An observation is one fold's policy, with its mean score over both test groups. Dialogues are not observations:
with enough of them, any difference between two fixed policies would be significant.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.studies.appointments.results import Cell, Contrast, Effect, Finding, Strategy

REWARDS = ("strict", "flexible")
SIGNIFICANCE = 0.05
# Each effect's sign for the four cells, by reward and then by group, and what the paper reports.
_EFFECTS = {
    "reward": ((1, 1, -1, -1), "F = 1, p = 0.3"),
    "training group": ((1, -1, 1, -1), "F = 3, p = 0.09"),
    "interaction": ((1, -1, -1, 1), "F = 51, p = 0.000"),
}
_CONTRASTS = {
    "strict": ("younger", "older", "20 [11, 30], p = 0.000"),
    "flexible": ("older", "younger", "15 [6, 24], p = 0.001"),
}
_PUBLISHED_STRICT = [
    "request professional",
    "confirm implicitly, request half_day",
    "confirm implicitly, request time",
]


def _observations(cells: Sequence[Cell]) -> dict[tuple[str, str], list[float]]:
    return {
        key: np.mean([cell.folds for cell in cells if (cell.reward, cell.trained_on) == key], axis=0).tolist()
        for key in product(REWARDS, PATIENTS)
    }


def anova(cells: Sequence[Cell]) -> list[Effect]:
    """Two factors of two levels, with as many folds in each cell, so each effect is one contrast of means."""
    from scipy.stats import f as f_distribution

    scores = np.array(list(_observations(cells).values()))  # [cell, fold]
    folds = scores.shape[1]
    freedom, error = (1, len(scores) * (folds - 1)), scores.var(axis=1, ddof=1).mean()
    effects = []
    for name, (signs, published) in _EFFECTS.items():
        f = float(folds * np.dot(signs, scores.mean(axis=1)) ** 2 / len(scores) / error)
        effects.append(Effect(name, freedom, f, float(f_distribution.sf(f, *freedom)), published))
    return effects


def tukey(cells: Sequence[Cell]) -> list[Contrast]:
    from scipy.stats import tukey_hsd

    observations = _observations(cells)
    test, keys, contrasts = tukey_hsd(*observations.values()), list(observations), []
    interval = test.confidence_interval(1 - SIGNIFICANCE)
    for reward, (better, worse, published) in _CONTRASTS.items():
        pair = keys.index((reward, better)), keys.index((reward, worse))
        ci95 = float(interval.low[pair]), float(interval.high[pair])
        contrasts.append(
            Contrast(reward, better, float(test.statistic[pair]), ci95, float(test.pvalue[pair]), published)
        )
    return contrasts


def findings(
    effects: Sequence[Effect], contrasts: Sequence[Contrast], strategies: Sequence[Strategy]
) -> list[Finding]:
    claims = {
        "reward": ("The kind of reward alone does not affect the score.", False),
        "training group": ("The training group alone does not affect the score.", False),
        "interaction": ("The kind of reward and the training group interact.", True),
    }
    found = [
        Finding(claim, (effect.p < SIGNIFICANCE) == significant, f"F = {effect.f:.1f}, p = {effect.p:.3f}")
        for effect in effects
        for claim, significant in [claims[effect.name]]
    ]
    found += [
        Finding(
            f"Training on {contrast.better} users gives the better {contrast.reward} policies.",
            contrast.difference > 0 and contrast.p < SIGNIFICANCE,
            f"by {contrast.difference:+.1f}, p = {contrast.p:.3f}",
        )
        for contrast in contrasts
    ]
    by_cell = {(strategy.reward, strategy.trained_on): strategy for strategy in strategies}
    strict, flexible = by_cell["strict", "younger"], by_cell["flexible", "older"]
    *questions, last = strict.with_brief_patient
    confirmed, slots = (
        sum(move.startswith("confirm") for move in flexible.with_brief_patient),
        len(_PUBLISHED_STRICT),
    )
    exchanges = len(flexible.with_forthcoming_patient)
    return [
        *found,
        Finding(
            "The strict policy from younger users requests each slot in order, confirming implicitly.",
            questions == _PUBLISHED_STRICT and last.endswith("read back"),
            "; ".join(strict.with_brief_patient),
        ),
        Finding(
            "The flexible policy from older users uses what is volunteered, and does not always confirm.",
            exchanges == 2 and confirmed < slots,
            f"books in {exchanges} exchanges when told everything; "
            f"otherwise confirms {confirmed} of {slots} slots apart from the read-back",
        ),
    ]
