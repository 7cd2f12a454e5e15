"""Synthetic customers whose true rules are known, their best policies, and corpora from mediocre speakers.

Each has a hidden type, and a memory that follows from what was said. The learner was tuned on these, and not on
those in `unseen_customers.py`.
"""

# ruff: noqa: RUF012

import random
from functools import cache
from itertools import permutations, product

from dialman.corpus.format import Start, Transcript, Turn


def mixed(chance, these, those):
    """Replies and their chances: `these` with this chance, and otherwise `those`."""
    these, those = ({each: 1.0} if isinstance(each, str) else each for each in (these, those))
    chance = min(max(chance, 0.0), 1.0)
    return {
        reply: chance * these.get(reply, 0) + (1 - chance) * those.get(reply, 0) for reply in these | those
    }


class Customer:
    """A turn is one or more acts, parted by `;`. The agent opens, and each of its turns costs 1."""

    rounds = 8
    attention = 0.3  # how often the corpus's speakers make the best move, and not one from habit
    rated = False  # whether the corpus has a column that is added to the reward

    def __init__(self):
        self.name = type(self).__name__.lower()
        self.replies, self._best = cache(self.replies), cache(self._best)
        self._updated, self.remember = cache(self._updated), cache(self.remember)
        self.prior = (1 / len(self.types),) * len(self.types)

    def scenario(self, corpus):
        roles = {"agent": {"turn_cost": 1, "rewards": self.rewards}, "customer": {}}
        roles["agent"]["column"] = "rating" * self.rated
        fields = {"rounds": self.rounds, "ends": list(self.rewards), "roles": roles}
        return {"kind": "corpus", "name": self.name, "corpus": str(corpus), **fields}

    def rating(self, kind, memory):
        """The mean of the column, for a dialogue that ends with this memory."""
        return 0.0

    def habit(self, turns, luck):
        """What a speaker says after these turns."""
        return luck.choices(list(self.habits), list(self.habits.values()))[0]

    def reply(self, kind, memory, act, luck):
        replies = self.replies(kind, memory, act)
        return luck.choices(list(replies), list(replies.values()))[0]

    def _updated(self, belief, memory, act, reply):
        """The reply's chance, and the belief after it, rounded so that the search stays small."""
        joint = [
            share * self.replies(kind, memory, act).get(reply, 0)
            for kind, share in zip(self.types, belief, strict=True)
        ]
        total = sum(joint)
        rounded = [max(round(12 * share / total), 0.15) for share in joint] if total else belief
        return total, tuple(share / sum(rounded) for share in rounded)

    def _best(self, belief, memory, left):
        """The value and the move of the best policy that sees only the dialogue, by search over beliefs."""
        if not left:
            return sum(
                share * self.rating(kind, memory) for kind, share in zip(self.types, belief, strict=True)
            ), None
        values = dict.fromkeys(self.habits, -1.0)
        for act in self.habits:
            for reply in dict.fromkeys(
                reply for kind in self.types for reply in self.replies(kind, memory, act)
            ):
                chance, after = self._updated(belief, memory, act, reply)
                if chance:
                    rest = self._best(
                        after, self.remember(memory, act, reply), (left - 1) * (reply not in self.rewards)
                    )
                    values[act] += chance * (self.rewards.get(reply, 0) + rest[0])
        return max(values.values()), max(values, key=values.get)

    def dialogue(self, luck, attention):
        """Its turns, its mean rating and its total reward."""
        kind, belief, memory, turns = luck.choice(self.types), self.prior, self.blank, []
        for done in range(self.rounds):
            act = self.habit(turns, luck)
            if luck.random() < attention:
                act = self._best(belief, memory, self.rounds - done)[1]
            reply = self.reply(kind, memory, act, luck)
            turns += [Turn("agent", act.split(";")), Turn("customer", reply.split(";"))]
            belief, memory = self._updated(belief, memory, act, reply)[1], self.remember(memory, act, reply)
            if reply in self.rewards:
                break
        rating = self.rating(kind, memory)
        return turns, rating, rating + self.rewards.get(reply, 0) - len(turns) / 2

    def corpus(self, count, seed):
        luck, transcripts = random.Random(seed), []
        for number in range(count):
            turns, rating, _ = self.dialogue(luck, self.attention)
            columns = {"customer": {"rating": round(rating + luck.uniform(-20, 20))}} if self.rated else {}
            transcripts.append(Transcript(Start(str(number), columns), turns))
        return transcripts

    def mean_reward(self, attention, count=10_000):
        luck = random.Random(0)
        return sum(self.dialogue(luck, attention)[2] for _ in range(count)) / count


