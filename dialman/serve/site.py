"""The pages and sockets of a class. A student's key opens their own terminal, and the teacher's the rest."""

import asyncio
import secrets
from collections import Counter, defaultdict
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler

from dialman.errors import InputError
from dialman.serve.limits import IDLE_SECONDS, LARGEST_MESSAGE, Allowances
from dialman.serve.room import Room
from dialman.serve.terminal import OPEN_ELSEWHERE, Terminal
from dialman.tui.remote import fitted

_OURS, _TERMINAL = Path(__file__).with_name("static"), Path(str(files("textual_serve"))) / "static"
STATIC = {
    "student.js": _OURS / "student.js",
    "teacher.js": _OURS / "teacher.js",
    "terminal.js": _TERMINAL / "js" / "textual.js",
    "terminal.css": _TERMINAL / "css" / "xterm.css",
    "mono.ttf": _TERMINAL / "fonts" / "RobotoMono-VariableFont_wght.ttf",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # a link is a secret
    "X-Content-Type-Options": "nosniff",
    "Server": "dialman",
}
NO_SUCH_LINK = "This link does not belong to this class. Check that you have all of it, or ask your teacher."
_templates = jinja2.Environment(loader=jinja2.PackageLoader("dialman.serve"), autoescape=True)


class Site:
    """`address` is where browsers find it, which behind a proxy is not where it listens."""

    def __init__(self, room: Room, address: str | None = None) -> None:
        self.room, self._public = room, address and urlsplit(address).netloc.lower()
        self.terminals: dict[str, Terminal] = {}  # by student
        self.seated: set[object] = set()  # the connections that carry one
        self._names = {key: name for name, key in room.register.keys.items()}
        self._allowances: dict[str, Allowances] = defaultdict(Allowances)
        # Screens open one at a time, so that a rush of arrivals does not hold up those who are talking.
        self._door = asyncio.Lock()
        self.app = web.Application(middlewares=[self._guard], client_max_size=LARGEST_MESSAGE)
        self.app.on_response_prepare.append(_add_headers)
        self.app.on_shutdown.append(self._end_all)
        self.app.add_routes(
            [
                web.get("/", self._front),
                web.get("/static/{name}", self._static),
                web.get("/s/{key}", self._student_page),
                web.get("/s/{key}/socket", self._socket),
                web.get("/t/{teacher}/", self._teacher_page),
                web.post("/t/{teacher}/", self._order),
                web.get("/t/{teacher}/debrief.html", self._debrief),
                web.get("/t/{teacher}/class.csv", self._csv),
            ]
        )

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower().partition("://")[2] != (
            self._public or request.host.lower()
        ):
            raise web.HTTPForbidden(text="This class does not answer to pages from other sites.")
        key, teacher = request.match_info.get("key"), request.match_info.get("teacher")
        if (key and key not in self._names) or (teacher and not self._is_teachers(teacher)):
            raise web.HTTPNotFound(text=NO_SUCH_LINK)
        try:
            return await handler(request)
        except InputError as error:  # it names the teacher's files
            self.room.tell(f"Error: {error}")
            raise web.HTTPServiceUnavailable(
                text=str(error) if teacher else "Please tell your teacher."
            ) from None

    def _is_teachers(self, key: str) -> bool:
        return key.isascii() and secrets.compare_digest(key, self.room.register.teacher)

    async def _front(self, request: web.Request) -> web.Response:
        return web.Response(text="This is a dialman class. Open the link that your teacher gave you.")

    async def _static(self, request: web.Request) -> web.StreamResponse:
        if path := STATIC.get(request.match_info["name"]):
            return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
        raise web.HTTPNotFound

    async def _student_page(self, request: web.Request) -> web.Response:
        name = self._names[request.match_info["key"]]
        return _page("student.html", title=self.room.scenario.title, name=name)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        name = self._names[request.match_info["key"]]
        if not self._allowances[name].connections.grant():
            raise web.HTTPTooManyRequests(text="This link was opened too often. Wait a few seconds.")
        socket = web.WebSocketResponse(heartbeat=IDLE_SECONDS, max_msg_size=LARGEST_MESSAGE, compress=False)
        size = fitted(_number(request, "width", 80), _number(request, "height", 24))
        await socket.prepare(request)
        terminal, started = Terminal(socket, self._allowances[name]), asyncio.Event()
        async with self._door:
            if earlier := self.terminals.get(name):
                await earlier.end(OPEN_ELSEWHERE)
            running = asyncio.create_task(terminal.run(self.room.join(name), size, started))
            self.terminals[name] = terminal
            await started.wait()
        self.room.refresh(name)
        self.seated.add(request.protocol)
        try:
            await running
        finally:
            self.seated.discard(request.protocol)
            if self.terminals.get(name) is terminal:
                del self.terminals[name]
            self.room.refresh(name)
        return socket

    async def _teacher_page(self, request: web.Request) -> web.Response:
        room, standings = self.room, self.room.standings()
        stages = Counter(each.stage for each in standings)
        return _page(
            "teacher.html", title=room.scenario.title, rules=room.register, rows=standings, stages=stages
        )

    async def _order(self, request: web.Request) -> web.Response:
        room, rules = self.room, self.room.register
        match (await request.post()).get("order"):
            case "release" | "withhold" as order:
                room.set_rules(hints=rules.hints, released=order == "release")
            case "hints" | "no-hints" as order:
                room.set_rules(hints=order == "hints", released=rules.released)
            case "reseat":
                async with self._door:
                    # First, so that no line can go to a table that has been given up.
                    leaving = [self.terminals.get(each.name) for each in room.waiting()]
                    await asyncio.gather(*(terminal.end() for terminal in leaving if terminal))
                    room.reseat_waiting()
            case _:
                raise web.HTTPBadRequest
        raise web.HTTPSeeOther("./")

    async def _debrief(self, request: web.Request) -> web.Response:
        from dialman.classroom.debrief import class_page

        return web.Response(
            text=await asyncio.to_thread(class_page, self.room.folder), content_type="text/html"
        )

    async def _csv(self, request: web.Request) -> web.Response:
        from dialman.classroom.debrief import class_csv

        return web.Response(
            text=await asyncio.to_thread(class_csv, self.room.folder), content_type="text/csv"
        )

    async def _end_all(self, app: web.Application) -> None:
        await asyncio.gather(*(terminal.end() for terminal in list(self.terminals.values())))


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


def _page(template: str, **values: object) -> web.Response:
    return web.Response(text=_templates.get_template(template).render(values), content_type="text/html")


def _number(request: web.Request, name: str, default: int) -> int:
    with suppress(ValueError):
        return int(request.query.get(name, ""))
    return default
