"""From a scenario file's data to the scenario that it describes, and from a corpus to such a file."""

from pathlib import Path
from typing import Any

from dialman.acts import ActKinds
from dialman.core.domain import Scenario

ACT_KINDS = ActKinds()


def build(data: dict[str, Any], origin: str, folder: Path | None) -> Scenario:
    from dialman.domains.corpus.scenario import CorpusScenario

    return CorpusScenario(data, origin, folder)


def starter_from(corpus: str, folder: Path) -> str:
    from dialman.domains.corpus.starter import starter

    return starter(corpus, folder)
