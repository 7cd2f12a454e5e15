"""Checking a negotiation scenario: its mistakes and its limits."""

import math
import re
from collections.abc import Collection
from typing import Any, TypeVar

from dialman.core.shape import Mistakes, shaped, within
from dialman.domains.negotiation import ranges
from dialman.domains.negotiation.agents.stance.norms import MOST_PROFILES as MOST_STANCES
from dialman.domains.negotiation.game.table import MOST_ISSUES, MOST_OPTIONS
from dialman.domains.negotiation.spec import Option, Role, Sentences, Span, Spec
from dialman.domains.negotiation.text.wording import ANY_OPTION, DEFAULTS, PLACEHOLDER, PLACEHOLDERS
from dialman.text import folded, harmless, listed, quoted

MOST_PACKAGES = 2**MOST_ISSUES  # so that the most issues can each have two options
PACKAGE_BITS = 62  # see `game/table.py`: a package is one whole number
MOST_ROUNDS = 10_000
MOST_ACTS = 100_000
MOST_STANCE_ACTS = 200
MOST_PROFILES = 20
MOST_COUNTER_STATES = 200  # a policy tracks every stance's counter, so its table grows with their product
MOST_POINTS = 1_000_000_000
LONGEST_NAME = 60
LONGEST_SENTENCE = 500

T = TypeVar("T")

# These separate acts, arguments or list entries when typed. A comma within a number does not.
_SEPARATOR = re.compile(r"[;=]|(?<!\d),|,(?!\d{3})")
_NOT_IN_FILE_NAMES = re.compile(r"[/\\]")


def checked(data: dict[str, Any], origin: str) -> Spec:
    """The scenario with every name as it is typed. Raises one `InputError` that lists its mistakes."""
    mistakes = Mistakes(origin)
    spec = shaped(ranges.with_haggle_defaults(data), Spec, mistakes)
    ranges.expand_haggle(spec, mistakes)
    _check_issues(spec, mistakes)
    _check_numbers(spec, mistakes)
    _check_roles(spec, mistakes)
    _check_partners(spec, mistakes)
    _check_words(spec, mistakes)
    mistakes.report()
    return spec


def name_of(word: Option) -> str:
    name = "-".join(folded(str(word)).split())
    return {"true": "yes", "false": "no"}.get(name, name)


def _new_name(word: Option, taken: Collection[str], place: str, mistakes: Mistakes) -> str:
    if not isinstance(word, str) and not abs(word) < 1e18:
        mistakes.add(place, "a number here is too large to be an option. Put it in quotes.")
        return "?"
    name = name_of(word)
    if not 0 < len(name) <= LONGEST_NAME or _SEPARATOR.search(name) or harmless(name) != name:
        rule = f"Use 1 to {LONGEST_NAME} characters, with no comma, semicolon, = or control character."
        mistakes.add(place, f"{quoted(str(word))} cannot be typed as a name. {rule}")
    elif name in taken:
        mistakes.add(place, f"{quoted(name)} is there twice, letter case aside. Rename or remove one.")
    return name


def _renamed(
    table: dict[str, T], place: str, mistakes: Mistakes, known: Collection[str] = (), what: str = ""
) -> dict[str, T]:
    """`table` by its names as typed, without those that are not among the `known`, where any are."""
    renamed: dict[str, T] = {}
    for key, value in table.items():
        if known and name_of(key) not in known:
            mistakes.unknown(place, key, known, what)
        else:
            renamed[_new_name(key, renamed, within(place, key), mistakes)] = value
    return renamed


def _by_option(
    spec: Spec, tables: dict[str, dict[str, T]], place: str, mistakes: Mistakes, extra: str = ""
) -> dict[str, dict[str, T]]:
    """Tables by issue and option. Beside its options, an issue may have `extra`, or else its own name."""
    renamed = {}
    for issue, table in _renamed(tables, place, mistakes, spec.issues, "issue").items():
        options = spec.issues.get(issue)
        words = [] if isinstance(options, Span) else map(str, options or ())
        known = dict.fromkeys([*words, extra or issue]) if options else ()
        renamed[issue] = _renamed(table, within(place, issue), mistakes, known, f"option of {issue} named")
    return renamed


