"""One request to an OpenAI-compatible server, within a limit of time and of size."""

import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
import urllib3

from dialman.runtime.model.settings import KEY, LanguageModel
from dialman.text import figure

Answer = TypeVar("Answer")

MOST_BYTES = 256_000
MOST_TOKENS = 500
_REMEDIES = {
    400: "Check the model's name, and that the server takes a JSON schema.",
    401: f"Check {KEY}.",
    403: f"Check {KEY}.",
    404: "Check the model's name and the address, which usually ends in /v1.",
}


class ServerError(Exception):
    """The cause and the remedy, in our own words: what a server or a library says may repeat the key."""


class Request(NamedTuple):
    task: str  # it is the same from turn to turn, so that a server can keep its work on it
    case: str
    schema: Mapping[str, Any]
    temperature: float = 0


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


def record(**fields: Mapping[str, Any]) -> dict[str, Any]:
    """The schema of an object with just these fields."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def send(model: LanguageModel, request: Request, shape: type[Answer]) -> Future[Answer]:
    """Ask in a thread of its own, as a socket's timeout never ends an answer that comes a byte at a time."""
    future: Future[Answer] = Future()

    def run() -> None:
        try:
            future.set_result(_answer(model, request, shape))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # an executor's threads would hold up quitting
    return future


def too_slow(model: LanguageModel) -> ServerError:
    return ServerError(f"took over {figure(model.timeout)} s. To wait longer, set --llm-timeout.")


def _answer(model: LanguageModel, request: Request, shape: type[Answer]) -> Answer:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ServerError(f"was not asked, as {KEY} holds characters that no key has.")
    body = {
        "model": model.model,
        "messages": [{"role": "system", "content": request.task}, {"role": "user", "content": request.case}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": request.schema},
        },
        "temperature": request.temperature,
        "max_tokens": MOST_TOKENS,
    }
    try:
        choice = msgspec.json.decode(_post(model, body, key), type=_Completion).choices[0]
        if choice.finish_reason == "length":
            raise ServerError(f"did not finish in {MOST_TOKENS} tokens. Use one that does not reason first.")
        text = choice.message.content or ""
        # A server that ignores the schema tends to put a code fence around the object.
        answer = msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=shape)
    except (ValueError, RecursionError):
        raise ServerError("gave an answer that is not the JSON asked for. Check the address.") from None
    # Short ones are stand-ins, such as "none", for servers that need no key.
    if len(key) >= 8 and msgspec.json.encode(key)[1:-1] in msgspec.json.encode(answer):
        raise ServerError("repeated the key in its answer.")
    return answer


def _post(model: LanguageModel, body: Mapping[str, Any], key: str) -> bytes:
    deadline, content = time.monotonic() + model.timeout, b""
    try:
        with (
            urllib3.PoolManager(retries=False, timeout=model.timeout) as pool,
            pool.request(
                "POST",
                model.endpoint,
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                redirect=False,
                preload_content=False,
            ) as response,
        ):
            if 300 <= response.status < 400:
                raise ServerError("answered with a redirect, which is not followed. Give its final address.")
            if response.status != 200:
                remedy = _REMEDIES.get(response.status, "See the server's log.")
                raise ServerError(f"answered with HTTP status {response.status}. {remedy}")
            while part := response.read1(MOST_BYTES, decode_content=False):
                content += part
                if len(content) > MOST_BYTES:
                    raise ServerError(f"sent over {MOST_BYTES:,} bytes. Check the address.")
                if time.monotonic() > deadline:
                    raise too_slow(model)
    except urllib3.exceptions.SSLError:
        raise ServerError("has no certificate that is trusted here. Check the address.") from None
    except (urllib3.exceptions.HTTPError, OSError):
        if time.monotonic() > deadline:
            raise too_slow(model) from None
        raise ServerError("could not be reached. Check the address, and that its server runs.") from None
    return content
