"""A caller's line as a turn of speech acts."""

import re
from collections.abc import Sequence
from datetime import date

from dialman.acts import Act, Argument
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.diary.wishes import ANY, EARLIEST, LATEST
from dialman.domains.booking.names import is_day
from dialman.domains.booking.text.call.acts import as_text, as_word
from dialman.domains.booking.text.call.english import details, intents
from dialman.domains.booking.text.call.english.errands import errand_in
from dialman.domains.booking.text.call.english.named import Named
from dialman.domains.booking.text.call.english.stance import INDIFFERENT, clauses, cue
from dialman.domains.booking.text.call.english.words import Line, plain
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import UnclearError
from dialman.language.reading import NOT_FOLLOWED, Context, Doubt, DoubtError

LONGEST = 600  # characters, which bounds the time that the patterns can take
_CHECKS = {"confirm_explicit", "confirm_booking"}
_STATING = ("provide_info", "wish_for", "rule_out", "move_booking", "check_booking", "give_reference")
_ERRAND_QUESTIONS = {"request_reference", "request_errand", "confirm_cancellation"}


def read_line(text: str, words: Vocabulary, layout: Layout, today: date, context: Context) -> list[Act]:
    """Raises `DoubtError` where the line may hold a wish that is unclear, and `UnclearError` where it holds none."""
    if len(text) > LONGEST:
        raise DoubtError(Doubt("That is a lot to take in. Could you tell me a little at a time?"))
    context = _questions_set_aside(context)
    turn, doubt = _Turn(words, layout, today, context), context.doubt
    acts = turn.acts(text)
    sure = [act for act in acts if act.kind in (*_STATING, "ask_about")]
    if turn.question:
        raise DoubtError(Doubt(turn.question, text, sure=sure, topics=turn.choices))
    answers = any(words.slots[slot] in dict(act.arguments) for act in acts for slot in turn.offers)
    if doubt and (not acts or (doubt.topics and acts == sure and not answers)):
        raise DoubtError(doubt._replace(sure=sure))
    if not acts:
        raise UnclearError(turn.prompt())
    return acts


def _questions_set_aside(context: Context) -> Context:
    """The answer to a question about a line is read against the turn which that line answered."""
    doubt = None
    for act in context.after:
        if act.kind == "ask_meaning":
            question, *choices = (word for _, word in act.arguments)
            doubt = Doubt(as_text(question), topics=choices)
    remarks = [
        remark._replace(acts=[act for act in remark.acts if act.kind != "leave_unclear"])
        for remark in context.remarks
        if all(act.kind != "ask_meaning" for act in remark.acts)
    ]
    return Context(remarks, doubt)


