"""The rows of a policy, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dialman.domains.corpus.game.talk import (
    BELIEFS,
    FIRST_BLOCK,
    LAST_TURN,
    LENGTH,
    SO_FAR,
    TALLIES,
    THIS_TURN,
    TURNS,
    Talking,
    block,
)
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.spec import Spec
from dialman.text import listed

ANY = "any"

Span = tuple[int, int | None]
"""The least and the most that a measure is."""
Answers = dict[int, Span]
"""By measure."""

_VERBS = {
    SO_FAR: ("{} has said", "{} has not said"),
    THIS_TURN: ("this turn has", "this turn has no"),
    LAST_TURN: ("{} last said", "{} did not last say"),
}


def amounts(most: int) -> tuple[str, ...]:
    return ("no", "yes") if most == 1 else (*map(str, range(most)), f"{most} or more")


def _symbols(spec: Spec, study: Study) -> list[tuple[str, str]]:
    return [(role, label) for role, own in zip(spec.roles, study.sides, strict=True) for label in own.labels]


def types_in_words(spec: Spec, study: Study) -> list[tuple[str, str, str]]:
    """Each hidden type's role, its name, and what marks it."""
    symbols, signs, found = _symbols(spec, study), study.types.signs, []
    for place, (cue, reply) in enumerate(signs):
        role, name = symbols[reply]
        mark = f"says {name}" + f" after a turn that ends with {symbols[cue][1]}" * bool(cue)
        if cue and sum(other == reply for _, other in signs) > 1:
            name = f"{symbols[cue][1]}/{name}"
        found.append((role, f"the {name} type" + f" {place + 1}" * (signs.count((cue, reply)) > 1), mark))
    return found


def answers_of(nodes: Sequence[tuple[int, int, int, int]]) -> list[Answers]:
    """For each leaf of a tree, those on the way to it."""

    def leaves(node: int, known: Answers) -> Iterator[tuple[int, Answers]]:
        if node < 0:
            yield -node, known
            return
        measure, level, below, above = nodes[node]
        least, most = known.get(measure, (0, None))
        yield from leaves(below, known | {measure: (least, level - 1)})
        yield from leaves(above, known | {measure: (level, most)})

    return [known for _, known in sorted(leaves(0 if nodes else -1, {}))]


def situations_in_words(spec: Spec, study: Study, game: Talking, side: int) -> tuple[str, ...]:
    return tuple(map(Wording(spec, study, game).of, answers_of(study.sides[side].nodes)))


class Wording:
    def __init__(self, spec: Spec, study: Study, game: Talking) -> None:
        self._roles, self._features, self._alphabet = list(spec.roles), list(spec.features), game.alphabet
        self._symbols, self._types = _symbols(spec, study), types_in_words(spec, study)
        self._terse = [role for role, own in zip(spec.roles, study.sides, strict=True) if own.longest == 1]

    def of(self, known: Answers) -> str:
        """Answers of a kind share a clause, and those that follow from others are left out."""
        clauses, types = list[str](), defaultdict[str, list[str]](list)
        acts = defaultdict[tuple[int, str], tuple[list[str], list[str]]](lambda: ([], []))
        is_typed = any(least for measure, (least, _) in known.items() if measure < TURNS)
        for measure, span in known.items():
            tally = measure - block(self._alphabet, TALLIES)
            if measure < TURNS:
                role, name, _ = self._types[measure - BELIEFS]
                if span[0] or not is_typed:
                    types[f"{role} {'seems' if span[0] else 'does not seem'}"].append(name)
            elif measure == LENGTH:
                clauses.append("a turn begins" if span[1] == 0 else f"this turn has {_counted(span, 'act')}")
            elif measure < FIRST_BLOCK:
                clauses.append(f"{self._roles[measure - TURNS]} has had {_counted(span, 'turn')}")
            elif 0 <= tally < len(self._features):
                clauses.append(f"{self._features[tally]} is {_number(span) if span[1] != 0 else 0}")
            else:
                which, role, act = self._act(measure)
                acts[which, role][not span[0]].append(act + _times(span))
        if known.get(LENGTH) == (1, None) and any(
            which == THIS_TURN and said for (which, _), (said, _) in acts.items()
        ):
            clauses.remove(f"this turn has {_counted((1, None), 'act')}")
        for (which, role), (said, unsaid) in acts.items():
            ever, never = (verb.format(role) for verb in _VERBS[which])
            if not said:
                clauses.append(f"{never} {listed(unsaid)}")
            elif not unsaid or (which == LAST_TURN and role in self._terse):
                clauses.append(f"{ever} {listed(said, 'and')}")
            else:
                clauses.append(f"{ever} {listed(said, 'and')}, but not {listed(unsaid)}")
        return "; ".join([*(f"{verb} {listed(names)}" for verb, names in types.items()), *clauses]) or ANY

    def _act(self, measure: int) -> tuple[int, str, str]:
        """Its block, its role and what it counts."""
        if (tally := measure - block(self._alphabet, TALLIES)) < 0:
            which, symbol = divmod(measure - FIRST_BLOCK, len(self._symbols))
            return which, *self._symbols[symbol]
        role, label = self._symbols[int(self._alphabet.tallied[:, tally].argmax())]
        which, _, cue = self._act(int(self._alphabet.cues[tally]))
        return SO_FAR, role, f"{label} {'after' if which == SO_FAR else 'in reply to'} {cue}"


def _times(span: Span) -> str:
    """How often an act has been made or, where that may be never, how often it has not."""
    least, most = span
    if span in ((0, 0), (1, None)):
        return ""
    if most is None:
        return f" ({_often(least)} or more)"
    if least and least < most:
        return f" ({least} to {most} times)"
    return f" ({_often(most if least else most + 1)})"


def _often(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _counted(span: Span, noun: str) -> str:
    return f"{_number(span)} {noun}{'s' * ((span[1] or span[0]) != 1)}"


def _number(span: Span) -> str:
    least, most = span
    if most is None:
        return f"at least {least}"
    if least == most:
        return f"exactly {least}" if least else "no"
    return f"{least} to {most}" if least else f"at most {most}"
