"""`dialman serve` on loopback: how long a class waits for replies, and whether a killed server loses a turn.

python benchmarks/classroom.py load [--students 60] [--pairs] [--scenario job-offer] [--turns 5]
python benchmarks/classroom.py kill [--students 60] [--kills 5]

Each student is a WebSocket that sends what a browser's terminal would, one key at a time, in model-written English.
"""

import argparse
import asyncio
import csv
import json
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from dialman.corpus.format import read_corpus

LINES = [
    "hello, what matters most to you in this?",
    "I have ten years of experience and a family to feed",
    "why is that so important to you?",
    "that is too far from what I had in mind",
    "could you move a little on the terms?",
    "what would you suggest instead?",
    "my costs have gone up a lot this year",
    "sorry, that still does not work for me",
]
KEY_SECONDS, READING_SECONDS = 0.2, (3, 9)  # 60 words a minute, after a look at the reply
ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[a-zA-Z]")


class Server:
    def __init__(self, folder, options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.folder = folder
        roster = folder / "roster.csv"
        roster.write_text("name\n" + "".join(f"Student {number}\n" for number in range(options.students)))
        self.command = [sys.executable, "-m", "dialman", "serve", options.scenario, "--roster", roster]
        self.command += ["-o", folder, "--port", str(port), *["--pairs"] * options.pairs]

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True)
        assert any("Ctrl-C" in line for line in self.process.stdout), "the server did not start"
        with (self.folder / "links.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def logged(self):
        """Each student's lines."""
        lines = {}
        for path in self.folder.glob("logs/*.jsonl"):
            for dialogue in read_corpus(path).dialogues:
                for turn in dialogue.turns:
                    lines.setdefault(dialogue.start.seats[turn.role].name, []).append(turn.said)
        return lines


class Student:
    def __init__(self, row, rng):
        self.name, self.link, self.rng = row["name"], row["link"], rng
        self.screen, self.painted, self.shown = b"", asyncio.Event(), []

    async def connect(self, client):
        self.socket = await client.ws_connect(f"{self.link}/socket?width=140&height=40")
        self.screen, self.reader = b"", asyncio.create_task(self.read())
        await self.sees("Help")

    async def read(self):
        async for message in self.socket:
            self.screen += ESCAPES.sub(b"", message.data) if isinstance(message.data, bytes) else b""
            self.painted.set()
        self.painted.set()

    async def sees(self, text):
        while text.encode() not in self.screen:
            if self.socket.closed:
                raise ConnectionError
            self.painted.clear()
            await self.painted.wait()

    async def say(self, line, listener, key_seconds):
        """Seconds from Enter until `listener` is sent the line in the transcript, which a policy's reply is with."""
        for key in line:
            await self.socket.send_str(json.dumps(["stdin", key]))
            await asyncio.sleep(key_seconds * self.rng.uniform(0.5, 1.5))
        listener.screen, began = b"", time.perf_counter()
        await self.socket.send_str(json.dumps(["stdin", "\r"]))
        await listener.sees(f"▎{line[:20]}")
        self.shown.append(line)
        return time.perf_counter() - began


async def talk(table, turns, waits):
    speakers = sorted(table, key=lambda student: b"Your turn" not in student.screen)
    for line in LINES[:turns]:
        for place, student in enumerate(speakers):
            await asyncio.sleep(student.rng.uniform(*READING_SECONDS))
            said = f"well, {line}" if place else line
            waits.append(await student.say(said, speakers[place - 1], KEY_SECONDS))


async def load(server, options):
    began = time.perf_counter()
    students = [Student(row, random.Random(number)) for number, row in enumerate(server.start())]
    print(f"Ready after {time.perf_counter() - began:.1f} s")
    process, waits, size = psutil.Process(server.process.pid), [], 1 + options.pairs
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
        began = time.perf_counter()
        await asyncio.gather(*(student.connect(client) for student in students))
        print(
            f"{len(students)} who opened their links at once were seated in {time.perf_counter() - began:.1f} s"
        )
        tables = [students[first : first + size] for first in range(0, len(students), size)]
        process.cpu_percent()
        await asyncio.wait_for(asyncio.gather(*(talk(table, options.turns, waits) for table in tables)), 900)
        busy, memory = process.cpu_percent(), process.memory_info().rss / 2**20
    median, tail, worst = 1000 * np.percentile(waits, [50, 95, 100])
    print(
        f"{len(waits)} replies: median {median:.0f} ms, 95th percentile {tail:.0f} ms, worst {worst:.0f} ms"
    )
    print(f"The server used {busy:.0f}% of one core, and {memory:.0f} MB")


async def chatter(student):
    for line in LINES:
        await student.say(line, student, 0.002)
        await asyncio.sleep(student.rng.uniform(0, 0.3))


async def kill(server, options):
    """Each round has a new class, so that no dialogue has ended by the time of the kill."""
    rng, shown, lost = random.Random(0), 0, 0
    for _ in range(options.kills):
        students = [Student(row, rng) for row in server.start()]
        async with aiohttp.ClientSession() as client:
            await asyncio.gather(*(student.connect(client) for student in students))
            talking = [asyncio.create_task(chatter(student)) for student in students]
            while sum(len(student.shown) for student in students) < 3 * len(students):
                await asyncio.sleep(rng.uniform(0, 0.3))
            server.kill()
            await asyncio.gather(*talking, return_exceptions=True)
            server.start()
            await asyncio.gather(*(student.connect(client) for student in students))
            server.kill()
        logged = server.logged()
        for student in students:
            kept = logged.get(student.name, [])
            shown += len(student.shown)
            lost += sum(line not in kept for line in student.shown)
            lost += bool(kept) and kept[-1].encode() not in student.screen
        for path in [*server.folder.glob("logs/*"), server.folder / "class.json"]:
            path.unlink()
    print(f"{options.kills} kills: of {shown} lines that students had seen taken, {lost} were lost")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("measure", choices=["load", "kill"])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--pairs", action="store_true")
    parser.add_argument("--scenario", default="job-offer")
    parser.add_argument("--turns", type=int, default=5, choices=range(1, len(LINES) + 1))
    parser.add_argument("--kills", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), options)
        try:
            asyncio.run({"load": load, "kill": kill}[options.measure](server, options))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
