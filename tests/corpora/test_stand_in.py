"""The stand-in corpus has the shape that section 2 of the negotiation paper publishes."""

from collections import Counter
from itertools import pairwise

import pytest

from dialman.corpus.format import read_corpus
from dialman.files import shipped_folder

ORIGINAL = read_corpus(shipped_folder("corpora") / "temperature.jsonl")
REVERSED = read_corpus(shipped_folder("corpora") / "temperature-reversed.jsonl")
SPOKEN_ACTS = {"elaborate", "rebut_argument", "acknowledge", "accept", "reject"} | {
    f"{kind} {option}" for kind in ("provide_argument", "offer") for option in ("low", "middle", "high")
}


def turns(corpus):
    return [turn for dialogue in corpus.dialogues for turn in dialogue.turns]


@pytest.mark.parametrize(("corpus", "florist", "grocer"), [(ORIGINAL, 87, 101), (REVERSED, 101, 87)])
def test_published_shape(corpus, florist, grocer):
    assert len(corpus.dialogues) == 15
    assert Counter(turn.role for turn in turns(corpus) for _ in turn.acts) == {
        "florist": florist,
        "grocer": grocer,
    }
    assert {act for turn in turns(corpus) for act in turn.acts} == SPOKEN_ACTS
    assert all(len(turn.text) == len(turn.acts) and all(turn.text) for turn in turns(corpus))
    assert "model-written" in corpus.header.about["origin"].casefold()


def test_speakers_alternate_and_nothing_is_settled_in_the_first_exchange():
    for dialogue in ORIGINAL.dialogues:
        assert len(dialogue.turns) > 2
        assert all(one.role != other.role for one, other in pairwise(dialogue.turns))


def test_a_deal_is_the_offer_that_was_accepted_last():
    for dialogue in ORIGINAL.dialogues:
        acts = [(turn.role, act) for turn in dialogue.turns for act in turn.acts]
        proposer, offer = [(role, act) for role, act in acts if act.startswith("offer")][-1]
        accepted = acts[-1][1] == "accept" and acts[-1][0] != proposer
        assert dialogue.deal == ({"temperature": offer.split()[1]} if accepted else None)


def test_the_florist_cares_more():
    arguments = Counter(turn.role for turn in turns(ORIGINAL) for act in turn.acts if "provide" in act)
    deals = Counter(dialogue.deal["temperature"] for dialogue in ORIGINAL.dialogues if dialogue.deal)
    assert arguments["florist"] / 87 > arguments["grocer"] / 101
    assert deals["low"] > deals["high"]


def test_the_reversed_corpus_differs_only_in_its_speakers():
    for one, other in zip(turns(ORIGINAL), turns(REVERSED), strict=True):
        assert (one.acts, one.text) == (other.acts, other.text)
        assert one.role != other.role