def turns_of(habits, second):
    """Habits for turns of one act or two. `second` is the chance of a second act."""
    total = sum(habits.values())
    pairs = {f"{a};{b}": second * habits[a] * habits[b] / total for a, b in permutations(habits, 2)}
    return {act: (1 - second) * share for act, share in habits.items()} | pairs


NEEDS = ("price", "quality", "speed")


class Buyer(Customer):
    """Has one need, which a question may reveal. Pitches for it raise interest, and others try their patience."""

    types = (0, 1, 2)
    rewards = {"buy": 100, "buy_cheap": 55, "hang_up": 0}
    habits = {"ask_need": 2, **{f"pitch_{need}": 2 for need in NEEDS}, "chat": 1.5, "discount": 1, "close": 2}
    blank = ((0, 0, 0), False, False)
    attention = 0.2

    def replies(self, need, memory, act):
        (pitches, discounted, pushed), hurry = memory, 0.04
        if act == "close":
            chance = (0.05, 0.4, 0.85)[pitches[need]] + 0.25 * discounted - 0.2 * pushed
            return mixed(chance, "buy_cheap" if discounted else "buy", mixed(0.4, "hang_up", "object"))
        if act == "ask_need":
            said = mixed(
                0.75, f"need_{NEEDS[need]}", {"neutral": 0.7, **{f"need_{each}": 0.1 for each in NEEDS}}
            )
        elif act == f"pitch_{NEEDS[need]}":
            said = {"interested": 0.6, "neutral": 0.35, "object": 0.05}
        elif act.startswith("pitch"):
            said, hurry = {"interested": 0.1, "neutral": 0.45, "object": 0.45}, 2 * hurry
        else:
            said = {"interested": 0.2, "neutral": 0.8}
        return mixed(hurry, "hang_up", said)

    def remember(self, memory, act, reply):
        pitches = tuple(
            min(count + (act == f"pitch_{need}"), 2) for count, need in zip(memory[0], NEEDS, strict=True)
        )
        return pitches, memory[1] or act == "discount", memory[2] or act == "close"


class Caller(Customer):
    """Has one of four faults, which two tests tell apart together. Failed fixes anger, until an apology."""

    types = tuple(product((0, 1), (0, 1)))
    rewards = {"solved": 100, "escalated": 30, "hang_up": 0}
    habits = {"check_light": 2, "check_cable": 2, "apologise": 1, "escalate": 0.5} | {
        f"fix_{n}": 1.5 for n in range(4)
    }
    blank = 0

    def replies(self, kind, anger, act):
        if act == "escalate":
            return {"escalated": 1.0}
        if act.startswith("check"):
            part = act.removeprefix("check_")
            said = mixed(0.92 if kind[part == "cable"] else 0.08, f"{part}_bad", f"{part}_fine")
        elif act.startswith("fix"):
            right = act == f"fix_{2 * kind[0] + kind[1]}"
            return mixed(0.9 * right, "solved", mixed(0.35 + 0.2 * anger, "hang_up", "still_broken"))
        else:
            return mixed(0.02, "hang_up", "okay")
        return mixed(0.02 + 0.12 * anger, "hang_up", said)

    def remember(self, anger, act, reply):
        return 0 if act == "apologise" else min(anger + (reply == "still_broken"), 2)


