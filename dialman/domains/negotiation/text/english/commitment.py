"""What a line commits its speaker to: an offer, an acceptance or leaving. In doubt, it asks."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.offers import terms_in
from dialman.domains.negotiation.text.english.shares import shares_in
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.talk import issues_in
from dialman.domains.negotiation.text.english.terms import Terms, is_meant, issues_of
from dialman.language.reading import Doubt, DoubtError
from dialman.language.tagger import Kind, Stretch, Word
from dialman.language.thesaurus import ORDINALS
from dialman.text import listed, quoted

# The least chance at which each is taken without a question.
SURE_OF_OFFER, SURE_OF_TERM, SURE_OF_ENDING = 0.6, 0.55, 0.75
SURE_OF_ECHO = 0.9  # people repeat the partner's terms to mock or query them more often than to offer them
_OFFERING = ("offer", "or")
_ASSENTING = ("accept", "yes")
_HOLDING_BACK = frozenset(["reject", "wait", "askmove", "threat", "leave", "keep", "alternative"])
_CONDITIONS = frozenset(["but", "if", "unless", "only", "except", "however", "though"])
_ASIDES = ("yes", "chat", "greet")
_OWN_OFFER = re.compile(r"\b(?:my|our) (?:last|previous|earlier|original|first) (?:offer|proposal)\b")
_ASSENT = frozenset(
    ["accept", "agree", "agreed", "deal", "fine", "good", "ok", "sure", "take", "works", "yes", "do"]
)
_GRUDGING = re.compile(r"^yes (, )?right\b|\b(whatever|would accept)\W*$|\bnot say no\b")
_CLOSING = frozenset(["deal", "it", "that", "offer", "done", "sold", "sign"])
_PLACES = ("first", "second", "third", "fourth")
_ACCEPT = Act("accept")


def commitment(stretches: Sequence[Stretch], table: Table, earlier: Package) -> list[Act]:
    """Raises `DoubtError`. `earlier` has the terms of a line that is being asked about."""
    labels = {stretch.label for stretch in stretches}
    assents = [stretch for stretch in stretches if stretch.label in _ASSENTING]
    if choice := _choice(stretches, table):
        return choice
    proposals = _proposals(stretches)
    drafts = [_read(words, table) for words in _alternatives(proposals)]
    _complete(drafts, proposals, table)
    chance = _chance_of_offer(proposals)
    if any(terms.package or (chance > 0.5 and (terms.question or terms.unread)) for terms in drafts):
        return _offer(drafts, chance, stretches, table, earlier)
    if wished := [issue for terms in drafts for issue in terms.wished]:
        return [Act("ask_concession", (Argument("", wished[0]),))]
    if assents and not labels & _HOLDING_BACK:
        return _acceptance(assents, stretches, table)
    if "leave" in labels and "walk_away" in table.kinds:
        chance = max(stretch.chance("leave") for stretch in stretches)
        if chance < SURE_OF_ENDING or labels & {"threat", "askmove", "askoffer", *_OFFERING, *_ASSENTING}:
            raise DoubtError(Doubt("Are you leaving with no deal?", guess=[Act("walk_away")]))
        return [Act("walk_away")]
    named = issues_in([word for stretch in proposals for word in stretch.words], table)
    if named:  # "I would like some of the water" names no terms, but asks for a move
        return [
            Act(
                "ask_concession" if table.standing or table.divided else "ask_offer",
                (Argument("", named[0]),),
            )
        ]
    if chance > SURE_OF_OFFER and len(stretches) == 1:
        raise DoubtError(Doubt(f"What are you offering? {_issues(table)}"))
    return []


def _proposals(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Besides those labelled so: a neighbour that may well be more of one, and any with a value that seems offered."""
    sure = [place for place, stretch in enumerate(stretches) if stretch.label in _OFFERING]
    return [
        stretch
        for place, stretch in enumerate(stretches)
        if place in sure
        or ({place - 1, place + 1} & {*sure} and stretch.chance(*_OFFERING) > 0.25)
        or any(
            word.kind is not Kind.PLAIN and is_meant(word) and _offering(word) > 0.5 for word in stretch.words
        )
    ]


def _complete(drafts: list[Terms], proposals: Sequence[Stretch], table: Table) -> None:
    """ "1,000 with parking, or 900 without" leaves out the name the second time."""
    for terms, words in zip(drafts[1:], _alternatives(proposals)[1:], strict=True):
        switches = [table.scales[name] for name in drafts[0].package if name not in terms.package]
        switches = [scale for scale in switches if scale.present and scale.absent]
        if len(switches) == 1 and (ending := {word.text for word in words[-3:]} & {"with", "without"}):
            terms.package[switches[0].name] = (
                switches[0].absent if "without" in ending else switches[0].present
            ) or ""


