import csv
import json
import tomllib

import pytest
from click.testing import CliRunner
from gymnasium.utils.env_checker import check_env

import dialman
from dialman.cli import dialman as command
from dialman.errors import InputError
from dialman.gym import DialogueEnv
from dialman.runtime.opening import open_session
from dialman.scenarios import stored_scenario


def run(*arguments):
    result = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_new_finds_the_roles_the_endings_and_who_learns(shop, tmp_path):
    run("new", tmp_path / "mine", "--from", shop.corpus(testing=False))
    data = tomllib.loads((tmp_path / "mine.toml").read_text())
    assert (list(data["roles"]), sorted(data["ends"]), data["rounds"]) == (
        ["seller", "buyer"],
        ["buy", "leave"],
        4,
    )
    assert data["roles"]["seller"]["rewards"] == {"buy": 100, "leave": 0}
    assert "valid scenario" in run("check", tmp_path / "mine.toml")


def test_train_inspect_and_evaluate(shop, tmp_path):
    policy, curve, scores = (tmp_path / name for name in ("p.msgpack", "curve.csv", "scores.csv"))
    run("train", shop.folder / "shop.toml", "--role", "seller", "-o", policy, "--csv", curve)
    points = list(csv.DictReader(curve.read_text("utf-8-sig").splitlines()))
    assert float(points[-1]["mean_reward"]) > float(points[0]["mean_reward"])
    assert "show_red. People chose that in" in " ".join(run("inspect", policy).split())
    assert "That is better than the speakers" in run("evaluate", policy, "--csv", scores)
    (score,), (row,) = (
        json.loads(run("evaluate", policy, "--json")),
        csv.DictReader(scores.read_text("utf-8-sig").splitlines()),
    )
    assert float(row["held_out_reward"]) == pytest.approx(score["held_out_reward"])
    assert score["total_reward"] == pytest.approx(80, abs=8)
    assert score["untrained_reward"] == pytest.approx(score["corpus_reward"], abs=8)


def test_the_partner_speaks_and_reads_the_corpus_s_english(shop):
    session = open_session(shop, role="seller", seed=0, log=False)
    assert session.preview("so, which colour would you like?").acts == ["ask"]
    assert session.preview("Lovely weather today. Here is a crimson one!").acts == ["chat", "show_red"]
    assert session.preview("zxq vvk").problem
    assert "no act 'buy'" in session.preview("buy").problem
    assert session.say("ask").text in ("I adore crimson things.", "I adore azure things.")


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("I shall purchase that", ["buy"]),
        ("I shall not purchase it", None),
        ("I don't adore crimson things", None),
        ("Goodbye forever.", ["leave"]),
        ("Well, goodbye", None),
    ],
)
def test_a_negation_or_a_guess_at_an_ending_is_asked_about(shop, line, acts):
    preview = open_session(shop, role="buyer", seed=0, log=False).preview(line)
    assert preview.acts == acts if acts else preview.problem


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (("turn_cost = 10", "turn_cost = -2"), "a negative cost"),
        (("turn_cost = 10", "column_weight = 2"), "no `column`"),
        (('"buy", ', ""), "buy is paid every time"),
        (('"leave"', '"leave", "chat"'), "dialogues with chat go on"),
        (("rounds = 4", 'rounds = 4\ntest_corpus = "shop.jsonl"'), "the same as `corpus`"),
    ],
)
def test_a_likely_slip_is_warned_of(shop, visits, written, change, warning):
    assert not shop.warnings()
    (found,) = dialman.load_scenario(written(visits, change)).warnings()
    assert warning in found


def test_a_review_opens_with_the_costly_move_in_plain_words(shop):
    with dialman.Conversation(shop, role="seller", seed=0) as talk:
        talk.say("Here is a crimson one!")
        feedback = dialman.feedback(talk)
    [lesson] = feedback.lessons
    assert lesson.quote == "Here is a crimson one!"
    assert "_" not in feedback.went + lesson.advice + lesson.better
    assert lesson.line.startswith("ask")


