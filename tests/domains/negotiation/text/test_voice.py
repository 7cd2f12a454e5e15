import random
import re
from itertools import pairwise

import pytest

from dialman.acts import Act
from dialman.domains.negotiation.agents.trading import moves
from dialman.domains.negotiation.text.wording import REMARKS
from dialman.errors import UnclearError
from dialman.runtime.opening import open_session
from dialman.scenarios import load_scenario

GOING_BACK = re.compile(r"go back on my last offer|withdraw|taking my step back|off the table, so is mine")
CHOICE = "offer salary=90000 hours=9 or salary=120000 hours=9"


def talk(name, seed):
    """A dialogue with someone who wanders about, and the partner's turns in it."""
    session, draw = open_session(name, seed=seed, log=False), random.Random(seed)
    issues = session.scenario.issues
    while not session.dialogue.over:
        remark = draw.choice(["ask", "ask_reason", "ask_concession", "argue", "threaten", "small_talk"])
        terms = " ".join(f"{issue}={draw.choice(options)}" for issue, options in issues.items())
        session.say("reject" if session.dialogue.state.last_answer else f"{remark}; offer {terms}")
    return session, [turn for turn in session.turns if turn.decisions]


@pytest.mark.parametrize("name", ["job-offer", "shop", "campsite", "used-car"])
@pytest.mark.parametrize("seed", range(3))
def test_no_turn_has_a_hole_or_says_a_sentence_twice(name, seed):
    for turn in talk(name, seed)[1]:
        sentences = re.split(r"(?<=[.?]) ", turn.said)
        assert len(set(sentences)) == len(sentences)
        assert not re.search(r"[{}=_]|  | [.,]|\. [a-z]", turn.said)


def test_every_change_is_named_and_so_is_whatever_is_taken_back():
    taken_back = 0
    for seed in range(6):
        session, turns = talk("job-offer", seed)
        scenario, points = session.scenario, session.dialogue.stakes(0).points
        offers = [
            (scenario.packages(Act.parse(act))[0], said)
            for turn in turns
            for act, said in zip(turn.acts, turn.text, strict=True)
            if act.startswith("offer")
        ]
        for (was, _), (now, said) in pairwise(offers):
            for issue in now:
                if now[issue] != was[issue] and "our offer" not in said:
                    assert scenario.describe({issue: now[issue]}) in said
                if points[issue][now[issue]][0] > points[issue][was[issue]][0] and "other o" not in said:
                    assert scenario.describe({issue: was[issue]}) in said or GOING_BACK.search(said)
                    taken_back += 1
    assert taken_back


def test_it_stands_firm_in_fresh_words_warns_and_leaves():
    session = open_session("used-car", seed=1, log=False)
    while not session.done:
        session.say("offer 4000")
    turns = [turn for turn in session.turns if turn.decisions]
    said = [sentence for turn in turns for sentence in turn.text]
    assert len(set(said)) == len(said)
    assert any("threaten" in turn.acts for turn in turns[:-1])
    assert turns[-1].acts[-1] == "walk_away"


def test_a_person_is_given_no_motives():
    session = open_session("used-car", partner="human", first="buyer", seed=0, log=False)
    for line in ("offer 7000", "offer 9000", "offer 7500"):
        session.say(line)
    wording = session.scenario.wording.pool(1, "offer", {"price": "7500"})
    assert session.turns[-1].said in map(wording.filled, wording.templates)


@pytest.mark.parametrize("typed", ["accept second", "accept 2", "accept salary=120000", "accept 120,000"])
def test_one_of_several_packages_is_taken_by_its_place_or_a_term(typed):
    dialogue = load_scenario("job-offer").opening(first=0)
    dialogue.perform(dialogue.resolve(Act.parse(CHOICE)))
    dialogue.perform(Act("release_turn"))
    assert str(dialogue.resolve(Act.parse(typed))) == "accept salary=120000 hours=9"
    with pytest.raises(UnclearError, match=r"first \(a salary of 90,000\) or the second"):
        dialogue.resolve(Act("accept"))
    with pytest.raises(UnclearError, match="not offered 8 hours"):
        dialogue.resolve(Act.parse("accept hours=8"))


def test_examples_and_refusals_are_the_same_whatever_the_speaker_cares_about():
    first, second = (load_scenario("job-offer").opening(first=side) for side in (0, 1))
    assert first.examples() == second.examples()
    assert first.refusal(Act("elaborate")) == second.refusal(Act("elaborate")) is not None


