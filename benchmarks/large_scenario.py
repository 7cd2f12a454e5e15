"""Time and memory for trading scenarios, shipped and of 100,000 packages: python benchmarks/large_scenario.py

Times are CPU time, once compiled. A reply is a whole `Conversation.say` of a typed offer.
"""

import random
import resource
import time
from statistics import median

from dialman import Conversation
from dialman.scenarios import load_scenario, scenario_from
from dialman.training.train import train

SHAPES = ([10] * 5, [5] * 5 + [2] * 5, [316, 317], [2] * 17)


def random_scenario(sizes):
    draw = random.Random(1)
    issues = {f"i{at}": [f"o{option}" for option in range(size)] for at, size in enumerate(sizes)}
    roles = {}
    for role, rising in (("us", True), ("them", False)):
        points = {}
        for issue, options in issues.items():
            weight = draw.uniform(1, 4)
            points[issue] = sorted(
                [0, weight, *(draw.uniform(0, weight) for _ in options[2:])], reverse=rising
            )
        roles[role] = {"no_deal": sum(map(max, points.values())) / 4, "points": points}
    name = f"{len(sizes)} issues of up to {max(sizes)}"
    return scenario_from({"kind": "negotiation", "name": name, "issues": issues, "roles": roles}, name)


def reply_times(policy):
    draw, times, talk = random.Random(2), [], Conversation(policy, seed=0)
    for _ in range(300):
        terms = (f"{issue}={draw.choice(options)}" for issue, options in policy.scenario.issues.items())
        line, started = "offer " + " ".join(terms), time.process_time()
        reply = talk.say(line)
        times.append(1000 * (time.process_time() - started))
        if reply.done:
            talk.new()
    return times


if __name__ == "__main__":
    started = time.process_time()
    train(load_scenario("shop"), 0, stop=lambda: True)
    print(f"compiling, or loading from the cache: {time.process_time() - started:.1f} s")
    for scenario in [*map(load_scenario, ("shop", "campsite", "job-offer")), *map(random_scenario, SHAPES)]:
        started = time.process_time()
        policy = train(scenario, 0)
        seconds, times = time.process_time() - started, reply_times(policy)
        print(
            f"{scenario.name:24} {policy.training.dialogues:7,} dialogues in {seconds:4.1f} s; "
            f"reply: median {median(times):.1f} ms, slowest {max(times):.1f} ms"
        )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
