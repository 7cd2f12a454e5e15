"""Rebuild the shipped act counts: python corpora/count_acts.py FOLDER, which holds casino/ and negochat/."""

import sys
from pathlib import Path

import msgspec

from dialman.core.registry import act_kinds
from dialman.corpus.importing import Import
from dialman.users.counts import SUFFIX, ActCounts

CORPORA = {
    "casino": (
        ("first", "second"),
        {"title": "CaSiNo", "credit": "Chawla et al., NAACL 2021", "licence": "CC BY 4.0"},
    ),
    "negochat": (
        ("employer", "candidate"),
        {"title": "Negochat", "credit": "Konovalov et al., LREC 2016", "licence": "Apache-2.0"},
    ),
}

if __name__ == "__main__":
    for name, (roles, about) in CORPORA.items():
        found = Import(act_kinds())
        found.read(Path(sys.argv[1], name))
        counts = ActCounts.of((one for one in found.dialogues if not one.start.partial), roles, about)
        Path(__file__).with_name(f"{name}{SUFFIX}").write_bytes(msgspec.json.encode(counts) + b"\n")
