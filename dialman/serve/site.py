"""The addresses of a class. A student's key opens their own screen, and the teacher's the rest."""

from aiohttp import web
from aiohttp.typedefs import Handler

from dialman.errors import InputError
from dialman.serve import pages
from dialman.serve.limits import LARGEST_MESSAGE
from dialman.serve.room import Room
from dialman.serve.screens import Screens
from dialman.serve.teacher import Teacher

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # a link is a secret
    "X-Content-Type-Options": "nosniff",
    "Server": "dialman",
}


class Site:
    """`address` is where browsers find it, which behind a proxy is not where it listens."""

    def __init__(self, room: Room, address: str | None = None) -> None:
        self.screens, self._room = Screens(room), room
        self._origin = address and "/".join(address.split("/")[:3])
        self._names = {key: name for name, key in room.register.keys.items()}
        self.app = web.Application(middlewares=[self._same_origin], client_max_size=LARGEST_MESSAGE)
        self.app.on_response_prepare.append(_add_headers)
        self.app.on_shutdown.append(lambda app: self.screens.end())
        self.app.add_routes(
            [
                web.get("/", pages.front),
                web.get("/static/{name}", pages.static),
                web.get("/s/{key}", self._student_page),
                web.get("/s/{key}/review.html", self._review),
                web.get("/s/{key}/socket", self._socket),
                *Teacher(room, self.screens, encrypted=str(address).startswith("https")).routes(),
            ]
        )

    @web.middleware
    async def _same_origin(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Browsers name the page behind every socket and form. Other programs need a key all the same."""
        own = (
            [self._origin] if self._origin else [f"{scheme}://{request.host}" for scheme in ("http", "https")]
        )
        if request.headers.get("Origin", own[0]) not in own:
            raise web.HTTPForbidden(text="This class does not answer to pages from other sites.")
        return await handler(request)

    def _student(self, request: web.Request) -> str:
        if name := self._names.get(request.match_info["key"]):
            return name
        raise web.HTTPNotFound(text=pages.NO_SUCH_LINK)

    async def _student_page(self, request: web.Request) -> web.Response:
        return pages.page("student.html", title=self._room.scenario.title, name=self._student(request))

    async def _review(self, request: web.Request) -> web.Response:
        session = self._room.session(name := self._student(request))
        if not (session and session.viewer.revealed):
            raise web.HTTPForbidden(
                text="Your review opens when you have finished, and your teacher has released it."
            )
        self.screens.admit(name)
        return pages.review_page(session)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        try:
            return await self.screens.run(self._student(request), request)
        except InputError as error:  # such as a full disk
            self._room.tell(f"Error: {error}")
            raise web.HTTPServiceUnavailable from None


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
