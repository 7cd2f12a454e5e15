import re
from decimal import Decimal

import pytest

from dialman.acts import parse_turn
from dialman.language.lexicon import Lexicon, Range, Topic
from dialman.language.reading import Context, Remark
from dialman.scenarios import load_scenario

GROCER, EMPLOYER, CAMPER = "temperature grocer", "job-offer employer", "campsite first"
WHOLE = "offer temperature=low design=garden rent=30 advertising=joint"
LEASE = Lexicon(
    ("offer", "accept", "reject", "acknowledge"),
    (
        Topic("rent", ("low", "middle", "high"), {}, "low"),
        Topic("term", ("short", "long"), {"long": ("two years",)}, "short"),
        Topic("deposit", ("500", "1000"), {}, "500"),
        Topic("pets", ("allowed", "banned"), {}, "allowed"),
        Topic("start", ("may", "june"), {}, "june"),
        Topic("plan", ("a", "b"), {}, "a"),
    ),
)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        (
            "too cold for my customers, can we meet halfway?",
            "reject; provide_argument temperature=high; offer temperature=middle",
        ),
        ("no way, that's freezing", "reject"),
        ("anything but low", "reject"),
        ("I'd prefer it warm", "offer temperature=high"),
        ("middel please", "offer temperature=middle"),
        ("fine, low it is", "accept"),
        ("I can live with that", "accept"),
        ("my bread goes stale in the cold", "provide_argument temperature=high"),
        ("that's nonsense", "rebut_argument"),
        ("I see your point", "acknowledge"),
        ("Why do you need it so cold?", "release_turn"),
        ("hello", "acknowledge"),  # the paper has no greeting
    ],
)
def test_one_issue(read, text, acts):
    assert read(GROCER, text, "provide_argument low; offer low") == acts


@pytest.mark.parametrize(
    ("after", "text", "acts"),
    [
        ("", "90k if you work 9 hours", "offer salary=90000 hours=9"),
        ("", "90 grand, no car, ten percent pension", "offer salary=90000 pension=10 car=no"),
        ("", "10 hours 20% pension", "offer hours=10 pension=20"),
        ("", "Hi! Team manger with a compnay car?", "greet; offer position=team-manager car=yes"),
        ("", "9 hours instead of 10 hours", "offer hours=9"),
        ("", "I can cut your hours from 10 to 9", "offer hours=9"),
        ("", "I can't go higher than 90,000", "offer salary=90000"),
        ("", "what matters most to you?", "ask_preference"),
        ("", "the hours matter most to me", "state_preference hours"),
        ("", "if I gave you the car, would you work 10 hours?", "offer hours=10 car=yes"),
        ("", "I'm opting out", "walk_away"),
        ("offer salary=120000", "I can't pay 120k, how about 60k", "offer salary=60000"),
        ("offer salary=120000", "let's split the difference", "offer salary=90000"),
        ("offer salary=120000", "25% less", "offer salary=90000"),
        ("offer salary=120000", "I agree to 90k", "offer salary=90000"),
        ("offer salary=120000", "no 90000", "reject; offer salary=90000"),
        ("offer car=yes", "you will have to use your own car", "reject"),
        ("offer salary=90000", "I agree to 90k", "accept"),
        ("offer salary=90000", "ok, but only 9 hours", "offer hours=9"),
        ("offer salary=90000", "Agreed. Can you work 9 hours?", "accept; offer hours=9"),
        ("offer salary=90000 hours=8", "ok, but 9 hours", "offer salary=90000 hours=9"),
        ("offer salary=90000 hours=8", "90k is fine", "offer salary=90000"),
        ("offer hours=8", "10", "offer hours=10"),
        ("offer pension=20", "10", "offer pension=10"),
        ("offer car=yes", "we don't have company cars", "reject"),
        ("offer car=yes", "how about no car?", "offer car=no"),
        ("offer salary=90000 car=no", "no car is fine", "offer car=no"),
        ("offer car=no", "no car is fine", "accept"),
        ("offer salary=90000 car=yes", "all of that is fine apart from the car", "offer salary=90000 car=no"),
        ("offer salary=90000 pension=20", "I'll agree to the pension", "offer pension=20"),
        ("", "I need you to work 10 hours because you are the team manager", "offer hours=10"),
        ("", "I'm willing to drop it to 9 hours but I won't go any lower", "offer hours=9"),
        (
            "offer salary=90000 hours=8 car=yes",
            "the salary is fine but I want 9 hours",
            "offer salary=90000 hours=9",
        ),
        ("offer salary=60000 hours=8 car=yes", "same salary, 9 hours", "offer salary=60000 hours=9"),
        ("ask_preference pension", "10", "offer pension=10"),
        ("ask_preference", "the salary", "state_preference salary"),
        ("ask_preference car", "a lot", "state_preference car"),
        ("reject", "ok", "acknowledge"),
    ],
)
def test_several_issues(read, after, text, acts):
    assert read(EMPLOYER, text, after) == acts


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("10", "the working day or the pension"),
        ("100k", "60,000, 90,000 or 120,000"),
        ("90k for 7 hours", "8, 9 or 10"),
        ("a manager", "team manager or project manager"),
        ("halfway?", "which issue"),
    ],
)
def test_doubt_names_the_choices(read, text, choices):
    answer = read(EMPLOYER, text)
    assert answer.startswith("?") and choices in answer


