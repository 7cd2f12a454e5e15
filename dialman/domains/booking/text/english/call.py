"""A caller's line as a turn of a call about real dates, in which wishes and errands are acts of their own."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from dialman.acts import Act, Argument
from dialman.domains.booking.diary.layout import SERVICES, Layout
from dialman.domains.booking.diary.wishes import ANY
from dialman.domains.booking.text.call.acts import as_text, as_word
from dialman.domains.booking.text.call.errands import CANCEL, CHECK, MOVE
from dialman.domains.booking.text.english import details
from dialman.domains.booking.text.english.another import same_again, tied_to_the_first, two_bookings
from dialman.domains.booking.text.english.contact import SPELT_NAME, own_name, own_number
from dialman.domains.booking.text.english.doubts import asked_about
from dialman.domains.booking.text.english.errands import ERRAND_QUESTIONS, amends_details, errand_in
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.prices import cheapest
from dialman.domains.booking.text.english.prompts import prompt
from dialman.domains.booking.text.english.questions import (
    ASKING,
    UNKNOWN,
    asked_again,
    day_in_doubt,
    facts_asked,
    what_is_free,
)
from dialman.domains.booking.text.english.setting import NEEDED, Setting
from dialman.domains.booking.text.english.vague import open_terms, slots_meant
from dialman.domains.booking.text.english.wishes import Wishes
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import UnclearError
from dialman.language.reading import Context, Doubt, DoubtError, Remark
from dialman.language.tagger import Word

LONGEST = 600  # characters, which bounds the time that a reply can take
_STATING = ("provide_info", "wish_for", "rule_out", MOVE, CHECK, "give_reference", "ask_about")
_SOCIAL = {
    "greet": "greet",
    "thank": "thank",
    "ack": "acknowledge",
    "sorry": "apologise",
    "chat": "small_talk",
}
_ENDING = ("yes", "no", "ack", "thank", "bye")  # once there is nothing to offer
YES, NO = Act("confirm_pos"), Act("confirm_neg")


def read_call(text: str, words: Vocabulary, layout: Layout, today: date, context: Context) -> list[Act]:
    """Raises `DoubtError` where the line may hold a wish that is unclear, and `UnclearError` where it holds none."""
    if len(text) > LONGEST:
        raise DoubtError(Doubt("That is a lot to take in. Could you tell me a little at a time?"))
    line = tied_to_the_first(text, context, words, layout)
    context = _questions_set_aside(context)
    doubt = context.doubt
    setting = dated_setting(words, layout, today, context)
    turn = _Turn(line, setting, words)
    acts = turn.acts()
    sure = [act for act in acts if act.kind in (*_STATING, "book_another")]
    if question := turn.wishes.question:
        for slot in turn.wishes.avoided.keys() - {setting.day, setting.time}:
            question = question.replace(
                setting.which(slot), setting.which(slot, without=turn.wishes.avoided[slot])
            )
        raise DoubtError(Doubt(question, text, sure=sure, topics=turn.wishes.choices))
    answers = any(slot in dict(act.arguments) for act in acts for slot in setting.offers)
    if doubt and (not acts or (doubt.topics and acts == sure and not answers)):
        raise DoubtError(doubt._replace(sure=sure))
    if not acts:
        raise UnclearError(prompt(setting, turn.heard))
    return acts


def dated_setting(words: Vocabulary, layout: Layout, today: date, context: Context) -> Setting:
    day, time, resource = (
        "" if slot is None else words.slots[slot] for slot in (layout.day, layout.time, layout.resource)
    )
    texts = {words.slots[slot]: kind for slot, kind in layout.texts.items()}
    choices = context.doubt.topics if context.doubt else ()
    kinds = [name for slot, name in enumerate(words.slots) if name in SERVICES or slot == layout.service]
    label, title = words.wording.label, words.spec.title
    return Setting(
        words.topics, today, context, day, time, resource, texts, label, choices, True, kinds, title
    )


def _questions_set_aside(context: Context) -> Context:
    """The answer to a question about a line is read against the turn which that line answered."""
    doubt = None
    for act in context.after:
        if act.kind == "ask_meaning":
            question, *choices = (word for _, word in act.arguments)
            doubt = Doubt(as_text(question), topics=choices)
    remarks: list[Remark] = []
    for remark in context.remarks:
        kinds = {act.kind for act in remark.acts}
        if kinds & {"inform_settled", "inform_kept"}:  # what came before was of another booking
            remarks = []
        if "ask_meaning" not in kinds:
            remarks.append(remark._replace(acts=[act for act in remark.acts if act.kind != "leave_unclear"]))
    return Context(remarks, doubt)


def _act(kind: str, pairs: Iterable[tuple[str, str]]) -> list[Act]:
    arguments = tuple(Argument(*pair) for pair in pairs)
    return [Act(kind, arguments)] if arguments else []


class _Turn:
    def __init__(self, text: str, setting: Setting, words: Vocabulary) -> None:
        self.text, self.setting = text, setting
        self.reference, rest = details.reference(text, asked="request_reference" in setting.kinds)
        numbers, rest = details.phones(rest, asked="phone" in map(setting.texts.get, setting.focus))
        self.heard = heard = Heard(rest, setting)
        self.phone = own_number(numbers, heard, (words.spec.facts or {}).get("phone"))
        self.has_number = bool(numbers)
        self.amends = amends_details(heard, setting, referenced=bool(self.reference))
        self.errand = MOVE if self.amends else errand_in(heard, setting, referenced=bool(self.reference))
        self.questions = [
            act
            for act in facts_asked(heard, setting, words.spec.facts or {})
            if not (self.reference and act == UNKNOWN)
        ]
        self.own, self.further = two_bookings(heard, setting)
        is_of_old = self.errand in (CANCEL, CHECK)
        self.wishes = Wishes(heard, setting, [] if is_of_old else self.own, moving=self.errand == MOVE)
        known = {slot: value for slot in self.wishes.wanted if (value := self.wishes.exact(slot))}
        for slot, values in cheapest(heard, setting, words, known).items():
            if {*values}.isdisjoint(self.wishes.avoided.get(slot, ())):
                self.wishes.wanted.setdefault(slot, [tuple(values)])
        if question := day_in_doubt(heard, words.spec.facts or {}):
            self.wishes.question, self.questions = question, []

    def acts(self) -> list[Act]:
        heard, setting, wishes = self.heard, self.setting, self.wishes
        if whole := self._note() or asked_again(heard, setting):
            wishes.question = ""
            return whole
        if "confirm_cancellation" in setting.kinds and not self.reference and self.errand != MOVE:
            if heard.doing("no", "keep"):
                return [NO]
            if self.questions:
                return self.questions
            return [YES] * (heard.agrees("cancel") or heard.stretches == heard.doing("cancel") != [])
        if setting.has_reference and setting.is_checking and heard.doing("yes") and self.errand == CANCEL:
            return []  # "yes, and cancel the old one" must not lose the move
        given, errand = self._texts(), self._errand()
        stated = [*errand, *given, *self._stated(wishes)]
        further = self._further() if self.further else []
        if "inform_full" in setting.kinds and not (stated or self.questions) and heard.doing(*_ENDING):
            return [Act("walk_away")]
        if "request_reference" in setting.kinds and heard.doing("no") and not stated:
            return [NO]  # "no, leave it" gives up the search, and not the call
        if heard.doing("leave") and not (stated or further):
            may_agree = setting.is_checking and heard.doing("yes") and heard.doing("thank")
            return [] if may_agree else [Act("walk_away")]  # they must not leave believing that it is booked
        if self._agrees() and not errand:
            if setting.context.doubt:  # a yes is no answer to the question
                return stated
            is_idle = not (
                stated or setting.is_checking or setting.offers or setting.kinds & ERRAND_QUESTIONS
            )
            if is_idle and heard.words[-1].text in ("bye", "goodbye"):
                return [Act("goodbye")]
            if "request_errand" in setting.kinds and re.search(r"(?i)thank|fine|bye", self.text):
                return [NO]  # "that's fine, thanks" keeps it
            return [*(self._agreement(given) or stated or [Act("acknowledge")]), *further]
        acts = [*self._refusal(stated), *stated, *self.questions, *further]
        return acts or what_is_free(heard, setting) or self._faint()

    def _note(self) -> list[Act]:
        """Where free text is asked for, it is the whole line."""
        slots = [slot for slot in self.setting.focus if self.setting.texts.get(slot) == "text"]
        is_answer = not self.text.endswith("?") and not self.heard.doing("leave")
        return _act("provide_info", [(slot, as_word(self.text)) for slot in slots if is_answer])

    def _texts(self) -> list[Act]:
        heard, setting = self.heard, self.setting
        slots = {kind: slot for slot, kind in reversed(list(setting.texts.items()))}
        slots |= {setting.texts[slot]: slot for slot in setting.focus if slot in setting.texts}
        name = own_name(self.text, heard, setting, asked=slots.get("name") in setting.focus)
        if is_spelt := bool(SPELT_NAME.fullmatch(name)):
            name = "" if setting.is_checking else name.replace("-", "").title()
        found = {"name": name, "phone": self.phone}
        given = _act(
            "provide_info",
            [(slots[kind], as_word(text)) for kind, text in found.items() if text and kind in slots],
        )
        if is_spelt and not name and "name" in slots:  # it may be only a part, so the whole is asked for
            given += _act("confirm_neg", [("", slots["name"])])
        is_wrong = any(re.search(r"\d|number|phone|digit", stretch.text) for stretch in heard.doing("number"))
        if is_wrong and not self.phone and "phone" in slots:  # so the whole of it is asked for
            given += _act("confirm_neg", [("", slots["phone"])])
        return given

    def _errand(self) -> list[Act]:
        shifts = tuple(Argument(slot, f"{shift:+}") for slot, shift in self.wishes.shifts.items())
        if self.amends:  # a move by nothing keeps the day and the time
            shifts = tuple(Argument(slot, "+0") for slot in (self.setting.day, self.setting.time) if slot)
        reference = [("", re.sub(r"\W", "", self.reference).lower())] * bool(self.reference)
        return [Act(self.errand, shifts)] * bool(self.errand) + _act("give_reference", reference)

    def _further(self) -> list[Act]:
        further = Wishes(self.heard, self.setting, self.further)
        if further.question:  # the next booking will be asked about in its turn
            further = Wishes(self.heard, self.setting, [])
        same = same_again(self.further, self.setting, {*further.wanted, *further.avoided})
        return [Act("book_another"), *_act("provide_info", same.items()), *self._stated(further)]

    def _stated(self, wishes: Wishes) -> list[Act]:
        setting, slots = self.setting, [slot for slot in self.setting.values if slot in wishes.wanted]
        exact = {slot: wishes.exact(slot) for slot in slots if wishes.exact(slot)}
        terms = open_terms(self.heard, setting, wishes.words, wishes.wanted, exact)
        for slot in (slot for slot in setting.unlike if terms.get(slot) == ANY and self._has_described()):
            del terms[slot]
            wishes.question = wishes.question or f"{NEEDED} {setting.which(slot)}"
        if setting.resource in wishes.avoided.keys() - slots:
            terms[setting.resource] = ANY
        acts = _act("wish_for", terms.items())
        acts += _act("rule_out", [(slot, term) for slot, terms in wishes.avoided.items() for term in terms])
        acts += _act("provide_info", exact.items())
        for place in range(3):
            groups = [
                (slot, group)
                for slot in slots
                if slot not in exact
                for group in wishes.wanted[slot][place : place + 1]
            ]
            acts += _act("wish_for", [(slot, term) for slot, group in groups for term in group])
        return acts

    def _has_described(self) -> bool:
        """Whether the caller may have told what they are coming for, so that not just any service will do."""
        context = self.setting.context
        said = (Heard(remark.text, self.setting) for remark in context.remarks if remark.own and remark.text)
        return bool(context.doubt) or any(heard.may_describe_a_need() for heard in said)

    def _agrees(self) -> bool:
        """A yes may say again what was put, and nothing else."""
        put = self.setting.checked | self.setting.offers
        return not self.questions and self.wishes.only_repeat(put) and self.heard.agrees(words=self.own)

    def _agreement(self, given: list[Act]) -> list[Act]:
        setting = self.setting
        if others := self.wishes.others_than(setting.checked):  # it may be a change, so nothing is booked
            for named in (named for named in others if named.slot in setting.services):
                raise DoubtError(
                    Doubt(asked_about(named, self.heard, setting).question, self.text, sure=given)
                )
            return given or [Act("acknowledge")]  # and it is read back again
        for slot, values in setting.offers.items():
            if len(values) > 1 and "inform_unavailable" in setting.kinds:  # none is what they asked for
                choices = values * setting.is_timing(slot)
                raise DoubtError(Doubt(setting.which(slot, values), self.text, sure=given, topics=choices))
            if len(values) > 1 and slot in setting.unlike and self._has_described():
                raise DoubtError(Doubt(f"{NEEDED} {setting.which(slot)}", self.text, sure=given))
            if len(values) > 1:  # the read-back will say which
                return [*_act("provide_info", [(slot, values[0])]), *given]
        return [YES, *given] if setting.is_checking or setting.offers or not setting.kinds else []

    def _refusal(self, stated: list[Act]) -> list[Act]:
        heard, setting = self.heard, self.setting
        if {*setting.focus} & {*setting.texts} and not re.match(r"(?i)\W*no", self.text):
            others = [slot for slot in self._others(self.own) if slot not in setting.focus]
            return _act(
                "confirm_neg", [("", slot) for slot in others]
            )  # not to give a name is to refuse nothing
        others = self._others(self.own) if not self.errand else []
        if others and not (others[0] in setting.offers and not stated):
            return _act("confirm_neg", [("", slot) for slot in others])
        refusals = ("no", "cancel", "move", "keep", *("thank", "bye") * ("request_errand" in setting.kinds))
        is_kept = heard.doing("keep") and not setting.kinds & ERRAND_QUESTIONS
        return [NO] * bool((heard.doing(*refusals) or heard.playing("other")) and not (stated or is_kept))

    def _others(self, words: Sequence[Word]) -> list[str]:
        """The slots that are to be different, where the line does not say how."""
        meant = (
            slots_meant(self.heard, self.setting, word)[:1]
            for word in words
            if self.heard.roles[word] == "other"
        )
        said = {*self.wishes.wanted, *self.wishes.avoided}
        return list(dict.fromkeys(slot for slots in meant for slot in slots if slot and slot not in said))

    def _faint(self) -> list[Act]:
        """Acts that are read only where the line holds nothing firmer."""
        heard, setting = self.heard, self.setting
        may_agree = heard.doing("yes", "wait", "wish") or re.match(r"(?i)\W*ye[sap]", self.text)
        if heard.doing("bye") and not (setting.is_checking and may_agree):
            return [Act("goodbye")]
        if heard.doing("keep", "again") and not setting.kinds & ERRAND_QUESTIONS:
            return [Act("acknowledge")]
        if self.has_number and setting.is_checking:  # it was only mentioned, so all is read back again
            return [Act("acknowledge")]
        if setting.is_checking or setting.context.doubt or setting.kinds & ERRAND_QUESTIONS:
            return []
        if heard.doing("wish") and not setting.is_underway:
            return [Act("greet")]
        if (
            heard.doing("wish", "detail", *ASKING)
            or not heard.is_english()
            or {*setting.focus} & {*setting.texts}
        ):
            return []
        return [Act(kind) for label, kind in _SOCIAL.items() if heard.doing(label)][:1]
