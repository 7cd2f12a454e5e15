"""User models on synthetic corpora with many named speakers and tags: python benchmarks/sparse_corpus.py

A tag follows from the one before it, whoever speaks. Times are CPU seconds to score a model in five folds.
"""

import os
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from dialman.cli.output import print_table
from dialman.corpus.format import VERSION, Header, Start, Transcript, Turn, write_corpus
from dialman.users.scoring import Trial
from dialman.users.source import UserSource

SPEAKERS, TAGS = 24, 50
MODELS = ("bigram", "trigram", "linear")
# Dialogues, the turns and speakers in each, and the Dirichlet concentration: a high one makes tags nearly random.
SHAPES = ((200, 50, 2, 0.1), (30, 500, 4, 0.1), (100, 100, 24, 20))


def dialogues(count, turns, cast, concentration):
    random = np.random.default_rng(1)
    following = random.dirichlet(np.full(TAGS, concentration), TAGS)
    for number in range(count):
        speakers, tag, said = random.choice(SPEAKERS, cast, replace=False), 0, []
        for _ in range(turns):
            tag = random.choice(TAGS, p=following[tag])
            said.append(Turn(f"speaker{random.choice(speakers)}", [f"tag{tag}"]))
        yield Transcript(Start(str(number)), said)


def main():
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, shape in enumerate(SHAPES):
            write_corpus(path := Path(scratch, f"{number}.jsonl"), Header(VERSION), dialogues(*shape))
            trial, row = Trial(UserSource(str(path))), list(shape)
            for model in MODELS:
                began = time.process_time()
                row.append(f"{trial.score(model).perplexity:.1f}")
            rows.append([*row, f"{time.process_time() - began:.0f}"])
    print_table(["Dialogues", "Turns", "Speakers", "Concentration", *MODELS, "Seconds, linear"], rows)


if __name__ == "__main__":
    main()
