"""From a scenario file's data to the scenario that it describes."""

from pathlib import Path
from typing import Any

from dialman.acts import ActKinds
from dialman.domains.booking import checks
from dialman.domains.booking.diary.layout import layout_of
from dialman.domains.booking.game.kinds import HELP
from dialman.domains.booking.scenario import BookingScenario

ACT_KINDS = ActKinds(frozenset(HELP))


def build(data: dict[str, Any], origin: str, folder: Path | None) -> BookingScenario:
    spec, calendar = checks.checked(data, origin, folder)
    if layout := layout_of(spec, calendar.limited):
        from dialman.domains.booking.dated import DatedScenario

        return DatedScenario(spec, calendar, layout, from_file=folder is not None)
    return BookingScenario(spec, calendar)