def test_a_change_to_a_whole_package_keeps_the_rest(read):
    assert read("shop grocer", "ok but you pay 50% of the rent", WHOLE) == WHOLE.replace("30", "50")


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("you take 2 water", "offer water=1"),
        ("I take 2 food and you get the rest", "offer food=2 water=0 firewood=0"),
        ("give me all the food and you can have the wood", "offer food=3 firewood=0"),
        ("I'll give you two bundles of wood for 2 food", "offer food=2 firewood=1"),
        ("2 food, 0 water for me. 1 food, 3 water, 1 wood for you.", "offer food=2 water=0 firewood=2"),
        ("food 2 water 1 firewood 0", "offer food=2 water=1 firewood=0"),
        ("I'd take 3 water and 1 food, and all the firewood is yours", "offer food=1 water=3 firewood=0"),
        ("give me 1 food and the rest stays the same", "offer food=1 water=2 firewood=2"),
        ("I'll give you my firewood for 2 food", "offer food=2 firewood=0"),
        ("I'll trade my water for your food", "offer food=3 water=0"),
        ("take my wood and give me 2 food", "offer food=2 firewood=0"),
        ("2 of each", "offer food=2 water=2 firewood=2"),
        ("I get 0 food, 2 water and 2 firewood", "accept"),  # their offer, seen from this side
        ("I can't give you all the food", "reject"),
        ("I need water most", "state_preference water"),
        ("I take 2 food and you take 2 food", "? That does not add up to 3 food. How many would you keep?"),
        ("I take 5 water", "? How many of the 3 water would you keep?"),
        ("can i get one more firewood", "offer firewood=3"),
        ("i'll trade you a water for a food", "offer food=1 water=1"),
    ],
)
def test_divided_units(read, text, acts):
    assert read(CAMPER, text, "offer food=3 water=1 firewood=1") == acts


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("low rent and a short term", "offer rent=low term=short"),
        ("medium rent, a deposit of £1,000, two years", "offer rent=middle term=long deposit=1000"),
        ("a long term for a cheaper rent", "offer rent=middle term=long"),
        ("no pets", "offer pets=banned"),
        ("plan a, and start in May", "offer start=may plan=a"),
        ("that's a deal", "accept"),
        ("you may be right, I see", "acknowledge"),
        ("a high deposit", "? For the deposit, do you mean 500 or 1,000?"),
    ],
)
def test_a_scenario_needs_only_its_names(read, text, acts):
    assert read(LEASE, text, "offer rent=high") == acts


