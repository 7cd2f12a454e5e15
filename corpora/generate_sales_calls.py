"""Write sales-calls.jsonl, from the benchmarks' synthetic buyer and these model-written sentences.

Run it from the repository's root: python -m corpora.generate_sales_calls
"""

import random
from pathlib import Path

from benchmarks.customers import Buyer
from dialman.corpus.format import VERSION, Header, write_corpus

SENTENCES = {
    "ask_need": "What matters most to you in a printer?|What are you looking for?|What is wrong with your old one?"
    "|Tell me, what do you need from it?",
    "pitch_price": "The ink costs a penny a page.|It is the cheapest to run.|You would save money."
    "|Few printers cost so little.",
    "pitch_quality": "The print is as sharp as a photograph.|It is built to last ten years.|The quality is superb."
    "|It never smudges or jams.",
    "pitch_speed": "It prints forty pages a minute.|The first page is out in three seconds.|It is very fast."
    "|You will never wait for it.",
    "chat": "How is your day going?|Lovely weather, isn't it?|Hello, I hope business is good.|How are you today?",
    "discount": "I can give you a discount.|I could take a third off for you.|There is a special offer today."
    "|Let me lower the price.",
    "close": "Shall I put you down for one?|Would you like to order it?|Do we have a deal?|Do you want to buy it?",
    "need_price": "Money is tight this year.|I need something cheap.|Mostly I care about the price."
    "|Our budget is small.|How much does it cost?",
    "need_quality": "It has to look professional.|I need something that lasts.|Mostly I care about quality."
    "|Ours keeps breaking.|Is it reliable?",
    "need_speed": "We are always waiting for ours.|I need something fast.|Mostly I care about speed."
    "|Ours is too slow.|How quick is it?",
    "interested": "That sounds good.|Oh, tell me more.|I like that.|That is interesting.|Great, that would help us.",
    "neutral": "I see.|Okay.|Go on.|Hmm, maybe.|I am not sure.|Hello, I am listening.",
    "object": "That does not matter to me.|I am not convinced.|No, I don't think so.|I doubt that.|Not yet.",
    "buy": "Yes, I will take one.|All right, I'll buy it.|Send me one, please.|It's a deal.",
    "buy_cheap": "With the discount, I will take it.|At that lower price, yes.|With a third off, it's a deal.",
    "hang_up": "Sorry, I have to go.|No thanks, goodbye.|Please don't call again.|I am not interested. Bye.",
}

dialogues, luck = Buyer().corpus(500, seed=0), random.Random(0)
for dialogue in dialogues:
    for turn in dialogue.turns:
        turn.text = luck.choice(SENTENCES[turn.acts[0]].split("|"))
about = {
    "title": "Synthetic calls that sell a printer",
    "credit": "Model-written sentences, on acts drawn by rule",
}
write_corpus(
    Path(__file__).with_name("sales-calls.jsonl"), Header(VERSION, about=about), dialogues, force=True
)
