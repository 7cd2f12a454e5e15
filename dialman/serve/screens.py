"""The students' open screens, of which each has one at most."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from dialman.serve.limits import IDLE_SECONDS, LARGEST_MESSAGE, Allowances
from dialman.serve.room import Room
from dialman.serve.terminal import OPEN_ELSEWHERE, Terminal
from dialman.tui.remote import fitted


class Screens:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.connections: set[object] = set()  # those that carry a screen
        self._terminals: dict[str, Terminal] = {}  # by student
        self._allowances: dict[str, Allowances] = defaultdict(Allowances)
        # Screens open one at a time, so that a rush of arrivals does not hold up those who are talking.
        self._door = asyncio.Lock()

    def admit(self, name: str) -> None:
        """Before the work of drawing a student a screen or a page."""
        if not self._allowances[name].connections.grant():
            raise web.HTTPTooManyRequests(text="This link was opened too often. Wait a few seconds.")

    async def run(self, name: str, request: web.Request) -> web.WebSocketResponse:
        """A student's screen, for as long as its WebSocket lasts."""
        self.admit(name)
        socket = web.WebSocketResponse(heartbeat=IDLE_SECONDS, max_msg_size=LARGEST_MESSAGE, compress=False)
        size = fitted(_number(request, "width", 80), _number(request, "height", 24))
        await socket.prepare(request)
        terminal = Terminal(socket, self._allowances[name])
        self.connections.add(request.protocol)
        try:
            async with self._door:
                if earlier := self._terminals.pop(name, None):
                    await earlier.end(OPEN_ELSEWHERE)
                running = await terminal.start(self._room.join(name), size)
                self._terminals[name] = terminal
            self._room.refresh(name)
            await running
        finally:
            self.connections.discard(request.protocol)
            if self._terminals.get(name) is terminal:
                del self._terminals[name]
            self._room.refresh(name)
        return socket

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """No screen opens meanwhile."""
        async with self._door:
            yield

    async def end(self, names: Iterable[str] | None = None) -> None:
        """By default, everyone's. Their browsers come back by themselves."""
        ending = [self._terminals.get(name) for name in (self._terminals if names is None else names)]
        await asyncio.gather(*(terminal.end() for terminal in ending if terminal))


def _number(request: web.Request, name: str, default: int) -> int:
    with suppress(ValueError):
        return int(request.query.get(name, ""))
    return default
