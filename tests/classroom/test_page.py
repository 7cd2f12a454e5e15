"""The debrief that a teacher projects."""

import math
import random
import re
from html.parser import HTMLParser
from itertools import combinations, pairwise
from pathlib import Path

import pytest

import dialman
from dialman.classroom import drawings, tallies
from dialman.classroom.debrief import class_page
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
def test_every_price_is_drawn_clear_of_the_others_and_on_its_own_side_of_each_limit(room, pairs):
    draw = random.Random(pairs)
    prices = [draw.choice([7599, 7600, 8500, 9400, 9401, draw.randint(6000, 11000)]) for _ in range(pairs)]
    rows = "".join(f"s{pair},b{pair},{price}\n" for pair, price in enumerate(prices))
    line = drawings.price_line(met("used-car", "seller,buyer,price\n" + rows), 1280)
    drawn = [(stack.x, int(result.deal["price"])) for stack in line.stacks for result in stack.results]
    assert sorted(price for _, price in drawn) == sorted(prices)
    assert all(after.x - before.x >= 2 * line.radius for before, after in pairwise(line.stacks))
    for x, price in drawn:
        assert (line.axis.at(7600) <= x <= line.axis.at(9400)) == (7600 <= price <= 9400)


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
