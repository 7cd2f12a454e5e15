"""The rules and the cultural norms, against sections 3 and 4 of the paper."""

import pytest

from dialman.acts import RELEASE_TURN, Act, parse_turn
from dialman.core.chance import Random
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.core.rules import NOBODY
from dialman.errors import UnclearError, UnknownActError
from dialman.scenarios import load_scenario

TEMPERATURE, JOB = load_scenario("temperature"), load_scenario("job-offer")
INDIVIDUALIST, COLLECTIVIST, ALTRUIST = range(3)


def after(*turns, scenario=TEMPERATURE, profile=NOBODY, settings=None):
    own = scenario.settled(settings or {})
    dialogue = scenario.start(scenario.match([Occupant(own), Occupant(own, profile)]), Setup(1, 0))
    for turn in turns:
        speaker = dialogue.speaker
        for act in parse_turn(turn):
            dialogue.perform(dialogue.resolve(act))
        if not dialogue.over and dialogue.speaker == speaker:
            dialogue.perform(RELEASE_TURN)
    return dialogue


def scores(dialogue):
    return [dialogue.score(side) for side in (0, 1)]


def test_the_paper_has_4374_states_and_12_acts():
    spaces = TEMPERATURE.spaces(0, TEMPERATURE.settled({"state": "paper"}))
    assert (len(spaces.features), spaces.rows, len(spaces.moves)) == (8, 4374, 12)


@pytest.mark.parametrize(
    ("option", "totals"), [("low", [760, -840]), ("middle", [360, 360]), ("high", [-840, 760])]
)
def test_the_fastest_deal_earns_table_2_less_four_acts(option, totals):
    assert scores(after(f"offer {option}", "accept")) == totals


def test_the_paper_state_follows_the_table():
    dialogue = after("offer low", "reject; argue high; offer middle", settings={"state": "paper"})
    spaces = TEMPERATURE.spaces(0, TEMPERATURE.settled({"state": "paper"}))
    script, view, memory = dialogue.speakers_script()
    assert list(spaces.describe(script.observe(view, memory)).values()) == [
        *("florist", "low", "middle", "grocer", "grocer", "middle", "grocer", "low")
    ]


def test_accepting_an_argument_closes_nothing():
    dialogue = after("argue low", "accept")
    assert not dialogue.over
    assert dialogue.state.incoherent == [0, 0]


@pytest.mark.parametrize("act", ["accept", "reject", "elaborate", "rebut_argument"])
def test_an_act_about_nothing_is_incoherent(act):
    assert after().refusal(Act(act))
    assert after(act).state.incoherent == [1, 0]


def test_nobody_can_accept_their_own_or_a_rejected_offer():
    assert after("offer low", "").refusal(Act("accept"))
    assert after("offer low", "reject; ack", "").refusal(Act("accept"))


def test_fifty_acts_end_with_no_deal():
    assert not after(*["ack"] * 24).over
    assert scores(after(*["ack"] * 25)) == [-1300, -1300]


def test_an_offer_at_the_limit_gets_one_last_answer():
    talk = [*["ack"] * 24, "offer middle"]
    assert after(*talk, "accept").deal() == {"temperature": "middle"}
    assert after(*talk, "reject").over
    assert after(*talk[1:], "ack").over  # it faced the offer in time, and let it lie
    assert after(*talk, "reject").deal() is None


@pytest.mark.parametrize(
    ("profile", "arguments", "supported"),
    [
        (INDIVIDUALIST, ["low"] * 3, "high"),
        (INDIVIDUALIST, ["low", "middle"] * 2, "middle"),
        (INDIVIDUALIST, ["high", *["low"] * 7], "high"),
        (INDIVIDUALIST, ["high", *["low"] * 8], "middle"),
        (INDIVIDUALIST, [*["low"] * 4, "high"], "middle"),
        (COLLECTIVIST, ["low"] * 9, "middle"),
        (ALTRUIST, ["middle"] * 9, "middle"),
        (ALTRUIST, ["low"] * 4, "low"),
    ],
)
def test_arguments_persuade_by_the_cultural_norm(profile, arguments, supported):
    dialogue = after("; ".join(f"argue {option}" for option in arguments), profile=profile)
    assert dict(dialogue.mind(1))["Supports"] == supported


@pytest.mark.parametrize(
    ("profile", "option", "answer"),
    [(ALTRUIST, "low", "accept"), (ALTRUIST, "middle", "accept"), (INDIVIDUALIST, "low", "reject")],
)
def test_a_persuaded_user_accepts_what_it_supports_or_supported(profile, option, answer):
    dialogue = after("argue low;" * 4 + f"offer {option}", profile=profile)
    drawn = {dialogue.simulated_acts(Random.seeded(seed))[0].kind for seed in range(100)}
    assert drawn & {"accept", "reject"} == {answer}


def test_partial_offers_build_up_to_a_package():
    talk = ["offer salary=90,000; offer hours=9", "accept; offer qa pension=10 fast car=no", "accept"]
    assert not after(*talk[:2], scenario=JOB).over
    done = after(*talk, scenario=JOB)
    assert list(done.deal().values()) == ["90000", "qa", "9", "10", "fast", "no"]
    assert done.assembled()


def test_a_campsite_offer_names_the_speakers_share():
    done = after("ack", "offer food=3 water=1 firewood=0", "accept", scenario=load_scenario("campsite"))
    assert done.deal() == {"food": "0", "water": "2", "firewood": "3"}


@pytest.mark.parametrize(
    ("typed", "error", "remedy"),
    [
        ("ofer qa", UnknownActError, "offer"),
        ("offer position=programer", UnknownActError, "offer position=programmer"),
        ("offer 10", UnclearError, "hours 10 or pension 10"),
        ("offer hours=8 hours=9", UnclearError, "both 8 and 9"),
    ],
)
def test_a_mistyped_act_gets_the_nearest(typed, error, remedy):
    with pytest.raises(error, match=remedy):
        after(scenario=JOB).resolve(Act.parse(typed))


def test_no_argument_is_repeated_while_another_is_unused():
    dialogue = after()
    act = dialogue.resolve(Act.parse("argue low"))
    assert len({dialogue.sentence(act) for _ in range(6)}) == 6
