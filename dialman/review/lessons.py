"""What one seat should learn from a dialogue. Nothing here plays out or compiles."""

from typing import NamedTuple

from msgspec.structs import replace

from dialman.core.dialogue import Package, Stakes
from dialman.core.feedback import Feedback, Lesson
from dialman.core.frontier import worth
from dialman.core.zone import improvement
from dialman.review.case import Case
from dialman.review.results import MOST_LESSONS
from dialman.runtime.seats import begin


class Change(NamedTuple):
    """One issue of a missed trade. Its options and gains are as the stakes have them."""

    issue: str
    agreed: str
    better: str
    gains: tuple[float, float]  # both are positive where the two sides wanted the same


def quick_feedback(case: Case) -> Feedback | None:
    """With every lesson. None for a kind of scenario whose lessons come from play-outs."""
    return case.scenario.feedback(begin(case.scenario, case.transcript.start), case.transcript, case.side)


def foremost(feedback: Feedback) -> Feedback:
    return replace(feedback, lessons=feedback.lessons[:MOST_LESSONS])


def lessons(case: Case) -> list[Lesson]:
    """The most important first."""
    feedback = quick_feedback(case)
    return feedback.lessons if feedback else []


def missed_trades(stakes: Stakes, deal: Package) -> list[Change]:
    """The changes to a deal that together add most for both sides, and leave neither worse off."""
    changes = []
    for issue, option in (improvement(stakes, deal) or {}).items():
        if option != deal[issue]:
            (mine, theirs), (more, their_more) = (
                worth(stakes, {issue: each}) for each in (deal[issue], option)
            )
            changes.append(Change(issue, deal[issue], option, (more - mine, their_more - theirs)))
    return changes
