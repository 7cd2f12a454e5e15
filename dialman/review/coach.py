"""Hints and reviews, from playing turns out against the partner that is seated."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from dialman.acts import Act
from dialman.core.dialogue import Dialogue
from dialman.errors import IllegalActError, InputError
from dialman.review.case import Case
from dialman.review.costly import costly_feedback
from dialman.review.lessons import foremost, quick_feedback
from dialman.review.lineup import PLAY_OUTS, Lineup, lineup
from dialman.review.playouts import CompiledFutures, Futures, Scores
from dialman.review.race import Estimate, race
from dialman.review.results import Hint, Option, Review, Step
from dialman.review.sentences import sentence_for
from dialman.review.turns import Plan, make, policy_plans
from dialman.review.verdicts import at_stake, judge, with_habits, with_lessons, with_turning_points
from dialman.runtime.plain_words import paraphrased
from dialman.text import listed

FEWEST_PLAY_OUTS = 12
QUICK_SECONDS = 0.6
QUICK_BATCHES = (2, 12, 30, 60, 120, 180)
RACED = (
    PLAY_OUTS // 2
)  # the rest measure the winner afresh, since the best of several estimates is biased upward
THOROUGH_BATCHES = (FEWEST_PLAY_OUTS, 60, 180, RACED)
# Where dialogues run long, these allow fewer play-outs, and the intervals widen.
ACTS_FOR_A_TURN, ACTS_FOR_A_REVIEW = 300_000, 10_000_000
MOST_TURNS = 500
OPTIONS_SHOWN = 3


def quick_hint(case: Case) -> Hint:
    """A hint without numba, provisional if time runs out. `background.hint` gives a thorough one."""
    deadline = time.thread_time() + QUICK_SECONDS
    cast, plans = _hint_start(case, training=False)
    # Guessing a partner's secrets takes time, and using the true ones would give them away.
    if cast.has_secrets:
        return _table_hint(case, cast)
    scores = race(Futures(cast.pairings, -1, case.side), plans, QUICK_BATCHES, ACTS_FOR_A_TURN, deadline)
    count = max(map(len, scores.values()), default=0)
    if count < FEWEST_PLAY_OUTS:
        return _table_hint(case, cast)
    return _played_hint(case, cast, scores, provisional=cast.provisional or count < QUICK_BATCHES[-1])


def thorough_hint(case: Case) -> Hint:
    cast, plans = _hint_start(case, training=True)
    scores = race(CompiledFutures(cast.pairings, -1, case.side), plans, THOROUGH_BATCHES, ACTS_FOR_A_TURN)
    return _played_hint(case, cast, scores, provisional=False)


def _hint_start(case: Case, *, training: bool) -> tuple[Lineup, list[Plan]]:
    cast = lineup(case, training=training)
    now = cast.positions[-1]
    if now.over and not case.transcript.end:
        raise IllegalActError("A deal is waiting for a yes or a no. Answer that first.")
    if now.over:
        raise IllegalActError("The dialogue is over, so there is no move to hint at. Ask for its review.")
    if now.speaker != case.side:
        raise IllegalActError(f"It is not the {case.role}'s turn. Ask again when it is.")
    return cast, policy_plans(cast.pairings[0][-1])


def _played_hint(case: Case, cast: Lineup, scores: dict[Plan, Scores], *, provisional: bool) -> Hint:
    now = cast.positions[-1]
    options = [_option(case, plan, Estimate.of(scores[plan])) for plan in _shortlist(now, list(scores))]
    basis = _basis(cast, max(map(len, scores.values())))
    if _unfamiliar(cast, now):
        basis += " It has too little experience of this position, so the values rest on that rule."
    return Hint(case.role, cast.against, _in_english(case, options), basis, provisional)


def _table_hint(case: Case, cast: Lineup) -> Hint:
    """Where play-outs in Python will not do: what the stand-in's own Q-table says."""
    now, policy = cast.positions[-1], cast.stand_in.policy
    # The table values a turn's first move, on the understanding that the policy finishes the turn.
    by_move: dict[int, Plan] = {}
    for plan in policy_plans(now):
        by_move.setdefault(plan.opening_move, plan)
    plans = list(by_move.values())
    values: dict[Plan, float | None] = dict.fromkeys(plans)
    basis = f"A first look: these are the moves of {cast.stand_in}, not yet tried against this partner."
    if policy:
        learned, so_far = policy.decide(now)[1].values, now.score(case.side)
        for plan in plans:
            value = learned.get(policy.spaces.moves[plan.opening_move])
            values[plan] = None if value is None else so_far + value
        basis = (
            f"A first look: these are the values that {cast.stand_in} learned against all its training "
            "partners, not yet tried against this one."
        )
    ranked = [plans[0], *sorted(plans[1:], key=lambda plan: (values[plan] is None, -(values[plan] or 0)))]
    options = [
        Option(plan.line, values[plan], None, plan.reason, case.words(plan.line))
        for plan in _shortlist(now, ranked)
    ]
    return Hint(case.role, cast.against, _in_english(case, options), basis, provisional=True)


