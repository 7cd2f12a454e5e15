import pytest

from dialman.corpus import format
from dialman.corpus.format import VERSION, Header, Start, Turn, encode, read_corpus
from dialman.errors import InputError

TURN = encode(Turn("florist", ["offer low"]))
OPENING = b"\n" + encode(Header(VERSION)) + encode(Start("1")) + TURN * 10 + b"\r\n" + TURN * 10


@pytest.fixture(autouse=True, params=[1, len(TURN), 100, 1 << 16])
def block(request, monkeypatch):
    monkeypatch.setattr(format, "BLOCK", request.param)


def test_a_torn_last_line_is_noted_wherever_blocks_end(tmp_path):
    (tmp_path / "log").write_bytes(OPENING + TURN[:-9])
    found = read_corpus(tmp_path / "log")
    assert len(found.dialogues[0].turns) == 20
    assert "line 25 is torn" in found.notes[0]


def test_a_damaged_line_is_named_wherever_blocks_end(tmp_path):
    (tmp_path / "log").write_bytes(OPENING + b"{\n" + TURN)
    with pytest.raises(InputError, match="line 25 is damaged"):
        read_corpus(tmp_path / "log")
