"""A negotiator's lessons. In `used-car` the seller's limit is 7,600 and the buyer's 9,400, so the middle is 8,500."""

import importlib
from pathlib import Path

import pytest

from dialman.corpus.format import Turn
from dialman.domains.negotiation.coaching.study import KINDS
from dialman.review import export
from dialman.review.case import Case
from dialman.review.first_look import first_look
from dialman.review.lessons import lessons, missed_trades, quick_feedback
from dialman.runtime.opening import open_session
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario, scenario_from

SOUND = ["10500", "Why do you want that? I can offer 7000", "9800", "7600", "9200", "8100", "8600", "accept"]


def haggle(least=7600, most=9400):
    return scenario_from({**load_scenario("used-car").data, "roles": _limits(least, most)}, "car")


def _limits(least, most):
    return {"seller": {"at_least": least}, "buyer": {"at_most": most}}


def lease(landlords_rent):
    points = {
        "landlord": {"rent": list(landlords_rent), "term": [0, 70], "paint": [0, 10]},
        "tenant": {"rent": [70, 35, 0], "term": [20, 0], "paint": [0, 10]},
    }
    issues = {"rent": ["low", "middle", "high"], "term": ["short", "long"], "paint": ["white", "blue"]}
    roles = {role: {"no_deal": 10, "points": own} for role, own in points.items()}
    return scenario_from({"kind": "negotiation", "issues": issues, "roles": roles}, "lease")


def talk(*lines, scenario="used-car", first="seller", side=1):
    """Two people take turns."""
    session = open_session(scenario, partner="human", first=first, seed=0, log=False)
    for line in lines:
        session.say(line if not line[0].isdigit() or " " in line else f"offer {line}")
        if session.pending_deal:
            session.say("yes")
    return Case(session.scenario, session.transcript, side)


def by_kind(case):
    return {lesson.kind: lesson for lesson in lessons(case)}


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    return importlib.import_module("coach")


def test_planted_mistakes_are_named_with_a_sentence_that_the_reader_follows(benchmark):
    planted, seen = benchmark.planted, set()
    random = benchmark.random_scenarios
    named = [load_scenario(name) for name in ("used-car", "job-offer", "campsite", "shop")] + [
        random.haggle(3)
    ]
    for seed, scenario in enumerate(
        [*named, random.opposed(0), random.anac_shaped(2), random.anac_shaped(4)]
    ):
        bench = planted.Bench(scenario, seed % 2, seed)
        if not bench.is_usable():
            continue
        assert lessons(bench.play(*bench.sound())) == []
        for mistake in planted.MISTAKES:
            if lines := mistake(bench):
                case = bench.play(*lines)
                shown = {lesson.kind: lesson for lesson in lessons(case)[:3]}
                lesson = shown[mistake.__name__]
                assert case.transcript.turns[lesson.turn].role == case.role
                assert lesson.quote.rstrip("…") in case.transcript.turns[lesson.turn].said
                assert not {*"=_±"} & {*(lesson.happened + lesson.advice + lesson.better)}
                assert scenario not in named or benchmark.is_followed(case, lesson), lesson.better
                seen.add(lesson.kind)
    assert len(seen) >= len(planted.MISTAKES) - 1


@pytest.mark.parametrize(
    ("lines", "kind", "turn", "cost"),
    [
        (["10500", "7000", "9900", "accept"], "below_walk_away", 3, 500),
        (["10500", "7000", "9000", "walk_away"], "left_good_deal", 3, 400),
        (["10500", "walk_away"], "left_too_soon", 1, 900),
        (["10500", "no", "10000", "no", "9800", "no", "walk_away"], "stonewalling", 3, 900),
        (["9200", "accept"], "no_counteroffer", 1, 700),
        (["10500", "8800", "9200", "9000", "accept"], "weak_opening", 1, 1200),
        (
            ["10500", "7000", "no", "7500", "no", "8200", "no", "8900", "accept"],
            "unreturned_concessions",
            5,
            1400,
        ),
        (["10500", "7000", "10400", "9200", "accept"], "gave_too_much", 3, 700),
        (["10500", "7000", "8800", "9000", "accept"], "outbid", 3, 200),
        (["9900", "7000", "9100", "7400", "9000", "accept"], "gave_too_much", 5, 500),
        (["9900", "7900", "9000", "accept"], "settled_too_soon", 3, 500),
        (["11000", "6000", "10900", "6100", "10800", "6200", "walk_away"], "no_agreement", 5, 900),
        (["10500", "7000, take it or leave it", "10400", "walk_away"], "early_ultimatum", 1, 900),
        (
            ["10500", "7000", "9900", "8000 is my final offer", "9200", "8300", "accept"],
            "empty_ultimatum",
            3,
            300,
        ),
        (["9900", "7000", "9600", "7600", "9300", "8200", "9000", "8750", "accept"], "outpaced", 3, 250),
        (["10500", "The most I can pay is 9,400.", "9300", "accept"], "limit_given_away", 1, 800),
    ],
)
def test_a_haggles_lessons_have_the_turn_and_the_cost(benchmark, lines, kind, turn, cost):
    lesson = by_kind(case := talk(*lines))[kind]
    assert (lesson.turn, lesson.cost, lesson.title) == (turn, cost, KINDS[kind][0])
    assert f"${cost:,}" in lesson.happened
    assert benchmark.is_followed(case, lesson), lesson.better


