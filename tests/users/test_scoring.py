import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.errors import InputError
from dialman.users.automaton import ActAutomaton
from dialman.users.folds import make_folds
from dialman.users.measures import Alphabet, Tally
from dialman.users.predictor import Lookup
from dialman.users.scoring import Trial
from dialman.users.sequences import END, RELEASE, ActSequences
from dialman.users.source import UserSource


def test_each_measure_on_a_model_small_enough_for_paper():
    # The model says x or y with equal chance, releases and ends. Really, every turn is x x.
    alphabet = Alphabet([END, ("a", "x"), ("a", "y"), ("a", RELEASE)])
    odds = np.array([[0, 0.5, 0.5, 0], [0, 1e-9, 0, 1], [1, 0, 0, 0]])
    tally = Tally(alphabet, seed=0)
    tally.add(
        Lookup(ActAutomaton(odds, np.tile([0, 1, 1, 2], (3, 1)))), ActSequences.of([[1, 1, 3, 0]] * 3000)
    )
    score = tally.score("toy")
    assert score.perplexity == pytest.approx((0.5 * 1e-9) ** -0.25)
    assert score.expected_accuracy == pytest.approx((0.5 + 0 + 1 + 1) / 4)
    assert (score.precision, score.recall) == pytest.approx((0.5, 0.25), abs=0.03)
    assert (score.real_length, score.simulated_length, score.length_distance) == (2, 1, 1)
    assert score.act_distance == pytest.approx(0.5, abs=0.07)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=2, max_size=12))
def test_no_participant_is_in_two_folds(pairs):
    casts = [{"a": str(one), "b": str(other)} for one, other in pairs]
    fold, by = make_folds(casts, 5, 0)
    roles = {"participant": "ab", "participant (a only)": "a", "participant (b only)": "b", "dialogue": ""}[
        by
    ]
    places = {(cast[role], place) for cast, place in zip(casts, fold, strict=True) for role in roles}
    assert len(places) == len({person for person, _ in places})
    assert len(set(fold)) == max(fold) + 1 > 1


def test_one_receptionist_for_everyone_does_not_prevent_a_split_by_patient():
    fold, by = make_folds([{"receptionist": "wizard", "patient": str(n // 2)} for n in range(10)], 5, 0)
    assert by == "participant (patient only)"
    assert list(fold[::2]) == list(fold[1::2])


def test_held_out_dialogues_are_not_fitted(corpus):
    # Every dialogue has an act of its own, which a model that had seen it would expect.
    path = corpus(*(f"a {f'act{number} ' * 20}" for number in range(5)))
    assert Trial(UserSource(path)).split == "dialogue"
    assert Trial(UserSource(path)).score("bigram").expected_accuracy < 0.2
    assert Trial(UserSource(path), test=path).score("bigram").expected_accuracy > 0.7


def test_what_cannot_be_scored(corpus):
    one = corpus("a offer")
    with pytest.raises(InputError, match="at least two"):
        Trial(UserSource(one))
    with pytest.raises(InputError, match="shares no role and act"):
        Trial(UserSource(one), test=corpus("b offer", name="other.jsonl"))
    with pytest.raises(InputError, match="no speech acts"):
        Trial(UserSource(corpus("a", "b")))
