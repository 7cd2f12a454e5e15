import asyncio
import csv
import json
from contextlib import AsyncExitStack, closing

import aiohttp
import pyte
import pytest

from dialman.classroom.roster import Student
from dialman.scenarios import load_scenario
from dialman.serve import server
from dialman.serve.enrolment import Options, enrol, write_links
from dialman.serve.room import Room
from dialman.serve.site import Site

FLAT = """
kind = "negotiation"
name = "flat"
title = "A flat"
rounds = 10

[issues]
rent = ["low", "high"]
pets = ["allowed", "banned"]

[roles.landlord]
briefing = "The roof leaks."
no_deal = 111
points = { rent = [0, 737], pets = [0, 141] }

[roles.tenant]
briefing = "You have three cats."
no_deal = 122
points = { rent = [252, 0], pets = [868, 0] }
"""


class Tab:
    """A browser's terminal."""

    def __init__(self, socket, size):
        self.socket, self.screen, self.received = socket, pyte.Screen(*size), b""
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    async def send(self, keys):
        await self.socket.send_str(json.dumps(["stdin", keys]))

    async def sees(self, text):
        try:
            async with asyncio.timeout(20):
                while text not in self.text:
                    message = await self.socket.receive()
                    if message.type is not aiohttp.WSMsgType.TEXT:
                        self.received += message.data
                        self._stream.feed(message.data)
        except (TimeoutError, TypeError):
            pytest.fail(f"No {text!r} in:\n{self.text}")

    async def say(self, line, then):
        await self.send(f"{line}\r")
        await self.sees(then)

    async def closed(self):
        async with asyncio.timeout(20):
            async for _ in self.socket:
                pass
        return self.socket.close_code


class Lesson:
    """A class that is served in the test's own event loop."""

    def __init__(self, folder):
        self.folder, self.told, self._stack = folder / "class", [], AsyncExitStack()
        self._tabs = {}
        self.folder.mkdir()
        (folder / "flat.toml").write_text(FLAT)
        self.scenario = load_scenario(folder / "flat.toml")

    async def start(self, *names, url=None, **options):
        await self.stop()
        students = [Student(name) for name in names]
        register = enrol(self.folder, self.scenario, students, Options(seed=3, **options), self.told.append)
        register.save(self.folder)
        self.room = self._stack.enter_context(
            closing(Room(self.folder, self.scenario, register, self.told.append))
        )
        listening = self._stack.enter_context(server.listener("127.0.0.1", 0))
        self.address = server.own_address(listening)
        self.teacher = f"{self.address}/teacher/"
        with write_links(self.folder, register, self.address).open(encoding="utf-8-sig") as file:
            self.links = {row["name"]: row["link"] for row in csv.DictReader(file)}
        await self._stack.enter_async_context(server.serving(Site(self.room, url), listening))
        self.client = await self._stack.enter_async_context(aiohttp.ClientSession())
        jar = aiohttp.CookieJar(unsafe=True)  # which allows an address in place of a name
        self.teachers_client = await self._stack.enter_async_context(aiohttp.ClientSession(cookie_jar=jar))
        (await self.teachers_client.get(f"{self.address}/t/{register.teacher}")).close()

    async def stop(self):
        await self._stack.aclose()

    async def open(self, name, size=(100, 40)):
        tab = Tab(
            await self.client.ws_connect(f"{self.links[name]}/socket?width={size[0]}&height={size[1]}"), size
        )
        await tab.sees("Briefing")
        self._tabs[name] = tab  # one that nothing holds would be closed
        return tab

    async def close(self, name):
        await self._tabs[name].socket.close()
        async with asyncio.timeout(20):
            while self.room.session(name).connected:
                await asyncio.sleep(0.01)

    async def pair(self, one, other):
        """The landlord's tab and the tenant's, with the landlord to speak."""
        landlord, tenant = await self.open(one), await self.open(other)
        if self.room.join(one).waiting:
            await tenant.say("greet", "turn.")
        await landlord.sees("Your turn")
        return landlord, tenant

    async def order(self, order="", **form):
        async with self.teachers_client.post(self.teacher, data={"order": order, **form}) as answer:
            assert answer.status == 200
            return await answer.text()

    def stages(self):
        return {each.name: each.stage for each in self.room.standings()}


@pytest.fixture
async def lesson(tmp_path):
    lesson = Lesson(tmp_path)
    yield lesson
    await lesson.stop()
