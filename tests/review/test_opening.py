"""What a review opens with, in each interface."""

import json
import re

import pytest
from click.testing import CliRunner

import dialman
from dialman.cli import dialman as command
from dialman.review import coach, export
from dialman.review.case import Case
from dialman.review.charts import offers_chart
from dialman.review.first_look import first_look, unusual_moves
from dialman.review.results import COSTLY
from dialman.review.text import hint_text
from dialman.runtime.opening import open_session

NOTATION = re.compile(r"±|\w[=_]\w")
DOTS = re.compile("[\u2800-\u28ff┌·]")
HAGGLE = ["offer 10500", "The most I can pay is 9,400.", "offer 9300", "accept"]


def played(scenario, *lines, log=False, **options):
    with open_session(scenario, seed=1, log=log, **options) as session:
        for line in lines:
            if not session.done:
                session.say(line)
    return session


def run(*arguments, typed=None):
    return CliRunner().invoke(command, list(map(str, arguments)), typed, catch_exceptions=False).stdout


@pytest.fixture
def log(tmp_path):
    return played("used-car", *HAGGLE, partner="human", first="seller", log=tmp_path / "a.jsonl").log_path


def test_a_negotiations_words_need_no_play_outs(log, tmp_path, monkeypatch):
    monkeypatch.delattr(coach, "review")
    run("review", log, "-o", tmp_path / "a.md")
    for shown in (run("review", log), (tmp_path / "a.md").read_text("utf-8")):
        assert (
            shown.index("How it went")
            < shown.index("The most I can pay is 9,400.")
            < shown.index("The offers")
        )
        assert not NOTATION.search(shown.replace("==", ""))
    assert dialman.feedback(log).lessons[0].kind == "limit_given_away"


def test_figures_are_an_option_a_folded_part_and_in_the_json(log, tmp_path):
    assert "Verdict" in run("review", log, "--figures")
    run("review", log, "-o", tmp_path / "a.html")
    opening, folded = (tmp_path / "a.html").read_text("utf-8").split("<body>")[1].split("<details>")
    assert "Keep your limit to yourself." in opening
    assert ("Verdict" in opening, "±" in opening, "Verdict" in folded) == (False, False, True)
    [review] = json.loads(run("review", log, "--json"))
    assert {"title", "role", "against", "basis", "opening", "steps", "ending", "score", "debrief"} < {*review}
    assert review["feedback"]["lessons"][0]["cost"] == 9300 - 8500
    assert review["steps"][1]["judgement"]["verdict"] in COSTLY


def test_plain_mode_tells_the_chart_in_words():
    typed = "\n".join([*HAGGLE, "/review", "/review figures"])
    shown = run("chat", "used-car", "--partner", "human", "--first", "seller", "--no-log", typed=typed)
    assert re.search(r"You offered \$10,500 and then \$9,300|They offered \$10,500 and then \$9,300", shown)
    assert "Verdict" in shown
    assert not DOTS.search(shown[shown.index("How it went") :])


def test_a_hint_to_repeat_an_offer_says_so():
    hint = coach.quick_hint(
        Case.of(
            played(
                "used-car",
                "offer 11000",
                "offer 7000",
                "offer 11000",
                "offer 7000",
                "offer 11000",
                partner="human",
                first="seller",
            )
        )
    )
    [repeat] = [option for option in hint.options if option.line.endswith("offer 7000")]
    assert "Give no more ground" in repeat.reason


def test_a_haggle_is_drawn_between_both_limits(log):
    chart = offers_chart(Case.from_log(dialman.open_log(log), 0).debrief())
    drawn = {layer.mark: layer.points for layer in chart.layers}
    assert drawn["my_limit"] == [(1, 9400), (2, 9400)]
    assert drawn["their_limit"] == [(1, 7600), (2, 7600)]
    assert (drawn["theirs"], drawn["deal"], chart.band) == (
        [(1, 10500), (2, 9300)],
        [(2, 9300)],
        (7600, 9400),
    )


def test_several_issues_are_drawn_with_the_nash_point():
    debrief = Case.of(played("job-offer", "walk_away")).debrief()
    best = max(debrief.frontier, key=lambda point: (point[0] - 30) * (point[1] - 30))
    assert {layer.mark: layer.points for layer in offers_chart(debrief).layers}["nash"] == [best]


@pytest.mark.parametrize("scenario", ["job-offer", "temperature"])
def test_someone_who_only_says_no_is_not_told_that_they_played_well(scenario):
    review = coach.review(Case.of(played(scenario, *["no"] * 25)))
    verdicts = [step.judgement.verdict for step in review.steps if step.judgement]
    assert sum(verdict not in COSTLY for verdict in verdicts) <= 2 < len(verdicts) / 2
    assert review.feedback.lessons[0].quote == "no"


@pytest.mark.parametrize(
    ("scenario", "line"), [("temperature", "I could live with low"), ("appointment", "hello")]
)
def test_other_kinds_open_with_their_costly_moves(scenario, line):
    session = played(scenario, line)
    review = coach.review(case := Case.of(session))
    [lesson] = review.feedback.lessons
    assert (lesson.quote, lesson.cost) == (line, review.steps[lesson.turn].judgement.cost)
    assert not NOTATION.search(export.plain([review], figures=False).replace("==", ""))
    assert set(played(scenario).preview(lesson.better).acts) == set(lesson.line.split("; "))
    assert first_look(case).provisional
    assert unusual_moves(case)[0].quote == line


@pytest.mark.parametrize("scenario", ["used-car", "job-offer", "temperature", "appointment"])
def test_hints_for_someone_who_writes_english_are_sentences(scenario):
    session = played(scenario, "hello there")
    hint = coach.quick_hint(Case.of(session))
    assert not NOTATION.search(hint_text(hint))
    assert "expect" in hint_text(hint, figures=True)
    assert hint.options[0].followed
    assert set(session.preview(hint.options[0].sentence).acts) == set(hint.options[0].line.split("; "))
