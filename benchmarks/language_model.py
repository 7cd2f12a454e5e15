"""What a language model on an OpenAI-compatible server adds to reading and wording, and the time it takes.

python benchmarks/language_model.py http://localhost:11434/v1 llama3.2
python benchmarks/language_model.py http://localhost:8080/v1 any --turns 6 --show

Lines are those of language_model.toml, or of a file like it. Times are by the wall clock, as the work is the server's.
"""

import argparse
import statistics
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from dialman.acts import Act, parse_turn
from dialman.core.dialogue import Dialogue
from dialman.errors import InputError
from dialman.language.reading import Context
from dialman.runtime.context import context_for, last_words
from dialman.runtime.model import client, reading, terms, wording
from dialman.runtime.model.settings import LanguageModel
from dialman.runtime.opening import open_session
from dialman.runtime.reading import english_acts, read_turn
from dialman.runtime.replay import redo
from dialman.runtime.seats import begin
from dialman.scenarios import load_scenario

COURTESIES = {"greet", "small_talk", "acknowledge", "thank", "apologise", "release_turn"}
OUTCOMES = ("right", "asked", "wrong", "wrongly committed")
WATCHED = ("job-offer", "appointment", "temperature")


class Server:
    """Keeps each answer and its time. Unlike a session, it goes on after a failure."""

    def __init__(self, model: LanguageModel) -> None:
        self.model, self.seconds, self.failures, self.answer = model, [], 0, None

    def ask(self, shape: type, request: client.Request) -> object:
        started, self.answer = time.perf_counter(), None
        try:
            self.answer = client.send(self.model, request, shape).result(self.model.timeout)
        except (client.ServerError, TimeoutError) as error:
            self.failures += 1
            print(f"The model {str(error) or 'took too long.'}", file=sys.stderr)
        self.seconds.append(time.perf_counter() - started)
        return self.answer

    def timing(self) -> str:
        middle, most = statistics.median(self.seconds or [0]), max(self.seconds or [0])
        return (
            f"{len(self.seconds)} requests, {self.failures} failed; median {middle:.1f} s, most {most:.1f} s"
        )


def cases(path: Path) -> Iterator[tuple[Dialogue, Context, str, str, list[str]]]:
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["cases"]:
        scenario = load_scenario(case["scenario"])
        opening = scenario.opening(1 - scenario.side(case["role"]))
        turn, dialogue, _ = read_turn(opening, case["after"], Context(), english_acts, to_person=False)
        for line, right in case["lines"].items():
            yield dialogue, context_for(case["role"], [turn]), turn.said, line, right


def is_right(acts: list[Act], wanted: list[Act]) -> bool:
    offers = any(act.kind == "offer" for act in acts)
    firm = [act for act in acts if act.kind not in COURTESIES and not (offers and act.kind == "reject")]
    bare = {act.kind for act in wanted if not act.arguments}
    return {Act(act.kind) if act.kind in bare else act for act in firm} == set(wanted)


def outcome(dialogue: Dialogue, read: partial, right: list[str]) -> tuple[str, str]:
    try:
        acts = read()
    except InputError as question:
        return "asked", str(question)
    readings, shown = [parse_turn(each) for each in right], "; ".join(map(str, acts))
    if any(is_right(acts, wanted) for wanted in readings):
        return "right", shown
    harmful = set(terms.commitments(dialogue, acts)) - {act for wanted in readings for act in wanted}
    return "wrongly committed" if harmful else "wrong", shown


def measure_reading(server: Server, path: Path, show: bool) -> None:
    counts: dict[str, Counter[str]] = {}
    for dialogue, context, heard, line, right in cases(path):
        ask = partial(server.ask, reading.Reading)
        readers = {
            "without the model": partial(english_acts, dialogue, line, context),
            "with the model": partial(reading.read, dialogue, line, context, heard, ask),
        }
        for name, read in readers.items():
            verdict, shown = outcome(dialogue, read, right)
            counts.setdefault(name, Counter())[verdict] += 1
            if show:
                print(f"{line} | {name}: {shown} ({verdict})", flush=True)
    for name, count in counts.items():
        print(f"{count.total()} lines {name}: " + ", ".join(f"{count[each]} {each}" for each in OUTCOMES))
    print(f"Reading: {server.timing()}")


def measure_wording(server: Server, turns: int, show: bool) -> None:
    counts = Counter[str]()
    for name in WATCHED:
        scenario = load_scenario(name)
        session = open_session(
            scenario, player=scenario.profiles(1)[0], seed=1, log=False, language_model=False
        )
        while not session.done and len(session.turns) < turns:
            session.step()
        dialogue = begin(scenario, session.start)
        for place, turn in enumerate(session.turns):
            past, acts = session.turns[:place], [Act.parse(act) for act in turn.acts]
            context, heard = context_for(turn.role, past), last_words(session.start, past)
            ask = partial(server.ask, wording.Sentences)
            said = set(wording.worded(dialogue, acts, turn.text, context, heard, ask))
            for sentence in server.answer.sentences if server.answer else ():
                sentence = " ".join(sentence.split())
                fate = "copied" if sentence in turn.text else "used" if sentence in said else "replaced"
                counts[fate] += 1
                if show:
                    print(f"{turn.said} | {fate}: {sentence!r}", flush=True)
            dialogue = redo(dialogue, turn)
    shares = (
        f"{counts[fate]} {fate} ({counts[fate] / max(counts.total(), 1):.0%})"
        for fate in ("used", "copied", "replaced")
    )
    print(f"{counts.total()} sentences: {', '.join(shares)}\nWording: {server.timing()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--lines", type=Path, default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--turns", type=int, default=4, help="to word in each of three scenarios")
    parser.add_argument("--timeout", type=float, default=120)
    parser.add_argument("--show", action="store_true", help="print every reading and sentence")
    options = parser.parse_args()
    model = LanguageModel(options.url, options.model, options.timeout)
    measure_wording(Server(model), options.turns, options.show)
    measure_reading(Server(model), options.lines, options.show)


if __name__ == "__main__":
    main()
