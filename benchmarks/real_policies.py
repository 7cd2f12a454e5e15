"""Policies learned from public corpora, under the scenarios that `dialman new --from` writes for them.

python benchmarks/real_policies.py IMPORTED_CORPUS...
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = (SCRATCH := tempfile.TemporaryDirectory()).name

import dialman
from dialman.core import registry
from dialman.domains.corpus.learning.estimate import Player
from dialman.users.source import UserSource

for corpus in sys.argv[1:]:
    path, started = Path(SCRATCH.name, "real.toml"), time.process_time()
    path.write_bytes(registry.corpus_scenario(None, corpus, path.parent))
    scenario = dialman.load_scenario(path)
    choose, seconds = dialman.train(scenario, scenario.roles[0]).chooser(), time.process_time() - started
    simulated = Player(scenario.simulator, 0, scenario.situations(0), choose, 0).dialogues()[0].mean()
    found = scenario.evidence(0, choose, UserSource(scenario.corpus(testing=True)), 0)
    print(
        f"{corpus}: speakers {found.corpus_reward:.1f} ±{found.corpus_ci95:.1f}, simulated {simulated:.1f}, held out "
        f"{found.held_out_reward:.1f} ±{found.held_out_ci95:.1f} ({found.held_out_dialogues}), {seconds:.1f} s"
    )
