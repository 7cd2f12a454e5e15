"""The kinds of user model, by name."""

import numpy as np

from dialman.progress import part_of
from dialman.text import pick
from dialman.users.automaton import ActAutomaton
from dialman.users.linear import fit_linear
from dialman.users.ngram import ORDERS, Grams, count_grams, fit_ngram
from dialman.users.predictor import Lookup, Predictor, chances, perplexity
from dialman.users.quantise import as_automaton
from dialman.users.sequences import ActSequences

LINEAR = "linear"
MODELS = (LINEAR, *ORDERS)
SPARSE = 0.25  # the share of n-grams that occur once, which estimates how many new ones will be unseen
FEWEST_HELD_OUT = 50  # symbols, to judge a model by
_ALIASES = {"2-gram": "bigram", "3-gram": "trigram"}


def model_name(word: str) -> str:
    return MODELS[pick(_ALIASES.get(word.casefold(), word), MODELS, "user model")]


def automaton_of(sequences: ActSequences, symbols: int, model: str) -> ActAutomaton:
    """Where the corpus is too sparse for the model, its odds are mixed with the bigram's."""
    grams = count_grams(sequences, ORDERS.get(model, 3))
    if model == "bigram" or grams.counts[grams.counts == 1].sum() <= SPARSE * grams.counts.sum():
        return _fit(sequences, symbols, model, grams)
    with part_of(f"Fitting the {model} model", 0, 2):
        share = _bigram_share(sequences, symbols, model)
    with part_of(f"Fitting the {model} model", 1, 2):
        odds, successor = _fit(sequences, symbols, model, grams)
    if share:
        bigram = fit_ngram(grams, symbols, 2)
        # A context ends with the symbol that leads to it, which is all that the bigram asks.
        context = np.zeros(len(odds), np.int64)
        context[successor] = bigram.successor[0]
        odds = (1 - share) * odds + share * bigram.odds[context]
    return ActAutomaton(odds, successor)


def _fit(sequences: ActSequences, symbols: int, model: str, grams: Grams | None = None) -> ActAutomaton:
    if model == LINEAR:
        return as_automaton(fit_linear(sequences, symbols), sequences)
    return fit_ngram(grams or count_grams(sequences, ORDERS[model]), symbols, ORDERS[model])


def _bigram_share(sequences: ActSequences, symbols: int, model: str) -> float:
    """The best share on a held-out fifth of the corpus, or none if the model beats the bigram there."""
    places = np.arange(len(sequences.symbols))
    held_out = sequences.dialogue_of() % 5 == 0 if len(sequences.lengths) > 1 else places >= 0.8 * len(places)
    train, test = sequences.counting(~held_out), sequences.counting(held_out)
    if min(train.counted.sum(), test.counted.sum()) < FEWEST_HELD_OUT:
        return 0.0
    own, bigram = (chances(Lookup(_fit(train, symbols, name)), test) for name in (model, "bigram"))
    if perplexity(own) <= perplexity(bigram):
        return 0.0
    shares = [step / 20 for step in range(21)]
    return min(shares, key=lambda share: perplexity((1 - share) * own + share * bigram))


def predictor_of(sequences: ActSequences, symbols: int, model: str) -> Predictor:
    return (
        fit_linear(sequences, symbols) if model == LINEAR else Lookup(automaton_of(sequences, symbols, model))
    )
