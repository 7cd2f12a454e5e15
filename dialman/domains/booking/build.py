"""From a scenario file's data to the scenario that it describes."""

from pathlib import Path
from typing import Any

from dialman.acts import ActKinds
from dialman.domains.booking import checks
from dialman.domains.booking.game.kinds import HELP
from dialman.domains.booking.scenario import BookingScenario

ACT_KINDS = ActKinds(frozenset(HELP))


def build(data: dict[str, Any], origin: str, folder: Path | None) -> BookingScenario:
    return BookingScenario(*checks.checked(data, origin, folder))
