import pytest

from dialman.corpus.format import VERSION, Header, Start, Transcript, Turn, write_corpus
from dialman.users.fitting import report


@pytest.fixture
def corpus(tmp_path):
    """Writes dialogues given as "role act act / role act", each alone or with its start's fields."""
    report.cache_clear()

    def write(*dialogues, name="corpus.jsonl"):
        transcripts = []
        for number, dialogue in enumerate(dialogues):
            text, fields = (dialogue, {}) if isinstance(dialogue, str) else dialogue
            turns = [Turn(turn.split()[0], turn.split()[1:]) for turn in text.split("/")]
            transcripts.append(Transcript(Start(str(number), **fields), turns))
        write_corpus(tmp_path / name, Header(VERSION), transcripts, force=True)
        return str(tmp_path / name)

    return write
