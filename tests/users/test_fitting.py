import subprocess
import sys

import numpy as np
import pytest

from dialman.corpus.format import Seat
from dialman.errors import InputError
from dialman.users.counts import ActCounts
from dialman.users.fitting import fit_automaton, fit_users, select
from dialman.users.groups import Group
from dialman.users.ngram import ORDERS, UNKNOWN, fit_ngram
from dialman.users.source import UserSource

ROLES = ("florist", "grocer")
ALPHABET = [f"{side} {kind}" for side in (0, 1) for kind in ("offer", "accept", "reject", "release_turn")]
OFFER, RELEASE, THEY_ACCEPT, THEY_REJECT, THEY_RELEASE = 0, 3, 5, 6, 7


def fitted(path, **fields):
    return fit_users(UserSource(path, **fields), ROLES, ALPHABET)


def reply(automaton):
    return automaton.odds[automaton.successor[automaton.successor[0, OFFER], RELEASE]]


def test_turns_become_the_sequence_of_the_papers_table(corpus):
    path = corpus(
        "Florist offer / grocer / florist offer / grocer release_turn / florist offer / grocer accept"
    )
    sequence = [OFFER, OFFER, RELEASE, THEY_RELEASE, OFFER, RELEASE, THEY_ACCEPT, THEY_RELEASE]
    assert np.allclose(fitted(path).odds, fit_automaton([sequence], 8, "trigram").odds)


def test_acts_that_the_scenario_lacks_are_counted(corpus, caplog):
    automaton = fitted(corpus("florist joke offer joke / grocer accept"))
    assert "left out 2 of 4 acts that the scenario lacks: 'joke' (2)" in caplog.text
    assert np.allclose(automaton.odds, fitted(corpus("florist offer / grocer accept")).odds)


@pytest.mark.parametrize("dialogue", ["seller offer / buyer accept", "florist inform / grocer bye"])
def test_a_corpus_that_does_not_fit_points_to_mappings(corpus, dialogue):
    with pytest.raises(InputError, match="with a mapping"):
        fitted(corpus(dialogue))


def test_a_group_is_fitted_to_its_own_acts_only(corpus):
    def aged(florist, grocer):
        return {"participants": {"florist": {"age": florist}, "grocer": {"Age": grocer}}}

    young, old = (
        ("florist offer / grocer accept", aged(70, 20)),
        ("florist offer / grocer reject", aged(20, 70)),
    )
    path = corpus(*[young, old] * 20)
    assert reply(fitted(path, group="age>=50"))[THEY_REJECT] > 0.9
    assert reply(fitted(path, group="age < 50"))[THEY_ACCEPT] > 0.9
    with pytest.raises(InputError, match="participants have age"):
        fitted(path, group="height>2")


def test_a_groups_model_still_hears_all_of_the_partners_turn(corpus):
    cast = {"participants": {"florist": {"age": 20}, "grocer": {"age": 70}}}
    path = corpus(*[("florist offer / grocer accept", cast), ("florist reject / grocer reject", cast)] * 20)
    assert reply(fitted(path, group="age=70"))[THEY_ACCEPT] > 0.9


def test_partly_annotated_dialogues_count_only_where_there_are_no_others(corpus):
    partial = [("florist offer / grocer accept", {"partial": True})] * 30
    assert reply(fitted(corpus(*partial, "florist offer / grocer reject"))).argmax() == THEY_REJECT
    assert reply(fitted(corpus(*partial))).argmax() == THEY_ACCEPT


def test_a_folder_of_logs_is_a_corpus(corpus, tmp_path, caplog):
    corpus(("florist offer / grocer reject", {"seats": {"grocer": Seat("human", "you")}}), name="1.jsonl")
    corpus("tenant offer / landlord accept", name="2.jsonl")
    (tmp_path / "3.jsonl").touch()
    assert reply(fitted(str(tmp_path))).argmax() == THEY_REJECT
    assert "left out 1 of 2 dialogues" in caplog.text
    assert "3.jsonl is empty" in caplog.text
    assert len(list(select(UserSource(str(tmp_path), group="seat=human")))) == 1


@pytest.mark.parametrize("model", ORDERS)
def test_counts_give_the_same_model_as_their_dialogues(corpus, model):
    path = corpus(
        "florist offer / grocer reject offer / florist accept", "grocer offer / florist reject offer"
    )
    counts = ActCounts.of(select(UserSource(path)), ROLES, {})
    numbers = [ALPHABET.index(f"{ROLES.index(role)} {kind}") for role, kind in counts.symbols]
    assert np.allclose(
        fit_ngram(counts.grams(numbers), 8, ORDERS[model]).odds, fitted(path, model=model).odds
    )


def test_a_turn_whose_acts_are_cut_from_the_counts_is_no_pass(corpus):
    counts = ActCounts.of(select(UserSource(corpus("florist offer / grocer joke"))), ROLES, {})
    grams = counts.grams([OFFER, RELEASE, UNKNOWN, THEY_RELEASE])
    assert sorted(grams.runs[:, 0]) == [OFFER, RELEASE]


def test_shipped_counts_match_roles_by_name_or_else_by_position():
    # Negochat's candidate opens every dialogue.
    alphabet = [*ALPHABET, "0 greet", "1 greet"]
    for roles, opening in [(ROLES, "1 greet"), (("candidate", "employer"), "0 greet")]:
        assert alphabet[fit_users(UserSource("negochat"), roles, alphabet).odds[0].argmax()] == opening


def test_fitting_a_shipped_corpus_imports_nothing_heavy():
    script = (
        "import sys; from dialman.users.fitting import *; "
        f"fit_users(UserSource('negochat'), {ROLES}, {ALPHABET}); "
        "sys.exit(bool({'scipy', 'numba', 'rich', 'python_calamine'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("group", "holds"),
    [
        ("age=61.0", True),
        ("age>7", True),
        ("age<=60", False),
        ("svo!=proself", True),
        ("pay!=1", False),
        ("School=BA, Oxford,age>=50", True),
        ("svo=prosocial,age<50", False),
    ],
)
def test_groups(group, holds):
    assert Group.parse(group).includes({"age": 61, "svo": "Prosocial", "school": "BA, Oxford"}) == holds


@pytest.mark.parametrize("text", ["older", "age>old", "=3", "age=>3"])
def test_what_is_not_a_group(text):
    with pytest.raises(InputError, match="not a group"):
        Group.parse(text)
