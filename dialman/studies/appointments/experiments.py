"""Both experiments: each reward, trained on each age group and tested on both, in five folds."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from dialman.core.domain import Scenario
from dialman.core.recipe import Settings
from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.domains.booking.agents.questions import WIZARDS
from dialman.domains.booking.game.desk import RECEPTIONIST
from dialman.policy.file import load_policy
from dialman.policy.table import Policy
from dialman.scenarios import load_scenario
from dialman.studies.appointments import analysis
from dialman.studies.appointments.results import Baseline, Cell, Study
from dialman.studies.appointments.standin import FOLDS
from dialman.studies.appointments.strategies import usual_strategy
from dialman.training.evaluate import compare
from dialman.training.train import train
from dialman.users.source import UserSource

TEST_DIALOGUES = 10_000
CAVEAT = (
    "The corpus is synthetic, as MATCH is not public. Findings on a synthetic corpus follow from its "
    "assumptions, so they neither confirm nor refute what the paper found with people."
)


def run(seed: int = 0) -> Study:
    scenario = load_scenario("appointment")
    recipe, corpus = scenario.recipe(RECEPTIONIST, "paper"), scenario.corpus(testing=False)
    cells, strategies = [], []
    for reward, group in product(analysis.REWARDS, PATIENTS):
        policies, scores = [], []
        for fold in range(1, FOLDS + 1):
            others, own = (UserSource(corpus, group=f"fold{sign}{fold}") for sign in ("!=", "="))
            draw = seed * FOLDS + fold
            policy = train(
                scenario,
                RECEPTIONIST,
                recipe=recipe.changed({"reward": reward}),
                against=[group],
                users=others,
                seed=draw,
            )
            policies.append(policy)
            scores.append(compare([policy], PATIENTS, users=own, dialogues=TEST_DIALOGUES, seed=draw))
        for tested_on, *folds in zip(PATIENTS, *scores, strict=True):
            totals = [score.total_reward for score in folds]
            cells.append(
                Cell(
                    reward,
                    group,
                    tested_on,
                    fmean(totals),
                    totals,
                    fmean(score.untrained_reward for score in folds),
                )
            )
        strategies.append(usual_strategy(reward, group, policies))
    anova, tukey = analysis.anova(cells), analysis.tukey(cells)
    return Study(
        training_dialogues=recipe.dialogues,
        test_dialogues=TEST_DIALOGUES,
        folds=FOLDS,
        figure_1=cells,
        anova=anova,
        tukey=tukey,
        strategies=strategies,
        baselines=_baselines(
            [
                load_policy("appointment-receptionist"),
                Policy.untrained(scenario, RECEPTIONIST),
                *wizards(scenario),
            ],
            seed,
        ),
        findings=analysis.findings(anova, tukey, strategies),
        corpus=CAVEAT,
    )


def wizards(scenario: Scenario, settings: Settings | None = None) -> list[Policy]:
    """The nine strategies as policies. Each one's mask leaves a single move, so there is nothing to learn."""
    policies = [
        Policy.untrained(scenario, RECEPTIONIST, {**(settings or {}), "strategy": name}) for name in WIZARDS
    ]
    for policy, name in zip(policies, WIZARDS, strict=True):
        policy.name = name
    return policies


def _baselines(policies: Sequence[Policy], seed: int) -> list[Baseline]:
    scores = (compare([policy], dialogues=TEST_DIALOGUES, seed=seed) for policy in policies)
    return [Baseline(own[0].policy, {score.against: score.total_reward for score in own}) for own in scores]
