"""The stand-in corpus, and the simulated patients fitted from a corpus."""

from collections import Counter
from statistics import fmean

import pytest

from dialman.acts import RELEASE_TURN, Act
from dialman.core.chance import Random
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.corpus.format import VERSION, Header, Start, Transcript, Turn, write_corpus
from dialman.domains.booking.game.kinds import pairs
from dialman.errors import InputError
from dialman.policy.file import load_policy
from dialman.scenarios import scenario_from
from dialman.studies.appointments.experiments import wizards
from dialman.studies.appointments.standin import generate
from dialman.training.evaluate import compare
from dialman.training.solver import ceiling
from dialman.training.train import train
from dialman.users.fitting import select
from dialman.users.source import UserSource

STAND_IN = UserSource("appointments")


def person(dialogue):
    return dialogue.start.participants["patient"]


def actions(dialogues, role):
    turns = (turn for dialogue in dialogues for turn in dialogue.turns if turn.role == role)
    return [pairs(map(Act.parse, turn.acts)) for turn in turns]


def test_the_shipped_corpus_is_the_generators(appointment):
    made = [[turn.acts for turn in dialogue.turns] for dialogue in generate(appointment)]
    assert made == [[turn.acts for turn in dialogue.turns] for dialogue in select(STAND_IN)]


def test_the_corpus_has_the_published_shape():
    older, younger = (list(select(STAND_IN._replace(group=f"group={g}"))) for g in ("older", "younger"))
    assert (len(older), len(younger)) == (232, 215)
    assert Counter({person(d)["id"]: person(d)["style"] for d in older + younger}.values()) == {
        "factual": 9,
        "social": 17,
        "younger": 24,
    }
    assert len({d.start.participants["receptionist"]["strategy"] for d in older}) == 9
    assert len({(person(d)["id"], person(d)["fold"]) for d in older + younger}) == 50
    wide, narrow = actions(older, "patient"), actions(younger, "patient")
    counts = [len(set(found)) for found in (actions(older + younger, "receptionist"), wide, narrow)]
    assert counts == pytest.approx([31, 389, 125], rel=0.07)
    assert set(narrow) < set(wide)
    for kind in ("repeat_info", "provide_info"):
        assert fmean([k for k, _ in a].count(kind) for a in wide) > fmean(
            [k for k, _ in a].count(kind) for a in narrow
        )


def corpus_of(path, *dialogues):
    roles = ("receptionist", "patient")
    transcripts = [
        Transcript(Start(str(number)), [Turn(roles[n % 2], [act]) for n, act in enumerate(turns)])
        for number, turns in enumerate(dialogues)
    ]
    write_corpus(path, Header(VERSION), transcripts)
    return UserSource(str(path))


def test_patients_do_what_their_corpus_does(appointment, tmp_path):
    everything = "provide_info professional=x half_day=y time=z"
    users = corpus_of(
        tmp_path / "c.jsonl", ["request_info professional", everything, "confirm_booking", "confirm_pos"]
    )
    recipe = appointment.recipe(0, None).changed({"asks_for_taken": "0"}, dialogues=5000)
    policy = train(appointment, 0, recipe=recipe, users=users)
    assert [score.total_reward for score in compare([policy], users=users)] == [190, 190]
    # One time in ten the time is taken, and one more exchange mends it.
    assert ceiling(appointment, 0, {}, ["older"], users) == pytest.approx(190 - 0.1 * 5)


def test_a_corpus_without_confirmations_is_refused(appointment, tmp_path):
    users = corpus_of(tmp_path / "c.jsonl", ["request_info time", "provide_info time=9"])
    with pytest.raises(InputError, match="no patient answers confirm_booking"):
        train(appointment, 0, users=users)


def test_the_shipped_policy_is_near_its_ceiling_and_above_every_wizard(appointment):
    rivals = [compare([wizard], dialogues=5000) for wizard in wizards(appointment)]
    for group, score in enumerate(compare([load_policy("appointment-receptionist")], dialogues=20_000)):
        best = ceiling(appointment, 0, {}, [score.against], STAND_IN)
        assert best - 2 < score.total_reward < best + 2 * score.ci95
        assert score.total_reward > score.untrained_reward + 2 * score.untrained_lead_ci95
        assert all(score.total_reward > scores[group].total_reward for scores in rivals)


def test_dialogues_in_acts_and_values_score_as_the_compiled_ones_do(appointment):
    policy = load_policy("appointment-receptionist")
    match, totals, pairs_made = (
        appointment.match([policy.occupant, Occupant(policy.settings, 0)], STAND_IN),
        [],
        [],
    )
    for seed in range(500):
        dialogue = appointment.start(match, Setup(seed))
        while not dialogue.over:
            rng = Random.seeded(seed, 1 + dialogue.state.clock)
            speaks = dialogue.speaker == 0
            acts = dialogue.acts_of(policy.decide(dialogue)[0]) if speaks else dialogue.simulated_acts(rng)
            assert acts[-1] == RELEASE_TURN
            for act in acts:
                dialogue.perform(act)
        totals.append(dialogue.score(0))
        pairs_made.append(dialogue.state.acts)
    [compiled] = compare([policy], ["older"])
    assert fmean(totals) == pytest.approx(compiled.total_reward, abs=1)
    assert fmean(pairs_made) == pytest.approx(compiled.actions, abs=0.5)


def test_with_misunderstanding_a_policy_learns_when_to_confirm(appointment):
    def scores(**settings):
        recipe = appointment.recipe(0, None).changed(
            {"misunderstanding": "0.2", **settings}, dialogues=500_000
        )
        return compare([train(appointment, 0, recipe=recipe)], dialogues=100_000)

    learned, implicit = scores(), scores(confirmation="implicit")
    for own, fixed in zip(learned, implicit, strict=True):
        assert own.outcome_reward >= 0.98 * 200 - 0.02 * 200
        assert own.total_reward > max(fixed.total_reward, own.untrained_reward + 2)
    assert ceiling(appointment, 0, {"misunderstanding": "0.2"}, ["older"], STAND_IN) is None


@pytest.mark.parametrize("slots", [1, 2, 4, 12])
def test_any_number_of_slots_trains_on_the_stand_in_corpus(slots):
    data = {"kind": "booking", "name": "x", "slots": {f"slot{n}": ["a", "b", "c"] for n in range(slots)}}
    scenario = scenario_from(data, "x.toml")
    policy = train(scenario, 0, recipe=scenario.recipe(0, None).changed(dialogues=30_000))
    for score in compare([policy]):
        assert score.agreement_rate == 1
        assert score.total_reward > 50 * (slots + 1) - 5 * 1.3 * (slots + 1)
