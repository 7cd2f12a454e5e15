"""The shape of a negotiation scenario's TOML file."""

from typing import Literal

from msgspec import Struct

Option = str | int | float | bool
Sentences = list[str]


class Role(Struct, forbid_unknown_fields=True):
    no_deal: float
    points: dict[str, list[float]] = {}  # by issue, one for each option; left out where `priorities` is set
    briefing: str = ""
    arguments: dict[str, dict[str, Sentences]] = {}  # by issue and option; `any` serves all of an issue's
    wording: dict[str, Sentences] = {}  # this role's own, in place of the scenario's


class Stance(Struct, forbid_unknown_fields=True):
    """The paper's cultural norm. Options are named from the user's side: `own`, `middle` or `other`."""

    supports: Literal["own", "middle", "other"]
    persuaded_to: Literal["own", "middle", "other"] | None = None
    threshold: int = 4  # the counter's value that persuades
    setback: int = 4  # what an argument for the user's own option takes off the counter


class Profile(Struct, forbid_unknown_fields=True):
    """A simulated partner that trades. What is left out has the individualist's value."""

    care: float | None = None  # the weight that it gives the other side's points, from 0 to 1
    openness: float | None = None  # how far arguments move it, from 0 to 1
    patience: int | None = None  # turns without progress before it walks away


class Spec(Struct, forbid_unknown_fields=True):
    kind: str
    issues: dict[str, list[Option]]
    roles: dict[str, Role]
    name: str = ""
    title: str = ""
    briefing: str = ""  # read by both sides
    rounds: int | None = None  # turns for each side; 20 unless `acts` is set
    acts: int | None = None  # a deadline in acts of both sides, as in the paper
    act_cost: float = 0
    known: Literal["orders", "nothing"] = "orders"  # what a policy is told of its partner's points
    # Each issue's options are 0 to n units, of which the speaker keeps some and the other side gets the rest.
    # Each side draws an order of the issues, whose units are then worth these points.
    priorities: list[float] = []
    stances: dict[str, Stance] = {}  # for one issue whose points both sides know
    profiles: dict[str, Profile] = {}
    corpus: str | None = None
    test_corpus: str | None = None
    labels: dict[str, dict[str, str]] = {}  # by issue and option: how sentences say it
    synonyms: dict[str, dict[str, list[str]]] = {}  # by issue, then by option or the issue's own name
    wording: dict[str, Sentences] = {}  # by kind of act
