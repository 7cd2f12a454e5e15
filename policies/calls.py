"""Train the general policies for bookings with real dates: python policies/calls.py"""

from dialman.domains.booking.dated import GENERAL_BOOKED, GENERAL_NAMES
from dialman.policy.contestants import contestants
from dialman.policy.file import general_folder, save_policy
from dialman.policy.table import Policy, Training
from dialman.scenarios import scenario_from
from dialman.training.matches import training_matches
from dialman.training.train import Learning, learner_for
from dialman.users.source import UserSource

DIALOGUES = (12_000_000, 500_000)  # by side
WEEK = dict.fromkeys(("monday", "tuesday", "wednesday", "thursday", "friday", "saturday"), "09:00-17:00")
SLOTS = {"service": ["cut", "colour", "shave"], "day": [], "time": [], "name": "name", "phone": "phone"}
# Orders of asking, each with its number of staff.
SHAPES = {
    "service staff day time name": 5,
    "service staff day time name phone": 2,
    "service day time staff name": 3,
    "day staff time": 6,
    "staff day time": 3,
    "service day time name": 0,
}


def business(order, staff):
    slots = {**SLOTS, "staff": [f"person-{number}" for number in range(staff)]}
    data = {"kind": "booking", "name": "business", "hours": WEEK, "rewards": {"booked": GENERAL_BOOKED}}
    data["slots"] = {name: slots[name] for name in order.split()}
    return scenario_from({**data, "resource": "staff"} if staff else data, "business")


businesses = [business(*shape) for shape in SHAPES.items()]
salon, users = businesses[0], UserSource(businesses[0].USUAL_CORPUS)
for side, name in enumerate(GENERAL_NAMES):
    policy, recipe = (
        Policy.untrained(salon, side),
        salon.recipe(side, None).changed(dialogues=DIALOGUES[side]),
    )
    matches = []
    for each in businesses:
        partners = contestants((), each, 1 - side)
        matches += training_matches(each, side, policy.settings, partners, users)
    done = Learning(matches, policy.table, learner_for(recipe, 0)).run(None, None).done
    against = [partner.name for partner in partners]
    policy.training = Training(
        recipe=recipe, seed=0, dialogues=done, against=against, corpus=users.corpus, users_fingerprint=""
    )
    # Rows that it met too seldom to trust would only make the file larger.
    policy.visits[policy.visits.max(axis=1) < recipe.experience] = 0
    save_policy(policy, general_folder() / f"{name}.msgpack")
    print(name)
