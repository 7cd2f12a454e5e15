"""Lines whose reading depends on the offers, reasons and questions that came before."""

from decimal import Decimal

import pytest

from dialman.acts import parse_turn
from dialman.domains.negotiation.text.english.turn import read_turn, with_unsaid_terms
from dialman.language.lexicon import Lexicon, Range, Topic
from dialman.language.reading import Context, Doubt, DoubtError, Remark
from dialman.scenarios import load_scenario

JOB = load_scenario("job-offer").lexicon(0)
EMPLOYER, CANDIDATE, GROCER = "job-offer employer", "job-offer candidate", "shop grocer"
SHOP = "offer temperature=low design=garden rent=50 advertising=joint"
OFFICE = Lexicon(
    JOB.kinds,
    (
        Topic("rent", (), {}, "600", range=Range(*map(Decimal, (600, 1600, 25))), unit="£"),
        Topic("lease", (), {}, "3", range=Range(*map(Decimal, (3, 36, 1))), unit="months"),
        Topic("deposit", ("500", "1000", "2000"), {}, "500"),
        Topic("carpeting", ("none", "partial", "full"), {}, "full"),
        Topic("parking", ("yes", "no"), {}, "yes"),
    ),
)
ASKED = "offer rent=1500 lease=30 deposit=2000 carpeting=full parking=no"
BID = "offer rent=900 lease=18 deposit=1000 carpeting=full"
HEIR = Lexicon(
    JOB.kinds,
    tuple(
        Topic(name, tuple(map(str, range(total + 1))), {}, str(total), divided=True)
        for name, total in (("rugs", 4), ("chairs", 6), ("lamps", 2))
    ),
)
HERS, HIS = "offer rugs=3 chairs=2 lamps=1", "offer rugs=3 chairs=5 lamps=1"  # she leaves him 1, 4 and 1


def context_of(own, after, said=""):
    return Context([Remark(True, parse_turn(own), said), Remark(False, parse_turn(after))])


def doubt_about(line, lexicon, context):
    with pytest.raises(DoubtError) as raised:
        read_turn(line, lexicon, context)
    return raised.value.doubt


@pytest.mark.parametrize("text", ["no way im leaving with just 1 rug", "no chance i'm taking only 4 chairs"])
def test_their_term_under_a_refusal_is_no_offer(read, text):
    assert read(HEIR, text, HERS, own=HIS) == "reject"


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("I get all but one of the rugs, you get the rest of the stuff", "offer rugs=3 chairs=0 lamps=0"),
        ("you can have all but 2 chairs", "offer chairs=2"),
        ("I take all the chairs but one", "offer chairs=5"),
        ("I get all the rugs but 1 of the chairs is yours", "offer rugs=4 chairs=5"),
        ("all the chairs except two for me", "? Are you offering to keep 4 chairs?"),
        ("a pair of rugs each", "offer rugs=2"),
        ("I dont want any chairs", "state_indifference chairs"),
    ],
)
def test_shares_by_exception(read, text, acts):
    assert read(HEIR, text, HERS) == acts


def test_more_for_me_that_would_be_less_than_my_demand_is_asked_about():
    doubt = doubt_about("gimme one more rug and ill give u 2 chairs", HEIR, context_of(HIS, HERS))
    assert doubt.question == "Are you offering to keep 4 rugs and 3 chairs?"
    assert doubt.otherwise.question == "Are you offering to keep 2 rugs and 2 chairs?"


@pytest.mark.parametrize(
    ("text", "rugs"),
    [("ok but one more rug for me", "rugs=2"), ("one more rug than my last offer", "rugs=4")],
)
def test_more_for_me_counts_from_the_offer_that_is_pointed_to(read, text, rugs):
    assert read(HEIR, text, HERS, own=HIS).startswith(f"offer {rugs}")


def test_a_trade_keeps_the_rest_of_ones_own_offer():
    context = context_of(BID, ASKED)
    acts = read_turn("ok 100 more on rent but i need the parking spot", OFFICE, context)
    assert with_unsaid_terms(acts, OFFICE, context) == parse_turn(
        "offer rent=1000 lease=18 deposit=1000 carpeting=full parking=yes"
    )


@pytest.mark.parametrize(
    ("speaker", "text", "acts"),
    [
        (GROCER, "lets go 50/50 on rent and keep it coolish", "offer temperature=low rent=50"),
        (OFFICE, "1000 quid, 1 yr, fully carpeted", "offer rent=1000 lease=12 carpeting=full"),
        (EMPLOYER, "team manger at 90k", "offer salary=90000 position=team-manager"),
    ],
)
def test_a_name_in_another_form(read, speaker, text, acts):
    assert read(speaker, text) == acts


def test_a_part_that_sets_no_issue_is_named(read):
    assert read(GROCER, "40% rent and keep it toasty", SHOP).startswith(
        "? I could not place 'keep it toasty'"
    )


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("1000", "offer rent=1000"),
        ("1100, 1000 deposit", "offer rent=1100 deposit=1000"),
        ("can you knock 50 quid off", "offer rent=1450"),
        ("1210", "? The rent can be from £600 to £1,600, in steps of 25. What are you offering?"),
        ("rent's 1300 with two months deposit", "? For the deposit, do you mean 500, 1,000 or 2,000?"),
    ],
)
def test_a_sum_is_the_main_one_unless_another_is_named(read, text, acts):
    assert read(OFFICE, text, ASKED, own=BID) == acts


