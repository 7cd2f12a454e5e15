"""Policies learned from corpora of synthetic customers, scored against the true customers.

python benchmarks/corpus_policies.py [--runs 2] [--sizes 300 2000] [--customers buyer ...] [--d3rlpy STEPS]

d3rlpy is not a dependency: install it in an environment of your own.
"""

import argparse
import contextlib
import io
import os
import random
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = (SCRATCH := tempfile.TemporaryDirectory()).name

import numpy as np
from customers import CUSTOMERS

import dialman
from dialman.corpus.format import VERSION, Header, write_corpus
from dialman.domains.corpus.game.talk import FIRST_LABEL, LENGTH, RELEASE, TALLIES, TURNS, block
from dialman.domains.corpus.learning.batch import Batch
from dialman.domains.corpus.learning.episodes import episodes_of
from dialman.domains.corpus.learning.estimate import Player
from dialman.scenarios import scenario_from
from dialman.tables import table_text
from dialman.users.source import UserSource

TEST_DIALOGUES = 3000


def true_reward(customer, scenario, moves):
    """Of `moves`, which takes measures, inputs and chances, against the customer's own rules."""
    (game, habits), luck = scenario.simulator, random.Random(1)
    batch, kinds = (
        Batch(game, np.zeros(TEST_DIALOGUES, int)),
        {act: kind for kind, act in enumerate(scenario.labels[1])},
    )
    types, memories = [luck.choice(customer.types) for _ in batch.over], [customer.blank] * TEST_DIALOGUES
    while len(which := np.flatnonzero(~batch.over)):
        inputs = game.inputs.of(measures := batch.measures[which])
        made, replies = moves(measures, inputs, habits[0].chances(inputs, measures[:, LENGTH] > 0)), []
        for number, move in zip(which.tolist(), made.tolist(), strict=True):
            reply = customer.reply(types[number], memories[number], act := scenario.labels[0][move], luck)
            memories[number] = customer.remember(memories[number], act, reply)
            replies.append([kinds[each] for each in reply.split(";")])
        for side, turns in enumerate([made[:, None].tolist(), replies]):
            for place in range(max(map(len, turns))):
                going = [number for number, turn in enumerate(turns) if place < len(turn)]
                batch.play(side, which[going], np.array([turns[number][place] for number in going]))
            batch.play(side, which, np.full(len(which), RELEASE))
    return float(batch.scores(0).mean())


def d3rlpy_rewards(customer, scenario, steps):
    """Each learner has the whole corpus, and sees the count of each act, both last turns and the turn's number."""
    import d3rlpy

    def seen(measures):
        return measures[:, TURNS : block(scenario.simulator.game.alphabet, TALLIES)].astype(np.float32)

    episodes = list(episodes_of(scenario.material.dialogues, scenario.spec, scenario.labels))
    real, totals = scenario.simulator.replayed(episodes)[1][0], scenario.simulator.real_scores(episodes, 0)
    rewards = np.where(real.last, totals[real.dialogues] + real.measures[:, TURNS], -1) / 100
    algos, options, found = d3rlpy.algos, {"batch_size": 128, "learning_rate": 1e-3}, {}
    learning = {"gamma": 1.0, "target_update_interval": steps // 20, **options}
    for name, config in {
        "CQL": algos.DiscreteCQLConfig(alpha=0.1, **learning),
        "BCQ": algos.DiscreteBCQConfig(action_flexibility=0.1, **learning),
        "cloning": algos.DiscreteBCConfig(**options),
    }.items():
        started = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            d3rlpy.seed(0)
            data = d3rlpy.dataset.MDPDataset(
                seen(real.measures), real.kinds - FIRST_LABEL, rewards, real.last
            )
            (learner := config.create()).fit(
                data, steps, steps, show_progress=False, logger_adapter=d3rlpy.logging.NoopAdapterFactory()
            )
        seconds = time.process_time() - started
        found[name] = (
            true_reward(
                customer,
                scenario,
                lambda measures, *_, own=learner: own.predict(seen(measures)) + FIRST_LABEL,
            ),
            seconds,
        )
    return found


def run(customer, size, seed, steps):
    path = Path(SCRATCH.name, f"{customer.name}-{size}-{seed}.jsonl")
    write_corpus(path, Header(VERSION), customer.corpus(size, seed=1000 * size + seed))
    started = time.process_time()
    policy = dialman.train(
        scenario := scenario_from(customer.scenario(path), path.name, path.parent), "agent"
    )
    seconds, evidence = (
        time.process_time() - started,
        scenario.evidence(0, policy.chooser(), UserSource(str(path)), 0),
    )
    truth, cloned = (
        true_reward(
            customer, scenario, Player(scenario.simulator, 0, scenario.situations(0), choose, 0).moves
        )
        for choose in (policy.chooser(), lambda row, mask: -1)
    )
    covered = abs(evidence.held_out_reward - truth) <= evidence.held_out_ci95
    peers = d3rlpy_rewards(customer, scenario, steps) if steps else {}
    return [truth, cloned, evidence.held_out_reward - truth, covered, evidence.held_out_ci95, seconds], peers


def main():
    parser, customers = (
        argparse.ArgumentParser(description=__doc__),
        {each().name: each for each in CUSTOMERS},
    )
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 2000])
    parser.add_argument("--customers", nargs="+", choices=list(customers), default=list(customers))
    parser.add_argument("--d3rlpy", type=int, default=0, metavar="STEPS")
    given, rows = parser.parse_args(), []
    for customer in (customers[name]() for name in given.customers):
        speakers, best = customer.mean_reward(customer.attention), customer.mean_reward(1)

        def closed(reward, speakers=speakers, best=best):
            return f"{(reward - speakers) / (best - speakers):.0%}"

        for size in given.sizes:
            runs = [run(customer, size, seed, given.d3rlpy) for seed in range(given.runs)]
            truth, cloned, error, covered, margin, seconds = np.array([own for own, _ in runs]).T
            row = [
                customer.name,
                size,
                f"{speakers:.0f}",
                f"{best:.0f}",
                closed(truth.mean()),
                closed(truth.min()),
                closed(cloned.mean()),
            ]
            row += [
                f"{error.mean():+.1f}",
                f"{covered.sum():.0f}/{given.runs}",
                f"±{margin.mean():.1f}",
                f"{seconds.mean():.1f}",
            ]
            for name in runs[0][1]:
                reward, taken = np.mean([peers[name] for _, peers in runs], axis=0)
                row.append(f"{name} {closed(reward)} in {taken:.0f} s")
            rows.append(row)
            print(*row, flush=True)
    columns = [
        "customer",
        "dialogues",
        "speakers",
        "best",
        "gap closed",
        "worst run",
        "cloning",
        "error",
        "covered",
        "interval",
        "CPU s",
    ]
    print(table_text(columns + ["d3rlpy"] * (len(rows[0]) - len(columns)), rows))


if __name__ == "__main__":
    main()
