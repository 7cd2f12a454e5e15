"""The study's statistics, on figures small enough to work by hand."""

import numpy as np
import pytest

from dialman.studies.appointments import analysis, experiments, show
from dialman.studies.appointments.results import Cell


def test_the_anova_and_tukeys_test_match_a_worked_example():
    means = {
        ("strict", "older"): 0,
        ("strict", "younger"): 4,
        ("flexible", "older"): 6,
        ("flexible", "younger"): 2,
    }
    cells = [
        Cell(reward, group, tested_on, mean, [mean - 1.0, mean + 1.0], 0)
        for (reward, group), mean in means.items()
        for tested_on in ("older", "younger")
    ]
    # The sums of squares are 8, 0 and 32, and the error's mean square is 8 / 4.
    assert [effect.f for effect in analysis.anova(cells)] == pytest.approx([4, 0, 16], abs=1e-9)
    for contrast in analysis.tukey(cells):
        # The studentised range's 5% point for 4 means and 4 degrees of freedom is 5.757.
        assert contrast.ci95 == pytest.approx((4 - 5.757, 4 + 5.757), abs=0.001)


def test_the_study_runs_both_experiments_and_says_that_its_corpus_is_synthetic(monkeypatch, capsys):
    monkeypatch.setattr(experiments, "FOLDS", 2)
    monkeypatch.setattr(experiments, "TEST_DIALOGUES", 1000)
    study = experiments.run(0)
    assert len({(cell.reward, cell.trained_on, cell.tested_on) for cell in study.figure_1}) == 8
    assert all(150 < cell.mean <= 190 for cell in study.figure_1)
    for strategy in study.strategies:
        # Only the strict reward pays for going through slots that are already filled.
        assert (len(strategy.with_forthcoming_patient) == 2) == (strategy.reward == "flexible")
    show(study)
    assert "follow from its" in capsys.readouterr().out


@pytest.mark.parametrize("folds", [2, 5, 10])
def test_the_anova_is_that_of_statsmodels(folds):
    from pandas import DataFrame
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    draws = np.random.default_rng(folds)
    cells = [
        Cell(reward, group, "older", 0, draws.normal(draws.normal(), 1, folds).tolist(), 0)
        for reward in ("strict", "flexible")
        for group in ("older", "younger")
    ]
    rows = [(cell.reward, cell.trained_on, score) for cell in cells for score in cell.folds]
    table = anova_lm(
        ols("score ~ reward * group", DataFrame(rows, columns=["reward", "group", "score"])).fit()
    )
    effects = analysis.anova(cells)
    assert [effect.f for effect in effects] == pytest.approx(list(table["F"][:3]))
    assert [effect.p for effect in effects] == pytest.approx(list(table["PR(>F)"][:3]))
    assert {effect.degrees_of_freedom for effect in effects} == {(1, table["df"]["Residual"])}
