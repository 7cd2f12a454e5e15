"""What a caller does besides naming things: agreeing, refusing, asking and leaving."""

import re

from dialman.domains.booking.text.call.english.stance import cue
from dialman.language.answers import plain_answer

CANCELLING = cue(r"(?<!not )(?<!not want to )cancel\w*|call off")
MOVING = cue(
    r"re-?schedul\w+|re-?arrang\w+|re-?book|postpone|(?:move|change|shift|switch|push|bring)(?: back)? "
    r"(?:my|our|an existing|the (?:appointment|booking)|an? (?:appointment|booking))"
    r"(?! mind| name| number| phone| hair)|move (?:it|that)"
)
LEAVING = cue(
    r"never ?mind|forget (?:it|about it)|i give up"
    r"|(?:call|try|ring) (?:you )?(?:back|elsewhere)|leave it(?! (?:as|like|at|on|with|there|until)\b)"
)
PARTING = cue(r"(?:good ?)?bye|that is all|nothing else")
GREETING = cue(r"hi|hello|hey|good (?:morning|afternoon|evening)|appointment|book|booking|reservation")
THANKS = cue(r"thanks|thank you|cheers")
NO = cue(
    r"^(?:(?:oh|um|sorry|actually|well)\W+)*(?:no|nope|nah)(?! (?:problem|worries|preference))"
    r"|actually,? no|none|neither"
    r"|wrong|not (?:\w+ )?(?:work|suit|right|correct|good|ok|do|make|book|want|cancel)|no good|keep it"
)
OTHERS = cue(r"else|another|different|others?(?! than)|alternatives?|change")
WHAT_IS_FREE = cue(
    r"(?:what|which|when|who)\b.*\b(?:free|available|have|got|options|choices|there|can (?:i|you))|availability"
    r"|not (?:know|sure)"
)
ANYONE = cue(r"any ?(?:one|body)|who ?ever|someone|somebody")
ANYTHING = cue(r"any|anything|either|whatever|whichever|you (?:choose|pick|decide)|up to you|flexible|easy")
EARLIEST = cue(
    r"earliest|soonest|asap|(?:1th|next) (?:available|free|opening|slot|appointment|you)|1th thing|urgent\w*"
)
LATEST = cue(r"latest|last (?:slot|appointment|thing|available|opening|one of)|end of the day")
PLACE = re.compile(
    r"(?:^|\bthe )(?P<place>[1-4](?=th)|last|earlier|later|earliest|latest)(?:th)?"
    r"(?: (?:one|option|slot|time)\b(?! of| i\b)|(?=(?: please| is| works| sounds| would|,.*|[.!]*)$))|\b"
    r"(?:option|number) (?P<number>[1-4])\b"
)
TOPICS = {
    "price": cue(r"how much(?! time| longer)|prices?|costs?|charges?|fees?"),
    "address": cue(r"where (?:are|is|do)|address|located|location"),
    "duration": cue(r"how long|how much time"),
    "hours": cue(r"(?:are|do) you (?:open|close|shut|closed)|(?:opening|your) (?:hours|times)"),
    "day": cue(r"what (?:day|date)(?: of the week)? (?:is|was) (?:that|it)"),
}
PART_OF_NUMBER = cue(
    r"(?:(?:my|wrong) (?:number|phone|mobile)|the (?:phone )?number (?:ends|is|should)|digits?)\b"
    r"[^.;?]{0,30}\d(?:,? not \d+)?"
)
ASKING = cue(r"what|where|how|do you|is there|are you|can i|tell me|which")

_ASSENT = cue(
    r"yes|yeah|yep|yup|ok|okay|sure|fine|great|perfect|good|lovely|brilliant|correct|right|alright|works?"
    r"|suits?|excellent"
    r"|go ahead|go for it|book (?:it|that|me in)|please do|do it|confirm\w*|will do|take (?:it|that)"
    r"|see you|wonderful|ideal"
    r"|spot on|super|grand|fab|fantastic|awesome|cool|deal"
)
_HARMLESS = cue(
    r"that|this|it|is|sounds?|all|would|will|be|i|me|for|us|please|thanks|thank you|cheers|very|so|much|then|and|a lot"
    r"|there|oh|just|well|(?:good ?)?bye|on|at|with|a|the|let|one|in|really|absolutely|many|no problem|to|you"
    r"|ever|again|help|your|indeed|nice|nicely"
)


def is_yes(text: str) -> bool:
    """Every word must be known, so that whatever is not understood keeps a yes from booking."""
    if "?" in text:
        return False
    return (
        bool(_ASSENT.search(text) and not re.search(r"\w", _HARMLESS.sub("", _ASSENT.sub("", text))))
        or plain_answer(text) is True
    )