@pytest.mark.parametrize(
    ("lines", "kind", "named"),
    [
        (["10500", "8000", "10000", "7500"], "took_offer_back", True),
        (
            ["10500", "9900", "10000", "9000"],
            "took_offer_back",
            False,
        ),  # the first was beyond the buyer's limit
        (["10500", "I can't go above 8000", "8400", "accept"], "empty_ultimatum", True),
        (["10500", "I can't go above 9,000, so how about 8,000?", "9500", "8200"], "empty_ultimatum", False),
        (["10500", "A dealer offered me 8,000 for one."], "false_alternative", True),
        (["8800", "You offered me 8,800, and I want less."], "false_alternative", False),
        (["10500", "You're such a crook. 7000."], "insult", True),
        (["10500", "I don't want to cheat you. 7000."], "insult", False),
        (["10500", "Is that your final offer? I can do 7000", "9900", "7500"], "empty_ultimatum", False),
    ],
)
def test_a_persons_conduct(benchmark, lines, kind, named):
    lesson = by_kind(case := talk(*lines)).get(kind)
    assert bool(lesson) == named
    assert not lesson or benchmark.is_followed(case, lesson)


def test_backing_out_of_a_confirmed_deal_is_told_to_both(tmp_path):
    with open_session(
        "used-car", partner="human", first="seller", seed=0, log=tmp_path / "a.jsonl"
    ) as session:
        session.meeting.both_confirm = True
        session.say("I can do 8,500")
        session.say("accept")
        session.meeting.confirm("buyer")
        session.meeting.take_back(0)
        session.say("Make it 9,000")
        session.say("walk_away")
    for transcript in (session.transcript, open_log(tmp_path / "a.jsonl").dialogues[0]):
        seller, buyer = (Case(session.scenario, transcript, side) for side in (0, 1))
        assert "you backed out to ask for $500 more" in by_kind(seller)["took_offer_back"].happened
        assert "they withdrew an offer that you had accepted" in quick_feedback(buyer).went


def test_a_share_can_be_checked_from_the_points_and_offers_on_some_issues_count():
    lines = [
        "offer rent=low term=short paint=blue",
        "reject",
        "offer term=long",
        "accept",
        "offer rent=low paint=blue",
        "accept",
    ]
    case = talk(*lines, scenario=lease((0, 30, 60)), first="tenant")
    # Each side has 80 points, against 10 for no deal.
    assert "Of the 140 points that you gained together, your share was 50%." in quick_feedback(case).went
    assert [offer.points for offer in case.debrief().offers] == [(100, 10), (80, 80), (80, 80)]


def test_each_of_two_people_is_told_their_own_share():
    buyers, sellers = (quick_feedback(talk(*SOUND, side=side)) for side in (1, 0))
    assert "from $7,600 to $9,400, and you took 44% of it" in buyers.went  # 800 of 1,800
    assert "$1,000 better than your limit of $7,600" in sellers.went
    assert buyers.lessons == sellers.lessons == []


def test_to_leave_is_right_where_there_is_no_zone():
    feedback = quick_feedback(talk("11000", "8000", "10500", "walk_away", scenario=haggle(least=9900)))
    assert "no zone of agreement" in feedback.went
    assert (feedback.lessons, feedback.praise[0]) == ([], "You were right not to agree.")


