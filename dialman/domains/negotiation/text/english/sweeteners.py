"""What a haggler throws in. The price stands without it, so it gets a note and not a question."""

from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.scale import Scale
from dialman.domains.negotiation.text.english.terms import unknown_terms
from dialman.domains.negotiation.text.english.weights import tagger
from dialman.language.lexicon import Lexicon
from dialman.language.vocabulary import vocabulary_of
from dialman.language.words import words_of
from dialman.text import quoted


def note_on_sweetener(line: str, lexicon: Lexicon) -> str:
    if len(lexicon.topics) > 1 or not (words := words_of(line, vocabulary_of(lexicon), tagger().knows)):
        return ""
    offers = [stretch for stretch in tagger().tag(words).stretches if stretch.label in OFFERING]
    if not (extras := " ".join(text for offer in offers for text in unknown_terms(offer.words))):
        return ""
    label = Scale(lexicon.topics[0]).label
    return f"Only the {label} can be settled here, so {quoted(extras)} is no part of the offer."
