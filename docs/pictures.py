"""Draws the README's pictures by playing the real app.

python docs/pictures.py
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from textual.pilot import Pilot

from dialman.runtime.opening import open_session
from dialman.tui.app import DialmanApp
from dialman.tui.home.screen import HomeScreen
from dialman.tui.screens.chat import ChatScreen

IMAGES = Path(__file__).parent / "images"
SIZE = (118, 34)
OPENING = [
    "Rent matters most to me.",
    "argue rent=60; offer temperature=middle design=plain rent=60 advertising=flyers",
]
BEING_TYPED = "I could do a low temperature if the rent is 60"
CLOSING = [
    BEING_TYPED,
    "reject",
    "offer temperature=low design=mixed rent=50 advertising=flyers",
    "accept",
    "yes",
]


async def save(pilot: Pilot[None], name: str) -> None:
    await pilot.pause(0.5)
    svg = pilot.app.export_screenshot(simplify=True)
    # Without the web font, the picture makes no request of its own.
    (IMAGES / f"{name}.svg").write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S), encoding="utf-8")


async def main() -> None:
    async with DialmanApp(HomeScreen).run_test(size=SIZE) as pilot:
        await save(pilot, "home")
    session = open_session("shop", seed=1, first="florist", log=False)
    async with DialmanApp(lambda: ChatScreen(session)).run_test(size=SIZE) as pilot:
        line = pilot.app.screen.prompt.input
        for said in OPENING + CLOSING:
            if session.done:
                break
            line.put(said)
            if said == BEING_TYPED:
                await save(pilot, "chat")
            await pilot.press("enter")
        assert session.done, "These lines no longer reach a deal."
        await pilot.press("ctrl+r")
        await save(pilot, "review")
        await pilot.press("2")
        await save(pilot, "debrief")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder  # the default theme, and none of your own policies
        os.environ.pop("NO_COLOR", None)
        asyncio.run(main())
