import random

import numpy as np
import pytest

from dialman.domains.booking.text.english.weights import WEIGHTS
from reader.booking.examples import LABELS, ROLES, drawn, written


def test_marks_become_labels_and_roles():
    example = drawn("#yes {ok|ok} #wish W , anytime/any but D/not", random.Random(0))
    assert [word.role for word in example.words] == ["stray", "want", "stray", "any", "stray", "not"]
    assert example.labels == [{"yes"}] + [{"wish"}] * 5


@pytest.mark.parametrize("line", ["#wsh D", "D/wnt"])
def test_a_slip_in_a_mark_is_refused(line):
    with pytest.raises(ValueError, match="There is no"):
        drawn(line, random.Random(0))


def test_the_lines_teach_just_what_the_shipped_tagger_tells_apart():
    rng = random.Random(0)
    examples = [drawn(line, rng) for line in written() for _ in range(1 + 4 * ("/" in line))]
    with np.load(WEIGHTS) as stored:
        assert (tuple(stored["names.labels"]), tuple(stored["names.roles"])) == (LABELS, ROLES)
    assert {label for example in examples for labels in example.labels for label in labels} == set(LABELS)
    assert {word.role for example in examples for word in example.words} == set(ROLES)
