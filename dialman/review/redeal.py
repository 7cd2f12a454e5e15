"""Dealing a partner's secrets again, so that the coach of a domain without a `Guesser` cannot use the true ones.

This is a particle filter. It starts the dialogue from many other seeds, follows the log in each, and keeps those in
which the player would have seen the same and the partner would have said the same.
"""

from collections.abc import Callable, Sequence

from dialman.acts import RELEASE_TURN, Act
from dialman.core.chance import Random
from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Turn
from dialman.review.turns import make

DEALS_COMPARED = 20
_SEED = 0x5EED3

Opening = Callable[[int], Dialogue]
"""The dialogue before its first act, from a seed."""


def deals_secrets(opening: Opening) -> bool:
    """Whether the partner starts with something drawn at random, for which the domain has no `Guesser`."""
    first = opening(0)
    others = map(opening, range(1, DEALS_COMPARED))
    return not first.guesser() and any(_hidden(other) != _hidden(first) for other in others)


def redealt(
    truth: Sequence[Dialogue], turns: Sequence[Turn], opening: Opening, count: int
) -> list[list[Dialogue]]:
    """`count` lists like `truth`, which has the dialogue before each turn and after the last."""
    side, guesses = truth[0].match.side, [opening(_SEED + number) for number in range(count)]
    kept = []
    for place, true in enumerate(truth):
        guesses = _as_seen(
            _fitting(guesses, [guess.view(side) == true.view(side) for guess in guesses]), true
        )
        kept.append(guesses)
        if place < len(turns):
            acts = [true.resolve(Act.parse(act)) for act in turns[place].acts]
            if true.speaker != side:
                draws = (Random.seeded(_SEED + place, number) for number in range(count))
                guesses = _fitting(guesses, [*map(_would_say, guesses, [acts] * count, draws)])
            after = {guess: make(guess, [*acts, RELEASE_TURN]) for guess in set(guesses)}
            guesses = [after[guess] for guess in guesses]
    return [list(positions) for positions in zip(*kept, strict=True)]


def _hidden(dialogue: Dialogue) -> tuple[object, object]:
    return dialogue.position.secrets[1 - dialogue.match.side], dialogue.position.partner


def _fitting(guesses: list[Dialogue], fits: list[bool]) -> list[Dialogue]:
    """As many guesses again, from those that fit. If none does, nothing has been learned."""
    found = [guess for guess, fit in zip(guesses, fits, strict=True) if fit] or guesses
    return [found[number % len(found)] for number in range(len(guesses))]


def _as_seen(guesses: list[Dialogue], true: Dialogue) -> list[Dialogue]:
    """What the player knows is true, and the rest is the guess's. Equal guesses become one object."""
    side, twins, keys = true.match.side, {}, [repr(_hidden(guess)) for guess in guesses]
    for key, guess in dict(zip(keys, guesses, strict=True)).items():
        twins[key] = twin = true.copy()
        position, (secrets, memory) = twin.position, _hidden(guess)
        own = position.secrets[side]
        position.secrets = (secrets, own) if side else (own, secrets)
        position.partner, position.rng = memory, guess.position.rng
    return [twins[key] for key in keys]


def _would_say(now: Dialogue, acts: Sequence[Act], rng: Random) -> bool:
    side = now.speaker
    while acts and not now.over and now.speaker == side:
        said = now.simulated_acts(rng)
        if not said or any(one != other for one, other in zip(said, [*acts, RELEASE_TURN], strict=False)):
            return False
        now, acts = make(now, said), acts[len(said) :]
    return True
