"""Everyday words for common names of issues, slots and options, so that a scenario needs few synonyms."""

_MONEY = "dollar, euro, pound"
_OTHER_WORDS = {
    "low": "lowest, minimum",
    "middle": "medium, mid, moderate, intermediate",
    "medium": "middle, mid, moderate, intermediate",
    "high": "highest, maximum",
    "fast": "quick, rapid, accelerated",
    "slow": "gradual",
    "small": "little, tiny",
    "large": "big, huge",
    "big": "large, huge",
    "temperature": "temp, thermostat, heating, air conditioning, degrees",
    "salary": f"pay, wage, paid, income, compensation, money, {_MONEY}",
    "price": f"cost, pay, {_MONEY}",
    "rent": _MONEY,
    "discount": "percent",
    "commission": "percent",
    "interest": "percent",
    "position": "job, role, title",
    "hours": "h, workday, work day, working day, working time",
    "pension": "retirement, percent",
    "car": "vehicle",
    "advertising": "advert, advertisement, advertise, ad, marketing",
    "firewood": "wood, fire wood, logs",
    "holiday": "vacation",
    "vacation": "holiday",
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

PRESENT = frozenset(["yes", "true", "with", "included"])
ABSENT = frozenset(["no", "false", "without", "none", "excluded", "0"])
ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "latter": -1}


def other_words(topic: str, name: str) -> list[str]:
    """Other ways to say `name`, which is `topic` itself or one of its options."""
    known = (_OTHER_WORDS.get(name), _ON_SCALE.get((topic, name)))
    return [word for words in known if words for word in words.split(", ")]
