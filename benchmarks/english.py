"""How well and how fast English is read: on model-written lines, and on the corpora in ../shared/data.

python benchmarks/english.py
python benchmarks/english.py lines negochat --part tuning --errors

Errors are listed for the tuning part only.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import csv
import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import english_lines
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from dialman.acts import Act
from dialman.cli.parse import answer
from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.scenarios import load_scenario, scenario_from
from reader.example import DATA
from reader.negotiation.corpora import (
    NEGOCHAT_KINDS,
    Case,
    casino_dialogues,
    casino_strategies,
    labels_of,
    negochat,
)

SGD_KINDS = {"AFFIRM": "confirm_pos", "NEGATE": "confirm_neg", "THANK_YOU": "thank", "GOODBYE": "goodbye"}
CASINO_KINDS = {
    "self-need": "provide_argument",
    "other-need": "provide_argument",
    "elicit-pref": "ask_preference",
}


def sgd_scenario() -> Scenario:
    """Schema-Guided's slots that have a closed set of values: the time, and the kind of professional."""
    slots = {
        "time": [f"{hour:02}:{minute:02}" for hour in range(8, 20) for minute in range(0, 60, 15)],
        "type": [
            *("gynecologist", "ent-specialist", "ophthalmologist", "general-practitioner", "dermatologist"),
            *("psychologist", "family-counselor", "psychiatrist"),
        ],
    }
    return scenario_from({"kind": "booking", "name": "sgd", "slots": slots}, "sgd")


def sgd(held_out: bool) -> Iterator[Case]:
    """Users' turns. Every third dialogue of `train` is for tuning; the rest and `dev` are held out."""
    for split in ("train", "dev"):
        dialogues = json.loads((DATA / "sgd_services" / split / "dialogues_001.json").read_bytes())
        for number, dialogue in enumerate(dialogues):
            if (split == "dev" or number % 3 != 0) == held_out:
                yield from _sgd_cases(dialogue["turns"])


def _sgd_cases(turns: list[dict]) -> Iterator[Case]:
    after: list[str] = []
    for turn in turns:
        actions = turn["frames"][0]["actions"]
        kinds = {action["act"] for action in actions}
        pairs = [
            f"{slot}={action['canonical_values'][0].lower().replace(' ', '-')}"
            for action in actions
            if (slot := action["slot"].removeprefix("appointment_")) in ("time", "type") and action["values"]
        ]
        if turn["speaker"] == "USER":
            # Taking or declining what is on offer is a yes or a no like any other.
            kinds |= {"AFFIRM"} if kinds & {"SELECT", "AFFIRM_INTENT"} else set()
            kinds |= {"NEGATE"} if kinds & {"NEGATE_INTENT", "REQUEST_ALTS"} else set()
            yield Case(
                turn["utterance"], after, {*pairs, *(SGD_KINDS[kind] for kind in kinds & {*SGD_KINDS})}
            )
        elif "REQUEST" in kinds:
            asked = {action["slot"] for action in actions}
            after = ["request_info time" if "appointment_time" in asked else "request_info"]
        elif "CONFIRM" in kinds:
            after = [" ".join(["confirm_booking", *pairs])]
        elif kinds & {"OFFER", "OFFER_INTENT", "REQ_MORE", "INFORM"} and "NOTIFY_SUCCESS" not in kinds:
            after = [" ".join(["offer", *(pair for pair in pairs if pair.startswith("time"))])]
        else:
            after = ["acknowledge"]


def interval(tallies: list[tuple[int, int]]) -> tuple[float, float]:
    """A percentile bootstrap over turns."""
    sums = np.random.default_rng(0).choice(np.array(tallies), size=(1000, len(tallies))).sum(axis=1)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return low, high


def read(dialogue: Dialogue, case: Case) -> list[Act]:
    """As `dialman parse` reads it."""
    reply = answer(dialogue, json.dumps({"text": case.text, "after": case.after}), 1)
    return [Act.parse(act) for act in reply["acts"]]


def measure(
    name: str, dialogue: Dialogue, cases: Iterable[Case], scored: Callable[[str], bool], errors: bool
) -> None:
    counts, times = Counter[str](), []
    tallies = []  # each turn's part of F1's numerator and denominator
    for case in cases:
        started = time.process_time()
        acts = read(dialogue, case)
        times.append(1000 * (time.process_time() - started))
        if name.startswith("Negochat"):  # it has one act for every question
            acts = [Act("ask_preference") if act.kind.startswith("ask_") else act for act in acts]
        got, wanted = set(filter(scored, labels_of(acts))), set(filter(scored, case.labels))
        tallies.append((2 * len(got & wanted), len(got) + len(wanted)))
        yes = got & {"accept", "confirm_pos"}
        counts.update(asked=not acts, false_yes=bool(yes and wanted & {"reject", "confirm_neg", "walk_away"}))
        if errors and got != wanted:
            print(f"[{'; '.join(case.after)}] {case.text} +{sorted(got - wanted)} -{sorted(wanted - got)}")
    right, total = np.sum(tallies, axis=0)
    low, high = interval(tallies)
    print(
        f"{name}: {len(times)} turns, F1 {right / total:.3f} ({low:.3f} to {high:.3f}), "
        f"asked {counts['asked'] / len(times):.1%}, a no read as a yes {counts['false_yes']}; CPU ms a line: "
        f"median {statistics.median(times):.1f}, mean {statistics.fmean(times[1:]):.1f}, "
        f"99th percentile {statistics.quantiles(times[1:], n=100)[-1]:.1f}, first {times[0]:.0f}"
    )


