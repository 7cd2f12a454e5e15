"""Customers that are kept for final figures. Tune nothing on them: write new ones first.

Their speakers follow rules of thumb, and know nothing of the best policy.
"""

# ruff: noqa: RUF012

from customers import Customer, mixed, turns_of

WANTS = ("range", "safety", "comfort")


def heard(turns):
    return [act for turn in turns[1::2] for act in turn.acts]


class Driver(Customer):
    """Has a hidden need. The right pitch raises interest, and each wrong one or early close uses up patience."""

    types = (0, 1, 2)
    rewards = {"buy": 100, "buy_cheap": 55, "hang_up": 0}
    habits = {"greet": 1, "ask": 2, **{f"pitch_{want}": 1.5 for want in WANTS}, "discount": 1, "close": 2}
    blank = ((0, 0, 0), 0, False)
    rounds, attention = 10, 0.0

    def habit(self, turns, luck):
        """They half listen."""
        wants = [act.removeprefix("want_") for act in heard(turns) if act.startswith("want_")]
        act = super().habit(turns, luck)
        return f"pitch_{wants[-1]}" if wants and act.startswith("pitch") and luck.random() < 0.5 else act

    def replies(self, need, memory, act):
        pitches, closes, discounted = memory
        interest, leaving = pitches[need], 0.02 + 0.05 * (sum(pitches) - pitches[need] + closes)
        if act == "close":
            chance = (0.03, 0.45, 0.85)[interest] + 0.2 * discounted
            return mixed(
                chance, "buy_cheap" if discounted else "buy", mixed(0.2 + leaving, "hang_up", "not_yet")
            )
        if act == "ask":
            return mixed(leaving, "hang_up", mixed(0.8, f"want_{WANTS[need]}", "shrug"))
        keen = 0.75 if act == f"pitch_{WANTS[need]}" else 0.1 + 0.1 * interest
        return mixed(leaving, "hang_up", mixed(keen, "keen", "doubt" if "pitch" in act else "shrug"))

    def remember(self, memory, act, reply):
        pitches = (
            min(count + (act == f"pitch_{want}"), 2) for count, want in zip(memory[0], WANTS, strict=True)
        )
        return tuple(pitches), min(memory[1] + (act == "close"), 2), memory[2] or act == "discount"


class Patient(Customer):
    """Takes in an explanation only after being listened to. Reassurance helps the anxious once, and then backfires."""

    types = ("anxious", "sceptical")
    rewards = {"consent": 100, "postpone": 25, "refuse": 0}
    habits = {"listen": 2, "explain": 2, "reassure": 3, "cite_study": 1.5, "warn": 1, "recommend": 2}
    blank = (False, False, 0, False, False)
    attention = 0.0

    def habit(self, turns, luck):
        """They often follow a script that has the wrong order."""
        script = ("explain", "reassure", "listen", "reassure", "recommend")
        return script[min(len(turns) // 2, 4)] if luck.random() < 0.3 else super().habit(turns, luck)

    def replies(self, kind, memory, act):
        _, understood, reassured, cited, warned = memory
        if act == "recommend":
            helped = reassured == 1 if kind == "anxious" else cited
            chance = 0.15 + 0.4 * understood + 0.35 * helped - 0.3 * (reassured > 1) - 0.15 * warned
            return mixed(chance, "consent", {"postpone": 0.3, "refuse": 0.4, "hesitate": 0.3})
        if act == "listen":
            return mixed(0.85 if kind == "anxious" else 0.15, "worry", "question")
        if act == "reassure" and reassured:
            return mixed(0.15, "refuse", mixed(0.6, "bristle", "nod"))
        return mixed(
            0.03, "refuse", mixed(0.7 if act == "explain" and memory[0] else 0.35, "nod", "hesitate")
        )

    def remember(self, memory, act, reply):
        listened, understood, reassured, cited, warned = memory
        return (
            listened or act == "listen",
            understood or (listened and act == "explain"),
            min(reassured + (act == "reassure"), 2),
            cited or act == "cite_study",
            warned or act == "warn",
        )


class Guest(Customer):
    """Rates a hotel's desk. The remedy must fit the complaint, one apology helps, and an excuse hurts."""

    types = ("noise", "dirt", "bill")
    remedies = {"move_room": "noise", "send_cleaner": "dirt", "refund": "bill"}
    rewards = {"leave": 0}
    habits = {"enquire": 2, "apologise": 2, "excuse": 1.5, **dict.fromkeys(remedies, 1.2), "farewell": 1.5}
    blank = (frozenset(), 0, False)
    rounds, attention, rated = 7, 0.0, True

    def replies(self, kind, memory, act):
        if act == "farewell":
            return {"leave": 1.0}
        if act == "enquire":
            return mixed(0.03, "leave", mixed(0.85, f"complain;about_{kind}", "complain"))
        pleased = 0.7 if self.remedies.get(act) == kind else 0.25
        return mixed(0.04 + 0.1 * memory[2], "leave", mixed(pleased, "thank", "complain"))

    def remember(self, memory, act, reply):
        tried, apologies, excused = memory
        tried |= {self.remedies[act]} if act in self.remedies else set()
        return tried, min(apologies + (act == "apologise"), 2), excused or act == "excuse"

    def rating(self, kind, memory):
        tried, apologies, excused = memory
        return 40 + 35 * (kind in tried) - 8 * len(tried - {kind}) + (0, 12, 3)[apologies] - 12 * excused


class Voter(Customer):
    """Cares about one issue and gives a canvasser few turns, so turns of two acts pay. Attacks put them off."""

    types = ("jobs", "schools")
    rewards = {"pledge": 100, "shut_door": 0}
    habits = turns_of(
        {"introduce": 2, "ask": 2, "on_jobs": 2, "on_schools": 2, "attack": 1.5, "request": 2}, 0.4
    )
    blank = frozenset()
    rounds, attention = 5, 0.0

    def replies(self, kind, memory, act):
        said, acts = self.remember(memory, act, ""), act.split(";")
        if "request" in acts:
            chance = (
                0.1 + 0.5 * (f"on_{kind}" in said) + 0.3 * ("introduce" in said) - 0.3 * ("attack" in said)
            )
            return mixed(
                chance - 0.2 * ({"on_jobs", "on_schools"} <= said),
                "pledge",
                mixed(0.6, "shut_door", "unsure"),
            )
        mood = mixed(0.7 if f"on_{kind}" in acts else 0.25, "agree", "unsure")
        if "ask" in acts:
            mood = mixed(0.85, {f"{each};cares_{kind}": share for each, share in mood.items()}, mood)
        return mixed(0.08, "shut_door", mood)

    def remember(self, memory, act, reply):
        return memory | set(act.split(";")) - {"ask", "request"}


UNSEEN = (Driver, Patient, Guest, Voter)
