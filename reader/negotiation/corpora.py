"""The public corpora that the reader is trained and measured on, and which parts of them are held out."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dialman.acts import Act, Argument
from reader.example import DATA

NEGOCHAT_KINDS = {
    "Accept": "accept",
    "Reject": "reject",
    "Query": "ask_preference",
    "Greet": "greet",
    "Quit": "walk_away",
}
NEGOCHAT_ISSUES = {
    "Salary": "salary",
    "Job Description": "position",
    "Working Hours": "hours",
    "Pension Fund": "pension",
    "Promotion Possibilities": "promotion",
    "Leased Car": "car",
}


class Case(NamedTuple):
    text: str
    after: list[str]
    labels: set[str]


def labels_of(acts: Iterable[Act]) -> set[str]:
    """The pairs that are offered or provided, and the kinds of all other acts."""
    return {
        label
        for act in acts
        for label in (map(str, act.arguments) if act.kind in ("offer", "provide_info") else [act.kind])
    }


def negochat(held_out: bool) -> Iterator[Case]:
    """Employers' turns. Files whose number is 2 modulo 3 are held out."""
    for path in sorted((DATA / "negochat").glob("*.json")):
        if (int(path.stem) % 3 == 2) != held_out:
            continue
        after: list[Act] = []
        for turn in json.loads(path.read_bytes())["turns"]:
            acts = _negochat_acts(turn.get("output") or [])
            if turn["role"] == "Employer":
                yield Case(turn["input"], [str(act) for act in after], labels_of(acts))
            elif acts:
                after = acts


def _negochat_acts(output: list[dict]) -> list[Act]:
    acts, pairs = [], []
    for kind, payload in (item for act in output for item in act.items()):
        if kind != "Offer":
            acts.append(Act(NEGOCHAT_KINDS[kind]))
        elif isinstance(payload, dict):
            pairs += [
                Argument(NEGOCHAT_ISSUES[issue], _negochat_option(value))
                for issue, value in payload.items()
                if value != "No agreement"
            ]
    return [*acts, Act("offer", tuple(pairs))] if pairs else acts


def _negochat_option(value: str) -> str:
    first = value.lower().replace(",", "").replace("%", "").split()[0]
    return {"with": "yes", "without": "no", "team": "team-manager", "project": "project-manager"}.get(
        first, first
    )


def casino_dialogues(held_out: bool) -> Iterator[dict]:
    """`valid` and every fifth dialogue of `train` are held out."""
    for split in ("train", "valid"):
        dialogues = json.loads((DATA / "casino" / f"casino_{split}.json").read_bytes())
        for number, dialogue in enumerate(dialogues):
            if (split == "valid" or number % 5 == 0) == held_out:
                yield dialogue


def casino_strategies(held_out: bool) -> Iterator[Case]:
    """Lines with the strategies that CaSiNo's annotators saw in them."""
    for dialogue in casino_dialogues(held_out):
        for text, strategies in dialogue["annotations"]:
            yield Case(text, [], set(strategies.split(",")))


def casino_unlabelled() -> Iterator[str]:
    """The lines of the dialogues that have no strategy labels, and are not held out."""
    for dialogue in casino_dialogues(held_out=False):
        if not dialogue["annotations"]:
            yield from (line["text"] for line in dialogue["chat_logs"] if " " in line["text"])


def casino_closings(held_out: bool, last: int) -> Iterator[tuple[str, dict[str, int]]]:
    """The `last` lines before a deal is submitted, each with the units that its speaker has in that deal."""
    for dialogue in casino_dialogues(held_out):
        chat = dialogue["chat_logs"]
        at = next((at for at, line in enumerate(chat) if line["text"] == "Submit-Deal"), 0)
        for line in chat[max(at - last, 0) : at]:
            share = "issue2youget" if line["id"] == chat[at]["id"] else "issue2theyget"
            yield (
                line["text"],
                {good.lower(): int(units) for good, units in chat[at]["task_data"][share].items()},
            )
