"""A dialogue manager: chat with a negotiator, train policies, and replay dialogues.

The names here load on first use, so that importing the package costs nothing.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

from dialman.errors import InputError as InputError

if TYPE_CHECKING:
    from dialman.api import *  # noqa: F403
    from dialman.runtime.conversation import Conversation as Conversation
    from dialman.runtime.model.settings import LanguageModel as LanguageModel
else:

    def __getattr__(name: str) -> Any:
        if name == "Conversation":
            return importlib.import_module("dialman.runtime.conversation").Conversation
        if name == "FinishedError":
            return importlib.import_module("dialman.runtime.reply").FinishedError
        if name == "LanguageModel":
            return importlib.import_module("dialman.runtime.model.settings").LanguageModel
        # `from dialman import module` asks here first, and must not load the whole API.
        if not name.startswith("_") and not importlib.util.find_spec(f"dialman.{name}"):
            api = importlib.import_module("dialman.api")
            if name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'dialman' has no attribute '{name}'")
