"""Folds for cross-validation that keep each participant, where known, on one side of the split."""

from collections.abc import Collection, Sequence

import numpy as np

from dialman.errors import InputError
from dialman.text import listed
from dialman.users.sequences import Integers

Cast = dict[str, str]  # a dialogue's known participants, by role


def make_folds(casts: Sequence[Cast], folds: int, seed: int) -> tuple[Integers, str]:
    """Each dialogue's fold, and what the split is by."""
    if len(casts) < 2:
        raise InputError("Cross-validation needs at least two annotated dialogues. Add some, or use --test.")
    roles = sorted({role for cast in casts for role in cast})
    # One receptionist who speaks with everyone would tie all the dialogues together.
    varied = sorted(roles, key=lambda role: -len({cast.get(role) for cast in casts}))[:1]
    attempts = [(roles, "participant"), (varied, f"participant ({listed(varied)} only)")] if roles else []
    units, by = np.arange(len(casts)), "dialogue"
    for some, name in attempts:
        joined = _joined(casts, some)
        if np.bincount(joined).max() <= 0.8 * len(casts):
            units, by = joined, name
            break
    sizes = np.bincount(units)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    loads, fold_of = [0] * min(folds, len(sizes)), np.zeros(len(sizes), np.int64)
    for unit in shuffled[np.argsort(-sizes[shuffled], kind="stable")].tolist():
        fold_of[unit] = lightest = loads.index(min(loads))
        loads[lightest] += int(sizes[unit])
    return fold_of[units], by


def _joined(casts: Sequence[Cast], roles: Collection[str]) -> Integers:
    """A number for each dialogue, shared by those that a chain of participants links."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    people: dict[str, int] = {}
    links = [
        (dialogue, len(casts) + people.setdefault(person, len(people)))
        for dialogue, cast in enumerate(casts)
        for role, person in cast.items()
        if role in roles
    ]
    size = len(casts) + len(people)
    graph = coo_array((np.ones(len(links)), np.array(links).T), shape=(size, size))
    return np.unique(connected_components(graph, directed=False)[1][: len(casts)], return_inverse=True)[1]
