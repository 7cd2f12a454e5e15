import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialman
from dialman import InputError
from dialman.language.reading import Context
from dialman.runtime.completion import suggest
from dialman.runtime.opening import open_session
from dialman.runtime.reading import acts_in
from dialman.scenarios import load_scenario

TEMPERATURE = load_scenario("temperature")


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("offer middle", ["offer middle"]),
        ("  OFFER,Middle ", ["offer middle"]),
        ("argue high;offer   middle;", ["provide_argument high", "offer middle"]),
        ("provide argument high; release turn", ["provide_argument high"]),
        ("release_turn", ["release_turn"]),
        ("offer temperature = low", ["offer low"]),
        ("; ".join(["acknowledge"] * 8 + ["release_turn"]), ["acknowledge"] * 8),
    ],
)
def test_typed_acts_mean_what_they_say(facing, line, acts):
    session = facing()
    assert session.preview(line) == (acts, False, None, None)
    assert session.turns == []
    session.say(line)
    assert session.turns[0].acts == acts


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("ofer middle", "Did you mean offer middle"),
        ("offer midle", "offer middle"),
        ("offer lukewarm", "offer low, offer middle or offer high"),
        ("offer chilled", "offer low"),
        ("frobnicate", "did not follow"),
        ("temperature=low", "Did you mean offer low"),
        ("make_deal", "offer middle"),
        ("acknowledge; frobnicate", "offer middle"),
        ("offer low high", "Choose one"),
        ("accept", "nothing to accept"),
        ("offer high; accept", "nothing to accept"),
        ("elaborate", "no argument"),
        ("offer high; release_turn; offer low", "nothing can follow"),
        ("; ".join(["acknowledge"] * 9), "at most 8"),
        ("", "release_turn"),
        (" ; ", "release_turn"),
        ("/quiet", "/quit"),
        ("offer " + "x" * 5000, "too long"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(facing, line, advice):
    session = facing()
    before = session.dialogue.state.copy()
    with pytest.raises(InputError, match=advice):
        session.say(line)
    assert (session.turns, session.dialogue.state) == ([], before)
    assert advice in session.preview(line).problem


def test_terms_with_no_act_are_explained_as_an_offer():
    with pytest.raises(InputError, match=r"as in offer salary=95000.*offer salary=90000"):
        acts_in(load_scenario("job-offer").opening(0), "salary=95000", Context())


def test_a_number_in_words_is_no_slip_for_an_act():
    acts = acts_in(load_scenario("used-car").opening(0), "thirteen thousand", Context())
    assert [(act.kind, act.arguments[0].value) for act in acts] == [("offer", "13000")]


def test_a_misspelt_act_is_not_offered_where_it_is_illegal(facing):
    assert "accept" not in facing().preview("acept").problem


@pytest.mark.parametrize("line", ["offer me something better", "accept that? never", "I can't accept that"])
def test_english_may_start_with_an_acts_name(facing, line):
    session = facing("offer low", first="florist")
    acts, english, problem, _ = session.preview(line)
    assert english or ("takes nothing" not in problem and "no option" not in problem)
    assert "accept" not in acts


def test_a_full_stop_makes_a_sentence(facing):
    assert facing().preview("Offer middle.") == (["offer middle"], True, None, None)


def test_nothing_may_follow_a_closing_act(facing):
    session = facing("offer middle", first="florist")
    with pytest.raises(InputError, match="ends the dialogue"):
        session.say("accept; offer high")
    assert session.say("accept; release_turn").deal == {"temperature": "middle"}
    with pytest.raises(InputError, match="ends the dialogue"):
        facing(scenario="shop").say("walk_away; greet")


def test_acts_past_the_deadline_are_dropped(facing):
    session = facing("accept")
    session.players[0].lines = [""] * 24 + ["accept"]
    for _ in range(24):
        session.say("release_turn")
    # 48 of the 50 acts are spent, so the offer is the last, and the partner has one answer.
    reply = session.say("acknowledge; offer middle; offer high")
    assert session.turns[-2].acts == ["acknowledge", "offer middle"]
    assert (reply.acts, reply.deal) == (["accept"], {"temperature": "middle"})


WORDS = [
    "offer",
    "accept",
    "reject",
    "argue",
    "low",
    "high",
    "no",
    "yes",
    ";",
    "=",
    ",",
    "pass",
    "[/]",
    "\x1b",
]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=5).map(" ".join), max_size=6))
def test_the_preview_is_what_happens(lines):
    session = open_session(TEMPERATURE, partner="human", seed=0, log=False)
    for line in lines:
        foreseen, count, was_pending = session.preview(line), len(session.turns), session.pending_deal
        try:
            session.say(line)
        except InputError as error:
            assert (foreseen.problem, len(session.turns)) == (str(error), count)
        else:
            assert was_pending or session.turns[-1].acts == foreseen.acts