KINDS = (
    *(
        "offer",
        "accept",
        "reject",
        "provide_argument",
        "rebut_argument",
        "acknowledge",
        "release_turn",
        "greet",
    ),
    *("ask_preference", "state_preference", "walk_away", "ask_reason", "ask_offer", "ask_concession"),
    *("state_indifference", "cite_alternative", "threaten", "small_talk"),
)
FLAT = Lexicon(
    KINDS,
    (
        Topic("rent", ("900", "1000", "1100", "1200"), {}, "900"),
        Topic("deposit", ("1", "2", "3"), {}, "1", labels={"1": "one month's deposit"}),
        Topic("lease", ("six-months", "one-year", "two-years"), {}, "six-months"),
        Topic("parking", ("yes", "no"), {}, "yes"),
    ),
)
ASKED = "offer rent=1200 deposit=3 lease=two-years parking=no"
BUYER = Lexicon(KINDS, (Topic("price", (), {}, "100", range=Range(*map(Decimal, (100, 3000, 5)))),))


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("1000 and two months deposit", "offer rent=1000 deposit=2"),
        ("12 months at 1100", "offer rent=1100 lease=one-year"),
        ("i could sign for a year", "offer lease=one-year"),
        ("rent: 1000, deposit: 2, parking: yes", "offer rent=1000 deposit=2 parking=yes"),
        ("you can have the lease if i get the rent", "offer rent=900 lease=two-years"),
        ("fine, but 100 less on the rent", "offer rent=1100 deposit=3 lease=two-years parking=no"),
        ("i can go up 100", "offer rent=1000"),
        ("split the difference on the deposit", "offer deposit=2"),
        ("1000 with parking or 900 without", "offer rent=1000 parking=yes or rent=900 parking=no"),
        ("i'll take your lease if you take my rent", "offer rent=900 lease=two-years"),
        ("same rent, one month deposit", "offer rent=1200 deposit=1"),
        ("1200?? are you kidding me", "reject"),
        ("why do you need two years?", "ask_reason lease"),
        ("what rent did you have in mind", "ask_offer rent"),
        ("is there any room on the deposit?", "ask_concession deposit"),
        ("i dont care about parking", "state_indifference parking"),
        ("the place next door is going for 1000", "cite_alternative"),
        ("take it or leave it", "threaten"),
        ("lovely weather today", "small_talk"),
        ("because bananas", "small_talk"),
        ("let me think about it", "release_turn"),
        ("forget it, im done", "walk_away"),
    ],
)
def test_a_scenario_that_training_never_saw(read, text, acts):
    assert read(FLAT, text, ASKED, own="offer rent=900 deposit=1") == acts


def test_a_term_that_is_not_there_is_asked_about(read):
    question = read(FLAT, "1000 if you buy a dishwasher", ASKED)
    assert "dishwasher" in question and "Are you offering a rent of 1,000" in question


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("twelve fifty", "offer price=1250"),
        ("I have twelve $100 bills", "offer price=1200"),
        ("1 500 euros", "offer price=1500"),
        ("can you knock 100 off?", "offer price=1900"),
        ("10% less and it's a deal", "offer price=1800"),
        ("let's split the difference", "offer price=1500"),
        ("it has 2500 miles on it", "provide_argument price=100"),
        ("i can do 1200 if i get it in 2 weeks", "offer price=1200"),
        ("how about 1203", "? The price can be from 100 to 3,000, in steps of 5. What are you offering?"),
    ],
)
def test_a_haggle(read, text, acts):
    assert read(BUYER, text, "offer price=2000", own="offer price=1000") == acts


