"""The temperature policies against users fitted from real data: python benchmarks/real_users.py [FOLDER]

Only the order of acts comes from the corpus. What a user supports is its profile's.
"""

import sys
import tempfile
from pathlib import Path

from dialman.cli.output import print_table
from dialman.core.registry import act_kinds
from dialman.corpus.format import write_corpus
from dialman.corpus.importing import Import
from dialman.policy.file import load_policy
from dialman.training.evaluate import compare
from dialman.users.source import UserSource

DIALOGUES = 5000


def main():
    data = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data"
    with tempfile.TemporaryDirectory() as scratch:
        corpora = {name: name for name in ("temperature-reversed", "casino", "negochat")}
        if (folder := data / "persuasion_for_good").is_dir():
            found = Import(act_kinds(), "persuasion")
            found.read(folder)
            corpora["persuasion"] = str(Path(scratch, "persuasion.jsonl"))
            write_corpus(corpora["persuasion"], found.header(folder), found.dialogues)
        for policy in map(load_policy, ("temperature-florist", "temperature-grocer")):
            rows = []
            for name, corpus in corpora.items():
                scores = compare([policy], users=UserSource(corpus), dialogues=DIALOGUES)
                cells = [
                    f"{s.total_reward:.0f} ± {s.ci95:.0f} ({s.untrained_reward:.0f}, {s.agreement_rate:.0%})"
                    for s in scores
                ]
                rows.append([name, *cells])
            columns = ["Users fitted from", *(score.against for score in scores)]
            print_table(columns, rows, f"{policy.name}: total reward (untrained, agreements)")


if __name__ == "__main__":
    main()
