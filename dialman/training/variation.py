"""A recipe with some of its parameters, or of the domain's settings, changed by name."""

from collections.abc import Mapping
from typing import Any

import msgspec

from dialman.core.domain import Scenario
from dialman.core.recipe import Recipe
from dialman.errors import InputError
from dialman.text import pick, quoted

_SCHEDULE = "a number such as 0.2, or a first and a last such as 0.3:0.05"
PARAMETERS = {
    "learner": "q, sarsa, rollouts, exact or offline",
    "dialogues": "a whole number",
    "exploration": _SCHEDULE,
    "step": _SCHEDULE,
    "averaging": "true or false",
    "trace_decay": "a number from 0 to 1",
    "discount": "a number from 0 to 1",
    "experience": "a whole number",
}
_TEMPORAL = {"exploration", "averaging", "trace_decay", "discount"}  # only Q(λ) and SARSA(λ) have these


def varied(scenario: Scenario, side: int, preset: str | None, changes: Mapping[str, object]) -> Recipe:
    """Values may be text, as they are typed. One number for a schedule holds it constant."""
    fields = msgspec.structs.asdict(scenario.recipe(side, preset))
    names = [*PARAMETERS, *scenario.setting_choices()]
    named = {
        names[pick(typed.replace("-", "_"), names, "setting")]: value for typed, value in changes.items()
    }
    for name, value in named.items():
        if name not in PARAMETERS:
            fields["settings"] = {**fields["settings"], name: scenario.settled({name: str(value)})[name]}
            continue
        try:
            given = value.strip().casefold() if isinstance(value, str) else value
            fields[name] = _schedule(given) if PARAMETERS[name] is _SCHEDULE else given
            msgspec.convert(fields, Recipe, strict=False)
        except ValueError:
            raise InputError(f"{name} cannot be {quoted(str(value))}. Give {PARAMETERS[name]}.") from None
    if fields["learner"] == "rollouts" and (temporal := sorted(_TEMPORAL & named.keys())):
        if "learner" in named:
            raise InputError(
                f"The rollouts learner has no {temporal[0]}. Leave it out, or choose q or sarsa."
            )
        fields["learner"] = "q"
    return msgspec.convert(fields, Recipe, strict=False)


def _schedule(value: Any) -> Any:
    ends = [float(end) for end in value.split(":")] if isinstance(value, str) else value
    ends = [ends] if isinstance(ends, int | float) else ends
    return ends * 2 if isinstance(ends, list) and len(ends) == 1 else ends
