"""From what each move cost to what it is called."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from dialman.core.dialogue import Dialogue
from dialman.core.feedback import Lesson
from dialman.review.race import Estimate
from dialman.review.results import COSTLY, MOST_TURNING_POINTS, Judgement, Option, Step, Verdict

# Costs, as shares of what is at stake.
NEGLIGIBLE, INACCURACY, MISTAKE, BLUNDER = 0.005, 0.04, 0.10, 0.20
# With a range, the stake is a multiple of the gain in prospect, and at least a share of the whole gap.
STAKE_IN_GAINS, LEAST_STAKE = 4, 0.05
HABIT = 3  # times in a row


def at_stake(dialogue: Dialogue, side: int, expected: list[float]) -> float:
    """The gap between the player's best and worst package or, with none, half the reward in prospect."""
    stakes = dialogue.stakes(side)
    rows = [[mine for mine, _ in options.values()] for options in stakes.points.values()] if stakes else []
    gap = sum(max(row) - min(row) for row in rows)
    if stakes and stakes.ranges:  # whose ends are arbitrary, and far beyond any likely deal
        gap = min(gap, max(STAKE_IN_GAINS * (expected[0] - stakes.no_deal[0]), LEAST_STAKE * gap))
    return gap or abs(expected[0]) / 2 or 1.0


def judge(value: Estimate, loss: Estimate, best: Option, stake: float) -> Judgement:
    cost, margin = max(loss.mean, 0.0) / stake, loss.margin / stake
    verdict: Verdict
    if margin > INACCURACY / 2 and abs(loss.mean / stake - INACCURACY) < margin:
        verdict = "unsure"
    elif cost < INACCURACY:
        verdict = "best" if cost <= max(margin, NEGLIGIBLE) else "good"
    else:
        verdict = "inaccuracy" if cost < MISTAKE else "mistake" if cost < BLUNDER else "blunder"
    return Judgement(
        value.mean, max(loss.mean, 0.0), loss.margin, verdict, best if verdict in COSTLY else None
    )


def with_habits(steps: Sequence[Step], best: Mapping[int, Option], stake: float) -> list[Step]:
    """A move that is repeated answers for the cost of the whole run, though each repeat costs little."""
    mended = list(steps)
    for _, same in groupby((step for step in steps if step.judgement), key=lambda step: step.line):
        run = {step.turn: step.judgement for step in same if step.judgement}
        losing = {turn: judged for turn, judged in run.items() if judged.cost > judged.margin}
        if len(run) >= HABIT and sum(judged.cost for judged in losing.values()) >= INACCURACY * stake:
            for turn in losing:
                mended[turn] = _faulted(steps[turn], best[turn], "Repeated a move that lost ground")
    return mended


def with_lessons(steps: Sequence[Step], lessons: Sequence[Lesson]) -> list[Step]:
    """A play-out forgives what good play could still repair. A turn that a lesson faults is never good."""
    mended = list(steps)
    for lesson in lessons:
        better = Option(lesson.line, None, None, lesson.advice, sentence=lesson.better)
        for turn in lesson.faulted:
            mended[turn] = _faulted(mended[turn], better, lesson.title)
    return mended


def _faulted(step: Step, better: Option, fault: str) -> Step:
    if not step.judgement or step.judgement.verdict in COSTLY:
        return step
    return replace(step, judgement=replace(step.judgement, verdict="inaccuracy", better=better, fault=fault))


def with_turning_points(steps: list[Step], stake: float) -> list[Step]:
    """The few turns that moved the expected reward most, by a costly move or by what the partner did."""
    notable = [
        step
        for step in steps
        if (
            step.judgement.verdict in COSTLY
            if step.judgement
            else abs(step.swing) >= 1.5 * INACCURACY * stake
        )
    ]
    chosen = {step.turn for step in sorted(notable, key=lambda step: -abs(step.swing))[:MOST_TURNING_POINTS]}
    return [replace(step, turning_point=step.turn in chosen) for step in steps]
