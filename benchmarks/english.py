"""How well and how fast English is read, on three public corpora in ../shared/data.

python benchmarks/english.py
python benchmarks/english.py --part tuning --errors negochat

Lines go through the same function as `dialman parse`. Errors are listed for the tuning part only.
"""

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dialman.acts import Act, Argument
from dialman.cli.parse import answer
from dialman.core.domain import Scenario
from dialman.scenarios import load_scenario, scenario_from

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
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
SGD_KINDS = {"AFFIRM": "confirm_pos", "NEGATE": "confirm_neg", "THANK_YOU": "thank", "GOODBYE": "goodbye"}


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


def casino(held_out: bool) -> Iterator[Case]:
    """CaSiNo labels no offers. A weak stand-in: the deal that a speaker submits, for their last line that
    has a number and names all three issues, if at most two lines follow it. `valid` and two thirds of
    `train` are held out."""
    for split in ("train", "valid"):
        for number, dialogue in enumerate(
            json.loads((DATA / "casino" / f"casino_{split}.json").read_bytes())
        ):
            if (split == "valid" or number % 3 != 0) == held_out:
                yield from _casino_case(dialogue["chat_logs"])


def _casino_case(chat: list[dict]) -> Iterator[Case]:
    at = next((at for at, line in enumerate(chat) if line["text"] == "Submit-Deal"), 0)
    for line in reversed(chat[max(at - 3, 0) : at]):
        text = line["text"].lower()
        named = all(word in text for word in ("food", "water", "wood"))
        if line["id"] == chat[at]["id"] and named and any(map(str.isdigit, text)):
            kept = chat[at]["task_data"]["issue2youget"]
            yield Case(line["text"], [], {f"{issue.lower()}={units}" for issue, units in kept.items()})
            return


def interval(tallies: list[tuple[int, int]]) -> tuple[float, float]:
    """A percentile bootstrap over turns."""
    sums = np.random.default_rng(0).choice(np.array(tallies), size=(1000, len(tallies))).sum(axis=1)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return low, high


def measure(
    name: str,
    scenario: Scenario,
    side: int,
    cases: Iterable[Case],
    scored: Callable[[str], bool],
    errors: bool,
) -> None:
    dialogue, counts, times = scenario.opening(side), Counter[str](), []
    tallies = []  # each turn's part of F1's numerator and denominator
    for case in cases:
        line = json.dumps({"text": case.text, "after": case.after})
        started = time.process_time()
        reply = answer(dialogue, line, 1)
        times.append(1000 * (time.process_time() - started))
        read = set(filter(scored, labels_of(map(Act.parse, reply["acts"]))))
        counts.update(right=len(read & case.labels), read=len(read), labelled=len(case.labels))
        tallies.append((2 * len(read & case.labels), len(read) + len(case.labels)))
        counts.update(exact=read == case.labels, asked=not reply["acts"])
        yes = read & {"accept", "confirm_pos"}
        counts.update(false_yes=bool(yes) and bool(case.labels & {"reject", "confirm_neg", "walk_away"}))
        if errors and read != case.labels:
            print(
                f"[{'; '.join(case.after)}] {case.text} +{sorted(read - case.labels)} -{sorted(case.labels - read)}"
            )
    low, high = interval(tallies)
    print(
        f"{name}: {len(times)} turns, micro-F1 {2 * counts['right'] / (counts['read'] + counts['labelled']):.3f} "
        f"(95% interval {low:.3f} to {high:.3f}, "
        f"precision {counts['right'] / counts['read']:.3f}, recall {counts['right'] / counts['labelled']:.3f}), "
        f"whole turn right {counts['exact'] / len(times):.1%}, asked {counts['asked'] / len(times):.1%}, "
        f"a no read as a yes {counts['false_yes']}; CPU ms a line: median {statistics.median(times):.2f}, "
        f"99th percentile {statistics.quantiles(times[1:], n=100, method='inclusive')[-1]:.2f}, first {times[0]:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="*", default=["negochat", "sgd", "casino"])
    parser.add_argument("--part", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    if not DATA.is_dir():
        sys.exit(f"The public corpora are not in {DATA}.")
    held_out = options.part == "held-out"
    errors = options.errors and not held_out
    if "negochat" in options.corpora:
        measure("Negochat", load_scenario("job-offer"), 0, negochat(held_out), lambda _: True, errors)
    if "sgd" in options.corpora:
        kinds = set(SGD_KINDS.values())
        measure("Schema-Guided", sgd_scenario(), 1, sgd(held_out), lambda x: "=" in x or x in kinds, errors)
    if "casino" in options.corpora:
        measure("CaSiNo", load_scenario("campsite"), 0, casino(held_out), lambda label: "=" in label, errors)


if __name__ == "__main__":
    main()
