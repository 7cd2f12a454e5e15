"""What the results say, worked out from them."""

from collections.abc import Sequence

from dialman.studies.negotiation.results import ALTRUIST, INDIVIDUALIST, Ablation, Finding, Row
from dialman.text import listed

DOES_WELL = 300  # an outcome a little under the paper's lowest good one, 366.6
OFTEN_INCOHERENT = 1.0  # the paper's lowest is 1.2 a dialogue
SUSPECTS = ("act penalty", "state", "exploration")


def _span(name: str, values: Sequence[float]) -> str:
    return f"{name} {min(values):.1f} to {max(values):.1f}"


def of_the_paper(rows: Sequence[Row], won_over: float) -> list[Finding]:
    def outcomes(by_individualist: bool, against_individualist: Sequence[bool]) -> list[float]:
        return [
            row.ours.outcome_reward
            for row in rows
            if (row.trained == INDIVIDUALIST) == by_individualist
            and (row.tested == INDIVIDUALIST) in against_individualist
        ]

    general, kindred, collapsed = (
        outcomes(True, [True, False]),
        outcomes(False, [False]),
        outcomes(False, [True]),
    )
    altruist = [row.ours.outcome_reward for row in rows if row.trained == row.tested == ALTRUIST]
    incoherent = [row.ours.incoherent for row in rows]
    return [
        Finding(
            "Policies trained with an individualist do well against all three profiles.",
            min(general) >= DOES_WELL,
            f"{_span('outcomes', general)}; well is {DOES_WELL} or more",
        ),
        Finding(
            "Policies trained with a collectivist or an altruist do well against those two.",
            min(kindred) >= DOES_WELL,
            _span("outcomes", kindred),
        ),
        Finding(
            "Those policies collapse against the individualist.",
            max(collapsed) < 0,
            _span("outcomes", collapsed),
        ),
        Finding(
            "Policies trained with an altruist settle for the middle, and do not win it over.",
            max(altruist) < won_over,
            f"{_span('outcomes', altruist)}, where 800 is possible",
        ),
        Finding(
            "Every policy makes at least one incoherent act a dialogue.",
            min(incoherent) >= OFTEN_INCOHERENT,
            _span("incoherent acts", incoherent),
        ),
    ]


def what_loses_the_altruist(ablations: Sequence[Ablation]) -> str:
    """A change is a cure where most of its runs win the altruist over."""
    baseline, *changes = ablations
    if 2 * baseline.won > baseline.runs:
        return f"Nothing does here: the paper's own recipe wins it over in {baseline.won} of {baseline.runs} runs."
    best: dict[str, Ablation] = {}
    for change in sorted(changes, key=lambda change: change.won):
        best[change.factor] = change
    cures = [factor for factor, change in best.items() if 2 * change.won > change.runs]
    tally = listed((f"the {factor} in {best[factor].won}" for factor in SUSPECTS), "and")
    alone = f"Of {baseline.runs} runs, the altruist was won over by changing only {tally}."
    if single := [f"the {factor}" for factor in SUSPECTS if factor in cures]:
        return f"It is {listed(single, 'and')}. {alone}"
    if cures:
        together = listed(f"the {factor} ({best[factor].won} of {baseline.runs} runs)" for factor in cures)
        return f"No one of the three alone. {alone} It takes a change to {together}."
    return f"None of these changes is enough in {baseline.runs} runs of the paper's length. {alone}"
