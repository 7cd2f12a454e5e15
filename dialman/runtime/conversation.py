"""A dialogue for programs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from dialman.domains.interface import Scenario
from dialman.files import StrPath
from dialman.policy.table import Policy
from dialman.runtime.opening import open_session
from dialman.runtime.partners import Who
from dialman.runtime.reply import Reply


class Conversation:
    """Talk with a policy, a simulated user or a function. The options are those of `dialman chat`.

    A refused line raises `InputError` and changes nothing. A log is written only where `log` names one.

    >>> talk = Conversation("temperature", partner="altruist", first="grocer", seed=1)
    >>> talk.opening.acts
    []
    >>> reply = talk.say("offer middle")
    >>> talk.undo() == talk.opening
    True
    """

    def __init__(
        self,
        scenario: StrPath | Scenario | Policy,
        *,
        role: str | None = None,
        partner: Who | None = None,
        first: str | None = None,
        seed: int | None = None,
        log: StrPath | None = None,
        character: str | None = None,
        priorities: Sequence[str] = (),
    ) -> None:
        self.session = open_session(
            scenario,
            role=role,
            partner=partner,
            character=character,
            first=first,
            priorities=priorities,
            seed=seed,
            log=False if log is None else Path(log),
        )
        self.opening = self.session.reply

    def say(self, line: str) -> Reply:
        """Say a turn, as typed acts or in English, and get the partner's."""
        return self.session.say(line)

    def undo(self) -> Reply:
        """Take back the last line, and get the reply before it again."""
        return self.session.undo()

    def new(self) -> Reply:
        """Start another dialogue, with the next seed."""
        self.opening = self.session.new()
        return self.opening

    def close(self) -> None:
        """Close the log. Every turn is in it already."""
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
