import inspect

import numpy as np
import pytest

import dialman
from dialman import api

SOUND = {
    **dict.fromkeys(["scenario", "corpus", "source", "name_or_path"], "temperature"),
    **dict.fromkeys(["output", "path", "text"], "unused"),
    **dict.fromkeys(["policy", "player"], dialman.load_policy("temperature-florist")),
    "role": "florist",
}
PUBLIC = [dialman.Conversation, *filter(inspect.isfunction, (getattr(api, name) for name in api.__all__))]


@pytest.mark.parametrize("function", PUBLIC)
def test_every_argument_of_every_function_is_checked(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.kind != p.VAR_POSITIONAL]
    required = {p.name: SOUND.get(p.name) for p in parameters if p.default is p.empty}
    for parameter in parameters:
        with pytest.raises(dialman.InputError, match=f"{parameter.name} takes .*, not 1.5"):
            function(**required | {parameter.name: 1.5})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dialman.evaluate(["temperature-florist"]), "policies takes a string, a path"),
        (lambda: dialman.describe_corpus("temperature", by="age"), "by takes a list"),
        (lambda: dialman.train("temperature", "florist", seed=True), "seed takes a whole number"),
        (lambda: dialman.train("temperature", "florist", episodes=9), "'episodes'. It takes scenario, role"),
        (
            lambda: dialman.sweep("temperature", "florist", "x.csv", settings={"step": 0.1}),
            "each value a list",
        ),
        (lambda: dialman.save_policy("mine.msgpack", SOUND["policy"]), "policy takes a Policy"),
        (lambda: dialman.Conversation("temperature").say(None), "line takes a string, not None"),
    ],
)
def test_the_message_names_the_argument_and_what_it_takes(call, message):
    with pytest.raises(dialman.InputError, match=message):
        call()


def test_numpy_values_serve_as_plain_ones(tmp_path):
    def rows(name, seeds, steps):
        settings = {"dialogues": [10], "step": steps}
        return dialman.sweep("temperature", "florist", tmp_path / name, seeds=seeds, settings=settings)

    assert rows("a.csv", np.arange(2), np.array([0.5])) == rows("b.csv", [0, 1], [0.5])