@pytest.mark.parametrize(
    ("role", "text", "rent"),
    [
        ("grocer", "i'll pay 40% of the rent and you pay the rest", 60),
        ("grocer", "you pay 40% of the rent", 40),
        ("florist", "i'll pay 40% of the rent", 40),
        ("florist", "you pay 70% of the rent", 30),
    ],
)
def test_whose_share_is_meant(read, role, text, rent):
    assert read(f"shop {role}", text) == f"offer rent={rent}"


@pytest.mark.parametrize("text", ["1500 with new tyres", "1-2k", "1200 now and 300 next month"])
def test_a_price_that_is_not_the_whole_offer_is_asked_about(read, text):
    assert read(BUYER, text, "offer price=2000").startswith("?")


def test_a_bound_is_no_offer(read):
    assert "offer price" not in read(BUYER, "i could pay more than 1500", "offer price=2000")


def test_a_condition_that_gains_nothing_is_no_offer(read):
    line = "I'll have to decline if the salary stays at 60k"
    assert not read("job-offer candidate", line, "offer salary=60000 hours=10").startswith(
        ("offer", "accept")
    )


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("we'll do the cleanup if you drop to 7000", "offer price=7000 cleanup=no"),
        ("I can pay half up front if you come down to 6000", "offer price=6000 deposit=50"),
    ],
)
def test_what_a_client_takes_on(read, text, acts):
    topics = (
        Topic("price", ("6000", "7000"), {}, "6000"),
        Topic("deposit", ("10", "30", "50"), {}, "10"),
        Topic("cleanup", ("yes", "no"), {}, "yes"),
    )
    assert read(Lexicon(KINDS, topics), text) == acts


CLIENT = Lexicon(
    KINDS,
    (
        Topic("price", ("6000", "7000"), {}, "6000"),
        Topic("day", ("friday", "saturday", "sunday"), {}, "sunday"),
        Topic("cleanup", ("yes", "no"), {}, "yes"),
    ),
)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Sunday is great for us too", "offer day=sunday"),
        ("saturday suits us", "offer day=saturday"),
        ("Which day works best for you?", "ask_offer day"),
        ("we can clean up ourselves", "offer cleanup=no"),
        ("I could handle the cleanup myself", "offer cleanup=no"),
        ("Do we have a deal?", "ask_offer"),
    ],
)
def test_a_client_grants_and_asks(read, text, acts):
    assert read(CLIENT, text) == acts


def test_asking_for_a_deal_is_about_the_last_offer(read):
    line = "Do we have a deal?"
    assert read(CLIENT, line, "offer day=friday") == "? Are you accepting friday?"
    assert read(CLIENT, line, "reject", own="offer day=sunday") == "? Are you offering sunday again?"


@pytest.mark.parametrize(
    "text",
    [
        "flip it",
        "we're halfway there i think",
        "i change my mind",
        "3 food for you, as if",
        "swapping the water for food? pass",
        "why is my part 1 food and yours 2 food",
    ],
)
def test_a_doubtful_line_commits_to_nothing(read, text):
    acts = read(CAMPER, text, "offer food=3 water=1 firewood=1").split("; ")
    assert not any(act.startswith(("offer", "accept", "walk_away")) for act in acts)


def test_a_sign_counts(read):
    lexicon = Lexicon(KINDS, (Topic("temp", ("-5", "0", "5"), {}, "5"),))
    lines = ("how about 5", "how about -5", "minus five?", "I want 5, not -5")
    assert [read(lexicon, line) for line in lines] == [f"offer temp={value}" for value in (5, -5, -5, 5)]


def test_one_of_several_packages_can_be_taken(read):
    several = "offer rent=1000 parking=no or rent=1100 parking=yes"
    assert read(FLAT, "i'll take the second one", several) == "accept second"
    assert read(FLAT, "deal", several).startswith("? Which")


