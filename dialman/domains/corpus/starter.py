"""A commented scenario for a corpus, with guesses at its endings and rewards."""

import json
import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from dialman.domains.corpus.game.talk import FIRST_LABEL
from dialman.domains.corpus.learning.episodes import Annotated, annotated, between, labels_of, numbers_of
from dialman.domains.corpus.spec import MOST_ROUNDS
from dialman.errors import InputError
from dialman.text import folded, one_line
from dialman.users.own_corpus import is_shipped
from dialman.users.source import UserSource

CLOSING = 0.9  # the share of an act's uses that are in a last turn, from which it is taken to be an ending
GOOD = re.compile(
    r"(?<![a-z])(accept|agree|book|bought|buy|deal|donat|give|pass|purchas|renew|resolv|sale|sign|sold|solv|subscrib|succe)"
)
BAD = re.compile(r"(?<![a-z])((no|not|non|ask|request)(?![a-z])|reject|refus|declin|negative|fail|up$)")
OUTCOME = re.compile(r"donat|rating|reward|score|points|satisf|success|revenue|profit")


def starter(corpus: str, folder: Path) -> str:
    transcripts = annotated(UserSource(corpus))
    speakers = Counter(folded(turn.role) for dialogue in transcripts for turn in dialogue.turns)
    roles = [role for role, _ in speakers.most_common(2)]
    dialogues = between(roles, transcripts, corpus) if len(roles) == 2 else []
    if sum(len(dialogue.turns) > 1 for dialogue in dialogues) < len(transcripts) / 4:
        raise InputError(
            f"{corpus} has no two roles that talk to each other throughout. If its speakers are people's names, "
            "import it again with a column of roles as --speaker-column, or rename them with --role."
        )
    labels = labels_of(dialogues, roles, corpus)
    closers = _endings(dialogues)
    ends = list(dict.fromkeys(kind for _, kind in closers))
    kinds = [(side, label.partition(" ")[0]) for side in (0, 1) for label in labels[side][FIRST_LABEL:]]
    goals = [each for each in closers if _is_good(each[1])] or [
        each for each in kinds if _is_agreement(each[1])
    ]
    # Whoever buys or agrees is the customer, so the other one learns.
    opener = Counter(dialogue.turns[0].side for dialogue in dialogues).most_common(1)[0][0]
    learner = 1 - (goals or closers)[0][0] if len({side for side, _ in goals or closers}) == 1 else opener
    columns = sorted({column for dialogue in dialogues for column in numbers_of(dialogue.transcript)})
    column = next(filter(OUTCOME.search, columns), "")
    rewards = dict.fromkeys(ends, 0) | {kind: 100 for _, kind in goals if not column}
    lengths = [(len(dialogue.turns) + 1) // 2 for dialogue in dialogues]
    rounds = min(max(lengths), 2 * int(np.percentile(lengths, 95)), MOST_ROUNDS)
    path = corpus if is_shipped(corpus) else os.path.join(".", os.path.relpath(corpus, folder))  # noqa: PTH118

    def acts(side: int) -> str:
        return _comment(f"Its acts, the commonest first: {', '.join(labels[side][FIRST_LABEL:])}")

    return f"""\
# A scenario made from {len(dialogues):,} annotated dialogues. Its endings and rewards are guesses: check them.
kind = "corpus"
corpus = {_text(path if is_shipped(Path(path).name) else Path(path).as_posix())}
rounds = {rounds}  # the most turns that each side has

# A dialogue closes with the turn that has one of these acts. In the corpus, they nearly always come last.
ends = {_list(ends)}
# These acts are rewarded only the first time.
once = {_list(kind for kind, reward in rewards.items() if reward and kind not in ends)}

[roles.{_key(roles[learner])}]
{acts(learner)}
turn_cost = {0 if column else 1}
# By act, whichever side makes it. A cost is negative.
rewards = {{ {", ".join(f"{_key(kind)} = {reward}" for kind, reward in rewards.items())} }}
{_comment(f"A column of numbers can be the reward too. The corpus has {', '.join(columns) or 'none'}.")}
{"" if column else "# "}column = {_text(column or next(iter(columns), "rating"))}
# column_weight = 1

[roles.{_key(roles[1 - learner])}]
{acts(1 - learner)}
# With no rewards, this side does as the corpus's speakers did.

# The state is found from the data. A feature of your own adds a count of some acts to it.
# [features.mine]
# acts = {_list(labels[learner][FIRST_LABEL:][:2])}
# role = {_text(roles[learner])}
# most = 2
"""


def _endings(dialogues: Sequence[Annotated]) -> list[tuple[int, str]]:
    """Sides and acts, the commonest first."""
    used, last = Counter[str](), Counter[str]()
    sides = Counter[tuple[int, str]]()
    for dialogue in dialogues:
        for left, turn in enumerate(reversed(dialogue.turns)):
            kinds = list(dict.fromkeys(act.partition(" ")[0] for act in turn.acts))
            used.update(kinds)
            last.update(kinds * (left == 0))
            sides.update((turn.side, kind) for kind in kinds)
    closing = {kind for kind, count in used.items() if last[kind] >= CLOSING * count}
    return [(side, kind) for (side, kind), _ in sides.most_common() if kind in closing]


def _is_good(kind: str) -> bool:
    return bool(GOOD.search(kind)) and not BAD.search(kind)


def _is_agreement(kind: str) -> bool:
    """Away from the end, a word such as "donation" may be only the topic."""
    return _is_good(kind) and bool(re.match(r"accept|agree|buy|purchase|donate|notify_success", kind))


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _text(name)


def _list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(_text, names))}]"


def _comment(text: str) -> str:
    return textwrap.fill(
        one_line(text), 110, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False
    )
