import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.users import ngram
from dialman.users.fitting import fit_automaton
from dialman.users.models import MODELS, predictor_of
from dialman.users.predictor import Lookup, chances, perplexity, simulate
from dialman.users.sequences import ActSequences

dialogues = st.lists(st.lists(st.integers(0, 3), max_size=9), max_size=6)


def odds_after(automaton, history):
    context = 0
    for symbol in history:
        context = automaton.successor[context, symbol]
    return automaton.odds[context]


def by_definition(sequences, symbols, order, history):
    """The smoothing, written as a recursion over tuples."""
    events = [(("start", *one[:i])[-(order - 1) :], said) for one in sequences for i, said in enumerate(one)]

    def counts(context):
        size = len(context)
        longer = {
            past[-size - 1 :]
            for past, _ in events
            if len(past) > size and past[len(past) - size :] == context
        }
        own = np.bincount([said for past, said in events if past == context], minlength=symbols)
        return own + sum(counts(one) ** ngram.GROWTH for one in longer)

    odds, past = np.full(symbols, 1 / symbols), ("start", *history)[-(order - 1) :]
    for size in range(len(past) + 1):
        if (found := counts(past[len(past) - size :])).any():
            given_up, strength = ngram.DISCOUNT * found**ngram.GROWTH, ngram.STRENGTH[size]
            odds = (found - given_up + (given_up.sum() + strength) * odds) / (found.sum() + strength)
    return odds


@settings(derandomize=True, deadline=None)
@given(dialogues, st.sampled_from(list(ngram.ORDERS)), st.lists(st.integers(0, 4), max_size=7), st.booleans())
def test_the_automaton_follows_the_definition(sequences, model, history, seen):
    history = [*sequences[0], *history[:1]] if seen and sequences else history
    expected = by_definition(sequences, 5, ngram.ORDERS[model], history)
    assert odds_after(fit_automaton(sequences, 5, model), history) == pytest.approx(expected)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(dialogues, st.sampled_from(MODELS))
def test_every_model_is_a_closed_automaton_of_positive_distributions(sequences, model):
    odds, successor = fit_automaton(sequences, 5, model)
    assert odds.min() > 0
    assert odds.sum(axis=1) == pytest.approx(1)
    assert 0 <= successor.min() <= successor.max() < len(odds)


def test_the_trigram_stays_close_to_the_corpus():
    odds = odds_after(fit_automaton([[0, 1, 2]] * 75 + [[0, 1, 3]] * 25, 16, "trigram"), [0, 1])
    assert odds[2:4] == pytest.approx([0.75, 0.25], abs=0.025)


def test_rare_contexts_back_off_when_the_table_would_be_too_large(monkeypatch):
    monkeypatch.setattr(ngram, "MOST_CELLS", 200)
    noise = np.random.default_rng(0).integers(10, size=(30, 8)).tolist()
    automaton = fit_automaton(noise + [[1, 2, 3]] * 200, 10, "5-gram")
    assert automaton.odds.size <= 200
    assert odds_after(automaton, [1, 2])[3] > 0.9


def test_the_linear_model_remembers_what_no_ngram_reaches():
    # The last symbol repeats the first, eight symbols on.
    sequences = [[first, *[2] * 7, first] for first in (0, 1) * 500]
    assert odds_after(fit_automaton(sequences, 3, "5-gram"), sequences[0][:-1])[0] < 0.5
    linear = fit_automaton(sequences, 3, "linear")
    for one in sequences[:2]:
        assert odds_after(linear, one[:-1])[one[-1]] > 0.8


@pytest.mark.parametrize("model", MODELS)
def test_perplexity_nears_that_of_the_true_source(model):
    # A chain that repeats its last symbol 9 times in 10 has a perplexity of 0.9^-0.9 × 0.1^-0.1.
    chain = np.cumsum(np.random.default_rng(1).random((400, 40)) < 0.1, axis=1) % 2
    fitted = predictor_of(ActSequences.of(chain[:200].tolist()), 2, model)
    found = perplexity(chances(fitted, ActSequences.of(chain[200:].tolist())))
    assert found == pytest.approx(0.9**-0.9 * 0.1**-0.1, rel=0.02)


def test_simulated_dialogues_end_as_often_as_the_model_says():
    model = Lookup(fit_automaton([], 4, "bigram"))
    made = simulate(model, 4000, 100, 0, np.random.default_rng(0))
    assert made.lengths.mean() == pytest.approx(4, rel=0.05)


def test_runs_of_a_huge_alphabet_are_counted_without_overflow():
    grams = ngram.count_grams(ActSequences.of([[90_000, 7]] * 3), 5)
    start, unknown = ngram.START, ngram.UNKNOWN
    assert grams.runs.tolist() == [[7, 90_000, start, unknown, unknown], [90_000, start, *[unknown] * 3]]
    assert grams.counts.tolist() == [3, 3]


def named_speakers(dialogues, length, order, speakers=12, tags=20):
    """Two of many speakers in each dialogue. A tag follows from the last, or at order 0 from nothing."""
    random = np.random.default_rng(0)
    following = random.dirichlet(np.full(tags, 0.3), tags)
    rows = []
    for _ in range(dialogues):
        pair, said = random.choice(speakers, 2, replace=False), [0]
        for _ in range(length):
            said.append(random.choice(tags, p=following[said[-1] * order]))
        rows.append([pair[place % 2] * tags + tag for place, tag in enumerate(said[1:])])
    return ActSequences.of(rows), speakers * tags


@pytest.mark.parametrize("shape", [(30, 60, 0), (30, 60, 1), (10, 600, 0)])
@pytest.mark.parametrize("model", ["linear", "trigram", "5-gram"])
def test_no_model_is_far_worse_than_the_bigram_on_a_sparse_corpus(model, shape):
    sequences, symbols = named_speakers(*shape)
    held_out = sequences.dialogue_of() % 5 == 2
    train, test = sequences.counting(~held_out), sequences.counting(held_out)
    own, bigram = (perplexity(chances(predictor_of(train, symbols, one), test)) for one in (model, "bigram"))
    assert own < 1.05 * bigram
