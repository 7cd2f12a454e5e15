"""Table 1's rewards, and what a turn does to the slots."""

import pytest

from dialman.acts import Act
from dialman.errors import InputError

EVERYTHING = "provide_info professional=physiotherapist half_day=monday-am time=09:30"
WANTED = {"professional": "physiotherapist", "half_day": "monday-am", "time": "09:30"}
READ_BACK = ("request_info professional", EVERYTHING, "confirm_booking")


def score(dialogue):
    return dialogue.score(0)


def reward(dialogue):
    return dialogue.match.game.reward(dialogue.state, dialogue.position.secrets, 0)


def test_the_best_score_is_the_papers_190(play):
    dialogue = play(*READ_BACK, "confirm_pos")
    assert (dialogue.deal(), score(dialogue)) == (WANTED, 190)


def test_an_unconfirmed_booking_scores_its_filled_slots(play):
    dialogue = play(
        "request_info professional", "provide_info doctor monday-am", "request_info time", "goodbye"
    )
    assert (dialogue.over, dialogue.deal(), score(dialogue)) == (True, None, 2 * 50 - 2 * 5)


def test_the_strict_reward_adds_confirmed_slots_to_the_booking(play):
    dialogue = play(
        *("request_info professional", "provide_info doctor"),
        *("confirm_implicit; request_info half_day", "provide_info monday-am"),
        *("confirm_implicit; request_info time", "provide_info 09:30"),
        *("confirm_booking", "confirm_pos"),
        reward="strict",
    )
    assert (reward(dialogue), score(dialogue)) == (100 + 100 + 50 + 200 - 4 * 5, 200 - 4 * 5)


def test_asking_out_of_order_costs_500_under_the_strict_reward_only(play):
    turns = ("request_info time", "provide_info 09:30")
    assert (reward(play(*turns, reward="strict")), reward(play(*turns))) == (50 - 500 - 5, -5)


def test_a_dialogue_ends_at_its_deadline(play):
    assert not play(*["greet"] * 59).over
    assert score(play(*["greet"] * 60)) == -30 * 5


@pytest.mark.parametrize(
    "reply",
    [
        "confirm_pos; provide_info time=10:00",
        "provide_info time=10:00; confirm_pos",
        "confirm_pos time=10:00",
        "confirm_pos time",
        "confirm_pos; confirm_neg",
        "confirm_pos; confirm_neg time=11:00",
        "confirm_pos; request_info time",
        EVERYTHING,
        "thank",
    ],
)
def test_only_an_unreserved_yes_books(play, reply):
    assert not play(*READ_BACK, reply).over


def test_a_yes_may_repeat_a_value_and_say_goodbye(play):
    assert play(*READ_BACK, "confirm_pos; repeat_info time=9.30; thank; goodbye").deal() == WANTED


def test_a_yes_to_other_values_than_those_noted_books_nothing(play):
    assert not play(*READ_BACK[:2], "confirm_booking time=10:00", "confirm_pos").over


def test_a_yes_takes_a_single_option_and_not_one_of_several(play):
    assert play("offer professional=doctor", "confirm_pos").facts(1)[0][1] == "doctor (confirmed)"
    assert play("offer professional 2", "confirm_pos").facts(1)[0][1] == "open"


def test_a_time_that_was_taken_is_kept_for_a_day_on_which_it_is_free(play):
    turns = ("greet", "provide_info physiotherapist monday-am 14:00")
    assert play(*turns).facts(1)[2] == ("Time", "14:00 (not free)")
    deal = play(*turns, "offer", "provide_info monday-pm", "confirm_booking", "confirm_pos").deal()
    assert deal == WANTED | {"half_day": "monday-pm", "time": "14:00"}


def test_a_misheard_booking_scores_minus_200(play):
    dialogues = [play(*READ_BACK, "confirm_pos", seed=seed, misunderstanding="50%") for seed in range(30)]
    scores = {(dialogue.deal() == WANTED, score(dialogue)) for dialogue in dialogues if dialogue.over}
    assert scores == {(True, 190), (False, -210)}


def test_values_are_misheard_at_the_set_rate(play):
    turns = ("greet", "provide_info doctor")
    heard = [play(*turns, seed=seed, misunderstanding="0.2").facts(0)[0][1] for seed in range(600)]
    assert heard.count("doctor") / 600 == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    ("turns", "act", "says"),
    [
        (["request_info professional"], "confirm_pos", "nothing to confirm"),
        (["offer professional"], "confirm_pos", "Which one"),
        (["greet"], "confirm_neg", "nothing to say no to"),
        (["greet", "provide_info doctor"], "confirm_booking", "no half_day or time"),
        (["greet", "provide_info doctor"], "offer time=09:00", "time=09:00 is not free"),
        (["greet", EVERYTHING], "confirm_explicit time=10:00", "time=09:30"),
    ],
)
def test_an_incoherent_act_is_refused_with_a_reason(play, turns, act, says):
    dialogue = play(*turns)
    assert says in dialogue.refusal(dialogue.resolve(Act.parse(act)))


@pytest.mark.parametrize(
    "typed", ["provide_info time=9:30", "provide 9.30", "inform time 930", "PROVIDE_INFO Time = 9:30am"]
)
def test_a_value_may_be_typed_in_several_ways(play, typed):
    assert str(play("greet").resolve(Act.parse(typed))) == "provide_info time=09:30"


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("provide_info time=09:15", "time=09:00 or time=09:30"),
        ("provide_info tiem=09:30", "Try time"),
        ("provide_info professional=docter", "professional=doctor"),
        ("provide_info time", "Which time"),
        ("provide_info 09:00 09:30", "twice"),
        ("offer time=09:30", "receptionist's act"),
    ],
)
def test_a_mistyped_act_gets_the_nearest(play, typed, says):
    with pytest.raises(InputError, match=says):
        play("greet").resolve(Act.parse(typed))
