"""What a caller is asked when nothing in their line is understood."""

from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.setting import Setting
from dialman.language.reading import NOT_FOLLOWED


def prompt(setting: Setting, heard: Heard) -> str:
    if "confirm_cancellation" in setting.kinds:
        return "Shall I cancel it? Please say yes or no."
    if "request_reference" in setting.kinds:
        return "I can find it only by its reference, so without that please speak to our staff. Say no to leave it."
    if "request_errand" in setting.kinds:
        return "Would you like to keep it, move it or cancel it?"
    if setting.is_checking and heard.doing("wait"):
        return "Nothing is booked yet. Say yes when you are happy with it, or tell me what to change."
    if setting.is_checking:
        return "Sorry, I did not follow that, and nothing is booked yet. Is it right as it stands?"
    for slot in setting.focus:
        if slot in setting.texts:
            name = "phone number" if setting.texts[slot] == "phone" else slot.replace("_", " ")
            return f"Sorry, I did not catch the {name}. What is it?"
        if slot not in (setting.day, setting.time):
            return setting.which(slot)
    return NOT_FOLLOWED