def test_a_request_on_one_issue_is_granted_or_turned_down_by_name():
    for seed in range(4):
        session = open_session("job-offer", first="employer", seed=seed, log=False)
        assert "a salary of 120,000" in session.say("offer salary=120000").text


@pytest.mark.parametrize("name", ["job-offer", "shop"])
def test_each_new_package_is_better_for_the_listener_on_some_issue(name):
    compared = 0
    for seed in range(8):
        session, turns = talk(name, seed)
        points = session.dialogue.stakes(session.side).points
        offers = [
            (session.scenario.packages(Act.parse(act)), said)
            for turn in turns
            for act, said in zip(turn.acts, turn.text, strict=True)
            if act.startswith("offer")
        ]
        retractions = tuple(sentence.partition("{")[0] for sentence in REMARKS["retracting"])
        pairs = [
            (was[0], now[0]) for (was, _), (now, said) in pairwise(offers) if not said.startswith(retractions)
        ]
        pairs += [(choice[0], choice[1]) for choice, _ in offers if len(choice) > 1]
        for was, now in pairs:
            compared += was != now
            assert was == now or any(
                points[issue][now[issue]][0] > points[issue][was[issue]][0] for issue in now
            )
    assert compared


def test_to_accept_one_term_does_not_close_the_whole_deal():
    session = open_session("job-offer", role="candidate", first="employer", seed=4, log=False)
    with pytest.raises(UnclearError, match="more than"):
        session.dialogue.resolve(Act.parse(f"accept hours={session.dialogue.package(1)['hours']}"))
    whole = " ".join(map("=".join, session.dialogue.package(1).items()))
    assert session.dialogue.resolve(Act.parse(f"accept {whole}")) == Act("accept")


def test_a_refused_request_is_what_it_argues_about():
    session = open_session("shop", role="grocer", first="florist", seed=0, log=False)
    dialogue = session.dialogue
    for act in ("provide_argument rent", "offer temperature=high design=market rent=60", "release_turn"):
        dialogue.perform(dialogue.resolve(Act.parse(act)))
    assert "provide_argument temperature=low" in map(str, dialogue.acts_of(moves.ARGUE))


def test_it_can_choose_a_package_that_is_part_of_the_other():
    session = open_session("shop", role="florist", first="grocer", seed=0, log=False)
    session.say("offer advertising=joint")
    best = "temperature=high design=market rent=60"
    reply = session.say(f"offer {best} or {best} advertising=joint")
    assert reply.confirm and reply.text.startswith(("I'll take the one with", "Of those, I choose"))


def test_it_notices_a_reopened_issue_and_says_that_it_takes_its_own_step_back():
    session = open_session("job-offer", role="candidate", first="candidate", seed=1, log=False)
    asked = [session.say(line) for line in ("ask_offer", "offer hours=10", "offer car=no", "offer hours=8")]
    assert asked[-1].text.startswith(tuple(REMARKS["reopened"])) and GOING_BACK.search(asked[-1].text)


def test_a_refused_request_leaves_an_agreed_term_alone():
    for seed in range(6):
        session = open_session("shop", role="grocer", first="florist", seed=seed, log=False)
        design = session.dialogue.package(1)["design"]
        assert "accept" in session.say(f"offer design={design}").acts
        assert f"design={design}" in session.say("offer temperature=high advertising=separate").acts[-1]


@pytest.mark.parametrize("name", ["job-offer", "shop"])
def test_it_argues_for_no_more_than_it_offers(name):
    argued = 0
    for seed in range(8):
        for turn in talk(name, seed)[1]:
            reasons = [act.split()[1] for act in turn.acts if act.startswith("provide_argument")]
            if reasons and "argue" in [decision.move for decision in turn.decisions]:
                argued += 1
                assert reasons[-1] in turn.acts[-1 - (turn.acts[-1] == "release_turn")].split()
    assert argued


def test_it_does_not_answer_a_request_by_taking_back_what_was_asked_for():
    for seed in range(12):
        session = open_session("campsite", role="second", first="first", seed=seed, log=False)
        had = int(session.dialogue.package(1)["food"])
        if had < 3 and not session.say(f"offer food={had + 1}").done:
            assert int(session.dialogue.package(1)["food"]) >= had
