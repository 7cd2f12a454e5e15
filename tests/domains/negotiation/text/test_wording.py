import tomllib

import pytest

from dialman.domains.negotiation.checks import checked
from dialman.domains.negotiation.text.wording import DEFAULTS, Variety, Wording
from dialman.files import shipped_folder
from dialman.scenarios import load_scenario

SHIPPED = {
    name: checked(tomllib.loads((shipped_folder("scenarios") / f"{name}.toml").read_text("utf-8")), name)
    for name in ("temperature", "shop", "campsite", "job-offer")
}


def say(wording, side, kind, about, turn):
    return Variety(turn).say(wording.pool(side, kind, about))


def lease(tenant=None, **more):
    points = {"rent": [2, 1, 0], "pets": [1, 0]}
    data = {
        "kind": "negotiation",
        "issues": {"rent": ["low", "middle", "high"], "pets": [True, False]},
        "roles": {
            "tenant": {"no_deal": 0, "points": points, **(tenant or {})},
            "landlord": {"no_deal": 0, "points": points},
        },
    }
    return Wording(checked(data | more, "lease"))


@pytest.mark.parametrize("name", SHIPPED)
def test_each_role_has_six_arguments_of_its_own_for_all_but_its_worst_option(name):
    spec = SHIPPED[name]
    wording = Wording(spec)
    for side, role in enumerate(spec.roles.values()):
        for issue, options in spec.issues.items():
            points = role.points.get(issue, range(len(options)))
            for option, worth in zip(options, points, strict=True):
                about = {issue: option}
                assert len({say(wording, side, "provide_argument", about, n) for n in range(5, 11)}) == 6
                if worth > min(points):
                    assert not set(wording.pool(side, "provide_argument", about).templates) & {
                        *DEFAULTS["provide_argument"]
                    }
    assert load_scenario(name).warnings() == []


@pytest.mark.parametrize("name", ["shop", "job-offer"])
def test_orders_are_opposed_and_priorities_differ(name):
    first, second = (role.points for role in SHIPPED[name].roles.values())
    assert sum(map(max, first.values())) == sum(map(max, second.values())) == 100
    for issue in first:
        by_first = [theirs for _, theirs in sorted(zip(first[issue], second[issue], strict=True))]
        assert by_first == sorted(by_first, reverse=True)
    # Giving each issue to whoever cares more beats splitting each evenly, which is worth about 100.
    assert sum(max(first[issue] + second[issue]) for issue in first) >= 125


@pytest.mark.parametrize("kind", DEFAULTS)
@pytest.mark.parametrize("about", [{}, {"rent": ""}, {"rent": "low"}, {"rent": "low", "pets": "no"}])
def test_no_default_sentence_has_a_hole(kind, about):
    for turn in range(8):
        sentence = say(lease(), 0, kind, about, turn)
        assert sentence[0].isupper()
        assert not any(hole in sentence for hole in ("{", "  ", " .", " ?", " ,"))


def test_a_question_about_an_issue_names_it():
    assert all("rent" in say(lease(), 0, "ask_preference", {"rent": ""}, turn) for turn in range(8))


def test_a_role_outranks_the_scenario_and_labels_fill_the_placeholders():
    wording = lease(
        {"wording": {"offer": ["{package}, please."]}},
        wording={"offer": ["Sign for {package}."]},
        labels={"rent": {"low": "a bargain"}},
    )
    assert say(wording, 0, "offer", {"rent": "low", "pets": "no"}, 0) == "A bargain and no pets, please."
    assert say(wording, 1, "offer", {"rent": "high"}, 0) == "Sign for high rent."


def test_braces_in_a_scenario_are_only_text():
    wording = lease(wording={"offer": ["{0.__class__} { {package}"]}, labels={"rent": {"low": r"{issue}\1"}})
    assert say(wording, 0, "offer", {"rent": "low"}, 0) == r"{0.__class__} { {issue}\1"


def test_any_serves_the_options_without_a_list_except_the_worst():
    wording = lease({"arguments": {"rent": {"any": ["I can pay {option}."], "low": ["I am poor."]}}})
    low, middle, high = (
        say(wording, 0, "provide_argument", {"rent": option}, 0) for option in ("low", "middle", "high")
    )
    assert (low, middle) == ("I am poor.", "I can pay middle rent.")
    assert "I can pay" not in high


def test_divided_units_say_whose_they_are():
    package = Wording(SHIPPED["campsite"]).names.package({"food": "2", "water": "0"})
    assert package == "2 food for me, and 1 food and all 3 water for you"


@pytest.mark.parametrize(
    ("issue", "options", "option", "said"),
    [
        ("division", ["Division A", "Division B"], "division-a", "Division A"),
        ("plan", ["A", "B"], "b", "plan B"),
        ("Location", ["New York", "Paris"], "new-york", "New York for the location"),
        ("salary", [90000, 95000], "90000", "a salary of 90,000"),
        ("advance", [500, 1000], "500", "an advance of 500"),
        ("royalties", [500, 1000], "1000", "royalties of 1,000"),
        ("vacation_days", [1, 20], "20", "20 vacation days"),
        ("vacation_days", [1, 20], "1", "1 vacation day"),
        ("term", ["1 year", "3 years"], "3-years", "a term of 3 years"),
        ("equity", [30, 50], "30", "equity of 30"),
        ("waiters", [1, 4], "4", "4 waiters"),
        ("spare_batteries", [1, 4], "1", "1 spare battery"),
        ("start year", [2027, 2028], "2027", "a start year of 2027"),
        ("bonus percent", [2, 4], "4", "a bonus of 4%"),
        ("warranty", ["none", "full"], "none", "no warranty"),
        ("parking", [True, False], "yes", "parking included"),
        ("furnished", [True, False], "no", "not furnished"),
        ("who pays", ["buyer", "seller"], "buyer", "“buyer” on who pays"),
        ("fee", {"from": -5, "to": 5, "step": 0.5, "unit": "£"}, "-2.5", "a fee of -£2.50"),
        ("notice", {"from": 1, "to": 6, "unit": "months"}, "1", "a notice of 1 month"),
    ],
)
def test_a_term_reads_well_without_labels(issue, options, option, said):
    row = [[-5, 0], [6, 1]] if isinstance(options, dict) else [0, 1]
    role = {"no_deal": 0, "points": {issue: row, "other": [0, 1]}}
    data = {
        "kind": "negotiation",
        "issues": {issue: options, "other": [1, 2]},
        "roles": {"a": role, "b": role},
    }
    spec = checked(data, "odd")
    assert Wording(spec).names.term(next(iter(spec.issues)), option) == said


def test_a_reason_for_the_lowest_of_listed_figures_names_no_figure():
    wording = lease(issues={"rent": [900, 700, 800], "pets": [True, False]})
    reasons = {say(wording, 0, "provide_argument", {"rent": "700"}, turn) for turn in range(12)}
    assert any("a lower rent" in reason for reason in reasons) and not any("700" in each for each in reasons)
