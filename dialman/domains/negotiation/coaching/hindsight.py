"""What the partner's points show, once the dialogue has ended."""

from functools import cached_property

from dialman.core.dialogue import Package, Stakes
from dialman.core.frontier import worth
from dialman.core.zone import claimed, ends, improvement, limits, nash, only_range


class Hindsight:
    """Gains are over no deal. Of each pair, the coached side's comes first."""

    def __init__(self, stakes: Stakes, deal: Package | None) -> None:
        self.stakes, self.deal, self.limits = stakes, deal, limits(stakes)

    def gains(self, package: Package | None) -> tuple[float, float]:
        (mine, theirs), (least, their_least) = worth(self.stakes, package), self.stakes.no_deal
        return round(mine - least, 6), round(theirs - their_least, 6)

    @cached_property
    def ends(self) -> tuple[Package, Package]:
        return ends(self.stakes)

    @cached_property
    def most(self) -> tuple[float, float]:
        return self.gains(self.ends[0])[0], self.gains(self.ends[1])[1]

    @cached_property
    def even(self) -> Package | None:
        """The middle of a haggle's zone, or else the Nash point. None where both sides cannot gain."""
        if not self.limits:
            return nash(self.stakes)
        middle = self._at((self.limits[0].place + self.limits[1].place) // 2)
        return middle if min(self.gains(middle)) > 0 else None

    @cached_property
    def fair(self) -> float:
        """The coached side's gain from an even split."""
        return self.gains(self.even)[0]

    @cached_property
    def shortfall(self) -> float:
        """How far the result is below an even split."""
        return max(round(self.fair - self.gains(self.deal)[0], 6), 0.0)

    @cached_property
    def share(self) -> float | None:
        """Of the zone, in the deal. Each gain counts against that side's most, as their points may differ in scale."""
        if not (self.deal and self.even):
            return None
        if self.limits:
            return claimed(self.deal, *self.ends)
        mine, theirs = (
            max(gain, 0) / most for gain, most in zip(self.gains(self.deal), self.most, strict=True)
        )
        return mine / (mine + theirs) if mine else 0.0

    @cached_property
    def better(self) -> Package | None:
        """A package that beats the deal for one side, and is no worse for the other."""
        return improvement(self.stakes, self.deal) if self.deal and not self.limits else None

    def _at(self, place: int) -> Package:
        issue, scale = only_range(self.stakes)
        return {issue: scale[place]}