def _check_issues(spec: Spec, mistakes: Mistakes) -> None:
    spans = {issue: span for issue, span in spec.issues.items() if isinstance(span, Span)}
    for issue, span in spans.items():
        ranges.check_span(span, within("issues", issue), mistakes)
        if spec.priorities or spec.stances:
            remedy = "List its options, such as: [0, 1, 2, 3]"
            mistakes.add(within("issues", issue), f"a range cannot go with priorities or stances. {remedy}")
    if spans:
        mistakes.report()  # nothing else about a faulty range can be checked
    sizes = [len(options) for options in spec.issues.values() if not isinstance(options, Span)]
    if excess := _excess(sizes, [len(span.scale) for span in spans.values()]):
        remedy = "Remove some issues or options" + ", or make the steps larger" * bool(spans)
        mistakes.add("issues", f"{excess}. {remedy}.")
        mistakes.report()
    if not spec.issues:
        mistakes.add("issues", 'there is none. Add a line such as: rent = ["low", "middle", "high"]')
    spec.spellings.update({(name_of(issue), ""): issue for issue in spec.issues})
    spec.issues = _renamed(spec.issues, "issues", mistakes)
    for issue, options in spec.issues.items():
        place = within("issues", issue)
        if isinstance(options, Span):
            continue
        if len(options) < 2:
            mistakes.add(place, "there is nothing to choose between. Give at least two options.")
        names: list[str] = []
        for option in options:
            names.append(_new_name(option, names, place, mistakes))
            if isinstance(option, str) and names[-1] not in ("yes", "no"):
                spec.spellings[issue, names[-1]] = option
        spec.issues[issue] = [*names]
        if spec.priorities and names != [str(units) for units in range(len(names))]:
            mistakes.add(place, "with priorities, options count units from 0. Write such as: [0, 1, 2, 3]")


def _excess(sizes: list[int], ranged: list[int]) -> str | None:
    """From the sizes of the listed issues, and of the ranges."""
    if len(sizes + ranged) > MOST_ISSUES:
        return f"there are {len(sizes + ranged):,} issues, and the limit is {MOST_ISSUES}"
    if sum(sizes) > MOST_OPTIONS:
        return f"there are {sum(sizes):,} options in all, and the limit is {MOST_OPTIONS:,}"
    if math.prod(sizes) > MOST_PACKAGES:
        return f"the options make {math.prod(sizes):,} packages, and the limit is {MOST_PACKAGES:,}"
    if sum(size.bit_length() for size in sizes + ranged) > PACKAGE_BITS:
        return f"a package takes more than {PACKAGE_BITS} bits, which hold three ranges of a million steps"
    return None


def _check_numbers(spec: Spec, mistakes: Mistakes) -> None:
    mistakes.bounded("rounds", spec.rounds, 1, MOST_ROUNDS)
    mistakes.bounded("acts", spec.acts, 4, MOST_STANCE_ACTS if spec.stances else MOST_ACTS)
    mistakes.bounded("act_cost", spec.act_cost, 0, MOST_POINTS)
    if spec.priorities and spec.issues and len(spec.priorities) != len(spec.issues):
        count = f"there are {len(spec.priorities)} numbers for {len(spec.issues)} issues"
        mistakes.add("priorities", f"{count}. Give one for each rank, the highest first.")
    elif spec.priorities != sorted(spec.priorities, reverse=True):
        mistakes.add("priorities", "these are out of order. Put the highest first.")
    for points in spec.priorities:
        mistakes.bounded("priorities", points, 0, MOST_POINTS)


def _check_roles(spec: Spec, mistakes: Mistakes) -> None:
    if len(spec.roles) != 2:
        remedy = "Give exactly two, such as [roles.tenant] and [roles.landlord]."
        mistakes.add("roles", f"a negotiation has two roles, and this has {len(spec.roles)}. {remedy}")
    spec.roles = _renamed(spec.roles, "roles", mistakes)
    for place, name in [("name", spec.name), *((within("roles", role), role) for role in spec.roles)]:
        if _NOT_IN_FILE_NAMES.search(name):
            mistakes.add(place, "this becomes part of a policy's file name. Remove the slash.")
    for name, role in spec.roles.items():
        place = within("roles", name)
        mistakes.bounded(f"{place}.no_deal", role.no_deal, -MOST_POINTS, MOST_POINTS)
        _check_points(spec, role, f"{place}.points", mistakes)
        role.arguments = _by_option(spec, role.arguments, f"{place}.arguments", mistakes, ANY_OPTION)
        for issue, pools in role.arguments.items():
            for option, sentences in pools.items():
                _check_sentences(sentences, f"{place}.arguments.{issue}.{option}", mistakes)
        role.wording = _checked_wording(role.wording, f"{place}.wording", mistakes)


def _check_points(spec: Spec, role: Role, place: str, mistakes: Mistakes) -> None:
    if spec.priorities:
        if role.points:
            mistakes.add(place, "the priorities decide the points. Remove either these or the priorities.")
        return
    role.points = _renamed(role.points, place, mistakes, spec.issues, "issue")
    for issue, options in spec.issues.items():
        here, points = within(place, issue), role.points.get(issue, [])
        if isinstance(options, Span):
            ranges.check_corners(options, points, here, mistakes)
        elif any(isinstance(each, tuple) for each in points):
            mistakes.add(here, "pairs are for a range. Give one number for each option, such as [70, 30, 0].")
        elif len(options) > 1 and len(points) != len(options):
            found = f"{len(options)} options need {len(options)} numbers, not {len(points)}"
            remedy = f"Give points for {listed(map(str, options), 'and')}, in that order."
            mistakes.add(here, f"{found if issue in role.points else 'these points are missing'}. {remedy}")
        for each in points:
            mistakes.bounded(here, each[1] if isinstance(each, tuple) else each, -MOST_POINTS, MOST_POINTS)
    role.points = {issue: role.points.get(issue, []) for issue in spec.issues}


