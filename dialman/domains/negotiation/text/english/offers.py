"""The package that an offer's words name: by their values, or by changes from the last offers."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from dialman.domains.negotiation.text.english.earlier import is_out_of_turn
from dialman.domains.negotiation.text.english.multiples import add_multiples
from dialman.domains.negotiation.text.english.placing import CHANGES, as_shorthand, place_values
from dialman.domains.negotiation.text.english.scale import Amount, Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import (
    Terms,
    amount_at,
    is_exceeded,
    is_meant,
    issues_of,
    role_of,
    unknown_terms,
)
from dialman.domains.negotiation.text.english.trades import add_trades, is_burden
from dialman.language.tagger import Kind, Word
from dialman.language.units import PERCENT
from dialman.text import listed, quoted

_DEMAND = re.compile(r"\b(?:if|can|could|would|will|and) you(?: (?!i\b|have\b)[a-z]+){1,5}$")
_BUYERS_DEMAND = re.compile(rf"{_DEMAND.pattern}|\d (?:with|and|plus|including)(?: (?!i\b)[a-z]+){{0,2}}$")
_ADDING = re.compile(r"\b(?:and|plus|then)(?: another| the other| an extra)?(?: dollar| euro| pound)?$")
_ALTERNATIVES = frozenset(["or", "and", "to"])
_CHANGING = re.compile(
    r"\b(?:more|less|fewer|extra|additional|another|off|up|down|by|plus|minus|over|under|above|below|add\w*|\w+er"
    r"|raise|rise|cut|drop|lose|knock|shave|bump|increase|reduce|discount|take|top)\b"
)
_REMOVING = re.compile(r"\b(?:no|without|minus|drop|skip|lose|scrap|ditch|remove)(?: the| an?)?$")
_STEP = re.compile(r"\b(?:come|go|move) (up|down) (?:by )?(?:dollar )?\d")
_DURING = frozenset(["in", "for", "within"])
_SLIGHTLY = frozenset(["bit", "little", "slightly", "touch", "tad"])
_ONLY_REFUSED = 0.9  # a removed option that is so surely not meant offers no other
_CLEAR_LEAD = 0.15
_SMALL = 5


def terms_in(words: Sequence[Word], table: Table) -> Terms:
    first, *others = table.scales.values()
    # In a haggle, a sweetener changes nothing, and only what is asked of the listener needs a question.
    terms = Terms(
        unread=unknown_terms(words, None if others else _DEMAND if first.likes_more() else _BUYERS_DEMAND)
    )
    words = add_multiples(words, table, terms)
    if not _CHANGING.search(" ".join(word.text for word in words)):
        _mark_options(words, table)
    places = [place for place in range(len(words)) if _is_value(words, place, table)]
    valued: dict[str, list[int]] = {}
    for place, issues in place_values(words, places, table):
        word = words[place]
        if len(issues) > 1:
            labels = listed(f"the {table.scales[name].label}" for name in issues)
            terms.ask(f"Is {quoted(word.text)} about {labels}?", *issues)
        elif issues or not others:
            valued.setdefault(issues[0] if issues else first.name, []).append(place)
        elif word.kind is Kind.NUMBER and word.chance("stray") < 0.1:
            terms.unread.append(word.text)
    for name, rivals in valued.items():
        _by_value(words, rivals, table.scales[name], table, terms)
    if not others and (_has_two_steps(words) or any(_is_run_together(words, place) for place in places)):
        terms.ask(first.question(), first.name)
    elif not others and terms.package:
        _add_second_sum(words, first, terms)
    add_trades(words, {*valued, *terms.package}, table, terms)
    if not (terms.package or terms.question or terms.unread):  # all that is offered is unknown
        terms.unread = [word.text for word in words if word.kind is Kind.PLAIN and word.chance("new") > 0.7]
    return terms


def _mark_options(words: Sequence[Word], table: Table) -> None:
    """With no word of change, a number that is an option is that option, and not a step of that size."""
    listed_scales = [scale for scale in table.scales.values() if not scale.topic.range]
    for word in words:
        is_step = word.value is not None and is_meant(word) and word.chance(*CHANGES) > 0.3
        if is_step and any(scale.option(Amount(word.value or Decimal(0))) for scale in listed_scales):
            word.chances = {"plain": 1.0}


def _add_second_sum(words: Sequence[Word], scale: Scale, terms: Terms) -> None:
    """ "7,000 now and 500 next month" most likely offers their total, which is asked about."""
    sums = {
        place: amount.value
        for place, word in enumerate(words)
        if word.kind is Kind.NUMBER
        if (amount := amount_at(words, place)) and amount.unit in (None, scale.unit)
    }
    for first, second in pairwise(sums):
        between = " ".join(word.text for word in words[first + 1 : second])
        total = scale.option(Amount(sums[first] + sums[second]))
        if total and _ADDING.search(between) and sums[first] / 50 <= sums[second] <= sums[first]:
            terms.package[scale.name], terms.question = total, ""
            terms.rely_on(0)


def _has_two_steps(words: Sequence[Word]) -> bool:
    """As "come up 500 and I'll come down 200" has, which still leaves a gap."""
    return set(_STEP.findall(" ".join(word.text for word in words))) == {"up", "down"}


def _is_run_together(words: Sequence[Word], place: int) -> bool:
    """As "7-8k", "8,3" and "seven two" are, which have no one value."""
    if [word.text for word in words[place + 1 : place + 2]] == [","] and len(words) == place + 3:
        words = [*words[: place + 1], words[-1]]
    pair = [word.value for word in words[max(0, place - 1) : place + 2] if word.value is not None]
    following = amount_at(words, place + 1) if place + 1 < len(words) else None
    return len(pair) > 1 and min(pair) < 100 and not (following and following.unit)


def _is_value(words: Sequence[Word], place: int, table: Table) -> bool:
    """The tagger cannot know that "3 sets" or "a month" is one of this scenario's options, so that counts too."""
    word, amount = words[place], amount_at(words, place)
    if word.kind is Kind.OPTION and _is_removed(words, place) and word.chance("no") < _ONLY_REFUSED:
        return True
    if word.kind is Kind.TOPIC or word.chance("no") > 0.5 or _is_compared(words, place):
        return False
    if word.kind is Kind.OPTION and place and _qualifies(words[place - 1], word):
        return False
    if word.kind is Kind.OPTION or word.text in ("yes", "no", "none"):
        return is_meant(word)
    if amount is None or (word.kind is Kind.NUMBER and is_meant(word)):
        return amount is not None and role_of(word) != "half"
    if word.kind is Kind.NUMBER and not amount.unit and _is_listed(amount, table):
        return True
    named = [name for other in words[place + 1 : place + 2] for name in issues_of(other)]
    if word.text in ("once", "twice"):
        named = [name for other in words[max(0, place - 1) : place] for name in issues_of(other)]
    elif word.kind is Kind.PLAIN and word.text != "single":
        is_rate = any(other.kind is not Kind.PLAIN for other in words[max(0, place - 2) : place])
        if not amount.unit or (
            word.text in ("a", "an") and is_rate and words[place - 1].text not in _DURING
        ):  # as in "900 a month"
            return False
        is_share = amount.unit == PERCENT and role_of(word) != "half" and len(table.scales) > 1
        if is_meant(word) and (is_share or role_of(word) in CHANGES):
            return True
    counted = (scale for name, scale in table.scales.items() if scale.counts(amount) or name in named)
    return any(scale.option(amount) or scale.unit == PERCENT == amount.unit for scale in counted)


