"""What a negotiation scenario may do, but probably does not mean to."""

from dialman.domains.negotiation.spec import Spec
from dialman.text import figure


def warnings(spec: Spec) -> list[str]:
    """What makes a checked scenario pointless to play, in whole or in part."""
    first, second = _points(spec)
    found = _hopeless(spec, first, second)
    if spec.priorities:
        return found
    pairs = dict(zip(spec.issues, zip(first, second, strict=True), strict=True))
    found += [
        f"issues.{issue}: neither role cares about this issue. Give its options different points."
        for issue, rows in pairs.items()
        if all(min(row) == max(row) for row in rows)
    ]
    if all((max(one), max(other)) in zip(one, other, strict=True) for one, other in pairs.values()):
        found.append(
            "roles: one package is the best for both, so there is nothing to negotiate. "
            "Check that each role's points are in the order of the options."
        )
    return found


def _points(spec: Spec) -> list[list[list[float]]]:
    """By side, issue and option. Of drawn priorities, the hardest case: both sides draw the same order."""
    if not spec.priorities:
        return [list(role.points.values()) for role in spec.roles.values()]
    kept = [
        [worth * units for units in range(len(options))]
        for worth, options in zip(spec.priorities, spec.issues.values(), strict=True)
    ]
    return [kept, [row[::-1] for row in kept]]


def _hopeless(spec: Spec, *points: list[list[float]]) -> list[str]:
    import numpy as np

    found, suits_both = [], np.ones(1, bool)
    for (name, role), rows in zip(spec.roles.items(), points, strict=True):
        totals = sum(np.ix_(*map(np.array, rows)), np.zeros(1))
        suits_both = suits_both & (totals > role.no_deal)
        if totals.max() <= role.no_deal:
            found.append(
                f"roles.{name}.no_deal: no deal can suit both sides, as the best package gives {name} "
                f"{figure(totals.max())} and no deal gives {figure(role.no_deal)}. Lower no_deal, or raise the points."
            )
    if found or suits_both.any():
        return found
    when = " when they draw the same priorities" if spec.priorities else ""
    return [
        f"roles: no deal can suit both sides{when}, as no package gives each more than its no_deal. "
        "Lower a no_deal, or give the roles different priorities to trade."
    ]
