import pytest

import dialman
from dialman import InputError
from dialman.files import shipped_folder
from dialman.policy.file import load_policy, save_policy
from dialman.runtime import partners
from dialman.runtime.opening import open_session
from dialman.scenarios import load_scenario


def opened(*subject, **options):
    return open_session(*subject, log=False, **options)


def names(session):
    return [session.name(0), session.name(1)]


def test_you_take_the_role_that_the_policy_leaves():
    assert names(opened()) == ["temperature-florist", "human"]
    assert names(opened("temperature", role="Florist")) == ["human", "temperature-grocer"]
    assert names(opened("temperature-grocer")) == ["human", "temperature-grocer"]
    assert names(opened("temperature", partner="temperature-grocer")) == ["human", "temperature-grocer"]
    assert names(opened(player="temperature-florist", partner="altruist")) == [
        "temperature-florist",
        "altruist",
    ]


def test_a_policy_is_known_by_its_content(tmp_path):
    save_policy(load_policy("temperature-grocer"), tmp_path / "mine.bin")
    assert names(opened(str(tmp_path / "mine.bin"))) == ["human", "mine"]


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        ("temperature-grocer", {"role": "grocer"}, "plays the grocer"),
        ("temperature-grocer", {"partner": "altruist"}, "partner already"),
        ("shop", {"partner": "temperature-florist"}, "does not fit"),
        ("temperature", {"partner": "nobody"}, "altruist"),
        ("temperature", {"partner": "gone.msgpack"}, "no policy 'gone.msgpack'"),
        ("temperature", {"role": "baker"}, "florist or grocer"),
        ("temperature", {"first": "baker"}, "florist or grocer"),
        ("temperature", {"character": "altruist"}, "no characters"),
        ("temperature", {"seed": -1}, "seed"),
        ("shop", {"character": "rude"}, "altruist"),
        ("campsite", {"priorities": ["food", "food", "water"]}, "firewood"),
        ("weather", {}, "no scenario 'weather'"),
    ],
)
def test_a_wrong_choice_names_the_right_ones_and_leaves_no_log(subject, options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        open_session(subject, **options, log=tmp_path / "log.jsonl")
    assert not (tmp_path / "log.jsonl").exists()


def test_a_hidden_partner_is_drawn_by_seed_and_named_at_the_end():
    session = opened("shop", partner="hidden", first="grocer", seed=0)
    revealed = set()
    for _ in range(12):
        assert session.name(0) == "hidden"
        session.say("walk_away")
        revealed.add(session.name(0))
        session.new()
    assert len(revealed) == len(session.scenario.characters())
    assert opened("temperature", partner="hidden").players[0].seat.kind == "simulated"


def test_a_role_that_cannot_be_trained_is_simulated():
    def no_recipe(side, preset):
        raise InputError("This role is not trained.")

    scenario = load_scenario("appointment")
    scenario.recipe = no_recipe
    assert names(opened(scenario, role="receptionist")) == ["human", scenario.profiles(1)[0]]


def test_priorities_fix_your_points():
    session = opened("campsite", priorities=["water", "firewood", "food"])
    points = session.dialogue.stakes(session.side).points
    assert [points[issue]["1"][0] for issue in ("water", "firewood", "food")] == [5, 4, 3]


def test_a_function_takes_a_seat():
    def yielding(state, moves):
        return "accept" if "accept" in moves else moves[0]

    talk = dialman.Conversation("temperature", partner=yielding, first="grocer")
    assert talk.say("offer middle").deal == {"temperature": "middle"}
    with pytest.raises(InputError, match="chose 'dance'"):
        dialman.Conversation("temperature", partner=lambda state, moves: "dance", first="florist")


def test_an_edited_scenario_is_trained_once_and_cached(tmp_path, monkeypatch):
    text = (shipped_folder("scenarios") / "temperature.toml").read_text()
    (tmp_path / "temperature.toml").write_text(text.replace("thermostat", "dial"))
    scenario = load_scenario(tmp_path / "temperature.toml")
    quick = scenario.recipe(0, "paper")
    monkeypatch.setattr(scenario, "recipe", lambda side, preset: quick)
    monkeypatch.setattr(partners, "cache_folder", lambda: tmp_path)
    reports = []
    assert partners.ready_policy(scenario, 0) is None
    partners.default_policy(scenario, 0, stop=lambda: True)
    assert partners.ready_policy(scenario, 0) is None
    trained = partners.default_policy(scenario, 0, progress=reports.append)
    assert (reports[0].done, reports[-1].done) == (0, quick.dialogues)
    assert partners.ready_policy(scenario, 0).fingerprint == trained.fingerprint
    next(tmp_path.rglob("*.msgpack")).write_bytes(b"damaged")
    assert partners.ready_policy(scenario, 0) is None
