# pyright: strict
"""A caller's program, which must pass strict mypy and strict pyright with no casts."""

from pathlib import Path

from naive_bayes import (
    CategoricalNB,
    Classifier,
    Explanation,
    Gaussian,
    GaussianNB,
    Likelihood,
    MixedNB,
    MultinomialNB,
    NaiveBayes,
    tokenize,
)


def train(messages: list[str], labels: list[str]) -> MultinomialNB:
    model = MultinomialNB(0.5, priors={"spam": 1, "ham": 3}, unseen="smooth").fit(messages, labels)
    return model.merge(model).learn_one(tokenize("free cash"), "spam").prune(10)


def reopen(model: NaiveBayes, path: Path) -> MultinomialNB:
    model.save(path)
    return MultinomialNB.load(path)


def spam_chance(model: MultinomialNB, message: str) -> float:
    return model.predict_proba_one(message)["spam"]


def verdicts(model: MultinomialNB, messages: list[str]) -> list[str]:
    return model.predict(messages)


class Frame:
    """What a type checker needs to see of an array or a data frame."""

    shape = (0, 0)


def share_of_spam(model: MultinomialNB, counts: Frame) -> float:
    return float((model.predict(counts) == "spam").mean())


def strongest(why: Explanation) -> float:
    return why.baseline + why.evidence[0][1]


def tuned_alpha(messages: list[str], labels: list[str]) -> float:
    return MultinomialNB(features="rich").tune(messages, labels).alpha


def table() -> MixedNB:
    return MixedNB({"age": GaussianNB(), "rent": CategoricalNB(bins=[500, 900])}, priors="uniform")


class Flat(Likelihood):
    def learn(self, x: float, y: object, weight: float) -> None:
        pass

    def log_likelihood(self, x: float, y: object) -> float:
        return 0.0


def first_part() -> float:
    classifier = Classifier([Flat(), Gaussian(var_smoothing=0.1)], priors="uniform")
    classifier.learn([1.5, 20], "warm")
    return classifier.posterior([2.5, None])["warm"]


model = reopen(train(["win cash", "lunch"], ["spam", "ham"]), Path("model.json"))
print(spam_chance(model, "cash"), verdicts(model, ["win"]))
print(strongest(model.explain("win")), table().classes_, first_part())