def _in_english(case: Case, options: list[Option]) -> list[Option]:
    if not case.plain:
        return options
    now = case.positions()[-1]
    said = (sentence_for(case, option.line, now) for option in options)
    return [
        replace(option, sentence=text, followed=followed)
        for option, (text, followed) in zip(options, said, strict=True)
    ]


def _shortlist(now: Dialogue, ranked: Sequence[Plan]) -> list[Plan]:
    """The best few that differ in substance, and any that closes the deal."""
    distinct: dict[frozenset[Act], Plan] = {}
    for plan in ranked:
        distinct.setdefault(plan.substance, plan)
    plans = list(distinct.values())
    return plans[:OPTIONS_SHOWN] + [plan for plan in plans[OPTIONS_SHOWN:] if make(now, plan.acts).deal()][:1]


def _option(case: Case, plan: Plan, value: Estimate) -> Option:
    return Option(plan.line, value.mean, value.margin, plan.reason, case.words(plan.line))


def _basis(cast: Lineup, count: int) -> str:
    helped = cast.stand_in.policy is not None
    return (
        f"Values are mean total rewards, with 95% intervals, over up to {count:,} play-outs against that "
        f"partner, in which {cast.stand_in} plays on for you{', helped by its fallback rule' * helped}."
    )


def _unfamiliar(cast: Lineup, now: Dialogue) -> bool:
    return bool(cast.stand_in.policy and cast.stand_in.policy.decide(now)[1].fallback)


def review(case: Case) -> Review:
    """This imports numba, so chat and replay call `background.review`."""
    side, turns = case.side, case.transcript.turns
    if len(turns) > MOST_TURNS:
        raise InputError(
            f"A review takes {MOST_TURNS} turns at most, not {len(turns):,}. Use: dialman replay"
        )
    cast = lineup(case, training=True)
    positions, last = cast.positions, cast.positions[-1]
    expected, judged = _weighed(case, cast)
    stake = at_stake(last, side, expected)
    steps = [
        Step(
            turn=place,
            role=turn.role,
            line="; ".join(turn.acts),
            words=case.words("; ".join(turn.acts)),
            text=turn.said,
            expected=expected[place + 1],
            swing=expected[place + 1] - expected[place],
            judgement=judge(*judged[place], stake) if place in judged else None,
        )
        for place, turn in enumerate(turns)
    ]
    feedback = quick_feedback(case)
    steps = with_habits(steps, {place: best for place, (*_, best) in judged.items()}, stake)
    steps = with_lessons(steps, feedback.lessons if feedback else [])
    basis = _basis(cast, RACED)
    if strange := [str(place + 1) for place in judged if _unfamiliar(cast, positions[place])]:
        basis += (
            f" It has too little experience of the position at turn {listed(strange, 'and')}, "
            "so costs there rest on that rule."
        )
    ended = case.transcript.end is not None
    return Review(
        feedback=foremost(feedback) if feedback else costly_feedback(case, steps, expected[0]),
        title=case.scenario.title,
        role=case.role,
        against=cast.against,
        basis=basis,
        opening=expected[0],
        steps=with_turning_points(steps, stake),
        ending=last.ending() if ended else "The dialogue is unfinished.",
        score=last.score(side) if ended else None,
        debrief=case.debrief(),
    )


def _weighed(case: Case, cast: Lineup) -> tuple[list[float], dict[int, tuple[Estimate, Estimate, Option]]]:
    """The expected reward at each position and, for the player's turns, the value, the loss and the best."""
    turns, expected = case.transcript.turns, []
    judged: dict[int, tuple[Estimate, Estimate, Option]] = {}
    most_acts = min(ACTS_FOR_A_TURN, ACTS_FOR_A_REVIEW / len(cast.positions))
    for place, now in enumerate(cast.positions):
        own_turn = now.speaker == case.side and not now.over
        if not own_turn and place - 1 in judged:
            expected.append(judged[place - 1][0].mean)
            continue
        futures = CompiledFutures(cast.pairings, place, case.side)
        plans = policy_plans(cast.pairings[0][place]) if own_turn else [Plan(())]
        best, raced = next(iter(race(futures, plans, THOROUGH_BATCHES, most_acts).items()))
        fresh = range(RACED, RACED + len(raced))
        scores = futures.scores(best, fresh)
        expected.append(float(scores.mean()))
        if own_turn and place < len(turns):
            played = Plan(tuple(now.resolve(Act.parse(act)) for act in turns[place].acts))
            own, better = (
                futures.scores(played, fresh),
                _option(
                    case,
                    best.beside(played, lambda act: paraphrased(case.scenario, [act])),
                    Estimate.of(scores),
                ),
            )
            judged[place] = Estimate.of(own), Estimate.of(scores - own), better
            expected[-1] = max(expected[-1], float(own.mean()))
    return expected, judged
