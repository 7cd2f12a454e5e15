"""A language model at work in one session, which goes on without it while its server fails."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

import msgspec

from dialman.acts import Act
from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Start, Turn
from dialman.runtime.context import context_for, last_words
from dialman.runtime.model import client, reading, wording
from dialman.runtime.model.client import Answer, Request, ServerError
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.reading import Reader

FIRST_REST = 30  # seconds before a server that failed is tried again; each further failure doubles it


class Interpreter:
    def __init__(self, model: LanguageModel) -> None:
        self._model, self._untold = model, list[str]()
        self._tell: Callable[[str], object] = self._untold.append
        self._working, self._told = True, False
        self._rest: float = FIRST_REST
        self._next_try = 0.0

    def report_to(self, tell: Callable[[str], object]) -> None:
        """`tell` gets the one notice of a failure, also of one that came earlier."""
        self._tell = tell
        for notice in self._untold:
            tell(notice)

    def reader(self, start: Start, past: Sequence[Turn]) -> Reader:
        """For the line that follows `past`."""
        return partial(reading.read, heard=last_words(start, past), ask=partial(self._ask, reading.Reading))

    def word(
        self, start: Start, past: Sequence[Turn], dialogue: Dialogue, made: Sequence[tuple[Turn, Dialogue]]
    ) -> list[Turn]:
        """The turns made from `dialogue` on, with other sentences where a program made them."""
        turns, ask = list(past), partial(self._ask, wording.Sentences)
        for turn, after in made:
            if start.seats[turn.role].kind != "human":
                acts, context = [Act.parse(act) for act in turn.acts], context_for(turn.role, turns)
                said = wording.worded(dialogue, acts, turn.text, context, last_words(start, turns), ask)
                turn = msgspec.structs.replace(turn, text=said)
            turns.append(turn)
            dialogue = after
        return turns[len(past) :]

    def _ask(self, shape: type[Answer], request: Request) -> Answer | None:
        if not self._working:
            if time.monotonic() >= self._next_try:  # nobody waits for this answer
                self._put_off()
                client.send(self._model, request, shape).add_done_callback(self._tried)
            return None
        try:
            return client.send(self._model, request, shape).result(self._model.timeout)
        except (ServerError, TimeoutError) as error:
            self._working = False
            self._put_off()
            if not self._told:
                self._told = True
                cause = error if isinstance(error, ServerError) else client.too_slow(self._model)
                self._tell(f"The language model {cause} Until it works, the built-in English is used.")
            return None

    def _put_off(self) -> None:
        self._next_try = time.monotonic() + self._rest
        self._rest *= 2

    def _tried(self, answer: Future[Any]) -> None:
        self._working = answer.exception() is None
