"""How a program speaks in trading: it answers what was said, and tells what it has changed and why."""

from typing import TYPE_CHECKING

from dialman.acts import Act
from dialman.domains.negotiation.agents.trading.mind import Mind
from dialman.domains.negotiation.agents.trading.motives import Reaction, reaction
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.history import History, just_made
from dialman.domains.negotiation.game.table import is_whole, merged
from dialman.domains.negotiation.text.wording import DEFAULTS, REMARKS, Pool, usable
from dialman.text import joined

if TYPE_CHECKING:
    from dialman.domains.negotiation.text.trading_dialogue import TradingDialogue

SMALL_STEP = 0.015  # of the speaker's span of points
SMALL_SHARE = 0.03  # of the gap between the two sides
_REACTIONS = {
    Reaction.DOUBTS_PRIORITIES: "doubts_priorities",
    Reaction.HEEDS_THREAT: "heeds_threat",
    Reaction.DOUBTS_THREAT: "doubts_threat",
    Reaction.WORDS_ALONE: "words_alone",
    Reaction.REOPENED: "reopened",
}


class Voice:
    """The speaker's words for one act, which has not been performed yet."""

    def __init__(self, dialogue: "TradingDialogue") -> None:
        self.dialogue, self.side, self.state = dialogue, dialogue.speaker, dialogue.state
        self.scenario, self.names = dialogue.scenario, dialogue.scenario.wording.names
        self.market, self.issues = dialogue.game.market, list(dialogue.scenario.issues)
        self.own: History = self.state.said[self.side]
        self.partner: History = self.state.said[1 - self.side]
        memory = dialogue.memory(self.side)
        self.mind = memory if isinstance(memory, Mind) else None  # a simulated user has none

    def remark(self, name: str, spare: list[str] | None = None, /, **words: str) -> str:
        pool = Pool(usable(REMARKS[name], words, naming=True), words)
        return self.dialogue.variety[self.side].say(pool, usable(spare or [], words))

    def topic(self, about: int) -> str:
        """Of an issue counted from 1, as acts name them."""
        return self.names.topic(self.issues[about - 1]) if about else ""

    def terms(self, package: int) -> str:
        return self.names.package(self.scenario.unpack(package, self.side))

    def heard(self, kind: int) -> bool:
        return just_made(self.partner, kind)

    def has_said(self, kind: int) -> bool:
        """In this turn."""
        return self.state.turn_acts > 0 and just_made(self.own, kind)

    def reaction(self) -> str:
        """To the partner's words, at the start of a turn or after its greeting."""
        if self.state.turn_acts > self.has_said(table.GREET):
            return ""
        felt = self._felt()
        if felt is Reaction.DOUBTS_THREAT and self.heard(table.CITE_ALTERNATIVE):
            return self.remark("doubts_alternative", REMARKS["doubts_threat"])
        if felt in _REACTIONS:
            doubted = self.top_issue(self.partner) if felt is Reaction.DOUBTS_PRIORITIES else 0
            return self.remark(_REACTIONS[felt], topic=self.topic(doubted))
        if topic := self._amended_topic():
            return self.remark("thanks_for_moving", topic=topic)
        if self.partner.informed and len(self.issues) > 1:
            for kind, name in ((table.STATE, "heard_priority"), (table.INDIFFERENT, "heard_indifference")):
                if self.heard(kind) and self.partner.about[kind]:
                    return self.remark(name, topic=self.topic(self.partner.about[kind]))
        # Where they have also moved, the reason for its own step says that it listened.
        if self.heard(table.ARGUE) and self.mind and not self.mind.conduct.moved:
            argued = self.scenario.unpack(self.partner.about[table.ARGUE], self.side)
            topic = "".join(map(self.names.topic, argued))
            return self.remark("heard_reason", REMARKS["heard_reason"], topic=topic)
        return ""

    def has_complained(self) -> bool:
        """Whether its reaction has already told the partner that they have not moved."""
        return self._felt() is Reaction.WORDS_ALONE

    def _felt(self) -> Reaction | None:
        return reaction(self.market, self.dialogue.view(self.side), self.mind) if self.mind else None

    def _amended_topic(self) -> str:
        """Where the partner has just given ground on some issues. That gets no rejection, so it is noted here."""
        partial = self.state.offer_by == 1 - self.side and not is_whole(self.market, self.state.offer)
        if not partial or not self.mind or self.mind.request:
            return ""
        now, before = (
            self.scenario.unpack(package, self.side)
            for package in (self.state.offer, self.dialogue.earlier_positions[1 - self.side])
        )
        return joined([self.names.topic(issue) for issue in now if now[issue] != before.get(issue)])

    def top_issue(self, history: History) -> int:
        return history.stated.index(1) + 1 if history.statements else 0

    def sentence(self, act: Act) -> str | None:
        """None where the plain sentence for the act says it all."""
        kind, about = self.dialogue.numbers(act)
        facing = self.state.offer_by == 1 - self.side
        if kind == table.ARGUE and self.heard(table.ASK_REASON) and not self.has_said(table.ARGUE):
            return f"{self.remark('since_you_ask')} {self.dialogue.plain_sentence(act)}"
        if self.scenario.wording.is_authors(self.side, act.kind):
            return None
        if kind == table.REJECT and facing:
            return self._verdict()
        if kind == table.ACCEPT and facing:
            return self._acceptance(about or self.state.offer)
        if kind == table.STATE and about:
            return self._priority(about)
        if kind == table.ASK and not about and len(self.issues) > 1:
            if self.partner.statements:
                return self.remark("ask_next", topic=self.topic(self.top_issue(self.partner)))
            return self.remark("ask_back") if self.has_said(table.STATE) else None
        if kind == table.SMALL_TALK and self.heard(table.SMALL_TALK):
            return self.remark("back_to_business")
        if kind == table.THREATEN and self.mind:
            return self.remark("warning")
        if kind == table.WALK_AWAY and self.mind:
            if self.mind.warned and self.mind.conduct.stalled >= self.mind.patience:
                return self.remark("leave_stalled")
            return self.remark("leave_lopsided") if self.partner.last_offer else None
        return None

    def _verdict(self) -> str | None:
        """On their offer, beside the one that they made before."""
        state, worth = self.state, self.dialogue.worth
        spare, before = DEFAULTS["reject"], self.dialogue.earlier_offers[1 - self.side]
        if state.choice_count > 1:
            return self.remark("neither" if state.choice_count == 2 else "none_of_them", spare)
        if not is_whole(self.market, before) or not is_whole(self.market, state.offer):
            return None
        if self.has_complained():
            return self.remark("plain_no", spare)
        if state.offer == before:
            return self.remark("same_again", spare)
        step = (worth(state.offer, self.side) - worth(before, self.side)) / self.dialogue.view(
            self.side
        ).private.span
        if step <= 0 and self.mind and self.mind.conduct.moved:
            return self.remark("missed", spare)
        if step <= 0:
            return self.remark("went_back" if step else "no_better", spare)
        moved = self.mind.conduct.moved if self.mind else step >= SMALL_STEP
        if self.mind and not moved and self.mind.conduct.best_package not in (0, state.offer):
            best = self.mind.conduct.best_package
            earlier = self.terms(best) if len(self.issues) == 1 else "what you offered earlier"
            return self.remark("still_behind", spare, package=earlier)
        gap = worth(self.own.last_offer, self.side) - worth(before, self.side)
        small = worth(state.offer, self.side) - worth(before, self.side) < SMALL_SHARE * gap
        return self.remark("closer" if moved and not small else "barely_closer", spare)

    def _acceptance(self, package: int) -> str | None:
        if self.state.choice_count > 1:
            return self.remark("choose", package=self.terms(self.dialogue.distinction(package) or package))
        if not is_whole(self.market, merged(self.market, self.state.settled, package)):
            return self.remark("part_agreed", package=self.terms(package))
        return self.remark("deal", package=self.terms(package)) if len(self.issues) == 1 else None

    def _priority(self, about: int) -> str:
        topic, known = self.topic(about), self.own.stated[about - 1]
        rank = known or self.own.statements + 1
        if len(self.issues) == 1:
            return self.remark("only_issue", topic=topic)
        asked = self.partner.about[table.ASK] if self.heard(table.ASK) else 0
        aside = "not_the_top" if rank == 1 else "not_the_next"
        lead = self.remark(aside, topic=self.topic(asked)) if asked not in (0, about) else ""
        if rank > 1:
            first = self.topic(self.top_issue(self.own))
            said = self.remark("second_priority" if rank == 2 else "later_priority", topic=topic, first=first)
        elif (
            not lead
            and self.partner.informed
            and self.heard(table.STATE)
            and self.top_issue(self.partner) == about
        ):
            said = self.remark("top_too", topic=topic)
        elif known:
            said = self.remark("top_again", topic=topic)
        else:
            said = self.dialogue.say("state_preference", {self.issues[about - 1]: ""})
        return f"{lead} {said}".strip()
