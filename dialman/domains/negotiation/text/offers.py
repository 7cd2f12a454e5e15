"""A program's offer in words: what has changed since its last one, and why. Nothing is taken back in silence."""

from dialman.core.dialogue import Package
from dialman.core.scale import Scale
from dialman.domains.negotiation.agents.trading.motives import Motive, motive
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.preferences import change
from dialman.domains.negotiation.game.table import is_whole, merged
from dialman.domains.negotiation.text.voice import Voice
from dialman.domains.negotiation.text.wording import REMARKS, capitalised
from dialman.text import joined

LONGEST_RECALLED = 28  # characters of a term that is taken back
_LEADS = {
    Motive.RETURNING: "returning",
    Motive.PERSUADED: "persuaded",
    Motive.DEADLINE: "deadline",
}
_WITHDRAWALS = {Motive.WITHDRAWING: "withdrawing", Motive.RETRACTING: "retracting"}
_STANDS = {
    Motive.UNMOVED: "unmoved",
    Motive.AT_LIMIT: "at_limit",
    Motive.FAR_OFF: "far_off",
    Motive.LISTENING: "listening",
}


class OfferWords:
    def __init__(self, voice: Voice, packages: list[int]) -> None:
        self._voice, self._names, self._dialogue = voice, voice.names, voice.dialogue
        self._package, *self._others = packages
        view, scenario, side = voice.dialogue.view(voice.side), voice.scenario, voice.side
        self._motive = motive(voice.market, view, voice.mind, self._package) if voice.mind else None
        self._now, self._was = scenario.unpack(self._package, side), scenario.unpack(voice.own.position, side)
        self._changed = {issue: now for issue, now in self._now.items() if self._was.get(issue, now) != now}
        self._taken = self._taken_back(self._changed)
        self._given = {issue: now for issue, now in self._changed.items() if issue not in self._taken}
        self._divided = bool(scenario.spec.priorities)
        self._had_choice = len(voice.dialogue.latest_offers[side]) > 1

    def sentence(self) -> str:
        parts = [
            self._answer(),
            *self._offer(),
            *map(self._alternative, self._others),
        ]
        return " ".join(filter(None, parts))

    def _worth(self, issue: str, option: str) -> float:
        side = self._voice.side
        return self._dialogue.worth(self._voice.scenario.pack({issue: option}, side), side)

    def _taken_back(self, changed: Package) -> Package:
        voice, worth = self._voice, self._worth
        wanted = voice.scenario.unpack(voice.partner.position, voice.side)
        if voice.mind:  # both may want the same, but what they have offered may also be a concession
            theirs, own = voice.mind.estimate.utility, voice.dialogue.view(voice.side).private
            for place, issue in enumerate(voice.issues):
                if change(voice.market, own, theirs, voice.own.position, self._package, place) < 0:
                    wanted.pop(issue, None)
        return {
            issue: now
            for issue, now in changed.items()
            if worth(issue, now) > worth(issue, self._was[issue]) and wanted.get(issue) != now
        }

    def _asked(self, kind: int) -> str:
        """The issue that the partner's question of this kind has just named, where there are several."""
        voice = self._voice
        about = voice.partner.about[kind] if voice.heard(kind) and len(voice.issues) > 1 else 0
        return voice.issues[about - 1] if about else ""

    def _answer(self) -> str:
        voice, state = self._voice, self._voice.state
        # A request on some issues gets no rejection of its own, so it is turned down here.
        if state.offer_by == 1 - voice.side and not is_whole(voice.market, state.offer):
            if voice.mind and not voice.mind.request:  # it gave ground, and asked for nothing
                return ""
            asked = voice.scenario.unpack(state.offer, voice.side)
            if refused := {
                issue: option for issue, option in asked.items() if self._now.get(issue) != option
            }:
                return voice.remark("not_that_alone", package=self._terms(refused, theirs=True))
        if not self._was:
            return ""
        if (issue := self._asked(table.ASK_CONCESSION)) and issue not in self._given:
            return self._voice.remark("no_room", topic=self._names.topic(issue))
        if (issue := self._asked(table.ASK_OFFER)) in self._now and issue not in self._changed:
            return self._voice.remark("asking", option=self._names.package({issue: self._now[issue]}))
        return ""

    def _offer(self) -> list[str]:
        voice, whole = self._voice, self._names.package(self._now)
        is_authors = voice.scenario.wording.is_authors(voice.side, "offer")
        if (
            is_authors
            or not is_whole(voice.market, voice.own.last_offer)
            or self._now.keys() != self._was.keys()
        ):
            return [self._retraction(), self._dialogue.say("offer", self._now)]
        if self._package == voice.partner.position and not is_whole(voice.market, voice.partner.last_offer):
            return [self._retraction(), voice.remark("summing_up", package=whole)]
        asked = voice.heard(table.ASK_OFFER) and not voice.partner.about[table.ASK_OFFER]
        if not self._changed:
            return [voice.remark("still", package=whole) if asked else self._stand()]
        if self._motive in _WITHDRAWALS:
            return [voice.remark(_WITHDRAWALS[self._motive], package=whole)]
        if self._package in self._dialogue.latest_offers[voice.side][1:]:
            return [voice.remark("other_option", package=whole)]
        if self._motive is Motive.TAKING_UP:
            return [self._retraction(), voice.remark("taking_up", package=whole)]
        if not self._taken and (counter := self._counter()):
            return [counter]
        changes = self._change() if self._given else self._retraction()
        if len(self._changed) == len(self._now):
            return [changes]
        if asked or self._had_choice:  # after a choice, "the rest" would be unclear
            return [changes, voice.remark("whole", package=whole)]
        return [changes, voice.remark("rest")]

    def _stand(self) -> str:
        voice = self._voice
        stand = "my offer" if len(self._now) > 1 else self._names.package(self._now)
        if len(self._now) > 1 and self._had_choice:
            stand = "my first option"
        # After a warning or a complaint in the same turn, to say that they have not moved would say it twice.
        complained = voice.has_said(table.THREATEN) or voice.has_complained()
        complained &= self._motive is Motive.UNMOVED
        name = _STANDS.get(self._motive, "firm") if self._motive and not complained else "firm"
        if self._others or (name == "listening" and voice.has_said(table.ASK)):
            name = "meanwhile"  # another option follows, or a question has gone before
        if name == "unmoved" and (issue := self._widest_gap()):
            return voice.remark("unmoved_on", REMARKS[name], stand=stand, topic=self._names.topic(issue))
        return voice.remark(name, REMARKS["firm"], stand=stand)

    def _widest_gap(self) -> str:
        """Of several issues, the one on which the partner's position costs the speaker most."""
        theirs = self._voice.scenario.unpack(self._voice.partner.position, self._voice.side)
        gaps = {
            issue: self._worth(issue, now) - self._worth(issue, theirs[issue])
            for issue, now in self._now.items()
            if issue in theirs
        }
        return max(gaps, key=gaps.__getitem__) if len(gaps) > 1 and max(gaps.values()) > 0 else ""

    def _counter(self) -> str:
        """Where it is their last offer but for one issue, that is the shortest way to say it."""
        voice = self._voice
        theirs = voice.scenario.unpack(voice.partner.last_offer, voice.side)
        different = {issue: now for issue, now in self._now.items() if theirs.get(issue) != now}
        plain = voice.has_said(table.REJECT) and voice.state.choice_count == 1 and not self._others
        if plain and len(different) == 1 < len(self._now) - 1 and len(theirs) == len(self._now):
            return voice.remark("yours_but", package=self._names.package(different))
        return ""

    def _change(self) -> str:
        voice, granted = self._voice, self._motive is Motive.GRANTING
        give = self._terms(self._given, theirs=True)
        clause = voice.remark("grant" if granted and not self._divided else self._verb(), give=give)
        if self._taken:
            exchange = "in_exchange_units" if self._divided else "in_exchange"
            clause += f", {voice.remark(exchange, **self._taken_words())}"
        return capitalised(f"{clause}." if granted else f"{self._lead()} {clause}.")

    def _verb(self) -> str:
        if self._divided:
            return "give_units"
        issue, now = next(iter(self._given.items()))
        options = self._voice.scenario.issues[issue]
        if len(self._now) == 1 and isinstance(options, Scale):
            return "go_up" if options.index(now) > options.index(self._was[issue]) else "come_down"
        return "give"

    def _lead(self) -> str:
        voice = self._voice
        top = voice.top_issue(voice.partner)
        helped = top and voice.issues[top - 1] in self._given and len(self._now) > 1
        if helped and self._motive is Motive.PRIORITIES and not voice.heard(table.STATE):
            return voice.remark("priorities", REMARKS["trading"], topic=voice.topic(top))
        if self._motive is Motive.RETURNING and not self._dialogue.earlier_offers[1 - voice.side]:
            return voice.remark("first_answer")
        if self._motive in _LEADS:
            return voice.remark(
                _LEADS[self._motive], REMARKS["returning"] if voice.mind and voice.mind.conduct.moved else []
            )
        if self._taken:
            return voice.remark("trading")
        return voice.remark(
            "owed" if voice.mind and voice.mind.conduct.steps else "goodwill", REMARKS["goodwill"]
        )

    def _retraction(self) -> str:
        return self._voice.remark("take_back", **self._taken_words()) if self._taken else ""

    def _taken_words(self) -> dict[str, str]:
        was = {issue: self._was[issue] for issue in self._taken}
        figures = [self._names.value(*term) for term in was.items() if term[0] in self._voice.scenario.ranges]
        earlier = figures[0] if len(figures) == len(was) == 1 else self._terms(was)
        # "A car instead of no car" says it twice, and so do two long labels.
        is_plain = len(earlier) <= LONGEST_RECALLED * len(was) and not {"yes", "no"} & {*was.values()}
        return {"take": self._terms(self._taken), "was": earlier * (is_plain or self._divided)}

    def _terms(self, terms: Package, *, theirs: bool = False) -> str:
        """Divided units are counted as the speaker's or, with `theirs`, as the listener's."""
        if self._divided and theirs:
            terms = {issue: self._names.rest(issue, kept) for issue, kept in terms.items()}
        return joined([self._names.term(*term) for term in terms.items()])

    def _alternative(self, package: int) -> str:
        voice = self._voice
        other = voice.scenario.unpack(merged(voice.market, self._package, package), voice.side)
        different = {issue: option for issue, option in other.items() if self._now.get(issue) != option}
        name = "or_whole" if len(different) == len(other) else "or_else"
        return voice.remark(name, package=self._names.package(different))
