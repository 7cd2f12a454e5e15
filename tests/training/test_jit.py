import os
import subprocess
import sys

TRAIN = """
import numba, dialman
from numba.core import event
with event.install_recorder("numba:compile") as compiling:
    policy = dialman.train("temperature", "florist", preset="paper", dialogues=100)
print(policy.fingerprint, bool(compiling.buffer))
"""


def test_a_torn_cache_is_compiled_again(tmp_path):
    def trained():
        env = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", TRAIN], env=env, text=True).split()

    fingerprint, compiled = trained()
    assert (compiled, trained()) == ("True", [fingerprint, "False"])
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:100])
    assert trained() == [fingerprint, "True"]
