import os
import time

from dialman.cache import DAY, mark_used, prune, source_digest


def test_pruning_keeps_what_was_used_last_and_lately(tmp_path):
    for age in (1, 2, 3, 50):
        (entry := tmp_path / str(age)).mkdir()
        (entry / "content").touch()
        os.utime(entry, (time.time() - age * DAY,) * 2)
    prune(tmp_path, keep=9, days=30)
    assert {entry.name for entry in tmp_path.iterdir()} == {"1", "2", "3"}
    mark_used(tmp_path / "3")
    prune(tmp_path, keep=2)
    assert {entry.name for entry in tmp_path.iterdir()} == {"1", "3"}


def test_a_digest_follows_the_sources_within_a_folder(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "rules.py").write_text("ROUNDS = 20")
    before = source_digest([tmp_path])
    (tmp_path / "notes.txt").write_text("no code")
    assert source_digest([tmp_path]) == before
    (tmp_path / "game" / "rules.py").write_text("ROUNDS = 21")
    assert source_digest([tmp_path]) != before
