"""From a scenario file's data to the scenario that it describes."""

from pathlib import Path
from typing import Any

from dialman.domains.booking import checks
from dialman.domains.booking.scenario import BookingScenario


def build(data: dict[str, Any], origin: str, folder: Path | None) -> BookingScenario:
    return BookingScenario(*checks.checked(data, origin, folder))
