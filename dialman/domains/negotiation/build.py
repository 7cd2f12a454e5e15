"""From a scenario file's data to the scenario that it describes."""

from pathlib import Path
from typing import Any

from dialman.core.domain import Scenario
from dialman.domains.negotiation import checks
from dialman.domains.negotiation.text.acts import ACT_KINDS

__all__ = ["ACT_KINDS", "build"]


def build(data: dict[str, Any], origin: str, folder: Path | None) -> Scenario:
    spec = checks.checked(data, origin)
    if spec.stances:
        from dialman.domains.negotiation.stance_scenario import StanceScenario

        return StanceScenario(spec, data)
    from dialman.domains.negotiation.trading_scenario import TradingScenario

    return TradingScenario(spec, data)
