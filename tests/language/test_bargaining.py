import pytest

from dialman.language.lexicon import Lexicon, Topic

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
        ("the second one", "offer temperature=middle"),
        ("fine, low it is", "accept"),
        ("I can live with that", "accept"),
        ("my bread goes stale in the cold", "provide_argument temperature=high"),
        ("that's nonsense", "rebut_argument"),
        ("I see your point", "acknowledge"),
        ("let me explain", "elaborate"),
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
        ("", "what salary do you expect?", "ask_preference salary"),
        ("", "what do you want?", "ask_preference"),
        ("", "the hours matter most to me", "state_preference hours"),
        ("", "I'm opting out", "walk_away"),
        ("", "take 60k or I walk away", "offer salary=60000"),
        ("offer salary=120000", "I can't pay 120k, how about 60k", "reject; offer salary=60000"),
        ("offer salary=120000", "let's split the difference", "offer salary=90000"),
        ("offer salary=120000", "can you go lower?", "offer salary=90000"),
        ("offer salary=120000", "no 90000", "reject; offer salary=90000"),
        ("offer salary=120000", "I agree to 90k", "offer salary=90000"),
        ("offer salary=90000", "I agree to 90k", "accept"),
        ("offer salary=90000", "ok, but only 9 hours", "offer hours=9"),
        ("offer salary=90000", "Agreed. Can you work 9 hours?", "accept; offer hours=9"),
        ("offer salary=90000 hours=8", "ok, but 9 hours", "offer salary=90000 hours=9"),
        ("offer salary=90000 hours=8", "90k is fine", "offer salary=90000"),
        ("offer hours=8", "10", "offer hours=10"),
        ("offer pension=20", "10", "offer pension=10"),
        ("offer car=yes", "we don't have company cars", "reject"),
        ("offer car=yes", "you will have to use your own car", "reject"),
        ("offer car=yes", "how about no car?", "offer car=no"),
        ("offer car=no", "no car is fine", "offer car=no"),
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
        ("10", "hours or pension"),
        ("100k", "60000, 90000 or 120000"),
        ("90k for 7 hours", "8, 9 or 10"),
        ("a manager", "team-manager or project-manager"),
        ("9 or 10 hours", "9 or 10"),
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
        ("2 of each", "offer food=2 water=2 firewood=2"),
        ("I get 0 food, 2 water and 2 firewood", "accept"),  # their offer, seen from this side
        ("I can't give you all the food", "reject"),
        ("I need water most", "state_preference water"),
        ("I take 2 food and you take 2 food", "? That does not add up to 3 food. How many do you keep?"),
        ("5 water", "? There are only 3 units of water. How many do you keep?"),
    ],
)
def test_divided_units(read, text, acts):
    assert read(CAMPER, text, "offer food=3 water=1 firewood=1") == acts


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("low rent and a short term", "offer rent=low term=short"),
        ("medium rent, a deposit of £1,000, two years", "offer rent=middle term=long deposit=1000"),
        ("I'd like a cheaper rent", "offer rent=middle"),
        ("no pets", "offer pets=banned"),
        ("plan a, and start in May", "offer start=may plan=a"),
        ("that's a deal", "accept"),
        ("you may be right, I see", "acknowledge"),
        ("a high deposit", "? For deposit, do you mean 500 or 1000?"),
    ],
)
def test_a_scenario_needs_only_its_names(read, text, acts):
    assert read(LEASE, text, "offer rent=high") == acts
