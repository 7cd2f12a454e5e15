"""Lessons about one's word and one's manner: ultimatums, offers taken back, and insults."""

import re

from dialman.core.dialogue import Package
from dialman.core.feedback import Lesson
from dialman.corpus.format import Turn
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.disclosure import figures, sentences_of
from dialman.domains.negotiation.coaching.study import NOTICEABLE, Study
from dialman.domains.negotiation.coaching.talks import Move, Talks

EARLY_TURNS = 2  # of one's own, in which an ultimatum comes before any bargaining
_FINAL = re.compile(
    r"(?<!your )(?<!not my )(?<!n't my )\b(?:(?:final|last) (?:offer|price|word|move)(?! (?:was|of)\b)"
    r"|take it or leave it|as (?:far|high|low) as (?:i|we) (?:can|will) go"
    r"|(?:i|we) (?:can['’]?t|cannot|won['’]?t) (?:go|pay|take) (?:any )?"
    r"(?:below|above|over|under|higher|lower|more|less)"
    r"|(?:best|most|least|lowest|highest) (?:i|we) can (?:do|go|pay|take)|not a (?:penny|cent|dollar) (?:more|less))\b",
    re.IGNORECASE,
)
_OFFERED = re.compile(
    r"(?<!you )(?<!you have )(?<!you just )\b(?:(?:offered|quoted) (?:me|us)|have an(?:other)? offer (?:of|for)) N"
)
_INSULT = re.compile(
    r"\b(?:(?:you(?:['’]?re| are)?|ur) (?:(?:an?|such|so|being|just|really) )*"
    r"(?:crook|thief|liar|cheat|scammer|fraud|idiot|moron|fool|jerk|clown|stupid|dumb|pathetic|greedy)"
    r"|shut up|screw you|fuck (?:you|off)|go to hell)\b",
    re.IGNORECASE,
)


def _ultimatums(talks: Talks) -> list[Move]:
    return [move for move in talks.mine if move.stand and move.said.english and _is_final(move, talks)]


def _is_final(move: Move, talks: Talks) -> bool:
    """In "I can't go above 9,000, so how about 8,000?", it is not the offer that is final."""
    offered = {float(option) for issue, option in move.stand.items() if issue in talks.scenario.ranges}
    return any(
        _FINAL.search(sentence) and not (talks.limit and {value for value, _ in figures(sentence)} - offered)
        for sentence in sentences_of(move.said)
    )


def empty_ultimatum(study: Study) -> Lesson | None:
    talks = study.talks
    for move in _ultimatums(talks):
        later = [each for each in talks.mine if each.turn > move.turn]
        given = sum(each.step for each in later)
        # To accept something close by is no climb-down.
        if given > (
            0 if any(each.offer and each.step > 0 for each in later) else 2 * NOTICEABLE * study.stake
        ):
            happened = (
                f"You called that your last word, and then gave up {study.amount(given)} more. "
                "That teaches them not to believe you."
            )
            better = study.offer(move.stand, sentences.FOR_NOW)
            return study.lesson("empty_ultimatum", move, happened, given, better, [move])
    return None


def false_alternative(study: Study) -> Lesson | None:
    """In a haggle, one's limit is one's best alternative."""
    talks = study.talks
    for move in talks.mine if talks.limit else ():
        for value, words in figures(move.said.said) if move.said.english else ():
            beyond = (value - study.limit_value) * (1 if talks.limit and talks.limit.wants_more else -1)
            if _OFFERED.search(words) and beyond > NOTICEABLE * abs(study.limit_value):
                happened = (
                    f"You claimed an offer that you did not have: your best alternative was {study.walk_away}. "
                    "You may keep it secret, but to invent one is to lie, and they may tell you to take it."
                )
                return study.lesson(
                    "false_alternative", move, happened, None, study.counter(move, sentences.DODGE)
                )
    return None


def early_ultimatum(study: Study) -> Lesson | None:
    talks, zone = study.talks, study.zone
    early = [move for move in _ultimatums(talks) if move in talks.mine[:EARLY_TURNS]]
    if not (zone and early) or talks.deal:
        return None
    move, happened = early[0], "You gave an ultimatum before you knew what they could accept"
    if talks.is_whole(move.stand) and zone.gains(move.stand)[1] < 0:
        happened += ", and it was worse for them than no deal"
    happened += f". {study.even.capitalize()} would have gained you {study.amount(zone.fair)}."
    better = study.offer(study.asking(study.ambition, move), sentences.OPENING)
    return study.lesson("early_ultimatum", move, happened, zone.fair, better, [move])


def insult(study: Study) -> Lesson | None:
    rude = [move for move in study.talks.mine if move.said.english and _INSULT.search(move.said.said)]
    if not rude:
        return None
    happened = "That attacked the person and not the offer. People concede less to someone who insults them."
    return study.lesson("insult", rude[0], happened, None, sentences.ASK_CALMLY, rude)


def took_offer_back(study: Study) -> Lesson | None:
    talks = study.talks
    for move in talks.my_offers:
        earlier = [each for each in talks.my_offers if each.turn < move.turn]
        if accepted := talks.withdrawn(move):
            said, was = accepted
            happened = "They had accepted your offer, and you backed out to ask for {} more."
        elif earlier:
            said, was = earlier[-1].said, earlier[-1].offer
            happened = "You asked for {} more than in your last offer, and gave nothing for it."
        else:
            continue
        if (more := _taken_back(study, move, said, was)) and not (
            talks.is_whole(was) and talks.gain(was) < 0
        ):
            happened = f"{happened.format(study.amount(more))} That costs trust, and often the deal."
            better = study.offer(was, sentences.STANDING) if talks.gain(was) else sentences.ASK_ROOM
            return study.lesson("took_offer_back", move, happened, None, better, [move])
    return None


def _taken_back(study: Study, move: Move, said: Turn, was: Package) -> float:
    """The points by which an offer only raises an earlier one. To correct a misreading is not to raise it."""
    talks, theirs = study.talks, study.talks.facing(move)
    rises = {
        issue: talks.points({issue: option}) - talks.points({issue: was[issue]})
        for issue, option in move.offer.items()
        if issue in was
    }
    if (
        move.step > 0
        or min(rises.values(), default=0) < 0
        or move.offer.keys() - was.keys() - talks.held(move).keys()
    ):
        return 0.0
    return sum(
        rise
        for issue, rise in rises.items()
        if move.offer[issue] != theirs.get(issue) and _names(study, said, issue, was[issue])
    )


def _names(study: Study, said: Turn, issue: str, option: str) -> bool:
    if not said.english:
        return "or" not in " ".join(said.acts).split()
    if issue in study.scenario.ranges:
        return any(value == float(option) for value, _ in figures(said.said))
    return study.scenario.value(issue, option).casefold() in said.said.casefold()
