"""Training speed beside MushroomRL's SARSALambda, on the same rules and settings, with one core each.

MushroomRL pins old dependencies, so give it a virtual environment of its own, with dialman in it:

    pip install torch scipy scikit-learn matplotlib joblib tqdm pygame opencv-python-headless
    pip install --no-deps mushroom-rl==1.10.2
    python benchmarks/mushroom.py [PROFILE...]

Each side's clock runs around its learning loop alone, in processor time. MushroomRL's environment calls the rules
as plain Python, so its time there is also taken out: no faster environment could bring the ratio below that one.
Both learned tables are then scored by one evaluator, to show that they did the same job.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import statistics
import sys
import time
from dataclasses import replace

import numpy as np
from mushroom_rl.algorithms.value import SARSALambda
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Discrete

from dialman.core.agent import Speech
from dialman.core.chance import reseed
from dialman.core.play import begin, play, view_of
from dialman.core.rules import NOBODY
from dialman.policy.agent import QTable
from dialman.policy.contestants import contestants
from dialman.scenarios import load_scenario
from dialman.training.evaluate import compare
from dialman.training.matches import training_matches
from dialman.training.train import Learning, learner_for, train
from dialman.users.source import UserSource

SIDE = 0
SCENARIO = load_scenario("temperature")
RECIPE = SCENARIO.recipe(SIDE, "paper")
SETTINGS = SCENARIO.settled(RECIPE.settings)
SPACES = SCENARIO.spaces(SIDE, SETTINGS)


class Negotiation(Environment):
    def __init__(self, match):
        super().__init__(MDPInfo(Discrete(SPACES.rows), Discrete(len(SPACES.moves)), RECIPE.discount, np.inf))
        self.match, self.script, self.position = match, match.player.script, match.new_position()
        self.view, self.speech = view_of(self.position, SIDE), Speech()
        self.number, self.earned, self.seconds = 0, 0.0, 0.0

    def reset(self, state=None):
        started, position = time.process_time(), self.position
        position.state.over, self.earned = True, 0.0
        while position.state.over:  # the partner could talk out the clock before the learner's first move
            self.number += 1
            reseed(position.rng, 0, self.number)
            begin(self.match, position, NOBODY)
            play(self.match, position, self.speech)
        row = self.script.observe(self.view, position.player)
        self.seconds += time.process_time() - started
        return np.array([row])

    def step(self, action):
        started, position, before = time.process_time(), self.position, self.earned
        self.script.make(self.view, position.player, int(action[0]), self.speech)
        play(self.match, position, self.speech)
        self.earned = self.match.game.reward(position.state, position.secrets, SIDE)
        row = 0 if position.state.over else self.script.observe(self.view, position.player)
        self.seconds += time.process_time() - started
        return np.array([row]), self.earned - before, position.state.over, {}


def timed(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def theirs(match):
    """Its seconds in all, those in the environment, and what it learned."""
    np.random.seed(0)
    task, explorer = Negotiation(match), EpsGreedy(Parameter(RECIPE.exploration[0]))
    agent = SARSALambda(
        task.info, explorer, Parameter(RECIPE.step[0]), RECIPE.trace_decay, trace="accumulating"
    )
    seconds = timed(
        lambda: Core(agent, task).learn(n_episodes=RECIPE.dialogues, n_steps_per_fit=1, quiet=True)
    )
    return seconds, task.seconds, agent.Q.table


def ours(match, seed):
    table = QTable.empty(SPACES.rows, len(SPACES.moves), RECIPE.experience)
    learning = Learning([match], table, learner_for(RECIPE, seed))
    return timed(lambda: learning.run(None, None))


def main():
    print("| Against | MushroomRL | dialman | Ratio | Without its environment | Its total | Our total |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for partner in contestants(sys.argv[1:], SCENARIO, 1 - SIDE):
        [match] = training_matches(SCENARIO, SIDE, SETTINGS, [partner], UserSource("temperature"))
        policy = train(SCENARIO, SIDE, recipe=RECIPE, against=[partner])
        our_seconds = statistics.median(ours(match, seed) for seed in range(21))
        seconds, in_environment, values = theirs(match)
        peer = replace(policy, table=policy.table._replace(values=values))
        cells = [partner.name, f"{seconds:.1f} s", f"{our_seconds * 1000:.1f} ms"]
        cells += [f"{own / our_seconds:,.0f}" for own in (seconds, seconds - in_environment)]
        cells += [f"{compare([each], [partner])[0].total_reward:.0f}" for each in (peer, policy)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
