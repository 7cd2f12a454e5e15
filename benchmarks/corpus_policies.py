"""Policies learned from corpora of synthetic customers, scored against the true customers.

python benchmarks/corpus_policies.py [--runs 2] [--sizes 300 2000] [--customers buyer ...] [--trees] [--d3rlpy STEPS]

d3rlpy is not a dependency: install it in an environment of your own.
"""

import argparse
import os
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = (SCRATCH := tempfile.TemporaryDirectory()).name

import numpy as np
from customers import CUSTOMERS, UNMOVED
from offline_peers import Transitions, boosted_trees, d3rlpy_checkpoints
from unseen_customers import UNSEEN

import dialman
from dialman.corpus.format import VERSION, Header, write_corpus
from dialman.domains.corpus.game.talk import RELEASE
from dialman.domains.corpus.learning.batch import Batch, earned, make
from dialman.domains.corpus.learning.estimate import Player
from dialman.scenarios import scenario_from
from dialman.tables import table_text
from dialman.users.source import UserSource

TEST_DIALOGUES = 3000
COLUMNS = (
    "customer",
    "dialogues",
    "speakers",
    "best",
    "policy",
    "gap closed",
    "worst run",
    "cloning",
    "trees",
)
COLUMNS += ("error", "covered", "interval", "CPU s")


def true_reward(customer, scenario, moves):
    """Of `moves`, which takes measures, inputs and chances, against the customer's own rules."""
    (game, (habits, _)), luck = scenario.simulator, random.Random(1)
    batch, kinds = (
        Batch(game, np.zeros(TEST_DIALOGUES, int)),
        {act: kind for kind, act in enumerate(scenario.labels[1])},
    )
    types, memories = [luck.choice(customer.types) for _ in batch.over], [customer.blank] * TEST_DIALOGUES
    while not batch.over.all():
        said, replies = defaultdict(list), {}
        while len(which := np.flatnonzero(~batch.over & (batch.speakers == 0))):
            inputs = game.inputs.of(measures := batch.measures[which])
            make(
                batch,
                0,
                which,
                made := moves(measures, inputs, habits.chances(inputs, measures)),
                habits.longest,
            )
            for number, move in zip(which.tolist(), made.tolist(), strict=True):
                said[number] += [scenario.labels[0][move]] * (move != RELEASE)
        for number, acts in said.items():
            reply = customer.reply(types[number], memories[number], ";".join(acts), luck)
            memories[number] = customer.remember(memories[number], ";".join(acts), reply)
            replies[number] = [*(kinds[act] for act in reply.split(";") if act in kinds), RELEASE]
        for place in range(max(map(len, replies.values()))):
            going = [number for number, turn in replies.items() if place < len(turn)]
            batch.play(1, np.array(going), np.array([replies[number][place] for number in going]))
    return float(earned(game, batch.measures, 0).mean() + np.mean([*map(customer.rating, types, memories)]))


def run(customer, size, seed, given, closed):
    path = Path(SCRATCH.name, f"{customer.name}-{size}-{seed}.jsonl")
    write_corpus(path, Header(VERSION), customer.corpus(size, seed=1000 * size + seed))
    started = time.process_time()
    scenario = scenario_from(customer.scenario(path), path.name, path.parent)
    choose, seconds = dialman.train(scenario, "agent").chooser(), time.process_time() - started
    evidence = scenario.evidence(0, choose, UserSource(str(path)), 0)
    truth = true_reward(
        customer, scenario, Player(scenario.simulator, 0, scenario.situations(0), choose, 0).moves
    )
    cloned = true_reward(customer, scenario, lambda _, __, chances: chances.argmax(axis=1))
    trees = true_reward(customer, scenario, boosted_trees(Transitions(scenario))) if given.trees else np.nan
    if given.d3rlpy:
        checkpoints = d3rlpy_checkpoints(Transitions(scenario), given.learner, given.d3rlpy)
        results = (
            f"{closed(true_reward(customer, scenario, moves))} in {taken:.0f} s"
            for moves, taken in checkpoints
        )
        print(
            f"{customer.name}, {size}: dialman {closed(truth)} in {seconds:.1f} s; {given.learner}",
            ", ".join(results),
        )
    return truth, cloned, trees, evidence.held_out_reward - truth, evidence.held_out_ci95, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    customers = {each().name: each for each in (*UNSEEN, *CUSTOMERS, *UNMOVED)}
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 2000])
    parser.add_argument("--customers", nargs="+", choices=list(customers), default=list(customers))
    parser.add_argument("--trees", action="store_true", help="add fitted Q-iteration with boosted trees")
    parser.add_argument("--d3rlpy", type=int, default=0, metavar="STEPS")
    parser.add_argument("--learner", choices=["CQL", "BCQ"], default="CQL", help="of d3rlpy")
    given, rows = parser.parse_args(), []
    for customer in (customers[name]() for name in given.customers):
        speakers, best = customer.mean_reward(customer.attention), customer.mean_reward(1)

        def closed(reward, speakers=speakers, gap=best - speakers):
            return f"{(reward - speakers) / gap:.0%}" if gap and np.isfinite(reward) else "-"

        for size in given.sizes:
            runs = [run(customer, size, seed, given, closed) for seed in range(given.runs)]
            truth, cloned, trees, error, margin, seconds = np.array(runs).T
            row = [customer.name, size, *(f"{each:.0f}" for each in (speakers, best, truth.mean()))]
            row += map(closed, (truth.mean(), truth.min(), cloned.mean(), trees.mean()))
            row += [
                f"{error.mean():+.1f}",
                f"{(abs(error) <= margin).sum()}/{given.runs}",
                f"±{margin.mean():.1f}",
            ]
            rows.append([*row, f"{seconds.mean():.1f}"])
            print(*rows[-1], flush=True)
    print(table_text(COLUMNS, rows))


if __name__ == "__main__":
    main()