class _Turn:
    def __init__(self, words: Vocabulary, layout: Layout, today: date, context: Context) -> None:
        self.words, self.layout, self.today, self.context = words, layout, today, context
        self.kinds, self.question = {act.kind for act in context.after}, ""
        self.asked = self._slots_of("request_info")
        self.offers = {slot: sorted(values) for slot, values in self._slots_of("offer").items()}
        self.checked = {slot: v for kind in _CHECKS for slot, v in self._slots_of(kind).items()}
        self.choices: Sequence[str] = ()
        if context.doubt and context.doubt.topics:
            topics = list(context.doubt.topics)
            self.offers, self.asked = {layout.slot_for(topics[0]): topics}, {}
        self.focus = [*self.offers, *self.asked] if len(self.asked) < 2 else []

    def _slots_of(self, kind: str) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for name, word in (
            argument for act in self.context.after if act.kind == kind for argument in act.arguments
        ):
            if (name or word) in self.words.slots:
                found.setdefault(self.words.slots.index(name or word), []).extend([word] if name else [])
        return found

    def _held(self, slot: int | None) -> list[str]:
        """The values of a slot that were last spoken of, by either side."""
        name = "" if slot is None else self.words.slots[slot]
        for remark in reversed(self.context.remarks):
            for act in reversed(remark.acts):
                if act.kind in ("wish_for", "rule_out") and name in dict(act.arguments):
                    return []
                values = [
                    word
                    for own, word in act.arguments
                    if own == name and word[:1].isdigit() and ".." not in word
                ]
                if name and values and act.kind != "inform_unavailable":
                    return values
        return []

    def prompt(self) -> str:
        if "confirm_cancellation" in self.kinds:
            return "Shall I cancel it? Please say yes or no."
        if "request_reference" in self.kinds:
            return "I can find it only by its reference, so without that please speak to our staff. Say no to leave it."
        if "request_errand" in self.kinds:
            return "Would you like to keep it, move it or cancel it?"
        if self.checked:
            return "Sorry, I did not follow that, and nothing is booked yet. Is it right as it stands?"
        for slot in self.focus:
            if slot in self.layout.texts:
                name = "phone number" if self.layout.texts[slot] == "phone" else self.words.slots[slot]
                return f"Sorry, I did not catch the {name.replace('_', ' ')}. What is it?"
            if slot not in (self.layout.day, self.layout.time):
                return Named.which(self.words, slot, self.words.values[slot])
        return NOT_FOLLOWED

    def acts(self, said: str) -> list[Act]:
        reference, said = details.reference(said, asked="request_reference" in self.kinds)
        texts, said = self._texts(said)
        text = plain(said)
        errand, text = self._errand(text, reference)
        if (
            "confirm_cancellation" in self.kinds
            and not reference
            and all(act.kind != "move_booking" for act in errand)
        ):
            if intents.NO.search(text):
                return [Act("confirm_neg")]
            return [Act("confirm_pos")] * intents.is_yes(intents.CANCELLING.sub("yes", plain(said)))
        phones = [slot for slot, kind in self.layout.texts.items() if kind == "phone"]
        has_phone = any(self.words.slots[slot] in dict(texts) for slot in phones)
        if phones and not has_phone and intents.PART_OF_NUMBER.search(text):  # so the whole is asked for
            errand.append(Act("confirm_neg", (Argument("", self.words.slots[phones[0]]),)))
            text = intents.PART_OF_NUMBER.sub("", text)
        chosen, text = self._chosen(text)
        days = [date.fromisoformat(day) for day in self._held(self.layout.day) if is_day(day)]
        named = Named(Line(text), self.words, self.layout, self.focus, self.offers)
        named.find(self.today, days, self._held(self.layout.time))
        questions = self._questions(named)
        named.weigh(self.context, self.checked)
        named.wanted |= chosen
        if self.context.doubt:
            named.choose_among(self.context.doubt.topics)
        if has_phone and self.focus == phones and (time := self.layout.time) in named.wanted:
            del named.wanted[time]  # it may be when to ring
            named.question = "I can't note when to ring you. At what time would you like to come?"
        self.question, self.choices = named.question, named.choices
        text = named.line.text
        if not (named.wanted or errand) and intents.LEAVING.search(text):
            return [Act("walk_away")]
        given = [Act("provide_info", tuple(texts))] if texts else []
        stated = [*errand, *given, *self._open_wishes(named, text), *named.acts()]
        if self._agrees(named, text) and not (errand or questions or chosen):
            if self.context.doubt:  # a yes is no answer to the question
                return stated
            return self._agreement(given) or stated or [Act("acknowledge")]
        acts = [*self._refusal(named, text, stated), *stated, *questions]
        if self.checked and named.passed_over and not (named.wanted or named.avoided or questions):
            return acts if Act("confirm_neg") in acts else []
        return acts or self._faint(text)

    def _texts(self, said: str) -> tuple[list[Argument], str]:
        found: dict[str, str] = {}
        slots = {kind: slot for slot, kind in reversed(self.layout.texts.items())}
        slots |= {self.layout.texts[slot]: slot for slot in self.focus if slot in self.layout.texts}
        if (
            slots.get("text") in self.focus
            and not said.endswith("?")
            and not intents.LEAVING.search(plain(said))
        ):
            return [Argument(self.words.slots[slots["text"]], as_word(said))], ""
        found["phone"], said = details.phone(said)
        values = {word for numbers in self.words.numbers for word in numbers}
        found["name"], said = details.name(said, asked=slots.get("name") in self.focus, values=values)
        return [
            Argument(self.words.slots[slots[k]], as_word(t)) for k, t in found.items() if t and k in slots
        ], said

    def _errand(self, text: str, reference: str) -> tuple[list[Act], str]:
        begun = any(act.kind in _STATING for remark in self.context.remarks for act in remark.acts)
        slots, time = self.words.slots, self.layout.time
        acts, text = errand_in(
            text,
            referenced=bool(reference) or "request_errand" in self.kinds,
            underway=bool(begun or self.checked or self.offers) and not self.kinds & _ERRAND_QUESTIONS,
            day=slots[self.layout.day],
            time="" if time is None else slots[time],
        )
        leaving = any(cue.search(text) for cue in (intents.NO, intents.PARTING, intents.LEAVING))
        if "request_reference" in self.kinds and acts in ([], [Act("check_booking")]):
            acts, text = [], text * leaving
        elif "request_errand" in self.kinds and not acts:
            text = "no" * bool(leaving or intents.THANKS.search(text))
        if reference:
            acts.append(Act("give_reference", (Argument("", re.sub(r"\W", "", reference).lower()),)))
        return acts, text

    def _chosen(self, text: str) -> tuple[dict[int, list[tuple[str, ...]]], str]:
        """One of several offers, picked by its place."""
        for slot, values in self.offers.items():
            place = intents.PLACE.search(text)
            if (
                len(values) < 2
                or not place
                or re.search(r"\bnot\b|^1th,|^(?:later|earlier)\W*(?:please)?$", text)
            ):
                continue
            word = place["place"] or place["number"]
            if (
                slot == self.layout.day
                and word.isdigit()
                and place[0].endswith("th")
                and any(int(day[-2:]) == int(word) for day in values)
            ):
                continue
            number = int(word) - 1 if word.isdigit() else 0 if word.startswith("earl") else -1
            if number < len(values):
                return {slot: [(values[number],)]}, text.replace(place[0], "", 1)
        return {}, text

    def _questions(self, named: Named) -> list[Act]:
        """What a question names is not asked for, so its clause is taken out of the line."""
        facts, spec = self.words.spec.facts or {}, self.words.spec
        topics = {name: cue(re.escape(name.replace("_", " "))) for name in facts} | intents.TOPICS
        acts, line = [], named.line
        for clause in list(clauses(line.text)):
            asking = intents.ASKING.search(clause) or f"{clause}?" in line.text
            if found := [topic for topic, pattern in topics.items() if asking and pattern.search(clause)]:
                marks = [line.found[name] for name in Line.MARK.findall(clause)]
                about = [Argument(self.words.slots[m.slot], m.terms[0]) for m in marks if len(m.terms) == 1]
                for topic in found:
                    own = [
                        name
                        for name in facts
                        if topic in intents.TOPICS and intents.TOPICS[topic].search(name)
                    ]
                    if topic == "hours" and not (spec.hours or own or topic in facts):
                        acts.append(Act("request_info", (Argument("", self.words.slots[self.layout.day]),)))
                    else:
                        acts.append(Act("ask_about", (Argument("", (own or [topic])[0]), *about[:1])))
                if not re.search(r"\b(?:like|want|need|book)\b(?! to (?:know|ask))", clause):
                    line.text = line.text.replace(clause, "", 1)
        return list(dict.fromkeys(acts))

    def _open_wishes(self, named: Named, text: str) -> list[Act]:
        layout, wishes = self.layout, dict[int | None, str]()
        people = [layout.resource] if layout.resource is not None else self.focus
        focus = [slot for slot in self.focus if slot not in layout.texts]
        said = re.sub(r"any\w* else", "", text)
        for slot, name in enumerate(self.words.slots):
            if re.search(rf"\bany {re.escape(name)}\b", said) and slot not in layout.texts:
                wishes[slot] = ANY
        if intents.ANYONE.search(said) and not re.search(r"some\w+ else", text):
            wishes |= dict.fromkeys(people, ANY)
        if re.search(r"\b(?:anytime|whenever|all day)\b", said):
            wishes |= dict.fromkeys([layout.time, *(slot for slot in focus if slot == layout.day)], ANY)
        indifferent = INDIFFERENT.search(said) or (intents.ANYTHING.search(said) and "?" not in said)
        if indifferent and re.search(r"\bwho\b", said):
            wishes |= dict.fromkeys(people, ANY)
        elif indifferent and not wishes and not (named.wanted.keys() - set(focus)):
            wishes |= dict.fromkeys(focus, ANY)
        wishes |= {slot: ANY for slot in named.avoided if slot == layout.resource}
        wishes = {slot: term for slot, term in wishes.items() if slot not in named.wanted}
        if intents.EARLIEST.search(said) or intents.LATEST.search(said):
            order = EARLIEST if intents.EARLIEST.search(said) else LATEST
            of_day = (
                order == EARLIEST
                and layout.time not in focus
                and "1th thing" not in said
                and not (self.checked and "asap" not in said)
            )
            for open_slot in (layout.time, *([layout.day] if of_day or layout.time is None else [])):
                if open_slot is not None and not named.is_exact(open_slot):
                    wishes[open_slot] = order
        slots = self.words.slots
        pairs = tuple(
            Argument(slots[slot], term)
            for slot, term in wishes.items()
            if slot is not None and slot not in layout.texts
        )
        return [Act("wish_for", pairs)] if pairs else []

    def _agrees(self, named: Named, text: str) -> bool:
        """A yes may say again what was put, and nothing else."""
        put = self.checked | self.offers
        same = all(
            len(groups) == 1 and groups[0] == tuple(put.get(slot, ()))
            for slot, groups in named.wanted.items()
        )
        if not same or named.avoided or named.passed_over or named.question:
            return False
        return intents.is_yes(" ".join(Line.MARK.sub("", text).split()).strip(" ,"))

    def _agreement(self, given: list[Act]) -> list[Act]:
        for slot, values in self.offers.items():
            if len(values) > 1:  # the read-back will say which
                return [Act("provide_info", (Argument(self.words.slots[slot], values[0]),)), *given]
        return [Act("confirm_pos"), *given] if self.checked or self.offers or not self.kinds else []

    def _refusal(self, named: Named, text: str, stated: list[Act]) -> list[Act]:
        refusing = intents.NO.search(INDIFFERENT.sub("", text)) or (
            intents.OTHERS.search(text) and (self.checked or self.offers)
        )
        slots = []
        for slot, name in enumerate(self.words.slots):
            words = [name.replace("_", " "), *self.words.spec.synonyms.get(name, {}).get(name, ())]
            words += {self.layout.day: ["date"], self.layout.resource: ["someone else", "person"]}.get(
                slot, []
            )
            if cue(*map(re.escape, words)).search(text) and slot not in named.wanted:
                slots.append(Argument("", name))
        if slots and not stated and (refusing or len(self.asked) > 1):
            return (
                [Act("confirm_neg", tuple(slots))]
                if not self.offers or self.words.slots.index(slots[0].value) not in self.offers
                else [Act("confirm_neg")]
            )
        if intents.WHAT_IS_FREE.search(text) and not stated:
            who = (
                [self.layout.resource]
                if re.search(r"\bwho\b", text) and self.layout.resource is not None
                else self.focus
            )
            plural = [
                Argument("", name)
                for name in self.words.slots
                if re.search(rf"\b{re.escape(name)}s?\b", text)
            ]
            return [
                Act(
                    "request_info",
                    tuple(plural[:1] or [Argument("", self.words.slots[slot]) for slot in who[:1]]),
                )
            ]
        return [Act("confirm_neg")] if refusing and not stated else []

    def _faint(self, text: str) -> list[Act]:
        if intents.PARTING.search(text):
            return [Act("goodbye")]
        if self.checked or self.kinds & _ERRAND_QUESTIONS:
            return []
        known = [("greet", intents.GREETING), ("thank", intents.THANKS)]
        return [Act(kind) for kind, pattern in known if pattern.search(text)]
