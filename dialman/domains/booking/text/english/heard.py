"""A caller's line once it is tagged: what its stretches do, and what part each word plays."""

import re
from collections.abc import Iterable
from itertools import groupby

from dialman.domains.booking.text.english.line import NUMBER, TIME
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.weights import tagger
from dialman.domains.booking.text.english.words import NAME_ASKED, words_of
from dialman.language.cues import REFUSAL
from dialman.language.tagger import Kind, Stretch, Word

SURE = 0.6  # a role that is less likely than this is asked about
_SURE_OF_A_LIMIT = 0.75  # a misread exclusion or bound books just what was not wanted
_SURE_OF_A_YES = 0.75
# To take one of a family for another moves a bound a little, or changes nothing.
_FAMILIES = (
    ("want", "pick", "count"),
    ("not", "busy"),
    ("after", "from", "beyond"),
    ("before", "by", "done"),
    ("stray", "mention", "old", "asked", "name", "else"),
)
# Whatever the tagger makes of them, a yes that has one of these is not taken.
_RESERVATIONS = frozenset(["?", "but", "if", "unless", "though", "although", "except", "instead", "however"])
# As in "yes, with the dentist", where the scenario has no dentist.
_UNKNOWN_TERM = re.compile(
    r"\b(?:with|(?<!go )(?<!spot )on|at) (?:(?:the|an?|my) )?+(?!(?:me|us|you|it|that|this|them|all|time|thanks)\b)\w"
)
_ELSEWHEN = re.compile(r"\b(?:next|following|previous|other|different|later|earlier|week|month|year)\b")
_ASSENT = re.compile(
    "a|an|the|at|on|in|with|for|to|of|and|so|then|i|we|me|us|my|it|that|this|is|am|are|be|will|would|can"
    "|do|does|have|like|take|go|let|s|book|put|down|make|come|see|you|there|one|please|thanks|thank|yes|ok"
    "|sure|fine|good|great|perfect|lovely|brilliant|ideal|right|correct|works|work|suits|suit|sounds|well"
    "|very|just|really|as|said|appointment|booking|slot|all|dr|doctor|mr|mrs|ms"
)
_A_THING = re.compile(
    r"\b(?:an?|my|our|for the) (?!app|slot|booking|time|space|spot|day|bit|little|name|number)\w"
)
_TAKEN_BACK = re.compile(r"\bno\W*$")  # as in "sure. Actually no"
_GOING_OUT = re.compile(r"\b(?:going|heading) out (?:at|for|by)$")
_ON_THE_WAY = re.compile(r"\b(?:after|then|come|to you|from|later)\b")  # so the booking follows that
BEFORE_A_NAME = frozenset(
    ["yes", "no", "ok", "sure", "hello", "just", "under", "for", "its", "is", "am", "thanks"]
)
_AROUND_AN_ANSWER = frozenset(["a", "an", "the", "my", "please", "appointment"])
_YESES = ("yes", "yeah", "yep")
_PAST = frozenset(["had", "was", "were", "did", "saw", "came", "went", "rang", "been"])
_COURTESIES = ("yes", "thank", "bye", "greet", "detail", "sorry")


