"""Train the tagger that reads a negotiator's English, and write the weights that dialman ships.

pip install -e ".[reader]"
python -m reader.negotiation.train
"""

from pathlib import Path

from dialman.domains.negotiation.text.english.weights import WEIGHTS
from reader.example import Example
from reader.negotiation import examples
from reader.negotiation.examples import LABELS, ROLES, TRAITS
from reader.negotiation.teacher import guessed_traits
from reader.negotiation.variety import Disguise, Recombination
from reader.network import Network
from reader.training import fit, run, seeded

CASINO_SHARE = 0.4  # of its lines in each pass: they are long, and say little about each word
GUESSED, GUESSED_QUESTIONS = 700, 700  # of its unlabelled lines in each pass
PATTERNED, RECOMBINED = 900, 2500  # new lines for each pass
SHORT = 10  # words. Talk that is no longer comes twice in a pass: it costs little, and is learned slowly
COMMON = 14_000
KEPT = 0.8  # of what earlier weights have learned. The rest goes back to the pretrained ones


def train(layers: int, passes: int, seed: int, start: Path | None) -> Network:
    rng = seeded(seed)
    written, casino, negochat = list(examples.written()), list(examples.casino()), list(examples.negochat())
    shares = list(examples.casino_shares())
    words = {
        part for line in written + casino + negochat for word in line.words for part in word.text.split()
    }
    names = {"labels": LABELS, "roles": ROLES, "traits": TRAITS}
    network = Network(words | {"2012", "5000"}, layers, names, COMMON)
    unlabelled = list(examples.casino_unlabelled())
    guessed = list(map(examples.with_traits, unlabelled, guessed_traits(network, casino, unlabelled)))
    questions = [line for line in guessed if line.traits["askpref"] > 0.1]
    if start:
        network.resume(start, KEPT)
    talk = [line for line in written if len(line.words) <= SHORT and {"offer"} not in line.labels]
    disguise, recombined = Disguise(written, rng), Recombination(written, rng)

    def lines_of_a_pass() -> list[Example]:
        lines = written + recombined(RECOMBINED) + examples.patterned(PATTERNED, rng) + 2 * negochat + shares
        lines += talk + rng.sample(casino, int(CASINO_SHARE * len(casino)))
        lines += rng.sample(guessed, GUESSED) + rng.sample(questions, GUESSED_QUESTIONS)
        return [disguise(line) for line in lines]

    fit(network, lines_of_a_pass, passes, rng)
    return network


if __name__ == "__main__":
    run(train, __doc__, WEIGHTS, layers=6, passes=10)
