"""The caller's tagger, loaded when it is first needed."""

from functools import cache
from pathlib import Path

from dialman.language.tagger import Tagger

WEIGHTS = Path(__file__).with_name("tagger.npz")


@cache
def tagger() -> Tagger:
    return Tagger(WEIGHTS)
