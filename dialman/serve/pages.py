"""The templates and the few files that browsers are sent."""

from importlib.resources import files
from pathlib import Path

import jinja2
from aiohttp import web
from msgspec.structs import replace

from dialman.review import export
from dialman.review.case import Case
from dialman.review.first_look import first_look
from dialman.runtime.student import StudentSession

_OURS, _TERMINAL = Path(__file__).with_name("static"), Path(str(files("textual_serve"))) / "static"
STATIC = {
    "student.js": _OURS / "student.js",
    "teacher.js": _OURS / "teacher.js",
    "terminal.js": _TERMINAL / "js" / "textual.js",
    "terminal.css": _TERMINAL / "css" / "xterm.css",
    "mono.ttf": _TERMINAL / "fonts" / "RobotoMono-VariableFont_wght.ttf",
}
NO_SUCH_LINK = "This link does not belong to this class. Check that you have all of it, or ask your teacher."
_templates = jinja2.Environment(loader=jinja2.PackageLoader("dialman.serve"), autoescape=True)


def page(template: str, **values: object) -> web.Response:
    return web.Response(text=_templates.get_template(template).render(values), content_type="text/html")


def review_page(session: StudentSession) -> web.Response:
    look = replace(
        first_look(Case.of(session)), title=f"{session.name(session.side)}, {session.scenario.title}"
    )
    return web.Response(text=export.html([look]), content_type="text/html")


async def static(request: web.Request) -> web.FileResponse:
    if path := STATIC.get(request.match_info["name"]):
        return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
    raise web.HTTPNotFound


async def front(request: web.Request) -> web.Response:
    return web.Response(text="This is a dialman class. Open the link that your teacher gave you.")
