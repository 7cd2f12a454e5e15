"""The debrief that a teacher projects."""

import math
import random
import re
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

import pytest

import dialman
from dialman.classroom import anchors, drawings, tallies
from dialman.classroom.debrief import class_page
from dialman.classroom.page import Part
from dialman.classroom.summary import gather
from dialman.classroom.trades import commonest_trades
from dialman.scenarios import load_scenario, scenario_from

NASTY = '<script>alert("Qx")</script>&lt;{{7*7}}\x1b[2J'
JOB = "employer,candidate,salary,position,hours,pension,promotion,car\n"


class Page(HTMLParser):
    """`hidden` has the text that shows only with names, and `shown` the rest, attributes included."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.open, self.shown, self.hidden = set(), [], "", ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag not in ("meta", "input", "br"):
            self.open.append("named" in dict(attributes).get("class", "").split())
        self.handle_data(" ".join(f"{name}={value}" for name, value in attributes))

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        if any(self.open):
            self.hidden += data
        else:
            self.shown += data


def met(scenario, text):
    Path("deals.csv").write_text(text, encoding="utf-8")
    scenario = load_scenario(scenario) if isinstance(scenario, str) else scenario
    return gather(None, deals=Path("deals.csv"), scenario=scenario).versions[0].results


@pytest.mark.parametrize(
    ("scenario", "roles", "offer"),
    [
        ("used-car", ("seller", "buyer"), "9900"),
        ("temperature", ("florist", "grocer"), "low"),
        ("campsite", ("first", "second"), "food=1 water=1 firewood=1"),
        ("shop", ("florist", "grocer"), "temperature=middle design=plain rent=40 advertising=flyers"),
    ],
)
def test_names_are_text_and_are_hidden_until_asked_for_or_left_out(room, scenario, roles, offer):
    room.roster(**{roles[0]: ["Qx absent"]})
    for seed, names in enumerate([(NASTY, "Qx Bo"), ("Qx Cy", "Qx Di")]):
        seats = dict(zip(roles, names, strict=True))
        room.table(scenario, f"offer {offer}", "accept", seed=seed, file=f"Qx{seed}.jsonl", **seats)
    (room.folder / "Qx broken.jsonl").write_text("hello\n")
    source = class_page("class")
    page = Page(source)
    assert "Qx" not in page.shown and " checked" not in source
    for text in (NASTY.replace("\x1b", "\ufffd"), "Qx Cy and Qx Di: ", "Qx absent", "Qx broken"):
        assert text in page.hidden
    assert not page.tags & {"script", "link", "img", "a"} and not re.search(r"https?:|url\(|\x1b", source)
    assert "Qx" not in class_page("class", names=False)


def test_a_scenario_s_own_words_are_text(room):
    scenario = scenario_from({**load_scenario("used-car").data, "title": NASTY}, "test")
    met(scenario, "seller,buyer,price\nAna,Bo,8000\n")
    dialman.summary(deals="deals.csv", scenario=scenario, page="page.html")
    page = Page(Path("page.html").read_text(encoding="utf-8"))
    assert "script" not in page.tags and NASTY[:30] in page.shown


def test_a_haggle_shows_its_limits_only_once_a_dialogue_has_ended(room):
    room.table("used-car", "offer 9000", seller="Ana", buyer="Bo")
    assert "9,400" not in class_page("class")
    room.table("used-car", "walk_away", buyer="Cy")
    room.sale(9900, "Di", "Ed")
    shown = Page(class_page("class")).shown
    for text in ("$7,600", "$9,400", "In pairs: 1 of 1 agreed", "Against the computer: 0 of 1 agreed"):
        assert text in shown
    assert "Took a deal worse than no deal" in shown


def test_a_booking_has_scores_and_no_frontier(room):
    with dialman.Conversation("appointment", seed=1, log="class/ana.jsonl") as talk:
        talk.say("goodbye")
    shown = Page(class_page("class")).shown
    assert "Scores by role" in shown and "Pareto" not in shown


@pytest.mark.parametrize("pairs", [3, 30, 300])
def test_every_price_is_drawn_at_its_own_place_and_clear_of_the_others(room, pairs):
    draw = random.Random(pairs)
    prices = [draw.choice([7599, 7600, 8500, 9400, 9401, draw.randint(6000, 11000)]) for _ in range(pairs)]
    rows = "".join(f"s{pair},b{pair},{price}\n" for pair, price in enumerate(prices))
    line = drawings.price_line(met("used-car", "seller,buyer,price\n" + rows), 1280)
    dots = [dot for stack in line.stacks for dot in stack.dots]
    assert [dot.x for dot in dots] == [line.axis.at(price) for price in sorted(prices)]
    for one, other in combinations(dots, 2):
        assert one.level != other.level or abs(one.x - other.x) >= 2 * line.radius
    assert max(stack.height for stack in line.stacks) * line.pitch <= drawings.STACK_ROOM + 1e-6


def test_both_sides_points_are_shown_only_once_a_dialogue_has_ended(room):
    room.table(room.hotel, "offer rate=200 breakfast=no", hotel="Ana", planner="Bo")
    assert "both sides' points" not in class_page("class")
    room.table(room.hotel, "offer rate=200 breakfast=yes", "accept", hotel="Cy", planner="Di")
    assert Part(gather(room.folder).versions[0]).points == [
        ("rate", [("$120", 0, 40), ("$200", 48, 0)]),
        ("breakfast", [("yes", 0, 7), ("no", 22, 0)]),
    ]
    assert "No deal was worth <b>11</b> to hotel" in class_page("class")


def test_divided_goods_have_points_by_priority(room):
    room.table("campsite", "offer food=1 water=1 firewood=1", "accept", first="Ana", second="Bo")
    [(_, units)] = Part(gather(room.folder).versions[0]).points
    assert [pair for _, *pair in units] == [[5, 5], [4, 4], [3, 3]]


def test_first_offers_are_set_against_results(room):
    room.table("used-car", "offer 9900", "offer 9000", "accept", seller="A", buyer="B")
    room.table("used-car", "offer 8800", "accept", seller="C", buyer="D")
    room.table("used-car", "offer 7000", "offer 8000", "accept", buyer="E", seller="F")
    room.table("used-car", "offer 11000", "walk_away", seller="G", buyer="H")
    sellers, buyers = anchors.anchors(gather(room.folder).versions[0].results)
    assert (sellers.means, buyers.means) == (
        [(True, 2, 8900), (False, 1, 8000)],
        [(True, 1, 8000), (False, 2, 8900)],
    )
    deals = {(sellers.across.at(x), sellers.up.at(y)) for x, y in [(9900, 9000), (8800, 8800), (8000, 8000)]}
    assert {mark[:2] for mark in sellers.marks} == {*deals, (sellers.across.at(11000), anchors.NO_DEAL)}
    assert "Offered first: <b>$8,900</b>" in class_page("class")


def test_no_deal_hides_another_on_the_frontier(room):
    draw, topics = random.Random(1), load_scenario("job-offer").lexicon(0).topics
    rows = (f"e{n},c{n},{','.join(draw.choice(topic.options) for topic in topics)}\n" for n in range(200))
    plane = drawings.plane(met("job-offer", JOB + "".join(rows)), [], 1280, 600)
    assert sum(len(mark.results) for mark in plane.marks) == 200
    for one, other in combinations(plane.marks, 2):
        assert math.dist(one[:2], other[:2]) > max(one.radius, other.radius)


def test_the_commonest_trades_are_those_on_two_issues_that_help_both(room):
    # Ten hours and fast promotion, for eight and slow: the employer gains 30 - 8, and the candidate 16 - 10.
    rows = "a,b,60k,QA,8,0,slow,no\nc,d,90k,QA,8,0,slow,no\ne,f,120k,project manager,10,20,fast,no\n"
    trades = {tally.words: tally for tally in commonest_trades(met("job-offer", JOB + rows))}
    trade = trades["employer gains on hours, candidate on promotion"]
    assert (trade.total, trade.value, trade.names) == (2, 22 + 6, ["a and b", "c and d"])
    assert trade.examples == ["hours from 8 to 10 and promotion from slow to fast"]
    assert not any("e and f" in tally.names for tally in trades.values())


def test_a_shared_interest_is_named_and_a_range_s_values_are_banded(room):
    roles = {
        "a": {"no_deal": 1, "points": {"fee": [[0, 0], [100, 9]], "place": [0, 2]}},
        "b": {"no_deal": 1, "points": {"fee": [[0, 9], [100, 0]], "place": [0, 3]}},
    }
    issues = {"fee": {"from": 0, "to": 100, "step": 1}, "place": ["rome", "oslo"]}
    scenario = scenario_from({"kind": "negotiation", "name": "x", "issues": issues, "roles": roles}, "test")
    rows = "".join(f"a{fee},b{fee},{fee},rome\n" for fee in (0, 5, 9, 50, 99, 100))
    results = met(scenario, "a,b,fee,place\n" + rows)
    assert [(t.words, t.total, t.value) for t in commonest_trades(results)] == [
        ("Both wanted oslo for the place", 6, 5)
    ]
    bands = [(tally.words, tally.total) for tally in tallies.terms(results)[0].tallies]
    assert bands == [("0 to 9", 3), ("50", 1), ("99 to 100", 2)]


def test_the_spread_counts_no_deal_at_the_walk_away_value(room):
    sellers, buyers = tallies.spreads(met("used-car", "seller,buyer,price\na,b,8000\nc,d,9000\ne,f,none\n"))
    assert (sellers.deals, sellers.median, sellers.mean) == (2, 400, 600)
    assert buyers.scores == [1400, 400, 0]