class Heard:
    def __init__(self, text: str, setting: Setting) -> None:
        self.words, self.mentions = words_of(text, setting, setting.held_day, tagger().knows)
        self.stretches: list[Stretch] = []
        is_asked = any(setting.texts.get(slot) == "name" for slot in setting.focus)
        if not any(word.text.isalnum() for word in self.words):
            self.words = []
        else:
            lead = [Word(NAME_ASKED, Kind.OPTION)] * is_asked
            stretches = tagger().tag([*lead, *self.words]).stretches
            stretches[0] = stretches[0]._replace(words=stretches[0].words[len(lead) :])
            # "Yes thanks" runs together.
            if self.words[0].text in _YESES and stretches[0].label in ("thank", "bye"):
                stretches[0] = stretches[0]._replace(label="yes")
            self.stretches = [_unless_hedged(stretch) for stretch in stretches if stretch.words]
        for word, mention in self.mentions.items():
            # The tagger sees all days alike, but only "today" can be a turn of phrase: "not today, thanks".
            if mention.day and mention.said != "today":
                _rule_out(word, "stray")
            if mention.slot in setting.services and (" " in mention.said or mention.said in text.split()):
                # "I'm selling my house", or "I am adult", which has no capital
                _rule_out(word, "name")
            if mention.kind == TIME and re.search(r"\d", mention.said):
                _rule_out(word, "name")
            is_going_out = mention.kind in (TIME, NUMBER) and _GOING_OUT.search(self.before(word))
            if is_going_out and not _ON_THE_WAY.search(
                " ".join(each.text for each in self.sentence_of(word))
            ):
                word.chances = {role: float(role == "done") for role in word.chances}
        if answer := self._bare_answer(setting):
            answer.chances = {role: float(role == "want") for role in answer.chances}
        self.roles = {word: self._role(word) for word in self.words}
        if is_asked and self._is_all_a_name(text):
            self.roles = dict.fromkeys(self.words, "name")

    def _bare_answer(self, setting: Setting) -> Word | None:
        """A value that is all of the answer to its own question is wanted, whatever the tagger thinks."""
        said = [word for word in self.words if word.text.isalnum() and word.text not in _AROUND_AN_ANSWER]
        is_bare = len(said) == 1 and said[0] in self.mentions
        return said[0] if is_bare and self.mentions[said[0]].slot in setting.focus else None

    def _is_all_a_name(self, text: str) -> bool:
        """A name may be too short or too strange for the tagger, or hold a word that is spelt like a day."""
        has_capitals = all(word[0].isupper() and not word.isupper() for word in text.split())
        has_capitals &= not re.search(r"[\d,!?]", text)
        is_led = any(word.text in BEFORE_A_NAME for word in self.words)
        is_detail = self.playing("name") or (
            self.stretches == self.doing("detail", "chat") and not self.mentions
        )
        return bool(has_capitals and is_detail and not is_led and len(text.split()) < 6)

    def _role(self, word: Word) -> str:
        """A word plays no part unless it more likely does, and a mention takes the likeliest family's best."""
        if word not in self.mentions:
            likeliest = max((role for role in word.chances if role != "stray"), key=word.chance)
            return likeliest if word.chance("stray", "mention") < 0.5 else "stray"
        return max(word.chances, key=lambda role: (word.chance(*family_of(role)), word.chance(role)))

    def is_sure(self, word: Word) -> bool:
        family = family_of(self.roles[word])
        return word.chance(*family) >= (SURE if {"want", "mention"} & {*family} else _SURE_OF_A_LIMIT)

    def said(self, word: Word) -> str:
        return self.mentions[word].said if word in self.mentions else word.text

    def beside(self, word: Word, step: int) -> str:
        """The word before it or after it, if there is one."""
        place = self.words.index(word) + step
        return self.words[place].text if 0 <= place < len(self.words) else ""

    def between(self, first: Word, second: Word) -> list[str]:
        return [word.text for word in self.words[self.words.index(first) + 1 : self.words.index(second)]]

    def before(self, word: Word) -> str:
        return " ".join(earlier.text for earlier in self.words[: self.words.index(word)])

    def sentence_of(self, word: Word) -> list[Word]:
        runs = (list(run) for _, run in groupby(self.words, lambda each: each.text in ".!?"))
        return next(run for run in runs if word in run)

    def is_past(self, word: Word) -> bool:
        """Whether its stretch has so far been in the past tense."""
        own = next(stretch.words for stretch in self.stretches if word in stretch.words)
        return any(earlier.text in _PAST for earlier in own[: own.index(word)])

    def playing(self, *roles: str) -> list[Word]:
        return [word for word in self.words if self.roles[word] in roles]

    def doing(self, *labels: str) -> list[Stretch]:
        return [stretch for stretch in self.stretches if stretch.label in labels]

    def is_english(self) -> bool:
        """What is not, the tagger takes for small talk."""
        return any(word.text.isalpha() and tagger().knows(word.text) for word in self.words)

    def _plain_text(self, stretch: Stretch) -> str:
        return " ".join("#" if word in self.mentions else word.text for word in stretch.words)

    def may_describe_a_need(self) -> bool:
        """As "my knee is swollen" and "a new picture" do, where no service has such a name."""
        wishes = (self._plain_text(stretch) for stretch in self.doing("wish"))
        return bool(self.doing("chat") or self.playing("what")) or any(map(_A_THING.search, wishes))

    def _only_names(self, stretch: Stretch) -> bool:
        """Whether it names something, and has no other word that could carry a change."""
        named = [
            word
            for word in stretch.words
            if word in self.mentions and (self.mentions[word].kind != NUMBER or self.roles[word] != "mention")
        ]
        rest = (word.text for word in stretch.words if word not in self.mentions and word.text.isalnum())
        return bool(named) and (stretch.label != "wish" or all(map(_ASSENT.fullmatch, rest)))

    def agrees(self, *harmless: str, words: Iterable[Word] | None = None) -> bool:
        """Whether these words are a yes and nothing more, besides stretches with `harmless` labels.

        A wish is harmless only where all of it can be compared with what was put.
        """
        within = set(self.words if words is None else words)
        allowed = [*_COURTESIES, *harmless]
        for stretch in self.stretches:
            if stretch.label in harmless or within.isdisjoint(stretch.words):
                continue
            names = self._only_names(stretch)
            chances = [
                sum(word.labels[label] for label in allowed + ["wish"] * names) for word in stretch.words
            ]
            if sum(chances) / len(chances) < _SURE_OF_A_YES or min(chances) < 1 - SURE:
                return False
            if any(word.text in _RESERVATIONS for word in stretch.words) or REFUSAL.search(stretch.text):
                return False
            if stretch.label == "yes" and _ELSEWHEN.search(self._plain_text(stretch)):
                return False
            if stretch.label == "yes" and _TAKEN_BACK.search(stretch.text):
                return False
            if stretch.label == "yes" and _UNKNOWN_TERM.search(self._plain_text(stretch)):
                return False
        return any(not within.isdisjoint(stretch.words) for stretch in self.doing("yes"))


def _unless_hedged(stretch: Stretch) -> Stretch:
    """A booking that someone only may want is not begun."""
    is_hedged = stretch.label == "another" and re.search(r"\b(?:may|might)\b(?! i\b| we\b)", stretch.text)
    return stretch._replace(label="wish") if is_hedged else stretch


def _rule_out(word: Word, impossible: str) -> None:
    rest = sum(chance for role, chance in word.chances.items() if role != impossible) + 1e-9
    word.chances = {role: chance / rest * (role != impossible) for role, chance in word.chances.items()}


def family_of(role: str) -> tuple[str, ...]:
    return next((family for family in _FAMILIES if role in family), (role,))
