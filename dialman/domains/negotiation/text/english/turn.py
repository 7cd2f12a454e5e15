"""A negotiator's line as a turn of speech acts."""

import re
from collections.abc import Iterator, Sequence

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.commitment import Commitment
from dialman.domains.negotiation.text.english.expecting import borne_out, leaning, mark_sums
from dialman.domains.negotiation.text.english.replies import issue_alone, named_in_answer, option_pointed_to
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.talk import talk_in
from dialman.domains.negotiation.text.english.weights import tagger
from dialman.errors import UnclearError
from dialman.language.lexicon import Lexicon
from dialman.language.reading import NOT_FOLLOWED, Context, DoubtError
from dialman.language.tagger import Kind, Stretch, Word
from dialman.language.vocabulary import vocabulary_of
from dialman.language.words import words_of

# What is said instead, where a scenario lacks an act.
STAND_INS = {
    "ask_reason": "ask_preference",
    "ask_offer": "ask_preference",
    "ask_preference": "release_turn",
    "ask_concession": "reject",
    "threaten": "reject",
    "walk_away": "reject",
    "cite_alternative": "provide_argument",
    "state_preference": "provide_argument",
    "state_indifference": "acknowledge",
    "small_talk": "acknowledge",
    "greet": "acknowledge",
}
_THUMBS_UP = re.compile("[👍👌🤝✅]")
_LEAD = re.compile(
    r"(?P<no>no (?=i |we |you |keep )|(?:no|neither) [,.] (?=i meant? )|neither [,.] )?"
    r"(?:i (?:meant? |(?:just |already )?said (?=ill |i (?:will|am|can|would) )))?"
)
_ANSWERED = ("ask_offer", "ask_concession")  # by the speaker's own offer on that issue
_ORDER = ("greet", "accept", "reject", "rebut_argument")  # these open a turn, as they answer the last
_FAINT = ("acknowledge", "small_talk", "release_turn")  # these are said only where nothing else is


def read_turn(line: str, lexicon: Lexicon, context: Context) -> list[Act]:
    """Raises `UnclearError`, whose message asks what was meant."""
    words = _without_lead(_words(line, lexicon)) or _words("ok" if _THUMBS_UP.search(line) else "", lexicon)
    table = Table(lexicon, context)
    if not words:
        return available([Act("small_talk")], lexicon.kinds)
    if (doubt := context.doubt) and len(doubt.topics) > 1 and (issue := issue_alone(words, doubt)):
        return read_turn(doubt.line, lexicon, context._replace(doubt=doubt._replace(topics=[issue])))
    if doubt and len(doubt.topics) == 1 and (option := option_pointed_to(words, doubt, table)):
        return [table.offer([{**doubt.terms, doubt.topics[0]: option}])]
    mark_sums(line, words, table)
    tagged = tagger().tag(words, leaning(words, table))
    if not any(map(_is_known, words)) and not _is_interjection(tagged.stretches[0]):
        raise UnclearError(NOT_FOLLOWED)
    tagged = tagged._replace(stretches=borne_out(tagged.stretches, table))
    if answer := named_in_answer(tagged.stretches, table):
        return available(answer, lexicon.kinds)
    talk = [*_answers(tagged.stretches, table), *talk_in(tagged, table)]
    try:
        committed = Commitment(tagged.stretches, table, dict(doubt.terms) if doubt else {}).acts()
    except DoubtError as error:
        guess = _turn(talk, error.doubt.guess, lexicon) if error.doubt.guess else ()
        raise DoubtError(
            error.doubt._replace(line=line, guess=guess, sure=_turn(talk, [], lexicon))
        ) from None
    return _turn(talk, committed, lexicon)


def with_unsaid_terms(acts: Sequence[Act], lexicon: Lexicon, context: Context) -> list[Act]:
    """People name only what changes. So a concession keeps the rest of the speaker's last offer, and any other
    offer the terms on which both sides' last offers agree.
    """
    table = Table(lexicon, context)
    agreed = dict(table.own.items() & table.theirs.items())

    def filled(package: Package) -> Package:
        return (table.own if table.gives_ground(package) else agreed) | package

    return [
        table.offer([*map(filled, table.packages(act, own=True))]) if act.kind == "offer" else act
        for act in acts
    ]


