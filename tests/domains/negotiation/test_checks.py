import copy
import itertools
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialman.domains.negotiation.checks import checked
from dialman.errors import InputError
from dialman.files import shipped_folder
from dialman.scenarios import scenario_from

SMALLEST = """
kind = "negotiation"
rounds = 20

[issues]
rent = ["low", "middle", "high"]
term = ["short", "long"]

[roles.tenant]
no_deal = 25
points = { rent = [70, 30, 0], term = [30, 0] }

[roles.landlord]
no_deal = 20
points = { rent = [0, 25, 40], term = [0, 60] }
"""


def shipped(name):
    return tomllib.loads((shipped_folder("scenarios") / f"{name}.toml").read_text("utf-8"))


def changed(changes, base=None):
    """The smallest scenario with new values at dotted places. None removes a place."""
    data = copy.deepcopy(base) if base else tomllib.loads(SMALLEST)
    for place, value in changes.items():
        *parents, key = place.split(".")
        table = data
        for parent in parents:
            table = table.setdefault(parent, {})
        table[key] = value
        if value is None:
            del table[key]
    return data


def complaint(data):
    with pytest.raises(InputError) as caught:
        checked(data, "my.toml")
    return str(caught.value)


def test_names_become_what_is_typed_in_every_table():
    role = {
        "no_deal": "1",
        "points": {"Pay": [1, 2], "COMPANY  CAR": [1, 0]},
        "arguments": {"Company Car": {"true": "I drive."}},
    }
    spec = checked(
        {
            "kind": "negotiation",
            "issues": {"Company Car": [True, False], "pay": [90000, "Top Rate"]},
            "roles": {"The Boss": role, "clerk": role},
            "labels": {"PAY": {"top rate": "the most"}},
            "synonyms": {"company car": {"Company Car": ["wheels"]}},
        },
        "my.toml",
    )
    assert spec.issues == {"company-car": ["yes", "no"], "pay": ["90000", "top-rate"]}
    boss = spec.roles["the-boss"]
    assert list(boss.points.items()) == [("company-car", [1, 0]), ("pay", [1, 2])]
    assert (boss.no_deal, boss.arguments) == (1, {"company-car": {"yes": ["I drive."]}})
    assert spec.labels == {"pay": {"top-rate": "the most"}}
    assert spec.synonyms == {"company-car": {"company-car": ["wheels"]}}


@pytest.mark.parametrize(
    ("place", "value", "remedy"),
    [
        ("ronds", 3, "Did you mean rounds?"),
        ("rounds", 0, "from 1 to 10,000"),
        ("rounds", 10_001, "from 1 to 10,000"),
        ("rounds", "many", "Write a whole number"),
        ("issues.rent", ["low", "LOW", "high"], "twice"),
        ("issues.rent", ["low"], "at least two"),
        ("issues.rent", "low, high", "Write a list"),
        ("issues.rent", ["a;b", "c", "d"], "cannot be typed"),
        ("issues.rent", ["\x1b[2J", "c", "d"], "cannot be typed"),
        ("issues.rent", [10**30, 1, 2], "Put it in quotes"),
        ("roles.landlord.no_deal", None, "Add no_deal"),
        ("roles.landlord.no_deal", float("nan"), "out of range"),
        ("roles.tenant.points.rent", [1, 2], "Give points for low, middle and high"),
        ("roles.tenant.points.rent", None, "missing"),
        ("roles.tenant.points.rent", [1, 2, float("inf")], "out of range"),
        ("roles.tenant.points.rent", {"low": 1}, "a list of numbers"),
        ("roles.tenant.points", [1, 2], "must be a table"),
        ("roles.tenant.arguments.rent.lwo", ["Please."], "Did you mean low?"),
        ("roles.tenant.arguments.rent.low", ["For {opton}."], "Use {package}, {option}, {issue} or {topic}"),
        ("labels.trem", {"short": "brief"}, "Did you mean term?"),
        ("wording.offer", ["Take it or leave it."], "Put {package} in it"),
        ("wording.ofer", ["{package}?"], "Did you mean offer?"),
        ("profiles.saint.care", 2, "from 0 to 1"),
        ("name", "../elsewhere", "Remove the slash"),
    ],
)
def test_a_mistake_gets_one_line_with_its_place_and_remedy(place, value, remedy):
    message = complaint(changed({place: value}))
    assert message.startswith(f"my.toml, {place}: ")
    assert remedy in message
    assert message.isprintable()


