import copy

import pytest

from dialman.domains.corpus.game.talk import LAST_TURN, SO_FAR, block
from dialman.domains.corpus.text.situations import situations_in_words


@pytest.fixture
def rows(shop):
    """The rows of a tree that goes on asking after each of these answers. The last row has them all."""
    symbols, game = [label for own in shop.labels for label in own], shop.simulator.game

    def rows(*answers):
        study = copy.deepcopy(shop.study)
        study.sides[0].nodes = []
        for place, (which, label, level, yes) in enumerate(answers):
            children = [-1 - place, place + 1 if place + 1 < len(answers) else -2 - place]
            measure = block(game.alphabet, which) + symbols.index(label)
            study.sides[0].nodes.append((measure, level, *children[:: 1 if yes else -1]))
        return situations_in_words(shop.spec, study, game, 0)

    return rows


def test_answers_about_one_speaker_share_a_clause(rows):
    found = rows((SO_FAR, "ask", 1, True), (SO_FAR, "like_red", 1, False), (SO_FAR, "chat", 2, False))
    assert found == (
        "seller has not said ask",
        "seller has said ask; buyer has said like_red",
        "seller has said ask and chat (twice or more); buyer has not said like_red",
        "seller has said ask, but not chat (twice); buyer has not said like_red",
    )


def test_an_answer_that_follows_from_another_is_left_out(rows):
    assert (
        rows((LAST_TURN, "hmm", 1, False), (LAST_TURN, "like_red", 1, True))[-1] == "buyer last said like_red"
    )
