import asyncio
from urllib.parse import urlsplit

import aiohttp
import pytest

import dialman
from dialman.errors import InputError
from dialman.scenarios import load_scenario
from dialman.serve import limits, server
from dialman.serve.terminal import COME_BACK


async def status(client, url, method="GET", **options):
    async with client.request(method, url, **options) as answer:
        return answer.status


async def test_only_the_right_key_opens_a_page(lesson):
    await lesson.start("Ana")
    key, student = lesson.links["Ana"].rpartition("/")[2], lesson.client
    assert len(bytes.fromhex(key)) == 16
    assert await status(student, lesson.links["Ana"]) == 200
    for path in [
        f"s/{key[:-1]}",
        f"s/{key[:-1]}/socket",
        f"t/{key}",
        "t/é",
        "links.csv",
        "static/..%2Fsite.py",
    ]:
        assert await status(student, f"{lesson.address}/{path}") == 404
    for path in ("", "class.csv", "debrief.html"):
        assert await status(student, lesson.teacher + path) == 403
        assert await status(lesson.teachers_client, lesson.teacher + path) == 200
    assert await status(student, lesson.teacher, "POST", data={"order": "release"}) == 403
    assert not lesson.room.register.released


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null", "http://127.0.0.1:1"])
async def test_other_origins_are_refused(lesson, origin):
    await lesson.start("Ana")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await lesson.client.ws_connect(f"{lesson.links['Ana']}/socket", origin=origin)
    for sender, expected in ((origin, 403), (lesson.address, 200)):
        order = {"data": {"order": "release"}, "headers": {"Origin": sender}}
        assert await status(lesson.teachers_client, lesson.teacher, "POST", **order) == expected
        assert lesson.room.register.released == (expected == 200)


async def test_behind_a_proxy_its_address_is_the_origin(lesson):
    await lesson.start("Ana", url=server.public_address("HTTPS://Class.example:443/monday/"))
    for origin, expected in (
        ("https://class.example", 200),
        ("http://class.example", 403),
        (lesson.address, 403),
    ):
        assert await status(lesson.client, lesson.links["Ana"], headers={"Origin": origin}) == expected


@pytest.mark.parametrize(
    "url", ["class.example", "ftp://class.example", "https://", "https://a:b", "https://a?b"]
)
def test_a_url_must_be_a_web_address(url):
    with pytest.raises(InputError, match="no web address"):
        server.public_address(url)


def test_a_port_in_use_is_named():
    with server.listener("127.0.0.1", 0) as taken, pytest.raises(InputError, match="--port"):
        server.listener("127.0.0.1", taken.getsockname()[1])


async def test_the_teacher_sees_who_is_where_and_names_stay_text(lesson):
    await lesson.start("<i>Ana", "Ben", "Cy", pairs=True)
    await lesson.open("<i>Ana")
    await lesson.open("Cy")
    assert lesson.stages() == {"<i>Ana": "waiting for a partner", "Ben": "not joined", "Cy": "negotiating"}
    page = await lesson.order("no-hints")
    assert "2 of 3" in page
    assert "&lt;i&gt;Ana" in page
    assert not any(link.rpartition("/")[2] in page for link in lesson.links.values())


async def test_those_who_wait_get_each_other_or_the_policy_and_keep_their_roles(lesson):
    await lesson.start(*"ABCDEF", pairs=True)
    roles, tabs = lesson.room.register.roles(), [await lesson.open(name) for name in "ADE"]
    await lesson.order("reseat")
    assert [await tab.closed() for tab in tabs] == [COME_BACK] * 3
    await lesson.start(*"ABCDEF", pairs=True)
    partners = {each.name: each.partner for each in lesson.room.standings()}
    assert partners == {"A": "D", "D": "A", "B": None, "C": None, "E": None, "F": None}
    assert lesson.room.register.roles() == roles
    await (await lesson.open("E")).say("ask_preference", "‹ask_preference›")


