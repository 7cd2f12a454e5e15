"""The booking targets: ceilings and Wizards, misunderstanding, a large calendar, and the study's time.

python benchmarks/booking.py [ceiling|misunderstanding|calendar|study|schema-guided]...
"""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from random import Random

import msgspec

from dialman import Conversation
from dialman.core.chance import Random as Draws
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.domains.booking.agents.questions import CONFIRMATIONS
from dialman.policy.file import load_policy
from dialman.policy.table import Policy
from dialman.scenarios import load_scenario
from dialman.studies.appointments.experiments import wizards
from dialman.tables import table_text
from dialman.training.evaluate import compare
from dialman.training.solver import ceiling
from dialman.training.train import train
from dialman.users.source import UserSource

DIALOGUES = 200_000
SCHEMA_GUIDED = Path(__file__).resolve().parents[2] / "shared/data/sgd_services"
APPOINTMENT = load_scenario("appointment")
UNTRAINED = Policy.untrained(APPOINTMENT, 0)
STAND_IN = UserSource("appointments")
DIALMAN = [sys.executable, "-m", "dialman"]


def totals(policy, **options):
    return [f"{score.total_reward:.1f}" for score in compare([policy], dialogues=DIALOGUES, **options)]


def against_the_ceiling():
    rows = [["exact ceiling", *(f"{ceiling(APPOINTMENT, 0, {}, [who], STAND_IN):.1f}" for who in PATIENTS)]]
    policies = [load_policy("appointment-receptionist"), UNTRAINED, *wizards(APPOINTMENT)]
    print(table_text(["policy", *PATIENTS], rows + [[policy.name, *totals(policy)] for policy in policies]))


def right_in_acts(policy, profile, dialogues=3000):
    """The share of right bookings with real values and the calendar, as in chat."""
    match, right = APPOINTMENT.match([policy.occupant, Occupant(policy.settings, profile)], STAND_IN), 0
    for seed in range(dialogues):
        dialogue = APPOINTMENT.start(match, Setup(seed))
        while not dialogue.over:
            if dialogue.speaker == 0:
                acts = dialogue.acts_of(policy.decide(dialogue)[0])
            else:
                acts = dialogue.simulated_acts(Draws.seeded(seed, 1 + dialogue.state.acts))
            for act in acts:
                dialogue.perform(act)
        right += dialogue.state.agreed and not dialogue.misheard
    return right / dialogues


def misunderstanding():
    noisy, policies = {"misunderstanding": "0.2"}, []
    for way in ("learned", *CONFIRMATIONS):
        recipe = APPOINTMENT.recipe(0, None).changed({**noisy, "confirmation": way})
        policies.append(train(APPOINTMENT, 0, recipe=recipe))
        policies[-1].name = way
    rows = []
    for policy in [*policies, Policy.untrained(APPOINTMENT, 0, noisy), *wizards(APPOINTMENT, noisy)]:
        scores = compare([policy], dialogues=DIALOGUES)
        # The outcome is 200 or -200, and at most 150 with no booking; so this is a lower bound.
        right = [
            (s.outcome_reward + 200 * s.agreement_rate - 150 * (1 - s.agreement_rate)) / 400 for s in scores
        ]
        rows.append([policy.name, *(f"{s.total_reward:.1f}" for s in scores), *(f"{r:.1%}" for r in right)])
    print(table_text(["confirmation", *PATIENTS, *(f"right: {who}" for who in PATIENTS)], rows))
    for profile, who in enumerate(PATIENTS):
        print(f"In acts and values, learned is right for {right_in_acts(policies[0], profile):.1%} of {who}.")


def large_calendar():
    random = Random(0)
    days = [date(2030, 1, 1) + timedelta(day) for day in range(250)]
    times = [f"{hour:02}:{minute}" for hour in range(9, 17) for minute in ("00", "30")]
    grid = list(itertools.product([f"doctor-{number}" for number in range(50)], map(str, days), times))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = map(",".join, random.sample(grid, 100_000))
        (folder / "free.csv").write_text("\n".join(["doctor,day,time", *rows]))
        slots = "[slots]\ndoctor = []\nday = []\ntime = []"
        (folder / "large.toml").write_text(f'kind = "booking"\ncalendar = "free.csv"\n{slots}')
        started = time.perf_counter()
        scenario = load_scenario(folder / "large.toml")
        print(f"Loaded in {time.perf_counter() - started:.2f} s;", end=" ")
        print(f"stored in {len(msgspec.json.encode(scenario.data)) / 1000:.0f} kB.")
        policy, seconds = train(scenario, 0), []
        chat = Conversation(folder / "large.toml", partner=policy, seed=0)
        for wish in random.sample(grid, 300):
            started = time.perf_counter()
            chat.say("provide_info doctor={} day={} time={}".format(*wish))
            seconds.append(time.perf_counter() - started)
            chat.undo()
    print(f"A reply takes {statistics.median(seconds) * 1000:.1f} ms at the median,", end=" ")
    print(f"and {max(seconds) * 1000:.1f} ms at most.")


def study():
    for attempt in ("first", "second"):
        started = time.perf_counter()
        subprocess.run([*DIALMAN, "reproduce", "appointments"], check=True, capture_output=True)
        print(f"The study's {attempt} run takes {time.perf_counter() - started:.1f} s.")


def schema_guided():
    if not SCHEMA_GUIDED.is_dir():
        print("Skipped: the Schema-Guided dialogues are not in ../shared/data.")
        return
    with tempfile.TemporaryDirectory() as name:
        sources = {part: UserSource(f"{name}/{part}.jsonl") for part in ("train", "dev")}
        for part, source in sources.items():
            command = [*DIALMAN, "corpus", "import", SCHEMA_GUIDED / part, "-o", source.corpus]
            subprocess.run(command, check=True, capture_output=True)
        own = train(APPOINTMENT, 0, users=sources["train"])
        own.name = "trained on the train part"
        bests = [ceiling(APPOINTMENT, 0, {}, PATIENTS[:1], source) for source in sources.values()]
        rows = [["exact ceiling", *(f"{best:.1f}" for best in bests)]] + [
            [policy.name, *(totals(policy, against=PATIENTS[:1], users=s)[0] for s in sources.values())]
            for policy in (own, load_policy("appointment-receptionist"), UNTRAINED, *wizards(APPOINTMENT))
        ]
    print(table_text(["policy", *sources], rows))


PARTS = {
    "ceiling": against_the_ceiling,
    "misunderstanding": misunderstanding,
    "calendar": large_calendar,
    "study": study,
    "schema-guided": schema_guided,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"\n## {part}")
        PARTS[part]()
