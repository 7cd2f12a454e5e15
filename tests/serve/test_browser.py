"""The real command, in a real browser."""

import csv
import shutil
import socket
import subprocess
import sys
import time

import pyte
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


class Student:
    """The page draws on a canvas, so its text is followed in what it is sent."""

    def __init__(self, browser, link):
        self.page, self.problems = browser.new_page(viewport={"width": 900, "height": 600}), []
        self.screen, self.connections = pyte.Screen(130, 40), 0
        self.page.on("websocket", self._connected)
        self.page.on("pageerror", self.problems.append)
        self.page.goto(link)

    def _connected(self, websocket):
        self.connections += 1
        self.screen.reset()
        stream = pyte.ByteStream(self.screen)
        websocket.on("framereceived", lambda data: isinstance(data, bytes) and stream.feed(data))

    def sees(self, text, connection=1):
        end = time.monotonic() + 60
        while (
            text not in (shown := "\n".join(line.rstrip() for line in self.screen.display))
            or self.connections < connection
        ):
            assert time.monotonic() < end, f"No {text!r} in:\n{shown}"
            self.page.wait_for_timeout(100)

    def say(self, line):
        self.page.keyboard.type(line)
        self.page.keyboard.press("Enter")


@pytest.fixture
def serve(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "roster.csv").write_text("name,role\nAna,seller\nBen,buyer\n")
    command = f"-m dialman serve used-car --roster roster.csv --pairs --seed 1 --port {port} -o class".split()
    running = []

    def start():
        for earlier in running:
            earlier.kill()
            earlier.wait()
        running.append(
            subprocess.Popen([sys.executable, *command], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        )
        teacher = next(line for line in running[-1].stdout if "Your own page" in line).split()[-1]
        with (tmp_path / "class" / "links.csv").open(encoding="utf-8-sig") as file:
            return teacher, [row["link"] for row in csv.DictReader(file)]

    yield start
    running[-1].terminate()
    assert running[-1].wait(30) == 0


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_two_students_reach_a_deal_although_the_server_is_killed(serve):
    teacher, links = serve()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        ana, ben = (Student(browser, link) for link in links)
        desk = browser.new_page()
        desk.goto(teacher)
        for student in (ana, ben):
            student.sees("Briefing")
        if "Your turn" in "".join(ben.screen.display):
            ben.say("hello, is it still for sale?")
        ana.sees("Your turn")
        ana.say("I could let it go for 8,400")
        ben.sees("let it go for 8,400")

        serve()
        for student in (ana, ben):
            student.sees("let it go for 8,400", connection=2)
        ben.say("ok, deal")
        for student in (ben, ana):
            student.sees("The deal would be")
            student.say("yes")
        ben.sees("Agreed on")

        expect(desk.locator("#students .good")).to_have_count(2, timeout=30_000)
        desk.get_by_role("button", name="Release the reviews").click()
        ben.sees("Your review is open")
        with ben.page.expect_download() as saving:
            ben.page.get_by_text("Save your review").click()
        assert "$8,400" in saving.value.path().read_text()
        ben.page.locator("#terminal").click()
        ben.say("")
        ben.sees("Review:")
        assert ana.problems == ben.problems == []
