"""What the person who wants a booking says: values, answers and questions."""

import re
from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.domains.booking.text.english.slots import Values, values_in
from dialman.errors import UnclearError
from dialman.language import answers, cues
from dialman.language.clauses import Clause, which
from dialman.language.thesaurus import ORDINALS
from dialman.language.vocabulary import Vocabulary

CHECKS = frozenset(["confirm_explicit", "confirm_booking"])

_GIVING_UP = cues.cue(
    r"never ?mind|forget (?:it|about it)|i give up|(?:call|try|ring) (?:back|again|later|elsewhere)",
    r"cancel (?:it all|everything|the whole)|walk(?:ing)? away|hang(?:ing)? up|leave it for now",
    r"not (?:want|need) (?:an|the|a) (?:appointment|booking|reservation) (?:any ?more|after all)",
)
_DECLINING = cues.cue(
    r"^(?:no|not)(?! TOPIC)|neither|none of|too (?:early|late|soon)|i am (?:busy|away|working)",
    r"not(?: \w+){0,2} (?:work|suit|right|correct|good|ok|possible|make|do|what|want|free|available|book|like"
    r"|need)",
)
_CORRECTING = cues.cue(
    r"change|instead|actually|i (?:said|meant)|(?:some|any)(?:thing|one|where|body) (?:else|later|earlier)",
    r"another|different|other(?! than)|others|alternatives?|more options|what else",
)
# A change in words that the scenario has no value for, as in "yes, on Saturday".
_ANOTHER_WISH = cues.cue(r"^(?:on|at|with|in|after|before)|make it|today|tomorrow|next|\w{3,6}day|weekend")
_ANY = cues.cue(r"any\w*|either|whatever|whichever|whenever|not (?:mind|care|matter)")
_NO_PREFERENCE = cues.cue(_ANY.pattern, "earliest|soonest|as soon as|asap|not know|not sure")
_PLACES = {**ORDINALS, "earlier": 0, "earliest": 0, "soonest": 0, "later": -1, "latest": -1}
_PLACE = re.compile(
    rf"(?:^|\bthe )({'|'.join(_PLACES)})(?: (?:one|option|slot|TOPIC|please|is|sounds|works|would|suits)\b|$)"
    r"|\b(?:option|number) (\d)\b"
)
_WHAT_IS_FREE = cues.cue(
    r"(?:what|which|when|TOPIC).* (?:free|available|open|have|got|options|choices)|availability"
)


def caller_acts(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    put: Values = {}
    for name, value in dict.fromkeys(argument for act in after for argument in act.arguments):
        if name in vocabulary.topics:
            put.setdefault(name, []).append(value)
    offered = {name for act in after if act.kind == "offer" for name, _ in act.arguments}
    choices = {name: values for name, values in put.items() if name in offered and len(values) > 1}
    asked = {name or value for act in after if act.kind == "request_info" for name, value in act.arguments}

    chosen = _chosen(clauses, choices, vocabulary)
    wanted, unwanted = (chosen, {}) if chosen else values_in(clauses, vocabulary, asked | offered or put, put)
    given = {name: values[0] for name, values in wanted.items() if len(values) == 1}
    if not wanted and cues.found(_GIVING_UP, clauses):
        return [Act("walk_away")]
    for name in wanted if not given else ():
        # The next line is read without this one, so "morning" alone would not settle "Monday".
        raise UnclearError(f"{which(vocabulary.topics[name], wanted[name])} Say it in full.")

    acts = []
    answer = _answer(clauses, after, put, given, unwanted) if not chosen else None
    if answer is False:
        acts.append(Act("confirm_neg"))
    elif answer and choices and not given:
        name, values = next(iter(choices.items()))
        raise which(vocabulary.topics[name], values)
    elif answer and not choices:
        acts.append(Act("confirm_pos"))
        given = {name: value for name, value in given.items() if name not in put}
    if given:
        pairs = (Argument(name, given[name]) for name in vocabulary.topics if name in given)
        acts.append(Act("provide_info", tuple(pairs)))
    for clause in clauses:
        if clause.asked and not clause.options and _WHAT_IS_FREE.search(clause.text):
            acts.append(
                Act("request_info", tuple(Argument("", name.topics[0]) for name in clause.named[-1:]))
            )
    if not acts and asked and cues.found(_NO_PREFERENCE, clauses) and not unwanted:
        slots = (Argument("", name) for name in vocabulary.topics if name in asked)
        acts.append(Act("request_info", tuple(slots)))
    return acts


def _answer(
    clauses: Sequence[Clause], after: Sequence[Act], put: Values, given: dict[str, str], unwanted: Values
) -> bool | None:
    """The line's yes or no to what the partner put forward, if it has one."""
    kinds = {act.kind for act in after}
    checking = bool(kinds & CHECKS)
    answerable = checking or "offer" in kinds or not after or (bool(put) and "request_info" not in kinds)
    changed = any(name in put and value not in put[name] for name, value in given.items())
    if any(map(answers.says_no, clauses)) or (changed and checking):
        return False
    if put or (answerable and not given):
        statements = [clause for clause in clauses if not clause.asked and not _ANY.search(clause.text)]
        if (
            any(set(values) & set(put.get(name, values)) for name, values in unwanted.items())
            or cues.found(cues.REFUSAL, statements)
            or cues.found(_DECLINING, statements)
            or (after and cues.found(_CORRECTING, clauses) and (checking or not given))
        ):
            return False
    if answerable and not (changed or unwanted or (given and not after)) and _is_yes(clauses):
        return True
    return None


def _is_yes(clauses: Sequence[Clause]) -> bool:
    yeses = [clause for clause in clauses if answers.says_yes(clause)]
    rest = [clause for clause in clauses if clause not in yeses and not answers.is_courtesy(clause)]
    if not yeses or answers.has_reservation(clauses):
        return False
    if any(clause.asked and (clause.mentions or len(clause.words) < 3) for clause in rest):
        return False
    if any(_ANOTHER_WISH.search(clause.text) and not clause.options for clause in rest):
        return False
    # "Right, ..." and "ok, ..." may open any sentence at all.
    firm = any("yes" in clause.words or not answers.is_weak(clause) for clause in yeses)
    return firm or all(clause.options or clause.asked or "book" in clause.words for clause in rest)


def _chosen(clauses: Sequence[Clause], choices: Values, vocabulary: Vocabulary) -> Values:
    """One of the values on offer, picked by its place or left to the receptionist."""
    for clause in clauses if choices else ():
        text = clause.text.replace("OPTION", "".join(mention.said for mention in clause.options[:1]), 1)
        place = _PLACE.search(text)
        if re.search(r"first TOPIC (?:i|we)\b", text) or (text == "first" and any(c.asked for c in clauses)):
            continue
        if place and not cues.NEGATION.search(text):
            position = _PLACES[place[1]] if place[1] else int(place[2]) - 1
        elif _ANY.search(text) and not (clause.asked or clause.options or cues.found(_CORRECTING, clauses)):
            if cues.NEGATION.search(re.sub(r"not (?:mind|care|matter)", "", text)):
                continue
            position = 0
        else:
            continue
        name, values = next(iter(choices.items()))
        if position >= len(values):
            raise which(vocabulary.topics[name], values)
        others = values_in([other for other in clauses if other is not clause], vocabulary, (), {})
        return others.wanted | {name: [values[position]]}
    return {}
