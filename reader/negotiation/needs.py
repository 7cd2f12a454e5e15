"""Fit the regression that gives a second opinion on reasons, on CaSiNo's dialogues that are not held out.

python -m reader.negotiation.needs
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline

from dialman.domains.negotiation.text.english.needs import WEIGHTS, phrases_in
from dialman.domains.negotiation.text.english.weights import tagger
from dialman.language.vocabulary import vocabulary_of
from dialman.language.words import words_of
from dialman.scenarios import load_scenario
from reader.negotiation.corpora import casino_dialogues

NEEDS = {"self-need", "other-need"}


def main() -> None:
    vocabulary = vocabulary_of(load_scenario("campsite").lexicon(0))
    lines, labels, dialogues = [], [], []
    for number, dialogue in enumerate(casino_dialogues(held_out=False)):
        for text, strategies in dialogue["annotations"]:
            lines.append(phrases_in(words_of(text, vocabulary, tagger().knows)))
            labels.append(bool(NEEDS & {*strategies.split(",")}))
            dialogues.append(number)
    steps = [
        ("phrases", TfidfVectorizer(analyzer=list, min_df=2)),
        ("regression", LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)),
    ]
    search = GridSearchCV(Pipeline(steps), {"regression__C": [1, 3, 10, 30]}, scoring="f1", cv=GroupKFold(5))
    phrases, regression = search.fit(lines, labels, groups=dialogues).best_estimator_
    print(f"C = {regression.C}, F1 {search.best_score_:.3f} in cross-validation over dialogues")
    np.savez_compressed(
        WEIGHTS,
        phrases=phrases.get_feature_names_out().astype(str),
        rarities=phrases.idf_.astype(np.float16),
        weights=regression.coef_[0].astype(np.float16),
        bias=regression.intercept_[0],
    )


if __name__ == "__main__":
    main()
