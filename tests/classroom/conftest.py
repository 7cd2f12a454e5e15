import json

import pytest
from click.testing import CliRunner

from dialman.cli import dialman
from dialman.runtime.opening import open_session
from dialman.tables import table_csv


class Class:
    """A class's folder, as its server leaves it."""

    def __init__(self, folder):
        self.folder, self.tables = folder, 0
        (folder / "logs").mkdir(parents=True)

    def roster(self, **roles):
        rows = [[name, role, "http://localhost/SECRET"] for role, names in roles.items() for name in names]
        (self.folder / "links.csv").write_bytes(table_csv(["name", "role", "link"], rows))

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
