import json

from click.testing import CliRunner

from dialman.cli.parse import parse


def replies(arguments, *lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    result = CliRunner().invoke(parse, arguments.split(), input=text, catch_exceptions=False)
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_english_and_typed_acts():
    assert replies(
        "job-offer --role employer",
        {"text": "10", "after": "reject; offer hours=8"},
        {"text": "10", "after": ["offer pension=20"]},
        {"text": "ACCEPT; ask salary", "after": None},
        "project manager",
    ) == [
        {"acts": ["offer hours=10"]},
        {"acts": ["offer pension=10"]},
        {"acts": ["accept", "ask_preference salary"]},
        {"acts": ["offer position=project-manager"]},
    ]


def test_one_issue_is_not_named():
    assert replies("temperature", {"text": "halfway?", "after": "offer,low"}) == [{"acts": ["offer middle"]}]


def test_each_bad_line_is_answered_and_the_stream_goes_on():
    bad = ["{", '{"text": 5}', "{}", "", '{"x":' + "[" * 3000, "x" * 99_999, "offer tepid", "qwertzu"]
    *refused, last = replies("temperature", *bad, "no")
    assert [reply["acts"] for reply in refused] == [[]] * len(bad)
    assert "Line 2" in refused[1]["error"] and all(reply["error"] for reply in refused)
    assert last == {"acts": ["reject"]}
