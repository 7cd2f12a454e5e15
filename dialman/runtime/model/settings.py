"""Which language model to use. Only an option, an argument or the environment can name one: never a file."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from dialman.arguments import checked
from dialman.errors import InputError

URL, MODEL, TIMEOUT, KEY = (f"DIALMAN_LLM_{name}" for name in ("URL", "MODEL", "TIMEOUT", "KEY"))
USUAL_TIMEOUT, LONGEST_TIMEOUT = 20, 600


@dataclass(frozen=True, init=False)
class LanguageModel:
    """A model on an OpenAI-compatible server, and how many seconds to wait for each of its answers.

    A key, where the server needs one, is read from DIALMAN_LLM_KEY for each request.

    >>> LanguageModel("http://localhost:11434/v1", "llama3.2").endpoint
    'http://localhost:11434/v1/chat/completions'
    """

    endpoint: str
    model: str
    timeout: float

    @checked
    def __init__(self, url: str, model: str, timeout: float | int = USUAL_TIMEOUT) -> None:
        if not model.strip() or not model.isprintable():
            raise InputError(f"Name the language model as its server does, with --llm-model or {MODEL}.")
        if not 0 < timeout <= LONGEST_TIMEOUT:
            raise InputError(
                f"The language model's timeout must be over 0 and at most {LONGEST_TIMEOUT} seconds."
            )
        vars(self).update(endpoint=_endpoint(url.strip()), model=model.strip(), timeout=timeout)


def chosen(
    url: str | None = None, model: str | None = None, timeout: float | None = None
) -> LanguageModel | None:
    """The model that these options name, with the environment's value for each that is not given."""
    address = os.environ.get(URL) or None if url is None else url
    if address is None:
        if model is not None or timeout is not None:
            raise InputError(f"A language model needs its server's address. Give --llm URL, or set {URL}.")
        return None
    try:
        seconds = float(os.environ.get(TIMEOUT) or USUAL_TIMEOUT) if timeout is None else timeout
    except ValueError:
        raise InputError(f"{TIMEOUT} must be a number of seconds, such as {USUAL_TIMEOUT}.") from None
    return LanguageModel(address, os.environ.get(MODEL, "") if model is None else model, seconds)


def _endpoint(url: str) -> str:
    # No message repeats the address, which may hold a key.
    if set(url) & set("@?#"):
        raise InputError(f"The language model's address cannot hold @, ? or #. A key belongs in {KEY}.")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise InputError("Write the language model's address like this one: http://localhost:11434/v1")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}/chat/completions"
