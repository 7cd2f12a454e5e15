"""Simulated callers with wishes, and the policy that learned from them."""

import tomllib
from collections import Counter
from datetime import datetime

import pytest

from dialman import Conversation
from dialman.core import play
from dialman.core.agent import Speech
from dialman.core.chance import Random
from dialman.core.domain import Occupant
from dialman.core.registry import new_scenario
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.ledger import Ledger
from dialman.policy.file import load_policy, save_policy
from dialman.policy.table import Policy
from dialman.runtime.opening import open_session
from dialman.runtime.partners import ready_policy
from dialman.runtime.replay import open_log
from dialman.scenarios import scenario_from
from dialman.users.source import UserSource

TODAY = "2027-01-04"
FRIDAY = "provide_info service=cut stylist=ana day=2027-01-08 name=jo"


@pytest.fixture(scope="module")
def salon():
    data = tomllib.loads(new_scenario("booking").decode())
    del data["bookings"]
    return scenario_from(data, "salon")


def test_simulated_callers_say_every_kind_of_wish_and_get_a_booking_that_fits(salon, tmp_path):
    kinds = Counter()
    with open_session(salon, player="younger", seed=0, today=TODAY, log=tmp_path / "calls.jsonl") as session:
        for _ in range(40):
            while not session.done:
                session.step()
            said = [act for turn in session.turns if turn.role == "customer" for act in turn.acts]
            kinds.update(word for word in ("..", "rule_out", "=any", "=earliest") if word in " ".join(said))
            deal = session.dialogue.deal()
            for slot in ("day", "time"):
                last = [word for act in said for word in act.split() if word.startswith(f"{slot}=")][-1:]
                first, is_range, end = "".join(last).removeprefix(f"{slot}=").partition("..")
                assert deal and (not is_range or first <= deal[slot] <= end)
            session.new()
    assert len(kinds) == 4
    assert open_log(tmp_path / "calls.jsonl").steps(39)[-1].after.deal() == deal


def test_in_training_a_fuller_book_takes_more_exchanges(salon):
    def exchanges(fullness):
        policy = Policy.untrained(salon, 0)
        occupants = [policy.occupant, Occupant(salon.settled({}), 1)]
        match, total = salon.match(occupants, UserSource("appointments")).seating(0, policy.agent()), 0
        for seed in range(150):
            position = match.new_position()
            position.rng = Random.seeded(seed)
            play.begin(match, position, 0)
            position.secrets[0].fullness = fullness
            play.play(match, position, Speech())
            assert position.state.agreed
            total += position.state.exchanges
        return total / 150

    assert exchanges(0.01) + 0.3 < exchanges(0.9)


def test_a_new_business_has_a_trained_receptionist_who_offers_where_little_is_free(salon, tmp_path):
    assert ready_policy(salon, 0).visits.any() and ready_policy(salon, 1).visits.any()

    def decision():
        talk = Conversation(salon, today=TODAY, bookings=tmp_path / "b.db")
        talk.say(FRIDAY)
        return talk.session.turns[-1].decisions[0]

    free = decision()
    Ledger(tmp_path / "b.db").put(
        Booking("1", "ana", datetime(2027, 1, 8, 9), datetime(2027, 1, 8, 15, 30), {})
    )
    full = decision()
    assert (free.state["openings that fit"], full.state["openings that fit"]) == ("more", "3 or 4")
    assert "request" in free.move and "offer" in full.move and not (free.fallback or full.fallback)


@pytest.mark.parametrize(
    ("move", "kind"), [("request", "request_info"), ("offer 2", "offer"), ("keep", "confirm_booking")]
)
def test_the_table_alone_decides_what_follows_a_range(salon, move, kind):
    policy = Policy.untrained(salon, 0)
    policy.visits[:] = [move in name for name in policy.spaces.moves]
    reply = Conversation(salon, partner=policy, today=TODAY).say(f"{FRIDAY}; wish_for time=14:00..")
    assert reply.acts[-1].split()[0] == kind


def test_a_policy_that_knows_no_wishes_still_opens_and_books(salon, tmp_path):
    policy = Policy.untrained(salon, 0, {"state": "summary"})
    policy.recipe.settings.clear()
    save_policy(policy, tmp_path / "old.msgpack")
    talk = Conversation(salon, partner=load_policy(tmp_path / "old.msgpack", migrate=False), today=TODAY)
    talk.say(f"{FRIDAY}; wish_for time=14:00..")
    assert talk.say("wish_for time=any").confirm["time"] == "14:00"
