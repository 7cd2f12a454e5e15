"""What can be said of a dialogue at once, with no play-outs."""

import time

from dialman.acts import Act
from dialman.core.feedback import Feedback, Lesson
from dialman.review.case import Case
from dialman.review.costly import how_it_ended, lesson_at
from dialman.review.lessons import foremost, quick_feedback
from dialman.review.lineup import lineup
from dialman.review.results import MOST_LESSONS, FirstLook
from dialman.review.turns import Plan, policy_plans

SECONDS = 0.5


def first_look(case: Case) -> FirstLook:
    """The coach's words and the debrief. It is provisional where the lessons need play-outs."""
    feedback = quick_feedback(case)
    return FirstLook(
        feedback=foremost(feedback) if feedback else Feedback(how_it_ended(case), []),
        title=case.scenario.title,
        role=case.role,
        debrief=case.debrief(),
        provisional=feedback is None,
    )


def unusual_moves(case: Case) -> list[Lesson]:
    """Where the default policy would have played otherwise. The latest first, since those decided the most."""
    deadline = time.thread_time() + SECONDS
    found: dict[str, Lesson] = {}
    positions = lineup(case, training=False).pairings[0]
    for place, turn in reversed(list(enumerate(case.transcript.turns))):
        if len(found) == MOST_LESSONS or time.thread_time() > deadline:
            break
        if turn.role == case.role:
            played, plan = Plan(tuple(map(Act.parse, turn.acts))), policy_plans(positions[place])[0]
            if plan.substance != played.substance and played.line not in found:
                happened = "The default policy would have played otherwise, which may or may not be better."
                found[played.line] = lesson_at(case, place, plan.line, plan.reason, happened, None)
    return list(found.values())
