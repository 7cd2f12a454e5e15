import random

import pytest

from dialman.corpus.format import VERSION, Header, Start, Transcript, Turn, write_corpus
from dialman.domains.corpus.learning import estimate, material, tables
from dialman.scenarios import load_scenario

WORDS = {
    "ask": "Which colour do you like?",
    "show_red": "Here is a crimson kettle.",
    "show_blue": "Here is an azure kettle.",
    "chat": "Lovely weather.",
    "like_red": "I adore crimson things.",
    "like_blue": "I adore azure things.",
    "hmm": "Let me think.",
    "buy": "I shall purchase it.",
    "leave": "Goodbye forever.",
}
RULES = """
kind = "corpus"
corpus = "shop.jsonl"
rounds = 4
ends = ["buy", "leave"]
[roles.seller]
turn_cost = 10
rewards = { buy = 100 }
[roles.buyer]
"""


def visit(luck):
    """The buyer names a colour only when first asked, and buys if the first kettle shown has it.

    So the best seller asks and shows, for 80. These sellers act at random.
    """
    colour, asked, turns = luck.choice(["red", "blue"]), False, []
    for _ in range(4):
        act = luck.choice(["ask", "chat", "show_red", "show_blue"])
        reply = f"like_{colour}" if act == "ask" and not asked else "hmm"
        if act.startswith("show"):
            reply = "buy" if act.endswith(colour) else "leave"
        asked = asked or act == "ask"
        turns += [Turn("seller", [act], WORDS[act]), Turn("buyer", [reply], WORDS[reply])]
        if act.startswith("show"):
            break
    return turns


def write(folder, dialogues, rules=RULES):
    """Each dialogue is its turns, or a whole transcript."""
    transcripts = [
        each if isinstance(each, Transcript) else Transcript(Start(str(number)), each)
        for number, each in enumerate(dialogues)
    ]
    write_corpus(folder / "shop.jsonl", Header(VERSION), transcripts, force=True)
    (folder / "shop.toml").write_text(rules)
    return folder / "shop.toml"


@pytest.fixture(autouse=True)
def brief_planning(monkeypatch):
    monkeypatch.setattr(material, "MOST_DIALOGUES", 8000)
    monkeypatch.setattr(tables, "SAMPLE", 1000)
    monkeypatch.setattr(estimate, "CHOICES", 40_000)


@pytest.fixture(scope="session")
def visits():
    luck = random.Random(0)
    return [visit(luck) for _ in range(400)]


@pytest.fixture(scope="session")
def shop(tmp_path_factory, visits):
    return load_scenario(write(tmp_path_factory.mktemp("shop"), visits))


@pytest.fixture
def written(tmp_path):
    """A scenario file for these dialogues, in which some of the rules are replaced."""

    def written(dialogues, *changes):
        rules = RULES
        for old, new in changes:
            rules = rules.replace(old, new)
        return write(tmp_path, dialogues, rules)

    return written
