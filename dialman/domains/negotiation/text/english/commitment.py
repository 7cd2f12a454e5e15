"""What a line commits its speaker to: an offer, an acceptance or leaving. In doubt, it asks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.allusions import issues_in
from dialman.domains.negotiation.text.english.assent import (
    KEEPING,
    after_agreeing,
    has_assent,
    is_met_condition,
    is_reserved,
    kept_of,
)
from dialman.domains.negotiation.text.english.caution import RECAP, is_refused, is_suspect
from dialman.domains.negotiation.text.english.earlier import (
    OWN_OFFER,
    agrees_on_condition,
    ask_about_old_offer,
    ask_about_the_rest,
    ask_whose_rest,
    builds_on_own,
    is_out_of_turn,
    keeps_the_rest,
    whose_base,
)
from dialman.domains.negotiation.text.english.leftovers import unread_parts
from dialman.domains.negotiation.text.english.proposal import OFFERING, Proposal, proposal_in, terms_of
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.terms import Terms, issues_of
from dialman.language.reading import Doubt, DoubtError
from dialman.language.tagger import Kind, Stretch
from dialman.language.thesaurus import ORDINALS
from dialman.text import listed, quoted

# The least chance at which each is taken without a question.
SURE_OF_OFFER, SURE_OF_TERM, SURE_OF_ENDING = 0.5, 0.55, 0.75
SURE_OF_ECHO = 0.9  # people repeat the partner's terms to mock or query them more often than to offer them
CERTAIN = 0.93  # of an acceptance that has no word of assent

_ASSENTING = ("accept", "yes")
_ASIDES = frozenset(["yes", "chat", "greet"])
_HOLDING_BACK = frozenset(["reject", "wait", "askmove", "threat", "leave", "keep", "alternative"])
_PLACES = ("first", "second", "third", "fourth")
_ACCEPT = Act("accept")

_CONDITION = re.compile(r"\b(?:but|if|unless|only|except|however|though)\b")
_ADDING = re.compile(r"(?:(?:no|yes|ok) (?:[,.] )?)?(?:with|and|plus|also)\b")
_THE_WHOLE = re.compile(r"\b(?:deal|it|that|offer|done|sold|sign)\b|\b(?:i|we) (?:accept|agree)\W*$")
_CLOSING_QUESTION = re.compile(
    r"\b(?:(?:do|have) we (?:have|got)|is (?:it|that)) (?:a deal|an agreement)\b(?! break)|[,.] deal \?$"
)


class Commitment:
    """Its methods raise `DoubtError`. `earlier` has the terms of a line that the speaker was asked about."""

    def __init__(self, stretches: Sequence[Stretch], table: Table, earlier: Package) -> None:
        self._stretches, self._table, self._earlier = stretches, table, earlier
        self._labels = {stretch.label for stretch in stretches}
        self._text = " ".join(stretch.text for stretch in stretches)
        self._choices = table.standing if table.is_open and len(table.standing) > 1 else []
        self._theirs = table.offered

    def acts(self) -> list[Act]:
        ask_about_old_offer(self._text, self._table)
        proposal = proposal_in(self._stretches, self._table)
        if choice := self._choice(proposal):
            return choice
        is_likely = self._chance(*OFFERING) > 0.8 if "reason" in self._labels else proposal.chance > 0.5
        if any(
            terms.package or (is_likely and (terms.question or terms.unread)) for terms in proposal.drafts
        ):
            return self._offer(proposal)
        if wished := [issue for terms in proposal.drafts for issue in terms.wished]:
            return [Act("ask_concession", (Argument("", wished[0]),))]
        if "repeat" in self._labels and self._table.own:
            return self._offer_instead(Terms(self._table.own), self._chance("repeat"))
        if self._labels & {*_ASSENTING} and OFFERING[0] in self._labels and self._table.is_open:
            raise self._doubt_of_accepting(self._theirs)  # it may have a condition that was not read
        if self._labels & {*_ASSENTING} and not self._labels & _HOLDING_BACK:
            return self._acceptance()
        if "leave" in self._labels and "walk_away" in self._table.kinds:
            return self._departure()
        kept = [word for stretch in self._stretches if stretch.label == "keep" for word in stretch.words]
        excepted = dropwhile(lambda word: word.text not in ("apart", "except", "but"), kept)
        # "I would like some of the water", "all fine apart from the car"
        if named := issues_in([*proposal.words, *excepted], self._table):
            kind = "ask_concession" if self._theirs or self._table.divided else "ask_offer"
            return [Act(kind, (Argument("", named[0]),))]
        if proposal.chance > 0.6 and (len(self._stretches) == 1 or "keep" in self._labels):
            raise DoubtError(Doubt(f"What are you offering? {self._issues()}"))
        return self._closing_question() if _CLOSING_QUESTION.search(self._text) else []

    def _closing_question(self) -> list[Act]:
        """ "Do we have a deal?" is about the last offer, whoever made it."""
        table = self._table
        if table.is_open:
            raise self._doubt_of_accepting(self._theirs)
        if table.own:
            question = f"Are you offering {table.said([table.own])} again?"
            raise DoubtError(Doubt(question, guess=[table.offer([table.own])]))
        return [Act("ask_offer")]

    def _chance(self, *labels: str) -> float:
        return max(stretch.chance(*labels) for stretch in self._stretches)

    def _issues(self) -> str:
        labels = [f"the {scale.label}" for scale in self._table.scales.values()]
        return f"Only {listed(labels, 'and')} can be settled here."

    def _choice(self, proposal: Proposal) -> list[Act]:
        """One of the partner's several packages, taken by its place: "the second one"."""
        said = re.sub(r"option ([1-4])", lambda option: _PLACES[int(option[1]) - 1], self._text)
        said = OWN_OFFER.sub("", said)
        pairs = pairwise(["", *said.split()])
        places = [
            ORDINALS[text] for before, text in pairs if text in ORDINALS and before not in ("my", "our")
        ]
        if (
            not self._choices
            or len(places) != 1
            or places[0] >= len(self._choices)
            or "reject" in self._labels
        ):
            return []
        chosen = self._choices[places[0]]
        if any(terms.package.items() - chosen.items() for terms in proposal.drafts):
            self._theirs, self._labels = chosen, self._labels | {"keep"}  # "the first, but with a car"
            return []
        choosing = (*OFFERING, *_ASSENTING, "prefer")
        if self._labels - _ASIDES - {*choosing} or self._chance(*choosing) < SURE_OF_ENDING:
            raise self._doubt_of_accepting(chosen)
        return [self._taking(chosen)]

    def _taking(self, package: Package) -> Act:
        if not self._choices:
            return _ACCEPT
        return Act("accept", (Argument("", _PLACES[self._choices.index(package)]),))

    def _doubt_of_accepting(self, package: Package) -> DoubtError:
        verb = "agreeing" if self._table.divided else "accepting"
        return DoubtError(
            Doubt(f"Are you {verb} {self._table.said([package])}?", guess=[self._taking(package)])
        )

    def _offer(self, proposal: Proposal) -> list[Act]:
        packages = self._packages(proposal.drafts)
        strange = [text for terms in proposal.drafts for text in terms.unread]
        if unread := " ".join(strange or unread_parts(proposal.words, packages, self._table)):
            rest = f"Are you offering {self._table.said(packages)}, without it?"
            question = f"I could not place {quoted(unread)}. {self._issues()} "
            if not packages:
                raise DoubtError(Doubt(f"{question}What are you offering?"))
            # The answer may give the term in other words, and what was read then still stands.
            read = packages[0] if len(packages) == 1 else {}
            raise DoubtError(Doubt(question + rest, guess=self._with_their_offer(packages), terms=read))
        is_echo = len(packages) == 1 and packages[0].items() <= self._theirs.items()
        is_sure = proposal.chance >= (SURE_OF_ECHO if is_echo else SURE_OF_OFFER)
        if is_echo and (is_refused(proposal.words) or (not is_sure and self._objects())):
            return [Act("reject")]
        if len(packages) == 1 and proposal.drafts[0].from_own and "keep" not in self._labels:
            packages = [whose_base(self._text, proposal.drafts[0], self._table)]
        # Nobody sets a condition that gains them nothing.
        is_sure &= not (is_echo and " if " in f" {self._text}" and "keep" not in self._labels)
        is_sure &= self._chance(*OFFERING, *_ASSENTING, "keep", "threat", "reason", "prefer") >= SURE_OF_TERM
        is_sure &= min(terms.certainty for terms in proposal.drafts) >= SURE_OF_TERM
        is_sure &= not is_suspect(self._stretches, packages, proposal.words, self._table)
        is_sure &= not is_out_of_turn(packages[0], self._table)
        restates = is_echo and "accept" in self._labels and not self._choices
        if restates and self._table.is_open and self._chance("accept") > SURE_OF_ECHO:
            packages, is_sure = [self._theirs], not _CONDITION.search(self._text)  # "90k is fair. I accept"
        if len(packages) == 1 and self._table.is_open and packages[0] in self._table.standing:
            is_qualified = any(word.chance("new") > 0.5 for word in proposal.words)
            is_qualified |= bool(RECAP.match(self._text))
            if not is_sure or is_qualified or self._labels & _HOLDING_BACK - {"keep"}:
                raise self._doubt_of_accepting(packages[0])
            return [self._taking(packages[0])]
        acts = self._with_their_offer(packages)
        # "All but the car" changes something, so it was misread if it comes to their very offer.
        is_theirs = acts == [self._table.offer([self._theirs])] != [self._table.offer(packages)]
        if is_theirs and self._table.is_open and is_met_condition(self._text):
            if not is_sure:
                raise self._doubt_of_accepting(self._theirs)
            return [self._taking(self._theirs)]
        if is_theirs or not is_sure:
            raise DoubtError(Doubt(f"Are you offering {self._table.said(packages)}?", guess=acts))
        return acts

    def _packages(self, drafts: Sequence[Terms]) -> list[Package]:
        for terms in drafts:
            if terms.question:
                read = {name: option for name, option in terms.package.items() if name not in terms.unclear}
                doubt = Doubt(terms.question, topics=terms.unclear, choices=terms.choices)
                raise DoubtError(doubt._replace(terms=self._earlier | read))
        packages = [terms.package for terms in drafts if terms.package]
        adds = self._earlier and not self._table.doubted and _ADDING.match(self._text)
        if len(packages) == 1 and (adds or packages[0].keys() & set(self._table.doubted)):
            return [self._earlier | packages[0]]
        return packages

    def _objects(self) -> bool:
        """Whether the line, if it is no offer, is above all a complaint."""
        odds = Counter[str]()
        for stretch in self._stretches:
            odds.update({label: chance for label, chance in stretch.chances.items() if label not in OFFERING})
        return odds.most_common(1)[0][0] == "reject"

    def _with_their_offer(self, packages: list[Package]) -> list[Act]:
        """A yes with a change accepts nothing: it offers the partner's terms with that change."""
        table, theirs = self._table, self._theirs
        if table.own and ("repeat" in self._labels or builds_on_own(self._text, packages[0], table)):
            return [table.offer([table.own | package for package in packages])]
        if table.is_open and not any(package.keys() & theirs.keys() for package in packages):
            agrees = (
                self._chance(*_ASSENTING, "keep") > SURE_OF_ENDING
                and has_assent(self._text)
                and not self._choices
            )
            reserves = "reject" in self._labels or _CONDITION.search(self._text)
            return [_ACCEPT] * (agrees and not reserves) + [table.offer(packages)]
        if len(packages) == 1 and (further := after_agreeing(self._stretches, packages[0], table)):
            return [_ACCEPT, table.offer([further])]
        keeps = "keep" in self._labels or (
            "accept" in self._labels and self._chance("accept") > SURE_OF_ENDING
        )
        words = [word for stretch in self._stretches for word in stretch.words]
        may_keep = sum(word.labels["keep"] > KEEPING for word in words) > 1
        keeps |= (
            may_keep and kept_of(theirs, words, packages[0], table) != theirs
        )  # the line names what it keeps
        keeps |= table.is_open and agrees_on_condition(self._text)
        if keeps_the_rest(self._text):
            ask_whose_rest(self._text, packages, table)
        if (keeps or keeps_the_rest(self._text)) and "reject" not in self._labels:
            packages = [kept_of(theirs, words, package, table) | package for package in packages]
        else:
            ask_about_the_rest(self._text, packages, table, may_keep=may_keep)
        return [table.offer(packages)]

    def _acceptance(self) -> list[Act]:
        table, theirs, chance = self._table, self._theirs, self._chance(*_ASSENTING, "keep")
        words = [word for stretch in self._stretches if stretch.label in _ASSENTING for word in stretch.words]
        terms = terms_of(words, table)
        if terms.package.items() == theirs.items():  # to offer the same again would be to accept as well
            chance = self._chance(*_ASSENTING, *OFFERING)
        picked = [package for package in self._choices if terms.package.items() <= package.items()]
        if len(picked) == 1:
            theirs = picked[0]
        elif self._choices and picked:
            options = ", or ".join(table.said([package]) for package in picked)
            raise DoubtError(Doubt(f"Which are you taking: {options}?"))
        # A yes to other terms is an offer of them, and a yes to one issue of several is no yes to all.
        if not terms.package.items() <= theirs.items():
            return self._offer_instead(terms, self._chance(*_ASSENTING, *OFFERING))
        if terms.question and any(word.kind is Kind.NUMBER for word in words) and not table.divided:
            raise DoubtError(Doubt(terms.question, topics=terms.unclear))
        named = {
            issues_of(word)[0] for word in words if word.kind is Kind.TOPIC and word.chance("stray") < 0.5
        }
        part = {name: theirs[name] for name in theirs if name in named | terms.package.keys()}
        if part and part != theirs and not (table.divided or picked or _THE_WHOLE.search(self._text)):
            return self._offer_instead(Terms(part), self._chance(*_ASSENTING, *OFFERING))
        is_bare = "accept" not in self._labels
        if theirs and not (table.is_open or is_bare or "accept" in table.heard):
            return self._offer_instead(Terms(theirs), chance if part else 0)  # it is no longer on the table
        # Where it is known only that they refused something, the line is taken for what it says.
        is_unknown = table.is_unknown or (table.heard == {"reject"} and not (table.own or theirs or is_bare))
        if not is_unknown and (not table.is_open or (is_bare and "offer" not in table.heard)):
            return [Act("acknowledge")]
        if is_bare and self._labels - _ASIDES:
            return []
        # "Fair point, I'll grant you that" agrees with a reason.
        needed = SURE_OF_ECHO if self._labels & {"agree", "rebut", "nonsense"} else SURE_OF_ENDING
        if (
            chance >= needed
            and (has_assent(self._text) or (chance > CERTAIN and len(words) > 2))
            and words[-1].text != "?"
            and not (is_reserved(self._text) or (is_bare and table.asked))
        ):
            return [self._taking(theirs)]
        if theirs:
            raise self._doubt_of_accepting(theirs)
        return []

    def _offer_instead(self, terms: Terms, chance: float) -> list[Act]:
        packages = self._packages([terms])
        if chance < SURE_OF_ENDING or terms.certainty < SURE_OF_TERM:
            raise DoubtError(self._table.doubt_of_offering(packages))
        return [self._table.offer(packages)]

    def _departure(self) -> list[Act]:
        carries_on = self._labels & {"threat", "askmove", "askoffer", *OFFERING, *_ASSENTING}
        if carries_on or self._chance("leave") < SURE_OF_ENDING:
            raise DoubtError(Doubt("Are you leaving with no deal?", guess=[Act("walk_away")]))
        return [Act("walk_away")]
