"""Where simulated users come from."""

from typing import NamedTuple


class UserSource(NamedTuple):
    corpus: str  # a shipped name, or the path of a corpus, a log or a folder of logs
    model: str | None = None  # a kind of user model; None is the scenario's default
    group: str | None = None  # keeps only some participants, such as `age>=50`