def test_whose_other_terms_stay_the_same_is_asked(read):
    line, theirs = "90k then, everything else the same", "offer salary=120000 car=yes"
    question = read(EMPLOYER, line, theirs, own="offer salary=60000 car=no")
    assert question == "? Are you offering a salary of 90,000 and no car?"
    assert read(EMPLOYER, line, theirs) == "offer salary=90000 car=yes"


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("90k, with the rest as I proposed", "offer salary=90000 car=no"),
        ("a 20% pension on top of what I just offered", "offer salary=60000 pension=20 car=no"),
        ("90k if everything else stays as in my offer", "offer salary=90000 car=no"),
    ],
)
def test_a_change_to_the_speakers_own_offer(read, text, acts):
    assert read(EMPLOYER, text, "offer salary=120000 car=yes", own="offer salary=60000 car=no") == acts


def test_terms_that_hold_either_way_are_in_each_package(read):
    acts = read(EMPLOYER, "90k for 9 hours, or 120k for 10 hours. No car either way.")
    assert acts == "offer salary=90000 hours=9 car=no or salary=120000 hours=10 car=no"


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("How about 2,020?", "offer price=2020"),
        ("I can do 1990", "offer price=1990"),
        ("how about 1500", "? Are you offering 1,500?"),  # it goes back on 1,900
        ("how about 2500", "? Are you offering 2,500?"),  # more than is asked
    ],
)
def test_a_price_is_judged_by_the_offers_so_far(read, text, acts):
    assert read(BUYER, text, "offer price=2060", own="offer price=1900") == acts


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("my offer but with a car", "offer salary=60000 hours=10 car=yes"),
        ("90k, other terms as I stated", "offer salary=90000 hours=10 car=no"),
        ("fine if you work 9 hours", "offer salary=120000 hours=9 car=yes"),
        ("everything you asked for except the salary, that's 90k", "offer salary=90000 hours=8 car=yes"),
    ],
)
def test_the_offer_that_a_line_points_to_supplies_the_rest(read, text, acts):
    theirs, own = "offer salary=120000 hours=8 car=yes", "offer salary=60000 hours=10 car=no"
    assert read(EMPLOYER, text, theirs, own=own) == acts


@pytest.mark.parametrize(
    "text",
    [
        "Welcome to the team! You're hired.",
        "60,000 is a lot more then 0",
        "I'd have to check whether 90k is possible",
    ],
)
def test_a_value_that_is_only_mentioned_is_no_offer(read, text):
    assert not re.search(r"\boffer \w+=", read(EMPLOYER, text, "offer car=yes"))


@pytest.mark.parametrize(
    "text",
    [
        "our budget can't stretch to a second project manager this year",
        pytest.param(
            "yes, well, we don't have any project manager vacancies.",
            marks=pytest.mark.xfail(reason="The tagger sees only the refusal.", strict=True),
        ),
    ],
)
def test_a_refusal_keeps_its_reason(read, text):
    acts = read(EMPLOYER, text, "offer position=project-manager")
    assert acts.startswith("reject; provide_argument position=")


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("one thousand and fifty", "offer price=1050"),
        ("how about 2500", "? Are you offering 2,500?"),  # more than is asked
    ],
)
def test_a_first_price(read, text, acts):
    assert read(BUYER, text, "offer price=2060") == acts


@pytest.mark.parametrize(
    ("text", "after", "acts"),
    [
        ("all of it ideally", "ask_offer water", "offer water=3"),
        ("food 2-1 to me, water 2-1 to you", "ask_offer", "offer food=2 water=1"),
        (
            "so id get 2 food and 1 water?",
            "offer food=1 water=2 firewood=3",
            "? Are you offering to keep 2 food and 1 water?",
        ),
    ],
)
def test_shares_in_few_words(read, text, after, acts):
    assert read(CAMPER, text, after) == acts


@pytest.mark.parametrize("text", ["The job is yours!", "Congratulations, the position is yours."])
def test_to_give_someone_the_job_names_no_position(read, text):
    assert read(EMPLOYER, text, "offer salary=90000 position=programmer hours=9") == "accept"


