"""Train the shipped policies again: python policies/rebuild.py [SCENARIO...]"""

import json
import sys
from pathlib import Path

from dialman import InputError
from dialman.core.domain import CHARACTER
from dialman.policy.file import SEATS, general_folder, save_policy
from dialman.policy.table import default_name
from dialman.scenarios import load_scenario, scenario_names
from dialman.training.train import train

seats = {}
for scenario in map(load_scenario, scenario_names()):
    for side, role in enumerate(scenario.roles):
        try:
            default = scenario.recipe(side, None)
        except InputError:
            continue  # a role that only people and simulated users take
        for settings in [{}, *({CHARACTER: character} for character in scenario.characters()[1:])]:
            name = default_name(scenario, side, settings)
            if scenario.general(side, scenario.settled(settings)):
                seats[name] = (scenario.name, role, settings)
            elif scenario.name in (sys.argv[1:] or [scenario.name]):
                policy = train(scenario, side, recipe=default.changed(settings))
                save_policy(policy, Path(__file__).with_name(f"{name}.msgpack"))
                print(name)
lines = (f"  {json.dumps(name)}: {json.dumps(seat)}" for name, seat in seats.items())
(general_folder() / SEATS).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
