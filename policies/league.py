"""Train the general trading policies: python policies/league.py [CHARACTER...] [--dialogues N]

Each learns over many random scenarios against a league. The first generation meets the simulated users. Each later
one also meets the generations before it, and a best response that was trained against the last of them.
"""

import argparse
import math
from dataclasses import replace

import msgspec
import numpy as np

from dialman.core.domain import CHARACTER
from dialman.domains.negotiation.agents.trading.mind import CHARACTERS
from dialman.domains.negotiation.trading_scenario import GENERAL_GAIN
from dialman.policy.agent import QTable
from dialman.policy.contestants import Profile
from dialman.policy.file import general_folder, save_policy
from dialman.policy.table import Policy, Training
from dialman.scenarios import scenario_from
from dialman.training.matches import learners_matches
from dialman.training.train import Learning, learner_for
from dialman.users.source import UserSource

GENERATIONS = 3
STINT = 3000  # dialogues in one scenario
POLICY_SHARE = 0.2  # of the stints, once there are policies in the league
RESPONSE_SHARE = 0.15  # of a generation's dialogues, for training a best response to it
ROUNDS = (5, 8, 10, 15, 20, 20, 20, 20, 30, 50, 100)
PEOPLE = ("individualist", "individualist", "collectivist", "altruist", "stonewaller")
PROGRAMS = ("timed", "timed", "hardliner", "hardliner", "reciprocal")
USERS = UserSource("casino")


def random_scenario(draw, *, told):
    """The learner is the first role, and gains `GENERAL_GAIN` at most."""
    issues = int(draw.choice([1, 2, 3, 4, 5, 6, 7], p=[0.08, 0.08, 0.22, 0.24, 0.2, 0.13, 0.05]))
    sizes = draw.integers(2, 7, issues) if issues > 1 else draw.integers(3, 40, 1)
    opposed = draw.random() < 0.7
    own, other = {}, {}
    for issue, (size, weights) in enumerate(zip(sizes, draw.dirichlet([2] * issues, 2).T, strict=True)):
        own[f"i{issue}"] = weights[0] * np.cumsum([0, *draw.dirichlet([3] * (size - 1))])
        heights = np.linspace(GENERAL_GAIN, 0, size)
        other[f"i{issue}"] = (weights[1] * (heights if opposed else draw.permutation(heights))).tolist()
    no_deal = draw.uniform(0.05, 0.45) if told else draw.choice([-0.3, -0.1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65])
    scale = GENERAL_GAIN / (1 - no_deal)
    points = {issue: (scale * (row - no_deal / issues)).tolist() for issue, row in own.items()}
    data = {
        "kind": "negotiation",
        "name": "general",
        "known": "orders" if told else "nothing",
        "rounds": int(draw.choice(ROUNDS)),
        "issues": {issue: [f"o{at}" for at in range(len(row))] for issue, row in own.items()},
        "roles": {
            "learner": {"no_deal": 0, "points": points},
            "partner": {"no_deal": GENERAL_GAIN * draw.uniform(0.1, 0.4), "points": other},
        },
    }
    return scenario_from(data, "general")


def random_haggle(draw):
    """One price, with the learner's limit anywhere in the middle of its range."""
    steps, limit = 1000, draw.uniform(0.25, 0.75)
    own = [[0, -GENERAL_GAIN * limit / (1 - limit)], [steps, GENERAL_GAIN]]
    zone = (1 - limit) * draw.uniform(0.05, 0.7)
    other = [[0, GENERAL_GAIN], [steps, GENERAL_GAIN * (1 - 1 / (limit + zone))]]
    data = {
        "kind": "negotiation",
        "name": "general",
        "rounds": int(draw.choice(ROUNDS)),
        "issues": {"price": {"from": 0, "to": steps, "step": 1}},
        "roles": {
            "learner": {"no_deal": 0, "points": {"price": own}},
            "partner": {"no_deal": 0, "points": {"price": other}},
        },
    }
    return scenario_from(data, "general")


def learn(policy, rivals, dialogues, draw, *, rivals_share):
    """Go on training `policy` in place, in fresh scenarios."""
    programs_first = not CHARACTERS[policy.settings[CHARACTER]].principled
    profiles = (*PROGRAMS * 4, *PEOPLE) if programs_first else (*PEOPLE * 3, *PROGRAMS)
    for _ in range(math.ceil(dialogues / STINT)):
        told = draw.random() < (0.15 if programs_first else 0.8)
        haggling = draw.random() < (0.05 if programs_first else 0.2)
        scenario = random_haggle(draw) if haggling else random_scenario(draw, told=told)
        if rivals and draw.random() < rivals_share:
            # Two policies in one scenario differ little from one dialogue to the next, so such stints are short.
            partner, count = (
                replace(rivals[draw.integers(len(rivals))], scenario=scenario, side=1),
                STINT // 10,
            )
            [match] = learners_matches(scenario, 0, policy.settings, [partner], USERS)
        else:
            numbers, count = [*map(scenario.profiles(1).index, profiles)], STINT
            [match] = learners_matches(scenario, 0, policy.settings, [Profile(scenario, 1, 0)], USERS)
            match = match._replace(partner=replace(match.partner, profiles=np.array(numbers)))
        count = count * 20 // max(scenario.market.rounds, 20)
        learner = learner_for(policy.recipe.changed(dialogues=count), int(draw.integers(1 << 62)))
        Learning([match], policy.table, learner).run(None, None)
        policy.training = msgspec.structs.replace(
            policy.training, dialogues=policy.training.dialogues + count
        )


def blank(character, draw):
    policy = Policy.untrained(random_scenario(draw, told=True), 0, {CHARACTER: character})
    recipe = policy.scenario.recipe(0, None).changed({CHARACTER: character}, step=(0.0002, 0.0002))
    against = [*dict.fromkeys((*PEOPLE, *PROGRAMS)), "earlier selves", "best responses"]
    policy.training = Training(
        recipe=recipe, seed=0, dialogues=0, against=against, corpus=USERS.corpus, users_fingerprint=""
    )
    policy.table = policy.table._replace(experience=recipe.experience)
    return policy


def frozen(policy):
    return replace(policy, table=QTable(policy.values.copy(), policy.visits.copy(), policy.table.experience))


def general(character, dialogues):
    draw, league = np.random.default_rng(list(CHARACTERS).index(character)), []
    policy = blank(character, draw)
    for generation in range(GENERATIONS):
        if generation:
            league.append(frozen(policy))
            response = blank("opportunist", draw)
            learn(response, league[-1:], RESPONSE_SHARE * dialogues / GENERATIONS, draw, rivals_share=1)
            league.append(response)
        learn(policy, league, dialogues / GENERATIONS, draw, rivals_share=POLICY_SHARE)
    # Rows that it met too seldom to trust would only make the file larger.
    policy.visits[policy.visits.max(axis=1) < policy.table.experience] = 0
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("characters", nargs="*", default=list(CHARACTERS))
    parser.add_argument("--dialogues", type=int, default=12_000_000, help="for each character, about")
    options = parser.parse_args()
    for name in options.characters:
        trained = general(name, options.dialogues)
        save_policy(trained, general_folder() / f"trading-{name}.msgpack")
        print(name, f"{trained.training.dialogues:,} dialogues")