async def test_the_policy_can_go_on_for_a_partner_who_has_gone(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    ana, _ = await lesson.pair("Ana", "Ben")
    await ana.say("offer rent=high pets=banned", "Ben's turn")
    assert "stand in" not in await lesson.order(deserted="Ana")
    await lesson.close("Ben")
    await ana.sees("Ben is not connected")
    await lesson.order(deserted="Ana")
    assert await ana.closed() == COME_BACK
    await lesson.start("Ana", "Ben", pairs=True)
    session = lesson.room.join("Ana")
    assert [turn.acts for turn in session.turns if turn.role == "landlord"] == [
        ["offer rent=high pets=banned"]
    ]
    assert session.turns[-1].decisions
    assert (lesson.room.join("Ben").role, lesson.room.join("Ben").partner) == ("tenant", None)


async def test_one_who_only_had_a_look_strands_nobody(lesson):
    await lesson.start("Ana", "Ben", pairs=True)
    await lesson.open("Ana")
    await lesson.open("Ben")
    await lesson.close("Ben")
    assert lesson.stages() == {"Ana": "waiting for a partner", "Ben": "not joined"}
    await lesson.order("reseat")
    await (await lesson.open("Ana")).sees("Your teacher has given you")


async def test_the_teacher_starts_the_talks_and_calls_time(lesson):
    await lesson.start("Ana", "Ben", wait=True)
    ana = await lesson.open("Ana")
    await ana.say("ask_preference", "✗ Wait for your teacher")
    await lesson.order("start")
    await ana.say("", "‹ask_preference›")
    await lesson.order("time")
    await ana.sees("No deal: time ran out")
    await lesson.start("Ana", "Ben")
    assert lesson.stages() == {"Ana": "no deal", "Ben": "not joined"}
    assert [(row.name, row.points) for row in dialman.summary(lesson.folder).dialogues] == [
        ("Ana", 122),
        ("Ben", None),
    ]
    for address, text in (("dialogue", "time ran out"), ("review", "Ana, A flat")):
        async with lesson.teachers_client.get(f"{lesson.teacher}{address}?name=Ana") as answer:
            assert text in await answer.text()


async def test_an_edited_scenario_keeps_the_links_until_somebody_has_spoken(lesson):
    await lesson.start("Ana")
    await lesson.open("Ana")
    keys, before = dict(lesson.room.register.keys), lesson.scenario
    lesson.scenario = load_scenario(lesson.folder.with_name("flat.toml"), {"rounds": 7})
    await lesson.start("Ana")
    await (await lesson.open("Ana")).say("ask_preference", "round 2 of 7")
    assert lesson.room.register.keys == keys
    lesson.scenario = before
    with pytest.raises(InputError, match="before it was edited"):
        await lesson.start("Ana")


async def test_the_debrief_and_the_csv_have_every_student(lesson):
    await lesson.start("Ana", "Ben")
    await (await lesson.open("Ana")).say("walk_away", "No deal:")
    async with lesson.teachers_client.get(f"{lesson.teacher}class.csv") as answer:
        rows = (await answer.text()).splitlines()[1:]
    assert [("Ana" in row, "Ben" in row, "no deal" in row) for row in rows] == [(1, 0, 1), (0, 1, 0)]
    async with lesson.teachers_client.get(f"{lesson.teacher}debrief.html") as answer:
        assert "A flat" in await answer.text()


async def test_a_message_past_the_limit_ends_only_that_connection(lesson):
    await lesson.start("Ana")
    ana = await lesson.open("Ana")
    await ana.send("a" * limits.LARGEST_MESSAGE)
    assert await ana.closed() == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    await (await lesson.open("Ana")).say("ask_preference", "‹ask_preference›")


async def test_idle_connections_cannot_keep_a_student_out(lesson, monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 4)
    await lesson.start("Ana", "Ben")
    ana, place = await lesson.open("Ana"), urlsplit(lesson.address)
    idle = [await asyncio.open_connection(place.hostname, place.port) for _ in range(8)]
    await lesson.open("Ben")
    await ana.say("ask_preference", "‹ask_preference›")
    assert await asyncio.wait_for(idle[0][0].read(), 10) == b""
    for _, writer in idle:
        writer.close()


def test_an_allowance_gives_its_burst_and_then_its_rate(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits.time, "monotonic", lambda: now[0])
    allowance = limits.Allowance(rate=2, burst=3)
    assert [allowance.delay() for _ in range(5)] == [0, 0, 0, 0.5, 1]
    now[0] = 60
    assert [allowance.grant() for _ in range(5)] == [True, True, True, False, False]
    now[0] = 60.5
    assert allowance.grant()
