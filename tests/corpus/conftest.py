import json

import pytest

from dialman.core.registry import act_kinds
from dialman.corpus.importing import Import


@pytest.fixture
def imported(tmp_path):
    def run(content, name="study.csv", **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        found = Import(act_kinds(), **options)
        found.read(tmp_path / name)
        return found

    return run
