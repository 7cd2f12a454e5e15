"""The kinds of user model, by name."""

from dialman.text import pick
from dialman.users.automaton import ActAutomaton
from dialman.users.linear import fit_linear
from dialman.users.ngram import ORDERS, count_grams, fit_ngram
from dialman.users.predictor import Lookup, Predictor
from dialman.users.quantise import as_automaton
from dialman.users.sequences import ActSequences

LINEAR = "linear"
MODELS = (LINEAR, *ORDERS)
_ALIASES = {"2-gram": "bigram", "3-gram": "trigram"}


def model_name(word: str) -> str:
    return MODELS[pick(_ALIASES.get(word.casefold(), word), MODELS, "user model")]


def automaton_of(sequences: ActSequences, symbols: int, model: str) -> ActAutomaton:
    if model == LINEAR:
        return as_automaton(fit_linear(sequences, symbols), sequences)
    return fit_ngram(count_grams(sequences, ORDERS[model]), symbols, ORDERS[model])


def predictor_of(sequences: ActSequences, symbols: int, model: str) -> Predictor:
    return (
        fit_linear(sequences, symbols) if model == LINEAR else Lookup(automaton_of(sequences, symbols, model))
    )