class Donor(Customer):
    """Is moved by stories or by facts, as only reactions show. A greeting counts only at the very start."""

    types = ("story", "facts")
    rewards = {"give_much": 100, "give_little": 40, "walk_off": 0}
    habits = {"greet": 1.5, "story": 3, "facts": 3, "guilt": 1, "ask_much": 1, "ask_little": 1.5}
    blank = (None, 0, 0, False)
    attention = 0.1

    def replies(self, kind, memory, act):
        greeted, stories, facts, guilty = memory
        fitting, other = (stories, facts) if kind == "story" else (facts, stories)
        warmth = 0.22 * fitting - 0.07 * other + 0.25 * bool(greeted) - 0.2 * guilty
        if act.startswith("ask"):
            chance = warmth if act == "ask_much" else warmth + 0.3
            return mixed(chance, act.replace("ask", "give"), mixed(0.7, "walk_off", "refuse"))
        liking = {kind: 0.8, "guilt": 0.6, "greet": 0.5}.get(act, 0.2)
        return mixed(0.03, "walk_off", mixed(liking, "moved", "unmoved"))

    def remember(self, memory, act, reply):
        greeted, stories, facts, guilty = memory
        greeted = act == "greet" if greeted is None else greeted
        return (
            greeted,
            min(stories + (act == "story"), 3),
            min(facts + (act == "facts"), 3),
            guilty or act == "guilt",
        )


class Renewal(Customer):
    """Names a grievance once, in the first reply. Its remedy works well only after an apology."""

    types = ("bill", "outage", "rival")
    rewards = {"renew": 100, "renew_short": 45, "cancel": 0}
    remedies = {"refund": "bill", "upgrade": "outage", "compare": "rival"}
    habits = {
        "apologise": 2,
        "refund": 1.5,
        "upgrade": 1.5,
        "compare": 1.5,
        "upsell": 1,
        "offer_year": 2,
        "offer_month": 1,
    }
    blank = (False, False, (0, 0, 0), False)
    attention = 0.25

    def replies(self, kind, memory, act):
        begun, _, remedied, pestered = memory
        if not begun:
            return mixed(0.9, f"complain;about_{kind}", "complain")
        if act.startswith("offer"):
            chance = (0.1, 0.45, 0.9)[remedied[self.types.index(kind)]] - 0.3 * pestered
            if act == "offer_month":
                return mixed(chance + 0.3, "renew_short", mixed(0.6, "cancel", "hesitate"))
            return mixed(chance, "renew", mixed(0.6, "cancel", "hesitate"))
        pleased = 0.6 if self.remedies.get(act) == kind else 0.25
        return mixed(0.05, "cancel", mixed(pleased, {"thank": 0.7, "thank;hesitate": 0.3}, "hesitate"))

    def remember(self, memory, act, reply):
        _, sorry, remedied, pestered = memory
        remedied = tuple(
            max(done, (1 + sorry) * (self.remedies.get(act) == kind))
            for done, kind in zip(remedied, self.types, strict=True)
        )
        return True, sorry or act == "apologise", remedied, pestered or act == "upsell"


class Pupil(Customer):
    """Lacks one of two skills. Exercises show which, lessons in it add up, and too many in a row bore."""

    types = ("sums", "shapes")
    rewards = {"pass": 100, "fail": 10, "quit": 0}
    habits = {"teach_sums": 2, "teach_shapes": 2, "try_sums": 1.5, "try_shapes": 1.5, "joke": 1.5, "exam": 1}
    blank = (0, 0, 0)
    rounds = 10

    def replies(self, kind, memory, act):
        skill, streak = 0.15 + 0.26 * memory[self.types.index(kind)], memory[2]
        if act == "exam":
            return mixed(skill, "pass", "fail")
        if act.startswith("try"):
            return mixed(0.02, "quit", mixed(skill if act.endswith(kind) else 0.9, "right", "wrong"))
        if act == "joke":
            return mixed(0.01, "quit", "laugh")
        return mixed((0.02, 0.04, 0.3)[streak], "quit", mixed(0.2 + 0.3 * streak, "yawn", "nod"))

    def remember(self, memory, act, reply):
        sums, shapes = (
            min(count + (act == f"teach_{kind}"), 3) for count, kind in zip(memory, self.types, strict=False)
        )
        return sums, shapes, min(memory[2] + 1, 2) if act.startswith("teach") else 0


