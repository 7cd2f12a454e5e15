import subprocess
import sys

import msgspec
import numpy as np
import pytest

from dialman.acts import parse_turn
from dialman.errors import InputError
from dialman.review import background, coach
from dialman.review.case import Case
from dialman.review.lineup import lineup
from dialman.review.playouts import CompiledFutures, Futures
from dialman.review.race import Estimate
from dialman.review.results import COSTLY, Option
from dialman.review.turns import Plan
from dialman.review.verdicts import judge
from dialman.runtime.opening import open_session
from dialman.training.evaluate import compare
from dialman.users.source import UserSource

ARGUING = "provide_argument high; provide_argument high"


def played(*lines, partner, first="grocer", seed=0, **options):
    session = open_session("temperature", partner=partner, first=first, seed=seed, log=False, **options)
    for line in lines:
        session.say(line)
    return session


def judgements(session):
    return [step.judgement for step in coach.review(Case.of(session)).steps if step.judgement]


def test_accepting_a_poor_first_offer_is_a_blunder_and_a_turning_point():
    review = coach.review(Case.of(played("offer low", "accept", partner="human", first="florist"), 1))
    step = review.steps[1]
    # The deal is worth -800, after four acts at 10 each, and middle would have been worth 400.
    assert step.judgement.value == review.score == review.expected[-1] == -840
    assert step.judgement.verdict == "blunder"
    assert 840 < step.judgement.cost < 840 + 400
    assert step.judgement.better.line != "accept"
    assert step in review.turning_points
    assert review.against.startswith("a person")


def test_arguing_pays_against_the_altruist_and_not_against_the_collectivist():
    assert judgements(played(ARGUING, partner="altruist"))[0].verdict == "best"
    assert judgements(played("offer middle", partner="altruist"))[0].verdict in COSTLY
    assert judgements(played("offer middle", partner="collectivist"))[0].verdict == "best"
    assert judgements(played(ARGUING, partner="collectivist"))[0].cost > 20


@pytest.mark.parametrize(("partner", "best"), [("altruist", ARGUING), ("collectivist", "offer middle")])
def test_a_hint_names_the_partner_and_fits_it(partner, best):
    case = Case.of(played(partner=partner))
    hint = coach.thorough_hint(case)
    assert partner in hint.against
    assert hint.options[0].line == best
    for option in hint.options:
        assert played(partner=partner).preview(option.line).problem is None


def test_a_hidden_partner_is_neither_named_nor_used_before_the_end():
    sessions = [played(partner="hidden", seed=seed) for seed in range(8)]
    assert len({session.players[0].seat.name for session in sessions}) > 1
    hints = [coach.thorough_hint(Case.of(session)) for session in sessions]
    # The wording of a turn goes by the dialogue's seed.
    unworded = [
        (hint.against, hint.basis, [msgspec.structs.astuple(each)[:5] for each in hint.options])
        for hint in hints
    ]
    assert all(each == unworded[0] for each in unworded)


def test_a_judgement_does_not_depend_on_what_came_later_or_on_the_dialogues_luck():
    short = judgements(played("offer high", partner="altruist", seed=1))
    long = judgements(played("offer high", "argue low", partner="altruist", seed=2))
    assert short[0] == long[0]


def test_the_policys_own_moves_cost_little_against_the_partner_that_rewards_them():
    session = played(partner="altruist", player="temperature-grocer")
    while not session.done:
        session.step()
    assert all(move.cost < 20 and move.better is None for move in judgements(session))


def test_play_outs_agree_compiled_or_not_and_with_the_evaluator():
    means = []
    for first in ("florist", "grocer"):
        cast = lineup(Case.of(played(partner="altruist", first=first)).until(0), training=False)
        # Like the evaluator's, this stand-in is not told who the partner is.
        cast = cast._replace(pairings=[cast.positions])
        scores = CompiledFutures(cast.pairings, 0, 1).scores(Plan(()), range(1200))
        assert np.array_equal(scores[:50], Futures(cast.pairings, 0, 1).scores(Plan(()), range(50)))
        means.append(scores.mean())
    [score] = compare([cast.stand_in.policy], ["altruist"], users=UserSource("temperature"))
    assert np.mean(means) == pytest.approx(score.total_reward, abs=3 * score.ci95)


@pytest.mark.parametrize(
    ("cost", "margin", "verdict"),
    [
        (-3, 1, "best"),
        (2, 1, "good"),
        (5, 1, "inaccuracy"),
        (5, 4, "unsure"),
        (0, 6, "unsure"),
        (12, 4, "mistake"),
        (60, 30, "blunder"),
    ],
)
def test_verdicts_with_a_hundred_points_at_stake(cost, margin, verdict):
    judged = judge(Estimate(0, 0), Estimate(cost, margin), Option("accept", 0, 0, ""), 100)
    assert (judged.verdict, judged.better is not None) == (verdict, verdict in COSTLY)


def test_a_policy_that_is_gone_is_replaced_and_the_review_says_so():
    case = Case.of(played(partner=None))
    seats = case.transcript.start.seats
    seats["florist"] = msgspec.structs.replace(seats["florist"], name="mine", fingerprint="0" * 16)
    assert "in place of the logged mine" in coach.quick_hint(case._replace(partner=None)).against


def test_an_unfinished_dialogue_reveals_nothing():
    review = coach.review(Case.of(played("offer high", partner="individualist")))
    assert (review.debrief, review.score) == (None, None)


def test_the_second_process_gives_the_same_review_and_passes_refusals_on():
    case = Case.of(played("offer low", "accept", partner="human", first="florist"), 1)
    with pytest.raises(InputError, match="is over"):
        background.hint(case).result()
    assert background.review(case).result() == coach.review(case)


def test_hints_and_reviews_leave_numba_out_of_the_chats_process():
    script = (
        "import sys; from dialman.review import background, coach; from dialman.review.case import Case;"
        "from dialman.runtime.opening import open_session; case = Case.of(open_session(log=False));"
        "coach.quick_hint(case); background.review(case).result(); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_better_turn_that_only_adds_acts_is_explained_by_them():
    offer, better = (
        Plan(tuple(parse_turn("offer high"))),
        Plan(tuple(parse_turn("greet; offer high")), ("Why.",)),
    )
    assert "your turn: greet" in better.beside(offer).reason
    assert better.beside(Plan(tuple(parse_turn("accept")))).reason == "Why."
