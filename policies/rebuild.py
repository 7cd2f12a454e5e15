"""Train the shipped policies again: python policies/rebuild.py [SCENARIO...]"""

import sys
from pathlib import Path

from dialman import InputError
from dialman.policy.file import save_policy
from dialman.scenarios import load_scenario, scenario_names
from dialman.training.train import train

for scenario in map(load_scenario, sys.argv[1:] or scenario_names()):
    characters = scenario.setting_choices().get("character", ())[1:]
    for side, role in enumerate(scenario.roles):
        try:
            default = scenario.recipe(side, None)
        except InputError:
            continue  # a role that only people and simulated users take
        recipes = {f"{scenario.name}-{role}": default}
        for character in characters:
            recipes[f"{scenario.name}-{role}-{character}"] = default.changed({"character": character})
        for name, recipe in recipes.items():
            save_policy(train(scenario, side, recipe=recipe), Path(__file__).with_name(f"{name}.msgpack"))
            print(name)
