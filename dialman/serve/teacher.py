"""The teacher's pages. Their key is swapped for a cookie, so that a projected address gives nothing away."""

import asyncio
import hashlib
import secrets
from collections import Counter

from aiohttp import web
from aiohttp.typedefs import Handler

from dialman.classroom.debrief import class_csv, class_page
from dialman.errors import InputError
from dialman.runtime.plain_words import paraphrased
from dialman.runtime.student import StudentSession
from dialman.serve.pages import NO_SUCH_LINK, page, review_page
from dialman.serve.room import Room, Rule, Standing
from dialman.serve.screens import Screens
from dialman.text import one_line

_SWITCHES: dict[str, tuple[Rule, bool]] = {
    "pause": ("paused", True),
    "start": ("paused", False),
    "hints": ("hints", True),
    "no-hints": ("hints", False),
    "release": ("released", True),
    "withhold": ("released", False),
}


class Teacher:
    def __init__(self, room: Room, screens: Screens, *, encrypted: bool) -> None:
        self._room, self._screens, self._encrypted = room, screens, encrypted
        # Two classes on one computer share its cookies, whatever their ports.
        self._cookie = f"dialman-{hashlib.sha256(room.register.teacher.encode()).hexdigest()[:8]}"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/t/{key}", self._enter),
            web.get("/teacher/", self._admitted(self._live)),
            web.post("/teacher/", self._admitted(self._order)),
            web.get("/teacher/dialogue", self._admitted(self._dialogue)),
            web.get("/teacher/review", self._admitted(self._review)),
            web.get("/teacher/debrief.html", self._admitted(self._debrief)),
            web.get("/teacher/class.csv", self._admitted(self._csv)),
        ]

    def _is_key(self, key: str) -> bool:
        return key.isascii() and secrets.compare_digest(key, self._room.register.teacher)

    def _admitted(self, handler: Handler) -> Handler:
        async def checked(request: web.Request) -> web.StreamResponse:
            if not self._is_key(request.cookies.get(self._cookie, "")):
                raise web.HTTPForbidden(
                    text="This is the teacher's page. Open the link that dialman serve printed."
                )
            try:
                return await handler(request)
            except InputError as error:
                raise web.HTTPServiceUnavailable(text=str(error)) from None

        return checked

    async def _enter(self, request: web.Request) -> web.Response:
        if not self._is_key(key := request.match_info["key"]):
            raise web.HTTPNotFound(text=NO_SUCH_LINK)
        entry = web.HTTPSeeOther("../teacher/")
        entry.set_cookie(self._cookie, key, httponly=True, samesite="Lax", secure=self._encrypted)
        raise entry

    async def _live(self, request: web.Request) -> web.Response:
        room, rows = self._room, self._room.standings()
        stages = Counter(each.stage for each in rows)
        return page("teacher.html", title=room.scenario.title, rules=room.register, rows=rows, stages=stages)

    async def _order(self, request: web.Request) -> web.Response:
        form, room = await request.post(), self._room
        match form.get("order"):
            case str(order) if order in _SWITCHES:
                room.set_rule(*_SWITCHES[order])
            case "time":
                room.call_time()
            case "reseat":
                async with self._screens.held():
                    waiting = [each for each in room.standings() if each.stage == "waiting for a partner"]
                    room.reseat(await self._unseated(waiting))
            case _:
                async with self._screens.held():
                    chosen = [
                        each
                        for each in room.standings()
                        if each.deserted and each.name == form.get("deserted")
                    ]
                    for deserted in await self._unseated(chosen):
                        room.stand_in(deserted)
        raise web.HTTPSeeOther("./")

    async def _unseated(self, students: list[Standing]) -> list[Standing]:
        """Their screens end first, so that no line can go to a table that has been given up."""
        await self._screens.end(each.name for each in students)
        ended = {each.name for each in self._room.standings() if each.has_finished}
        return [each for each in students if each.name not in ended]

    def _session(self, request: web.Request) -> StudentSession:
        if session := self._room.session(request.query.get("name", "")):
            return session
        raise web.HTTPNotFound(text="That student has no dialogue yet.")

    async def _dialogue(self, request: web.Request) -> web.Response:
        session = self._session(request)
        names = {role: session.name(side) for side, role in enumerate(session.scenario.roles)}
        said = [
            (names[turn.role], one_line(turn.said), paraphrased(session.scenario, turn.acts))
            for turn in session.turns
        ]
        return page(
            "dialogue.html", names=names, said=said, ending=session.done and session.dialogue.ending()
        )

    async def _review(self, request: web.Request) -> web.Response:
        return review_page(self._session(request))

    async def _debrief(self, request: web.Request) -> web.Response:
        return web.Response(
            text=await asyncio.to_thread(class_page, self._room.folder), content_type="text/html"
        )

    async def _csv(self, request: web.Request) -> web.Response:
        return web.Response(
            text=await asyncio.to_thread(class_csv, self._room.folder), content_type="text/csv"
        )
