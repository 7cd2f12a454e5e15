"""Where the negotiation stands for the speaker, and offers as acts and as words."""

import re
from collections.abc import Iterator, Mapping, Sequence

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.scale import Scale
from dialman.language.lexicon import Lexicon
from dialman.language.reading import Context, Doubt
from dialman.language.units import MONEY

Package = dict[str, str]

_OR = Argument("", "or")
_SIDE_SUM = re.compile("deposit|bonus|advance|allowance|penalty")
_ARGUING = ("provide_argument", "elaborate", "rebut_argument")


class Table:
    """Packages are in the speaker's terms: of divided units, they count what the speaker keeps."""

    def __init__(self, lexicon: Lexicon, context: Context) -> None:
        self.kinds = lexicon.kinds
        self.scales = {topic.name: Scale(topic) for topic in lexicon.topics}
        self.divided = any(topic.divided for topic in lexicon.topics)
        self.theirs: Package = {}  # the partner's latest word on each issue
        self.own: Package = {}
        self.standing: list[Package] = []  # the partner's last offer, which may be of several packages
        self.withdrawn: list[Package] = []  # the partner's offers before that, the oldest first
        self.is_open = False  # no offer of the speaker's has taken its place
        for remark in context.remarks:
            for act in remark.acts:
                if act.kind == "offer" and (packages := list(self.packages(act, remark.own))):
                    (self.own if remark.own else self.theirs).update(packages[0])
                    self.withdrawn += self.standing[:1] * (not remark.own and packages != self.standing)
                    self.standing = self.standing if remark.own else packages
                    self.is_open = not remark.own
        # `dialman parse` may be told nothing of the partner, who could then have said anything.
        self.is_unknown = bool(context.remarks) and not any(remark.acts for remark in context.remarks)
        self.heard = {act.kind for act in context.after}
        self.argued = any(kind in self.heard for kind in _ARGUING)
        self.asked = self._issues([act for act in context.after if act.kind.startswith("ask_")])
        self.raised = self._issues(
            [act for act in context.after if act.kind in (*_ARGUING, "state_preference")]
        )
        own = [act for remark in context.remarks if remark.own for act in remark.acts]
        self.priorities = self._issues([act for act in own if act.kind == "state_preference"])
        self.earlier = [remark.text for remark in context.remarks if remark.own]
        self.named_before: str | None = None  # the issue that the line itself last named before its offer
        self.mentioned: list[str] = []  # that one, or else all that the line names
        self.doubted = list(context.doubt.topics) if context.doubt else []

    @property
    def main_sum(self) -> str | None:
        """The issue that a sum of money is about if nothing says which: the rent, and not the deposit."""
        sums = [
            name for name, scale in self.scales.items() if scale.unit == MONEY and not _SIDE_SUM.search(name)
        ]
        return sums[0] if len(sums) == 1 else None

    @property
    def offered(self) -> Package:
        return self.standing[0] if self.standing else {}

    def start(self, scale: Scale, is_demand: bool) -> str | None:
        """What a change is from: the partner's last offer for a demand, the speaker's own for a concession."""
        first, second = (self.theirs, self.own) if is_demand else (self.own, self.theirs)
        return first.get(scale.name) or second.get(scale.name)

    def gives_ground(self, package: Package) -> bool:
        """Whether it moves the speaker's offer towards the partner's on some issue, and the two make a whole."""
        return (self.own | package).keys() == self.scales.keys() and any(
            self.scales[name].is_between(option, self.own[name], self.theirs[name])
            for name, option in package.items() - self.own.items()
            if name in self.own and name in self.theirs
        )

    def halfway(self, scale: Scale) -> str | None:
        theirs = self.theirs.get(scale.name) or scale.opposite()
        own = self.own.get(scale.name) or scale.topic.favourite
        middle = scale.halfway(theirs, own) if theirs and own else None
        if not middle and own and scale.name not in self.own and (farthest := scale.opposite()):
            return scale.halfway(farthest, own)  # they may be at the middle already
        return middle

    def offer(self, packages: Sequence[Mapping[str, str]]) -> Act:
        arguments: list[Argument] = []
        for package in packages:
            arguments += [_OR] * bool(arguments)
            arguments += [Argument(name, package[name]) for name in self.scales if name in package]
        return Act("offer", tuple(arguments))

    def doubt_of_offering(self, packages: Sequence[Mapping[str, str]]) -> Doubt:
        return Doubt(f"Are you offering {self.said(packages)}?", guess=[self.offer(packages)])

    def said(self, packages: Sequence[Mapping[str, str]]) -> str:
        return ", or else ".join(map(self._said, packages))

    def _said(self, package: Mapping[str, str]) -> str:
        if len(self.scales) == 1 and not self.divided:
            ((name, option),) = package.items()
            return self.scales[name].topic.labels.get(option) or self.scales[name].short(option)
        *rest, last = (scale.said(package[name]) for name, scale in self.scales.items() if name in package)
        return f"{'to keep ' * self.divided}{', '.join(rest)}{' and ' * bool(rest)}{last}"

    def packages(self, offer: Act, own: bool) -> Iterator[Package]:
        package: Package = {}
        for argument in (*offer.arguments, _OR):
            if argument == _OR and package:
                yield package
                package = {}
            elif scale := self._scale_of(argument):
                options = scale.topic.options
                flipped = scale.topic.divided and not own
                package[scale.name] = (
                    options[-1 - options.index(argument.value)] if flipped else argument.value
                )

    def _scale_of(self, argument: Argument) -> Scale | None:
        owners = (scale for name, scale in self.scales.items() if argument.name in ("", name))
        return next((scale for scale in owners if scale.has(argument.value)), None)

    def _issues(self, acts: Sequence[Act]) -> list[str]:
        named = (name or word for act in acts for name, word in act.arguments)
        return list(dict.fromkeys(name for name in named if name in self.scales))
