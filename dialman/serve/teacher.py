"""The teacher's pages. Their key is swapped for a cookie, so that a projected address gives nothing away."""

import asyncio
import hashlib
import secrets
from collections import Counter

from aiohttp import web
from aiohttp.typedefs import Handler

from dialman.classroom.debrief import class_csv, class_page
from dialman.errors import InputError
from dialman.serve.pages import NO_SUCH_LINK, page
from dialman.serve.room import Room, Standing
from dialman.serve.screens import Screens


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
        form, room, rules = await request.post(), self._room, self._room.register
        match form.get("order"):
            case "release" | "withhold" as order:
                room.set_rules(hints=rules.hints, released=order == "release")
            case "hints" | "no-hints" as order:
                room.set_rules(hints=order == "hints", released=rules.released)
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
        ended = {each.name for each in self._room.standings() if each.stage in ("agreed", "no deal")}
        return [each for each in students if each.name not in ended]

    async def _debrief(self, request: web.Request) -> web.Response:
        return web.Response(
            text=await asyncio.to_thread(class_page, self._room.folder), content_type="text/html"
        )

    async def _csv(self, request: web.Request) -> web.Response:
        return web.Response(
            text=await asyncio.to_thread(class_csv, self._room.folder), content_type="text/csv"
        )
