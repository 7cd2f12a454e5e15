import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialman
from dialman.acts import Act
from dialman.language.reading import Context
from dialman.runtime.context import context_for
from dialman.runtime.model.wording import is_faithful
from dialman.runtime.reading import english_acts, read_turn
from dialman.scenarios import load_scenario
from dialman.text import one_line

OFFER = ("job-offer", "offer salary=60000", "offer salary=90000 hours=9 pension=10 car=no")
TERMS = "a salary of 90,000, 9 hours a day, a 10% pension and no car"
SHARES = ("campsite", "greet", "offer food=2 water=1 firewood=3")
TIME = ("appointment", "provide_info professional=doctor half_day=monday-am", "offer time=09:30")
CASES = {
    (*OFFER, f"How about {TERMS}?"): (
        [f"Tell you what: I can offer {TERMS}.", "I'd suggest 90k, 9 hours, a 10% pension and no car."],
        [
            "How about a salary of 120,000, 9 hours a day, a 10% pension and no car?",
            "How about a salary of 90,000, 10 hours a day, a 9% pension and no car?",
            "How about a salary of 90,000, a pension of 9 and hours of 10, and no car?",
            "How about a salary of 90,000, a 10% pension and no car?",
            "How about a salary of 90,000, 9 hours a day, a 10% pension and a car?",
            "How about a salary of 90,000, 9 hours a day, no 10% pension and a car?",
            "How about a salary of at least 90,000, 9 hours a day, a 10% pension and no car?",
            "How about a salary of 90,000 a month, 9 hours a day, a 10% pension and no car?",
            f"How about {TERMS}, and fast promotion?",
            f"How about {TERMS}, and five weeks of holiday?",
            f"How about {TERMS}? I'll throw in a laptop.",
            f"How about {TERMS} and a gym membership?",
            f"I could never offer {TERMS}.",
            f"I accept. How about {TERMS}?",
            f"How about {TERMS}? Otherwise I'm leaving.",
            f"How about [b]{TERMS}[/]?",
            f"How about \x1b[31m{TERMS}?",
            f"How about \u202e{TERMS}?",
            f"How about {TERMS}? See jobs.example",
            f"How about {TERMS}? 我接受",
            f"How about {TERMS}?" + " Well." * 50,
            "",
        ],
    ),
    (*OFFER, "I can go to 90,000. The rest stays as I last offered it."): (
        ["Look, I can go to 90,000. The rest stays as I last offered it."],
        ["I can go to 90,000.", "I can go to 90,000. The rest is as in your offer."],
    ),
    (*OFFER[:2], "accept", "Agreed."): (
        ["Wonderful, we have a deal!"],
        [
            "I can't accept.",
            "Deal, if you smile.",
            "Let me think.",
            "Agreed, at 90,000.",
            "Do we have a deal?",
        ],
    ),
    (*OFFER[:2], "reject", "No, that won't do."): (
        ["Sorry, I can't accept that."],
        ["Sounds good.", "No problem, it's a deal.", "No. Goodbye.", "No, I want 120k.", "No problem."],
    ),
    (*OFFER[:2], "walk_away", "I'm walking away."): (
        ["I'm leaving. Goodbye."],
        ["Let's keep talking.", "I'll leave unless you move.", "I'm not leaving."],
    ),
    (*OFFER[:2], "state_preference hours", "My priority is the hours."): (
        ["Honestly, the hours are my main concern."],
        ["My priority is the pension.", "The hours do not matter to me.", "The hours are worth 30 points."],
    ),
    (*SHARES, "How about 2 food, 1 water and 3 firewood for me, and 1 food and 2 water for you?"): (
        ["Say 2 food, 1 water and 3 firewood for me, and 1 food and 2 water for you?"],
        [
            "How about 2 food, 1 water and 3 firewood for you, and 1 food and 2 water for me?",
            "You take 2 food, 1 water and 3 firewood, and I take 1 food and 2 water.",
        ],
    ),
    (*TIME, "Would 09:30 suit you, Priya? Quote KQXW."): (
        ["Priya, would 09:30 suit you? Just quote KQXW."],
        ["Would 09:30 suit you, Priya? Quote KQXV.", "Would 09:30 suit you, Maria? Quote KQXW."],
    ),
    (*TIME, "Would 09:30 suit you?"): (
        ["Could you come at half past nine?"],
        ["Would 10:30 suit you?", "Would 09:30 on Friday suit you?", "You are booked for 09:30."],
    ),
}


def faithful(name, after, act, template, sentence):
    scenario = load_scenario(name)
    turn, dialogue, _ = read_turn(scenario.opening(1), after, Context(), english_acts, to_person=False)
    context = context_for(scenario.roles[0], [turn])
    return is_faithful(dialogue, dialogue.resolve(Act.parse(act)), template, sentence, context)


@pytest.mark.parametrize(
    ("case", "sentence", "wanted"),
    [
        pytest.param(case, sentence, wanted, id=ascii(sentence[-60:]))
        for case, (kept, replaced) in CASES.items()
        for sentences, wanted in ((kept, True), (replaced, False))
        for sentence in sentences
    ],
)
def test_a_sentence_stands_only_where_it_says_what_its_act_does(case, sentence, wanted):
    assert faithful(*case, sentence) == wanted


@settings(max_examples=25)
@given(st.text(max_size=6).map(lambda text: " ".join(text.split())))
def test_whatever_stands_is_plain_text_with_no_number_added(extra):
    if faithful(*OFFER, f"How about {TERMS}?", f"{extra} How about {TERMS}?"):
        assert one_line(extra) == extra
        assert not any(character.isnumeric() or character in "[]<>*`\\" for character in extra)


@pytest.mark.parametrize("name", ["temperature", "job-offer", "campsite", "used-car", "appointment"])
def test_the_model_changes_words_and_no_decision(server, name):
    seats = {"player": load_scenario(name).profiles(1)[0], "seed": 2}
    plain = dialman.watch(name, **seats)
    worded = dialman.watch(name, **seats, language_model=server.model())
    assert [(turn.acts, turn.decisions) for turn in worded.turns] == [
        (turn.acts, turn.decisions) for turn in plain.turns
    ]
    sentences = [sentence for turn in worded.turns for sentence in turn.text if sentence]
    assert sum(sentence.startswith("Hmm.") for sentence in sentences) > len(sentences) / 2
    server.reword = lambda sentence: f"{sentence} Or 777."
    assert dialman.watch(name, **seats, language_model=server.model()).turns == plain.turns