def _chance_of_offer(proposals: Sequence[Stretch]) -> float:
    """It is judged at the words that carry terms, where there are any."""
    words = [word for stretch in proposals for word in stretch.words if word.labels]
    words = [word for word in words if is_meant(word)] or words
    return fmean(_offering(word, "accept", "keep") for word in words) if words else 0.0


def _offering(word: Word, *also: str) -> float:
    return sum(word.labels[label] for label in (*_OFFERING, *also))


def _read(words: Sequence[Word], table: Table) -> Terms:
    return shares_in(words, table) if table.divided else terms_in(words, table)


def _issues(table: Table) -> str:
    labels = [f"the {scale.label}" for scale in table.scales.values()]
    return f"Only {listed(labels, 'and')} can be settled here."


def _alternatives(proposals: Sequence[Stretch]) -> list[list[Word]]:
    """The words of each package."""
    packages: list[list[Word]] = [[]]
    for stretch in proposals:
        for place, word in enumerate(stretch.words):
            if stretch.label == "or" and (place == 0 or (word.text == "or" and place > 1)):
                packages.append([])
            elif place == 0 and packages[-1]:
                packages[-1].append(Word("."))
            packages[-1].append(word)
    return [words for words in packages if words]


def _choice(stretches: Sequence[Stretch], table: Table) -> list[Act]:
    """One of the partner's several packages, taken by its place: "the second one"."""
    if len(table.standing) < 2 or not table.is_open:
        return []
    for stretch in stretches:
        said = re.sub(r"option (\d)", lambda option: _PLACES[min(int(option[1]), 4) - 1], stretch.text)
        places = [ORDINALS[text] for text in said.split() if text in ORDINALS]
        if len(places) == 1 and places[0] < len(table.standing) and stretch.label != "reject":
            chosen = table.standing[places[0]]
            others = {other.label for other in stretches if other is not stretch}
            if others & {*_OFFERING} or _read(stretch.words, table).package.items() - chosen.items():
                table.standing = [chosen]  # "the first, but with a car" changes that one
                return []
            if (
                others - {*_ASIDES, "accept"}
                or stretch.chance(*_OFFERING, *_ASSENTING, "prefer") < SURE_OF_OFFER
            ):
                raise DoubtError(
                    Doubt(f"Are you taking {table.said([chosen])}?", guess=[_taking(chosen, table)])
                )
            return [_taking(chosen, table)]
    return []


def _taking(package: Package, table: Table) -> Act:
    return Act("accept", (Argument("", _PLACES[table.standing.index(package)]),))


def _offer(
    drafts: list[Terms], chance: float, stretches: Sequence[Stretch], table: Table, earlier: Package
) -> list[Act]:
    for terms in drafts:
        if terms.question:
            read = {name: option for name, option in terms.package.items() if name not in terms.unclear}
            raise DoubtError(Doubt(terms.question, topics=terms.unclear, terms=earlier | read))
    packages = [terms.package for terms in drafts if terms.package]
    if len(packages) == 1 and packages[0].keys() & set(table.doubted):
        packages = [earlier | packages[0]]
    acts = _with_their_offer(packages, stretches, table) if packages else []
    unread = " ".join(text for terms in drafts for text in terms.unread)
    if unread:
        rest = (
            f"Are you offering {table.said(packages)}, without it?" if packages else "What are you offering?"
        )
        raise DoubtError(Doubt(f"I could not place {quoted(unread)}. {_issues(table)} {rest}", guess=acts))
    is_echo = packages[0].items() <= table.offered.items() and len(packages) == 1
    if is_echo and chance < SURE_OF_ECHO and _objects(stretches):
        return [Act("reject")]
    if acts == [_ACCEPT] and chance < SURE_OF_ECHO:
        raise DoubtError(_about_accepting(table))
    if (
        chance < (SURE_OF_ECHO if is_echo and stretches else SURE_OF_OFFER)
        or min(terms.certainty for terms in drafts) < SURE_OF_TERM
    ):
        raise DoubtError(Doubt(f"Are you offering {table.said(packages)}?", guess=acts))
    return acts


def _objects(stretches: Sequence[Stretch]) -> bool:
    """Whether the line, if it is no offer, is above all a complaint."""
    odds = Counter[str]()
    for stretch in stretches:
        odds.update({label: chance for label, chance in stretch.chances.items() if label not in _OFFERING})
    return bool(odds) and odds.most_common(1)[0][0] == "reject"


