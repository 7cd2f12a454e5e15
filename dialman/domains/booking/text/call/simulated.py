"""The values and terms that a simulated caller, or a caller's policy, puts into its speech acts."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core.chance import Random, below
from dialman.domains.booking.agents import callers
from dialman.domains.booking.diary.wishes import ANY, EARLIEST, LATEST, wanted
from dialman.domains.booking.game import booking as game
from dialman.domains.booking.game.call import EXCLUDE, RANGE, RANGE_SHARE, WAIVE
from dialman.domains.booking.game.desk import PATIENT
from dialman.domains.booking.game.notepad import each
from dialman.domains.booking.text.call.acts import as_word
from dialman.domains.booking.text.call.notes import NotedCall
from dialman.language.tokens import WEEKDAYS

_TEXTS = {"name": "Sam Lee", "phone": "01632 960123", "text": "Nothing special"}
_ORDERS = {callers.EARLIEST: EARLIEST, callers.LATEST: LATEST}


def callers_acts(call: NotedCall, numbers: Sequence[tuple[int, int]], rng: Random) -> list[Act]:
    """A whole turn. A caller has no wish in particular until they say it, and keeps to it afterwards."""
    said = dict(numbers)
    acts = [Act("confirm_pos")] * (game.YES in said)
    acts += [Act("confirm_neg")] * (game.NO in said)
    acts += _wishing(call, said, rng)
    for slot in each(said.get(game.QUERY, 0) & call.state.every_slot):
        acts.append(Act("request_info", (Argument("", call.words.slots[slot]),)))
    acts += [Act("goodbye")] * (game.GOODBYE in said)
    return [*(acts or [Act("small_talk")]), RELEASE_TURN]


def _wishing(call: NotedCall, said: Mapping[int, int], rng: Random) -> list[Act]:
    desk, wishes = call.state, call.wishes
    given, new, ranged, waived, excluded = (
        said.get(kind, 0) for kind in (game.GIVE, game.CHANGE, RANGE, WAIVE, EXCLUDE)
    )
    choice = {slot: call.pad.meant[slot] for slot in each(desk.filled & ~new) if wishes[slot].exact}
    terms = {kind: list[Argument]() for kind in ("rule_out", "provide_info", "wish_for")}
    for slot in each(given | excluded):
        bit, name, values = 1 << slot, call.words.slots[slot], call.words.values[slot]
        candidates = _candidates(call, slot, choice, said_no=game.NO in said)
        pick = candidates[below(rng, len(candidates))]
        if bit & excluded:
            terms["rule_out"].append(Argument(name, _unwanted(call, slot, pick)))
        if bit & waived:
            kind = callers.wish_for(desk, call.memory(PATIENT), bit)
            terms["wish_for"].append(Argument(name, _ORDERS.get(kind, ANY)))
        elif bit & excluded:
            continue
        elif bit & ranged:
            terms["wish_for"].append(Argument(name, _range([values[value] for value in candidates], rng)))
        elif bit & (~new | call.misheard):
            terms["provide_info"] += [Argument(name, wishes.meant[slot])] if wishes[slot].exact else []
        elif slot in call.layout.texts and not call.script(PATIENT):  # a hint leaves it to the person
            terms["provide_info"].append(Argument(name, as_word(_TEXTS[call.layout.texts[slot]])))
        else:
            choice[slot] = pick
            terms["provide_info"].append(Argument(name, values[pick]))
    return [Act(kind, tuple(arguments)) for kind, arguments in terms.items() if arguments]


def _unwanted(call: NotedCall, slot: int, pick: int) -> str:
    values = call.words.values[slot]
    if call.state.filled >> slot & 1:
        return values[call.pad.heard[slot]]
    return WEEKDAYS[date.fromisoformat(values[pick]).weekday()] if slot == call.layout.day else values[pick]


def _candidates(call: NotedCall, slot: int, choice: dict[int, int], *, said_no: bool) -> list[int]:
    """What the caller may ask for: one of an offer, or else what the hours allow and their wishes leave."""
    offered, pad, wish = call.pad.offers.get(slot, ()), call.pad, call.wishes[slot]
    if offered and not said_no:
        return list(offered)
    if call.script(PATIENT) and slot in pad.options and pad.options[slot]:  # a hint asks for what is free
        return pad.options[slot][:1]
    values = pad.free_values(slot, choice)
    refused = [*offered, *([pad.heard[slot]] if slot in pad.heard and (said_no or wish.exact) else [])]
    is_narrowing = wish.is_range and not call.state.taken >> slot & 1
    suitable = wanted(
        call.openings, slot, wish._replace(exact="", within=wish.within if is_narrowing else ())
    )
    for preferred in (suitable[values] & ~np.isin(values, refused), ~np.isin(values, refused)):
        if preferred.any():
            values = values[preferred]
            break
    ordered: list[int] = sorted(values.tolist(), key=call.words.values[slot].__getitem__)
    return (ordered[: callers.NEAR_DAYS] if slot == call.layout.day else ordered) or [0]


def _range(values: Sequence[str], rng: Random) -> str:
    width = max(int(len(values) * RANGE_SHARE), 1)
    first = below(rng, len(values) - width + 1)
    return f"{values[first]}..{values[first + width - 1]}"