@pytest.mark.parametrize("offers", [[], [10500, 7000, 9800, 7200, 9300, 7400]])
def test_nobody_is_blamed_when_time_is_called(offers):
    session = open_session("used-car", partner="human", first="seller", seed=0, log=False)
    for offer in offers:
        session.say(f"offer {offer}")
    session.meeting.stop()
    look = first_look(Case(session.scenario, session.transcript, 1))
    assert look.feedback.lessons == []
    assert "time was called" in export.html([look])


def test_a_figure_that_cannot_be_meant_as_an_offer_draws_no_blame():
    case = talk("10500", "9100", "10490", "3000", "10480", "9100")
    assert "took_offer_back" in by_kind(case)
    case.transcript.turns[3] = Turn("buyer", ["offer 3000"], "So you gave me 3000 cents?", english=True)
    assert not {"took_offer_back", "unreturned_concessions"} & by_kind(case).keys()


def test_a_win_in_the_last_round_is_called_a_gamble():
    lines = [str(price) for step in range(11) for price in (12000 - 200 * step, 6000 + 20 * step)]
    feedback = quick_feedback(talk(*lines, "9700", "7700", "accept"))
    assert "a gamble" in feedback.went
    assert feedback.praise == []


def test_to_stand_firm_is_right_while_they_owe_a_move():
    lines = ["10500", "7000", "10400", "8300", *["10400", "no"] * 4]
    assert "stonewalling" not in by_kind(talk(*lines))
    assert "stonewalling" in by_kind(talk(*lines, side=0))


@pytest.mark.parametrize(
    ("role", "line", "told"),
    [
        ("buyer", "the most I can pay is 9,000", True),
        ("buyer", "my budget is 9.4k", True),
        ("buyer", "nine thousand four hundred is my absolute ceiling", True),
        ("buyer", "I won't pay a cent over $9400, so how about 8000?", True),
        ("buyer", "My limit? It's 9,400.", True),
        ("buyer", "I found another one for 9,400", True),
        ("seller", "a dealer offered me 7,600", True),
        ("seller", "can't go lower than 7600", True),
        ("buyer", "the most I can pay is 8,000", False),
        ("buyer", "9400 is too much", False),
        ("buyer", "is 9400 your lowest?", False),
        ("buyer", "I can't believe you want more than 9400 for it", False),
        ("buyer", "The best I can do is 8200, not 9400", False),
    ],
)
def test_a_limit_is_found_in_a_persons_words(role, line, told):
    assert ("limit_given_away" in by_kind(talk(line, first=role, side=int(role == "buyer")))) == told


def test_a_last_small_step_may_be_called_ones_limit():
    lines = ["11000", "8000", "10200", "8500", "9600", "8800", "9300", "The most I can pay is 9,000."]
    assert "limit_given_away" not in by_kind(talk(*lines))


def test_a_trade_and_a_shared_interest_are_told_apart(benchmark):
    case = talk(
        "offer rent=middle term=short paint=white", "accept", scenario=lease((0, 30, 60)), first="tenant"
    )
    found = by_kind(case)
    assert (found["missed_shared_interest"].cost, found["missed_shared_interest"].line) == (
        10,
        "offer paint=blue",
    )
    assert (found["missed_trade"].cost, found["missed_trade"].line) == (35 - 20, "offer rent=low term=long")
    assert "no_questions" in found
    assert all(benchmark.is_followed(case, lesson) for lesson in found.values())
    assert missed_trades(case.positions()[0].stakes(1), case.transcript.deal) == [
        ("rent", "middle", "low", (35, -30)),
        ("term", "short", "long", (-20, 70)),
        ("paint", "white", "blue", (10, 10)),
    ]


def test_nothing_before_the_end_depends_on_the_partners_points():
    lines = ["10500", "My limit is 9,300.", "10400", "9500", *["10300", "no", "10200", "no"] * 2]
    said = [quick_feedback(talk(*lines, scenario=haggle(least))) for least in (4000, 9200, 9900)]
    assert len(said[0].lessons) > 1
    assert said[0] == said[1] == said[2]
    lines = [
        "offer rent=high term=long paint=white",
        "no",
        "offer rent=middle term=long paint=white",
        "no",
    ] * 2
    one, other = (talk(*lines, scenario=lease(rent), first="landlord") for rent in ((0, 1, 2), (90, 50, 0)))
    assert lessons(one)
    assert quick_feedback(one) == quick_feedback(other)