def test_policies_and_logs_hold_no_unspoken_text_and_open_without_the_corpus(visits, written, tmp_path):
    dialman.save_policy(dialman.train(written(visits), "seller"), path := tmp_path / "p.msgpack")
    with open_session(path, seed=0, log=tmp_path / "log.jsonl") as session:
        session.say("like_red")
    assert b"kettle" not in path.read_bytes()
    assert b"azure" not in (tmp_path / "log.jsonl").read_bytes()
    (tmp_path / "shop.jsonl").unlink()
    assert open_session(path, seed=0, log=False).say("like_blue").text == "(show_blue)"
    assert [step.act.kind for step in dialman.open_log(tmp_path / "log.jsonl").steps(0)][::2] == [
        "ask",
        "like_red",
        "show_red",
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda study: study["inputs"].append((10**6, 0, 1)),
        lambda study: study["pairs"].append((99, 0)),
        lambda study: study["sides"][0]["nodes"].append(study["sides"][0]["nodes"][0]),
        lambda study: study["sides"][1]["odds"].append(((999, -1, -1), [])),
        lambda study: study["sides"][1]["labels"].pop(),
        lambda study: study["sides"][1].update(types=7),
        lambda study: study.pop("types"),
    ],
)
def test_stored_numbers_are_checked_before_compiled_code_sees_them(shop, damage):
    stored = json.loads(json.dumps(shop.stored()))
    damage(stored["study"])
    with pytest.raises(InputError, match="altered or damaged"):
        stored_scenario(stored, "p.msgpack")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("buy = 100", "bye = 100"), "no act in the corpus named 'bye'"),
        (("turn_cost = 10", 'column = "tip"'), "no column of numbers named 'tip'"),
        (("roles.buyer", "roles.guest"), "has the roles 'buyer' and 'seller'"),
        (("[roles.buyer]", ""), "two roles"),
        (("buy = 100", "empathy+ = 100"), "needs quotes"),
        (("roles.buyer", "roles.the buyer"), "needs quotes"),
        (
            ("[roles.buyer]", '[roles.buyer]\n[features.x]\nacts = ["ask"]\nrole = "buyer"'),
            "buyer never says 'ask'",
        ),
        (("buy = 100", "buy = nan"), "out of range"),
        (("shop.jsonl", "gone.jsonl"), "no corpus 'gone.jsonl'"),
    ],
)
def test_a_mistake_is_named(visits, written, change, message):
    with pytest.raises(InputError, match=message):
        dialman.load_scenario(written(visits, change))


def test_a_feature_of_the_user_s_own_is_in_the_state(visits, written):
    path = written(
        visits, ("[roles.buyer]", '[roles.buyer]\n[features.told]\nacts = ["like_red", "like_blue"]')
    )
    session = open_session(dialman.train(path, "seller"), seed=0, log=False)
    session.say("like_red")
    assert [turn.decisions[0].state["told"] for turn in session.turns[::2]] == ["no", "yes"]


def test_another_corpus_remakes_the_scenario(shop, visits, written):
    chatty = [turns for turns in visits if all(turn.acts != ["ask"] for turn in turns)]
    policy = dialman.train(shop, "seller", corpus=written(chatty).with_suffix(".jsonl"))
    assert "ask" not in policy.spaces.moves
    assert policy.scenario.study.dialogues < len(chatty)


def test_gymnasium_plays_by_the_same_rules(shop):
    env = DialogueEnv(shop, "seller")
    check_env(env, skip_render_check=True)
    env.reset(seed=0)
    _, reward, over, *_ = env.step(env.moves.index("show_red"))
    assert over
    assert reward in (90, -10)


def test_a_sweep_has_the_held_out_estimate(shop, tmp_path):
    (row,) = dialman.sweep(shop, "seller", tmp_path / "sweep.csv", jobs=1, test_dialogues=100)
    assert float(row["held_out_reward"]) > float(row["corpus_reward"])


def test_built_in_users_say_what_they_take_from_a_corpus(tmp_path):
    arguments = ["evaluate", "temperature-florist", "--corpus", str(tmp_path / "gone.jsonl")]
    assert "only the order of their acts" in CliRunner().invoke(command, arguments).stderr
