"""User models against NLTK's trigrams on the public corpora: python benchmarks/user_models.py [FOLDER]

Every model gets the same five folds and the same vocabulary. Times are CPU seconds to fit and score them all.
Needs `pip install nltk`.
"""

import functools
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from nltk.lm import KneserNeyInterpolated, WittenBellInterpolated
from nltk.util import everygrams

from dialman.cli.output import print_table
from dialman.core.registry import act_kinds
from dialman.corpus.format import write_corpus
from dialman.corpus.importing import Import
from dialman.users.models import automaton_of, predictor_of
from dialman.users.predictor import Lookup, chances, perplexity
from dialman.users.scoring import Trial
from dialman.users.source import UserSource

CORPORA = ("casino", "negochat", "sgd_services", "camrest", "persuasion_for_good")


def ours(model, train, test, symbols):
    return chances(predictor_of(train, symbols, model), test)


def linear_automaton(train, test, symbols):
    return chances(Lookup(automaton_of(train, symbols, "linear")), test)


def nltk(kind, train, test, symbols):
    def padded(sequences):
        return [("<s>", "<s>", *map(str, row)) for row in np.split(sequences.symbols, sequences.starts()[1:])]

    model = kind(3)
    model.fit((everygrams(row, max_len=3) for row in padded(train)), ["<s>", *map(str, range(symbols))])
    score = functools.cache(model.score)  # NLTK at its best: each distinct trigram is scored once
    return np.array([score(row[i], row[i - 2 : i]) for row in padded(test) for i in range(2, len(row))])


MODELS = {
    "Kneser-Ney": functools.partial(nltk, KneserNeyInterpolated),
    "Witten-Bell": functools.partial(nltk, WittenBellInterpolated),
    **{name: functools.partial(ours, name) for name in ("trigram", "5-gram", "linear")},
    "as automaton": linear_automaton,
}


def compare(folder, scratch):
    found = Import(act_kinds())
    found.read(folder)
    write_corpus(scratch, found.header(folder), found.dialogues)
    trial = Trial(UserSource(str(scratch)))
    splits, results, seconds = list(trial.splits()), {}, {}
    for name, model in MODELS.items():
        began = time.process_time()
        results[name] = np.concatenate([model(train, test, trial.alphabet.size) for train, test in splits])
        seconds[name] = time.process_time() - began
    # NLTK gives nothing to a symbol that a fold's training part lacks. Those few are left out for every model.
    possible = (results["Kneser-Ney"] > 0) & (results["Witten-Bell"] > 0)
    return {name: perplexity(one[possible]) for name, one in results.items()}, seconds, int((~possible).sum())


def main():
    data = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data"
    quality, speed, baselines = [], [], ("Kneser-Ney", "Witten-Bell")
    with tempfile.TemporaryDirectory() as scratch:
        for name in CORPORA:
            found, seconds, impossible = compare(data / name, Path(scratch, "corpus.jsonl"))
            gain = 1 - found["linear"] / min(found[baseline] for baseline in baselines)
            quality.append([name, *(f"{value:.3f}" for value in found.values()), f"{gain:.1%}", impossible])
            ratio = min(seconds[baseline] for baseline in baselines) / seconds["trigram"]
            speed.append([name, *(f"{value:.3f}" for value in seconds.values()), f"{ratio:.0f}×"])
    print_table(["Corpus", *MODELS, "Linear below NLTK", "Left out"], quality, "Held-out perplexity")
    print_table(["Corpus", *MODELS, "Trigram against NLTK"], speed, "CPU seconds")


if __name__ == "__main__":
    main()