def _without_lead(words: list[Word]) -> list[Word]:
    """The tagger lets "no, I meant" colour the terms that follow, so it gets them apart."""
    lead = _LEAD.match(" ".join(word.text for word in words) + " ")
    rest = words[len(lead[0].split()) :] if lead else []
    if not (lead and lead[0] and any(word.kind is not Kind.PLAIN for word in rest)):
        return words
    return [Word("no"), Word(","), *rest] if lead["no"] else rest


def _words(line: str, lexicon: Lexicon) -> list[Word]:
    return words_of(line, vocabulary_of(lexicon), tagger().knows)


def available(acts: Sequence[Act], kinds: Sequence[str]) -> list[Act]:
    """The acts, each replaced by the nearest that the scenario has."""
    found = []
    for kind, arguments in acts:
        while kind not in kinds and kind in STAND_INS:
            kind = STAND_INS[kind]
            arguments = arguments if kind == "ask_preference" else ()
        found += [Act(kind, arguments)] * (kind in kinds)
    return list(dict.fromkeys(found))


def _turn(talk: Sequence[Act], committed: Sequence[Act], lexicon: Lexicon) -> list[Act]:
    if Act("walk_away") in committed:
        return list(committed)
    if committed:  # "final offer" turns nothing down
        talk = [act for act in talk if act.kind != "threaten" or act.kind in lexicon.kinds]
    named = {Argument("", name) for act in committed for name, _ in act.arguments}
    talk = [act for act in talk if act.kind not in _ANSWERED or not named & {*act.arguments}]
    acts = available([*talk, *committed], lexicon.kinds)
    if any(act.kind == "accept" for act in acts):
        acts = [act for act in acts if act.kind != "reject"]
    arguments = [act for act in acts if act.kind == "provide_argument"]
    acts = [act for act in acts if act not in arguments[1:]]
    firm = [act for act in acts if act.kind not in _FAINT]
    firm.sort(key=lambda act: _ORDER.index(act.kind) if act.kind in _ORDER else len(_ORDER))
    faint = sorted(acts, key=lambda act: act.kind != "release_turn")[:1]
    return firm or faint or available([Act("small_talk")], lexicon.kinds)


def _answers(stretches: Sequence[Stretch], table: Table) -> Iterator[Act]:
    """Those that commit to nothing. A bare yes or no answers a question before an offer."""
    questioned = "ask_preference" in table.heard and table.asked and "offer" not in table.heard
    # To stand by an offer that is not known is only to turn theirs down.
    refusing = ["reject", "leave"] + ["repeat"] * (table.is_open and not table.own and len(stretches) == 1)
    for stretch in stretches:
        bare = len(stretch.words) <= 4 and stretch.words[0].text in ("yes", "no", "not")
        if questioned and bare and stretch.label in ("yes", "reject"):
            kind = "state_preference" if stretch.label == "yes" else "state_indifference"
            yield Act(kind, (Argument("", table.asked[0]),))
        elif stretch.label in refusing or (table.is_open and re.match(r"no [,.\d]", stretch.text)):
            yield Act("reject")
        elif stretch.label == "wait":
            yield Act("release_turn")
        elif stretch.label in ("agree", "ack", "yes"):
            yield Act("acknowledge")


def _is_known(word: Word) -> bool:
    return word.kind is not Kind.PLAIN or tagger().knows(word.text)


def _is_interjection(stretch: Stretch) -> bool:
    """As "brb" and "heyyy" are. Another word that nobody knows is more likely a slip for a typed act."""
    is_clipped_or_drawn_out = re.fullmatch(r"\w{1,5}|.*(\w)\1\1.*|(?:h[ae])+h?", stretch.words[0].text)
    return stretch.label != "nonsense" and bool(is_clipped_or_drawn_out or stretch.label == "greet")
