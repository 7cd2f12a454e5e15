"""A coach's words from the moves that cost most, for a kind of scenario that has no lessons of its own."""

import re
from collections.abc import Sequence

from dialman.core.feedback import Feedback, Lesson, quote
from dialman.review.case import Case
from dialman.review.results import MOST_LESSONS, Judgement, Step
from dialman.review.sentences import sentence_for
from dialman.text import rough


def how_it_ended(case: Case) -> str:
    if not case.transcript.end:
        return "The dialogue is unfinished."
    last = case.positions()[-1]
    return f"{_without_notation(last.ending())} You scored {rough(last.score(case.side))}."


def costly_feedback(case: Case, steps: Sequence[Step], prospect: float) -> Feedback:
    """`prospect` is the reward expected at the start. A mistake that was repeated is one lesson."""
    alike: dict[str, dict[int, Judgement]] = {}
    for step in steps:
        if step.judgement and step.judgement.better:
            alike.setdefault(_advice(step.judgement.better.reason), {})[step.turn] = step.judgement
    worst = sorted(alike.values(), key=lambda same: -max(judged.cost for judged in same.values()))
    went = f"{how_it_ended(case)} At the start, good play could expect about {rough(prospect)}."
    return Feedback(went, [_lesson(case, same) for same in worst[:MOST_LESSONS]])


def _lesson(case: Case, same: dict[int, Judgement]) -> Lesson:
    place, judged = max(same.items(), key=lambda pair: pair[1].cost)
    assert judged.better
    often = f" The same advice holds for {len(same)} turns." * (len(same) > 1)
    happened = f"That cost you about {rough(judged.cost)} points.{often}"
    return lesson_at(
        case, place, judged.better.line, judged.better.reason, happened, judged.cost, tuple(same)
    )


def lesson_at(
    case: Case,
    place: int,
    line: str,
    reason: str,
    happened: str,
    cost: float | None,
    faulted: tuple[int, ...] = (),
) -> Lesson:
    """That `line` would have been a better turn at this place."""
    return Lesson(
        kind="unusual_move" if cost is None else "costly_move",
        title="Made an unusual move" if cost is None else "Made a costly move",
        turn=place,
        quote=quote(case.transcript.turns[place]),
        happened=happened,
        cost=cost,
        advice=_advice(reason),
        better=sentence_for(case.until(place), line).text,
        line=line,
        faulted=faulted,
    )


def _advice(reason: str) -> str:
    return _without_notation(re.split(r"(?<=\.) ", reason)[0]) or "Try another move here."


def _without_notation(text: str) -> str:
    return re.sub(r"(?<=\w)[_=](?=\w)", " ", text)
