import doctest
from pathlib import Path

import msgspec
import pytest

import dialman
from dialman import api

DOCS = Path(__file__).parents[1] / "docs/python.md"


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = DOCS.read_text("utf-8").replace("```", "\n")  # a blank line ends an example's output
    examples = doctest.DocTestParser().get_doctest(text, {}, DOCS.name, str(DOCS), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted and not failed


def test_every_name_is_exported_and_in_the_manual():
    for name in api.__all__:
        assert getattr(dialman, name) is getattr(api, name)
        assert f"`{name}" in DOCS.read_text("utf-8")


def test_a_function_that_copies_a_q_table_gets_the_compiled_score():
    policy = dialman.train("temperature", "florist", settings={"experience": 0}, dialogues=20_000)
    features, moves = policy.spaces.features, policy.spaces.moves

    def copycat(state, allowed):
        row = 0
        for name, values in features:
            row = row * len(values) + values.index(state[name])
        return max(allowed, key=lambda move: policy.values[row, moves.index(move)])

    compiled = dialman.evaluate(policy, dialogues=50, seed=3)
    beside = dialman.evaluate(policy, copycat, dialogues=50, seed=3)
    assert beside[:3] == compiled
    assert beside[3:] == [
        msgspec.structs.replace(score, policy="copycat", lead=0.0, lead_ci95=0.0) for score in compiled
    ]


def test_settings_change_the_recipe_by_name():
    settings = {"Trace-Decay": "0.5", "exploration": "0.3:0.1", "step": 0.2, "manners": "ON"}
    recipe = dialman.train("temperature", "grocer", preset="paper", settings=settings, dialogues=10).recipe
    assert (recipe.trace_decay, recipe.exploration, recipe.step) == (0.5, (0.3, 0.1), (0.2, 0.2))
    assert (recipe.learner, recipe.dialogues) == ("sarsa", 10)
    assert recipe.settings == {"state": "paper", "manners": "on"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dialman.train("temperature", "baker"), "florist or grocer"),
        (lambda: dialman.train("temperature", "grocer", settings={"speed": 1}), "no setting 'speed'"),
        (lambda: dialman.train("temperature", "grocer", settings={"step": "fast"}), "such as 0.2"),
        (lambda: dialman.train("temperature", "grocer", settings={"step": 2}), "from 0 to 1"),
        (lambda: dialman.evaluate(), "Give a policy"),
        (lambda: dialman.evaluate(min), "scenario= and role="),
        (lambda: dialman.evaluate("temperature-florist", "temperature-grocer"), "each role on its own"),
        (lambda: dialman.evaluate(lambda *_: "shout", scenario="temperature", role="grocer"), "'shout'"),
        (lambda: dialman.watch("temperature", "human"), "use Conversation"),
        (lambda: dialman.review_dialogue("temperature", number=15), "has 15 dialogues"),
    ],
)
def test_bad_input_names_the_remedy(call, message):
    with pytest.raises(dialman.InputError, match=message):
        call()