def test_every_mistake_is_listed_at_once():
    changes = {"titel": "x", "rounds": -1, "roles.tenant.no_deal": "lots", "roles.landlord.points.term": [1]}
    heading, *lines = complaint(changed(changes)).splitlines()
    assert heading == "my.toml has 4 mistakes."
    assert {line.split()[1] for line in lines} == {f"{place}:" for place in changes}


def test_a_flood_of_mistakes_is_cut_short():
    assert complaint(changed({f"key{n}": 1 for n in range(5000)})).count("\n") == 30


def test_there_are_two_roles():
    assert "this has 1" in complaint(changed({"roles.tenant": None}))


def sized(sizes):
    issues = {f"i{number}": list(range(size)) for number, size in enumerate(sizes)}
    return changed({"issues": issues, "roles.tenant.points": issues, "roles.landlord.points": issues})


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [([2] * 20, [2] * 21, "is 20"), ([1000], [1001], "is 1,000"), ([100] * 3, [100, 100, 105], "1,048,576")],
)
def test_limits(within, past, limit):
    assert len(checked(sized(within), "my.toml").issues) == len(within)
    assert limit in complaint(sized(past))


@pytest.mark.parametrize(
    ("scenario", "changes", "remedy"),
    [
        ("temperature", {"acts": None}, "acts = 50"),
        ("temperature", {"acts": 201}, "from 4 to 200"),
        ("temperature", {"roles.grocer.points.temperature": [3, 2, 1]}, "the other's to fall"),
        ("temperature", {"stances.a.supports": "own", "stances.b.supports": "own"}, "the limit is 4"),
        ("temperature", {"stances.altruist.threshold": 20, "stances.individualist.threshold": 9}, "lower"),
        ("temperature", {"stances.altruist.supports": "theirs"}, '"own", "middle" or "other"'),
        ("shop", {"stances.mule.supports": "own"}, "exactly three options"),
        ("campsite", {"priorities": [5, 4]}, "2 numbers for 3 issues"),
        ("campsite", {"priorities": [3, 4, 5]}, "highest first"),
        ("campsite", {"issues.food": [1, 2, 3]}, "count units from 0"),
        ("campsite", {"roles.first.points.food": [0, 1, 2, 3]}, "priorities decide"),
    ],
)
def test_stances_and_priorities_have_their_own_needs(scenario, changes, remedy):
    assert remedy in complaint(changed(changes, shipped(scenario)))


def places(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from places(value, f"{prefix}{key}.")


BASES = [tomllib.loads(SMALLEST), shipped("temperature"), shipped("campsite")]
VALUES = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=5), st.dates()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from([(base, place) for base in BASES for place in places(base)]), VALUES)
def test_any_value_anywhere_is_taken_or_explained(where, value):
    base, place = where
    try:
        scenario_from(changed({place: value}, base), "my.toml").warnings()
    except InputError as error:
        assert str(error).startswith("my.toml")


@given(st.integers(0, 110), st.integers(0, 110))
def test_the_warning_of_no_common_ground_agrees_with_listing_every_package(tenant, landlord):
    data = changed({"roles.tenant.no_deal": tenant, "roles.landlord.no_deal": landlord})
    packages = itertools.product([(70, 0), (30, 25), (0, 40)], [(30, 0), (0, 60)])
    possible = any(rent[0] + term[0] > tenant and rent[1] + term[1] > landlord for rent, term in packages)
    assert (
        any("no deal can suit both" in line for line in scenario_from(data, "my.toml").warnings()) != possible
    )


@pytest.mark.parametrize(
    ("changes", "base", "warning"),
    [
        ({"roles.tenant.points.term": [5, 5], "roles.landlord.points.term": [0, 0]}, None, "neither role"),
        ({"roles.landlord.points": {"rent": [40, 25, 0], "term": [60, 0]}}, None, "nothing to negotiate"),
        # Like-minded campers share 36 points, so they cannot both pass 18.
        ({"roles.first.no_deal": 18, "roles.second.no_deal": 18}, shipped("campsite"), "same priorities"),
    ],
)
def test_other_warnings(changes, base, warning):
    (line,) = scenario_from(changed(changes, base), "my.toml").warnings()
    assert warning in line