def _check_partners(spec: Spec, mistakes: Mistakes) -> None:
    for place, table, most in (
        ("profiles", spec.profiles, MOST_PROFILES),
        ("stances", spec.stances, MOST_STANCES),
    ):
        if len(table) > most:
            mistakes.add(place, f"there are {len(table):,}, and the limit is {most}. Remove some.")
        if "human" in map(name_of, table):
            mistakes.add(f"{place}.human", "this name seats a person. Choose another.")
    spec.profiles = _renamed(spec.profiles, "profiles", mistakes)
    for name, profile in spec.profiles.items():
        mistakes.bounded(f"profiles.{name}.care", profile.care, 0, 1)
        mistakes.bounded(f"profiles.{name}.openness", profile.openness, 0, 1)
        mistakes.bounded(f"profiles.{name}.patience", profile.patience, 1, MOST_ROUNDS)
    spec.stances = _renamed(spec.stances, "stances", mistakes)
    for name, stance in spec.stances.items():
        mistakes.bounded(f"stances.{name}.threshold", stance.threshold, 1, 20)
        mistakes.bounded(f"stances.{name}.setback", stance.setback, 0, 20)
    if spec.stances and (need := _stances_need(spec)):
        mistakes.add("stances", f"stances need {need}. Change that, or use [profiles] in their place.")


def _stances_need(spec: Spec) -> str | None:
    if [len(spec.options(issue)) for issue in spec.issues] != [3]:
        return "one issue of exactly three options"
    if spec.acts is None or spec.rounds is not None:
        return "a deadline in acts, such as acts = 50, and no rounds"
    if spec.priorities or spec.profiles:
        return "a scenario without priorities or profiles"
    tables = (row for role in spec.roles.values() for row in role.points.values())
    rows = [row for each in tables if len(row := [n for n in each if not isinstance(n, tuple)]) == 3]
    if len(rows) == 2 and not (any(a < b < c for a, b, c in rows) and any(a > b > c for a, b, c in rows)):
        return "one role's points to rise from option to option, and the other's to fall"
    counters = (stance.threshold + 1 for stance in spec.stances.values() if stance.persuaded_to)
    if math.prod(counters) > MOST_COUNTER_STATES:
        return f"lower thresholds: the product of each plus one may be {MOST_COUNTER_STATES} at most"
    return None


def _check_words(spec: Spec, mistakes: Mistakes) -> None:
    spec.labels = _by_option(spec, spec.labels, "labels", mistakes)
    spec.synonyms = _by_option(spec, spec.synonyms, "synonyms", mistakes)
    for issue, labels in spec.labels.items():
        for option, label in labels.items():
            _check_length(label, f"labels.{issue}.{option}", mistakes)
    for issue, synonyms in spec.synonyms.items():
        for option, words in synonyms.items():
            for word in words:
                _check_length(word, f"synonyms.{issue}.{option}", mistakes)
    spec.wording = _checked_wording(spec.wording, "wording", mistakes)


def _checked_wording(wording: dict[str, Sentences], place: str, mistakes: Mistakes) -> dict[str, Sentences]:
    wording = _renamed(wording, place, mistakes, DEFAULTS, "kind of act")
    for kind, sentences in wording.items():
        _check_sentences(sentences, within(place, kind), mistakes)
    for sentence in wording.get("offer", []):
        if not {"package", "option"} & set(PLACEHOLDER.findall(sentence)):
            mistakes.add(
                f"{place}.offer", f"{quoted(sentence)} hides what is offered. Put {{package}} in it."
            )
    return wording


def _check_sentences(sentences: Sentences, place: str, mistakes: Mistakes) -> None:
    for sentence in sentences:
        _check_length(sentence, place, mistakes)
        for name in PLACEHOLDER.findall(sentence):
            if name not in PLACEHOLDERS:
                known = listed(f"{{{placeholder}}}" for placeholder in PLACEHOLDERS)
                mistakes.add(place, f"there is no placeholder {quoted(f'{{{name}}}')}. Use {known}.")


def _check_length(text: str, place: str, mistakes: Mistakes) -> None:
    if not text.strip() or len(text) > LONGEST_SENTENCE:
        mistakes.add(place, f"{quoted(text)} is empty or too long. Write 1 to {LONGEST_SENTENCE} characters.")