def _is_listed(amount: Amount, table: Table) -> bool:
    """Whether it is an option, and too large to be one by chance."""
    listing = (scale for scale in table.scales.values() if not scale.topic.range)
    return amount.value > _SMALL and any(scale.option(amount) for scale in listing)


def _is_compared(words: Sequence[Word], place: int) -> bool:
    """As both values are in "60,000 is more than 0"."""
    for subject, (word, verb) in enumerate(pairwise(words)):
        if word.kind is not Kind.PLAIN and verb.text == "is":
            ahead = range(subject + 2, min(subject + 7, len(words)))
            bounds = [at for at in ahead if words[at].kind is not Kind.PLAIN and is_exceeded(words, at)]
            if bounds and place in (subject, *bounds):
                return True
    return False


def _qualifies(word: Word, following: Word) -> bool:
    """As in "medium heat", where "heat" alone would be another option."""
    return word.kind is Kind.OPTION and is_meant(word) and issues_of(word) == issues_of(following)


def _by_value(words: Sequence[Word], places: list[int], scale: Scale, table: Table, terms: Terms) -> None:
    """Of several values for one issue the last counts, unless it is the partner's or less plainly meant."""
    read = {place: option for place in places if (option := _option_at(words, place, scale, table))}
    if not read or (places[-1] not in read and _could_be(words, places[-1], scale)):
        options = _options_at(words, places[-1], scale)
        terms.ask(scale.question(options), scale.name, choices=options)
        return
    fresh = [place for place in read if read[place] != table.theirs.get(scale.name)] or list(read)
    fresh = [place for place in fresh if not is_out_of_turn({scale.name: read[place]}, table)] or fresh
    weights = {place: _certainty(words[place]) * words[place].labels.get("offer", 1) for place in fresh}
    *earlier, last = (place for place in fresh if weights[place] > max(weights.values()) - _CLEAR_LEAD)
    joins = {word.text for word in words[earlier[-1] : last]} if earlier else set()
    if (
        earlier
        and read[earlier[-1]] != read[last]
        and joins & _ALTERNATIVES
        and not joins & {".", "but", "so"}
    ):
        options = [read[earlier[-1]], read[last]]
        terms.ask(scale.question(options), scale.name, choices=options)
    terms.package[scale.name] = read[last]
    # It does not matter whether "a year" is a length or a step, where both come to the same option.
    roles = [
        role for role in ("plain", *CHANGES) if _option_at(words, last, scale, table, role) == read[last]
    ]
    certainty = max(_certainty(words[last]), words[last].chance(*roles, *["no"] * _is_removed(words, last)))
    terms.rely_on(0 if is_exceeded(words, last) else certainty)


