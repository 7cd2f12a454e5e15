import json

import pytest
from click.testing import CliRunner

from dialman.cli import dialman
from dialman.runtime.opening import open_session
from dialman.scenarios import scenario_from
from dialman.tables import table_csv

HOTEL = {
    "kind": "negotiation",
    "name": "hotel",
    "issues": {"rate": {"from": 120, "to": 200, "step": 5, "unit": "$"}, "breakfast": [True, False]},
    "roles": {
        "hotel": {"no_deal": 11, "points": {"rate": [[120, 0], [200, 48]], "breakfast": [0, 22]}},
        "planner": {"no_deal": 13, "points": {"rate": [[120, 40], [200, 0]], "breakfast": [7, 0]}},
    },
}


class Class:
    """A class's folder, as its server leaves it."""

    hotel = scenario_from(HOTEL, "hotel")

    def __init__(self, folder):
        self.folder, self.tables = folder, 0
        (folder / "logs").mkdir(parents=True)

    def roster(self, within=".", **roles):
        """Each student's address is made from their name and their class's folder."""
        rows = [
            [name, role, "http://localhost/SECRET", f"{name[:2]}@{within}.example"]
            for role, names in roles.items()
            for name in names
        ]
        (self.folder / within).mkdir(exist_ok=True)
        (self.folder / within / "links.csv").write_bytes(table_csv(["name", "role", "link", "Email"], rows))

    def table(self, scenario, *lines, file=None, seed=0, **names):
        """The first who is named speaks first. With nobody named, two people share a keyboard."""
        self.tables += 1
        path = self.folder / (file or f"logs/table-{self.tables}.jsonl")
        first = next(iter(names), "florist")
        partner = None if len(names) == 1 else "human"
        with open_session(scenario, role=first, partner=partner, first=first, seed=seed, log=path) as session:
            for line in lines:
                session.undo() if line == "/undo" else session.say(line)
        header, start, *rest = path.read_text(encoding="utf-8").splitlines(keepends=True)
        start = json.loads(start)
        for role, name in names.items():
            start["seats"][role]["name"] = name
        path.write_text("".join([header, json.dumps(start), "\n", *rest]), encoding="utf-8")
        return path

    def sale(self, price, seller, buyer):
        return self.table("used-car", f"offer {price}", "accept", seller=seller, buyer=buyer)


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Class(tmp_path / "class")


@pytest.fixture
def run():
    return lambda line: CliRunner().invoke(dialman, f"summary {line}", catch_exceptions=False)