ORDER = Lexicon(
    KINDS,
    (
        Topic("unit_price", ("4.5", "5", "5.5", "6"), {}, "4.5"),
        Topic("quantity", ("500", "1000", "2000"), {}, "500"),
        Topic("deliveries", ("weekly", "monthly"), {}, "weekly"),
        Topic("start", ("january", "february"), {}, "january"),
        Topic("pickup", ("10:30", "14:00"), {}, "10:30"),
        Topic("printing", ("yes", "no"), {}, "yes"),
        Topic("work", ("on-site", "fully-remote"), {}, "on-site"),
    ),
)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("$5 each for 1000 pcs", "offer unit_price=5 quantity=1000"),
        ("take 50 cents off", "offer unit_price=5.5"),
        ("5 each with deliveries once a week", "offer unit_price=5 deliveries=weekly"),
        ("could we start in feb?", "offer start=february"),
        ("how about pickup at half past ten", "offer pickup=10:30"),
        ("5 each and you don't have to print", "offer unit_price=5 printing=no"),
        ("5 each if it's onsite", "offer unit_price=5 work=on-site"),
        ("I want to work from home", "offer work=fully-remote"),
        ("5 each if that suits you", "offer unit_price=5"),
    ],
)
def test_names_with_no_synonyms_are_found_in_other_forms(read, text, acts):
    assert read(ORDER, text, "offer unit_price=6") == acts


def test_a_condition_with_no_term_is_asked_about(read):
    assert read(ORDER, "we could do 5 each if nobody complains about them", "offer unit_price=6").startswith(
        "?"
    )


def test_the_loser_of_a_comparison_is_no_priority(read):
    assert "unit_price" not in read(ORDER, "speed matters more than price here")


def test_an_exception_that_changes_nothing_is_asked_about(read):
    acts = read(ORDER, "agreed on everything bar the printing", "offer unit_price=6 printing=no")
    assert acts.startswith("?") or "printing=yes" in acts


@pytest.mark.parametrize(
    "text", ["90k, but no fast track", "90k without the fast track", "drop the fast track and I can do 90k"]
)
def test_to_remove_one_of_two_options_offers_the_other(read, text):
    assert "promotion=slow" in read(EMPLOYER, text, "offer salary=120000 promotion=fast")


def test_a_last_word_is_not_the_last_of_their_packages(read):
    choice = "offer salary=120000 car=no or salary=120000 car=yes"
    assert "car" not in read(EMPLOYER, "90k, and that's my last word", choice)


def test_two_priorities_in_order(read):
    acts = read("job-offer candidate", "Salary matters most, then the pension", "ask_preference")
    assert acts == "state_preference salary; state_preference pension"


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        (
            "I could do 9 hours",
            "offer salary=120000 position=project-manager hours=9 pension=10 promotion=fast car=no",
        ),
        ("and I want a 20% pension", "offer pension=20 car=no"),
    ],
)
def test_a_concession_keeps_the_rest_of_ones_own_offer_and_a_demand_only_what_is_agreed(text, offer):
    own = "offer salary=120000 position=project-manager hours=8 pension=10 promotion=fast car=no"
    theirs = "offer salary=60000 position=qa hours=10 pension=0 promotion=slow car=no"
    context = Context([Remark(True, parse_turn(own)), Remark(False, parse_turn(theirs))])
    assert str(load_scenario("job-offer").understand(text, 1, context)[-1]) == offer


def test_it_all_is_all_of_the_good_that_was_just_named(read):
    acts = read(CAMPER, "i dont need any firewood, have it all", "offer food=2 water=2 firewood=1")
    assert "firewood=0" in acts and "water=0" not in acts


def test_a_length_and_a_half(read):
    lease = Lexicon(LEASE.kinds, (Topic("term", ("12-months", "18-months", "24-months"), {}, "12-months"),))
    assert read(lease, "I could do a year and a half") == "offer term=18-months"
