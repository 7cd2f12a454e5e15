import random

import pytest

from dialman.language.tagger import Kind
from reader.negotiation.examples import LABELS, from_marks, patterned, written
from reader.negotiation.variety import _mirrored


def test_marks_become_labels_kinds_and_roles():
    example = from_marks("#reject [60k]? #offer no <company car|without>")
    assert [(word.text, word.kind, word.role) for word in example.words] == [
        ("60000", Kind.NUMBER, "plain"),
        ("?", Kind.PLAIN, "stray"),
        ("no", Kind.PLAIN, "stray"),
        ("company car", Kind.TOPIC, "without"),
    ]
    assert example.labels == [{"reject"}] * 2 + [{"offer"}] * 2


@pytest.mark.parametrize("line", ["#ofer [5]", "#offer [5|mine]"])
def test_a_slip_in_a_mark_is_refused(line):
    with pytest.raises(ValueError, match="There is no"):
        from_marks(line)


def test_a_mirrored_offer_says_the_same_of_the_other_side():
    mirrored = _mirrored(from_marks("#offer i give you [2|you] <logs>"))
    assert mirrored.words[3].role == "me"
    assert [word.text for word in mirrored.words] == ["you", "give", "me", "2", "logs"]


def test_every_line_can_be_learned_from():
    examples = [*written(), *patterned(300, random.Random(0))]
    assert {label for example in examples for labels in example.labels for label in labels} == set(LABELS)
    assert not [word.text for example in examples for word in example.words if word.role == ""]
