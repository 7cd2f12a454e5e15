"""Everyday words for common names of issues, slots and options, so that a scenario needs few synonyms."""

from datetime import date

from dialman.language.tokens import MONTHS, WEEKDAYS

_OTHER_WORDS = {
    "low": "lowest, minimum",
    "middle": "medium, mid, moderate, intermediate",
    "medium": "middle, mid, moderate, intermediate",
    "high": "highest, maximum",
    "fast": "quick, rapid, accelerated",
    "slow": "gradual",
    "remote": "remotely, from home",
    "daily": "every day, each day, once a day",
    "weekly": "every week, each week, once a week",
    "monthly": "every month, each month, once a month",
    "yearly": "annual, annually, every year, once a year",
    "annual": "yearly, annually, every year, once a year",
    "immediately": "right away, straight away, at once, asap",
    "upfront": "in advance, prepaid, prepay",
    "saturday": "sat",
    "sunday": "sun",
    "small": "little, tiny",
    "large": "big, huge",
    "big": "large, huge",
    "temperature": "temp, thermostat, heating, air conditioning, degrees",
    "salary": "pay, wage, paid, income, compensation, money",
    "wage": "pay, salary, paid, money",
    "price": "cost, pay, money",
    "fee": "price, cost, pay, money, rate",
    "rate": "price, pay, money, fee",
    "deadline": "timeline, timing, schedule, turnaround",
    "delivery": "deliver, delivered, shipping",
    "warranty": "guarantee",
    "meal": "food, dinner, feed",
    "dinner": "food, meal, feed",
    "pets": "pet, dog, cat, animal",
    "furnished": "furniture",
    "lease": "term, tenancy, contract",
    "position": "job, role, title",
    "hours": "h, workday, work day, working day, working time",
    "pension": "retirement",
    "promotion": "promo",
    "programmer": "dev, developer",
    "car": "vehicle",
    "advertising": "advert, advertisement, advertise, ad, marketing",
    "firewood": "wood, fire wood, logs",
    "holiday": "vacation, time off",
    "vacation": "holiday, time off",
    "pto": "vacation, holiday, time off",
    "quantity": "volume, order size",
    "term": "duration, length",
}
# What an option is called on one particular scale.
_ON_SCALE = {
    ("temperature", "low"): "cold, cool, chilly, freezing",
    ("temperature", "middle"): "mild, lukewarm",
    ("temperature", "high"): "hot, warm, heat, warmth",
    ("rent", "low"): "cheap",
    ("rent", "high"): "expensive",
    ("price", "low"): "cheap",
    ("price", "high"): "expensive",
}

SCALE_WORDS = frozenset(["low", "middle", "high"])
_PLAIN = """about after also alway been before better both could does down each even every from give have here
into just know like make many more most much need never only option other over real said same should some
still such take than that their them then there these they thing think this those time very want well were
what when where which while will with without would your"""
PLAIN_WORDS = frozenset(_PLAIN.split())  # they say nothing of what a sentence is about
ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "latter": -1}


def other_words(topic: str, name: str) -> list[str]:
    """Other ways to say `name`, which is `topic` itself or one of its options."""
    known = (_OTHER_WORDS.get(name), _ON_SCALE.get((topic, name)))
    return (
        [word for words in known if words for word in words.split(", ")] + _short_month(name) + _dates(name)
    )


def verbs_of(name: str) -> list[str]:
    """What the verb may be that a name in -ing is made from: "cook", "smoke" or "ship"."""
    root = name.removesuffix("ing")
    if root == name or len(root) < 4:
        return []
    return [root, root[:-1] if root[-1] == root[-2] else f"{root}e"]


def _short_month(name: str) -> list[str]:
    return [name[:3]] * (name in MONTHS and len(name) > 4)


def _dates(name: str) -> list[str]:
    """How people say the date 2027-03-07."""
    try:
        day = date.fromisoformat(name if "-" in name else "")
    except ValueError:
        return []
    ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    month, nth = MONTHS[day.month - 1], f"{day.day}{ending}"
    forms = ("{m} {d}", "{d} {m}", "{m} {n}", "{n} {m}", "{n} of {m}", "{m} the {n}")
    dates = [form.format(m=m, d=day.day, n=nth) for form in forms for m in {month, month[:3]}]
    return [*dates, WEEKDAYS[day.weekday()], *([nth] if day.day > 4 else [])]
