"""One student's app, joined to the terminal in their browser by a WebSocket."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from typing import Literal

import msgspec
from aiohttp import WSMsgType, web

from dialman.runtime.student import StudentSession
from dialman.serve.limits import MOST_UNSENT, Allowances
from dialman.tui.remote import StudentApp, fitted

COME_BACK, OPEN_ELSEWHERE = 4000, 4001  # close codes, which static/student.js knows too
_PASTE = re.compile(r"\x1b\[200~.*?\x1b\[201~", re.DOTALL)
_PIECES = re.compile(
    rf"{_PASTE.pattern}|\x1b(?:\[[^@-~]*[@-~]|O.)?|[\x00-\x1a]|[^\x00-\x1b]{{1,20}}", re.DOTALL
)
_CHEAP = re.compile(r"\x08|\x1b[\[O][CDHF]|\x1b\[3~|\x1b\[<6[45];.*|[^\x00-\x1f]+")  # editing and the wheel


class _Size(msgspec.Struct):
    width: int
    height: int


_Message = tuple[Literal["stdin", "resize", "ping"], str | _Size] | None


class Terminal:
    def __init__(self, socket: web.WebSocketResponse, allowances: Allowances) -> None:
        self._socket, self._allowances = socket, allowances
        self._unsent: list[str] = []
        self._unsent_size = 0
        self._written, self._ending = asyncio.Event(), asyncio.Event()
        self._code = COME_BACK

    async def start(self, session: StudentSession, size: tuple[int, int]) -> asyncio.Task[None]:
        """Returns once the first screen is drawn, with the task that lasts until either end closes."""
        app = StudentApp(session, self._write)
        self._running = asyncio.create_task(app.run_async(size=size))
        await _first_of(app.painted.wait(), asyncio.shield(self._running))
        return asyncio.create_task(self._serve(app, session))

    async def end(self, code: int = COME_BACK) -> None:
        """Returns once the app has let go of the session."""
        self._code = code
        self._ending.set()
        await asyncio.wait([self._running])

    async def _serve(self, app: StudentApp, session: StudentSession) -> None:
        try:
            await _first_of(
                self._listen(app), self._send(session), self._ending.wait(), asyncio.shield(self._running)
            )
        finally:
            app.exit()
            await self._running
        await self._socket.close(code=self._code, drain=False)

    def _write(self, text: str) -> None:
        self._unsent.append(text)
        self._unsent_size += len(text)
        (self._ending if self._unsent_size > MOST_UNSENT else self._written).set()

    async def _send(self, session: StudentSession) -> None:
        offered = False  # the page's link to the review
        with suppress(ConnectionError):
            while await self._written.wait():
                self._written.clear()
                text, self._unsent, self._unsent_size = "".join(self._unsent), [], 0
                await self._socket.send_bytes(text.encode(errors="replace"))
                if session.viewer.revealed != offered:
                    offered = not offered
                    await self._socket.send_json(["review", offered])

    async def _listen(self, app: StudentApp) -> None:
        async for message in self._socket:
            await _spend(self._allowances.keys.delay())
            match _decoded(message.data) if message.type is WSMsgType.TEXT else None:
                case "stdin", str(text):
                    await self._type(app, text)
                case "resize", _Size(width, height) if fitted(width, height) != app.size:
                    await _spend(self._allowances.screens.delay())
                    app.terminal.resize(fitted(width, height))

    async def _type(self, app: StudentApp, text: str) -> None:
        allowed = self._allowances
        for piece in _PIECES.findall(text):
            if _PASTE.fullmatch(piece):
                await _spend(max(allowed.pasted.delay(len(piece)), allowed.screens.delay()))
            elif _CHEAP.fullmatch(piece):
                await _spend(allowed.keys.delay(1 if piece[0] == "\x1b" else len(piece)))
            else:
                await _spend(allowed.screens.delay())
            app.terminal.type(piece)


async def _first_of(*work: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()


async def _spend(seconds: float) -> None:
    if seconds:
        await asyncio.sleep(seconds)


def _decoded(data: str) -> _Message:
    """None for what the app has no use for, such as a change of focus."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(data, type=_Message)
    return None
