"""Listening for a class's browsers, until the teacher stops."""

import asyncio
import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stderr, redirect_stdout, suppress
from urllib.parse import urlsplit

import ifaddr
from aiohttp import web

from dialman.errors import InputError
from dialman.serve.limits import IDLE_SECONDS, MOST_CONNECTIONS
from dialman.serve.site import Site
from dialman.text import quoted


def listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def is_loopback(listening: socket.socket) -> bool:
    return ipaddress.ip_address(listening.getsockname()[0]).is_loopback


def own_address(listening: socket.socket) -> str:
    """Where it listens on every network, the links name the first that others could reach."""
    host, port, *_ = listening.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        found = (
            ipaddress.ip_address(str(ip.ip))
            for each in ifaddr.get_adapters()
            for ip in each.ips
            if ip.is_IPv4
        )
        host = next((str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)), "localhost")
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def public_address(url: str) -> str:
    """As a browser would write it in an Origin header."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        if (
            usual
            and parts.hostname
            and parts.port != 0
            and not (parts.query or parts.fragment or parts.username)
        ):
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual}')}{urlsplit(url.strip()).path.rstrip('/')}"
    raise InputError(f"--url {quoted(url)} is no web address. Give one such as https://class.example.edu.")


@asynccontextmanager
async def serving(site: Site, listening: socket.socket) -> AsyncIterator[None]:
    runner = web.AppRunner(site.app, access_log=None, keepalive_timeout=IDLE_SECONDS, shutdown_timeout=2)
    await runner.setup()
    handlers = runner.server
    assert handlers

    def accept() -> asyncio.BaseProtocol:
        # The oldest connection that carries no terminal makes room, so idle ones cannot keep a student out.
        if len(open_ones := [each for each in handlers.connections if each.connected]) >= MOST_CONNECTIONS:
            next(each for each in open_ones if each not in site.screens.connections).force_close()
        return handlers()

    server = await asyncio.get_running_loop().create_server(accept, sock=listening, backlog=MOST_CONNECTIONS)
    try:
        # Each app swaps these streams and puts back what it found, in whatever order the apps end.
        with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
            yield
    finally:
        server.close()
        await runner.cleanup()


async def serve_until_stopped(site: Site, listening: socket.socket) -> None:
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    logging.basicConfig(stream=sys.stderr)
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(stopped.set))
    gc.freeze()  # what is loaded by now stays, and need not be looked through while students wait
    async with serving(site, listening):
        await stopped.wait()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP, as from a browser that tries TLS, is nothing for the teacher to read."""
    return not (record.exc_info and type(record.exc_info[1]).__module__ == "aiohttp.http_exceptions")
