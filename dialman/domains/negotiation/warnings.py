"""What a negotiation scenario may do, but probably does not mean to."""

from dialman.core.dialogue import Stakes
from dialman.core.frontier import fairest, worth
from dialman.domains.negotiation.spec import Spec
from dialman.text import figure


def warnings(spec: Spec, stakes: Stakes) -> list[str]:
    """What makes a scenario pointless to play. With drawn priorities, `stakes` has one order for both sides."""
    columns = {issue: list(zip(*options.values(), strict=True)) for issue, options in stakes.points.items()}
    found = [
        f"roles.{name}.no_deal: no deal can suit both sides, as the best package gives {name} "
        f"{figure(best)} and no deal gives {figure(role.no_deal)}. Lower no_deal, or raise the points."
        for side, (name, role) in enumerate(spec.roles.items())
        if (best := sum(max(rows[side]) for rows in columns.values())) <= role.no_deal
    ]
    found = found or _no_zone_of_agreement(spec, stakes)
    if spec.priorities:
        return found
    found += [
        f"issues.{issue}: neither role cares about this issue. Give its options different points."
        for issue, rows in columns.items()
        if all(min(row) == max(row) for row in rows)
    ]
    if all((max(one), max(other)) in zip(one, other, strict=True) for one, other in columns.values()):
        found.append(
            "roles: one package is the best for both, so there is nothing to negotiate. "
            "Check that each role's points are in the order of the options."
        )
    return found


def _no_zone_of_agreement(spec: Spec, stakes: Stakes) -> list[str]:
    mine, theirs = worth(stakes, fairest(stakes))
    if mine > stakes.no_deal[0] and theirs > stakes.no_deal[1]:
        return []
    if any(role.at_most is not None for role in spec.roles.values()):
        return ["roles: no deal can suit both sides, as no value lies between the limits. Raise at_most."]
    when = " when they draw the same priorities" if spec.priorities else ""
    return [
        f"roles: no deal can suit both sides{when}, as no package gives each more than its no_deal. "
        "Lower a no_deal, or give the roles different priorities to trade."
    ]
