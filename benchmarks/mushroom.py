"""Training speed beside MushroomRL's SARSALambda, on the same rules and settings, with one core each.

MushroomRL pins old dependencies, so give it a virtual environment of its own, with dialman in it:

    pip install torch scipy scikit-learn matplotlib joblib tqdm pygame opencv-python-headless
    pip install --no-deps mushroom-rl==1.10.2
    python benchmarks/mushroom.py

Each side's clock runs around its learning loop alone, in processor time. Both learned tables are then scored
by one evaluator, to show that they did the same job.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import statistics
import time
from dataclasses import replace

import numpy as np
from dialman.training.dialogues import await_turn, open_dialogue, world_for
from mushroom_rl.algorithms.value import SARSALambda
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Discrete

from dialman.policy.table import QTable
from dialman.scenarios import load_scenario
from dialman.training.evaluate import evaluate
from dialman.training.train import Learning, learner_for, train
from dialman.users.source import UserSource

SIDE = 0
SCENARIO = load_scenario("temperature")
RECIPE = SCENARIO.recipe(SIDE, "paper")
SPACES = SCENARIO.spaces(SIDE, SCENARIO.settled(RECIPE.settings))
WORLD = world_for(SCENARIO, SIDE, RECIPE.settings, UserSource("temperature"))


class Negotiation(Environment):
    def __init__(self, profile):
        super().__init__(MDPInfo(Discrete(SPACES.rows), Discrete(len(SPACES.moves)), RECIPE.discount, np.inf))
        self.profile, self.play, self.number = profile, WORLD.blank(), 0

    def reset(self, state=None):
        self.play.over = True
        while self.play.over:  # the partner could talk out the clock before the learner's first move
            self.number += 1
            open_dialogue(WORLD, self.play, SIDE, self.profile, 0, self.number)
            await_turn(WORLD, self.play, SIDE, None)
        return np.array([WORLD.observe(self.play)])

    def step(self, action):
        before = WORLD.reward(self.play, SIDE)
        WORLD.move(self.play, int(action[0]))
        await_turn(WORLD, self.play, SIDE, None)
        row = 0 if self.play.over else WORLD.observe(self.play)
        return np.array([row]), WORLD.reward(self.play, SIDE) - before, self.play.over, {}


def timed(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def theirs(profile):
    np.random.seed(0)
    task, explorer = Negotiation(profile), EpsGreedy(Parameter(RECIPE.exploration[0]))
    agent = SARSALambda(
        task.info, explorer, Parameter(RECIPE.step[0]), RECIPE.trace_decay, trace="accumulating"
    )
    seconds = timed(
        lambda: Core(agent, task).learn(n_episodes=RECIPE.dialogues, n_steps_per_fit=1, quiet=True)
    )
    return seconds, agent.Q.table


def ours(profile, seed):
    table = QTable.empty(SPACES.rows, len(SPACES.moves), RECIPE.experience)
    learning = Learning(WORLD, table, None, learner_for(RECIPE, SIDE, seed), [profile])
    return timed(lambda: learning.run(None, None))


def main():
    print("| Against | MushroomRL | dialman | Ratio | Its total | Our total |\n|---|---|---|---|---|---|")
    for profile, name in enumerate(SCENARIO.profiles(1 - SIDE)):
        policy = train(SCENARIO, SIDE, recipe=RECIPE, against=[name])
        our_seconds = statistics.median(ours(profile, seed) for seed in range(21))
        their_seconds, values = theirs(profile)
        peer = replace(policy, table=policy.table._replace(values=values))
        totals = " | ".join(f"{evaluate(each, [name])[0].total_reward:.0f}" for each in (peer, policy))
        times = f"{their_seconds:.1f} s | {our_seconds * 1000:.1f} ms | {their_seconds / our_seconds:,.0f}"
        print(f"| {name} | {times} | {totals} |", flush=True)


if __name__ == "__main__":
    main()