class Tenant(Customer):
    """Has a budget, which small talk hints at. Trust grows with each tour, but not after a boast."""

    types = (0, 1, 2)
    rewards = {"sign_low": 40, "sign_mid": 70, "sign_high": 100, "decline": 0}
    habits = {"ask_job": 2, "tour": 3, "boast": 2, "quote_low": 1, "quote_mid": 1, "quote_high": 1}
    blank = (0, False)
    attention = 0.2

    def replies(self, budget, memory, act):
        if act.startswith("quote"):
            price = ("quote_low", "quote_mid", "quote_high").index(act)
            chance = 0.35 + 0.3 * memory[0] if price <= budget else 0.05
            return mixed(chance, act.replace("quote", "sign"), mixed(0.6, "decline", "too_dear"))
        if act == "ask_job":
            return mixed(0.03, "decline", mixed(0.7, ("student", "nurse", "banker")[budget], "vague"))
        return mixed(0.04, "decline", mixed(0.3 + 0.2 * memory[0], "smile", "vague"))

    def remember(self, memory, act, reply):
        trust, boasted = memory
        return min(trust + (act == "tour" and not boasted), 2), boasted or act == "boast"


class Debtor(Customer):
    """Cannot pay, disputes the debt or forgot it, and each calls for other words. A turn may have two acts."""

    types = ("hardship", "dispute", "forgot")
    rewards = {"promise": 100, "hang_up": 0}
    habits = turns_of({"verify": 2, "plan": 2, "explain": 2, "threaten": 1.5, "ask": 3}, 0.25)
    blank = (frozenset(), 0)
    rounds, attention = 6, 0.0

    def replies(self, kind, memory, act):
        (said, _), asks = self.remember(memory, act, ""), memory[1]
        angry = "threaten" in said and kind != "forgot"
        moved = {"hardship": "plan", "dispute": "explain", "forgot": "threaten"}[kind] in said
        chance = (0.85 if moved else 0.08) * (1 if "verify" in said else 0.5) * 0.5**angry * 0.7**asks
        words = mixed(0.55 * (kind != "forgot"), kind, "okay")
        return mixed(
            chance * ("ask" in act), "promise", mixed(0.03 + 0.12 * angry + 0.04 * asks, "hang_up", words)
        )

    def remember(self, memory, act, reply):
        return memory[0] | set(act.split(";")) - {"ask"}, min(memory[1] + ("ask" in act), 2)


class Viewer(Customer):
    """Rates a recommender by whether it named their genre, and dislikes advertisements and a second question."""

    types = ("comedy", "drama")
    rewards = {"bye": 0}
    habits = {"ask": 2, "name_comedy": 2, "name_drama": 2, "trivia": 2, "advertise": 1.5, "wrap_up": 1}
    blank = (0, 0, 0, False)
    rounds, attention, rated = 6, 0.0, True

    def replies(self, kind, memory, act):
        if act == "ask":
            return mixed(0.8, f"likes_{kind}", "unsure")
        return mixed(
            0.9 if act == "wrap_up" else 0.05, "bye", mixed(0.7 if kind in act else 0.3, "nice", "meh")
        )

    def remember(self, memory, act, reply):
        counts = zip(memory, ("name_comedy", "name_drama", "ask"), strict=False)
        return *(min(count + (act == each), 2) for count, each in counts), memory[3] or act == "advertise"

    def rating(self, kind, memory):
        own = self.types.index(kind)
        return 45 + 17 * memory[own] - 6 * memory[1 - own] - 8 * (memory[2] > 1) - 12 * memory[3]


class Deaf(Customer):
    """Pays or leaves whatever is said, so no policy is better than another."""

    types = (0.03, 0.05, 0.15)
    rewards = {"pay": 100, "hang_up": 0}
    habits = {"greet": 2, "explain": 2, "plead": 2, "joke": 1, "ask": 3, "threaten": 1}
    blank = ()
    attention = 0.0

    def replies(self, kind, memory, act):
        return mixed(kind, "pay", mixed(0.08, "hang_up", mixed(4 * kind, "okay", "grumble")))

    def remember(self, memory, act, reply):
        return ()


class Polite(Deaf):
    """Answers each act in its own way, but is no more moved by any."""

    def replies(self, kind, memory, act):
        answer = {"greet": "hello", "joke": "laugh", "threaten": "grumble"}.get(act, "okay")
        return mixed(
            kind, "pay", mixed(0.08, "hang_up", mixed(0.7, answer, mixed(4 * kind, "okay", "grumble")))
        )


CUSTOMERS = (Buyer, Caller, Donor, Renewal, Pupil, Tenant, Debtor, Viewer)
UNMOVED = (Deaf, Polite)