def _could_be(words: Sequence[Word], place: int, scale: Scale) -> bool:
    """Whether a number is of the issue's kind and size, as "a 2 year lease" is not beside a rent."""
    amount = amount_at(words, place)
    value = scale.in_own_unit(amount) if amount else None
    return bool(value and scale.extent and scale.extent[0] / 3 <= value <= scale.extent[1] * 3)


def _certainty(word: Word) -> float:
    if word.kind is Kind.OPTION:
        return 1 - word.chance("no")
    return word.chance(role_of(word)) if role_of(word) in CHANGES else 1 - word.chance("no", *CHANGES)


def _is_removed(words: Sequence[Word], place: int) -> bool:
    return bool(_REMOVING.search(" ".join(word.text for word in words[:place])))


def _options_at(words: Sequence[Word], place: int, scale: Scale) -> list[str]:
    """Those that a name may mean. "No open bar" means any of the others."""
    named = [option for issue, option in words[place].meanings if issue == scale.name and option]
    if named and _is_removed(words, place):
        return [option for option in scale.topic.options if option not in named]
    return named


def _option_at(words: Sequence[Word], place: int, scale: Scale, table: Table, role: str = "") -> str | None:
    word, role = words[place], role or role_of(words[place])
    if word.kind is Kind.OPTION:
        options = _options_at(words, place, scale)
        if len(options) == 1 and word.text.endswith("er") and place and words[place - 1].text in _SLIGHTLY:
            return scale.towards(
                table.start(scale, options[0] == scale.topic.favourite) or options[0], options[0]
            )
        if len(options) > 1 and place and words[place - 1].text == "your":
            options = [option for option in options if option == table.theirs.get(scale.name)]
        return options[0] if len(options) == 1 else None
    if word.text in ("yes", "no", "none"):
        return scale.present if word.text == "yes" else scale.absent
    if (amount := amount_at(words, place)) is None:
        return None
    if role in CHANGES:
        return _changed(amount, role, scale, table)
    if (
        role in ("me", "you")
        and word.chance(role) > 0.5
        and _is_other_share(amount, role == "me", is_burden(words, place) or scale.is_cost, scale)
    ):
        amount = Amount(100 - amount.value, amount.unit)
    is_whole = word.chance("me", "you", "each") < 0.5 or amount.value > 3
    return scale.option(amount) or (as_shorthand(amount, scale) if is_whole else None)


def _is_other_share(amount: Amount, own: bool, burden: bool, scale: Scale) -> bool:
    """Whether the issue counts the other part of the hundred, as a rent of "the florist's share" may."""
    low, high = scale.extent or (0, 0)
    is_share = PERCENT in (amount.unit, scale.unit) and high <= 100 and low + high >= 80  # around a half
    return is_share and (own != burden) != scale.likes_more()


def _changed(amount: Amount, role: str, scale: Scale, table: Table) -> str | None:
    rises = role == "up" if role in ("up", "down") else (role == "me+") == scale.likes_more()
    start = scale.value(table.start(scale, rises == scale.likes_more()) or "")
    if start is None:
        return None
    relative = amount.unit == PERCENT and scale.unit != PERCENT
    change = start * amount.value / 100 if relative else scale.in_own_unit(amount) or Decimal(0)
    if relative and scale.topic.range:
        change -= change % scale.topic.range.step
    signed = change if rises else -change
    return scale.option(Amount(start + signed)) or (
        None if scale.topic.range else scale.option(Amount(start + 1000 * signed))
    )
