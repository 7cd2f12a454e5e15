"""What a caller asks: about the business, or what is free."""

import re
from collections.abc import Collection, Mapping

from dialman.acts import Act, Argument
from dialman.domains.booking.text.english.heard import SURE, Heard
from dialman.domains.booking.text.english.line import DAY, WHICH_DATE
from dialman.domains.booking.text.english.named import Named, is_exact, named_in
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.vague import slots_meant
from dialman.language.tagger import Stretch
from dialman.language.tokens import WEEKDAYS

# By label, the topic to ask about, and the names that a scenario may have for it.
_TOPICS = {
    "price": ("price", r"price|cost|charge|fee|rate"),
    "address": ("address", r"address|location"),
    "duration": ("duration", r"duration|length"),
    "hours": ("hours", r"hours|opening"),
    "weekday": ("day", r"^day$"),
}
ASKING = (*_TOPICS, "question")
UNKNOWN = Act("ask_about", (Argument("", "other"),))
Facts = Mapping[str, object]
_FOR_STAFF = re.compile(
    r"\b(?:(?:speak|talk) (?:to|with)|through to) (?:\w+ ){0,2}(?:person|human|someone|staff|manager)\b"
)
_LIKEWISE = re.compile(r"(?:and (?:(?:what|how) about )?|what about )(?:for |on |with )?(?:an? |the )?# \?")
_HOLIDAY = re.compile(
    r"\b(?:easter|christmas|xmas|boxing day|new year|holiday|good friday|thanksgiving|may day)"
)
_CHANGE_FEE = re.compile(r"\b(?:cancel|resched|refund|(?:i|to|for) mov(?:e|ed|ing)\b)")
_STEM = 4  # letters, by which "park" finds the fact "parking"


def facts_asked(heard: Heard, setting: Setting, facts: Facts) -> list[Act]:
    named = list(filter(_is_single, named_in(heard, setting, moving=False)))
    acts = []
    for stretch in heard.stretches:
        about = {each.slot: each.terms[0] for each in named if each.word in stretch.words}
        if stretch.label == "hours" and {"she", "he"} & {word.text for word in stretch.words}:
            for who in setting.last_said(setting.resource, "provide_info", "ask_about"):
                about.setdefault(setting.resource, who)
        for topic in _topics(stretch, facts, heard):
            acts.append(Act("ask_about", (Argument("", topic), *(Argument(*pair) for pair in about.items()))))
    return list(dict.fromkeys(acts))


def day_in_doubt(heard: Heard, facts: Facts) -> str:
    """What must be asked before the hours of a day can be told."""
    for stretch in heard.doing("hours"):
        if _HOLIDAY.search(" ".join(map(heard.said, stretch.words))):
            return "" if any(_HOLIDAY.search(name.replace("_", " ")) for name in facts) else WHICH_DATE
        for word in stretch.words:
            if (mention := heard.mentions.get(word)) and mention.kind == DAY and mention.question:
                return mention.question
    return ""


def asked_again(heard: Heard, setting: Setting) -> list[Act]:
    """After "How much is a cut?", "And a colour?" asks the same of that."""
    rest = " ".join("#" if word in heard.mentions else word.text for word in heard.words)
    found = named_in(heard, setting, moving=False) if _LIKEWISE.fullmatch(rest) else []
    return [
        Act(
            act.kind,
            tuple(
                Argument(name, each.terms[0] if name == each.slot else word) for name, word in act.arguments
            ),
        )
        for each in found
        for act in setting.last_questions[-1:]
        if _is_single(each) and each.slot in dict(act.arguments)
    ]


def taken_up(heard: Heard, setting: Setting, wanted: Collection[str]) -> dict[str, str]:
    """What the last line asked about and this one builds on: "Are you open on Friday?", and then "A cut at 10"."""
    pairs = {pair for act in setting.last_questions for pair in act.arguments if pair.name}
    named = {setting.day if mention.kind == DAY else mention.slot for mention in heard.mentions.values()}
    points_back = any(
        word.text in ("1", "one", "it", "that") for stretch in heard.doing("wish") for word in stretch.words
    )
    is_timed = any(map(setting.is_timing, wanted))
    return {
        slot: value
        for slot, value in pairs
        if slot not in (*named, *wanted, *setting.given, setting.time)
        and sum(name == slot for name, _ in pairs) == 1
        and (is_timed or (points_back and slot in setting.services))
        and not (heard.doing("no", "wait", "chat") or heard.playing("other", "any", "soonest"))
    }


def _is_single(named: Named) -> bool:
    is_one = len(named.terms) == 1 and not named.question
    return is_one and (is_exact(named.terms[0]) or named.terms[0] in WEEKDAYS)


def _topics(stretch: Stretch, facts: Facts, heard: Heard) -> list[str]:
    """A fact that is named, or whose text has a proper noun that is, goes before the label's own topic."""
    if _FOR_STAFF.search(stretch.text):
        return ["staff"]
    words = {word.text for word in stretch.words if word not in heard.mentions}
    stems = {word[:_STEM] for word in words}
    named = [
        name
        for name, fact in facts.items()
        if {part[:_STEM] for part in name.split("_")} <= stems
        or words & {noun.casefold() for noun in re.findall(r"(?<=[a-z,] )[A-Z]\w\w+", str(fact))}
    ]
    if stretch.label == "price" and _CHANGE_FEE.search(" ".join(word.text for word in heard.words)):
        return [next((name for name in facts if name.startswith("cancel")), "cancellation")]
    if stretch.label == "hours" and _HOLIDAY.search(" ".join(map(heard.said, stretch.words))):
        return [name for name in facts if _HOLIDAY.search(name.replace("_", " "))][:1]
    if stretch.label in _TOPICS and not (named and stretch.label == "address"):
        topic, names = _TOPICS[stretch.label]
        return [topic if topic in facts else next((name for name in facts if re.match(names, name)), topic)]
    if stretch.label in ASKING:
        return named or ["other"] * all(word.chance("want") < 1 - SURE for word in stretch.words)
    names_nothing = not any(word in heard.mentions for word in stretch.words)
    is_asked = "?" in words or stretch.label == "free"
    return named * (stretch.label in ("free", "wish", "chat") and names_nothing and is_asked)


def what_is_free(heard: Heard, setting: Setting) -> list[Act]:
    for stretch in heard.doing("free"):
        meant = (slots_meant(heard, setting, word) for word in stretch.words if word not in heard.mentions)
        slots = next((slots for slots in meant if slots is not setting.focus), setting.focus)
        slots = [slot for slot in slots if slot in setting.values and slot not in setting.texts]
        if not slots and (setting.is_checking or setting.focus):  # a name or a number is never free
            slots = [setting.time or setting.day]
        return [Act("request_info", tuple(Argument("", slot) for slot in slots[:1]))]
    return []
