"""A line cut into clauses, for telling a bare yes or no from anything more."""

import re
from dataclasses import dataclass, field

from dialman.language.spelling import Speller
from dialman.language.tokens import tokenize, tokens_of

_JOINS = frozenset(["but", "however", "though", "although", "if", "unless", "because", "since", "while"])
_OPENERS = frozenset(["i", "you", "we", "am", "will", "would", "can", "offer", "propose", "how", "what"])
_AFTER_ANSWER = frozenset(["i", "you", "we", "that", "it", "make", "not", "let", "how"])
_QUESTION = re.compile(
    r"(?:(?:and|so|ok|well|then) )*(?:(?:what|which|how|why|when|where|who)\b"
    r"|(?:can|could|would|will|do|does|did|is|are|shall|should|may) (?:not )?(?:i|you|we|that|it|this"
    r"|there)\b)"
)
_SPELLER = Speller(())


@dataclass(slots=True, eq=False)
class Clause:
    lead: str = ""  # the conjunction before it
    words: list[str] = field(default_factory=list)
    asked: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)


def clauses_of(text: str) -> list[Clause]:
    """Raises `UnclearError` for a line that is too long."""
    tokens = tokenize(" ".join(map(_SPELLER.mended, tokens_of(text))))
    clauses = [Clause()]
    for at, token in enumerate(tokens):
        clause = clauses[-1]
        if token in ".!?;":
            ended = next((other for other in reversed(clauses) if other.words), clause)
            ended.asked |= token == "?"
            clauses.append(Clause())
        elif token == ",":
            clauses.append(Clause("" if clause.words else clause.lead))
        elif token in _JOINS or (token in ("and", "so", "then") and _OPENERS & {*tokens[at + 1 : at + 2]}):
            clauses.append(Clause(token))
        elif (clause.words in (["no"], ["yes"]) and token in _AFTER_ANSWER) or (
            clause.words
            and tokens[at : at + 2] == ["let", "us"]
            and not {"you", "not"} & {*clause.words[-2:]}
        ):
            clauses.append(Clause(words=[token]))  # as if "no, that is wrong"
        else:
            clause.words.append(token)
    for clause in clauses:
        clause.asked |= bool(_QUESTION.match(clause.text))
    # A conjunction with nothing after it still counts, as in "ok, but...".
    return [clause for clause in clauses if clause.words or clause.lead]