def test_completion_offers_what_is_legal_now(facing):
    session = facing()
    assert suggest(session, "a").words == ["acknowledge"]
    assert suggest(session, "OFFER m") == (["middle"], 1)
    assert suggest(session, "e").words == []
    assert suggest(session, "argue high; e").words == ["elaborate"]
    assert suggest(session, "nonsense; ").words == []
    assert suggest(session, "/u", ["/undo", "/new"]) == (["/undo"], 2)
    assert "accept" in suggest(facing("offer low", first="florist"), "").words


def test_completion_leaves_out_issues_already_named(facing):
    words = suggest(facing(scenario="job-offer", role="candidate"), "offer salary=90000 ").words
    assert "hours=9" in words
    assert not any(word.startswith("salary") for word in words)


def test_an_unknown_word_before_an_option_is_an_unknown_act():
    talk = dialman.Conversation("temperature", first="grocer", seed=1)
    with pytest.raises(dialman.InputError, match="no act 'bribe'"):
        talk.say("bribe middle")
    talk.say("maybe middle")
    assert talk.session.turns[0].acts == ["offer middle"]


@pytest.fixture
def employer(facing):
    return facing("offer salary=120000 hours=8", scenario="job-offer", role="employer", first="candidate")


def asked(session, line):
    with pytest.raises(InputError) as question:
        session.say(line)
    return str(question.value)


def test_a_yes_to_the_readers_question_makes_the_offer(employer):
    line = "90k and a gym membership"
    assert "Are you offering a salary of 90,000" in asked(employer, line)
    employer.say("yes")
    assert (employer.turns[1].acts, employer.turns[1].said) == (["offer salary=90000"], line)


def test_a_no_to_the_readers_question_says_nothing_to_the_partner(employer):
    asked(employer, "90k and a gym membership")
    assert "nothing was passed on" in asked(employer, "no")
    assert len(employer.turns) == 1


def test_an_answer_completes_the_offer_and_a_yes_accepts_nothing(employer):
    question = asked(employer, "100k for 9 hours")
    assert asked(employer, "yes") == question
    employer.say("90k")
    assert employer.turns[1].acts == ["offer salary=90000 hours=9"]


def test_naming_the_issue_settles_a_bare_number(facing):
    session = facing(scenario="job-offer", role="employer", first="employer")
    assert "pension" in asked(session, "how about 10")
    session.say("the pension")
    assert session.turns[0].acts == ["offer pension=10"]


def test_a_reason_counts_once(facing):
    session = facing("acknowledge", "acknowledge", "acknowledge")
    lines = ["my cashiers get sick in the cold", "my cashiers will get sick!", "my regulars are elderly"]
    for line in lines:
        session.say(line)
    assert ["provide_argument high" in turn.acts for turn in session.turns[::2]] == [True, False, True]


@pytest.mark.parametrize("scenario", ["job-offer", "temperature", "appointment"])
@pytest.mark.parametrize("line", ["could you do 100k", "frobnicate", "I accept!", "no", "word " * 300])
def test_no_line_is_kept_from_a_person(scenario, line):
    session = open_session(load_scenario(scenario), partner="human", seed=0, log=False)
    session.say(line)
    assert session.turns[0].said == line.strip()
    assert not any(act.startswith(("offer", "accept")) for act in session.turns[0].acts)
