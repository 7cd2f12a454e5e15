"""The study in words and tables."""

import textwrap

from dialman.studies.negotiation.results import Measures, Study
from dialman.tables import table_text

_MEASURES = ["total", "outcome", "acts", "incoh."]


def _cells(measures: Measures) -> list[str]:
    rewards = [f"{measures.total_reward:.0f}", f"{measures.outcome_reward:.0f}"]
    return [*rewards, f"{measures.actions:.1f}", f"{measures.incoherent:.1f}"]


def show(study: Study) -> None:
    table_3 = table_text(
        ["policy", *_MEASURES, "seeds' totals", "untrained", "paper: total", *_MEASURES[1:]],
        [
            [
                row.label,
                *_cells(row.ours),
                f"{row.lowest_total:.0f}..{row.highest_total:.0f}",
                f"{row.untrained_reward:.0f}",
                *_cells(row.published),
            ]
            for row in study.rows
        ],
        f"Table 3: means of {study.seeds} seeds, with {study.dialogues:,} test dialogues each.\n"
        "F(GA)-GI is a florist trained with an altruist grocer and tested with an individualist.",
    )
    references = table_text(
        ["role", "against", "default policy", "untrained", "ceiling", "without the mask"],
        [
            [
                *(row.role, row.against),
                *(
                    "" if total is None else f"{total:.1f}"
                    for total in (row.default_policy, row.script, row.ceiling, row.unmasked_ceiling)
                ),
            ]
            for row in study.references
        ],
        "Total rewards to compare. A profile's ceiling knows the profile; the policies never do.",
    )
    ablations = table_text(
        ["change", *_MEASURES, "untrained", "won over"],
        [
            [row.name, *_cells(row.ours), f"{row.untrained_reward:.0f}", f"{row.won} of {row.runs}"]
            for row in study.ablations
        ],
        "Ablations, tested against the altruist, over both roles.",
    )
    findings = [
        f"{'Holds' if finding.holds else 'Does not hold'}: {finding.claim} ({finding.evidence})"
        for finding in study.findings
    ]
    question = f"Is it the act penalty, the state or the exploration that loses the altruist? {study.answer}"
    verdicts = "\n".join(textwrap.fill(finding, 80, subsequent_indent="  ") for finding in findings)
    closing = (textwrap.fill(text, 80) for text in (question, study.corpus))
    print(table_3, references, ablations, verdicts, *closing, sep="\n\n")
