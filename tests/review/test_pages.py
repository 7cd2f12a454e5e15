"""The text, Markdown and HTML of a review, and the two commands."""

import json
import re
from html.parser import HTMLParser

import msgspec
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from dialman.cli import dialman
from dialman.core.feedback import Feedback
from dialman.errors import InputError
from dialman.review import coach, export
from dialman.review.case import Case
from dialman.review.charts import Chart, Layer, frontier_chart, reward_chart
from dialman.review.plotting import chart_text
from dialman.runtime.opening import open_session

NASTY = "<script>alert(1)</script> | [a](http://b) ![c](d) `e` *f* _g_ &lt; ``` \x1b[2J"
SHOP_DEAL = "temperature=middle design=plain rent=40 advertising=flyers"


def logged(path, *lines, scenario="temperature", partner="human", first="florist"):
    with open_session(scenario, partner=partner, first=first, seed=0, log=path) as session:
        for line in lines:
            session.say(line)
    return session


def run(*arguments):
    return CliRunner().invoke(dialman, list(map(str, arguments)), catch_exceptions=False)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture
def review(tmp_path):
    return coach.review(Case.of(logged(tmp_path / "a.jsonl", "offer low", "accept"), 1))


@pytest.fixture
def nasty_review(review):
    steps = [msgspec.structs.replace(step, text=NASTY) for step in review.steps]
    lesson = msgspec.structs.replace(review.feedback.lessons[0], quote=NASTY, advice=NASTY, better=NASTY)
    feedback = Feedback(NASTY, [lesson])
    return msgspec.structs.replace(review, feedback=feedback, title=NASTY, role=NASTY, steps=steps)


def test_html_stands_alone_and_keeps_users_text_as_text(nasty_review):
    page = Page(export.html([nasty_review]))
    assert "svg" in page.tags
    assert not page.tags & {"script", "link", "img", "a"}
    assert not page.attributes & {"src", "href"}
    assert NASTY.replace("\x1b", "\ufffd") in page.words


def test_markdown_keeps_users_text_as_text(nasty_review):
    page = Page(MarkdownIt("commonmark").enable("table").render(export.markdown([nasty_review])))
    assert not page.tags & {"script", "img", "a", "em"}
    assert NASTY.replace("\x1b", "\ufffd") in page.words


@pytest.mark.parametrize("width", [40, 80, 160])
def test_text_fits_its_width_and_has_no_escape_codes(nasty_review, width):
    shown = export.plain([nasty_review], width)
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= width


@pytest.mark.parametrize("size", [(50, 12), (160, 40)])
def test_charts_have_the_size_asked_for(review, size):
    lone_point = Chart("x", "y", [Layer("curve", "", [(0, 5)])])
    for chart in (reward_chart(review), frontier_chart(review.debrief), lone_point):
        lines = chart_text(chart, *size).splitlines()
        assert (max(map(len, lines)), len(lines)) == size


def test_the_debrief_follows_the_offers_in_the_reviewed_sides_words(tmp_path):
    lines = ["offer food=3 water=3 firewood=0", "offer food=1 water=2 firewood=3", "accept"]
    session = logged(tmp_path / "a.jsonl", *lines, scenario="campsite", first="first")
    debrief = Case.of(session, 1).debrief()
    assert [(offer.role, "".join(offer.package.values())) for offer in debrief.offers] == [
        ("first", "003"),
        ("second", "123"),
    ]
    assert debrief.deal == debrief.offers[-1].package
    assert debrief.result == tuple(
        pytest.approx(
            session.dialogue.match.game.outcome(
                session.dialogue.state, session.dialogue.position.secrets, side
            )
        )
        for side in (1, 0)
    )


def test_review_prints_or_writes_by_the_files_ending(tmp_path):
    log = tmp_path / "a.jsonl"
    logged(log, "offer low", "accept")
    assert re.search(r"accept .* blunder", run("review", log, "--figures").stdout)
    assert json.loads(run("review", log, "--role", "florist", "--json").stdout)[0]["score"] == 800 - 40
    for name, start in [("r.HTML", "<!doctype html>"), ("r.md", "# ")]:
        assert run("review", log, "-o", tmp_path / name).stdout == ""
        assert (tmp_path / name).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "r.pdf"], "End its name"),
        (["--dialogue", 2], "no dialogue 2"),
        (["--role", "x"], "florist or"),
    ],
)
def test_review_refuses_bad_options(tmp_path, options, message):
    logged(tmp_path / "a.jsonl", "offer low", "accept")
    with pytest.raises(InputError, match=message):
        run("review", tmp_path / "a.jsonl", *options)


def test_neither_command_writes_over_a_log(tmp_path):
    for name in ("a.txt", "a.jsonl"):
        logged(tmp_path / name, "offer low", "accept")
    with pytest.raises(InputError, match="left as it is"):
        run("review", tmp_path / "a.txt", "-o", tmp_path / "a.txt")
    with pytest.raises(InputError, match="left as it is"):
        run("summary", tmp_path, "--csv", tmp_path / "a.jsonl")
