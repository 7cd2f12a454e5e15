"""A dialogue for programs."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Self

from dialman.arguments import checked_methods
from dialman.core.domain import Scenario
from dialman.core.records import Store
from dialman.files import StrPath
from dialman.policy.table import Policy
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.opening import open_session
from dialman.runtime.partners import Who
from dialman.runtime.replay import open_log
from dialman.runtime.reply import Reply
from dialman.runtime.resuming import Sequel, reopen


@checked_methods
class Conversation:
    """Talk with a policy, a simulated user or a function. The options are those of `dialman chat`.

    A refused line raises `InputError` and changes nothing. A log is written only where `log` names one,
    and a language model is used only where `language_model` is one.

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
        today: date | str | None = None,
        bookings: StrPath | Store | None = None,
        practice: bool = False,
        language_model: LanguageModel | None = None,
    ) -> None:
        self.session = open_session(
            scenario,
            role=role,
            partner=partner,
            character=character,
            first=first,
            priorities=priorities,
            today=today,
            bookings=bookings,
            seed=seed,
            practice=practice,
            log=False if log is None else Path(log),
            language_model=language_model or False,
        )
        self.opening = self.session.reply

    @classmethod
    def resume(
        cls,
        log: StrPath,
        *,
        from_turn: int | None = None,
        today: date | str | None = None,
        bookings: StrPath | Store | None = None,
        role: str | None = None,
        partner: Who | None = None,
        corpus: StrPath | None = None,
        new_log: StrPath | bool | None = None,
        language_model: LanguageModel | None = None,
    ) -> Self:
        """Go on with the last dialogue in `log`, or play on from one of its turns, which count from 1.

        Without `from_turn`, turns are added to `log`, unless `new_log` names another file or is False. With
        it, `log` is left as it is, and a log is written only where `new_log` names one. `opening` is the reply
        that waits for an answer, and `notes` tells of anything that is not as it was.
        """
        talk = cls.__new__(cls)
        to = from_turn is None if new_log is None else new_log
        sequel = Sequel(partner, role, today, bookings, to, language_model or False)
        talk.session = reopen(open_log(log, corpus=corpus), from_turn, sequel)
        talk.opening = talk.session.reply
        return talk

    @property
    def notes(self) -> list[str]:
        """What the user should be told, such as that another partner stands in for one that is gone."""
        return self.session.notes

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
