"""The study as a figure, tables and words."""

import math
import textwrap
from collections.abc import Sequence

from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.studies.appointments.results import Cell, Study
from dialman.tables import table_text

BEST_SCORE = 190
WIDTH = 80


def _figure(cells: Sequence[Cell]) -> str:
    import plotext

    axis_start = 10 * math.floor(min(cell.mean for cell in cells) / 10 - 0.5)
    labels = [f"{cell.reward} {cell.trained_on} > {cell.tested_on} {cell.mean:5.1f}" for cell in cells]
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(WIDTH, len(cells) + 3)
    plotext.bar(
        labels[::-1], [cell.mean for cell in cells][::-1], orientation="h", width=0.1, minimum=axis_start
    )
    plotext.xlim(axis_start, BEST_SCORE)
    plotext.ylim(1, len(cells))
    return "\n".join(line.rstrip() for line in plotext.uncolorize(plotext.build()).splitlines())


def _wrapped(lines: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="  ") for line in lines)


def show(study: Study) -> None:
    by_group = {cell.tested_on: cell.untrained_reward for cell in study.figure_1}
    untrained = [f"{score:.1f} with {group} people" for group, score in by_group.items()]
    caption = (
        f"Figure 1: mean score by reward, training group > test group. SARSA(λ), {study.training_dialogues:,} "
        f"training and {study.test_dialogues:,} test dialogues, {study.folds} folds by participant. "
        f"Untrained, the script scores {' and '.join(untrained)}."
    )
    anova = table_text(
        ["effect", "df", "F", "p", "paper"],
        [
            [
                row.name,
                "{}, {}".format(*row.degrees_of_freedom),
                f"{row.f:.2f}",
                f"{row.p:.3f}",
                row.published,
            ]
            for row in study.anova
        ],
        "Two-way ANOVA. An observation is one fold's policy, tested on both groups.",
    )
    tukey = table_text(
        ["reward", "lead of", "by", "95% interval", "p", "paper"],
        [
            [
                *(row.reward, row.better, f"{row.difference:.1f}"),
                *("[{:.1f}, {:.1f}]".format(*row.ci95), f"{row.p:.3f}", row.published),
            ]
            for row in study.tukey
        ],
        "Tukey's test of the training groups.",
    )
    strategies = [
        f"{row.reward.capitalize()}, from {row.trained_on} users. {row.description}"
        for row in study.strategies
    ]
    baselines = table_text(
        ["policy", *PATIENTS],
        [[row.name, *(f"{row.scores[group]:.1f}" for group in PATIENTS)] for row in study.baselines],
        "The shipped policy, its script and the Wizards: whole corpus, and times may be taken.",
    )
    findings = [
        f"{'Holds' if finding.holds else 'Does not hold'}: {finding.claim} ({finding.evidence})"
        for finding in study.findings
    ]
    parts = [
        f"{textwrap.fill(caption, WIDTH)}\n{_figure(study.figure_1)}",
        anova,
        tukey,
        _wrapped(strategies),
    ]
    print(*parts, baselines, _wrapped(findings), textwrap.fill(study.corpus, WIDTH), sep="\n\n")
