import re
from pathlib import Path

from dialman.acts import parse_turn
from dialman.language.reading import Context
from dialman.runtime.reading import acts_in
from dialman.scenarios import load_scenario

PAGE = Path(__file__).parents[2] / "docs" / "english.md"
ROW = re.compile(r"^\| `([\w-]+)` (\w+) \| (?:`(.*)` )?\| (.*) \| `(.*)` \|$", re.MULTILINE)


def test_the_manuals_examples_are_read_as_it_says():
    rows = ROW.findall(PAGE.read_text(encoding="utf-8"))
    assert len(rows) > 10
    for name, role, after, line, acts in rows:
        scenario = load_scenario(name)
        read = acts_in(scenario.opening(scenario.side(role)), line, Context.following(parse_turn(after)))
        assert "; ".join(map(str, read)) == acts