def test_an_uneven_split_is_asked_about_on_its_own_issue(read):
    assert read(GROCER, "the rent's on you mostly, 60/40", SHOP).startswith("? For the rent,")


def test_a_yes_on_a_condition(read):
    assert read(OFFICE, "fine, deal, as long as the carpeting is full", ASKED) == "accept"
    assert read(OFFICE, "I'll accept if you add the parking", ASKED) == ASKED.replace("=no", "=yes")
    assert read(OFFICE, "ok if the carpeting is full and you repaint", ASKED).startswith("?")
    assert read(OFFICE, "hmm maybe, deal?", ASKED).startswith("? Are you accepting")


@pytest.mark.parametrize(
    ("after", "text", "acts"),
    [
        (
            "offer car=yes",
            "I accept company car. Will you be able to work 10 hours?",
            "accept; offer hours=10",
        ),
        ("offer car=yes", "I accept the car. But I need 10 hours", "offer hours=10 car=yes"),
        ("offer salary=120000", "Not a chance. PM gets 60,000 here.", "reject; offer salary=60000"),
        ("reject", "That is acceptable", "accept"),
    ],
)
def test_what_an_employer_agrees_to_and_only_mentions(read, after, text, acts):
    assert read(EMPLOYER, text, after) == acts


@pytest.mark.parametrize(
    ("line", "answer", "acts"),
    [
        ("100k for 9 hours", "the lower one", "offer salary=90000 hours=9"),
        ("100k for 9 hours", "the lowest", "offer salary=60000 hours=9"),
        ("70k for 9 hours", "the higher one", "offer salary=90000 hours=9"),
        ("a manager with 90k", "the second", "offer salary=90000 position=project-manager"),
        ("how about 10", "the latter", "offer pension=10"),
    ],
)
def test_an_answer_may_point_into_the_question(line, answer, acts):
    context = Context(doubt=doubt_about(line, JOB, Context()))
    assert read_turn(answer, JOB, context) == parse_turn(acts)


@pytest.mark.parametrize(
    ("speaker", "text", "acts"),
    [
        (OFFICE, "my last office was 700 and it had windows", "provide_argument rent=600"),
        (CANDIDATE, "I have 10 years of experience and led a team of 8", "provide_argument salary=120000"),
        (CANDIDATE, "the weather in Lisbon is lovely so you should pay me more", "small_talk"),
        (
            GROCER,
            "my veg goes off if its warm so it needs to be cold in here",
            "provide_argument temperature=low",
        ),
        (GROCER, "when it's warm people buy more", "provide_argument temperature=high"),
    ],
)
def test_what_a_reason_argues_for(read, speaker, text, acts):
    assert read(speaker, text) == acts


def test_what_others_will_do_is_no_threat(read):
    assert "threaten" not in read(
        OFFICE, "like i said the neighbours will call the police if its not carpeted", ASKED
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("the clutch is worn out, as i mentioned", "small_talk"),
        ("like I said, the clutch will need replacing soon", "small_talk"),
        ("the tyres are worn out", "provide_argument"),
    ],
)
def test_a_reason_that_is_owned_to_be_a_repeat_does_not_count(text, kind):
    car = load_scenario("used-car")
    context = context_of("provide_argument price=3000", "offer price=12400", "the clutch feels worn")
    assert [act.kind for act in car.understand(text, car.side("buyer"), context)] == [kind]


def test_a_correction_keeps_the_terms_that_follow_its_no(read):
    assert read(HEIR, "no i meant i get the rugs. you can have all the chairs", HERS).endswith(
        "rugs=4 chairs=0"
    )
    line = "neither. 90k and fast promo"
    assert read(CANDIDATE, line, "offer salary=60000").endswith("offer salary=90000 promotion=fast")


def test_a_value_that_cannot_be_is_not_offered(read):
    reading = read(EMPLOYER, "you can have the car but the salary cant be 120", "offer salary=120000")
    assert reading in ("offer car=yes", "? Are you offering a leased car?")


def test_a_step_for_each_side_is_no_price(read):
    line = "come up 2 grand and ill come down 1"
    assert read("used-car seller", line, "offer 5700", own="offer 9500").startswith("?")


@pytest.mark.parametrize("line", ["900 plus bills", "900 with bills on top"])
def test_what_comes_on_top_is_not_included(read, line):
    bills = Topic("bills", ("included", "separate"), {}, "separate")
    assert read(Lexicon(JOB.kinds, (OFFICE.topics[0], bills)), line) == "offer rent=900 bills=separate"


def test_what_was_read_outlasts_the_question_about_a_term_that_was_not():
    context = context_of("", ASKED)
    doubt = doubt_about("1000 a month and a gym membership", OFFICE, context)
    *_, offer = read_turn("no, with parking", OFFICE, context._replace(doubt=doubt))
    assert str(offer) == "offer rent=1000 parking=yes"
    *_, offer = read_turn("just a 12 month lease then", OFFICE, context._replace(doubt=doubt))
    assert str(offer) == "offer lease=12"


def test_a_bare_one_answers_how_many():
    doubt = Doubt("How many of the 4 rugs would you keep?", topics=["rugs"])
    assert read_turn("one", HEIR, context_of("", HERS)._replace(doubt=doubt)) == parse_turn("offer rugs=1")
