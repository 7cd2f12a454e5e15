"""The dark and light themes, and remembering which one was chosen."""

from contextlib import suppress
from pathlib import Path

from textual.theme import Theme

from dialman.errors import InputError
from dialman.files import logs_folder, read_text, writing

STYLES = Path(__file__).with_name("app.tcss")

# The two sides are blue and amber, which most colour-blind people can tell apart.
DARK = Theme(
    name="dialman-dark",
    primary="#5aa9f0",
    secondary="#f0a94b",
    accent="#b49cf5",
    success="#62c98d",
    warning="#e8c547",
    error="#f2727f",
    foreground="#dfe3ec",
    background="#14171f",
    surface="#1b1f2a",
    panel="#262c3b",
    variables={"footer-key-foreground": "#b49cf5", "block-cursor-background": "#34507a"},
)
LIGHT = Theme(
    name="dialman-light",
    primary="#1a6fc4",
    secondary="#b86a00",
    accent="#7350cf",
    success="#1f8a4c",
    warning="#9a7400",
    error="#c62f41",
    foreground="#20242e",
    background="#fafaf7",
    surface="#f0f0ec",
    panel="#e0e2e6",
    dark=False,
    variables={"footer-key-foreground": "#5b38b8", "block-cursor-background": "#b9d6f5"},
)
COLOURLESS = "ansi-dark"  # under NO_COLOR, Textual sends no colour at all with this one


def _file() -> Path:
    return logs_folder().with_name("theme")


def remembered() -> str:
    try:
        return read_text(_file(), 100, "theme's name").strip()
    except InputError:
        return DARK.name


def remember(name: str) -> None:
    # A theme that cannot be saved still holds for this run.
    with suppress(InputError, OSError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with writing(_file()) as file:
            file.write(name.encode())