def _with_their_offer(packages: list[Package], stretches: Sequence[Stretch], table: Table) -> list[Act]:
    """ "Ok, but..." accepts nothing: it offers their terms with the change."""
    labels, theirs = {stretch.label for stretch in stretches}, table.offered
    if len(table.standing) > 1 and table.is_open and len(packages) == 1 and packages[0] in table.standing:
        return [_taking(packages[0], table)]
    if packages == [theirs] and table.is_open:
        if labels & _HOLDING_BACK - {"keep"}:
            raise DoubtError(_about_accepting(table))
        return [_ACCEPT]
    said = " ".join(stretch.text for stretch in stretches)
    if table.own and (
        _OWN_OFFER.search(said) or ("keep" in labels and packages[0].items() <= theirs.items())
    ):
        return [table.offer([table.own | package for package in packages])]
    if table.is_open and not any(package.keys() & theirs.keys() for package in packages):
        agreed = any(stretch.chance(*_ASSENTING, "keep") > SURE_OF_ENDING for stretch in stretches)
        conditional = any(word.text in _CONDITIONS for stretch in stretches for word in stretch.words)
        return [_ACCEPT] * (agreed and not conditional and "reject" not in labels) + [table.offer(packages)]
    if labels & {"keep", "accept"} and "reject" not in labels:
        packages = [theirs | package for package in packages]
    return [table.offer(packages)]


def _acceptance(assents: Sequence[Stretch], stretches: Sequence[Stretch], table: Table) -> list[Act]:
    words = [word for stretch in assents for word in stretch.words]
    terms, theirs = _read(words, table), table.offered
    chance = max(stretch.chance(*_ASSENTING) for stretch in assents)
    named = {issues_of(word)[0] for word in words if word.kind is Kind.TOPIC and word.chance("stray") < 0.5}
    picked = [package for package in table.standing if terms.package.items() <= package.items()]
    if len(table.standing) > 1 and table.is_open and len(picked) == 1 and chance > SURE_OF_ENDING:
        return [_taking(picked[0], table)]
    # A yes to other terms is an offer of them, and a yes to one issue of several is no yes to all.
    if terms.package and not terms.package.items() <= theirs.items():
        chance = max(stretch.chance(*_ASSENTING, *_OFFERING) for stretch in assents)
        return _offer([terms], chance, [], table, {})
    if terms.question and any(word.kind is Kind.NUMBER for word in words) and not table.divided:
        raise DoubtError(Doubt(terms.question, topics=terms.unclear))
    part = {name: theirs[name] for name in theirs if name in named | terms.package.keys()}
    closing = {word.text for word in words} & _CLOSING
    if part and part != theirs and not (table.divided or closing):
        return _offer([Terms(part)], chance, [], table, {})
    bare = all(stretch.label == "yes" for stretch in assents)
    if table.standing and not (table.is_open or bare or "accept" in table.heard):
        return _offer([Terms(theirs)], chance if terms.package else 0, [], table, {})  # it must be made anew
    if not table.is_unknown and (not table.is_open or (bare and "offer" not in table.heard)):
        return [Act("acknowledge")]
    if bare and any(stretch.label not in _ASIDES for stretch in stretches):
        return []
    if len(table.standing) > 1:
        options = ", or ".join(table.said([package]) for package in table.standing)
        raise DoubtError(Doubt(f"Which are you taking: {options}?"))
    # "Fair point, I'll grant you that" agrees with a reason.
    needed = (
        SURE_OF_ECHO
        if any(stretch.label in ("agree", "rebut", "nonsense") for stretch in stretches)
        else SURE_OF_ENDING
    )
    if chance < needed or words[-1].text == "?" or _is_reserved(stretches) or (bare and table.asked):
        if not theirs:
            return []
        raise DoubtError(_about_accepting(table))
    return [_ACCEPT]


def _is_reserved(stretches: Sequence[Stretch]) -> bool:
    """Whether a condition or a no comes after the last word of assent. No score is trusted against one."""
    texts = [word.text for stretch in stretches for word in stretch.words]
    last = max((place for place, text in enumerate(texts) if text in _ASSENT), default=len(texts))
    return bool(
        {*texts[last:]} & {"but", "if", "unless", "except", "no"} or _GRUDGING.search(" ".join(texts))
    )


def _about_accepting(table: Table) -> Doubt:
    verb = "agreeing" if table.divided else "accepting"
    return Doubt(f"Are you {verb} {table.said([table.offered])}?", guess=[_ACCEPT])