def measure_baseline(kind: str, held_out: bool) -> None:
    """A plain regression on words and pairs of words. On the tuning part it is cross-validated over dialogues."""
    lines = [
        (text, kind in map(CASINO_KINDS.get, strategies.split(",")), number)
        for number, dialogue in enumerate(casino_dialogues(held_out=False))
        for text, strategies in dialogue["annotations"]
    ]
    texts, wanted, dialogues = zip(*lines, strict=True)
    regression = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(C=3, class_weight="balanced", solver="liblinear", random_state=0),
    )
    if held_out:
        cases = list(casino_strategies(held_out))
        got = regression.fit(texts, wanted).predict([case.text for case in cases])
        wanted = tuple(kind in map(CASINO_KINDS.get, case.labels) for case in cases)
    else:
        got = cross_val_predict(regression, texts, wanted, groups=dialogues, cv=GroupKFold(5))
    tallies = [
        (2 * int(guess and label), int(guess) + label) for guess, label in zip(got, wanted, strict=True)
    ]
    right, total = np.sum(tallies, axis=0)
    print("  TF-IDF regression: F1 {:.3f} ({:.3f} to {:.3f})".format(right / total, *interval(tallies)))


def measure_lines(held_out: bool, errors: bool) -> None:
    judged = [(item, english_lines.judged(item)) for item in english_lines.items(held_out)]
    for item, verdict in judged if errors else ():
        if not verdict.right:
            print(f"{item.scenario}: {item.text} => {verdict.read} (wanted {' || '.join(item.readings)})")
    for name, bundled in (
        ("all", (True, False)),
        ("bundled scenarios", (True,)),
        ("other scenarios", (False,)),
    ):
        verdicts = [verdict for item, verdict in judged if item.is_bundled in bundled]
        shares = []
        for field in ("right", "harmful", "asked"):
            tallies = [(getattr(verdict, field), 1) for verdict in verdicts]
            shares.append(
                "{} {:.1%} ({:.1%} to {:.1%})".format(field, np.mean(tallies, 0)[0], *interval(tallies))
            )
        print(f"Lines, {name}: {len(verdicts)} lines, {', '.join(shares)}")


def labelled_prices(held_out: bool) -> Iterator[tuple[int, int, list[str | None]]]:
    """A dialogue's number, an event's number, and the prices that are right, with None for no price."""
    with (english_lines.LINES / "craigslist.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if (row["part"] == "held-out") == held_out:
                prices = [None if price == "none" else price for price in row["prices"].split()]
                yield int(row["dialogue"]), int(row["event"]), prices


def measure_craigslist(held_out: bool, errors: bool) -> None:
    """Each is a haggle from a tenth of the listed price to twice it."""
    lines = (DATA / "craigslist" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    dialogues, tallies = [json.loads(line) for line in lines], []
    for number, place, prices in labelled_prices(held_out):
        listed, event = int(dialogues[number]["listed"]), dialogues[number]["events"][place]
        low, high = max(1, listed // 10), 2 * listed
        roles = {
            role: {"no_deal": 0, "points": {"price": [[low, first], [high, 100 - first]]}}
            for role, first in (("seller", 0), ("buyer", 100))
        }
        issues = {"price": {"from": low, "to": high, "step": 1}}
        haggle = scenario_from(
            {"kind": "negotiation", "name": "haggle", "issues": issues, "roles": roles}, "haggle"
        )
        acts = read(haggle.opening(haggle.side(event["role"])), Case(event["data"], [], set()))
        offered = [act.arguments[-1].value for act in acts if act.kind == "offer"]
        tallies.append(((offered or [None])[0] in prices, 1))
        if errors and not tallies[-1][0]:
            print(f"[{event['role']}, listed at {listed}] {event['data']} => {offered} (wanted {prices})")
    print(
        "Craigslist: {} lines, right {:.1%} ({:.1%} to {:.1%})".format(
            len(tallies), np.mean(tallies, 0)[0], *interval(tallies)
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["lines", "casino", "negochat", "craigslist", "sgd"])
    parser.add_argument("--part", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    held_out = options.part == "held-out"
    errors = options.errors and not held_out
    if "lines" in options.sets:
        measure_lines(held_out, errors)
    if set(options.sets) != {"lines"} and not DATA.is_dir():
        sys.exit(f"The public corpora are not in {DATA}.")
    if "casino" in options.sets:
        cases = [
            case._replace(labels={CASINO_KINDS.get(label, label) for label in case.labels})
            for case in casino_strategies(held_out)
        ]
        for kind in ("provide_argument", "ask_preference"):
            measure(
                f"CaSiNo, {kind}", load_scenario("campsite").opening(0), cases, {kind}.__contains__, errors
            )
            measure_baseline(kind, held_out)
    if "negochat" in options.sets:
        employer, own = load_scenario("job-offer").opening(0), set(NEGOCHAT_KINDS.values())
        measure("Negochat, every act", employer, negochat(held_out), lambda _: True, errors)
        measure("Negochat, its own acts", employer, negochat(held_out), lambda x: "=" in x or x in own, False)
    if "craigslist" in options.sets:
        measure_craigslist(held_out, errors)
    if "sgd" in options.sets:
        kinds = set(SGD_KINDS.values())
        measure(
            "Schema-Guided",
            sgd_scenario().opening(1),
            sgd(held_out),
            lambda x: "=" in x or x in kinds,
            errors,
        )


if __name__ == "__main__":
    main()
